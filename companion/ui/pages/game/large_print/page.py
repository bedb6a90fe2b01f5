"""The game's page in large print: a bar, a row of tabs, and the dice or the area being played."""

from functools import partial

from companion.rules import AREAS, Area
from companion.text import words
from companion.text.i18n import _
from companion.ui import routes
from companion.ui.navigation import Navigator
from companion.ui.pages.game.bar import prompts
from companion.ui.pages.game.bar.news_line import SEPARATOR
from companion.ui.pages.game.bar.undo import UndoButtons
from companion.ui.pages.game.large_print import score
from companion.ui.pages.game.large_print.focus import Focus, Tab
from companion.ui.pages.game.layout import FRAME, Layout
from companion.ui.pages.game.messages import guide
from companion.ui.pages.game.messages.banner import Banner, draw_banner
from companion.ui.pages.game.panel import dice_panel, hint_list, move_buttons, move_panel
from companion.ui.pages.game.sheet.lit_fields import lights_of
from companion.ui.pages.game.sheet.lit_sheet import LitSheet
from companion.ui.pages.game.state.view import GameView
from companion.ui.scene import fonts, theme
from companion.ui.scene.canvas import LEADING, Canvas
from companion.ui.scene.scale import Font, Gap, IconSize
from companion.ui.scene.shapes import Rect
from companion.ui.widgets import art
from companion.ui.widgets.controls import button, plate
from companion.ui.widgets.magnifier import magnified

_LARGER = Font.LARGE_PRINT / Font.CAPTION  # all the lengths here are before that
_BUTTON, _ROW, _TOTAL = 30, 40, 54
_LINE = Font.CAPTION * LEADING
_LEAST_AREA, _LEAST_SCORE = 124, 120  # heights
_WIDE = 340  # from this width on, the dice and buttons lie in rows


class LargePrint:
    """The page for weak eyes. It draws the usual parts, one at a time and magnified."""

    def __init__(self, nav: Navigator, view: GameView, undo: UndoButtons) -> None:
        self._nav, self._view, self._undo = nav, view, undo
        self._sheet, self._focus = LitSheet(nav, view), Focus(view)

    def draw(self, screen: Canvas, banner: Banner | None) -> None:
        view, tab = self._view, self._focus.tab
        if banner is None and view.guided:
            banner = Banner("bulb", "", _("Tip"), guide.tip(view))
        with magnified(screen, _LARGER) as c:
            room = self._bar(c, c.rect.inset(Gap.HAIR), banner, tab)
            tabs, room = room.split_top(_BUTTON, Gap.TIGHT)
            self._tabs(c, tabs, tab)
            c.upright = room.w >= _WIDE  # as the panels see it: an upright screen has them in rows
            if tab == "dice":
                self._dice(c, room)
            elif tab == "score":
                score.draw(view, c, _at_least(c, room, _LEAST_SCORE * (1 if c.upright else 1.7)))
            else:
                self._area(c, room, tab)

    def _bar(self, c: Canvas, room: Rect, banner: Banner | None, tab: Tab) -> Rect:
        """Draw the buttons and the lines, and return the room below them."""
        nav, view, seat = self._nav, self._view, self._view.seat
        menu, row = room._replace(h=_BUTTON).split_left(_BUTTON, Gap.TIGHT)
        button(c, "menu", menu, "", nav.to(routes.Menu()), icon="menu")
        total, row = row.split_left(_TOTAL, Gap.TIGHT)
        ink = plate(
            c,
            "tab:score",
            total,
            partial(self._focus.show, "score"),
            "on" if tab == "score" else "plain",
            _("Total"),
        )
        sign, number = total.inset(Gap.TIGHT, 0).split_left(IconSize.SMALL)
        c.icon(sign.cx, sign.cy, theme.SEAT_SIGNS[seat - 1], IconSize.SMALL, ink)
        c.text(number, str(view.game.sheet(seat).total), Font.BODY, ink, bold=True, align="centre")
        row = self._undo.draw(c, row, _BUTTON, view.sheet.looked_at)
        remark = prompts.remark(view)
        if banner:
            place, row = row.split_right(_BUTTON, Gap.TIGHT)
            draw_banner(nav, c, place, banner._replace(text=banner.text or banner.title))
            if banner.text and not remark.instructs:
                remark = prompts.Prompt(banner.text, theme.WARN, True)
        if c.upright:
            row = room.split_top(_BUTTON, Gap.HAIR)[1].inset(Gap.HAIR, 0)._replace(h=3 * _LINE)
        row = row._replace(h=row.h + 3)
        lines = _draw_lines(c, row, prompts.prompt(view, named=len(view.game.players) > 1), remark)
        c.tap("status", lines, nav.to(routes.Log()), snaps=False)
        c.layer()
        return room.split_top(lines.bottom - room.y, Gap.HAIR)[1]

    def _tabs(self, c: Canvas, row: Rect, shown: Tab) -> None:
        """An area in which something could be entered is outlined."""
        view, lights = self._view, lights_of(self._view)
        in_play = {cell.area for cell in lights.lit or lights.outlined}
        dice, *places = row.columns(1 + len(AREAS), Gap.HAIR)
        ink = plate(
            c,
            "tab:dice",
            dice,
            partial(self._focus.show, "dice"),
            "on" if shown == "dice" else "plain",
            _("Dice"),
        )
        c.icon(dice.cx, dice.cy, "die", IconSize.NORMAL, ink)
        for area, place in zip(AREAS, places, strict=True):
            colour, points = theme.COLOURS[area], str(view.game.sheet(view.seat).score(area))
            c.tap(f"tab:{area}", place, partial(self._focus.show, area), label=words.colour_name(area))
            c.box(place, colour if area == shown else theme.CARD, 7)
            if area in in_play:
                c.box(place, theme.LIT, 7, 2)
            sign, number = (
                place.inset(Gap.TIGHT, 0).split_left(place.w * 0.3)
                if place.w > 50
                else place.inset(Gap.HAIR).rows(2)
            )
            size = Font.BODY if place.w > 50 else Font.CAPTION
            if area == shown:
                c.icon(sign.cx, sign.cy, area, size, theme.INK)
            else:
                art.symbol(c, sign.cx, sign.cy, size, area)
            c.label(number.cx, number.cy, points, size, theme.INK if area == shown else theme.TEXT)
        c.layer()

    def _dice(self, c: Canvas, room: Rect) -> None:
        view, throw = self._view, self._view.throw
        buttons = _ROW if c.upright else 2 * _ROW + Gap.TIGHT
        least: float = 86 if c.upright else 130
        if view.hints.are_open:
            least = 164 if c.upright else hint_list.height(c)
        elif view.game.awaits_paper:
            least = 104 if c.upright else 130
        elif view.game.awaited and (throw.asked_die or throw.status == "doubt" or throw.asks_platter_side):
            least = (104 + 44 * bool(view.game.dice.fields) if throw.asked_die else 148) if c.upright else 170
        below, table = _at_least(c, room, least + Gap.TIGHT + buttons).split_bottom(buttons, Gap.TIGHT)
        dice_panel.draw(self._nav, view, c, Layout.of_panel(table, below, upright=c.upright))

    def _area(self, c: Canvas, room: Rect, area: Area) -> None:
        """Below it is whatever else the move needs: the next player's name, other numbers, or a way out."""
        view, frame = self._view, FRAME * (len(self._view.game.players) > 1)
        skips = view.playable and view.game.player(view.seat).matches
        has_numbers = area in ("blue", "pink") and move_panel.offers_numbers(view)
        room = _at_least(
            c, room, _LEAST_AREA + 2 * frame + _ROW * bool(view.next_seat or skips or has_numbers)
        )
        c.upright = True
        if view.next_seat:
            row, room = room.split_bottom(_ROW, Gap.HAIR)
            move_buttons.draw(self._nav, view, c, row)
        elif skips:
            row, room = room.split_bottom(_BUTTON, Gap.HAIR)
            move_buttons.draw_main(view, c, row)
        elif has_numbers:
            room = move_panel.draw_other_numbers(view, c, room)
        self._sheet.draw(c, room.inset(frame), area)


def _at_least(c: Canvas, room: Rect, height: float) -> Rect:
    """Return the room, on a page that is lengthened if that is too low."""
    room = room._replace(h=max(room.h, height))
    c.lengthen(room.bottom + Gap.HAIR)
    return room


def _draw_lines(c: Canvas, rect: Rect, prompt: prompts.Prompt, remark: prompts.Prompt) -> Rect:
    """Draw an instruction whole and the news as far as there is room, and return the place that they took."""
    size = Font.SMALL if fonts.width(prompt.text, Font.SMALL, True) <= rect.w else Font.CAPTION
    text = remark.brief or remark.text
    first = len(fonts.wrap(prompt.text, rect.w, size, True)) * size * LEADING
    second = len(fonts.wrap(text, rect.w, Font.CAPTION)) * _LINE if remark.instructs else 0
    rect = rect._replace(h=max(rect.h, first + second))
    top, below = rect.split_top(first)
    c.instruction(top, prompt.text, size, prompt.colour)
    if rows := int(below.h / _LINE + 0.05):
        parts = text.split(SEPARATOR)  # the last is the latest, or the cost
        tails = (SEPARATOR.join(parts[first:]) for first in range(len(parts)))
        text = next((t for t in tails if len(fonts.wrap(t, rect.w, Font.CAPTION)) <= rows), parts[-1])
        c.paragraph(below, text, Font.CAPTION, remark.colour, cut=not remark.instructs)
    return rect
