"""What can happen in a game, and how the record writes it."""

from typing import Final, Literal, NamedTuple

Area = Literal["yellow", "turquoise", "blue", "brown", "pink"]
Die = Literal["white", Area]
Choice = Literal[Area, "any"]  # a "?", by the area it is for
Action = Literal["reroll", "joker", "extra"]
Bonus = Literal[Choice, Action, "fox"]
Joker = Literal["3", "4", "5", "6", "?"]
MoveKind = Literal["pick", "extra", "match", "bonus", "reroll", "pass", "done"]

AREAS: Final[tuple[Area, ...]] = ("yellow", "turquoise", "blue", "brown", "pink")
DICE: Final[tuple[Die, ...]] = ("white", *AREAS)
NUMBERS: Final = (1, 2, 3, 4, 5, 6)
ROMAN: Final = ("I", "II", "III")
LEFT, RIGHT = 1, 2
HALF, STAR = 1, 2
PLACE_NAMES: Final[dict[Area, tuple[str, ...]]] = {
    "yellow": ROMAN,
    "turquoise": ("1", "2", "3", "4", "5"),
    "blue": ("left", "right"),
    "brown": tuple(str(field) for field in range(1, 13)),
    "pink": ("half", "star"),
}


class Mark(NamedTuple):
    """An entry on the sheet.

    `place` counts from 1: the row in yellow and turquoise, `LEFT` or `RIGHT` in blue, the field in brown,
    `HALF` or `STAR` in pink. `number` is the number entered: the sum in blue, the die's elsewhere.
    """

    area: Area
    place: int
    number: int

    def __str__(self) -> str:
        where = f"{self.area}:{PLACE_NAMES[self.area][self.place - 1]}"
        return where if self.area == "brown" else f"{where}:{self.number}"


class Move(NamedTuple):
    """A decision by the player in a seat, 1-4. A match without a mark gives up the remaining matches."""

    seat: int
    kind: MoveKind
    die: Die | None = None
    mark: Mark | None = None
    joker: Joker | None = None
    bonus: Choice | None = None

    def __str__(self) -> str:
        mark = self.mark or ("none" if self.kind == "match" else None)
        words = (self.seat, self.kind, self.die, self.bonus, mark, self.joker and f"joker={self.joker}")
        return " ".join(str(word) for word in words if word is not None)


class Throw(NamedTuple):
    """The thrown dice with their numbers; in solo's passive throw, nearest the platter first."""

    dice: tuple[tuple[Die, int], ...]

    def __str__(self) -> str:
        return " ".join(["throw", *(f"{die}={number}" for die, number in self.dice)])


Event = Move | Throw
