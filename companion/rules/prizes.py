"""The bonuses printed in the five areas, and how far a sheet is from each."""

from collections.abc import Iterator
from typing import NamedTuple

from companion.rules import printed
from companion.rules.cells import Cell, filled
from companion.rules.events import HALF, NUMBERS, STAR, Area, Bonus
from companion.rules.sheet import Sheet


class Prize(NamedTuple):
    """A printed bonus, with the cells that earn it."""

    bonus: Bonus
    area: Area
    cells: tuple[Cell, ...]

    def missing(self, sheet: Sheet) -> tuple[Cell, ...] | None:
        """Return the cells still to be filled: none once it is earned, and None if it is lost for good."""
        entered = filled(self.area, sheet.marks(self.area))
        cells = tuple(cell for cell in self.cells if cell not in entered)
        if self.area == "brown" and cells and sheet.brown and cells[0].at < sheet.brown[-1].place:
            return None
        if self.area == "pink":
            if self.cells[-1]._replace(place=STAR) in entered:
                return None
            return self.cells[len(sheet.pink) :]  # the fields before it may be starred
        return cells


def _printed() -> Iterator[tuple[Bonus | None, list[Cell]]]:
    for row, bonuses in enumerate(printed.YELLOW_BONUSES, 1):
        for number, bonus in enumerate(bonuses, 1):
            yield bonus, [Cell("yellow", row, number), Cell("yellow", row + 1, number)]
    widths = enumerate(printed.TURQUOISE_TINTED, 1)
    tinted = [Cell("turquoise", row, number) for row, width in widths for number in NUMBERS[:width]]
    for row, bonus in enumerate(printed.TURQUOISE_ROW_BONUSES, 1):
        yield bonus, [cell for cell in tinted if cell.place == row]
    for number, bonus in enumerate(printed.TURQUOISE_COLUMN_BONUSES, 1):
        yield bonus, [cell for cell in tinted if cell.at == number]
    for side, bonuses in printed.BLUE_BONUSES.items():
        for field, bonus in enumerate(bonuses, 1):
            yield bonus, [Cell("blue", side, at) for at in range(1, field + 1)]
    for field, bonus in enumerate(printed.BROWN_BONUSES, 1):
        yield bonus, [Cell("brown", 1, field), Cell("brown", 1, field + 1)]
    for field, bonus in enumerate(printed.PINK_BONUSES, 1):
        yield bonus, [Cell("pink", HALF, at) for at in range(1, field + 1)]


PRIZES = tuple(Prize(bonus, cells[0].area, tuple(cells)) for bonus, cells in _printed() if bonus)
