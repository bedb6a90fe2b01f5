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
    for die in reading.dice if reading else ():
        x, y, size = place.x + die.x * scale, place.y + die.y * scale, die.size * scale
        c.disc(
            x, y, size * 1.55 + 3, theme.GO if die.sure and die.colour else theme.WARN, 3 if large else 1.5
        )
        width, height = (46, 24) if large else (26, 14)
        left = min(max(x - width / 2, place.x), place.right - width)
        above = y - size * 0.78 - height
        tag = Rect(left, above if above >= place.y else y + size * 0.78, width, height)
        c.box(tag, theme.TABLE if die.sure else theme.WARN, height / 2)
        ink = theme.TEXT if die.sure else theme.INK
        tint = theme.COLOURS[die.colour] if die.colour and die.sure else ink
        c.icon(tag.x + width * 0.29, tag.cy, die.colour or "question", height * 0.68, tint)
        c.label(tag.x + width * 0.72, tag.cy, str(die.value), 17 if large else 11, ink)
    return place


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
        reading = lookout.sight.reading if lookout.sight else None
        if lookout.picture is not None:
            draw_picture(c, view, lookout.picture, reading)
        if problem := self.app.throwing.problem:
            c.paragraph(note, troubles.advice(problem), 16, theme.WARN, align="centre", middle=True)

    def press(self) -> None:
        self.viewer.back()
        self.viewer.page.press()
