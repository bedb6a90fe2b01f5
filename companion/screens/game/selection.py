"""What a player has tapped so far, and which move each cell then stands for."""

from dataclasses import dataclass
from typing import Literal

from companion.i18n import _
from companion.rules import HALF, Die, Game, IllegalMove, Mark, Move, legal, printed, refusals
from companion.rules.events import Choice, Joker
from companion.screens.game.geometry import Cell, filled, next_cell
from companion.table import words

_SLOT_ORDER = (None, "3", "4", "5", "6", "?")


@dataclass(frozen=True)
class Selection:
    """Unless told otherwise, a cell takes the best number for the cheapest joker or bonus.

    So `pink`, `seven`, `bonus` and a particular `joker` slot are only for those who want something else.
    """

    die: Die | None = None
    joker: Joker | Literal["cheapest"] | None = None
    bonus: Choice | None = None
    pink: int | None = None
    seven: bool = False

    @staticmethod
    def of(move: Move) -> "Selection":
        """Return a selection under which a move is lit."""
        area, number = (move.mark.area, move.mark.number) if move.mark else (None, None)
        seven = (area, number) == ("blue", printed.BLUE_MIDDLE)
        return Selection(move.die, move.joker, move.bonus, number if area == "pink" else None, seven)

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
        sheet, best = game.sheet(seat), sorted(self.moves(game, seat), key=self._preference, reverse=True)
        return {next_cell(sheet, move.mark): move for move in best if move.mark}

    def other_numbers(self, game: Game, seat: int) -> tuple[list[int], bool]:
        """Return the numbers to choose from in pink, and whether blue has a choice between 7 and another."""
        marks = {move.mark for move in self.moves(game, seat) if move.mark}
        pink = sorted(mark.number for mark in marks if mark[:2] == ("pink", HALF))
        sides = [mark.place for mark in marks if mark.area == "blue"]
        return pink if len(pink) > 1 else [], len(sides) > len(set(sides))

    def why_not(self, game: Game, seat: int, cell: Cell) -> str:
        """Say why a cell is not lit."""
        sheet, player = game.sheet(seat), game.player(seat)
        die = self.die or cell.area
        number = cell.at
        if cell.area in ("blue", "pink"):
            if cell.at != next_cell(sheet, Mark(*cell)).at:
                taken = cell in filled(cell.area, sheet.marks(cell.area)) or cell.at <= len(sheet.pink) * (
                    cell.area == "pink"
                )
                order = (
                    _("Blue is filled from the middle outward")
                    if cell.area == "blue"
                    else _("Pink is filled from the left")
                )
                return _("That field is already filled") if taken else order
            number = game.dice.number(die) + (legal.blue_partner(game, die) if cell.area == "blue" else 0)
        mark = Mark(cell.area, cell.place, number)
        if cell.area == "brown":
            mark = Mark("brown", cell.at, printed.BROWN_NUMBERS[cell.at - 1])
        if cell.area not in ("blue", "pink") and (refusal := refusals.against_mark(sheet, mark)):
            return words.reason(refusal)
        if player.matches or player.choices:
            bonus = None if player.matches else self.bonus or player.choices[0]
            move = Move(seat, "bonus" if bonus else "match", mark=mark, bonus=bonus)
        else:
            slot = sheet.jokers[-1] if self.joker == "cheapest" else self.joker
            move = Move(seat, "extra" if player.step == "extras" else "pick", die, mark, slot)
        return refused(game, move) or _("Choose the die first")

    def _preference(self, move: Move) -> tuple[object, ...]:
        area, _place, number = move.mark or Mark("yellow", 0, 0)
        asked = number == self.pink if area == "pink" else (number == printed.BLUE_MIDDLE) == self.seven
        return not asked, move.die == "white", -number, _SLOT_ORDER.index(move.joker), move.bonus == "any"


def first_selection(game: Game, seat: int) -> Selection:
    """Where only one die can be picked, choosing it would be a wasted tap."""
    dice = {move.die for move in game.legal_moves(seat) if move.kind == "pick" and not move.joker}
    return Selection(dice.pop()) if len(dice) == 1 else Selection()


def refused(game: Game, move: Move) -> str | None:
    """Return the engine's reason against a move, in the player's language."""
    try:
        game.play(move)
    except IllegalMove as refusal:
        return words.reason(refusal)
    return None


def why_not_die(game: Game, seat: int, die: Die) -> str:
    """Say why a die can't be chosen."""
    player = game.player(seat)
    move = Move(seat, "extra" if player.step == "extras" else "pick", die)
    refusal = refusals.before_entry(game, move)
    if refusal:
        return words.reason(refusal)
    return _("{die} {number} fits nowhere").format(die=words.colour_name(die), number=game.dice.number(die))


def cost(game: Game, seat: int, die: Die | None) -> tuple[Die, ...]:
    """Return the dice that would go to the platter, and be lost to this turn's later picks."""
    dice = game.dice
    if not die or seat != game.active or game.player(seat).step != "picking" or len(dice.fields) == 2:
        return ()
    return tuple(other for other in dice.hand if dice.number(other) < dice.number(die))
