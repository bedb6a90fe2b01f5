"""What the readings of several frames agree on."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from vision.reading import Problem, Reading, SeenDie, Trouble

AGREEING, MOST_FRAMES = 3, 6


def agreed(readings: Sequence[Reading], final: bool, by_colour: bool) -> Reading | None:
    """Return what the frames agree on. While more frames may settle it, that is None, unless `final`.

    Without `by_colour`, a die's colour is only the nearest name, and may waver.
    """
    if len(readings) < AGREEING:
        return None
    last, latest = readings[-1], readings[-AGREEING:]
    if all(same_dice(reading, last, by_colour) for reading in latest):
        never_otherwise = all(_twin(die, reading, by_colour) for die in last.dice for reading in readings)
        if never_otherwise or all(reading.sure for reading in latest):
            return sorted(latest, key=lambda reading: len(reading.problems))[AGREEING // 2]
    if not final:
        return None
    usual = max(
        reversed(readings), key=lambda one: sum(same_dice(one, other, by_colour) for other in readings)
    )
    dice, problems = [], list(usual.problems)
    for die in usual.dice:
        if not all(_twin(die, reading, by_colour) for reading in readings):
            others = [seen.value for reading in readings for seen in reading.dice if _same_place(die, seen)]
            die = replace(die, sure=False, likely=tuple(dict.fromkeys([die.value, *others, *die.likely]))[:3])
            problems.append(Problem(Trouble.DOUBTFUL_NUMBER, die.colour))
        dice.append(die)
    return Reading(tuple(dice), tuple(dict.fromkeys(problems)) or (Problem(Trouble.DOUBTFUL_NUMBER),))


def same_dice(one: Reading, other: Reading, by_colour: bool) -> bool:
    """Whether two readings have the same dice, with the same numbers."""
    return len(one.dice) == len(other.dice) and all(_twin(die, other, by_colour) for die in one.dice)


def _twin(die: SeenDie, reading: Reading, by_colour: bool) -> bool:
    return any(
        seen.value == die.value and (seen.colour == die.colour or not by_colour) and _same_place(die, seen)
        for seen in reading.dice
    )


def _same_place(die: SeenDie, other: SeenDie) -> bool:
    """Generous, since the camera may drift between the frames, but no two dice are this near."""
    return math.hypot(die.x - other.x, die.y - other.y) < 0.8 * die.size
