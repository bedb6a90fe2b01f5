"""What holds in any game: seeded random ones, for 1-4 players under each house rule."""

from dataclasses import replace
from itertools import pairwise, product
from random import Random

import pytest

from companion.coach.chance import fair_throw
from companion.rules import DICE, Game, IllegalMove, Move, Record, Setup, parse_event, parse_record
from tests.rules.positions import NAMES

MARKS = [
    *(f"yellow:{row}:{number}" for row in ("I", "II", "III") for number in range(1, 7)),
    *(f"turquoise:{row}:{number}" for row in range(1, 6) for number in range(1, 7)),
    *(f"blue:{side}:{number}" for side in ("left", "right") for number in range(2, 13)),
    *(f"brown:{field}" for field in range(1, 13)),
    *(f"pink:{choice}:{number}" for choice in ("half", "star") for number in range(1, 7)),
]
JOKERS = ("", "joker=3", "joker=4", "joker=5", "joker=6", "joker=?")
PLAIN = [parse_event(f"1 {words}") for words in ("reroll", "pass", "done", "match none")]
EVERY_MOVE = [
    parse_event("1 " + " ".join(words))
    for words in (
        *product(("pick", "extra"), DICE, MARKS, JOKERS),
        *product(("bonus",), (*DICE[1:], "any"), MARKS),
        *product(("match",), MARKS),
    )
]


@pytest.fixture(scope="module", params=list(product((1, 2, 3, 4), (7, 6), ("free", "white"))), ids=str)
def games(request):
    """Three games with their states. Players seldom pass, so that sheets fill up and bonuses chain."""
    players, bar_bonus, blue_bonus = request.param
    setup, rng, played = Setup(NAMES[:players], bar_bonus, blue_bonus), Random(str(request.param)), []
    for _ in range(3):
        states, events = [Game.start(setup)], []
        while not (game := states[-1]).over and len(events) < 2000:
            moves = game.legal_moves()
            weights = [20 if move.mark and not move.joker else 1 for move in moves]
            events.append(fair_throw(game, rng) if game.awaited else rng.choices(moves, weights)[0])
            states.append(game.play(events[-1]))
        played.append((Record(setup, tuple(events)), states))
    return played


def test_a_game_ends_and_until_then_awaits_either_a_throw_or_a_move(games):
    for _, (*earlier, last) in games:
        assert last.over
        assert last.winners
        assert (last.awaited, last.legal_moves()) == ((), ())
        for game in earlier:
            assert bool(game.awaited) != bool(game.legal_moves())
            assert {move.seat for move in game.legal_moves()} == set(game.to_move)
            assert len(set(game.legal_moves())) == len(game.legal_moves())


@pytest.mark.slow
def test_a_record_replays_to_the_same_states(games):
    for record, states in games:
        read = parse_record(str(record).encode())
        assert read == record
        assert list(read.states()) == states


@pytest.mark.slow
def test_undoing_events_restores_the_state(games):
    for record, states in games:
        for count in Random(0).sample(range(len(states)), 3):
            assert replace(record, events=record.events[:count]).game() == states[count]


def test_each_die_lies_in_one_place_and_no_count_runs_backwards(games):
    for _, states in games:
        for before, game in pairwise(states):
            dice = game.dice
            assert sorted([*dice.hand, *dice.platter, *filter(None, dice.fields)]) == sorted(DICE)
            for seat in game.setup.seats:
                sheet = game.sheet(seat)
                assert sheet.total >= before.sheet(seat).total
                assert 0 <= sheet.rerolls <= sheet.rerolls_unlocked <= 7
                assert 0 <= sheet.extras <= sheet.extras_unlocked <= 7


def test_the_order_of_different_seats_moves_makes_no_difference(games):
    rng = Random(0)
    for game in games[0][1]:
        if len(game.to_move) > 1:
            one, other = (rng.choice(game.legal_moves(seat)) for seat in rng.sample(game.to_move, 2))
            assert game.play(one).play(other) == game.play(other).play(one)


def test_a_move_that_is_not_listed_is_refused_with_its_own_reason(games):
    rng = Random(0)
    record, states = games[0]
    for game, event in zip(states, record.events, strict=False):
        tries = [
            move._replace(seat=rng.choice(game.to_move or (1, 2))) for move in rng.sample(EVERY_MOVE, 12)
        ]
        tries += [move._replace(seat=rng.randint(1, 4)) for move in PLAIN]
        if isinstance(event, Move) and event.mark:  # near misses reach the deeper reasons
            tries += [event._replace(mark=move.mark) for move in rng.sample(EVERY_MOVE, 15)]
        for move in set(tries) - set(game.legal_moves()):
            with pytest.raises(IllegalMove) as refused:
                game.play(move)
            assert not str(refused.value).endswith(("not a move in this game", "no such field")), move


def test_every_move_is_read_as_it_is_written():
    assert all(parse_event(str(move)) == move for move in EVERY_MOVE + PLAIN)
