"""How the game's page is shared out, lying or upright."""

from typing import NamedTuple

from companion.ui.scene.scale import Control, Gap
from companion.ui.scene.shapes import Rect

_GAP = Gap.TIGHT
_TIP, _BANNER, _ROUNDS, _PLACES, _BUTTONS = 48, 30, 20, 54, 92  # heights on a lying screen
_ONE_ROW_OF_TABS, _TWO_ROWS_OF_TABS = 34, 62


class Layout(NamedTuple):
    """The places on the game's page. `dice` takes the dice, keys or a question; `buttons` has two rows."""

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
    bar, room = room.split_top(Control.HEIGHT, _GAP)
    panel, left = room.split_right(min(260, 196 + (screen.w - 800) * 0.4), _GAP + 1)
    tip_place, sheet = left.split_top(_TIP * tip, _GAP * tip)
    banner_place, panel = panel.split_top(_BANNER * banner, _GAP * banner)
    tabs, panel = panel.split_top(_ONE_ROW_OF_TABS if players <= 2 else _TWO_ROWS_OF_TABS, _GAP)
    rounds, panel = panel.split_top(_ROUNDS, _GAP)
    places, panel = panel.split_top(_PLACES, _GAP)
    buttons, dice = panel.split_bottom(_BUTTONS, _GAP)
    return Layout(bar, tip_place, sheet, banner_place, tabs, rounds, places, dice, buttons)


def _upright(room: Rect, tip: bool, banner: bool) -> Layout:
    bar, room = room.split_top(62, _GAP)
    banner_place, room = room.split_top(24 * banner, _GAP * banner)
    tabs, room = room.split_top(32, _GAP)
    spare = max(0, room.h - 600)  # on a tall phone, the panel gets a third of it
    panel, room = room.split_bottom(min(220, 180 + 0.3 * spare), _GAP)
    tip_place, sheet = room.split_top(56 * tip, _GAP * tip)
    dice, side = panel.columns(2, _GAP)
    rounds, side = side.split_top(_ROUNDS, _GAP)
    places, buttons = side.split_top(56, _GAP)
    return Layout(bar, tip_place, sheet, banner_place, tabs, rounds, places, dice, buttons)
