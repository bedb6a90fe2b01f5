"""What reaches the log. The boot test reads the same from a real journal."""

import logging
import os
import subprocess
import sys

import pytest
from gpiozero import Button
from gpiozero.pins.mock import MockFactory

from companion.runtime.event_loop import EventLoop
from companion.services.pins import Pins
from companion.settings import Settings
from hardware.camera import CameraFault
from hardware.feed import CameraFeed
from tests.hardware.test_feed import Scripted
from tests.hardware.watching import QUICK, Watched, eventually


@pytest.fixture
def log(caplog):
    caplog.set_level(logging.INFO)
    return caplog


def test_a_cameras_fault_is_logged_once_with_its_cause_and_its_end(log):
    camera = Scripted(CameraFault.BUSY)
    with Watched(camera) as watched:
        for fault in (CameraFault.HUNG, CameraFault.BUSY, None):  # one that flaps is still one outage
            tries = len(camera.opened_at)
            eventually(lambda: len(camera.opened_at) > tries + 2)  # noqa: B023
            camera.fault = fault
        watched.await_frames(5)
        camera.fault = CameraFault.BUSY
        watched.await_fault(CameraFault.BUSY)
    busy, hung, ended, described, again = log.messages
    assert (busy, hung, again) == ("camera: busy: scripted", "camera: hung: scripted", busy)
    assert ended.startswith("camera: working again after")
    assert described.endswith("120x90")


def test_an_exception_in_a_cameras_code_is_logged_once_with_its_traceback(log):
    camera = Scripted(KeyError("SensorTimestamp"))
    with Watched(camera):
        eventually(lambda: len(camera.opened_at) > 3)
    assert log.text.count("Traceback") == 1
    assert "in capture" in log.text


def test_an_exception_in_every_reading_is_logged_once_and_so_is_its_end(log):
    frames = []
    feed = CameraFeed(
        Scripted(), lambda frame: frames.append(frame) or 1 / (len(frames) > 5), print, pace=QUICK
    )
    feed.start()
    eventually(lambda: len(frames) > 10)
    feed.stop()
    assert (log.text.count("Traceback"), log.text.count("reading: working again")) == (1, 1)


def test_an_error_that_comes_with_every_frame_is_logged_once_and_another_too(log):
    loop = EventLoop()
    for _ in range(3):
        loop.guarded(lambda: 1 / 0)
        loop.guarded(lambda: 2 / 0)
    assert log.text.count("Traceback") == 2


def test_a_taken_pin_and_a_stuck_button_are_logged(log, monkeypatch):
    factory = MockFactory()
    factory.reset()
    monkeypatch.setattr("hardware.button.STUCK_AFTER", 0)
    with Button(27, pin_factory=factory):
        pins = Pins(Settings(led_pin=27), lambda: None, factory)
    for change in (factory.pin(17).drive_low, factory.pin(17).drive_high):
        change()
        pins.log_faults()
        pins.log_faults()
    pins.close()
    starts = ("GPIO: busy: GPIO 27", "button: GPIO 17", "button: stuck", "button: working again")
    assert [line[: len(start)] for line, start in zip(log.messages, starts, strict=True)] == list(starts)


@pytest.mark.slow
@pytest.mark.parametrize("to_journal", [False, True])
def test_the_start_tells_versions_devices_and_mistakes(tmp_path, to_journal):
    (tmp_path / "settings.toml").write_text('camera = "gone.jpg"\nrotation = 45\n')
    code = (
        "import sys, pathlib; from companion import app;"
        "from companion.services import journal; journal.start();"
        "it = app.App(pathlib.Path(sys.argv[1])); it.connect();"
        "it.loop.run_until(lambda: it.camera.fault); it.close()"
    )
    with (tmp_path / "log").open("w") as log:
        stream = os.fstat(log.fileno())
        environment = os.environ | {"JOURNAL_STREAM": f"{stream.st_dev}:{stream.st_ino * to_journal}"}
        subprocess.run([sys.executable, "-c", code, tmp_path], stderr=log, env=environment, check=True)
    text = (tmp_path / "log").read_text()
    for words in (
        "versions: Python 3",
        "kivy 2",
        "system: ",
        "touchscreen: ",
        "camera = 'gone.jpg'",
        "line 2",
    ):
        assert text.count(words) == 1
    assert "camera: unreadable" in text
    assert ("<4>camera" in text, "<6>versions" in text) == (to_journal, to_journal)
