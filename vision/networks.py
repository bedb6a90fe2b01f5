"""The four small networks, run by cv2.dnn, and the inputs and outputs that their training shares."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
MODELS = Path(__file__).parent / "models"

# The detector gives three maps, one cell to STRIDE pixels. It finds dice whose edge is within
# DETECTOR_EDGES pixels, and does best at DETECTOR_EDGE.
STRIDE, DETECTOR_EDGE, DETECTOR_EDGES = 4, 16, (10, 28)
SCORE, LOG_SIZE, HAND = 0, 1, 2
MAPS = 3

# The classifier sees a square of CROP pixels in which a top face has about CROP_EDGE.
# The fast classifier sees the same square in fewer pixels, and has the same outputs.
CROP, CROP_EDGE = 48, 26
CROPS = {"classifier": CROP, "fast_classifier": 32}
IS_DIE, COCKED, STACKED, COVERED = 0, 1, 2, 3
VALUES, CENTRE, STRETCH, TURN, LEAN = slice(4, 10), slice(10, 12), slice(12, 15), slice(15, 17), slice(17, 19)
CLASSIFIER_OUTPUTS = 19

# The colour estimator sees a top face squared, in a swatch of SWATCH pixels that is SWATCH_SPAN edges wide.
# It gives four tones: the body's blue, green and red, and the pips' red. They are logs, from the face's
# median. Their error is one of its own for each tone, and three that they share.
SWATCH, SWATCH_SPAN = 24, 1.5
TONES, OWN_ERROR, SHARED_ERROR = slice(0, 4), slice(4, 8), slice(8, 20)
ESTIMATOR_OUTPUTS = 20
TONE_CHANNELS = [0, 1, 2, 2]  # the picture's channel in which each tone is seen
DARKEST = 0.06  # added before a log is taken: noise hides what is darker

# A side that each network takes, and its number of planes.
INPUTS = {
    "detector": (CROP, 3),
    "colour_estimator": (SWATCH, 6),
    **{name: (side, 6) for name, side in CROPS.items()},
}

# The weights were trained with these scalings, which bring each input to about ±1.
_SHADOWS_STRETCHED = ((np.log(np.arange(256) + 24) - 4.7) * 1.6).astype(np.float32)
_LOGS = np.log(np.arange(256) / 255 + DARKEST).astype(np.float32)
_LEAST_CONTRAST = 4  # of 255: a blank crop's noise is not blown up
_LEAN_SCALE, _TONE_SCALE, _TONE_OFFSET = 3, 2, 0.8
_SWATCH_MIDDLE = slice(6, -6)  # the flat part of the top face

_lock = threading.Lock()  # a cv2.dnn network holds its input, so threads must take turns


def detector_input(picture: Array) -> Array:
    """Stretch the shadows, so that a die in the shade looks much like one in the sun."""
    return np.asarray(cv2.LUT(picture, _SHADOWS_STRETCHED))


def classifier_input(crops: Sequence[Array], flat_leans: Sequence[complex | None]) -> Array:
    """Give each crop the same brightness and contrast. Three more planes say how a flat die leans in it."""
    planes = np.empty((len(crops), 6, *crops[0].shape[:2]), np.float32)
    for crop, out in zip(crops, planes, strict=True):
        mean, deviation = (figure.item() for figure in cv2.meanStdDev(crop.reshape(len(crop), -1)))
        gain = 1 / (deviation + _LEAST_CONTRAST)
        out[:3] = cv2.addWeighted(crop, gain, crop, 0, -mean * gain, dtype=cv2.CV_32F).transpose(2, 0, 1)
    hints = [
        (0, 0, 0) if lean is None else (1, _LEAN_SCALE * lean.real, _LEAN_SCALE * lean.imag)
        for lean in flat_leans
    ]
    planes[:, 3:] = np.array(hints)[..., None, None]
    return planes.transpose(0, 2, 3, 1)


def colour_estimator_input(swatches: Array) -> tuple[Array, Array]:
    """Return each swatch's logs, both from its face's median and as they are, and the median's four tones."""
    logs = _LOGS.take(swatches.transpose(0, 3, 1, 2))
    top = logs[..., _SWATCH_MIDDLE, _SWATCH_MIDDLE].reshape(len(logs), 3, -1)
    middle = top.shape[2] // 2
    median = np.partition(top, middle)[..., middle]
    planes = np.concatenate([_TONE_SCALE * (logs - median[..., None, None]), logs + _TONE_OFFSET], axis=1)
    return planes.transpose(0, 2, 3, 1), median[:, TONE_CHANNELS]


def run(name: str, batch: Array) -> Array:
    """Run a network on pictures (count, rows, columns, colours).

    They go in two at a time, which is nearly as quick as all at once.
    """
    padding = 0 if name == "colour_estimator" else 1
    planes = _space_to_depth(batch.transpose(0, 3, 1, 2), padding)
    with _lock:
        outputs = []
        for first in range(0, len(planes), 2):
            pair = planes[first : first + 2]
            network = _network(name, len(pair))
            network.setInput(pair)
            outputs.append(network.forward().copy())
    return np.concatenate(outputs)


def _space_to_depth(planes: Array, padding: int) -> Array:
    """Add the first layer's padding of zeros, and make four planes of each, from its 2×2 pixels.

    OpenCV works on eight planes at a time, so it runs a first layer twice as fast in this form.
    """
    count, colours, rows, columns = planes.shape
    padded = planes
    if padding:
        padded = np.zeros((count, colours, rows + 2 * padding, columns + 2 * padding), np.float32)
        padded[..., padding:-padding, padding:-padding] = planes
    rows, columns = rows // 2 + padding, columns // 2 + padding
    cells = padded.reshape(count, colours, rows, 2, columns, 2).transpose(0, 1, 3, 5, 2, 4)
    return cells.reshape(count, 4 * colours, rows, columns)


@cache
def _network(name: str, count: int) -> cv2.dnn.Net:
    """Load a network for so many pictures at once. OpenCV would plan it anew whenever the count changes."""
    return cv2.dnn.readNetFromONNX(np.frombuffer((MODELS / f"{name}.onnx").read_bytes(), np.uint8))


def sigmoid(logits: Array) -> Array:
    """Turn logits into chances."""
    return np.asarray(1 / (1 + np.exp(np.minimum(-logits, 30))))  # the limit keeps exp from overflowing
