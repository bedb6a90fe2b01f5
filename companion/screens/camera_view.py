"""The camera's picture with its reading drawn on it."""

from functools import lru_cache

from companion import troubles
from companion.i18n import _
from companion.scene import theme
from companion.scene.canvas import Canvas
from companion.scene.controls import heading
from companion.scene.shapes import Rect
from companion.screens.page import Page
from vision.reading import Picture, Reading, SeenDie, Sight


def draw_picture(c: Canvas, rect: Rect, picture: Picture, reading: Reading | None) -> Rect:
    """Draw a picture, label each die with its colour's symbol and its number, and return where it lies."""
    place = c.picture(rect, picture)
    scale, large = place.w / picture.shape[1], place.w > 300
    dice = reading.dice if reading else ()
    rings = [
        Rect(place.x + d.x * scale, place.y + d.y * scale, 0, 0).inset(-0.78 * d.size * scale - 1)
        for d in dice
    ]
    for die, ring in zip(dice, rings, strict=True):
        c.box(ring, theme.GO if die.sure and die.colour else theme.WARN, ring.w / 2, 3 if large else 1.5)
    width, height = (46, 24) if large else (26, 14)
    taken = list(rings)
    for die, ring in zip(dice, rings, strict=True):
        taken.append(tag := _tag_place(ring, width, height, taken, place))
        c.box(tag, theme.TABLE if die.sure else theme.WARN, height / 2)
        ink = theme.TEXT if die.sure else theme.INK
        tint = theme.COLOURS[die.colour] if die.colour and die.sure else ink
        c.icon(tag.x + width * 0.29, tag.cy, die.colour or "question", height * 0.68, tint)
        c.label(tag.x + width * 0.72, tag.cy, str(die.value), 17 if large else 11, ink)
    return place


def _tag_place(ring: Rect, width: float, height: float, taken: list[Rect], picture: Rect) -> Rect:
    """Return the side of a die where its label hides least: on another die it would look like a misread."""

    def shared(one: Rect, other: Rect) -> float:
        across = min(one.right, other.right) - max(one.x, other.x)
        return max(0, across) * max(0, min(one.bottom, other.bottom) - max(one.y, other.y))

    middle = ring.centred(width, height)
    sides = [middle._replace(y=ring.y - height), middle._replace(y=ring.bottom)]
    sides += [middle._replace(x=ring.right), middle._replace(x=ring.x - width)]
    return min(
        sides, key=lambda tag: round(sum(shared(tag, rect) for rect in taken) - 2 * shared(tag, picture))
    )


@lru_cache(maxsize=2)
def crop(sight: Sight, die: SeenDie) -> Picture:
    """Return one die's close-up."""
    from vision import drawing

    return drawing.crop(sight.picture, die)


class CameraPage(Page):
    """The picture, large."""

    def draw(self, c: Canvas) -> None:
        lookout = self.app.lookout
        note, view = heading(c, _("What the camera sees"), self.viewer.back).split_bottom(40, 4)
        reading = sight.reading if (sight := self.app.throwing.sight) else None
        if lookout.picture is not None:
            draw_picture(c, view, lookout.picture, reading)
        if problem := self.app.throwing.problem:
            c.paragraph(note, troubles.advice(problem), 16, theme.WARN, align="centre", middle=True)
