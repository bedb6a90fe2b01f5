"""The bar above the sheet: the menu, who does what next, what just happened, undo and redo."""

from __future__ import annotations

from typing import TYPE_CHECKING

from companion import troubles
from companion.i18n import _
from companion.rules import Move, legal
from companion.scene import fonts, theme
from companion.scene.canvas import Canvas
from companion.scene.controls import button
from companion.scene.shapes import Rect
from companion.screens import undoing
from companion.screens.game import prompts
from companion.screens.game.selection import cost
from companion.screens.menu import MenuPage, opener
from companion.table import words

if TYPE_CHECKING:
    from companion.screens.game.page import GamePage


def draw(page: GamePage, c: Canvas, rect: Rect, previewed: Move | None) -> None:
    viewer = page.viewer
    row, below = rect.split_top(36 if c.upright else rect.h)
    menu, row = row.split_left(44, 8)
    button(c, "menu", menu, "", lambda: viewer.open(MenuPage(viewer)), icon="menu")
    row = undoing.draw_buttons(viewer, c, row, page.looked_at, 108 if c.upright else 150)
    first, second = (row, below) if c.upright else row.split_top(23)
    c.tap("status", row, opener(viewer, "log", "LogPage"), snaps=False)
    who, what = prompts.prompt(page.timeline, page.seat, page.selection, page.playable)
    if page.game.awaited and page.throws:
        asked = {
            "ready": _("Confirm the throw"),
            "doubt": _("Tap the die's number"),
            "trouble": _("Check the tray"),
        }
        what = asked.get(page.app.throwing.stage, what)
    if c.upright:
        name, first = first.split_top(16)
        c.text(name, who, 13, theme.GO, bold=True, cut=True)
        c.text(first, what, 15, bold=True)
    else:
        room = max(80, first.w - fonts.width(what, 18, True) - 10)
        width = c.text(first._replace(w=room), who, 18, theme.GO, bold=True, cut=True)
        c.text(first.split_left(width, 10)[1], what, 18, bold=True)
    text, colour = _second_line(page, previewed)
    if c.touched in ("undo", "redo"):  # the button has room for only the start of a long move
        text, colour = next(((t.label, theme.GO) for t in c.targets if t.key == c.touched), (text, colour))
    if c.upright:
        second = second._replace(w=second.w - 112 * bool(undoing.redo_caption(viewer)))
        c.paragraph(
            second._replace(h=28), _latest(text, 1.8 * second.w, 11), 13, colour, middle=True, cut=True
        )
    else:
        # Two sizes only: each new size has its words drawn anew.
        size = 14 if fonts.width(text, 14) <= second.w else 12
        c.text(second, _latest(text, second.w, size), size, colour, cut=True)


def _latest(text: str, room: float, size: float) -> str:
    """Of more news than fits, keep the end: the sheet shows the entries, but not why the dice move."""
    parts = text.split(" · ")
    tails = (" · ".join(["…"] * bool(first) + parts[first:]) for first in range(len(parts)))
    return next((tail for tail in tails if fonts.width(tail, size) <= room), parts[-1])


def _second_line(page: GamePage, previewed: Move | None) -> tuple[str, str]:
    game, throwing, die = page.game, page.app.throwing, page.selection.die
    if previewed:
        return f"{words.describe(game, previewed)}: {words.earnings(game, previewed)}", theme.GO
    if page.message:
        return page.message, theme.WARN
    if page.hinting and (hints := page.app.advice.hints(page.seat)):
        text = _("The coach expects {points} points in the end. Tap a hint to light it.")
        return text.format(points=round(hints[0].expected)), theme.TEXT
    if throwing.note and page.throws:
        return _(throwing.note), theme.WARN
    if game.awaited and throwing.stage == "unmoved":
        return _("At least one of these dice has not been thrown again."), theme.WARN
    if game.awaited and (problem := throwing.problem):
        return troubles.advice(problem), theme.WARN
    if die:
        parts = [f"{words.colour_name(die)} {game.dice.number(die)}"]
        if page.selection.joker:
            parts.append(_("as another number, by joker"))
        elif die in ("white", "blue"):
            own, other = game.dice.number(die), legal.blue_partner(game, die)
            parts.append(_("Blue sum: {own} + {other} = {sum}").format(own=own, other=other, sum=own + other))
        if lost := cost(game, page.seat, die):
            parts.append(_("It costs you {dice}").format(dice=words.dice_names(lost)))
        return " · ".join(parts), theme.TEXT
    if page.looked_at and not page.playable:
        return _("You are looking at {name}'s sheet.").format(
            name=game.setup.players[page.seat - 1]
        ), theme.TEXT
    return page.app.table.news.text(), theme.MUTED
