"""How the game stands: the players, the rounds, and where the real dice belong."""

from functools import partial

from companion.text import help_texts
from companion.ui.navigation import Navigator
from companion.ui.pages.dialog import Dialog
from companion.ui.pages.game.layout import Layout
from companion.ui.pages.game.state.view import GameView
from companion.ui.scene import theme
from companion.ui.scene.canvas import Act, Canvas
from companion.ui.scene.scale import Font, Gap, IconSize
from companion.ui.scene.shapes import Rect
from companion.ui.widgets import table_top
from companion.ui.widgets.names import draw_name


def draw(nav: Navigator, view: GameView, c: Canvas, layout: Layout) -> None:
    if len(view.game.players) > 1:
        _tabs(view, c, layout.tabs)
    if layout.rounds:
        draw_rounds(nav, view, c, layout.rounds)
    c.layer()


def draw_rounds(nav: Navigator, view: GameView, c: Canvas, rect: Rect) -> None:
    table_top.draw_rounds(c, rect, view.game)
    c.tap("help:rounds", rect, explanation(nav, view, "rounds"), snaps=False)


def draw_places(nav: Navigator, view: GameView, c: Canvas, rect: Rect) -> None:
    """Draw the die fields and the platter, to be looked at."""
    table_top.draw_places(c, rect, view.game, view.table.news.moved)
    c.tap("help:places", rect, explanation(nav, view, "places"), snaps=False)


def explanation(nav: Navigator, view: GameView, topic: str) -> Act:
    """Return the act that explains a part of the table."""
    return lambda: nav.push(Dialog(nav, *help_texts.topic(topic, view.game.setup)))


def _tabs(view: GameView, c: Canvas, rect: Rect) -> None:
    """The shown sheet's tab is filled with its player's colour, and those who have to act are outlined."""
    game = view.game
    tabs = rect.grid(2, 2, Gap.TIGHT) if rect.h > 50 else rect.columns(len(game.players), Gap.TIGHT)
    for seat, tab in zip(game.setup.seats, tabs, strict=False):
        name, colour = game.setup.players[seat - 1], theme.SEATS[seat - 1]
        is_shown = (
            c.tap(f"seat:{seat}", tab, partial(view.sheet.look_at, seat), label=name) or seat == view.seat
        )
        ink = theme.INK if is_shown else colour
        c.box(tab, colour if is_shown else theme.CARD, 8)
        if seat in (game.to_move or (game.thrower,)) and not is_shown:
            c.box(tab, colour, 8, 2)
        rest = tab.inset(Gap.TIGHT + 1, 0)
        total = "" if seat in game.setup.paper else str(game.sheet(seat).total)
        width = c.text(rest, total, Font.CAPTION, ink, align="right")
        size = Font.CAPTION + 2 * (tab.w > 110)
        draw_name(c, rest._replace(w=rest.w - width - 2), game.setup, seat, size, ink)
        if icon := state_icon(view, seat):
            c.disc(tab.right - 6, tab.cy - 13, 15, theme.RAISED)
            c.icon(tab.right - 6, tab.cy - 13, icon, IconSize.TINY - 1)


def state_icon(view: GameView, seat: int) -> str | None:
    """Return the sign for how a seat stands, if there is anything to say."""
    if seat in view.game.setup.paper:
        return "pips5" if seat == view.game.active else "pencil"
    if seat in view.timeline.away:
        return "clock"
    if view.game.player(seat).step == "done":
        return "check"
    if seat == view.game.active:
        return "pips5"
    if seat in view.timeline.computer:
        return "robot"
    return "phone" if seat in view.table.on_phones else None
