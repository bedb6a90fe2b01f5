"""Setting up and reading under automatic exposure, with the real picamera2 and on a webcam."""

from collections import deque
from importlib.util import find_spec

import cv2
import numpy as np
import pytest

from hardware.exposure import level_of
from hardware.feed import Pace
from hardware.pi_camera import PiCamera
from hardware.webcam import Webcam
from tests.hardware import optics
from tests.hardware.webcam_stand_in import Driver, plug_in
from tests.ui.reading import shown
from tests.vision.floors import FLOORS, shots
from vision import aim, exposure
from vision.profile import Profile

pytestmark = pytest.mark.filterwarnings("ignore:setDaemon:DeprecationWarning")

QUICK = Pace(frame=0.03, timeout=60, start_timeout=120, steady_light=0.2)
LIGHTS = {"bright": 12, "dim": 0.5}


@pytest.fixture
def rig(request, tmp_path):
    """Return what the camera sees, and a function that makes the camera."""
    if request.param == "webcam":
        plug_in(tmp_path, 0)
        driver = Driver(forgets=[cv2.CAP_PROP_EXPOSURE])
        yield driver, lambda: Webcam(root=tmp_path, video_capture=driver)
        return
    if not find_spec("picamera2"):
        pytest.skip("picamera2 is not installed")
    from tests.hardware import libcamera_stand_in as stand_in

    stand_in.install()
    yield stand_in.connect("ov5647").sensor, lambda: PiCamera(timeout=60)
    stand_in.MANAGER.cameras.clear()


def until(stage, done):
    try:
        stage.app.loop.run_until(done, 90)
    except TimeoutError:
        pytest.fail(f"the screen stays at: {shown(stage)}")


def await_text(stage, text):
    until(stage, lambda: text in shown(stage))


def clips(picture):
    return exposure.clips(picture, aim.dice_in(picture))


def set_up(stage, sensor, floor):
    empty, six, thrown = shots(floor)
    stage.tap("set-up")
    progress = stage.viewer.nav.page.progress
    for step, shot, text in (
        ("aim", six, "That looks good"),
        ("empty", empty, "The tray is empty"),
        ("dice", six, "All six are in sight"),
        ("side", six, "Where is the platter"),
        ("try", thrown, "Do your dice show the same"),
    ):
        until(stage, lambda: progress.step == step)  # noqa: B023
        sensor.scene = shot.picture
        await_text(stage, text)
        stage.tap("next")


def read(stage, sensor, shot):
    """Put a throw before the camera, and return the picture in which it is read right and sure."""

    def is_read():
        reading = camera.sight and camera.sight.reading
        return reading and reading.sure and {die.colour: die.value for die in reading.dice} == shot.dice

    camera, sensor.scene = stage.app.camera, shot.picture
    until(stage, is_read)
    return camera.sight.picture


@pytest.mark.slow
def test_automatic_exposure_alone_burns_the_dice_out_on_dark_felt():
    for floor, burnt in (("black", True), ("dark green", True), ("grey", False)):
        scene = shots(floor)[1].picture
        assert clips(optics.develop(scene, optics.automatic_brightness(scene))) == burnt


@pytest.mark.slow
@pytest.mark.parametrize("light", LIGHTS)
@pytest.mark.parametrize("floor", FLOORS)
@pytest.mark.parametrize("rig", ["module", "webcam"], indirect=True)
def test_each_floor_sets_up_and_reads_after_a_restart_in_other_light(stage, rig, floor, light):
    (sensor, camera), (empty, six, _) = rig, shots(floor)
    sensor.scene, sensor.light = six.picture, LIGHTS[light]
    stage.app.camera.start(camera(), None, pace=QUICK)
    set_up(stage, sensor, floor)
    stage.app.camera.stop()
    sensor.scene, sensor.light = empty.picture, LIGHTS[light] * 2
    stage.app.camera.start(camera(), Profile.load(stage.app.data / "profile.json"), pace=QUICK)
    until(stage, lambda: stage.app.camera.sight and stage.app.camera.sight.reading)
    picture = read(stage, sensor, six)
    assert not clips(picture)
    assert exposure.correction(picture, aim.dice_in(picture)) == pytest.approx(1, abs=0.12)


@pytest.mark.slow
@pytest.mark.parametrize("rig", ["module", "webcam"], indirect=True)
def test_a_change_of_light_and_an_abandoned_set_up_both_end_at_the_stored_exposure(stage, rig):
    sensor, camera, pictures = rig[0], rig[1](), deque(maxlen=1)
    capture = camera.capture
    camera.capture = lambda: pictures.append(frame := capture()) or frame
    sensor.scene = shots("black")[1].picture
    stage.app.camera.start(camera, None, pace=QUICK)
    set_up(stage, sensor, "black")
    stored = level_of(stage.app.camera.profile.tray.empty)
    read(stage, sensor, shots("black")[1])

    def await_level(holds):
        until(stage, lambda: holds(level_of(pictures[-1].picture) / stored))

    sensor.scene, sensor.light = shots("black")[0].picture, 5
    await_level(lambda ratio: ratio > 1.5)
    await_level(lambda ratio: abs(ratio - 1) < 0.04)
    stage.tap("set-up")
    await_level(lambda ratio: ratio > 2)
    stage.tap("back")
    await_level(lambda ratio: abs(ratio - 1) < 0.04)


@pytest.mark.slow
def test_a_webcam_whose_exposure_cannot_be_set_is_named_and_not_the_lamp(stage, tmp_path):
    plug_in(tmp_path, 0)
    driver = Driver(lacks=[cv2.CAP_PROP_AUTO_EXPOSURE])
    driver.scene = shots("black")[1].picture
    stage.app.camera.start(Webcam(root=tmp_path, video_capture=driver), None, pace=QUICK)
    stage.tap("set-up")
    await_text(stage, "The camera burns the dice out")
    stage.tap("next")
    await_text(stage, "Empty the tray")


@pytest.mark.slow
@pytest.mark.parametrize("rig", ["module"], indirect=True)
def test_a_bright_lamps_flicker_is_named_and_ends_when_it_is_moved_away(stage, rig):
    sensor, camera = rig
    sensor.scene, sensor.light, sensor.ripple = shots("grey")[1].picture, 9, 0.3
    stage.app.camera.start(camera(), None, pace=QUICK)
    stage.tap("set-up")
    await_text(stage, "The light flickers")
    assert sensor.exposure < 10_000
    sensor.light = 2
    await_text(stage, "That looks good")
    assert sensor.exposure % 10_000 == 0


def test_noise_and_a_step_of_exposure_are_no_flicker():
    picture = shots("black")[1].picture
    noise = np.random.default_rng(1).normal(0, 6, picture.shape)
    assert not exposure.flickers((picture + noise).clip(0, 255).astype(np.uint8), picture)
    assert not exposure.flickers(optics.develop(picture, 1.3), picture)
    assert exposure.flickers(optics.with_flicker(picture, 0.3, 0, 0.006), picture)
