"""One costly decision on the sheet as it was, beside the coach's move."""

from collections.abc import Callable, Sequence
from functools import partial

from companion.coach import Mistake
from companion.rules import Game, Move
from companion.rules.cells import next_cell, written
from companion.rules.effects import gain
from companion.text import words
from companion.text.i18n import _
from companion.ui.navigation import Navigator, Page
from companion.ui.scene import theme
from companion.ui.scene.canvas import Canvas
from companion.ui.scene.scale import Control, Font, Gap
from companion.ui.scene.shapes import Rect
from companion.ui.sheet import sheet_art
from companion.ui.sheet.geometry import sheet_map
from companion.ui.widgets import moment
from companion.ui.widgets.controls import empty_page, pager
from companion.ui.widgets.table_top import draw_places


class DecisionPage(Page):
    """One of a review's mistakes after another. `allowed` tells whether they may still be shown."""

    def __init__(
        self, nav: Navigator, mistakes: Sequence[Mistake], index: int, allowed: Callable[[], bool]
    ) -> None:
        super().__init__(nav)
        self.mistakes, self.index, self._allowed = mistakes, index, allowed

    def draw(self, c: Canvas) -> None:
        bar, sheet, panel = moment.lay_out(c, self.nav.back, 204)
        if not self._allowed():
            empty_page(c, c.rect, "chart", _("Finish the game first"))
            return
        mistake = self.mistakes[self.index]
        game = mistake.game
        top, below = bar._replace(h=Control.HEIGHT).split_top(18)
        name = game.setup.players[mistake.made.seat - 1]
        when = _("Round {number}").format(number=game.round)
        c.text(top, f"{when} · {name}", Font.SMALL, theme.MUTED, cut=True)
        c.text(
            below,
            _("This cost about {points} points").format(points=round(mistake.lost)),
            Font.TITLE,
            bold=True,
        )
        _draw_sheet(c, sheet, mistake)
        turning, panel = panel.split_bottom(Control.HEIGHT, Gap.TIGHT)
        dice, moves = panel.split_top(56 if c.upright else 152 if game.dice.hand else 58, Gap.TIGHT)
        places, hand = dice.columns(2, Gap.TIGHT) if c.upright else dice.split_top(58, Gap.TIGHT)
        draw_places(c, places, game)
        moment.draw_hand(c, hand, game)
        made, better = moves.columns(2, Gap.TIGHT) if c.upright else moves.rows(2, Gap.TIGHT)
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
            number = written(cell, move.mark)
            c.box(place.inset(-4), theme.GO if better else theme.WARN, Control.RADIUS)
            sheet_art.light_cell(c, place, number, gain(game, move).points, cell=cell)
            signs.append((place.right + 6 if better else place.x - 6, place.y + 7, better))
    sheet_art.draw_bonuses(c, places, sheet, game.setup.bar_bonus)
    for x, y, better in signs:
        draw_sign(c, x, y, 20, better=better)


def _draw_move(c: Canvas, rect: Rect, game: Game, move: Move, *, better: bool) -> None:
    colour = theme.GO if better else theme.WARN
    c.box(rect, theme.CARD, Control.RADIUS)
    c.box(rect, colour, Control.RADIUS, 2)
    head, rest = rect.inset(Gap.NORMAL, Gap.SNUG).split_top(20, Gap.HAIR)
    sign, head = head.split_left(18, Gap.SNUG)
    draw_sign(c, sign.cx, sign.cy, 18, better=better)
    c.text(head, _("Better") if better else _("Played"), Font.BODY, colour, bold=True)
    told = rest._replace(h=rest.h * 0.6)
    used = c.paragraph(told, words.describe(game, move), Font.SMALL if c.upright else Font.BODY, bold=True)
    c.paragraph(
        rest.split_top(used, Gap.HAIR)[1], words.earnings(game, move), Font.SMALL, theme.MUTED, cut=True
    )
