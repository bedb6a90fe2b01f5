"""What a player has tapped so far, and which move each cell then stands for."""

from functools import partial
from typing import Literal, NamedTuple

from companion.rules import HALF, Die, Game, Mark, Move, printed
from companion.rules.cells import Cell, next_cell
from companion.rules.effects import dice_lost, fitting_dice
from companion.rules.events import Choice, Joker

_SLOT_ORDER = (None, "3", "4", "5", "6", "?")


class Selection(NamedTuple):
    """The die, joker or bonus that a player has chosen, and has yet to enter.

    Unless told otherwise, a cell takes the best number for the cheapest joker or bonus. So `pink`, `seven`,
    `bonus` and a particular `joker` slot are only for those who want something else.
    """

    die: Die | None = None
    joker: Joker | Literal["cheapest"] | None = None
    bonus: Choice | None = None
    pink: int | None = None
    seven: bool = False

    def moves(self, game: Game, seat: int) -> list[Move]:
        """Return the entries that agree with it."""
        return [
            move
            for move in game.legal_moves(seat)
            if move.mark
            and (not self.die or move.die in (None, self.die))
            and (not self.bonus or move.bonus in (None, self.bonus))
            and (bool(move.joker) if self.joker == "cheapest" else move.joker == self.joker)
        ]

    def cells(self, game: Game, seat: int) -> dict[Cell, Move]:
        """Return the move that a tap on each lit cell would make."""
        sheet = game.sheet(seat)
        best = sorted(self.moves(game, seat), key=partial(self._preference, game), reverse=True)
        return {next_cell(sheet, move.mark): move for move in best if move.mark}

    def other_numbers(self, game: Game, seat: int) -> tuple[list[int], bool]:
        """Return the numbers to choose from in pink, and whether blue has a choice between 7 and another."""
        marks = {move.mark for move in self.moves(game, seat) if move.mark}
        pink = sorted(mark.number for mark in marks if mark[:2] == ("pink", HALF))
        sides = [mark.place for mark in marks if mark.area == "blue"]
        return pink if len(pink) > 1 else [], len(sides) > len(set(sides))

    def _preference(self, game: Game, move: Move) -> tuple[object, ...]:
        area, _place, number = move.mark or Mark("yellow", 0, 0)
        asked = number == self.pink if area == "pink" else (number == printed.BLUE_MIDDLE) == self.seven
        is_white, lost = move.die == "white", len(dice_lost(game, move.seat, move.die))
        spent = _SLOT_ORDER.index(move.joker), move.bonus == "any"
        saves_white = is_white and area == "pink" and not picks_freely(game, move.seat)
        return not asked, saves_white, -number, lost, is_white, *spent


def picks_freely(game: Game, seat: int) -> bool:
    """Tell whether a seat picks as a group's passive player. No die then costs more than another."""
    return bool(game.active) and seat != game.active and game.player(seat).step == "picking"


def first_selection(game: Game, seat: int) -> Selection:
    """Where only one die can be picked, choosing it would be a wasted tap."""
    dice = fitting_dice(game, seat)
    return Selection(dice.pop()) if len(dice) == 1 else Selection()
