"""Turns shapes into textured quadrilaterals, aligned with the screen's pixels."""

from array import array
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from math import hypot

from companion.ui.kivy.atlas import Atlas, Sprite
from companion.ui.scene import fonts, sprites, theme
from companion.ui.scene.shapes import Box, Icon, Polyline, Text

FLOATS_A_QUAD = 32
_Corner = tuple[float, float, float, float]  # on the screen, then in the atlas
_Quad = tuple[_Corner, _Corner, _Corner, _Corner]


def vertices(shape: Box | Text | Icon | Polyline, scale: float, atlas: Atlas) -> bytes:
    """Return a shape's corners as floats: position from the top left, place in the atlas, colour."""
    if isinstance(shape, Box):
        quads = _box(shape, scale, atlas)
    elif isinstance(shape, Text):
        quads = _text(shape, scale, atlas)
    elif isinstance(shape, Icon):
        quads = _icon(shape, scale, atlas)
    else:
        quads = _line(shape, scale, atlas)
    return paint(list(quads), shape.colour, atlas.side)


def paint(quads: list[_Quad], colour: str, side: int) -> bytes:
    tint, floats = theme.channels(colour), array("f")
    for quad in quads:
        for x, y, u, v in quad:
            floats.extend((x, y, u / side, v / side, *tint))
    return floats.tobytes()


def upright(x0: float, y0: float, x1: float, y1: float, u0: float, v0: float, u1: float, v1: float) -> _Quad:
    return (x0, y0, u0, v0), (x1, y0, u1, v0), (x1, y1, u1, v1), (x0, y1, u0, v1)


def _placed(sprite: Sprite, x: float, y: float) -> _Quad:
    x, y = x - sprite.anchor_x, y - sprite.anchor_y
    return upright(
        x, y, x + sprite.w, y + sprite.h, sprite.x, sprite.y, sprite.x + sprite.w, sprite.y + sprite.h
    )


def _box(box: Box, scale: float, atlas: Atlas) -> Iterator[_Quad]:
    rect = box.rect
    w, h = max(1, round(rect.w * scale)), max(1, round(rect.h * scale))
    left, top = round(rect.cx * scale - w / 2), round(rect.cy * scale - h / 2)
    line = round(box.line * scale * 4) / 4
    radius = min(round(box.radius * scale), min(w, h) // 2)
    corner = min(max(radius, int(line + 0.99)), min(w, h) // 2)
    sprite = atlas.sprite(
        ("box", corner, radius, line), lambda: (sprites.corners(corner, radius, line), 0, 0)
    )

    def slices(start: int, length: int, origin: int) -> list[tuple[float, float, float, float]]:
        middle, end = origin + corner + 1.5, origin + sprite.w
        parts = [
            (start, start + corner, origin, origin + corner),
            (start + corner, start + length - corner, middle, middle),
            (start + length - corner, start + length, end - corner, end),
        ]
        return [part for part in parts if part[1] > part[0]]

    for x0, x1, u0, u1 in slices(left, w, sprite.x):
        for y0, y1, v0, v1 in slices(top, h, sprite.y):
            if not (line and u0 == u1 and v0 == v1):
                yield upright(x0, y0, x1, y1, u0, v0, u1, v1)


def _text(text: Text, scale: float, atlas: Atlas) -> Iterator[_Quad]:
    size = round(text.size * scale, 1)
    x, baseline = text.x * scale, round(text.y * scale + size * fonts.CAPITAL / 2)
    for word in text.text.split(" "):
        if word:
            sprite = atlas.sprite((word, size, text.bold), partial(sprites.word, word, size, text.bold))
            yield _placed(sprite, round(x), baseline)
        x += fonts.width(word, size, text.bold) + fonts.width(" ", size, text.bold)


def _icon(icon: Icon, scale: float, atlas: Atlas) -> Iterator[_Quad]:
    size = max(1, round(icon.size * scale))
    sprite = atlas.sprite((icon.name, size), lambda: (sprites.icon(icon.name, size), 0, 0))
    yield _placed(sprite, round(icon.x * scale - size / 2), round(icon.y * scale - size / 2))


def _line(line: Polyline, scale: float, atlas: Atlas) -> Iterator[_Quad]:
    size = max(2, round(line.width * scale))
    dot = atlas.sprite(("dot", size), lambda: (sprites.icon("white", size + 1), 0, 0))
    points, half = [(x * scale, y * scale) for x, y in line.points], dot.h / 2 + 1
    u, top, bottom = dot.x + dot.w / 2, dot.y - 1, dot.y + dot.h + 1
    for (x0, y0), (x1, y1) in pairwise(points):
        if length := hypot(x1 - x0, y1 - y0):
            dx, dy = (y0 - y1) / length * half, (x1 - x0) / length * half
            yield (
                (x0 - dx, y0 - dy, u, top),
                (x1 - dx, y1 - dy, u, top),
                (x1 + dx, y1 + dy, u, bottom),
                (x0 + dx, y0 + dy, u, bottom),
            )
    for x, y in points:
        yield _placed(dot, x - dot.w / 2, y - dot.h / 2)
