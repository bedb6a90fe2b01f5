import os
from contextlib import closing

import cv2
import numpy as np
import pytest

from hardware.camera import CameraError, CameraFault
from hardware.recordings import SECONDS_PER_PHOTO, Photos, Video, recording


def shade_of(camera):
    return int(camera.capture().picture.mean().round())


def photo(path, shade, shape=(48, 64, 3)):
    path.write_bytes(cv2.imencode(path.suffix, np.full(shape, shade, np.uint8))[1].tobytes())
    return path


def test_a_folders_photos_take_turns_and_a_bad_one_hides_no_other(tmp_path):
    photo(tmp_path / "a Zoë.PNG", 10)
    (tmp_path / "b.jpg").write_text("no photo")
    photo(tmp_path / "c.png", 30)
    (tmp_path / "._a.png").write_text("left by a Mac")
    (tmp_path / "labels.json").write_text("{}")
    now = 0
    camera = Photos(tmp_path, lambda: now)
    camera.open()
    assert shade_of(camera) == 10
    now += SECONDS_PER_PHOTO
    with pytest.raises(CameraError, match=r"b\.jpg: not a photo"):
        camera.capture()
    camera.close()
    camera.open()
    for shade in (30, 10):
        now += SECONDS_PER_PHOTO
        assert shade_of(camera) == shade


def test_a_large_grey_photo_comes_smaller_and_in_colour_and_cannot_be_spoilt(tmp_path):
    camera = recording(photo(tmp_path / "tray.png", 80, (1000, 3840)))
    camera.open()
    camera.capture().picture[:] = 0
    assert (camera.capture().picture.shape, shade_of(camera)) == ((500, 1920, 3), 80)


def test_a_video_plays_at_its_own_speed_and_starts_again(tmp_path):
    writer = cv2.VideoWriter(str(tmp_path / "game.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, (64, 48))
    for shade in range(0, 200, 20):
        writer.write(np.full((48, 64, 3), shade, np.uint8))
    writer.release()
    now = 0
    with closing(Video(tmp_path / "game.avi", lambda: now)) as camera:
        camera.open()
        for now, shade in ((0, 0), (0.01, 0), (0.55, 100), (1.5, 0), (1.75, 40)):  # noqa: B007
            assert shade_of(camera) == pytest.approx(shade, abs=4)


@pytest.mark.parametrize(
    "name", ["gone", "gone.jpg", "gone.mp4", "empty.png", "text.mp4", "folder", "pipe.png"]
)
def test_what_cannot_be_shown_is_named(tmp_path, name):
    (tmp_path / "empty.png").touch()
    (tmp_path / "text.mp4").write_text("no video")
    (tmp_path / "folder").mkdir()
    os.mkfifo(tmp_path / "pipe.png")
    camera = recording(tmp_path / name)
    with pytest.raises(CameraError, match=name) as caught:
        camera.open() or camera.capture()
    assert caught.value.kind is CameraFault.UNREADABLE
