"""The choice of dice, the menu's places, and the end of a game."""

import time
from contextlib import closing
from dataclasses import replace

import pytest

from companion import metadata, settings
from companion.demo.gallery.stage import Stage, played
from companion.rules import Record, Setup, Throw
from companion.storage.statistics import beaten_bests
from companion.storage.summary import summarise
from companion.table.changes.undo_and_correct import Undo
from companion.table.undo import plan_undo
from companion.ui.scene.animation import Animations
from companion.ui.scene.shapes import Icon
from tests.ui.reading import keys, shown


def throw_virtual_dice(stage):
    app = stage.app
    app.loop.settle()
    before = app.table.playing
    app.throw.press()
    app.loop.run_until(lambda: app.table.playing is not before)
    return app.table.playing.events[len(before.events)]


def undo(stage):
    stage.submit(Undo(plan_undo(stage.app.table.playing)))


def with_photo_as_camera(stage):
    from PIL import Image

    from companion.services.virtual_tray import VirtualTray

    Image.fromarray(VirtualTray(1, 0).capture().picture).save(stage.app.data / "tray.png")
    stage.app.settings.change("camera", "tray.png")
    stage.app.loop.settle()


@pytest.mark.slow
def test_an_undone_virtual_throw_comes_again_also_after_a_restart(tmp_path):
    with closing(Stage(tmp_path)) as stage:
        stage.tap("new-game", "dice:virtual", "start")
        first = throw_virtual_dice(stage)
        undo(stage)
        assert throw_virtual_dice(stage) == first
        undo(stage)
    with closing(Stage(tmp_path)) as stage:
        stage.app.dice.connect()
        assert throw_virtual_dice(stage) == first
        assert metadata.virtual(stage.app.table.playing.record)
    assert not (tmp_path / settings.FILE_NAME).exists()


@pytest.mark.slow
def test_solos_passive_virtual_throw_comes_again_in_the_same_order(stage):
    stage.game(1, lambda game: game.awaited and not game.active, **{"dice-source": "virtual"})
    first = throw_virtual_dice(stage)
    for _ in range(2):
        undo(stage)
        assert throw_virtual_dice(stage) == first


@pytest.mark.slow
def test_a_stored_virtual_camera_still_throws_unless_the_game_is_typed(stage):
    stage.app.settings.change("camera", "virtual")
    stage.app.loop.settle()
    stage.tap("new-game", "start")
    assert isinstance(throw_virtual_dice(stage), Throw)
    stage.tap("menu", "new-game", "dice:typed", "start")
    assert (stage.app.throw.status, stage.app.camera.present) == ("typing", False)
    assert settings.load(stage.app.data)[0].camera == "virtual"


@pytest.mark.slow
@pytest.mark.parametrize("typed", ["6", "666666"])
def test_numbers_that_were_typed_give_way_to_the_virtual_tray(stage, typed):
    stage.tap("new-game", "start")
    stage.viewer.type(typed)
    stage.app.settings.change("camera", "virtual")
    stage.app.loop.settle()
    assert not [key for key in keys(stage) if key.startswith("key:")]
    fallen = stage.app.table.playing.virtual_numbers
    assert dict(throw_virtual_dice(stage).dice) == fallen


@pytest.mark.slow
def test_numbers_that_were_typed_before_a_restart_give_way_to_the_virtual_tray(tmp_path):
    with closing(Stage(tmp_path)) as stage:
        stage.tap("new-game", "start")
        stage.viewer.type("6")
    with closing(Stage(tmp_path)) as stage:
        assert stage.app.throw.numbers == {"white": 6}
        stage.set(camera="virtual")
        stage.app.dice.connect()
        fallen = stage.app.table.playing.virtual_numbers
        assert dict(throw_virtual_dice(stage).dice) == fallen


def test_a_game_for_which_nobody_chose_takes_a_camera_that_comes_later(stage):
    stage.tap("new-game", "dice:camera")
    assert "No camera is at work" in shown(stage)
    stage.tap("answer:0", "start")
    assert stage.app.throw.status == "typing"
    with_photo_as_camera(stage)
    assert stage.app.camera.working


def test_a_typed_game_rests_the_camera_lends_it_to_the_settings_and_leaves_it_to_the_next(stage):
    app = stage.app

    def camera_runs():
        app.loop.step()
        app.loop.settle()
        return app.camera.present

    with_photo_as_camera(stage)
    stage.tap("new-game", "dice:typed", "start")
    assert not camera_runs()
    stage.tap("menu", "settings", "hardware")
    assert camera_runs()
    stage.viewer.nav.close_all()
    assert not camera_runs()
    stage.tap("menu", "new-game", "start")
    assert camera_runs()
    assert app.settings.current.camera == "tray.png"


@pytest.mark.parametrize(("taps", "seats"), [((), (2,)), (("computer-throws:False",), ())])
def test_the_computer_throws_for_itself_unless_the_players_want_to(stage, taps, seats):
    stage.tap("new-game", "add-computer", *taps, "start")
    assert stage.app.table.playing.throwing_computers == seats


def test_a_rematch_keeps_dice_and_rules_and_lets_the_players_be_changed(stage):
    stage.game(3, **{"dice-source": "typed", "computer": "3=easy", "computer-dice": "virtual"})
    names = stage.app.table.playing.game.setup.players
    stage.tap("rematch", "remove:1", "start")
    timeline = stage.app.table.playing
    assert (timeline.game.setup.players, timeline.throwing_computers) == (names[1:], (2,))
    assert metadata.dice_source(timeline.record) == "typed"


def test_the_menus_tiles_keep_their_places(stage):
    def places():
        stage.tap("menu")
        return {target.key: target.rect for target in stage.viewer.scene().targets}

    empty = places()
    stage.game(1)
    finished = places()
    stage.game(3, lambda game: game.round == 2)
    assert empty.items() < finished.items() < places().items()


def test_the_result_is_revealed_then_a_new_best_is_celebrated_and_then_the_screen_rests(stage):
    games = [played(Setup(("Ann",)), seed) for seed in (1, 2)]
    worse, better = sorted(games, key=lambda timeline: timeline.game.sheet(1).total)
    stage.put(replace(worse.record, facts={"id": "worse"}))
    shown(stage)
    stage.app.loop.settle()
    assert "new best" not in shown(stage)  # a first game has nothing to beat
    now = time.monotonic()
    animations = stage.viewer.animations = Animations(lambda: now)
    stage.put(replace(better.record, facts={"id": "better"}))
    assert f"{better.game.sheet(1).total} points" not in shown(stage)
    assert {"rematch", "review", "undo"} <= set(keys(stage))
    stage.app.loop.settle()
    for _ in range(2):
        assert animations.due < now + 1
        now += 4
        stage.app.loop.changed()
        assert f"A new best for Ann! The old one was {worse.game.sheet(1).total}." in shown(stage)
    assert animations.due == float("inf")


def test_a_best_is_among_games_of_as_many_players_and_hints_do_not_stand_in_its_way():
    def game(name, totals, **changes):
        record = Record(Setup(("Ann", "Bo")[: len(totals)]), (), {"id": name})
        return summarise(record, record.game())._replace(totals=totals, over=True, **changes)

    earlier = [game("a", (200, 150)), game("b", (260, 100), hints=(1,)), game("c", (300,))]
    assert beaten_bests(game("new", (210, 150)), earlier) == {1: 200}
    assert beaten_bests(game("new", (210, 151), hints=(1,)), earlier) == {2: 150}
    assert beaten_bests(game("new", (100, 400), computer=(2,)), earlier) == {}


def test_the_computers_turn_is_shown_pick_by_pick_holds_up_no_tap_and_can_be_stepped_through(stage):
    stage.game(2, lambda game: game.round == 2 and game.active == 2 and game.awaited)
    start, now = stage.app.table.playing, time.monotonic()
    stage.viewer.animations = Animations(lambda: now)
    stage.put(replace(start.record, facts={"id": "a", "computer": "2=hard", "computer-dice": "virtual"}))
    timeline, counts = stage.app.table.playing, []
    assert timeline.game.to_move == (1,)
    assert keys(stage, "die:")
    for _ in range(4):
        stage.app.loop.changed()
        shapes = [shape for layer in stage.viewer.scene().layers for shape in layer]
        counts.append(sum(isinstance(shape, Icon) and shape.name.startswith("pips") for shape in shapes))
        now += 0.71
    picks = [event for event in timeline.events[len(start.events) :] if getattr(event, "kind", "") == "pick"]
    assert [count - counts[0] for count in counts] == [min(step, len(picks)) for step in range(4)]
    stage.tap("computer-turn")
    stepper = stage.viewer.nav.page
    assert (stepper.at, stepper.seat, stage.app.table.playing) == (len(start.events) + 1, 2, timeline)
