"""Whole games between computer players, with fair virtual dice."""

from collections.abc import Callable
from random import Random
from time import process_time
from typing import NamedTuple

from companion.coach.chance import fair_throw
from companion.coach.opponent import choose
from companion.rules import Event, Game, Move, Record, Setup

Player = Callable[[Game, int, Random], Move]


class Played(NamedTuple):
    """A game, with each seat's total and the processor time of each move."""

    record: Record
    totals: tuple[int, ...]
    seconds: tuple[float, ...]


def at_random(game: Game, seat: int, rng: Random) -> Move:
    """Play any legal move."""
    return rng.choice(game.legal_moves(seat))


def at_level(level: str) -> Player:
    """Return the opponent of a strength."""
    return lambda game, seat, rng: choose(game, seat, level, rng)


def play_game(setup: Setup, player: Player, seed: int, number: int) -> Played:
    """Play a seed's n-th game. The player never gets the dice's generator, so it knows no throw to come."""
    dice, whim = Random(f"dice {seed} {number}"), Random(f"player {seed} {number}")
    game = Game.start(setup)
    events: list[Event] = []
    seconds = []
    while not game.over:
        if game.awaited:
            events.append(fair_throw(game, dice))
        else:
            began = process_time()
            events.append(player(game, game.to_move[0], whim))
            seconds.append(process_time() - began)
        game = game.play(events[-1])
    totals = tuple(game.sheet(seat).total for seat in setup.seats)
    return Played(Record(setup, tuple(events)), totals, tuple(seconds))
