"""The coach's best few moves, in the place of the dice."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from companion.i18n import _
from companion.rules import Move
from companion.scene import theme
from companion.scene.canvas import Canvas
from companion.scene.controls import plate
from companion.scene.shapes import Rect
from companion.screens.game.selection import Selection
from companion.table import words

if TYPE_CHECKING:
    from companion.screens.game.page import GamePage


def draw(page: GamePage, c: Canvas, rect: Rect) -> None:
    hints = page.app.advice.hints(page.seat)
    if hints is None:
        c.box(rect, theme.CARD, 10)
        c.paragraph(rect.inset(8), _("The coach is thinking…"), 15, theme.MUTED, align="centre", middle=True)
        return
    for rank, (hint, row) in enumerate(zip(hints, rect.rows(3, 3), strict=False), 1):
        text = words.describe(page.game, hint.move)
        plate(c, f"hint:{rank}", row, partial(_follow, page, hint.move), label=text)
        side, rest = row.centred(row.w - 8, min(row.h - 2, 50)).split_left(30, 3)
        c.disc(side.cx, side.cy - 9, 17, theme.WARN)
        c.label(side.cx, side.cy - 9, str(rank), 12, theme.INK)
        gap = _("best") if rank == 1 else _loss(-hint.against_best)
        c.label(side.cx, side.cy + 10, gap, 11, theme.GO if hint.close else theme.WARN)
        earns = words.earnings(page.game, hint.move)
        below, above = rest.split_bottom(15 if earns else 0)
        c.paragraph(above, text, 13, bold=True, middle=True, cut=True)
        c.text(below, earns, 12, theme.MUTED, cut=True)


def _loss(points: float) -> str:
    if points >= 10:
        return f"−{points:.0f}"
    whole, tenths = f"{abs(points):.1f}".split(".")
    return _("−{whole}.{tenths}").format(whole=whole, tenths=tenths)


def _follow(page: GamePage, move: Move) -> None:
    """An entry is only lit: the tap on its field is still the player's."""
    if move.mark:
        page.select(Selection.of(move))
    else:
        page.play(move)
