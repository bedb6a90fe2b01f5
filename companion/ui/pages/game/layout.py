"""How the game's page is shared out, lying or upright."""

from functools import lru_cache
from typing import NamedTuple

from companion.ui.scene.scale import Control, Gap
from companion.ui.scene.shapes import Rect

FRAME = 4  # around the sheet, in its player's colour
HAND = 144  # the height of the dice in hand, on a lying screen
_GAP = Gap.TIGHT
_TIP, _BANNER, _ROUNDS, _TAB, _LINES, _BUTTON_ROW = 48, 30, 20, 30, 42, 46  # heights
_SMALL_PLACES = 56


class Layout(NamedTuple):
    """The places on the game's page.

    `bar` has the menu and undo, and the `lines` of text unless they have a row of their own. `table` takes
    the dice, keys or hints. `buttons` has two rows when lying, and one when upright.
    """

    upright: bool
    bar: Rect
    lines: Rect | None
    tip: Rect
    sheet: Rect
    banner: Rect
    tabs: Rect
    rounds: Rect | None  # upright, they are in the bar
    table: Rect
    buttons: Rect

    def beside_hand(self, hand: float = HAND) -> tuple[Rect, Rect]:
        """Return room for the places or the picture, and the rest of the table, for the hand."""
        if self.upright:
            return self.table.split_left(self.table.w * 0.4, _GAP)
        return self.table.split_top(max(_SMALL_PLACES, self.table.h - hand), _GAP)

    def with_one_row(self) -> "Layout":
        """Return the layout in which the table also gets the upper row of buttons."""
        buttons, spare = self.buttons.split_bottom(_BUTTON_ROW, _GAP)
        if self.upright:
            return self
        return self._replace(table=self.table._replace(h=spare.bottom - self.table.y), buttons=buttons)


@lru_cache(maxsize=32)
def lay_out(screen: Rect, players: int, *, tip: bool, banner: bool) -> Layout:
    room, is_group = screen.inset(_GAP), players > 1
    if screen.h > screen.w:
        return _upright(room, is_group, tip, banner)
    bar, room = room.split_top(Control.HEIGHT, _GAP)
    panel, left = room.split_right(min(260, 196 + (screen.w - 800) * 0.4), _GAP + 1)
    tip_place, sheet = left.split_top(_TIP * tip, _GAP * tip)
    banner_place, panel = panel.split_top(_BANNER * banner, _GAP * banner)
    tab_rows = (players + 1) // 2 * is_group
    tabs, panel = panel.split_top(max(0, (_TAB + _GAP) * tab_rows - _GAP), _GAP * is_group)
    rounds, panel = panel.split_top(_ROUNDS, _GAP)
    buttons, table = panel.split_bottom(2 * _BUTTON_ROW + _GAP, _GAP)
    sheet = sheet.inset(FRAME * is_group)
    return Layout(False, bar, None, tip_place, sheet, banner_place, tabs, rounds, table, buttons)


def _upright(room: Rect, is_group: bool, tip: bool, banner: bool) -> Layout:
    bar, room = room.split_top(36)
    lines, room = room.split_top(_LINES, Gap.HAIR)
    banner_place, room = room.split_top(24 * banner, _GAP * banner)
    tip_place, room = room.split_top(62 * tip, _GAP * tip)
    tabs, room = room.split_top(_TAB * is_group, Gap.HAIR * is_group)
    buttons, room = room.split_bottom(_BUTTON_ROW, _GAP)
    spare = max(0, room.h - 560)  # on a tall phone, the table gets a third of it
    table, sheet = room.split_bottom(min(170, 124 + 0.3 * spare), _GAP)
    sheet = sheet.inset(FRAME / 2 * is_group, FRAME * is_group)
    return Layout(True, bar, lines, tip_place, sheet, banner_place, tabs, None, table, buttons)
