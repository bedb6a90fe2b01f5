"""The webcam, over a stand-in for OpenCV's VideoCapture and a folder that stands for /sys and /dev."""

import shutil
import sys
import threading
import time
from collections import deque
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from hardware.camera import CameraError, CameraFault
from hardware.webcam import Webcam, find_webcams
from tests.hardware.watching import QUICK, Watched

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="V4L2 is Linux's")


class Driver:
    """Like V4L2, it fills its buffers as soon as they are free, and hands out the oldest."""

    def __init__(self, stamps=True, forgets_exposure=False):
        self.shade, self.busy, self.controls = 100, False, {}
        self.answering = threading.Event()
        self.answering.set()
        self._stamps, self._forgets_exposure = stamps, forgets_exposure

    def __call__(self, device, backend):
        self.device, self._buffers = device, deque()
        return self

    def set(self, control, value):
        self.controls[control] = value
        return True

    def grab(self):
        self.answering.wait()
        if self.busy or not Path(self.device).exists():
            return False
        dark = self._forgets_exposure and self.controls.get(cv2.CAP_PROP_AUTO_EXPOSURE) == 1
        while len(self._buffers) <= self.controls[cv2.CAP_PROP_BUFFERSIZE]:
            self._buffers.append((time.monotonic(), 10 if dark else self.shade))
        self._stamp, self._shade = self._buffers.popleft()
        return True

    def get(self, control):
        return 1000 * self._stamp if self._stamps else 0

    def retrieve(self):
        return True, np.full((72, 128, 3), self._shade, np.uint8)

    def release(self):
        self.device = None


def plug_in(root, number, removable="removable", index=0):
    port = root / f"sys/devices/port{number}"
    (port / "interface").mkdir(parents=True)
    if removable:
        (port / "removable").write_text(removable + "\n")
    node = root / f"sys/class/video4linux/video{number}"
    node.mkdir(parents=True)
    (node / "device").symlink_to(port / "interface")
    (node / "index").write_text(f"{index}\n")
    (root / "dev").mkdir(exist_ok=True)
    (root / "dev" / node.name).touch()


def opened(root, driver):
    plug_in(root, 0)
    webcam = Webcam(root=root, video_capture=driver)
    webcam.open()
    return closing(webcam)


def test_a_plugged_in_webcam_comes_first_and_a_pis_codecs_not_at_all(tmp_path):
    plug_in(tmp_path, 0, "fixed")
    plug_in(tmp_path, 2)
    plug_in(tmp_path, 3, index=1)
    plug_in(tmp_path, 10, removable=None)
    assert [path.name for path in find_webcams(tmp_path)] == ["video2", "video0"]


@pytest.mark.parametrize("stamps", [True, False])
def test_a_capture_never_shows_a_buffered_picture(tmp_path, stamps):
    driver = Driver(stamps)
    with opened(tmp_path, driver) as webcam:
        for driver.shade in (10, 200, 30):
            asked = time.monotonic()
            frame = webcam.capture()
            assert (frame.picture[0, 0, 0], frame.at >= asked) == (driver.shade, True)


@pytest.mark.parametrize(("forgets", "exposure_mode"), [(False, 1), (True, 3)])
def test_automatics_are_locked_unless_that_spoils_the_picture(tmp_path, forgets, exposure_mode):
    driver = Driver(forgets_exposure=forgets)
    automatics = cv2.CAP_PROP_AUTO_EXPOSURE, cv2.CAP_PROP_AUTO_WB, cv2.CAP_PROP_AUTOFOCUS
    with opened(tmp_path, driver) as webcam:
        assert webcam.capture().picture[0, 0, 0] == 100
        assert [driver.controls[control] for control in automatics] == [exposure_mode, 0, 0]
    assert [driver.controls[control] for control in automatics] == [3, 1, 1]


def test_the_feed_rides_out_missing_busy_hung_and_replugging_under_another_name(tmp_path):
    driver = Driver()
    driver.busy = True
    with Watched(Webcam(root=tmp_path, video_capture=driver), replace(QUICK, patience=0.3)) as watched:
        watched.await_fault(CameraFault.MISSING)
        plug_in(tmp_path, 0)
        watched.await_fault(CameraFault.BUSY)
        driver.busy = False
        watched.await_fault(None)
        driver.answering.clear()
        watched.await_fault(CameraFault.HUNG)
        driver.answering.set()
        watched.await_fault(None)
        (tmp_path / "dev/video0").unlink()
        shutil.rmtree(tmp_path / "sys/class/video4linux/video0")
        watched.await_fault(CameraFault.UNPLUGGED)
        plug_in(tmp_path, 2)
        watched.await_fault(None)
        assert driver.device.endswith("video2")


def test_a_refused_device_is_named(tmp_path, monkeypatch):
    def refuse(*arguments):
        raise PermissionError(13, "Permission denied")

    with monkeypatch.context() as patch, pytest.raises(CameraError) as caught:  # noqa: PT012
        patch.setattr("os.open", refuse)
        Webcam(tmp_path / "video0").open()
    assert caught.value.kind is CameraFault.DENIED


def test_the_real_opencv_refuses_what_is_no_webcam(tmp_path):
    (tmp_path / "video0").touch()
    with pytest.raises(CameraError, match="video0"):
        Webcam(tmp_path / "video0").open()
