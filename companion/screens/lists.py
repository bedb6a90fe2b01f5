"""What the pages about stored games share: tabs, empty states, a game's date and marks, and opening one."""

from __future__ import annotations

from collections.abc import Callable
from datetime import datetime
from typing import TYPE_CHECKING

from companion import facts
from companion.app import App
from companion.i18n import _
from companion.rules import Record
from companion.scene import fonts, theme
from companion.scene.canvas import Canvas
from companion.scene.controls import heading
from companion.scene.shapes import Rect
from companion.screens.page import Dialog
from companion.storage.library import NoSuchGame
from companion.storage.summary import Summary

if TYPE_CHECKING:
    from companion.screens.viewer import Viewer


def heading_with_tabs(
    c: Canvas, title: str, back: Callable[[], object], width: float = 420
) -> tuple[Rect, Rect]:
    """Draw a heading, and return the room for a row of tabs, beside or below it, and the rest."""
    if c.upright:
        return heading(c, title, back).split_top(44, 8)
    return Rect(c.rect.w - 8 - width, 6, width, 44), heading(c, title, back, keep=width + 8)


def draw_message(c: Canvas, rect: Rect, icon: str, title: str, text: str = "") -> None:
    """Fill a page that has nothing else to show."""
    sign, rest = rect.centred(min(rect.w - 24, 560), min(rect.h, 240)).split_top(72, 10)
    c.disc(sign.cx, sign.cy, 72, theme.CARD)
    c.icon(sign.cx, sign.cy, icon, 38, theme.MUTED)
    used = c.paragraph(rest._replace(h=56), title, 22, bold=True, align="centre")
    c.paragraph(rest.split_top(used, 10)[1], text, 16, theme.MUTED, align="centre")


def day(game: Summary) -> str:
    """Return the day on which a game began."""
    if not game.date:
        return _("No date")
    date = datetime.fromisoformat(game.date)
    return _("{year}-{month}-{day}").format(year=date.year, month=f"{date.month:02}", day=f"{date.day:02}")


def draw_notes(c: Canvas, rect: Rect, text: str, game: Summary, hints: bool) -> None:
    """Write a small line, followed by what sets a game apart. With little room, only the icons show."""
    marks = [
        (icon, word, colour)
        for holds, icon, word, colour in (
            (hints, "bulb", _("Hints"), theme.WARN),
            (game.virtual, "die", _("Virtual dice"), theme.MUTED),
            ((game.bar_bonus, game.blue_bonus) != (7, "free"), "home", _("House rules"), theme.MUTED),
        )
        if holds
    ]
    used = c.text(rect._replace(w=rect.w - 24 * len(marks)), text, 13, theme.MUTED, cut=True)
    rect = rect.split_left(used, 8)[1]
    worded = sum(32 + fonts.width(word, 13) for _icon, word, _colour in marks) <= rect.w + 10
    for icon, word, colour in marks:
        sign, rect = rect.split_left(18, 4)
        c.icon(sign.cx, sign.cy, icon, 15, colour)
        if worded:
            rect = rect.split_left(c.text(rect, word, 13, colour), 10)[1]


def on_table(app: App) -> str | None:
    """Return the id of the game on the table."""
    return facts.game_id(app.table.timeline.record) if app.table.timeline else None


def load(viewer: Viewer, game_id: str) -> Record | None:
    """Return a listed game as it is now, or say why there is none."""
    if game_id == on_table(viewer.app):
        return viewer.app.table.playing.record
    try:
        return viewer.app.library.load(game_id)
    except NoSuchGame as error:
        text = _("It was deleted meanwhile, or it is damaged. ({cause})").format(cause=error)
        viewer.open(Dialog(viewer, _("This game can't be opened"), text))
        return None
