"""Collects the shapes and targets of a scene."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from itertools import chain
from typing import TYPE_CHECKING, Literal

from companion.ui.scene import fonts, theme
from companion.ui.scene.animation import Animations
from companion.ui.scene.scale import Font
from companion.ui.scene.shapes import (
    Box,
    Icon,
    Layer,
    Picture,
    Polyline,
    Rect,
    Scene,
    Shape,
    Target,
    Text,
    made,
)

if TYPE_CHECKING:
    from vision.reading import Picture as Pixels

Align = Literal["left", "centre", "right"]
Act = Callable[[], object]
LEADING = 1.24
_FRAME = 1 / 20  # seconds from one picture of a smooth animation to the next
_STILL = Animations()  # with no clock, each is at its end


class Canvas:
    """What a page draws on. `touched` is the key of the target under a finger, for a pressed look.

    With `large_print`, lines and paragraphs grow to `Font.LARGE_PRINT` where they have the room.
    """

    def __init__(
        self,
        width: float,
        height: float,
        touched: str | None = None,
        animations: Animations | None = None,
        *,
        large_print: bool = False,
    ) -> None:
        self.large_print = large_print
        self.rect = Rect(0, 0, width, height)
        self.upright = height > width
        self.touched = touched
        self.targets: list[Target] = []
        # By a target's key: what is drawn above the page while a finger is on it. The page itself stays.
        self.overlays: dict[str, Callable[[Canvas], object]] = {}
        self.clipped: list[str] = []
        self._animations = animations or _STILL
        self.instructions: list[Text] = []
        self._layers: list[Layer] = []
        self._shapes: list[Shape] = []

    def scene(self, stamp: Hashable = None, page: object = None) -> Scene:
        self.layer()
        layers, targets = tuple(self._layers), tuple(self.targets)
        return Scene(
            self.rect.w,
            self.rect.h,
            layers,
            targets,
            stamp,
            tuple(self.clipped),
            tuple(self.instructions),
            page,
        )

    def at_least_large(self, size: float) -> float:
        """Return a size of type, raised if this screen wants large print."""
        return max(size, Font.LARGE_PRINT) if self.large_print else size

    def lengthen(self, height: float) -> None:
        """Make the page at least this high, before drawing it. A phone that is lower then scrolls."""
        self.rect = self.rect._replace(h=max(self.rect.h, height))

    def step(self, cue: Hashable, steps: int, seconds: float) -> int:
        """Return an animation's step, from 0 to `steps`, and have the page drawn again for the next.

        It starts when this screen first draws the `cue`, which can be any value that names the occasion.
        """
        return self._animations.step(cue, steps, seconds)

    def progress(self, cue: Hashable, seconds: float) -> float:
        """Return how far a smooth animation has come, from 0 to 1. See `step`, which draws less often."""
        frames = max(1, round(seconds / _FRAME))
        return self.step(cue, frames, _FRAME) / frames

    def layer(self, *layers: Layer) -> None:
        """End this layer, and add ready-made ones. One that stays is neither built nor sent again."""
        if self._shapes:
            self._layers.append(tuple(self._shapes))
            self._shapes = []
        self._layers += filter(None, layers)

    def add(self, other: Canvas) -> None:
        """Take over all that was drawn on another canvas."""
        other.layer()
        self.layer()
        self._layers += other._layers
        self.instructions += other.instructions
        self.targets += other.targets
        self.overlays |= other.overlays
        self.clipped += other.clipped

    def shapes(self) -> Layer:
        """Return all that was drawn, as one layer."""
        return tuple(chain(*self._layers, self._shapes))

    def box(self, rect: Rect, colour: str, radius: float = 8, line: float = 0) -> None:
        self._shapes.append(made(Box, (rect, colour, radius, line)))

    def disc(self, x: float, y: float, size: float, colour: str, line: float = 0) -> None:
        self.box(made(Rect, (x - size / 2, y - size / 2, size, size)), colour, size / 2, line)

    def icon(self, x: float, y: float, name: str, size: float, colour: str = theme.TEXT) -> None:
        self._shapes.append(made(Icon, (x, y, name, size, colour)))

    def line(self, points: Iterable[tuple[float, float]], colour: str, width: float = 2) -> None:
        self._shapes.append(Polyline(tuple(points), colour, width))

    def picture(self, rect: Rect, pixels: Pixels) -> Rect:
        """Fit a picture into a rectangle, and return where it lies."""
        height, width = pixels.shape[:2]
        scale = min(rect.w / width, rect.h / height)
        place = rect.centred(width * scale, height * scale)
        self.layer((Picture(place, pixels),))
        return place

    def text(
        self,
        rect: Rect,
        text: str,
        size: float = Font.BODY,
        colour: str = theme.TEXT,
        *,
        bold: bool = False,
        align: Align = "left",
        cut: bool = False,
    ) -> float:
        """Write one line, smaller if it must be, and return its width.

        What still does not fit ends in an ellipsis. `cut` allows that, for a text with a name in it.
        """
        least = min(size, max(Font.CAPTION, size * 0.7))
        if self.large_print:  # a text at the right often shares its room with one at the left
            room = rect.w / 2 if align == "right" else rect.w
            size = max(
                size, min(Font.LARGE_PRINT, int(rect.h), int(room / (fonts.width(text, 1, bold) or 1)))
            )
        while size > least and fonts.width(text, size, bold) > rect.w:
            size = max(least, size - 1)
        shown = fonts.shorten(text, rect.w, size, bold)
        if shown != text and not cut:
            self.clipped.append(text)
        return self._write(rect, shown, size, colour, bold, align)

    def label(self, x: float, y: float, text: str, size: float, colour: str, bold: bool = True) -> None:
        """Write a number or a sign, centred on a point."""
        if text:
            self._shapes.append(
                made(Text, (x - fonts.width(text, size, bold) / 2, y, text, size, colour, bold))
            )

    def paragraph(
        self,
        rect: Rect,
        text: str,
        size: float = Font.BODY,
        colour: str = theme.TEXT,
        *,
        bold: bool = False,
        align: Align = "left",
        middle: bool = False,
        cut: bool = False,
        least: float = Font.CAPTION,
    ) -> float:
        """Write a wrapped text, smaller if it must be, and return its height."""
        size, least = self.at_least_large(size), min(size, least)
        while True:
            lines = fonts.wrap(text, rect.w, size, bold)
            room = max(1, int(rect.h / (size * LEADING) + 0.05))
            fits = len(lines) <= room and all(fonts.width(line, size, bold) <= rect.w for line in lines)
            if fits or size <= least:
                break
            size = max(least, size - 1)
        if not fits and not cut:
            self.clipped.append(text)
        lines[room - 1 :] = [" ".join(lines[room - 1 :])] if len(lines) >= room else []
        height = len(lines) * size * LEADING
        block = rect.centred(rect.w, height) if middle else rect._replace(h=height)
        for row, line in zip(block.rows(len(lines)), lines, strict=True):
            self._write(row, fonts.shorten(line, rect.w, size, bold), size, colour, bold, align)
        return height

    def instruction(
        self, rect: Rect, text: str, size: float = Font.LEAD, colour: str = theme.TEXT, *, bold: bool = True
    ) -> None:
        """Write what a player has to do. Unlike other texts, it never gets smaller than `Font.BODY`."""
        first = len(self._shapes)
        self.paragraph(rect, text, size, colour, bold=bold, middle=True, least=Font.BODY)
        self.instructions += [shape for shape in self._shapes[first:] if isinstance(shape, Text)]

    def tap(self, key: str, rect: Rect, act: Act, *, snaps: bool = True, label: str = "") -> bool:
        """Make a place touchable, and return whether a finger is on it."""
        self.targets.append(made(Target, (key, rect, act, snaps, label)))
        return key == self.touched

    def _write(self, rect: Rect, text: str, size: float, colour: str, bold: bool, align: Align) -> float:
        width = fonts.width(text, size, bold)
        x = rect.x if align == "left" else rect.right - width if align == "right" else rect.cx - width / 2
        if text:
            self._shapes.append(made(Text, (x, rect.cy, text, size, colour, bold)))
        return width
