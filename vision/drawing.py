"""Shows a reading to people: one die's crop, or the whole picture with each die named."""

from __future__ import annotations

import unicodedata
from collections.abc import Mapping

import cv2

from vision.pyramid import Pyramid
from vision.reading import Picture, Reading, SeenDie

_SURE, _DOUBTFUL, _INK = (255, 255, 255), (0, 190, 255), (20, 20, 20)
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def crop(picture: Picture, die: SeenDie, side: int = 96) -> Picture:
    """Return a square picture of one die and a little of its surroundings."""
    return Pyramid(picture).cut(complex(die.x, die.y), (die.size * 1.9, die.size * 1.9j), side)


def draw(picture: Picture, reading: Reading, names: Mapping[str, str] | None = None) -> Picture:
    """Return a copy with each die ringed and labelled in words. A doubtful one gets a question mark."""
    drawn = picture.copy()
    for die in reading.dice:
        centre = round(die.x), round(die.y)
        radius, pen = round(die.size * 0.8), max(1, round(die.size / 28))
        cv2.circle(drawn, centre, radius, _INK, pen + 2, cv2.LINE_AA)
        cv2.circle(drawn, centre, radius, _SURE if die.sure else _DOUBTFUL, pen, cv2.LINE_AA)
    taken = [(die.x - die.size / 2, die.y - die.size / 2, die.size, die.size) for die in reading.dice]
    for die in reading.dice:
        name = (names or {}).get(die.colour, die.colour) if die.colour else ""
        text = f"{name} {die.value}{'' if die.sure else '?'}".strip()
        taken.append(_label(drawn, die, _ascii(text), taken))
    return drawn


def _ascii(text: str) -> str:
    """OpenCV 4 has no other letters."""
    return unicodedata.normalize("NFKD", text.replace("ß", "ss")).encode("ascii", "ignore").decode()


Box = tuple[float, float, float, float]  # left, top, width and height


def _overlap(box: Box, other: Box) -> float:
    across, down = (min(box[n] + box[n + 2], other[n] + other[n + 2]) - max(box[n], other[n]) for n in (0, 1))
    return max(0, across) * max(0, down)


def _label(picture: Picture, die: SeenDie, text: str, taken: list[Box]) -> Box:
    """Write on whichever side of the die hides the least."""
    scale = max(0.4, die.size / 90, max(picture.shape) / 1400)
    pen, pad = max(1, round(scale * 1.6)), round(scale * 7)
    width, height = (side + 2 * pad for side in cv2.getTextSize(text, _FONT, scale, pen)[0])
    boxes: list[Box] = []
    for across, down in ((0, -1), (0, 1), (1, 0), (-1, 0)):
        x = die.x - width / 2 + across * (die.size * 0.75 + width / 2)
        y = die.y - height / 2 + down * (die.size * 0.75 + height / 2)
        x, y = max(0, min(x, picture.shape[1] - width)), max(0, min(y, picture.shape[0] - height))
        boxes.append((x, y, width, height))
    box = min(boxes, key=lambda box: sum(_overlap(box, other) for other in taken))
    left, top = round(box[0]), round(box[1])
    cv2.rectangle(picture, (left, top), (left + width, top + height), _SURE if die.sure else _DOUBTFUL, -1)
    cv2.putText(picture, text, (left + pad, top + height - pad), _FONT, scale, _INK, pen, cv2.LINE_AA)
    return box
