"""The C twin, and the training that it serves."""

import os
import shutil
from random import Random
from unittest.mock import patch

import numpy as np
import pytest

from companion.coach import choose, net
from companion.coach.chance import fair_throw
from companion.coach.features import HEADS, INPUTS, position
from companion.coach.search import Search, values
from companion.rules import Game, Setup, Throw
from companion.runtime.errors import BadInput
from tests.coach.games import SOLO, TABLES
from training.coach import run
from training.coach.__main__ import main
from training.coach.mirror import Mirror
from training.coach.twin import Twin

pytestmark = pytest.mark.skipif(not shutil.which(os.environ.get("CC", "cc")), reason="no C compiler")


@pytest.fixture(scope="module")
def twin():
    return Twin()


def any_event(game, rng, care):
    """Random play seldom fills an area or a bar, so the coach makes a share of the moves."""
    if game.awaited:
        return fair_throw(game, rng)
    seat = rng.choice(game.to_move)
    return choose(game, seat, "medium", rng) if rng.random() < care else rng.choice(game.legal_moves(seat))


def check_inputs_and_values(mirror, game, seat, rng):
    moves = mirror.moves()
    for move in rng.sample(list(moves), min(len(moves), 3)):
        seen = position(game, seat, done=True) if move.kind == "done" else position(game.play(move), seat)
        inputs, expected = mirror.weigh(moves[move])
        assert inputs == seen.inputs or not seen.inputs, move
        assert expected == pytest.approx(values([seen])[0], abs=0.02), move


@pytest.mark.slow
@pytest.mark.parametrize(
    ("setup", "games"), [(SOLO, 36), (TABLES[0], 18), *((table, 4) for table in TABLES[1:])]
)
def test_the_twin_equals_the_engine_and_the_coach(twin, setup, games):
    assert (twin.inputs, twin.heads) == (INPUTS, HEADS)
    twin.load(net.WEIGHTS)
    rng, lost = Random(1), 0
    for number in range(games):
        game, seat = Game.start(setup), number % len(setup.players) + 1
        mirror = Mirror(twin, setup, seat)
        while not game.over:
            if seat in game.to_move:
                assert set(mirror.moves()) == set(game.legal_moves(seat))
                check_inputs_and_values(mirror, game, seat, rng)
            elif len(setup.players) == 1:
                assert not mirror.moves()
            event = any_event(game, rng, care=(0, 0.8, 1)[number % 3])
            mirror.follow(game, event)
            game = game.play(event)
            assert mirror.total() == game.sheet(seat).total
            lost += len(game.player(seat).lost)
    assert lost or setup != SOLO  # the games got as far as bonuses with nowhere to go


@pytest.mark.slow
def test_the_twin_equals_the_engine_on_sheets_that_fill_up(twin):
    """Loaded dice reach the ends of areas and bars."""
    rng, full_bars = Random(2), 0
    for number in range(8):
        setup = Setup(("A",), 6 + number % 2)
        game, mirror = Game.start(setup), Mirror(twin, setup, 1)
        while not game.over:
            assert set(mirror.moves()) == set(game.legal_moves())
            if game.awaited:
                event = Throw(tuple(zip(game.awaited, [rng.randint(1, 6)] * 6, strict=False)))
            else:
                event = Search(game, 1).candidates()[0].move
            mirror.follow(game, event)
            game = game.play(event)
            assert mirror.total() == game.sheet(1).total
        full_bars += game.sheet(1).jokers_unlocked >= setup.bar_bonus
    assert full_bars


@pytest.mark.slow
def test_the_twins_own_dice_give_the_forecast_score(twin):
    twin.load(net.WEIGHTS)
    totals = Mirror(twin, SOLO, 1).roll_out(300, 1)
    assert totals.mean() == pytest.approx(values([position(Game.start(SOLO), 1)])[0], abs=20)


@pytest.mark.slow
def test_training_learns_and_ends_the_same_after_a_break(twin, tmp_path):
    whole, broken = tmp_path / "whole", tmp_path / "broken"
    whole.mkdir()
    broken.mkdir()
    assert run.train(twin, whole, 2000, 3) > 63  # random play gets 56
    with patch.object(run.np, "savetxt", side_effect=KeyboardInterrupt), pytest.raises(KeyboardInterrupt):
        run.train(twin, broken, 2000, 3)
    twin.state[:] = 0
    run.train(twin, broken, 2000, 3)
    with np.load(whole / "weights.npz") as first, np.load(broken / "weights.npz") as second:
        assert all(np.array_equal(first[name], second[name]) for name in first)
    assert [line.split(",")[0] for line in (broken / "curve.csv").read_text().split()] == [
        "games",
        "1000",
        "2000",
    ]
    assert net.Net(whole / "weights.npz").to_come([position(Game.start(SOLO), 1)])[0] > 0
    with pytest.raises(BadInput, match="began with --games 2000 --seed 3"):
        run.train(twin, whole, 2000, 4)


@pytest.mark.slow
def test_a_short_run_learns_in_every_stretch(twin, tmp_path):
    with patch.object(twin, "self_play", wraps=twin.self_play) as played:
        run.train(twin, tmp_path, 1100, 3)
    assert [call.args[2].reuse > 0 for call in played.call_args_list] == [True, True]


@pytest.mark.slow
def test_a_newer_or_damaged_checkpoint_is_left_alone(twin, tmp_path):
    checkpoint = tmp_path / "checkpoint.npz"
    np.savez(checkpoint, version=2)
    with pytest.raises(BadInput, match="version 2"):
        run.train(twin, tmp_path, 100, 1)
    checkpoint.write_bytes(b"PK\3\4 torn")
    with pytest.raises(BadInput, match="not a checkpoint"):
        run.train(twin, tmp_path, 100, 1)
    assert checkpoint.read_bytes() == b"PK\3\4 torn"


def test_a_missing_compiler_is_named(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("CC", str(tmp_path / "absent"))
    assert main([str(tmp_path)]) == 2
    assert "training needs gcc or clang" in capsys.readouterr().err
