"""Beside the sheet during a turn on paper: the six numbers, and then the three die fields."""

from functools import partial

from companion.rules import DICE, Die
from companion.text import words
from companion.text.i18n import _
from companion.ui.navigation import Navigator
from companion.ui.pages.game.corrections.throw import last_throw, open_last_throw
from companion.ui.pages.game.layout import Layout
from companion.ui.pages.game.panel.hand import lay_out_hand
from companion.ui.pages.game.state.view import GameView
from companion.ui.scene import theme
from companion.ui.scene.canvas import Canvas
from companion.ui.scene.scale import Control, Gap
from companion.ui.scene.shapes import Rect
from companion.ui.widgets import art, die_fields
from companion.ui.widgets.controls import Tile, button, tile
from companion.ui.widgets.keypad import draw_keys
from companion.ui.widgets.table_top import die_size, ring_die, share_out

_STRIP, _FIELDS, _TILE = 40, 76, 56  # the least height of the dice, that of the fields, and a tile's width


def prompt(view: GameView) -> str:
    """Return what has to be done."""
    paper = view.throw.paper
    if not view.throws:
        return _("Plays on paper")
    if view.throw.note and not paper.is_begun:
        return _(view.throw.note)
    if not paper.asked_die:
        return die_fields.question(len(paper.fields))
    if paper.numbers:
        return _("What does {die} show?").format(die=words.colour_name(paper.asked_die))
    return _("After the turn, tap each die's number")


def tip(view: GameView) -> str:
    """Return the guide's tip."""
    if view.camera.working and not view.throw.is_virtual and not view.throw.paper.is_begun:
        text = _(
            "The camera notes what {name} throws into the tray. At the end, tap the dice on I, II and III."
        )
    else:
        text = _("After {name}'s last pick, give the six numbers and then the dice on I, II and III.")
    return text.format(name=words.short_name(view.game, view.game.active))


def type_digit(view: GameView, digit: int) -> None:
    """Take a keyboard's digit: a die's number, or later one of the six dice, with 0 for an empty field."""
    paper = view.throw.paper
    if not view.throws:
        return
    if paper.asked_die is None:
        paper.place(view.role, DICE[digit - 1] if digit else None)
    elif digit:
        paper.type(paper.asked_die, digit)


def draw(nav: Navigator, view: GameView, c: Canvas, layout: Layout) -> None:
    layout, paper = layout.with_one_row(), view.throw.paper
    if paper.asked_die is None:
        _fields(view, c, layout)
    elif view.throws:
        _keys(view, c, layout, paper.asked_die)
    else:
        _numbers(view, c, layout.table)
    if view.throws:
        c.layer()
        _buttons(nav, view, c, layout.buttons)


def _keys(view: GameView, c: Canvas, layout: Layout, die: Die) -> None:
    paper, height = view.throw.paper, Control.KEY * (1 if c.upright else 2)
    keys, dice = layout.room_for(c, height + _STRIP + Gap.HAIR).split_bottom(height, Gap.HAIR)
    _numbers(view, c, dice)
    c.layer()
    draw_keys(c, keys, die, paper.numbers.get(die), paper.type)


def _numbers(view: GameView, c: Canvas, rect: Rect) -> None:
    """A tap on a die has the keys ask for it."""
    paper = view.throw.paper
    c.box(rect, theme.CARD, Control.RADIUS)
    for die, spot in zip(DICE, share_out(rect.inset(Gap.HAIR, 0), len(DICE)), strict=True):
        act, label = partial(paper.retype, die), words.colour_name(die)
        if view.throws and (c.tap(f"die:{die}", spot, act, label=label) or die == paper.asked_die):
            ring_die(c, spot, die_size(spot), theme.LIT)
        art.die(c, spot.cx, spot.cy, die_size(spot), die, paper.numbers.get(die))


def _fields(view: GameView, c: Canvas, layout: Layout) -> None:
    paper, table = view.throw.paper, layout.table
    fields, hand = layout.beside_hand(max(table.h - _FIELDS, table.h / 2))
    die_fields.draw_fields(c, fields, paper.fields, paper.numbers, len(paper.fields))
    spots = lay_out_hand(c, hand, [die for die in DICE if die not in paper.fields])
    die_fields.draw_choice(c, spots, paper.numbers, partial(paper.place, view.role) if view.throws else None)


def _buttons(nav: Navigator, view: GameView, c: Canvas, rect: Rect) -> None:
    paper, tiles = view.throw.paper, []
    if paper.is_begun:
        tiles.append(Tile("erase", _("Back"), "erase", paper.erase))
    elif last_throw(view) is not None and not paper.numbers and not view.sheet.fixed:
        tiles.append(Tile("correct", _("Misread"), "pencil", partial(open_last_throw, nav, view)))
    if paper.asked_die is None:
        tiles.insert(0, Tile("type", _("Change"), "keys", paper.retype))
    for each in tiles:
        place, rect = rect.split_left(_TILE, Gap.TIGHT)
        tile(c, each.key, place, each.label, each.act, each.icon)
    if paper.asked_die is None:
        button(c, "lay:none", rect, _("Empty"), partial(paper.place, view.role, None))
