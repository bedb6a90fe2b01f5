"""Beside the sheet while someone moves: the six dice, the open bonuses, the hints and the actions."""

from dataclasses import replace
from functools import partial

from companion.rules import DICE, Die, Move, printed
from companion.rules.effects import dice_lost
from companion.rules.events import ROMAN
from companion.text import words
from companion.text.i18n import _
from companion.ui.navigation import Navigator
from companion.ui.pages.game import hint_list
from companion.ui.pages.game.correction import open_last_throw
from companion.ui.pages.game.first_hint import ask_for_hint
from companion.ui.pages.game.layout import Layout
from companion.ui.pages.game.selection import Selection
from companion.ui.pages.game.view import GameView
from companion.ui.scene import theme
from companion.ui.scene.canvas import Act, Canvas
from companion.ui.scene.scale import Control, Font, Gap, IconSize
from companion.ui.scene.shapes import Rect
from companion.ui.widgets import art
from companion.ui.widgets.controls import Look, button, plate, tile


def draw(nav: Navigator, view: GameView, c: Canvas, layout: Layout) -> None:
    player = view.game.player(view.seat)
    room = layout.dice
    if view.hinting:
        hint_list.draw(view, c, room)
    else:
        if view.playable:
            room = _other_numbers(view, c, room)
        if view.playable and player.choices and not player.matches:
            _bonuses(view, c, room)
        else:
            _dice(view, c, room)
    c.layer(())
    _buttons(nav, view, c, layout.buttons)


def _dice(view: GameView, c: Canvas, rect: Rect) -> None:
    """Each colour keeps its place. A sign says where a die lies, or that this pick would cost it."""
    game, seat, selection = view.game, view.seat, view.selection
    usable = (
        {move.die for move in replace(selection, die=None).moves(game, seat)} if view.playable else set(DICE)
    )
    lost = dice_lost(game, seat, selection.die)
    c.box(rect, theme.CARD, Control.RADIUS)
    grid = rect.inset(Gap.HAIR).centred(rect.w - 4, min(rect.h - 4, rect.w * 0.86))
    for die, place in zip(DICE, grid.grid(3, 2), strict=True):
        touched = c.tap(f"die:{die}", place, partial(view.choose_die, die), label=words.colour_name(die))
        size = min(place.w - 14, place.h - 10)
        if die == selection.die or touched:
            c.box(place.centred(size + 12, size + 12), theme.LIT, size * 0.22 + 6, 3)
        elif die in view.table.news.moved and die in game.dice.hand:  # laid back by an undo
            c.box(place.centred(size + 10, size + 10), theme.GO, size * 0.22 + 5, 2)
        dim = die not in usable or die in lost
        art.die(c, place.cx, place.cy, size * (0.8 if dim else 1), die, game.dice.number(die), dim=dim)
        _sign(c, place.centred(size, size), view, die, die in lost)


def _sign(c: Canvas, rect: Rect, view: GameView, die: Die, lost: bool) -> None:
    dice = view.game.dice
    tag = Rect(rect.right - 17, rect.bottom - 13, 23, 17)
    if lost or die not in dice.hand:
        c.box(tag, theme.WARN if lost else theme.TABLE, 8)
    if lost:
        c.icon(tag.cx, tag.cy, "to-platter", IconSize.TINY, theme.INK)
    elif die in dice.platter:
        c.icon(tag.cx, tag.cy - 2, "platter", IconSize.SMALL)
    elif die in dice.fields:
        c.label(tag.cx, tag.cy, ROMAN[dice.fields.index(die)], Font.CAPTION, theme.TEXT)


def _bonuses(view: GameView, c: Canvas, rect: Rect) -> None:
    choices, selection = view.game.player(view.seat).choices, view.selection
    kinds = list(dict.fromkeys(choices))
    c.box(rect, theme.CARD, Control.RADIUS)
    columns = min(3, len(kinds))
    for kind, place in zip(
        kinds, rect.inset(Gap.TIGHT).grid(columns, -(-len(kinds) // columns), Gap.TIGHT), strict=False
    ):
        chosen = replace(selection, bonus=None if selection.bonus == kind else kind)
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


def _other_numbers(view: GameView, c: Canvas, room: Rect) -> Rect:
    """Offer the numbers that a lit cell could take instead, and return the room that is left."""
    game, seat, selection = view.game, view.seat, view.selection
    if not (selection.die or game.player(seat).choices):
        return room
    pink, seven = selection.other_numbers(game, seat)
    if not pink and not seven:
        return room
    row, room = room.split_bottom(34, Gap.HAIR)
    if pink:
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
            replace(selection, pink=number),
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
            replace(selection, seven=not selection.seven),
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


def _buttons(nav: Navigator, view: GameView, c: Canvas, rect: Rect) -> None:
    game, seat, selection = view.game, view.seat, view.selection
    player, playable = game.player(seat), view.playable
    upper, lower = rect.rows(2, Gap.TIGHT)
    left, right = upper.columns(2, Gap.TIGHT)
    legal = game.legal_moves(seat) if playable else ()
    if playable and (swap := view.tie_swap()):
        tile(c, "swap", left, _("Swap tie"), partial(view.table.submit, view.role, swap), "swap")
    elif Move(seat, "done") in legal and len(view.ending) > 1:
        tile(c, "done", left, _("Only I am done"), partial(view.play, Move(seat, "done")), "check")
    else:
        reroll = Move(seat, "reroll")
        look: Look = "plain" if reroll in legal else "quiet"
        _action(c, "reroll", left, _("Re-roll"), player.sheet.rerolls, partial(view.play, reroll), look)
    look = "on" if selection.joker else "plain" if any(move.joker for move in legal) else "quiet"
    _action(c, "joker", right, _("Joker"), len(player.sheet.jokers), partial(_toggle_joker, view), look)
    slots = list(dict.fromkeys(player.sheet.jokers))
    if selection.joker and len(slots) > 1:
        for slot, place in zip(slots, lower.columns(len(slots), Gap.TIGHT), strict=True):
            chosen = replace(selection, joker="cheapest" if selection.joker == slot else slot)
            tile(
                c,
                f"slot:{slot}",
                place,
                slot,
                partial(view.select, chosen),
                "joker",
                "on" if selection.joker == slot else "plain",
            )
        return
    main, rest = lower.split_left(lower.w * 0.42, Gap.TIGHT)
    hint, correct = rest.columns(2, Gap.TIGHT)
    if player.matches:
        button(c, "no-match", main, _("Skip"), partial(view.play, Move(seat, "match")), size=Font.BODY)
    elif Move(seat, "done") in legal:
        label = _("End turn for all") if len(view.ending) > 1 else _("End turn")
        button(c, "end-turn", main, label, view.end_turn, look="go", size=Font.BODY)
    else:
        look = "plain" if Move(seat, "pass") in legal else "quiet"
        button(c, "pass", main, _("Pass"), partial(view.play, Move(seat, "pass")), look=look, size=Font.BODY)
    tile(
        c,
        "hint",
        hint,
        _("Hint"),
        partial(ask_for_hint, nav, view) if playable else None,
        "bulb",
        "on" if view.hinting else "plain",
    )
    tile(
        c,
        "correct",
        correct,
        _("Misread"),
        partial(open_last_throw, nav, view) if view.throws else None,
        "pencil",
    )


def _action(c: Canvas, key: str, rect: Rect, label: str, count: int, act: Act, look: Look) -> None:
    ink = plate(c, key, rect, act, look, label)
    top, caption = rect.centred(rect.w - 6, min(rect.h - 4, 44)).split_top(23)
    c.icon(top.cx - 11, top.cy + 1, key, IconSize.NORMAL, ink)
    c.label(top.cx + 13, top.cy + 1, f"×{count}", Font.BODY, ink)
    c.text(caption, label, Font.SMALL, ink, bold=True, align="centre")


def _toggle_joker(view: GameView) -> None:
    game, seat, selection = view.game, view.seat, view.selection
    wild = replace(selection, joker="cheapest")
    if selection.joker:
        plain = Selection(selection.die)
        view.select(plain if plain.moves(game, seat) else Selection())
    elif view.playable and wild.moves(game, seat):
        view.select(wild)
    elif view.playable and Selection(joker="cheapest").moves(game, seat):
        view.select(Selection(joker="cheapest"))
    elif game.sheet(seat).jokers:
        view.explain(_("No joker is of use now"))
    else:
        view.explain(_("You have no joker"))
