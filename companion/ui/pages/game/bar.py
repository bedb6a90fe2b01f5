"""The bar above the sheet: the menu, who does what next, what just happened, undo and redo."""

from companion.rules import Move, legal
from companion.rules.effects import dice_lost
from companion.text import troubles, words
from companion.text.i18n import _
from companion.ui import routes
from companion.ui.navigation import Navigator
from companion.ui.pages.game import prompts
from companion.ui.pages.game.news_line import SEPARATOR, news_line
from companion.ui.pages.game.selection import first_selection
from companion.ui.pages.game.undo import UndoButtons
from companion.ui.pages.game.view import GameView
from companion.ui.scene import fonts, theme
from companion.ui.scene.canvas import Canvas
from companion.ui.scene.scale import Control, Font, Gap
from companion.ui.scene.shapes import Rect
from companion.ui.widgets.controls import button


class Bar:
    """The bar of the game's page."""

    def __init__(self, nav: Navigator, view: GameView, undo: UndoButtons) -> None:
        self._nav, self._view, self._undo = nav, view, undo

    def draw(self, c: Canvas, rect: Rect, previewed: Move | None) -> None:
        view = self._view
        row, below = rect.split_top(36 if c.upright else rect.h)
        menu, row = row.split_left(Control.HEIGHT, Gap.NORMAL)
        button(c, "menu", menu, "", self._nav.to(routes.Menu()), icon="menu")
        row = self._undo.draw(c, row, 108 if c.upright else 150, view.looked_at)
        first, second = (row, below) if c.upright else row.split_top(23)
        c.tap("status", row, self._nav.to(routes.Log()), snaps=False)
        who, what = prompts.prompt(view.timeline, view.seat, view.selection, view.playable)
        if view.game.awaited and view.throws:
            asked = {
                "ready": _("Confirm the throw"),
                "doubt": _("Tap the die's number"),
                "trouble": _("Check the tray"),
            }
            what = asked.get(view.throw.status, what)
        if c.upright:
            name, first = first.split_top(16)
            c.text(name, who, Font.SMALL, theme.GO, bold=True, cut=True)
            c.text(first, what, Font.BODY, bold=True, cut=True)
        else:
            room = max(80, first.w - fonts.width(what, Font.LEAD, True) - 10)
            width = c.text(first._replace(w=room), who, Font.LEAD, theme.GO, bold=True, cut=True)
            c.text(first.split_left(width, Gap.NORMAL)[1], what, Font.LEAD, bold=True)
        text, colour = _second_line(view, previewed)
        if c.touched in ("undo", "redo"):  # the button has room for only the start of a long move
            text, colour = next(
                ((t.label, theme.GO) for t in c.targets if t.key == c.touched), (text, colour)
            )
        if c.upright:
            second = second._replace(w=second.w - 112 * self._undo.can_redo)
            c.paragraph(
                second._replace(h=28),
                _latest(text, 1.8 * second.w, Font.CAPTION),
                Font.SMALL,
                colour,
                middle=True,
                cut=True,
            )
        else:
            # Two sizes only: each new size has its words drawn anew.
            size = Font.SMALL if fonts.width(text, Font.SMALL) <= second.w else Font.CAPTION
            c.text(second, _latest(text, second.w, size), size, colour, cut=True)


def _latest(text: str, room: float, size: float) -> str:
    """Of more news than fits, keep the end: the sheet shows the entries, but not why the dice move."""
    parts = text.split(SEPARATOR)
    tails = [text, *(SEPARATOR.join(["…", *parts[first:]]) for first in range(1, len(parts)))]
    return next((tail for tail in tails if fonts.width(tail, size) <= room), parts[-1])


def _second_line(view: GameView, previewed: Move | None) -> tuple[str, str]:
    game, throw, die = view.game, view.throw, view.selection.die
    if previewed:
        return f"{words.describe(game, previewed)}: {words.earnings(game, previewed)}", theme.GO
    if view.message:
        return view.message, theme.WARN
    if view.hinting and (hints := view.hints):
        text = _("The coach expects {points} points in the end. Tap a hint to light it.")
        return text.format(points=round(hints[0].expected)), theme.TEXT
    if throw.note and view.throws:
        return _(throw.note), theme.WARN
    if game.awaited and throw.status == "unmoved":
        return _("At least one of these dice has not been thrown again."), theme.WARN
    if game.awaited and (problem := throw.problem):
        return troubles.advice(problem), theme.WARN
    if die and not (view.table.news.kind == "undone" and view.selection == first_selection(game, view.seat)):
        parts = [f"{words.colour_name(die)} {game.dice.number(die)}"]
        if view.selection.joker:
            parts.append(_("as another number, by joker"))
        elif die in ("white", "blue"):
            own, other = game.dice.number(die), legal.blue_partner(game, die)
            parts.append(_("Blue sum: {own} + {other} = {sum}").format(own=own, other=other, sum=own + other))
        if lost := dice_lost(game, view.seat, die):
            parts.append(_("It costs you {dice}").format(dice=words.dice_names(lost)))
        return SEPARATOR.join(parts), theme.TEXT
    if view.looked_at and not view.playable:
        return _("You are looking at {name}'s sheet.").format(
            name=game.setup.players[view.seat - 1]
        ), theme.TEXT
    return news_line(view.table.news), theme.MUTED
