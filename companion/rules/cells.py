"""The sheet's cells: the printed places that marks fill."""

from functools import lru_cache
from typing import NamedTuple

from companion.rules import areas
from companion.rules.events import Area, Mark
from companion.rules.sheet import Sheet


class Cell(NamedTuple):
    """One printed place on the sheet. `at` is its number in yellow and turquoise, and its field elsewhere."""

    area: Area
    place: int
    at: int

    @property
    def key(self) -> str:
        return f"{self.area}:{self.place}:{self.at}"


def next_cell(sheet: Sheet, mark: Mark) -> Cell:
    """Return the cell that a mark would fill."""
    if mark.area == "blue":
        return Cell("blue", mark.place, len(areas.in_place(sheet.blue, mark.place)) + 1)
    if mark.area == "pink":
        return Cell("pink", mark.place, len(sheet.pink) + 1)
    return Cell("brown", 1, mark.place) if mark.area == "brown" else Cell(*mark)


@lru_cache(maxsize=256)
def filled(area: Area, marks: tuple[Mark, ...]) -> dict[Cell, Mark]:
    """Return an area's filled cells."""
    before = (Sheet(blue=marks[:count], pink=marks[:count]) for count in range(len(marks)))
    return {next_cell(sheet, mark): mark for sheet, mark in zip(before, marks, strict=True)}


def written(cell: Cell, mark: Mark) -> int:
    """Return the number that a mark's cell shows."""
    return areas.pink_written(cell.at, mark) if cell.area == "pink" else mark.number
