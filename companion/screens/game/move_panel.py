"""Beside the sheet while someone moves: the six dice, the open bonuses, the hints and the actions."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from companion.i18n import _
from companion.rules import DICE, Die, Move, printed
from companion.rules.events import ROMAN
from companion.scene import art, theme
from companion.scene.canvas import Act, Canvas
from companion.scene.controls import Look, button, plate, tile
from companion.scene.shapes import Rect
from companion.screens.correction import open_last_throw
from companion.screens.game import hint_list, ties
from companion.screens.game.layout import Layout
from companion.screens.game.selection import Selection, cost
from companion.table import words

if TYPE_CHECKING:
    from companion.screens.game.page import GamePage


def draw(page: GamePage, c: Canvas, layout: Layout) -> None:
    player = page.game.player(page.seat)
    room = layout.dice
    if page.hinting:
        hint_list.draw(page, c, room)
    else:
        if page.playable:
            room = _other_numbers(page, c, room)
        if page.playable and player.choices and not player.matches:
            _bonuses(page, c, room)
        else:
            _dice(page, c, room)
    c.layer(())
    _buttons(page, c, layout.buttons)


def _dice(page: GamePage, c: Canvas, rect: Rect) -> None:
    """Each colour keeps its place. A sign says where a die lies, or that this pick would cost it."""
    game, seat, selection = page.game, page.seat, page.selection
    usable = (
        {move.die for move in replace(selection, die=None).moves(game, seat)} if page.playable else set(DICE)
    )
    lost = cost(game, seat, selection.die)
    c.box(rect, theme.CARD, 10)
    grid = rect.inset(2).centred(rect.w - 4, min(rect.h - 4, rect.w * 0.86))
    for die, place in zip(DICE, grid.grid(3, 2), strict=True):
        touched = c.tap(f"die:{die}", place, partial(page.choose_die, die), label=words.colour_name(die))
        size = min(place.w - 14, place.h - 10)
        if die == selection.die or touched:
            c.box(place.centred(size + 12, size + 12), theme.LIT, size * 0.22 + 6, 3)
        elif die in page.app.table.news.moved and die in game.dice.hand:  # laid back by an undo
            c.box(place.centred(size + 10, size + 10), theme.GO, size * 0.22 + 5, 2)
        dim = die not in usable or die in lost
        art.die(c, place.cx, place.cy, size * (0.8 if dim else 1), die, game.dice.number(die), dim=dim)
        _sign(c, place.centred(size, size), page, die, die in lost)


def _sign(c: Canvas, rect: Rect, page: GamePage, die: Die, lost: bool) -> None:
    dice = page.game.dice
    tag = Rect(rect.right - 17, rect.bottom - 13, 23, 17)
    if lost or die not in dice.hand:
        c.box(tag, theme.WARN if lost else theme.TABLE, 8)
    if lost:
        c.icon(tag.cx, tag.cy, "to-platter", 13, theme.INK)
    elif die in dice.platter:
        c.icon(tag.cx, tag.cy - 2, "platter", 16)
    elif die in dice.fields:
        c.label(tag.cx, tag.cy, ROMAN[dice.fields.index(die)], 12, theme.TEXT)


def _bonuses(page: GamePage, c: Canvas, rect: Rect) -> None:
    choices, selection = page.game.player(page.seat).choices, page.selection
    kinds = list(dict.fromkeys(choices))
    c.box(rect, theme.CARD, 10)
    columns = min(3, len(kinds))
    for kind, place in zip(kinds, rect.inset(4).grid(columns, -(-len(kinds) // columns), 3), strict=False):
        chosen = replace(selection, bonus=None if selection.bonus == kind else kind)
        c.tap(f"bonus:{kind}", place, partial(page.select, chosen), label=words.bonus_name(kind))
        if selection.bonus == kind:
            c.box(place, theme.LIT, 10, 3)
        caption, picture = place.centred(place.w - 4, min(place.h - 4, 100)).split_bottom(
            min(30, place.h * 0.45)
        )
        art.bonus(c, picture.cx, picture.cy, min(picture.h - 2, picture.w - 8, 60), kind)
        count = f"{choices.count(kind)} × " if choices.count(kind) > 1 else ""
        name = _("Any area") if kind == "any" else words.colour_name(kind)
        c.paragraph(caption, count + name, 15, bold=True, align="centre", middle=True)


def _other_numbers(page: GamePage, c: Canvas, room: Rect) -> Rect:
    """Offer the numbers that a lit cell could take instead, and return the room that is left."""
    game, seat, selection = page.game, page.seat, page.selection
    if not (selection.die or game.player(seat).choices):
        return room
    pink, seven = selection.other_numbers(game, seat)
    if not pink and not seven:
        return room
    row, room = room.split_bottom(34, 2)
    if pink:
        caption, room = room.split_bottom(16, 1)
        c.text(caption, _("Number to enter"), 12, theme.MUTED, align="centre")
    chips = iter(row.columns(len(pink) + seven, 2))
    for number in pink:
        on = number == (selection.pink if selection.pink in pink else pink[-1])
        _chip(
            page,
            c,
            f"pink-number:{number}",
            next(chips),
            str(number),
            "pink",
            on,
            replace(selection, pink=number),
        )
    if seven:
        label = str(printed.BLUE_MIDDLE) if pink else _("Write 7 instead")
        _chip(
            page,
            c,
            "seven",
            next(chips),
            label,
            "blue",
            selection.seven,
            replace(selection, seven=not selection.seven),
        )
    return room


def _chip(
    page: GamePage, c: Canvas, key: str, rect: Rect, label: str, area: str, on: bool, then: Selection
) -> None:
    c.tap(key, rect, partial(page.select, then), label=label)
    colour = theme.COLOURS[area]
    c.box(rect, colour if on else theme.mix(theme.TABLE, colour, 0.3), 7)
    ink = theme.INK if on else theme.TEXT
    c.icon(rect.cx, rect.y + 8, area, 9, ink)
    c.text(rect.split_top(12)[1], label, 15, ink, bold=True, align="centre")


def _buttons(page: GamePage, c: Canvas, rect: Rect) -> None:
    game, seat, selection = page.game, page.seat, page.selection
    player, playable = game.player(seat), page.playable
    upper, lower = rect.rows(2, 4)
    left, right = upper.columns(2, 4)
    legal = game.legal_moves(seat) if playable else ()
    if playable and (swapped := ties.swapped(page.timeline)):
        tile(c, "swap", left, _("Swap tie"), partial(page.app.table.correct, swapped), "swap")
    elif Move(seat, "done") in legal and len(page.ending) > 1:
        tile(c, "done", left, _("Only I am done"), partial(page.play, Move(seat, "done")), "check")
    else:
        reroll = Move(seat, "reroll")
        look: Look = "plain" if reroll in legal else "quiet"
        _action(c, "reroll", left, _("Re-roll"), player.sheet.rerolls, partial(page.play, reroll), look)
    look = "on" if selection.joker else "plain" if any(move.joker for move in legal) else "quiet"
    _action(c, "joker", right, _("Joker"), len(player.sheet.jokers), partial(_toggle_joker, page), look)
    slots = list(dict.fromkeys(player.sheet.jokers))
    if selection.joker and len(slots) > 1:
        for slot, place in zip(slots, lower.columns(len(slots), 3), strict=True):
            chosen = replace(selection, joker="cheapest" if selection.joker == slot else slot)
            tile(
                c,
                f"slot:{slot}",
                place,
                slot,
                partial(page.select, chosen),
                "joker",
                "on" if selection.joker == slot else "plain",
            )
        return
    main, rest = lower.split_left(lower.w * 0.47, 4)
    hint, correct = rest.columns(2, 4)
    if player.matches:
        button(c, "no-match", main, _("Skip"), partial(page.play, Move(seat, "match")), size=15)
    elif Move(seat, "done") in legal:
        label = _("End turn for all") if len(page.ending) > 1 else _("End turn")
        button(c, "end-turn", main, label, page.end_turn, look="go", size=15)
    else:
        look = "plain" if Move(seat, "pass") in legal else "quiet"
        button(c, "pass", main, _("Pass"), partial(page.play, Move(seat, "pass")), look=look, size=15)
    tile(
        c,
        "hint",
        hint,
        _("Hint"),
        page.ask_for_hint if playable else None,
        "bulb",
        "on" if page.hinting else "plain",
    )
    tile(
        c,
        "correct",
        correct,
        _("Misread"),
        partial(open_last_throw, page.viewer) if page.throws else None,
        "pencil",
    )


def _action(c: Canvas, key: str, rect: Rect, label: str, count: int, act: Act, look: Look) -> None:
    ink = plate(c, key, rect, act, look, label)
    top, caption = rect.centred(rect.w - 6, min(rect.h - 4, 44)).split_top(23)
    c.icon(top.cx - 11, top.cy + 1, key, 19, ink)
    c.label(top.cx + 13, top.cy + 1, f"×{count}", 15, ink)
    c.text(caption, label, 13, ink, bold=True, align="centre")


def _toggle_joker(page: GamePage) -> None:
    game, seat, selection = page.game, page.seat, page.selection
    wild = replace(selection, joker="cheapest")
    if selection.joker:
        plain = Selection(selection.die)
        page.select(plain if plain.moves(game, seat) else Selection())
    elif page.playable and wild.moves(game, seat):
        page.select(wild)
    elif page.playable and Selection(joker="cheapest").moves(game, seat):
        page.select(Selection(joker="cheapest"))
    elif game.sheet(seat).jokers:
        page.explain(lambda: _("No joker is of use now"))
    else:
        page.explain(lambda: _("You have no joker"))
