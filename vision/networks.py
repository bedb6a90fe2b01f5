"""The four small networks, run by cv2.dnn, and the conventions that their training shares."""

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

# The finder gives three maps, one cell to STRIDE pixels, for dice whose edge is within FINDER_EDGES pixels.
STRIDE, FINDER_EDGE, FINDER_EDGES = 4, 16, (10, 28)
HEAT, LOG_SIZE, HAND = 0, 1, 2
MAPS = 3

# The judge sees a square of CROP pixels in which a top face has about CROP_EDGE.
# The skimmer sees the same square in fewer pixels, and gives the same verdicts.
CROP, CROP_EDGE = 48, 26
CROPS = {"judge": CROP, "skimmer": 32}
IS_DIE, COCKED, STACKED, COVERED = 0, 1, 2, 3
VALUES, CENTRE, STRETCH, TURN, LEAN = slice(4, 10), slice(10, 12), slice(12, 15), slice(15, 17), slice(17, 19)
VERDICTS = 19

# The colourist sees a top face squared, in a swatch of SWATCH pixels that is SWATCH_SPAN edges wide.
# It gives four tones: the body's blue, green and red, and the pips' red. They are logs, from the face's
# median. Their error is one of its own for each tone, and three that they share.
SWATCH, SWATCH_SPAN = 24, 1.5
TONES, OWN_ERROR, SHARED_ERROR = slice(0, 4), slice(4, 8), slice(8, 20)
FINDINGS = 20
DARKEST = 0.06  # added before a log is taken: noise hides what is darker

# A side that each network takes, and its number of planes.
INPUTS = {"finder": (CROP, 3), "colourist": (SWATCH, 6)} | {name: (side, 6) for name, side in CROPS.items()}


def finder_input(picture: Array) -> Array:
    """Stretch the shadows, so that a die in the shade looks much like one in the sun."""
    return np.asarray(cv2.LUT(picture, _SHADOWS_STRETCHED))


_SHADOWS_STRETCHED = ((np.log(np.arange(256) + 24) - 4.7) * 1.6).astype(np.float32)


def judge_input(crops: Sequence[Array], flats: Sequence[complex | None]) -> Array:
    """Give each crop the same brightness and contrast. Three more planes say how a flat die leans in it."""
    planes = np.empty((len(crops), 6, *crops[0].shape[:2]), np.float32)
    for crop, out in zip(crops, planes, strict=True):
        mean, spread = (figure.item() for figure in cv2.meanStdDev(crop.reshape(len(crop), -1)))
        levelled = cv2.addWeighted(crop, 1 / (spread + 4), crop, 0, -mean / (spread + 4), dtype=cv2.CV_32F)
        out[:3] = levelled.transpose(2, 0, 1)
    told = np.array([(0, 0, 0) if flat is None else (1, 3 * flat.real, 3 * flat.imag) for flat in flats])
    planes[:, 3:] = told[..., None, None]
    return planes.transpose(0, 2, 3, 1)


def colourist_input(swatches: Array) -> tuple[Array, Array]:
    """Return each swatch's logs, both from its face's median and as they are, and the median's four tones."""
    logs = _LOGS.take(swatches.transpose(0, 3, 1, 2))
    top = logs[..., 6:-6, 6:-6].reshape(len(logs), 3, -1)
    median = np.partition(top, middle := top.shape[2] // 2)[..., middle]
    planes = np.concatenate([2 * (logs - median[..., None, None]), logs + 0.8], axis=1)
    return planes.transpose(0, 2, 3, 1), median[:, [0, 1, 2, 2]]


_LOGS = np.log(np.arange(256) / 255 + DARKEST).astype(np.float32)


def run(name: str, batch: Array) -> Array:
    """Run a network on pictures (count, rows, columns, colours)."""
    planes = _folded(batch.transpose(0, 3, 1, 2), border=int(name != "colourist"))
    with _turn:  # a cv2.dnn network holds its input, so threads must take turns
        network = _network(name)
        network.setInput(planes)
        return np.array(network.forward())


def _folded(planes: Array, border: int) -> Array:
    """Add the first layer's border of zeros, and make four planes of each, from its 2×2 pixels.

    OpenCV works on eight planes at a time, so it runs a first layer twice as fast in this form.
    """
    count, colours, rows, columns = planes.shape
    framed = np.zeros((count, colours, rows + 2 * border, columns + 2 * border), np.float32)
    framed[..., border : rows + border, border : columns + border] = planes
    rows, columns = rows // 2 + border, columns // 2 + border
    cells = framed.reshape(count, colours, rows, 2, columns, 2).transpose(0, 1, 3, 5, 2, 4)
    return cells.reshape(count, 4 * colours, rows, columns)


_turn = threading.Lock()


@cache
def _network(name: str) -> cv2.dnn.Net:
    return cv2.dnn.readNetFromONNX(np.frombuffer((MODELS / f"{name}.onnx").read_bytes(), np.uint8))


def sigmoid(logits: Array) -> Array:
    """Turn logits into chances."""
    return np.asarray(1 / (1 + np.exp(np.minimum(-logits, 30))))
