"""How the game's page is shared out, lying or upright."""

from typing import NamedTuple

from companion.scene.shapes import Rect

_GAP = 4


class Layout(NamedTuple):
    """`dice` is the room that the six dice, the keys or a question use; `buttons` holds two rows."""

    bar: Rect
    tip: Rect
    sheet: Rect
    banner: Rect
    tabs: Rect
    rounds: Rect
    places: Rect
    dice: Rect
    buttons: Rect


def lay_out(screen: Rect, players: int, *, tip: bool, banner: bool) -> Layout:
    room = screen.inset(_GAP)
    if screen.h > screen.w:
        return _upright(room, tip, banner)
    bar, room = room.split_top(44, _GAP)
    panel, left = room.split_right(min(260, 196 + (screen.w - 800) * 0.4), _GAP + 1)
    tip_place, sheet = left.split_top(48 * tip, _GAP * tip)
    banner_place, panel = panel.split_top(30 * banner, _GAP * banner)
    tabs, panel = panel.split_top(34 if players <= 2 else 62, _GAP)
    rounds, panel = panel.split_top(20, _GAP)
    places, panel = panel.split_top(54, _GAP)
    buttons, dice = panel.split_bottom(92, _GAP)
    return Layout(bar, tip_place, sheet, banner_place, tabs, rounds, places, dice, buttons)


def _upright(room: Rect, tip: bool, banner: bool) -> Layout:
    bar, room = room.split_top(62, _GAP)
    banner_place, room = room.split_top(24 * banner, _GAP * banner)
    tabs, room = room.split_top(32, _GAP)
    panel, room = room.split_bottom(min(220, 180 + (room.h - 600) * 0.3 * (room.h > 600)), _GAP)
    tip_place, sheet = room.split_top(56 * tip, _GAP * tip)
    dice, side = panel.columns(2, _GAP)
    rounds, side = side.split_top(20, _GAP)
    places, buttons = side.split_top(56, _GAP)
    return Layout(bar, tip_place, sheet, banner_place, tabs, rounds, places, dice, buttons)
