"""Turns shapes into textured quadrilaterals, aligned with the screen's pixels.

A vertex is a corner of a figure, with its place in the atlas, followed by the figure's origin and colour. So
a word, an icon or a box of some size is worked out once, and joining bytes puts it anywhere in any colour.
"""

from collections.abc import Hashable, Iterable
from functools import lru_cache, partial
from itertools import islice, pairwise
from math import hypot
from struct import Struct

from companion.ui.kivy.atlas import Atlas, Sprite
from companion.ui.scene import fonts, sprites, theme
from companion.ui.scene.shapes import Box, Icon, Polyline, Text

FORMAT = [
    (b"vPosition", 2, "float"),
    (b"vTexCoords0", 2, "float"),
    (b"vOrigin", 2, "float"),
    (b"vTint", 4, "float"),
]
FLOATS_A_QUAD = 40
_TWO, _FOUR = Struct("2f").pack, Struct("4f").pack
_SMALL_BOX = 56  # pixels, as the sheet's cells have
_MOST_FIGURES = 1200  # several screens of them
Figure = list[bytes]  # four corners for each quadrilateral


class Figures:
    """The maker of shapes' vertices at its `scale`. It remembers each figure, as the atlas does its masks."""

    def __init__(self, atlas: Atlas) -> None:
        self._atlas, self.scale = atlas, 0.0
        self._known: dict[Hashable, Figure] = {}
        self._words: dict[Hashable, tuple[Figure, float]] = {}  # each with its width, and a space's

    def vertices(self, shape: Box | Text | Icon | Polyline) -> bytes:
        """Return a shape's vertices, in `FORMAT`."""
        if isinstance(shape, Box):
            return self._box(shape)
        if isinstance(shape, Text):
            return self._text(shape)
        return self._icon(shape) if isinstance(shape, Icon) else self._line(shape)

    def tidy(self) -> None:
        """Forget the later half of the words, or all other figures, if they are too many."""
        if len(self._words) > _MOST_FIGURES:
            self._words = dict(islice(self._words.items(), _MOST_FIGURES // 2))  # those come up most often
        if len(self._known) > _MOST_FIGURES:
            self._known.clear()

    def _box(self, box: Box) -> bytes:
        (x, y, width, height), colour, radius, line = box
        scale = self.scale
        w, h = round(width * scale) or 1, round(height * scale) or 1
        key = w, h, round(radius * scale), round(line * scale * 4) / 4
        if key not in self._known:
            self._known[key] = self._rounded(*key)
        left, top = round((x + width / 2) * scale - w / 2), round((y + height / 2) * scale - h / 2)
        return placed(self._known[key], left, top, colour)

    def _rounded(self, w: int, h: int, radius: int, line: float) -> Figure:
        """A small box is one mask. A large one is a small square whose middle is stretched."""
        w, h = max(1, w), max(1, h)
        radius = min(radius, min(w, h) // 2)
        corner = min(max(radius, int(line + 0.99)), min(w, h) // 2)
        is_small = max(w, h) <= _SMALL_BOX
        mask = (w, h, radius, line) if is_small else (2 * corner + 3, 2 * corner + 3, radius, line)
        sprite = self._atlas.sprite(mask, lambda: (sprites.box(*mask), 0, 0))
        if is_small:
            return self._whole(sprite, 0, 0)

        def slices(length: int, origin: int) -> list[tuple[float, float, float, float]]:
            middle, end = origin + corner + 1.5, origin + sprite.w
            parts = [
                (0, corner, origin, origin + corner),
                (corner, length - corner, middle, middle),
                (length - corner, length, end - corner, end),
            ]
            return [part for part in parts if part[1] > part[0]]

        figure: Figure = []
        for x0, x1, u0, u1 in slices(w, sprite.x):
            for y0, y1, v0, v1 in slices(h, sprite.y):
                if not (line and u0 == u1 and v0 == v1):
                    figure += upright((x0, y0, x1, y1), (u0, v0, u1, v1), self._atlas.side)
        return figure

    def _text(self, text: Text) -> bytes:
        size, bold, parts = round(text.size * self.scale, 1), text.bold, []
        x, baseline = text.x * self.scale, round(text.y * self.scale + size * fonts.CAPITAL / 2)
        for word in text.text.split(" "):
            if (known := self._words.get(key := (word, size, bold))) is None:
                known = self._words[key] = self._word(*key), fonts.width(word + " ", size, bold)
            parts.append(placed(known[0], round(x), baseline, text.colour))
            x += known[1]
        return b"".join(parts)

    def _word(self, word: str, size: float, bold: bool) -> Figure:
        figure: Figure = []
        for piece, start in fonts.pieces(word, bold):
            sprite = self._atlas.sprite((piece, size, bold), partial(sprites.letters, piece, size, bold))
            figure += self._whole(sprite, start * size, 0, sprites.FINE_ACROSS)
        return figure

    def _icon(self, icon: Icon) -> bytes:
        x, y, name, size, colour = icon
        scale = self.scale
        size = round(size * scale) or 1
        if (key := (name, size)) not in self._known:
            self._known[key] = self._whole(self._atlas.sprite(key, lambda: (sprites.icon(*key), 0, 0)), 0, 0)
        return placed(self._known[key], round(x * scale - size / 2), round(y * scale - size / 2), colour)

    def _line(self, line: Polyline) -> bytes:
        size, side = max(2, round(line.width * self.scale)), self._atlas.side
        dot = self._atlas.sprite(("dot", size), lambda: (sprites.icon("white", size + 1), 0, 0))
        points, half = [(x * self.scale, y * self.scale) for x, y in line.points], dot.h / 2 + 1
        u, top, bottom = (dot.x + dot.w / 2) / side, (dot.y - 1) / side, (dot.y + dot.h + 1) / side
        figure: Figure = []
        for (x0, y0), (x1, y1) in pairwise(points):
            if length := hypot(x1 - x0, y1 - y0):
                dx, dy = (y0 - y1) / length * half, (x1 - x0) / length * half
                figure += [_FOUR(x0 - dx, y0 - dy, u, top), _FOUR(x1 - dx, y1 - dy, u, top)]
                figure += [_FOUR(x1 + dx, y1 + dy, u, bottom), _FOUR(x0 + dx, y0 + dy, u, bottom)]
        for x, y in points:
            figure += self._whole(dot, x - dot.w / 2, y - dot.h / 2)
        return placed(figure, 0, 0, line.colour)

    def _whole(self, sprite: Sprite, x: float, y: float, fine_across: int = 1) -> Figure:
        x, y = x - sprite.anchor_x / fine_across, y - sprite.anchor_y
        in_atlas = sprite.x, sprite.y, sprite.x + sprite.w, sprite.y + sprite.h
        return upright((x, y, x + sprite.w / fine_across, y + sprite.h), in_atlas, self._atlas.side)


def upright(on_screen: Iterable[float], in_texture: Iterable[float], side: float) -> Figure:
    """Return a rectangle's corners. Both are given as left, top, right and bottom."""
    (x0, y0, x1, y1), (u0, v0, u1, v1) = on_screen, in_texture
    u0, v0, u1, v1 = u0 / side, v0 / side, u1 / side, v1 / side
    return [_FOUR(x0, y0, u0, v0), _FOUR(x1, y0, u1, v0), _FOUR(x1, y1, u1, v1), _FOUR(x0, y1, u0, v1)]


def placed(figure: Figure, x: float, y: float, colour: str) -> bytes:
    """Return a figure's vertices, with its origin at a point."""
    rest = _TWO(x, y) + _tint(colour)
    return rest.join(figure) + rest if figure else b""


@lru_cache(maxsize=512)
def _tint(colour: str) -> bytes:
    return _FOUR(*theme.channels(colour))
