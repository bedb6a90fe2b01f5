"""A poor camera on a trembling arm: what it adds to a clean picture, frame by frame."""

import math

import cv2
import numpy as np

from training.reader import textures
from training.reader.textures import Shape, log_uniform
from training.reader.tracer import Array, Random

RATE = 15  # frames a second, as in the game
SHAKE, DRIFT, TINT = 1.5, 0.05, 0.03  # pixels each way; shares of the exposure and of each colour
_FLICKER, _FLICKER_SHARE = (0.02, 0.08), 1 / 3  # its depth, and the share of the cameras that have it
_NOISE_MARGIN = 200  # pixels: each frame takes its noise from another place in one larger sheet


class Webcam:
    """A camera that adds shake, drifting exposure and white balance, flicker, blotchy noise and JPEG."""

    def __init__(self, rng: Random, shape: Shape, noise: float, quality: int) -> None:
        self._rng, self._quality, self._frame = rng, quality, 0
        self._periods, self._phases = rng.uniform(1, 4, 4) * RATE, rng.uniform(0, math.tau, 4)
        self._flicker = rng.uniform(*_FLICKER) * (rng.random() < _FLICKER_SHARE)
        self._band = log_uniform(rng, 60, 400)  # rows
        roomy = (shape[0] + _NOISE_MARGIN, shape[1] + _NOISE_MARGIN)
        grain = 255 * noise * rng.standard_normal((*roomy, 3), np.float32)
        size = log_uniform(rng, 4, 14)
        blotches = log_uniform(rng, 2, 6) * np.dstack([textures.noise(rng, roomy, size) for _ in range(3)])
        self._grain, self._blotches = grain.round().astype(np.int16), blotches.round().astype(np.int16)

    def film(self, picture: Array) -> bytes:
        """Return the next frame of a clean picture."""
        rng, self._frame = self._rng, self._frame + 1
        height = picture.shape[0]
        way = complex(*rng.uniform(-SHAKE, SHAKE, 2))
        exposure, *tint = np.sin(math.tau * self._frame / self._periods + self._phases)
        gains = np.diag((1 + DRIFT * exposure) * (1 + TINT * np.array(tint)))
        frame = cv2.transform(moved(picture, way, 0, 0), gains)
        if self._flicker:
            bands = 1 + self._flicker * np.sin(math.tau * (np.arange(height) / self._band + rng.random()))
            frame = cv2.convertScaleAbs(frame * bands.astype(np.float32)[:, None, None])
        blotches, grain = self._piece(self._blotches), self._piece(self._grain)
        darkness = 300 - frame.astype(np.int16)  # the blotches are strongest in the dark
        frame = cv2.add(frame, cv2.multiply(blotches, darkness, scale=1 / 255) + grain, dtype=cv2.CV_8U)
        return cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, self._quality])[1].tobytes()

    def _piece(self, sheet: Array) -> Array:
        top, left = self._rng.integers(_NOISE_MARGIN, size=2)
        return sheet[top : top - _NOISE_MARGIN, left : left - _NOISE_MARGIN]


def decoded(jpeg: bytes) -> Array:
    """Return the picture of a filmed frame."""
    return np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR), np.uint8)


def still_frames(picture: Array, count: int) -> list[Array]:
    """Return frames of a picture that stays as it is, with middling noise."""
    webcam = Webcam(np.random.default_rng(0), (picture.shape[0], picture.shape[1]), 0.012, 80)
    return [decoded(webcam.film(picture)) for _ in range(count)]


def moved(
    picture: Array, way: complex, turn: float, about: complex, border: int = cv2.BORDER_REPLICATE
) -> Array:
    """Return the picture turned by some radians about a place, and then shifted."""
    matrix: Array = cv2.getRotationMatrix2D((about.real, about.imag), math.degrees(turn), 1)
    matrix[:, 2] += np.array([way.real, way.imag])
    return np.asarray(cv2.warpAffine(picture, matrix, picture.shape[1::-1], borderMode=border))
