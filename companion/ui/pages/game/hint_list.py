"""The coach's best few moves, in the place of the dice."""

from functools import partial

from companion.rules import Move
from companion.text import words
from companion.text.i18n import _
from companion.ui.pages.game.selection import Selection
from companion.ui.pages.game.view import GameView
from companion.ui.scene import theme
from companion.ui.scene.canvas import Canvas
from companion.ui.scene.scale import Control, Font, Gap
from companion.ui.scene.shapes import Rect
from companion.ui.widgets.controls import plate


def draw(view: GameView, c: Canvas, rect: Rect) -> None:
    hints = view.hints
    if hints is None:
        c.box(rect, theme.CARD, Control.RADIUS)
        c.paragraph(
            rect.inset(Gap.NORMAL),
            _("The coach is thinking…"),
            Font.BODY,
            theme.MUTED,
            align="centre",
            middle=True,
        )
        return
    for rank, (hint, row) in enumerate(zip(hints, rect.rows(3, Gap.TIGHT), strict=False), 1):
        text = words.describe(view.game, hint.move)
        plate(c, f"hint:{rank}", row, partial(_follow, view, hint.move), label=text)
        side, rest = row.centred(row.w - 8, min(row.h - 2, 50)).split_left(30, Gap.TIGHT)
        c.disc(side.cx, side.cy - 9, 17, theme.WARN)
        c.label(side.cx, side.cy - 9, str(rank), Font.CAPTION, theme.INK)
        gap = _("best") if rank == 1 else _loss(-hint.against_best)
        c.label(side.cx, side.cy + 10, gap, Font.CAPTION, theme.GO if hint.close else theme.WARN)
        earns = words.earnings(view.game, hint.move)
        below, above = rest.split_bottom(15 if earns else 0)
        c.paragraph(above, text, Font.SMALL, bold=True, middle=True, cut=True)
        c.text(below, earns, Font.CAPTION, theme.MUTED, cut=True)


def _loss(points: float) -> str:
    if points >= 10:
        return f"−{points:.0f}"
    whole, tenths = f"{abs(points):.1f}".split(".")
    return _("−{whole}.{tenths}").format(whole=whole, tenths=tenths)


def _follow(view: GameView, move: Move) -> None:
    """An entry is only lit: the tap on its field is still the player's."""
    if move.mark:
        view.select(Selection.of(move))
    else:
        view.play(move)
