from random import Random
from statistics import fmean

import pytest

from benchmarks.coach import last_turn_loss
from benchmarks.exact import Solver
from companion.coach import LEVELS, choose
from companion.coach.features import turns_left
from companion.coach.search import is_outdone
from companion.rules import Game, parse_record
from tests.coach.games import SOLO, TABLES, decisions, played


@pytest.mark.slow
def test_the_levels_differ_in_strength():
    means = [fmean(played(level, n).totals[0] for n in range(1, 9)) for level in ("random", *LEVELS)]
    assert means[0] + 60 < means[1] < means[2] - 50 < means[3] - 120
    assert means[3] > 430


@pytest.mark.slow
@pytest.mark.parametrize("setup", TABLES)
def test_it_plays_every_seat_and_house_rule_well(setup):
    game = played("hard", setup=setup)
    assert parse_record(str(game.record)).game().over
    assert fmean(game.totals) > 340


@pytest.mark.parametrize("level", LEVELS)
def test_the_same_generator_gives_the_same_moves(level):
    for game, _ in list(decisions(played("medium").record))[:10]:
        assert choose(game, 1, level, Random(5)) == choose(game, 1, level, Random(5))


def test_it_refuses_what_it_cannot_do():
    game, _ = next(decisions(played("easy").record))
    with pytest.raises(ValueError, match="easy, medium, hard, not 'expert'"):
        choose(game, 1, "expert", Random(0))
    with pytest.raises(ValueError, match="seat 2 has no move"):
        choose(game, 2, "hard", Random(0))
    with pytest.raises(ValueError, match="seat 1 has no move"):
        choose(Game.start(SOLO), 1, "hard", Random(0))


@pytest.mark.slow
def test_last_turns_are_played_almost_exactly():
    found = [last_turn_loss(played(level, n).record, 1) for level in ("medium", "hard") for n in range(1, 5)]
    losses = [loss for loss in found if loss is not None]
    assert len(losses) >= 6
    assert min(losses) >= 0
    assert fmean(losses) < 1


@pytest.mark.slow
def test_moves_left_out_of_the_search_are_never_needed():
    def kept(game, seat):
        return [move for move in game.legal_moves(seat) if not is_outdone(game, move)]

    checked = 0
    for number in range(1, 9):
        for game, _ in [d for d in decisions(played("hard", number).record) if not turns_left(d[0])][-2:]:
            checked += len(kept(game, 1)) < len(game.legal_moves(1))
            assert Solver(1, 10**6, kept).value(game) == Solver(1, 10**6).value(game)
    assert checked
