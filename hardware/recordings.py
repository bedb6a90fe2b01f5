"""Photos or a video, standing in for a camera."""

from __future__ import annotations

import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
import numpy as np

from hardware.camera import Camera, CameraError, CameraFault, Frame

if TYPE_CHECKING:
    from hardware.camera import Picture

PHOTO_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff")
SECONDS_PER_PHOTO = 5.0
LONGEST_SIDE = 1920
MOST_PHOTO_BYTES = 64 * 1024 * 1024


def recording(path: Path) -> Camera:
    """Return a camera that shows this photo, folder of photos or video."""
    return Photos(path) if path.suffix.lower() in ("", *PHOTO_SUFFIXES) or path.is_dir() else Video(path)


class Photos:
    """Shows one photo, or those of a folder by name, a few seconds each and round again."""

    def __init__(self, path: Path, clock: Callable[[], float] = time.monotonic) -> None:
        self._path, self._clock = path, clock
        self._photos: list[Path] = []
        self._shown: tuple[Path, Picture] | None = None
        self._began: float | None = None

    def open(self) -> None:
        """List the photos."""
        try:
            self._photos = sorted(filter(_is_photo, self._path.iterdir()))
        except NotADirectoryError:
            self._photos = [self._path]
        except OSError as error:
            raise _unreadable(self._path, error.strerror) from error
        if not self._photos:
            raise _unreadable(self._path, "this folder holds no photos")

    def capture(self) -> Frame:
        """Return the photo whose turn it is."""
        now = self._clock()
        if self._began is None:  # reopening keeps the turn, or one bad photo would hide all after it
            self._began = now
        path = self._photos[int((now - self._began) / SECONDS_PER_PHOTO) % len(self._photos)]
        if self._shown is None or self._shown[0] != path:
            self._shown = path, _load(path)
        return Frame(self._shown[1].copy(), now)

    def close(self) -> None:
        """Forget the picture."""
        self._shown = None


class Video:
    """Plays a video at its own speed, again and again."""

    def __init__(self, path: Path, clock: Callable[[], float] = time.monotonic) -> None:
        self._path, self._clock = path, clock
        self._stream = cv2.VideoCapture()
        self._began, self._position = 0.0, 0

    def open(self) -> None:
        """Start from the beginning."""
        if not self._path.is_file():
            raise _unreadable(self._path, "no such file")
        if not (self._stream.open(str(self._path.absolute())) and self._stream.grab()):
            raise _unreadable(self._path, "not a video")
        self._began, self._position = self._clock(), 0

    def capture(self) -> Frame:
        """Return the frame that is due."""
        now, rate = self._clock(), self._stream.get(cv2.CAP_PROP_FPS)
        due = int((now - self._began) * (rate if 1 <= rate <= 240 else 30))
        while self._position < due:
            self._position += 1
            if not self._stream.grab():
                self.open()
                break
        decoded, picture = self._stream.retrieve()
        if not decoded:
            raise _unreadable(self._path, "the video is damaged")
        return Frame(_shrunk(picture), now)

    def close(self) -> None:
        """Close the file."""
        self._stream.release()


def _is_photo(path: Path) -> bool:
    return path.suffix.lower() in PHOTO_SUFFIXES and not path.name.startswith(".")


def _load(path: Path) -> Picture:
    try:
        if not path.is_file() or not 0 < path.stat().st_size <= MOST_PHOTO_BYTES:
            raise _unreadable(path, f"not a photo of up to {MOST_PHOTO_BYTES >> 20} MB")
        picture = cv2.imdecode(np.frombuffer(path.read_bytes(), np.uint8), cv2.IMREAD_COLOR)
    except OSError as error:
        raise _unreadable(path, error.strerror) from error
    except cv2.error:
        picture = None
    if picture is None:
        raise _unreadable(path, "not a photo")
    return _shrunk(picture)


def _shrunk(picture: cv2.typing.MatLike) -> Picture:
    scale = LONGEST_SIDE / max(picture.shape[:2])
    if scale < 1:
        picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return np.asarray(picture, np.uint8)


def _unreadable(path: Path, cause: str | None) -> CameraError:
    return CameraError(CameraFault.UNREADABLE, f"{path}: {cause}")
