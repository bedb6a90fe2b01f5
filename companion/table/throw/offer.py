"""What the camera's reading amounts to as a throw. Pure."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from math import hypot
from typing import Literal, NamedTuple

from companion.rules import Die
from vision.reading import Problem, SeenDie, Sight, Trouble

Status = Literal["waiting", "rolling", "unmoved", "trouble", "doubt", "ready"]
_SAME_PLACE = 0.25  # of a die's edge: further than a reading trembles, and nearer than any throw lands


class Answer(NamedTuple):
    """The number that the player gave a doubtful die, and how the dice lay then."""

    number: int
    lying: Mapping[Die, SeenDie]


@dataclass(frozen=True)
class Offer:
    """The camera's offer for the next throw: its numbers, and what stands in their way."""

    dice: tuple[Die, ...]  # those to be thrown
    sight: Sight | None
    unmoved: bool  # some of them still lie from the last throw
    answers: Mapping[Die, Answer]
    asked: bool  # a press is owed the reason why there is no throw
    waived: bool  # the player has overruled what is wrong with the whole picture

    @cached_property
    def seen(self) -> dict[Die, SeenDie]:
        """The dice to be thrown, as far as they are in sight."""
        return by_colour(self.sight, self.dice)

    @property
    def troubles(self) -> list[Problem]:
        """The problems that are not about one of the dice to be thrown."""
        return [problem for problem in self._problems if problem.colour not in self.dice]

    @cached_property
    def status(self) -> Status:
        if self.sight is None or self.sight.reading is None:
            return "rolling" if self.sight and not self.sight.unmoved else "waiting"
        if not self.waived:
            if self.unmoved and self.seen:
                return "unmoved" if self.asked else "waiting"
            if not self.seen and not self.asked and (self.unmoved or not self.troubles):
                return "waiting"
            if self.troubles or not self.seen:
                return "trouble"
        return "doubt" if self.doubtful else "ready"

    @property
    def problem(self) -> Problem | None:
        """What stands in the way of the throw."""
        if self.status == "trouble":
            return next(iter(self.troubles), Problem(Trouble.MISSING))
        if self.status != "doubt":
            return None
        die = self.doubtful[0]
        vague = Problem(Trouble.DOUBTFUL_NUMBER if die in self.seen else Trouble.MISSING, die)
        return next((problem for problem in self._problems if problem.colour == die), vague)

    @property
    def doubtful(self) -> list[Die]:
        """The dice whose numbers the player has yet to settle."""
        named = {problem.colour for problem in self._problems}
        sure = {die for die, seen in self.seen.items() if seen.sure and die not in named}
        return [die for die in self.dice if die not in sure and die not in self._answered]

    @property
    def numbers(self) -> dict[Die, int]:
        if self.status in ("waiting", "rolling"):
            return {}
        return {die: seen.value for die, seen in self.seen.items()} | self._answered

    @property
    def _problems(self) -> tuple[Problem, ...]:
        return self.sight.reading.problems if self.sight and self.sight.reading else ()

    @property
    def _answered(self) -> dict[Die, int]:
        return {die: answer.number for die, answer in self.answers.items() if self._holds(die, answer)}

    def _holds(self, die: Die, answer: Answer) -> bool:
        """An answer holds while its die lies as it did; for a die out of sight, while the others do."""
        if die in answer.lying:
            return die in self.seen and lie_alike({die: answer.lying[die]}, self.seen)
        return die not in self.seen and lie_alike(answer.lying, self.seen)


def by_colour(sight: Sight | None, dice: tuple[Die, ...]) -> dict[Die, SeenDie]:
    """Return those of some dice that a sight has read."""
    seen = {die.colour: die for die in sight.reading.dice} if sight and sight.reading else {}
    return {die: seen[die] for die in dice if die in seen}


def lie_alike(then: Mapping[Die, SeenDie], now: Mapping[Die, SeenDie]) -> bool:
    """Tell whether the dice that are in both readings have kept their numbers and places."""
    pairs = ((then[die], now[die]) for die in then.keys() & now.keys())
    return all(a.value == b.value and hypot(a.x - b.x, a.y - b.y) < _SAME_PLACE * b.size for a, b in pairs)


def outdates(live: Sight, waived: Sight, dice: tuple[Die, ...]) -> bool:
    """Tell whether the camera now has a settled reading of its own, or sees the dice lie otherwise."""
    if live.reading is not None:
        return live.reading is not waived.reading
    return not lie_alike(by_colour(waived, dice), by_colour(live.provisional, dice))
