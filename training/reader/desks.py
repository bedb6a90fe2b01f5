"""What lies beside the dice on a desk and is flat enough to be painted: keyboards, cables, labels, boxes."""

import math

import cv2
import numpy as np

from training.reader.textures import any_paint, clouds, log_uniform, paint
from training.reader.tracer import Array, Random

_WORDS = ("fn", "alt", "ctrl", "esc", "tab", "F1", "F8", "@", "o", "O", "0", "*", ":", ".", "%", "<", "#")


def _ink(colour: Array) -> list[float]:
    return [*(np.sqrt(colour.clip(0, 1)) * 255).tolist(), 255]


def _grey(rng: Random, least: float, most: float) -> Array:
    return paint(rng.random(), rng.uniform(0, 0.25), rng.uniform(least, most))


def _write(rng: Random, sheet: Array, text: str, at: Array, height: float, ink: list[float]) -> None:
    font, size, pen = int(rng.choice([0, 2, 3])), height / 22, 1 + int(height * rng.random() > 11)
    (wide, high), _ = cv2.getTextSize(text, font, size, pen)
    corner = int(at[0] - wide / 2), int(at[1] + high / 2)
    cv2.putText(sheet, text, corner, font, size, ink, pen, cv2.LINE_AA)


def _key(sheet: Array, corner: Array, side: float, rounding: int, ink: list[float]) -> None:
    first, last = (corner + rounding).astype(int).tolist(), (corner + side - rounding).astype(int).tolist()
    cv2.rectangle(sheet, first, last, ink, -1)
    cv2.rectangle(sheet, first, last, ink, 2 * rounding, cv2.LINE_AA)


def _keyboard(rng: Random, edge: float) -> Array:
    step, dark = edge * log_uniform(rng, 0.7, 1.7), rng.random() < 0.7
    side, rows, columns = step * rng.uniform(0.75, 0.94), int(rng.integers(2, 5)), int(rng.integers(3, 7))
    cap = _grey(rng, 0.03, 0.25) if dark else _grey(rng, 0.6, 1)
    legend = _grey(rng, 0.5, 1) if dark else _grey(rng, 0, 0.4)
    legend = paint(rng.random(), 0.7, 0.9) if rng.random() < 0.2 else legend  # lit from behind
    sheet = np.empty((int(step * (rows + 0.6)), int(step * (columns + 1)), 4), np.uint8)
    sheet[:] = _ink(_grey(rng, 0.05, 0.85))
    rounding = 1 + int(side * rng.uniform(0, 0.14))
    place, height = rng.normal(0, 0.1, 2), log_uniform(rng, 0.15, 0.4)  # of the legend, in keys
    bevel, rim = rng.uniform(0, 0.1, 2) * side, cap * log_uniform(rng, 0.3, 3) + 0.03 * rng.random()
    for row in range(rows):
        for column in np.arange(columns) + rng.uniform(0, 0.5):
            corner = (np.array([column, row]) + 0.3) * step
            _key(sheet, corner, side, rounding, _ink(rim))
            _key(sheet, corner + bevel, side * 0.9, rounding, _ink(cap))
            for shift in [(0, 0)] if rng.random() < 0.7 else [(0, -0.2), (rng.uniform(-0.2, 0.2), 0.2)]:
                text = str(rng.choice(_WORDS)) if rng.random() < 0.4 else chr(rng.integers(48, 91))
                at = corner + (0.5 + place + shift) * side
                _write(rng, sheet, text, at, side * height / len(text) ** 0.4, _ink(legend))
    return sheet


def _cable(rng: Random, edge: float) -> Array:
    """A cable with a plug or a ferrite on it."""
    sheet, colour = np.zeros((int(4 * edge), int(8 * edge), 4), np.uint8), _grey(rng, 0.03, 0.25)
    colour = colour if rng.random() < 0.7 else any_paint(rng)
    across = np.linspace(-4, 4, 40)
    line = (np.column_stack([across + 4, 2 + rng.normal(0, 0.06) * across**2]) * edge).astype(np.int32)
    thick, half = int(edge * log_uniform(rng, 0.1, 0.4)), edge * rng.uniform((0.4, 0.3), (1, 0.55))
    cv2.polylines(sheet, [line], False, _ink(colour), thick, cv2.LINE_AA)
    first, last = ((np.multiply((4, 2), edge) + way * half).astype(int).tolist() for way in (-1, 1))
    cv2.rectangle(sheet, first, last, _ink(colour), -1)
    cv2.polylines(sheet, [line - thick // 4], False, _ink(colour + 0.1 * rng.random() ** 2), 2, cv2.LINE_AA)
    for _ in range(rng.integers(4)):  # sockets and catches
        slot = rng.uniform(first, last, (2, 2)).astype(int).tolist()
        cv2.rectangle(sheet, slot[0], slot[1], _ink(_grey(rng, 0, 0.5)), int(rng.choice([-1, 1])))
    return sheet


def _box(rng: Random, edge: float) -> Array:
    """A label, a book's spine or a box, with lettering and often a picture."""
    shape = int(edge * log_uniform(rng, 0.6, 3)), int(edge * log_uniform(rng, 1.5, 7))
    sheet = np.empty((*shape, 4), np.uint8)
    sheet[:] = _ink(any_paint(rng))
    for _ in range(rng.choice([0, 0, 2, 4])):
        pattern = clouds(rng, shape, edge * log_uniform(rng, 0.15, 1))
        blots = (2 * pattern - rng.uniform(0, 3)).clip(0, 1)[..., None]
        sheet[:] = sheet + blots * np.subtract(_ink(any_paint(rng)), sheet)
    for _ in range(rng.integers(4)):
        text = "".join(map(chr, rng.integers(46, 91, rng.integers(2, 9))))
        at = rng.uniform(0.2, 0.8, 2) * shape[::-1]
        _write(rng, sheet, text, at, edge * log_uniform(rng, 0.15, 0.8), _ink(_grey(rng, 0, 1)))
    return sheet


def _slab(rng: Random, edge: float) -> Array:
    """A laptop's case, a book or the table's end: a large plain thing with a long edge."""
    return np.full((int(6 * edge), int(12 * edge), 4), _ink(any_paint(rng)), np.uint8)


def litter(rng: Random, surface: Array, edge: float) -> Array:
    """Return the surface with one more thing on it, and that thing's shadow."""
    height, width = surface.shape[:2]
    kinds = (_keyboard, _keyboard, _cable, _box, _box, _slab, _slab)
    sheet = kinds[rng.integers(len(kinds))](rng, edge)
    angle = rng.uniform(0, 2 * math.pi)
    turn = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
    turn = turn * [[1], [rng.uniform(0.7, 1)]]
    place = rng.uniform(-0.1, 1.1, 2) * (width, height) - turn @ sheet.shape[1::-1] / 2
    laid = cv2.warpAffine(sheet, np.column_stack([turn, place]), (width, height)) / np.float32(255)
    cover, soft = laid[..., 3:], int(edge * log_uniform(rng, 0.1, 2.5))
    shadow = cv2.blur(cv2.blur(cover, (soft, soft)), (soft, soft))[..., None] * rng.uniform(0.2, 1)
    return np.asarray(surface * (1 - shadow) * (1 - cover) + 0.95 * laid[..., :3] ** 2, np.float32)
