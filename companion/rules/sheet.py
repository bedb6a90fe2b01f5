"""One player's score sheet."""

from bisect import bisect_right
from collections.abc import Mapping
from typing import NamedTuple

from companion.rules import areas, printed
from companion.rules.areas import Marks
from companion.rules.events import AREAS, Action, Area, Bonus, Joker, Mark


class Sheet(NamedTuple):
    """One player's score sheet.

    Blue, brown and pink hold their marks in the order of entry; yellow and turquoise hold them sorted.
    Of a sheet on paper, only its areas' `given` points and its foxes are known, and only at the end.
    """

    yellow: Marks = ()
    turquoise: Marks = ()
    blue: Marks = ()
    brown: Marks = ()
    pink: Marks = ()
    foxes: int = 0
    rerolls_unlocked: int = 0
    jokers_unlocked: int = 0
    extras_unlocked: int = 0
    rerolls_spent: int = 0
    jokers_spent: tuple[Joker, ...] = ()
    extras_spent: int = 0
    given: tuple[int, ...] = ()

    def marks(self, area: Area) -> Marks:
        """Return what is entered in an area."""
        marks: Marks = getattr(self, area)
        return marks

    def score(self, area: Area) -> int:
        """Return an area's points."""
        return self.given[AREAS.index(area)] if self.given else areas.score(area, self.marks(area))

    def unlocked(self, action: Action) -> int:
        """Return how many slots of an action's bar are unlocked, spent or not."""
        count: int = getattr(self, f"{action}s_unlocked")
        return count

    @property
    def scores(self) -> tuple[int, ...]:
        """The five areas' points, in the sheet's order."""
        return self.given or tuple(map(areas.score, AREAS, self))  # the areas are its first fields

    @property
    def total(self) -> int:
        """The five areas, plus the lowest once for each fox."""
        scores = self.scores
        return sum(scores) + self.foxes * min(scores)

    @property
    def rank(self) -> int:
        """The solo rank of this total, 0-10."""
        return rank_of(self.total)

    @property
    def rerolls(self) -> int:
        """How many re-rolls can be spent."""
        return self.rerolls_unlocked - self.rerolls_spent

    @property
    def extras(self) -> int:
        """How many extra dice can be spent."""
        return self.extras_unlocked - self.extras_spent

    @property
    def jokers(self) -> tuple[Joker, ...]:
        """The joker slots that can be spent."""
        slots = list(printed.JOKER_SLOTS[: self.jokers_unlocked])
        for slot in self.jokers_spent:
            slots.remove(slot)
        return tuple(slots)


def rank_of(total: int) -> int:
    """Return the solo rank of a total, 0-10."""
    return bisect_right(printed.RANKS, total) - 1


def free(sheet: Sheet, area: Area) -> Mapping[int, Marks]:
    """Return all that an area can take next, by number."""
    return areas.free_marks(area, sheet.marks(area))


def enter(sheet: Sheet, mark: Mark, bar_bonus: int) -> tuple[Sheet, tuple[Bonus, ...]]:
    """Return the sheet with a free mark entered, and every bonus that this earns."""
    marks, bonuses = areas.with_mark(sheet.marks(mark.area), mark)
    after = _with(sheet, mark.area, marks)
    return credit(after, bonuses, bar_bonus) if bonuses else (after, ())


def credit(sheet: Sheet, bonuses: tuple[Bonus, ...], bar_bonus: int) -> tuple[Sheet, tuple[Bonus, ...]]:
    """Credit actions and foxes. Also return the bonuses: with the bars' own, without any that overflow."""
    queue, earned = list(bonuses), []
    for bonus in queue:
        if bonus == "fox":
            sheet = sheet._replace(foxes=sheet.foxes + 1)
        elif bonus == "reroll" or bonus == "joker" or bonus == "extra":
            slot = sheet.unlocked(bonus) + 1
            if slot > printed.BAR_SLOTS:
                continue
            sheet = _with(sheet, f"{bonus}s_unlocked", slot)
            if slot == bar_bonus:
                queue.append(printed.BAR_BONUSES[bonus])
        earned.append(bonus)
    return sheet, tuple(earned)


def _with(sheet: Sheet, field: str, value: Marks | int) -> Sheet:
    at = Sheet._fields.index(field)
    return tuple.__new__(Sheet, (*sheet[:at], value, *sheet[at + 1 :]))  # the coach does this the most
