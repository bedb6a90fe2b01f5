"""Drawing that is done once and then kept, for what comes back with every move."""

from collections.abc import Callable, Hashable
from functools import lru_cache, partial
from typing import Concatenate, ParamSpec

from companion.ui.scene.canvas import Act, Canvas
from companion.ui.scene.shapes import Layer, Rect, Text

_Draw = Callable[..., object]
_More = ParamSpec("_More")


def remembered(c: Canvas, draw: _Draw, *arguments: Hashable, touched: str | None = None) -> None:
    """Add the shapes of `draw(c, *arguments)`, which must depend on nothing else, not even the language."""
    layer, clipped, instructions = _drawn(draw, arguments, touched)
    c.layer(layer)
    c.clipped += clipped
    c.instructions += instructions


def remembered_layer(
    most: int,
) -> Callable[[Callable[Concatenate[Canvas, _More], None]], Callable[_More, Layer]]:
    """Turn a function that draws on a canvas into one that returns a layer, and keeps so many."""

    def decorate(draw: _Draw) -> Callable[..., Layer]:
        @lru_cache(maxsize=most)
        def drawn(*arguments: Hashable, **options: Hashable) -> Layer:
            draw(c := Canvas(0, 0), *arguments, **options)
            return c.shapes()

        return drawn

    return decorate


def remembered_button(
    c: Canvas, draw: _Draw, key: str, rect: Rect, label: str, act: Act | None, *more: Hashable
) -> None:
    """Do what `draw(c, key, rect, label, act, *more)` does for one button. A press draws only that anew."""
    arguments = key, rect, label, _nothing if act else None, *more
    remembered(c, draw, *arguments)
    if act:
        c.tap(key, rect, act, label=label)
        c.overlays[key] = partial(_pressed, draw, arguments, key)


def _pressed(draw: _Draw, arguments: tuple[Hashable, ...], key: str, c: Canvas) -> None:
    remembered(c, draw, *arguments, touched=key)


@lru_cache(maxsize=512)
def _drawn(
    draw: _Draw, arguments: tuple[Hashable, ...], touched: str | None
) -> tuple[Layer, tuple[str, ...], tuple[Text, ...]]:
    draw(c := Canvas(0, 0, touched), *arguments)
    return c.shapes(), tuple(c.clipped), tuple(c.instructions)


def _nothing() -> None:
    pass
