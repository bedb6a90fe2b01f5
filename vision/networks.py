"""The three small networks, run by cv2.dnn, and the conventions that their training shares."""

from __future__ import annotations

import threading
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


def finder_input(picture: Array) -> Array:
    """Stretch the shadows, so that a die in the shade looks much like one in the sun."""
    return np.asarray(cv2.LUT(picture, _TONES))


_TONES = ((np.log(np.arange(256) + 24) - 4.7) * 1.6).astype(np.float32)


def judge_input(crops: Array) -> Array:
    """Give each crop the same brightness and contrast."""
    levelled = np.empty(crops.shape, np.float32)
    for crop, out in zip(crops, levelled, strict=True):
        mean, spread = (figure.item() for figure in cv2.meanStdDev(crop.reshape(len(crop), -1)))
        cv2.addWeighted(crop, 1 / (spread + 4), crop, 0, -mean / (spread + 4), out, cv2.CV_32F)
    return levelled


def run(name: str, batch: Array) -> Array:
    """Run a network on pictures (count, rows, columns, colours)."""
    with _turn:  # a cv2.dnn network holds its input, so threads must take turns
        network = _network(name)
        network.setInput(np.ascontiguousarray(batch.transpose(0, 3, 1, 2)))
        return np.array(network.forward())


_turn = threading.Lock()


@cache
def _network(name: str) -> cv2.dnn.Net:
    return cv2.dnn.readNetFromONNX(np.frombuffer((MODELS / f"{name}.onnx").read_bytes(), np.uint8))


def sigmoid(logits: Array) -> Array:
    """Turn logits into chances."""
    return np.asarray(1 / (1 + np.exp(np.minimum(-logits, 30))))
