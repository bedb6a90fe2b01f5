"""The bar above the sheet: the menu, whose sheet it is, what to do next, what just happened, and undo."""

from companion.ui import routes
from companion.ui.navigation import Navigator
from companion.ui.pages.game.bar import prompts
from companion.ui.pages.game.bar.news_line import SEPARATOR
from companion.ui.pages.game.bar.undo import UndoButtons
from companion.ui.pages.game.layout import Layout
from companion.ui.pages.game.panel import overview
from companion.ui.pages.game.state.view import GameView
from companion.ui.scene import fonts, theme
from companion.ui.scene.canvas import LEADING, Canvas
from companion.ui.scene.scale import Control, Font, Gap
from companion.ui.scene.shapes import Rect
from companion.ui.widgets.controls import button
from companion.ui.widgets.names import draw_name
from companion.ui.widgets.remembered import remembered

_UNDO_WIDTH, _NAME_WIDTH, _ROUNDS_WIDTH = 124, 128, 200
_LEAST_ROUNDS_WIDTH = 170


class Bar:
    """The bar of the game's page."""

    def __init__(self, nav: Navigator, view: GameView, undo: UndoButtons) -> None:
        self._nav, self._view, self._undo = nav, view, undo

    def draw(self, c: Canvas, layout: Layout) -> None:
        view = self._view
        menu, row = layout.bar.split_left(Control.HEIGHT, Gap.SNUG)
        button(c, "menu", menu, "", self._nav.to(routes.Menu()), icon="menu")
        row = self._undo.draw(c, row, _UNDO_WIDTH, view.sheet.looked_at)
        # The button has room for only the start of a long move.
        held = c.touched in ("undo", "redo") and next((t.label for t in c.targets if t.key == c.touched), "")
        remark = prompts.Prompt(held, theme.GO) if held else prompts.remark(view)
        if layout.lines and row.w >= _LEAST_ROUNDS_WIDTH:  # redo takes their place for a moment
            overview.draw_rounds(self._nav, view, c, row.centred(min(row.w, _ROUNDS_WIDTH), 20))
        elif not layout.lines and len(view.game.players) > 1 and _leaves_room_for_a_name(remark, row):
            row = _draw_owner(view, c, row, joined=not layout.tip.h)
        c.layer()
        lines = layout.lines.inset(Gap.HAIR, 0) if layout.lines else row
        c.tap("status", lines, self._nav.to(routes.Log()), snaps=False)
        draw_lines(c, lines, prompts.prompt(view), remark)


def _leaves_room_for_a_name(remark: prompts.Prompt, row: Rect) -> bool:
    """A long warning takes the name's place, not the sheet's. The frame still says whose that is."""
    width = row.w - _NAME_WIDTH - Gap.NORMAL
    return not remark.instructs or len(fonts.wrap(remark.text, width, Font.BODY, False)) <= 2


def _draw_owner(view: GameView, c: Canvas, row: Rect, *, joined: bool) -> Rect:
    """Draw the name of the shown sheet's player as a tab on its frame, and return the rest of the row."""
    name, size = view.game.setup.players[view.seat - 1], Font.TITLE
    tab, row = row.split_left(min(_NAME_WIDTH, fonts.width(name, size, True) + size + 24), Gap.NORMAL)
    c.box(tab, theme.SEATS[view.seat - 1], Control.RADIUS)
    if joined:  # otherwise a tip lies between the two
        c.box(Rect(tab.x, tab.cy, tab.w, tab.h / 2 + Gap.SNUG), theme.SEATS[view.seat - 1], 0)
    draw_name(c, tab.inset(Gap.NORMAL, 0), view.game.setup, view.seat, size)
    return row


def draw_lines(c: Canvas, rect: Rect, prompt: prompts.Prompt, remark: prompts.Prompt) -> None:
    """An instruction that needs more than its line takes the other's too, and if need be more room still."""
    if remark.brief and fonts.width(remark.text, Font.BODY) > rect.w:
        remark = remark._replace(text=remark.brief)
    if remark.instructs and fonts.width(remark.text, Font.BODY) > rect.w:
        _draw_alone(c, rect, remark, bold=False)
    elif fonts.width(prompt.text, Font.BODY, True) > rect.w:
        _draw_alone(c, rect, remark if remark.instructs else prompt, bold=True)
    else:
        first, second = rect.split_top(rect.h / 2 + 1) if remark.text else (rect, rect)
        size = Font.LEAD if fonts.width(prompt.text, Font.LEAD, True) <= rect.w else Font.BODY
        line = first.centred(first.w, 23), prompt.text, c.at_least_large(size), prompt.colour
        remembered(c, Canvas.instruction, *line)
        if remark.instructs:
            c.instruction(second, remark.text, Font.BODY, remark.colour, bold=False)
        else:
            c.text(second, _latest(remark.text, second.w), Font.SMALL, remark.colour, cut=True)


def _draw_alone(c: Canvas, rect: Rect, line: prompts.Prompt, *, bold: bool) -> None:
    needed = len(fonts.wrap(line.text, rect.w, Font.BODY, bold)) * Font.BODY * LEADING
    if needed > rect.h:
        rect = rect._replace(h=needed + Gap.TIGHT)
        c.box(rect.inset(-Gap.TIGHT, 0), theme.TABLE, Control.RADIUS)
    c.instruction(rect, line.text, Font.BODY, line.colour, bold=bold)


def _latest(text: str, room: float) -> str:
    """Of more remarks than fit, keep the last ones whole. The sheet and the log show the others."""
    parts = text.split(SEPARATOR)
    tails = (SEPARATOR.join(parts[first:]) for first in range(len(parts)))
    return next((tail for tail in tails if fonts.width(tail, Font.SMALL) <= room), parts[-1])
