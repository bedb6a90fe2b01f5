"""What chance decides in a game. It depends on the game and the moment alone, so undo never re-rolls it."""

from collections.abc import Mapping, Sequence
from random import Random

from companion.rules import DICE, Die, Event, Game, Throw
from companion.rules.outlook import turn_of


def numbers(game_id: str, states: Sequence[Game], events: Sequence[Event]) -> dict[Die, int]:
    """Return how each virtual die falls in the throw after these events, whichever of them are in hand."""
    turns = [turn_of(game) for game, event in zip(states, events, strict=False) if isinstance(event, Throw)]
    own = None if states[-1].dice.final else turn_of(states[-1])  # once they are final, it is the next turn's
    rng = Random(f"{game_id} {len(set(turns) - {own})} {turns.count(own) if own else 0}")
    return {die: rng.randint(1, 6) for die in DICE}


def throw(game: Game, fallen: Mapping[Die, int]) -> Throw:
    """Return the awaited throw with these numbers."""
    dice = game.awaited if game.active else tie_order(game, fallen)
    return Throw(tuple((die, fallen[die]) for die in dice))


def tie_order(game: Game, fallen: Mapping[Die, int]) -> list[Die]:
    """Return the dice of solo's passive throw in the order that settles its ties, where no camera does."""
    return Random(f"{game.round} {sorted(fallen.items())}").sample(sorted(fallen), len(fallen))


def for_move(game_id: str, game: Game, seat: int) -> Random:
    """Return the chance in the computer's choice of a move."""
    return Random(f"{game_id} {seat} {turn_of(game)} {game.dice} {len(game.legal_moves(seat))}")
