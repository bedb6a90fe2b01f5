"""Beside the sheet while someone moves: the dice where they lie, the open bonuses, or the hints."""

from functools import partial
from typing import NamedTuple

from companion.rules import DICE, Die, printed
from companion.rules.effects import dice_lost
from companion.text import words
from companion.text.i18n import _
from companion.ui.navigation import Navigator
from companion.ui.pages.game.layout import HAND, Layout
from companion.ui.pages.game.panel import hint_list, overview
from companion.ui.pages.game.panel.hand import lay_out_hand
from companion.ui.pages.game.state.selection import Selection
from companion.ui.pages.game.state.view import GameView
from companion.ui.pages.game.state.whose_die import tap_die
from companion.ui.scene import theme
from companion.ui.scene.canvas import Canvas
from companion.ui.scene.scale import Control, Font, Gap, IconSize
from companion.ui.scene.shapes import Rect
from companion.ui.widgets import art, table_top
from companion.ui.widgets.remembered import remembered
from companion.ui.widgets.table_top import die_size, ring_die

_BONUS, _CHIPS = 88, 54  # heights


class _DieLook(NamedTuple):
    die: Die
    number: int | None
    spot: Rect
    dim: bool
    is_small: bool
    ring: str | None  # its colour: for the chosen die, or one that an undo has laid back
    tag: str | None


def draw(nav: Navigator, view: GameView, c: Canvas, layout: Layout) -> None:
    game, player = view.game, view.game.player(view.seat)
    has_bonus = view.playable and player.choices and not player.matches
    if view.hints.are_open:
        spots, room = hint_list.lay_out_dice(c, layout.room_for(c, hint_list.height(c)), game)
        _dice(nav, view, c, spots)
        hint_list.draw(view, c, room if view.hints.shown else draw_other_numbers(view, c, room))
    elif game.dice.final and not has_bonus:
        room = draw_other_numbers(view, c, layout.table)
        table_top.draw_empty_places(c, room, game.dice, view.table.news.moved)
        c.tap("help:places", room, overview.explanation(nav, view, "places"), snaps=False)
        _dice(nav, view, c, table_top.spots(room, game.dice))
    else:
        height = _BONUS + _CHIPS * offers_numbers(view) if has_bonus else HAND
        places, room = layout.beside_hand(height)
        if has_bonus and room.h < height * 0.7 and not c.upright:  # the choice matters more than the dice
            room = layout.table
        else:
            overview.draw_places(nav, view, c, places)
        room = draw_other_numbers(view, c, room)
        if has_bonus:
            _bonuses(view, c, room)
        else:
            _dice(nav, view, c, lay_out_hand(c, room, game.dice.hand))


def _dice(nav: Navigator, view: GameView, c: Canvas, spots: dict[Die, Rect]) -> None:
    """Dice that can't be used are dim, and a sign marks those that the chosen one would cost."""
    game, seat, selection = view.game, view.next_seat or view.seat, view.selection
    usable: set[Die | None] = set(DICE)
    if view.playable or view.next_seat:
        usable = {move.die for move in selection._replace(die=None).moves(game, seat)}
    if view.next_seat:  # the last player's extra dice
        usable |= {move.die for move in game.legal_moves(view.seat)}
    lost, moved = dice_lost(game, seat, selection.die), view.table.news.moved
    has_numbers, is_extra = game.dice.thrown or game.dice.final, game.player(seat).step == "extras"
    looks = []
    for die, spot in spots.items():
        c.tap(key := f"die:{die}", spot, partial(tap_die, nav, view, die), label=words.colour_name(die))
        c.overlays[key] = partial(_ring_chosen, spot)
        is_to_lay = view.next_seat and die in moved  # first they have to be laid there
        dim, is_chosen = (die not in usable or die in lost) and not is_to_lay, die == selection.die
        ring = theme.LIT if is_chosen else theme.GO if die in moved and die in game.dice.hand else None
        tag = "to-platter" if die in lost else "extra" if is_chosen and is_extra else None
        number = game.dice.number(die) if has_numbers else None
        looks.append(_DieLook(die, number, spot, dim, dim and die not in moved, ring, tag))
    remembered(c, _draw_dice, *looks)


def _draw_dice(c: Canvas, *looks: _DieLook) -> None:
    for die, number, spot, dim, is_small, ring, tag in looks:
        size = die_size(spot)
        if ring:
            ring_die(c, spot, size, ring, 3 if ring == theme.LIT else 2)
        art.die(c, spot.cx, spot.cy, art.even(size * 0.8) if is_small else size, die, number, dim=dim)
        if tag:
            _tag(c, spot.centred(size, size), tag)


def _ring_chosen(spot: Rect, c: Canvas) -> None:
    ring_die(c, spot, die_size(spot), theme.LIT, 3)


def _tag(c: Canvas, die: Rect, icon: str) -> None:
    tag = Rect(die.right - 17, die.bottom - min(14, die.h / 4), 23, 18)  # a small die keeps its pips in view
    c.box(tag, theme.WARN, 8)
    c.icon(tag.cx, tag.cy, icon, IconSize.TINY + 1, theme.INK)


def _bonuses(view: GameView, c: Canvas, rect: Rect) -> None:
    choices, selection = view.game.player(view.seat).choices, view.selection
    kinds = list(dict.fromkeys(choices))
    c.box(rect, theme.CARD, Control.RADIUS)
    columns = min(3, len(kinds))
    for kind, place in zip(
        kinds, rect.inset(Gap.TIGHT).grid(columns, -(-len(kinds) // columns), Gap.TIGHT), strict=False
    ):
        chosen = selection._replace(bonus=None if selection.bonus == kind else kind)
        c.tap(f"bonus:{kind}", place, partial(view.select, chosen), label=words.bonus_name(kind))
        if selection.bonus == kind:
            c.box(place, theme.LIT, Control.RADIUS, 3)
        caption, picture = place.centred(place.w - 4, min(place.h - 4, 100)).split_bottom(
            min(30, place.h * 0.45)
        )
        art.bonus(c, picture.cx, picture.cy, min(picture.h - 2, picture.w - 8, 60), kind)
        count = f"{choices.count(kind)} × " if choices.count(kind) > 1 else ""
        name = _("Any area") if kind == "any" else words.colour_name(kind)
        c.paragraph(caption, count + name, Font.BODY, bold=True, align="centre", middle=True)


def offers_numbers(view: GameView) -> bool:
    """Tell whether a lit field of pink or blue could take another number."""
    game, seat, selection = view.game, view.seat, view.selection
    if not view.playable or not (selection.die or game.player(seat).choices):
        return False
    return any(selection.other_numbers(game, seat))


def draw_other_numbers(view: GameView, c: Canvas, room: Rect) -> Rect:
    """Offer the numbers that a lit cell could take instead, and return the room that is left."""
    if not offers_numbers(view):
        return room
    selection = view.selection
    pink, seven = selection.other_numbers(view.game, view.seat)
    row, room = room.split_bottom(34, Gap.HAIR)
    if pink and not c.upright:
        caption, room = room.split_bottom(16, Gap.HAIR)
        c.text(caption, _("Number to enter"), Font.CAPTION, theme.MUTED, align="centre")
    chips = iter(row.columns(len(pink) + seven, Gap.HAIR))
    for number in pink:
        on = number == (selection.pink if selection.pink in pink else pink[-1])
        _chip(
            view,
            c,
            f"pink-number:{number}",
            next(chips),
            str(number),
            "pink",
            on,
            selection._replace(pink=number),
        )
    if seven:
        label = str(printed.BLUE_MIDDLE) if pink else _("Write 7 instead")
        _chip(
            view,
            c,
            "seven",
            next(chips),
            label,
            "blue",
            selection.seven,
            selection._replace(seven=not selection.seven),
        )
    return room


def _chip(
    view: GameView, c: Canvas, key: str, rect: Rect, label: str, area: str, on: bool, then: Selection
) -> None:
    c.tap(key, rect, partial(view.select, then), label=label)
    colour = theme.COLOURS[area]
    c.box(rect, colour if on else theme.mix(theme.TABLE, colour, 0.3), 7)
    ink = theme.INK if on else theme.TEXT
    c.icon(rect.cx, rect.y + 8, area, 9, ink)
    c.text(rect.split_top(12)[1], label, Font.BODY, ink, bold=True, align="centre")
