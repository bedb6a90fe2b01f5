"""Videos as people save them, a frame at a time."""

from __future__ import annotations

import os
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np

from vision.containers import Container, container_of
from vision.photo import starts_as_photo
from vision.quality import reduced
from vision.reading import Picture

LARGEST = (4096, 2304)  # 4K. A decoder keeps many frames, so 8K would take gigabytes
LONGEST_SIDE = 2400  # a larger frame is reduced as it is read
_USUAL_RATE = 30  # frames a second, for a file that doesn't say
_SLOWEST, _FASTEST = 0.1, 1000  # other rates are a container's clock, not a camera's
_MAY_LACK, _MAY_LACK_FRAMES = 0.1, 2  # of its stated length, which is seldom exact
_LONGEST_GAP = 300  # frames that are tried after a bad one, to tell damage from the end
_MJPEG = (".mjpeg", ".mjpg")  # JPEG files in a row: only the name tells them from a photo
_SUFFIXES = {".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".h264", ".wmv", *_MJPEG}
_DAMAGED = "the video is truncated or damaged"

# FFmpeg would print its own complaints beside our one line. OpenCV reads this once, at its first video.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")


class VideoError(Exception):
    """The failure to read a video. The text names the file and the cause."""


@dataclass(frozen=True, eq=False)
class VideoFrame:
    """One upright picture of a video.

    `number` counts from 0. It shows from the time `at`, for about `seconds`. `scale` is the file's pixels
    to one of the picture's.
    """

    picture: Picture
    number: int
    at: float
    seconds: float
    scale: float


def is_video(path: Path | str) -> bool:
    """Tell a video from a photo by its content, and by its name where it is neither. A pipe is not read."""
    path = Path(path)
    named = path.suffix.lower() in _SUFFIXES
    try:
        if not path.is_file():
            return named
        with path.open("rb") as file:
            return _container(path, file) is not None or (named and not starts_as_photo(file))
    except OSError:
        return named


def video_frames(path: Path | str) -> Generator[VideoFrame, None, None]:
    """Yield a video's frames with their times. `VideoError` comes at once, or where the damage is."""
    with _opened(path) as (stream, container):
        rate, count = stream.get(cv2.CAP_PROP_FPS), stream.get(cv2.CAP_PROP_FRAME_COUNT)
        interval = 1 / (rate if _SLOWEST <= rate <= _FASTEST else _USUAL_RATE)
        number, at = 0, -interval
        while (decoded := stream.read()[1]) is not None:
            whole = np.asarray(decoded, np.uint8)
            _check_size(path, whole.shape[1], whole.shape[0])
            stamp = stream.get(cv2.CAP_PROP_POS_MSEC) / 1000
            at = stamp if stamp > at else at + interval  # some files have no times, or repeat them
            picture = whole if max(whole.shape) <= LONGEST_SIDE else reduced(whole, LONGEST_SIDE)
            picture.flags.writeable = False  # it is never refilled, so nobody need copy it
            yield VideoFrame(picture, number, at, interval, max(whole.shape) / max(picture.shape))
            number += 1
        if not number:
            raise VideoError(f"{path}: {_DAMAGED}, or its codec is unknown")
        played, stated = max(number * interval, at), min(container.seconds, count * interval)
        short = played + _MAY_LACK_FRAMES * interval < (1 - _MAY_LACK) * stated
        if short or any(stream.grab() for _ in range(_LONGEST_GAP)):
            raise VideoError(f"{path}: the video is damaged at frame {number}")


@contextmanager
def _opened(path: Path | str) -> Iterator[tuple[cv2.VideoCapture, Container]]:
    try:
        if Path(path).exists() and not Path(path).is_file():
            raise VideoError(f"{path}: can't be read: a video must be a plain file")
        with Path(path).open("rb", buffering=0) as file:
            container = _checked(path, file)
            file.seek(0)
            # FFmpeg would go by the file's name, and take a "%d" in it for a series of pictures.
            alias = Path(f"/dev/fd/{file.fileno()}")
            stream = _quietly_opened(alias if alias.exists() else Path(path).absolute())
    except OSError as error:
        raise VideoError(f"{path}: can't be read: {error.strerror}") from error
    try:
        stream.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        width, height = (stream.get(side) for side in (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT))
        _check_size(path, round(width), round(height))
        yield stream, container
    finally:
        stream.release()


def _container(path: Path, file: BinaryIO) -> Container | None:
    return Container() if path.suffix.lower() in _MJPEG and starts_as_photo(file) else container_of(file)


def _checked(path: Path | str, file: BinaryIO) -> Container:
    if not file.read(1):
        raise VideoError(f"{path}: the file is empty")
    if (container := _container(Path(path), file)) is None:
        raise VideoError(f"{path}: not a video (MP4, MOV, AVI, MKV, WebM, MPEG, MJPEG or H.264)")
    if not container.whole:
        raise VideoError(f"{path}: {_DAMAGED}")
    return container


def _quietly_opened(path: Path) -> cv2.VideoCapture:
    """Open a video without OpenCV's own warnings."""
    logging = getattr(cv2.utils, "logging", cv2)  # OpenCV 4.11 has these functions at the top
    usual = logging.setLogLevel(0)
    try:
        return cv2.VideoCapture(str(path), cv2.CAP_FFMPEG)
    finally:
        logging.setLogLevel(usual)


def _check_size(path: Path | str, width: int, height: int) -> None:
    if width * height > LARGEST[0] * LARGEST[1]:
        raise VideoError(
            f"{path}: {width}×{height} pixels is over the limit of {LARGEST[0]}×{LARGEST[1]} (4K)"
        )
