"""The five areas: what each can take next, what an entry earns, and what it scores."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from companion.rules import printed
from companion.rules.events import HALF, LEFT, NUMBERS, RIGHT, STAR, Area, Bonus, Mark

Marks = tuple[Mark, ...]


@lru_cache(maxsize=512)
def free_marks(area: Area, marks: Marks) -> Mapping[int, Marks]:
    """Return all that an area can take next, by number."""
    free: dict[int, Marks] = {}
    for mark in _RULES[area].free(marks):
        free[mark.number] = (*free.get(mark.number, ()), mark)
    return free


@lru_cache(maxsize=1024)
def with_mark(marks: Marks, mark: Mark) -> tuple[Marks, tuple[Bonus, ...]]:
    """Return an area's marks with one more, and the bonuses that this earns."""
    after = tuple(sorted((*marks, mark))) if mark.area in ("yellow", "turquoise") else (*marks, mark)
    return after, tuple(bonus for bonus in _RULES[mark.area].earned(marks, mark) if bonus)


@lru_cache(maxsize=512)
def score(area: Area, marks: Marks) -> int:
    """Return an area's points."""
    return _RULES[area].score(marks)


def in_place(marks: Marks, place: int) -> list[int]:
    """Return the numbers in one row, or on one side of blue from the middle outward."""
    return [mark.number for mark in marks if mark.place == place]


def pink_written(field: int, mark: Mark) -> int:
    """Return what a pink mark puts into a field, 1-12."""
    return (mark.number + 1) // 2 if mark.place == HALF else mark.number * printed.PINK_STARS[field - 1]


def blue_next(marks: Marks, side: int) -> tuple[int, ...]:
    """Return the numbers that may be written next on a side of blue."""
    written = in_place(marks, side)
    if len(written) == len(printed.BLUE_BONUSES[side]):
        return ()
    last = written[-1] if written else printed.BLUE_MIDDLE
    step = last - 1 if side == LEFT else last + 1
    return tuple(number for number in (step, printed.BLUE_MIDDLE) if 2 <= number <= 12 and number != last)


def _cells(area: Area, rows: int) -> Callable[[Marks], Iterator[Mark]]:
    cells = [Mark(area, row, number) for row in range(1, rows + 1) for number in NUMBERS]

    def free(marks: Marks) -> Iterator[Mark]:
        crossed = set(marks)
        return (cell for cell in cells if cell not in crossed)

    return free


def _rows(points: tuple[int, ...]) -> Callable[[Marks], int]:
    def total(marks: Marks) -> int:
        rows = [mark.place for mark in marks]
        return sum(points[rows.count(row)] for row in set(rows))

    return total


def _yellow_earned(marks: Marks, mark: Mark) -> Iterator[Bonus | None]:
    for row in (mark.place - 1, mark.place + 1):
        if Mark("yellow", row, mark.number) in marks:
            yield printed.YELLOW_BONUSES[min(row, mark.place) - 1][mark.number - 1]


def _turquoise_earned(marks: Marks, mark: Mark) -> Iterator[Bonus | None]:
    tinted = printed.TURQUOISE_TINTED
    if mark.number > tinted[mark.place - 1]:
        return
    crossed = [cell for cell in (*marks, mark) if cell.number <= tinted[cell.place - 1]]
    if sum(cell.place == mark.place for cell in crossed) == tinted[mark.place - 1]:
        yield printed.TURQUOISE_ROW_BONUSES[mark.place - 1]
    if sum(cell.number == mark.number for cell in crossed) == sum(width >= mark.number for width in tinted):
        yield printed.TURQUOISE_COLUMN_BONUSES[mark.number - 1]


def _blue_free(marks: Marks) -> Iterator[Mark]:
    return (Mark("blue", side, number) for side in (LEFT, RIGHT) for number in blue_next(marks, side))


def _blue_earned(marks: Marks, mark: Mark) -> Iterator[Bonus | None]:
    yield printed.BLUE_BONUSES[mark.place][len(in_place(marks, mark.place))]


def _blue_score(marks: Marks) -> int:
    sides = sum(printed.BLUE_POINTS[len(in_place(marks, side))] for side in (LEFT, RIGHT))
    return sides + printed.BLUE_RARE_POINTS * sum(mark.number in printed.BLUE_RARE for mark in marks)


def _brown_free(marks: Marks) -> Iterator[Mark]:
    last = marks[-1].place if marks else 0
    return (Mark("brown", field, n) for field, n in enumerate(printed.BROWN_NUMBERS[last:], last + 1))


def _brown_earned(marks: Marks, mark: Mark) -> Iterator[Bonus | None]:
    if marks and marks[-1].place == mark.place - 1:
        yield printed.BROWN_BONUSES[mark.place - 2]


def _pink_free(marks: Marks) -> Iterator[Mark]:
    if len(marks) < len(printed.PINK_STARS):
        choices = (HALF, STAR) if printed.PINK_STARS[len(marks)] else (HALF,)
        yield from (Mark("pink", choice, number) for choice in choices for number in NUMBERS)


def _pink_earned(marks: Marks, mark: Mark) -> Iterator[Bonus | None]:
    if mark.place == HALF:
        yield printed.PINK_BONUSES[len(marks)]


def _pink_score(marks: Marks) -> int:
    return sum(pink_written(field, mark) for field, mark in enumerate(marks, 1))


class _Rules(NamedTuple):
    free: Callable[[Marks], Iterator[Mark]]
    earned: Callable[[Marks, Mark], Iterator[Bonus | None]]
    score: Callable[[Marks], int]


_RULES: dict[Area, _Rules] = {
    "yellow": _Rules(_cells("yellow", 3), _yellow_earned, _rows(printed.YELLOW_POINTS)),
    "turquoise": _Rules(_cells("turquoise", 5), _turquoise_earned, _rows(printed.TURQUOISE_POINTS)),
    "blue": _Rules(_blue_free, _blue_earned, _blue_score),
    "brown": _Rules(_brown_free, _brown_earned, lambda marks: printed.BROWN_POINTS[len(marks)]),
    "pink": _Rules(_pink_free, _pink_earned, _pink_score),
}
