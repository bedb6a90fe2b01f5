from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from random import Random
from statistics import fmean

import pytest

from companion.coach import MARGIN, Hint, hints
from companion.coach.chance import fair_throw
from companion.coach.reviewing import forecast
from companion.rules import Game, Move, Throw
from tests.coach.games import SOLO, TABLES, decisions, played
from tests.rules.positions import many, play, sheet, start


@pytest.mark.slow
@pytest.mark.parametrize("setup", [SOLO, *TABLES])
def test_hints_are_legal_distinct_and_in_order(setup):
    for game, made in list(decisions(played("medium", setup=setup).record))[::4]:
        found = hints(game, made.seat)
        assert 1 <= len({hint.move for hint in found}) == len(found) <= 3
        assert [hint.expected for hint in found] == sorted((hint.expected for hint in found), reverse=True)
        for hint in found:
            assert hint.against_best == hint.expected - found[0].expected
            after = game
            for move in (hint.move, *hint.then):
                assert move.seat == made.seat
                after = after.play(move)


@pytest.mark.slow
def test_every_kind_of_move_is_hinted():
    moves = [
        hint.move
        for n in (1, 2)
        for game, _ in decisions(played("hard", n).record)
        for hint in hints(game, 1)
    ]
    assert {move.kind for move in moves} == {"pick", "extra", "match", "bonus", "reroll", "pass", "done"}
    assert any(move.joker for move in moves)


@pytest.mark.slow
def test_no_hint_without_a_move():
    assert hints(Game.start(SOLO), 1) == ()
    assert hints(played("hard").record.game(), 1) == ()
    game = play(Game.start(TABLES[1]), "throw white=1 yellow=2 turquoise=3 blue=4 brown=5 pink=6")
    assert hints(game, 2) == hints(game, 1, count=0) == ()


@pytest.mark.parametrize("count", [1, 3, 6])
def test_count_is_filled_with_one_turquoise_row_for_a_die(count):
    game = play(Game.start(SOLO), "throw white=1 yellow=2 turquoise=1 blue=4 brown=5 pink=6")
    moves = [hint.move for hint in hints(game, 1, count)]
    assert len(moves) == count
    in_turquoise = [move.die for move in moves if move.mark and move.mark.area == "turquoise"]
    assert len(in_turquoise) == len(set(in_turquoise))


@pytest.mark.slow
def test_a_reroll_is_worth_the_mean_over_throws():
    rng, gaps = Random(1), []
    for game, _ in decisions(played("hard").record):
        for hint in hints(game, 1, 5):
            if hint.move.kind == "reroll" and game.round <= 4 and len(gaps) < 4:
                waiting = game.play(hint.move)
                throws = [forecast(waiting.play(fair_throw(waiting, rng)), 1) for _ in range(50)]
                gaps.append(hint.expected - fmean(throws))
    assert len(gaps) == 4
    assert abs(fmean(gaps)) < 3


@pytest.mark.slow
def test_weighing_never_throws(monkeypatch):
    states, real, kinds = list(decisions(played("hard").record)), Game.play, set()
    monkeypatch.setattr(Game, "play", lambda game, event: kinds.add(type(event)) or real(game, event))
    for game, _ in states[::3]:
        hints(game, 1)
    assert Move in kinds
    assert Throw not in kinds


def test_the_last_pick_takes_the_most_points_exactly():
    game = replace(start(sheet(many("pink:half:{}", [1] * 8)), players=1), round=6, active=0)
    game = play(game, "throw pink=5 yellow=5 blue=5 white=6 brown=6 turquoise=6")
    best = hints(game, 1)[0]
    assert (str(best.move), best.expected) == ("1 pick pink pink:star:5", 8 + 15)


def test_a_difference_within_the_margin_is_close():
    move = Move(1, "pass")
    assert Hint(move, 400, -MARGIN).close
    assert not Hint(move, 400, -MARGIN - 0.1).close


@pytest.mark.slow
def test_threads_get_the_same_hints():
    states = [game for game, _ in decisions(played("medium").record)][:24]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(hints, states, [1] * 24)) == [hints(game, 1) for game in states]
