"""One costly decision on the sheet as it was, beside the coach's move."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from companion.coach import Mistake
from companion.i18n import _
from companion.rules import Game, Move, areas
from companion.scene import theme
from companion.scene.canvas import Canvas
from companion.scene.controls import pager
from companion.scene.shapes import Rect
from companion.screens import lists, moment
from companion.screens.game import overview, sheet_art
from companion.screens.game.geometry import next_cell, sheet_map
from companion.screens.page import Page
from companion.table import words

if TYPE_CHECKING:
    from companion.screens.viewer import Viewer


class DecisionPage(Page):
    """`allowed` tells whether the review may still be shown."""

    def __init__(
        self, viewer: Viewer, mistakes: Sequence[Mistake], index: int, allowed: Callable[[], bool]
    ) -> None:
        super().__init__(viewer)
        self.mistakes, self.index, self._allowed = mistakes, index, allowed

    def draw(self, c: Canvas) -> None:
        bar, sheet, panel = moment.lay_out(c, self.viewer.back, 204)
        if not self._allowed():
            lists.draw_message(c, c.rect, "chart", _("Finish the game first"))
            return
        mistake = self.mistakes[self.index]
        game = mistake.game
        top, below = bar._replace(h=44).split_top(18)
        name = game.setup.players[mistake.made.seat - 1]
        when = _("Round {number}").format(number=game.round)
        c.text(top, f"{when} · {name}", 14, theme.MUTED, cut=True)
        c.text(below, _("This cost about {points} points").format(points=round(mistake.lost)), 20, bold=True)
        _draw_sheet(c, sheet, mistake)
        turning, panel = panel.split_bottom(44, 4)
        dice, moves = panel.split_top(56 if c.upright else 152 if game.dice.hand else 58, 4)
        places, hand = dice.columns(2, 4) if c.upright else dice.split_top(58, 4)
        overview.draw_places(c, places, game)
        moment.draw_hand(c, hand, game)
        made, better = moves.columns(2, 4) if c.upright else moves.rows(2, 4)
        _draw_move(c, made, game, mistake.made, better=False)
        _draw_move(c, better, game, mistake.better, better=True)
        pager(c, turning, self.index, len(self.mistakes), partial(setattr, self, "index"))

    def key(self, name: str) -> None:
        if name in ("left", "right"):
            self.index = min(max(0, self.index + (1 if name == "right" else -1)), len(self.mistakes) - 1)
        else:
            super().key(name)


def signed(points: float) -> str:
    """Write whole points with their sign."""
    return f"{round(points):+}".replace("-", "−") if round(points) else "0"


def draw_sign(c: Canvas, x: float, y: float, size: float, *, better: bool) -> None:
    """Draw what tells the coach's move from the player's."""
    c.disc(x, y, size, theme.GO if better else theme.WARN)
    c.icon(x, y, "check" if better else "person", size * 0.66, theme.INK)


def _draw_sheet(c: Canvas, rect: Rect, mistake: Mistake) -> None:
    game, places = mistake.game, sheet_map(rect)
    sheet = game.sheet(mistake.made.seat)
    sheet_art.draw_cells(c, places, sheet)
    signs = []
    for move, better in ((mistake.made, False), (mistake.better, True)):
        if move.mark:
            cell = next_cell(sheet, move.mark)
            place = places.cells[cell]
            number = areas.pink_written(cell.at, move.mark) if cell.area == "pink" else move.mark.number
            c.box(place.inset(-4), theme.GO if better else theme.WARN, 10)
            sheet_art.light_cell(c, place, number, words.outcome(game, move)[0], touched=False)
            signs.append((place.right + 6 if better else place.x - 6, place.y + 7, better))
    sheet_art.draw_bonuses(c, places, sheet, game.setup.bar_bonus)
    for x, y, better in signs:
        draw_sign(c, x, y, 20, better=better)


def _draw_move(c: Canvas, rect: Rect, game: Game, move: Move, *, better: bool) -> None:
    colour = theme.GO if better else theme.WARN
    c.box(rect, theme.CARD, 10)
    c.box(rect, colour, 10, 2)
    head, rest = rect.inset(9, 6).split_top(20, 2)
    sign, head = head.split_left(18, 6)
    draw_sign(c, sign.cx, sign.cy, 18, better=better)
    c.text(head, _("Better") if better else _("Played"), 15, colour, bold=True)
    told = rest._replace(h=rest.h * 0.6)
    used = c.paragraph(told, words.describe(game, move), 14 if c.upright else 16, bold=True)
    c.paragraph(rest.split_top(used, 1)[1], words.earnings(game, move), 13, theme.MUTED, cut=True)
