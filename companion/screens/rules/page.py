"""The rules' contents, and their chapters."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from companion.i18n import _
from companion.scene import art, fonts, theme
from companion.scene.canvas import LEADING, SMALLEST, Canvas
from companion.scene.controls import heading, pager, plate
from companion.scene.shapes import Rect
from companion.screens.page import Page
from companion.screens.rules import pictures
from companion.screens.rules.chapters import HOW_TO_PLAY
from companion.screens.rules.fine_print import FINE_PRINT, UNOFFICIAL

if TYPE_CHECKING:
    from companion.screens.viewer import Viewer

CHAPTERS = (*HOW_TO_PLAY, *FINE_PRINT)
_LARGEST = 19
_SIGN, _INDENT = 28, 40


class RulesPage(Page):
    def draw(self, c: Canvas) -> None:
        note, body = heading(c, _("Rules"), self.viewer.back).split_bottom(38 if c.upright else 22, 6)
        c.paragraph(note, _(UNOFFICIAL), 14, theme.MUTED, align="centre", middle=True)
        listed = [(index, chapter) for index, chapter in enumerate(CHAPTERS) if chapter.icon]
        columns = 2 if c.upright else 4
        for (index, chapter), place in zip(
            listed, body.grid(columns, -(-len(listed) // columns), 6), strict=False
        ):
            show = partial(self.viewer.open, ChapterPage(self.viewer, index))
            ink = plate(
                c, f"chapter:{chapter.key}", place, show, "plain" if index else "go", _(chapter.title)
            )
            sign, label = place.inset(12, 4).split_left(28, 10)
            icon = chapter.icon or ""
            c.icon(sign.cx, sign.cy, icon, 26, theme.COLOURS.get(icon, ink))
            c.paragraph(label, _(chapter.title), 17, ink, bold=True, middle=True)


class ChapterPage(Page):
    def __init__(self, viewer: Viewer, index: int) -> None:
        super().__init__(viewer)
        self.index = index

    def draw(self, c: Canvas) -> None:
        chapter = CHAPTERS[self.index]
        body = heading(c, _(chapter.title), self.viewer.back, keep=0 if c.upright else 250)
        turning = Rect(c.rect.w - 248, 6, 240, 44)
        if c.upright:
            turning, body = body.split_bottom(48, 8)
        pager(c, turning, self.index, len(CHAPTERS), partial(setattr, self, "index"))
        if chapter.key == "ranks":
            pictures.draw_ranks(c, body)
            return
        if chapter.key in pictures.FIGURES:
            body = _draw_figure(c, body, chapter.key)
        elif not chapter.key.startswith("rulings"):
            body = body.split_top(10)[1]
        else:
            note, body = body.split_top(40 if c.upright else 24, 8)
            text = _("Where the rules are silent or unclear, the companion plays like this.")
            c.paragraph(note.inset(4, 0), text, 15, theme.MUTED, middle=True)
        _draw_points(c, body.inset(4, 2), [(sign, _(text)) for sign, text in chapter.points])

    def key(self, name: str) -> None:
        if name in ("left", "right"):
            self.index = min(max(0, self.index + (1 if name == "right" else -1)), len(CHAPTERS) - 1)
        else:
            super().key(name)


def _draw_figure(c: Canvas, rect: Rect, key: str) -> Rect:
    """Draw a chapter's picture with its caption, and return the room that is left."""
    figure = pictures.FIGURES[key]
    height = figure.height * (2.1 if c.upright and key in pictures.DOUBLED_UPRIGHT else 1)
    caption = (40 if c.upright else 60 if figure.beside else 24) * bool(figure.caption)
    if figure.beside and not c.upright:
        place, rest = rect.split_left(376, 16)
        place = place._replace(h=height + 70 + caption)
    else:
        place, rest = rect.inset(0, 0 if c.upright else 8).split_top(height + caption, 16)
    below, place = place.split_bottom(caption)
    figure.draw(c, place)
    if figure.caption:
        c.paragraph(below.inset(0, 2), _(figure.caption), 14, theme.MUTED, align="centre", middle=True)
    return rest


def _draw_points(c: Canvas, rect: Rect, points: Sequence[tuple[str, str]]) -> None:
    """Write all points in the largest size at which they fit."""
    for size in range(_LARGEST, SMALLEST - 1, -1):
        lines = [len(fonts.wrap(text, rect.w - _INDENT, size)) for _sign, text in points]
        heights = [max(_SIGN, count * size * LEADING) for count in lines]
        gap = (rect.h - sum(heights)) / len(points)
        if gap >= size / 2:
            break
    for (sign, text), height in zip(points, heights, strict=True):
        row, rect = rect.split_top(height, min(gap, 22))
        x, y = row.x + _SIGN / 2, row.y + _SIGN / 2 - 1
        c.disc(x, y, _SIGN, theme.RAISED)
        if sign.isdecimal():
            c.label(x, y, sign, 15, theme.TEXT)
        elif sign == "fox":
            art.fox(c, x, y + 1, 19)
        else:
            c.icon(x, y, sign, 17, theme.COLOURS.get(sign, theme.TEXT))
        c.paragraph(row.split_left(_INDENT)[1], text, size, middle=True)
