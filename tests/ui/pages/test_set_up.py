"""The virtual tray stands in for a real camera: the test handles the dice, and the real reader reads them."""

from dataclasses import replace
from functools import reduce
from itertools import cycle
from random import Random

import pytest

from companion.services.virtual_tray import VirtualTray
from companion.ui.pages.set_up import SetUpPage
from hardware.camera import CameraError, CameraFault
from hardware.feed import Pace
from tests.ui.reading import keys, shown
from tests.vision.pictures import with_arm
from training.reader.webcam import still_frames
from vision.profile import Profile
from vision.reading import COLOURS

QUICK = Pace(frame=0.01, timeout=30, first_retry=0.05, slowest_retry=0.05)


class Camera(VirtualTray):
    unplugged = False
    film = None  # what happens to each picture

    def capture(self):
        if self.unplugged:
            raise CameraError(CameraFault.UNPLUGGED, "the cable is out")
        frame = super().capture()
        return replace(frame, picture=self.film(frame.picture)) if self.film else frame


@pytest.fixture
def tray(stage):
    tray = Camera(5, frame_interval=0.01)
    stage.app.camera.start(tray, None, pace=QUICK)
    return tray


def until(stage, text):
    stage.app.loop.run_until(lambda: text in shown(stage))


def show_the_dice(stage, tray, go_on):
    tray.throw(COLOURS[:3])
    until(stage, "That looks good")
    go_on()
    until(stage, "Take them all out")
    tray.clear()
    until(stage, "The tray is empty")
    go_on()
    until(stage, "Fewer than six")
    tray.throw(COLOURS)
    until(stage, "All six are in sight")


def read_in_trial(stage, tray):
    until(stage, "Waiting for your throw")
    thrown = tray.throw(COLOURS, dict(zip(COLOURS, (1, 2, 3, 4, 5, 6), strict=True)))
    until(stage, "Do your dice show the same")
    return thrown, {die.colour: die.value for die in stage.viewer.nav.page.progress.verdict.reading.dice}


@pytest.mark.slow
def test_the_button_alone_sets_up_and_the_trial_throw_is_not_the_games(stage, tray):
    stage.game(1, lambda game: game.awaited)
    stage.tap("menu", "set-up")
    show_the_dice(stage, tray, stage.viewer.press)
    stage.app.button.on_press()
    until(stage, "Where is the platter")
    stage.app.button.on_press()
    thrown, read = read_in_trial(stage, tray)
    assert read == thrown
    assert stage.app.camera.profile is None
    stage.app.button.on_press()
    stage.app.loop.settle()
    assert Profile.load(stage.app.data / "profile.json").looks == stage.app.camera.profile.looks
    stage.viewer.nav.close_all()
    stage.app.loop.run_until(lambda: stage.app.camera.sight and stage.app.camera.sight.reading)
    assert stage.app.throw.status == "waiting"
    thrown = tray.throw(COLOURS)
    stage.app.loop.run_until(lambda: stage.app.throw.status == "ready")
    stage.app.button.on_press()
    stage.app.loop.run_until(lambda: stage.app.table.playing.events)
    assert dict(stage.app.table.playing.events[0].dice) == thrown


@pytest.mark.slow
def test_colours_are_named_and_the_side_is_chosen_by_touch(stage, tray):
    stage.tap("set-up")
    show_the_dice(stage, tray, lambda: stage.tap("next"))
    stage.tap("name")
    until(stage, "stands for White")
    real = list(stage.viewer.nav.page.names)
    stands_for = dict(zip(COLOURS, (*COLOURS[2:], *COLOURS[:2]), strict=True))
    stage.tap(f"die:{real.index('blue')}", "again")
    stage.tap(*(f"die:{real.index(stands_for[name])}" for name in COLOURS[:-1]), "next", "side:right", "next")
    thrown, read = read_in_trial(stage, tray)
    assert read == {name: thrown[stands_for[name]] for name in COLOURS}
    stage.tap("next")
    assert Profile.load(stage.app.data / "profile.json").platter_side == "right"


@pytest.mark.slow
def test_a_flaw_holds_a_step_back_and_leaving_keeps_the_old_profile(stage, tray):
    stage.app.profile_file.use(old := tray.profile())
    stage.tap("set-up")
    stored, progress = (stage.app.data / "profile.json").read_bytes(), stage.viewer.nav.page.progress
    show_the_dice(stage, tray, lambda: stage.tap("next"))
    stage.tap("step:empty", "next")
    stage.app.loop.run_until(lambda: not progress.then)
    assert progress.step == "empty"
    assert "Take them all out" in shown(stage)
    stage.tap("back")
    assert stage.app.camera.profile is old
    assert stage.app.camera._request.on_picture is None
    assert (stage.app.data / "profile.json").read_bytes() == stored


@pytest.mark.slow
def test_a_noisy_trembling_camera_is_still(stage, tray):
    frames = cycle(still_frames(tray.capture().picture, 7))
    tray.film = lambda picture: next(frames)
    stage.tap("set-up", "next")
    until(stage, "The tray is empty")
    stage.tap("next")
    until(stage, "Fewer than six")


@pytest.mark.slow
def test_a_picture_that_is_never_still_is_named_and_can_be_ignored(stage, tray):
    rng = Random(1)
    tray.film = lambda picture: reduce(with_arm, (rng.uniform(x, x + 150) for x in (0, 240, 480)), picture)
    stage.tap("set-up", "next")
    until(stage, "The picture isn't still")
    stage.tap("next")
    until(stage, "The picture isn't still")
    assert stage.viewer.nav.page.progress.step == "empty"

    def is_past():
        for key in ("overrule", "next"):
            if stage.viewer.nav.page.progress.verdict and stage.viewer.scene().target(key):
                stage.tap(key)
                break
        return stage.viewer.nav.page.progress.step == "dice"

    stage.app.loop.run_until(is_past)


@pytest.mark.slow
def test_dice_in_the_empty_tray_can_be_ignored_and_going_back_checks_again(stage, tray):
    tray.throw(COLOURS)
    stage.tap("set-up", "next")
    until(stage, "Take them all out")
    stage.tap("overrule")
    until(stage, "The tray is empty")
    stage.tap("next")
    until(stage, "All six are in sight")
    stage.tap("step:empty")
    until(stage, "Take them all out")


@pytest.mark.slow
def test_with_too_few_dice_the_way_on_is_to_skip_the_set_up(stage, tray):
    stage.tap("set-up", "next")
    until(stage, "The tray is empty")
    stage.tap("next")
    until(stage, "Fewer than six")
    assert not stage.viewer.scene().target("overrule")
    stage.tap("skip")
    assert not isinstance(stage.viewer.nav.page, SetUpPage)


def test_an_unplugged_camera_is_named_and_the_step_goes_on_when_it_is_back(stage, tray):
    stage.tap("set-up", "next")
    until(stage, "The tray is empty")
    tray.unplugged = True
    until(stage, "Plug it in again")
    assert keys(stage, "use:usb") + keys(stage, "use:virtual") == ["use:usb", "use:virtual"]
    stage.app.button.on_press()
    tray.unplugged = False
    until(stage, "The tray is empty")


@pytest.mark.slow
def test_without_a_camera_the_virtual_tray_is_offered_and_practice_changes_nothing(stage):
    stage.tap("set-up")
    assert "No camera is switched on" in shown(stage)
    stage.tap("use:virtual")
    profile = stage.app.camera.profile
    stage.tap("practise")
    for text in ("That looks good", "The tray is empty", "All six are in sight", "Where is", "Do your dice"):
        until(stage, text)
        stage.tap("next")
    assert not isinstance(stage.viewer.nav.page, SetUpPage)
    assert stage.app.camera.profile is profile
    assert not (stage.app.data / "profile.json").exists()
