"""The two states of a watched tray: the dice are settling, or a reading of them stands."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from vision.agreement import AGREEING, MOST_FRAMES, agreed, same_dice
from vision.motion import Glance
from vision.reading import Reading, SeenDie, Trouble
from vision.tracking import Tracker

# Times are in seconds, by the frames' clock.
_APART = 0.049  # between frames that are read: a die can hang on an edge for a few fast frames
_MOST_TIME = 0.6  # for frames to agree, so that a slow machine answers within a second too
_RESTLESS = 0.4  # of movement in the tray, after which the dice are looked for in spite of it
_LOOK_EVERY = 0.25  # while that goes on: reading every frame would make a slow machine fall behind
_LOOK_SOON = 0.1  # instead, once dice are in sight
_LONG_REST = 0.3  # for dice to count as still amid movement, if more of them may be coming
# A doubt is looked at again after these pauses. Asking for ever would let a wrong number slip through.
_RETRIES = (0.1, 0.2, 0.4, 0.8)
_RETRY_PASSING = 2.0
_DRIFT = 0.3  # in die edges: dice that the camera has carried further are read afresh

_PASSING = {Trouble.DARK, Trouble.HAND, Trouble.BLURRED}  # these can pass with next to no movement
_OF_THE_PICTURE = {*_PASSING, Trouble.CAMERA_MOVED}
_LASTING = {Trouble.COCKED, Trouble.STACKED}  # a frame that misses these is wrong, not better


@dataclass(frozen=True)
class Stir:
    """What has happened since the last frame, apart from the camera's own doing."""

    anywhere: bool = False
    in_tray: bool = False
    rolling: bool = False  # something in the tray that may be a die
    hand: bool = False  # told only where the reader, with no picture of the empty tray, may overlook it


@dataclass(eq=False)
class Sample:
    """A frame that was read."""

    glance: Glance
    reading: Reading

    @cached_property
    def tracker(self) -> Tracker:
        return Tracker(self.glance, self.reading.dice)

    def moved(self, glance: Glance) -> list[SeenDie]:
        """Return the dice that no longer lie as they did."""
        return [] if glance.is_same(self.glance) else self.tracker.moved(glance)


@dataclass(frozen=True)
class Search:
    """What is looked for. `counted` says that the dice are known, and `by_colour` that colours are exact."""

    read: Callable[[Glance], Sample]
    counted: bool
    by_colour: bool

    def is_complete(self, reading: Reading) -> bool:
        """Whether no further die can belong to this throw."""
        return self.counted and not _lacks_dice(reading)

    def is_disturbed(self, reading: Reading, stir: Stir) -> bool:
        """Whether what moves may bring or hide a die of this throw."""
        return (stir.rolling and not self.is_complete(reading)) or (stir.in_tray and _lacks_dice(reading))


class Settling:
    """Collects frames in which the dice lie alike, until they agree. `latest` is the last one read."""

    def __init__(self, search: Search, at: float, still: bool = False) -> None:
        self.still = still
        self.latest: Sample | None = None
        self._search = search
        self._samples: list[Sample] = []
        self._stirred_at, self._next_look = -math.inf if still else at, at + _RESTLESS

    def see(self, glance: Glance, last: Glance, stir: Stir) -> Sample | None:
        """Take the frame after `last`, and return the reading once frames agree on one."""
        self.still = not stir.in_tray
        if stir.in_tray:
            self._stirred_at = glance.at
        if not self._samples and self.still:
            self._read(last)  # the dice already lay like this one frame ago
        elif not self._samples and glance.at >= self._next_look:
            self._read(glance)
            return None
        if not self._samples or not self._lie_still(glance, stir):
            self.still, self._samples = False, []
            return None
        if not _is_due(glance, self._samples[-1]):
            return None
        self._read(glance)
        return self._agreed()

    def _read(self, glance: Glance) -> None:
        self.latest = self._search.read(glance)
        self._samples = [*self._samples, self.latest][-MOST_FRAMES:]
        self._next_look = glance.at + (_LOOK_SOON if self.latest.reading.dice else _LOOK_EVERY)

    @property
    def _calm(self) -> bool:
        return self._stirred_at <= self._samples[0].glance.at

    def _lie_still(self, glance: Glance, stir: Stir) -> bool:
        """Whether the sampled dice lie as they did, and no other may be on its way."""
        if self._search.is_disturbed(self._samples[-1].reading, stir):
            return False
        # A stain that passes for a doubtful die is too faint to be followed.
        return not any(
            die.sure or not self._calm for sample in self._samples[-2:] for die in sample.moved(glance)
        )

    def _agreed(self) -> Sample | None:
        samples = self._samples
        lasted = samples[-1].glance.at - samples[0].glance.at
        final = len(samples) == MOST_FRAMES or lasted >= _MOST_TIME
        reading = agreed([sample.reading for sample in samples], final, self._search.by_colour)
        if reading is None:
            return None
        patient = final or lasted >= _LONG_REST
        return (
            _with(reading, samples)
            if self._calm or patient or (reading.sure and self._search.counted)
            else None
        )


class Standing:
    """Keeps a reading while its dice lie still. `sample` is the latest frame that was read to show it."""

    def __init__(self, search: Search, sample: Sample) -> None:
        self.sample, self._reading, self._search = sample, sample.reading, search
        self._stale = False  # something has changed since that frame
        self._checked_at, self._tried_at, self._tries = -math.inf, sample.glance.at, 0
        self._better: list[Sample] = []

    def holds(self, glance: Glance, stir: Stir) -> bool:
        """Whether the reading still stands. The frame is read only if something around the dice changed."""
        if stir.hand or self._search.is_disturbed(self._reading, stir):
            return False
        if glance.is_same(self.sample.glance):
            return True
        if any(die.sure or stir.in_tray for die in self.sample.moved(glance)):
            return False
        tracker = self.sample.tracker
        # A missing die may turn up anywhere, if the tray was pushed further than it can be followed.
        complete = self._search.is_complete(self._reading)
        self._stale |= stir.in_tray or (stir.anywhere and not complete) or tracker.drift > _DRIFT
        if tracker.altered or (self._stale and glance.at >= self._checked_at + _LOOK_EVERY):
            return self._reads_alike(glance)
        return True

    def improved(self, glance: Glance) -> Sample | None:
        """Return a reading with fewer doubts, once several frames in a row agree on one."""
        if not (_is_due(glance, self._better[-1]) if self._better else self._worth_a_try(glance.at)):
            return None
        self._tries, self._tried_at = self._tries + (not self._better), glance.at
        samples, self._better = [*self._better, self._search.read(glance)], []
        if len(samples[-1].reading.problems) >= len(self._reading.problems):
            return None
        if len(samples) < AGREEING:
            self._better = samples
            return None
        reading = agreed([sample.reading for sample in samples], False, self._search.by_colour)
        return _with(reading, samples) if reading else None

    def _reads_alike(self, glance: Glance) -> bool:
        sample = self._search.read(glance)
        same = same_dice(sample.reading, Reading(self.sample.tracker.dice), self._search.by_colour)
        if not same or (_kinds(sample.reading) ^ _kinds(self._reading)) & _OF_THE_PICTURE:
            return False
        self.sample, self._stale, self._checked_at, self._tries = sample, False, glance.at, 0
        return True

    def _worth_a_try(self, at: float) -> bool:
        kinds, waited = _kinds(self._reading), at - self._tried_at
        if kinds and self._reading.dice and not kinds & _LASTING and self._tries < len(_RETRIES):
            return waited > _RETRIES[self._tries]
        return bool(kinds & _PASSING) and waited > _RETRY_PASSING


def _is_due(glance: Glance, sample: Sample) -> bool:
    """Whether a frame adds to an earlier one. A drawn picture that is shown again is known to be still."""
    return glance.at - sample.glance.at >= _APART or glance.is_same(sample.glance)


def _with(reading: Reading, samples: list[Sample]) -> Sample:
    """Return an agreed reading with the frame that its dice's places come from."""
    places = {(die.x, die.y) for die in reading.dice}
    own = (s for s in reversed(samples) if places <= {(die.x, die.y) for die in s.reading.dice})
    return Sample(next(own).glance, reading)


def _lacks_dice(reading: Reading) -> bool:
    return Trouble.MISSING in _kinds(reading)


def _kinds(reading: Reading) -> set[Trouble]:
    return {problem.kind for problem in reading.problems}
