"""Drawing through a magnifying glass: whatever is made for the 7" screen comes out larger by a factor."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial

from companion.ui.scene.canvas import Canvas
from companion.ui.scene.shapes import Box, Icon, Layer, Picture, Polyline, Rect, Shape, Text


class _Small(Canvas):
    """A canvas in larger units, which shares another's finger and animations."""

    def __init__(self, outer: Canvas, factor: float) -> None:
        super().__init__(outer.rect.w / factor, outer.rect.h / factor, outer.touched, outer._animations)
        self._outer, self._factor = outer, factor

    def hand_over(self) -> None:
        outer, factor, scene = self._outer, self._factor, self.scene()
        outer.lengthen(round(scene.height * factor, 2))
        for layer in scene.layers:
            outer.layer(_larger_layer(layer, factor))
        outer.targets += [target._replace(rect=scaled(target.rect, factor)) for target in scene.targets]
        outer.overlays |= {key: partial(_overlay, draw, factor) for key, draw in self.overlays.items()}
        outer.clipped += scene.clipped
        outer.instructions += [_larger_text(text, factor) for text in scene.instructions]


@contextmanager
def magnified(c: Canvas, factor: float) -> Iterator[Canvas]:
    """Yield a canvas that covers another. What is drawn on it arrives there so many times as large."""
    small = _Small(c, factor)
    yield small
    small.hand_over()


def scaled(rect: Rect, factor: float) -> Rect:
    x, y, w, h = rect
    return Rect(x * factor, y * factor, w * factor, h * factor)


def _overlay(draw: Callable[[Canvas], object], factor: float, c: Canvas) -> None:
    with magnified(c, factor) as small:
        draw(small)


@lru_cache(maxsize=64)
def _larger_layer(layer: Layer, factor: float) -> Layer:
    return tuple(_larger(shape, factor) for shape in layer)


def _larger_text(text: Text, factor: float) -> Text:
    return text._replace(x=text.x * factor, y=text.y * factor, size=round(text.size * factor, 6))


def _larger(shape: Shape, factor: float) -> Shape:
    match shape:
        case Box(rect, colour, radius, line):
            return Box(scaled(rect, factor), colour, radius * factor, line * factor)
        case Text():
            return _larger_text(shape, factor)
        case Icon(x, y, name, size, colour):
            return Icon(x * factor, y * factor, name, size * factor, colour)
        case Polyline(points, colour, width):
            return Polyline(tuple((x * factor, y * factor) for x, y in points), colour, width * factor)
        case Picture():
            return Picture(scaled(shape.rect, factor), shape.pixels)
