"""Live reading: waits for stillness, lets fresh frames agree, and notices a new throw."""

from __future__ import annotations

import math
import threading
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from vision.motion import Glance, OldThrow
from vision.reader import Reader
from vision.reading import COLOURS, Picture, Problem, Reading, Sight, Trouble

AGREEING, _MOST_FRAMES = 3, 6
_RETRY_SECONDS = 2.0
# These can pass with too little change to count as movement.
_PASSING = {Trouble.DARK, Trouble.BLURRED}


class Watcher:
    """Feed it every frame from one thread. `expect` and `taken` may come from any, and return at once."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self._lock = threading.Lock()
        self._wishes: tuple[tuple[str, ...] | None, Picture | None] = (None, None)  # awaited; newly taken
        self._awaited: tuple[str, ...] | None = None
        self._profile = reader.profile
        self._anchor: Glance | None = None  # the first frame since the last movement
        self._readings: list[tuple[Picture, Reading]] = []
        self._sight: Sight | None = None
        self._last_read: Picture | None = None
        self._old: OldThrow | None = None
        self._unmoved = False
        self._at = self._read_at = -math.inf

    def expect(self, colours: Iterable[str] | None) -> None:
        """Name the awaited dice. With None or none, all dice are read."""
        with self._lock:
            self._wishes = (tuple(colours or ()) or None, self._wishes[1])

    def taken(self) -> None:
        """Note that the throw now lying there was recorded."""
        with self._lock:
            sight = self._sight
            if sight is not None:
                lying = sight.picture if sight.still or self._last_read is None else self._last_read
                self._wishes = (self._wishes[0], lying)

    def feed(self, picture: Picture, at: float) -> Sight:
        """Take a frame and its time in seconds. While nothing changes, the very same sight is returned."""
        self._follow_wishes()
        fresh, self._at = at != self._at, at
        anchor, sight = self._anchor, self._sight
        if anchor is None or sight is None or not _identical(picture, anchor.picture):
            glance = Glance.at(picture, self._profile)
            if anchor is None or sight is None or glance.differs_from(anchor):
                self._anchor, self._readings = glance, []
                if self._old:
                    self._old.watch(glance)
                return self._show(Sight(False, None, picture, self._unmoved))
        if not fresh or (sight.reading is not None and not self._worth_retrying(sight.reading, at)):
            return sight
        if not self._readings and not sight.still:
            self._read(anchor.picture)  # the dice already lay like this one frame ago
        self._read(picture)
        agreed = _agreed([reading for _, reading in self._readings])
        if agreed is None:
            return sight if sight.still else self._show(Sight(True, None, picture, self._unmoved))
        self._readings, self._read_at, self._last_read = [], at, picture
        if sight.reading is not None and sight.reading.problems == agreed.problems:
            return sight
        self._unmoved = self._old is not None and self._old.still_lies(agreed)
        return self._show(Sight(True, agreed, picture, self._unmoved))

    def _show(self, sight: Sight) -> Sight:
        self._sight = sight
        return sight

    def _follow_wishes(self) -> None:
        with self._lock:
            (awaited, taken), self._wishes = self._wishes, (self._wishes[0], None)
        profile = self.reader.profile
        if profile is not self._profile:
            self._profile, self._anchor = profile, None
        if taken is not None:
            self._old = OldThrow(Glance.at(taken, profile), self.reader.read(taken, COLOURS).dice, profile)
            self._unmoved = True
            self._sight = self._sight and replace(self._sight, unmoved=True)
        if set(awaited or ()) != set(self._awaited or ()):
            self._awaited, self._readings = awaited, []
            self._sight = self._sight and replace(self._sight, reading=None)

    def _worth_retrying(self, reading: Reading, at: float) -> bool:
        return at - self._read_at > _RETRY_SECONDS and any(
            problem.kind in _PASSING for problem in reading.problems
        )

    def _read(self, picture: Picture) -> None:
        if self._readings and _identical(picture, self._readings[-1][0]):
            self._readings.append(self._readings[-1])
        else:
            self._readings.append((picture, self.reader.read(picture, self._awaited)))


def _identical(picture: Picture, other: Picture) -> bool:
    """A camera may refill one buffer, so only a read-only picture is known not to have changed."""
    return picture is other and not picture.flags.writeable


def _numbers(reading: Reading) -> Counter[tuple[str | None, int]]:
    return Counter((die.colour, die.value) for die in reading.dice)


def _agreed(readings: Sequence[Reading]) -> Reading | None:
    """Return what the frames agree on, or None while more frames may settle it."""
    if len(readings) < AGREEING:
        return None
    last = readings[-1]
    steady = _numbers(last)
    for reading in readings:
        steady &= _numbers(reading)
    if all(_numbers(reading) == _numbers(last) for reading in readings[-AGREEING:]):
        middle = sorted(readings[-AGREEING:], key=lambda reading: len(reading.problems))[AGREEING // 2]
        if steady == _numbers(last) or all(reading.sure for reading in readings[-AGREEING:]):
            return middle
    if len(readings) < _MOST_FRAMES:
        return None
    dice, problems = [], list(last.problems)
    for die in last.dice:
        if (die.colour, die.value) not in steady:
            others = [
                seen.value for reading in readings for seen in reading.dice if seen.colour == die.colour
            ]
            die = replace(die, sure=False, likely=tuple(dict.fromkeys([die.value, *others, *die.likely]))[:3])
            problems.append(Problem(Trouble.DOUBTFUL_NUMBER, die.colour))
        dice.append(die)
    return Reading(tuple(dice), tuple(dict.fromkeys(problems)) or (Problem(Trouble.DOUBTFUL_NUMBER),))
