"""Where everything lies on the sheet, for any size of screen."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from companion.rules import AREAS, HALF, LEFT, RIGHT, STAR, Area, Bonus, printed
from companion.rules.cells import Cell
from companion.rules.events import NUMBERS
from companion.ui.scene.shapes import Rect

_GAP = 3
_NARROW = 500
LEAST_HEIGHT = 250  # of the five areas, so that each field can be read and hit
_LEAST_HEAD = 11  # the printed points above a row
_HIGHEST_ROW = 100  # of an area alone


class Badge(NamedTuple):
    """A printed bonus, earned once all the cells that it `needs` are filled."""

    x: float
    y: float
    bonus: Bonus
    needs: frozenset[Cell]


@dataclass(eq=False)
class SheetMap:
    """The places of everything on a sheet of one size.

    `labels` hold an area's symbol and points, `scales` its printed points. `unit` is 1 at 800x480.
    A sheet that is too low for its `footer`, with the action bars and the score, goes without.
    """

    unit: float
    narrow: bool
    footer: Rect | None
    cards: dict[Area, Rect] = field(default_factory=dict)
    labels: dict[Area, Rect] = field(default_factory=dict)
    scales: dict[Area, Rect] = field(default_factory=dict)
    cells: dict[Cell, Rect] = field(default_factory=dict)
    badges: list[Badge] = field(default_factory=list)
    middles: list[Rect] = field(default_factory=list)  # blue's printed 7
    rare_note: tuple[float, float] | None = None  # where blue's extra points are printed, if there is room

    @cached_property
    def badges_at(self) -> dict[Cell, list[Badge]]:
        """The badges that need each cell."""
        found: dict[Cell, list[Badge]] = {}
        for badge in self.badges:
            for cell in badge.needs:
                found.setdefault(cell, []).append(badge)
        return found

    @property
    def low(self) -> bool:
        """Whether the rows are as tight as on a small phone, or one that lies on its side."""
        return self.unit < 0.78

    @property
    def badge_size(self) -> float:
        return min(22 * self.unit, 17 if self.narrow else 26)

    def tag_height(self, cell: Cell) -> float:
        """Return where a small number is centred on a field's corner, clear of the points printed above."""
        return self.cells[cell].y + (3 if self.low else -1)

    @property
    def drop(self) -> float:
        """How far below a row's lower edge its bonuses are centred."""
        return (4.5 if self.narrow else 6 if self.low else 2.5) * self.unit


def whole_height(width: float) -> float:
    """Return the least height of a sheet with its footer."""
    return LEAST_HEIGHT + _GAP + (38 if width < _NARROW else 26)


@lru_cache(maxsize=32)
def sheet_map(rect: Rect) -> SheetMap:
    """Lay the sheet out in the printed order: yellow and turquoise side by side, then three rows."""
    narrow = rect.w < _NARROW
    height = min(44 if narrow else 34, rect.h - LEAST_HEIGHT - _GAP)
    footer, rest = rect.split_bottom(height, _GAP) if rect.h >= whole_height(rect.w) else (None, rect)
    unit = (rest.h - 3 * _GAP) / 380
    top, rest = rest.split_top(187 * unit, _GAP)
    blue, rest = rest.split_top(60 * unit, _GAP)
    brown, pink = rest.split_top(60 * unit, _GAP)
    yellow, turquoise = top.split_left(top.w * 0.49, _GAP)
    sheet = SheetMap(unit, narrow, footer)
    sheet.cards.update(zip(AREAS, (yellow, turquoise, blue, brown, pink), strict=True))
    for lay_out in (_yellow, _turquoise, _blue, _brown, _pink):
        lay_out(sheet)
    return sheet


@lru_cache(maxsize=16)
def area_map(rect: Rect, area: Area) -> SheetMap:
    """Lay one area out alone, as large as it can be. A long row is broken in two."""
    sheet = SheetMap(min(1.15, rect.h / 187), rect.w < _NARROW / 2, None, {area: rect})
    if area in ("yellow", "turquoise"):
        (_yellow if area == "yellow" else _turquoise)(sheet)
        return sheet
    body, size = _block(sheet, area), sheet.badge_size
    head = sheet.scales[area]
    sheet.scales[area] = head._replace(h=_LEAST_HEAD + 3)
    rows = body.centred(body.w, min(body.h, 2 * _HIGHEST_ROW)).rows(2, 2)
    if area == "pink":
        _pink_fields(sheet, [each for row in rows for each in row._replace(h=row.h - size).columns(6, _GAP)])
        return sheet
    upper, lower = (row.split_top(_LEAST_HEAD + 3)[1].split_bottom(size / 2 + sheet.drop)[1] for row in rows)
    if area == "brown":
        _brown_fields(
            sheet, [each for row in (upper, lower) for each in row.inset(size / 2, 0).columns(6, _GAP)]
        )
    else:
        left, right = upper.columns(7, _GAP), lower.columns(7, _GAP)
        _blue_fields(sheet, left[::-1], right)
        sheet.middles, sheet.rare_note = [left[-1], right[0]], (head.cx, head.cy)
    return sheet


def _block(sheet: SheetMap, area: Area) -> Rect:
    head, body = sheet.cards[area].inset(4, 1).split_top(21 * sheet.unit)
    sheet.labels[area], sheet.scales[area] = head.split_left(62 if sheet.narrow else 70)
    return body


def _strip(sheet: SheetMap, area: Area, head: float, foot: float) -> Rect:
    sheet.labels[area], body = sheet.cards[area].split_left(30 if sheet.narrow else 64 if sheet.low else 40)
    sheet.scales[area], body = body._replace(w=body.w - 4).split_top(head)
    return body._replace(h=body.h - foot)


def _badge(sheet: SheetMap, x: float, y: float, bonus: Bonus | None, *needs: Cell) -> None:
    if bonus:
        sheet.badges.append(Badge(x, y, bonus, frozenset(needs)))


def _yellow(sheet: SheetMap) -> None:
    _, body = _block(sheet, "yellow").split_left(17 if sheet.narrow else 22)
    rows = body._replace(h=body.h - 4).rows(3, 27 * sheet.unit)
    for row, line in enumerate(rows, 1):
        for number, rect in zip(NUMBERS, line.columns(6, _GAP), strict=True):
            sheet.cells[cell := Cell("yellow", row, number)] = rect
            if row < 3:
                bonus, y = printed.YELLOW_BONUSES[row - 1][number - 1], (line.bottom + rows[row].y) / 2
                _badge(sheet, rect.cx, y, bonus, cell, cell._replace(place=row + 1))


def _turquoise(sheet: SheetMap) -> None:
    below, body = _block(sheet, "turquoise").split_bottom(23 * sheet.unit)
    beside, body = body.split_right(sheet.badge_size + 2, 1)
    for index, rect in enumerate(body.grid(6, 5, 2)):
        sheet.cells[Cell("turquoise", index // 6 + 1, index % 6 + 1)] = rect
    tinted = [
        Cell("turquoise", row, n) for row, w in enumerate(printed.TURQUOISE_TINTED, 1) for n in NUMBERS[:w]
    ]
    for row, bonus in enumerate(printed.TURQUOISE_ROW_BONUSES, 1):
        needs = [cell for cell in tinted if cell.place == row]
        _badge(sheet, beside.cx + 1, sheet.cells[needs[0]].cy, bonus, *needs)
    for number, bonus in enumerate(printed.TURQUOISE_COLUMN_BONUSES, 1):
        needs = [cell for cell in tinted if cell.at == number]
        _badge(sheet, sheet.cells[needs[0]].cx, below.cy, bonus, *needs)


def _blue(sheet: SheetMap) -> None:
    rects = _strip(sheet, "blue", max(_LEAST_HEAD, 15 * sheet.unit), 13 * sheet.unit).columns(13, _GAP)
    _blue_fields(sheet, rects[6::-1], rects[6:])
    sheet.middles = [middle := rects[6]]
    if not sheet.low:  # a tap on the area's symbol tells it too
        sheet.rare_note = middle.cx, (middle.bottom + sheet.cards["blue"].bottom) / 2


def _blue_fields(sheet: SheetMap, left: list[Rect], right: list[Rect]) -> None:
    """Each side's places begin with the middle."""
    for side, rects in ((LEFT, left), (RIGHT, right)):
        for index, bonus in enumerate(printed.BLUE_BONUSES[side], 1):
            sheet.cells[cell := Cell("blue", side, index)] = rect = rects[index]
            _badge(sheet, rect.cx, rect.bottom + sheet.drop, bonus, cell)


def _brown(sheet: SheetMap) -> None:
    strip = _strip(sheet, "brown", max(_LEAST_HEAD, 15 * sheet.unit), 13 * sheet.unit)
    _brown_fields(sheet, strip.columns(12, _GAP))


def _brown_fields(sheet: SheetMap, rects: list[Rect]) -> None:
    for index, rect in enumerate(rects, 1):
        sheet.cells[cell := Cell("brown", 1, index)] = rect
        if index < 12:
            bonus, y = printed.BROWN_BONUSES[index - 1], rect.bottom + sheet.drop
            _badge(sheet, rect.right + _GAP / 2, y, bonus, cell, cell._replace(at=index + 1))


def _pink(sheet: SheetMap) -> None:
    _pink_fields(sheet, _strip(sheet, "pink", 2 * sheet.unit, sheet.badge_size - 3.5).columns(12, _GAP))


def _pink_fields(sheet: SheetMap, columns: list[Rect]) -> None:
    """They are only half as high as other fields, so their bonuses hang lower, clear of the numbers."""
    for index, column in enumerate(columns, 1):
        star, half = column.split_top(max(16, column.h * 0.42), 2)
        sheet.cells[cell := Cell("pink", HALF, index)] = half
        _badge(sheet, half.cx, half.bottom + sheet.badge_size / 2 - 1, printed.PINK_BONUSES[index - 1], cell)
        if printed.PINK_STARS[index - 1]:
            sheet.cells[Cell("pink", STAR, index)] = star
