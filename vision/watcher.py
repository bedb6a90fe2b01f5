"""Live reading: waits for the dice to lie still, lets fresh frames agree, and notices a new throw."""

from __future__ import annotations

import threading
from collections.abc import Iterable
from dataclasses import replace

from vision.agreement import AGREEING
from vision.floor import Floor
from vision.motion import Glance
from vision.old_throw import OldThrow
from vision.reader import Reader
from vision.reading import COLOURS, Picture, Problem, Reading, SeenDie, Sight, Trouble
from vision.stillness import Sample, Search, Settling, Standing, Stir

__all__ = ["AGREEING", "Watcher"]


class Watcher:
    """Turns a camera's frames into sights.

    Feed it every frame from one thread. `expect` and `taken` may come from any, and return at once.
    """

    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self._lock = threading.Lock()
        self._wishes: tuple[tuple[str, ...] | None, Sample | None] = (None, None)  # awaited; newly taken
        self._awaited: tuple[str, ...] | None = None
        self._profile = reader.profile
        self._view: _View | None = None
        self._state: Settling | Standing = Settling(self._search, 0)
        self._sight: Sight | None = None
        self._lying: Sample | None = None  # the frame that `taken` would mean
        self._last_read: Sample | None = None
        self._old: OldThrow | None = None
        self._unmoved = False

    def expect(self, colours: Iterable[str] | None) -> None:
        """Name the awaited dice. With None or none, all dice are read."""
        with self._lock:
            self._wishes = (tuple(colours or ()) or None, self._wishes[1])

    def taken(self) -> None:
        """Note that the throw now lying there was recorded."""
        with self._lock:
            self._wishes = (self._wishes[0], self._lying)

    def feed(self, picture: Picture, at: float) -> Sight:
        """Take a frame and its time in seconds. While nothing changes, the very same sight is returned."""
        self._follow_wishes()
        view, sight = self._view, self._sight
        if view is None or sight is None or not view.goes_on_with(picture, at):
            glance = Glance(picture, at, self._profile).keep()
            self._view = _View(glance, Floor(glance, (), self._profile))
            self._lying = self._lying or Sample(glance, Reading())
            return self._unsettle(glance)
        last = view.last
        glance = last.again(at) if last.shows(picture) else Glance(picture, at, self._profile)
        stir = view.stir(glance)
        if stir.anywhere and self._old:
            self._old.watch(glance)
        if at == last.at and not stir.in_tray:  # a frame that is fed again proves nothing
            return sight
        if isinstance(self._state, Settling):
            return self._settle(self._state, sight, glance.keep(), last.keep(), stir)
        return self._keep_up(self._state, sight, glance, stir)

    def _settle(self, settling: Settling, sight: Sight, glance: Glance, last: Glance, stir: Stir) -> Sight:
        before = settling.latest
        if sample := settling.see(glance, last, stir):
            return self._stand(sample)
        latest = settling.latest
        if latest is None or latest is before:
            if settling.still and sight.still:
                return sight
            return self._show(
                Sight(settling.still, None, glance.picture, self._unmoved, provisional=sight.provisional)
            )
        if settling.still or latest.reading.dice:
            self._lying = latest
        provisional = Sight(False, _not_still(latest.reading), latest.glance.picture, False)
        return self._show(Sight(settling.still, None, glance.picture, self._unmoved, provisional=provisional))

    def _keep_up(self, standing: Standing, sight: Sight, glance: Glance, stir: Stir) -> Sight:
        before = standing.sample
        if not standing.holds(glance, stir):
            return self._unsettle(glance.keep())
        if standing.sample is not before:
            self._note(standing.sample)  # to keep up with a drifting camera
        better = standing.improved(glance)
        return self._stand(better) if better else sight

    def _unsettle(self, glance: Glance) -> Sight:
        self._state = Settling(self._search, glance.at)
        return self._show(Sight(False, None, glance.picture, self._unmoved))

    def _stand(self, sample: Sample) -> Sight:
        self._state, reading, left = Standing(self._search, sample), sample.reading, self._note(sample)
        named = [die for die in reading.dice if die.colour is not None] or list(reading.dice)
        self._unmoved = self._old is not None and (not named or any(die in left for die in named))
        return self._show(Sight(True, reading, sample.glance.picture, self._unmoved, left))

    def _note(self, sample: Sample) -> tuple[SeenDie, ...]:
        """Learn where the dice and the tray lie, and return the dice that are left from the old throw."""
        self._lying, dice = sample, sample.reading.dice
        if self._view and (dice or self._profile):
            self._view.floor = Floor(sample.glance, dice, self._profile)
        return tuple(self._old.left_over(sample.glance, dice)) if self._old else ()

    def _show(self, sight: Sight) -> Sight:
        self._sight = sight
        return sight

    @property
    def _search(self) -> Search:
        counted = self._awaited is not None
        return Search(self._read, counted, by_colour=counted or self._profile is not None)

    def _read(self, glance: Glance) -> Sample:
        before = self._last_read
        same = before and glance.is_same(before.glance)
        reading = before.reading if before and same else self.reader.read(glance.picture, self._awaited)
        self._last_read = Sample(glance.keep(), reading)
        return self._last_read

    def _follow_wishes(self) -> None:
        with self._lock:
            (awaited, taken), self._wishes = self._wishes, (self._wishes[0], None)
        if self.reader.profile is not self._profile:
            self._profile, self._view, self._last_read = self.reader.profile, None, None
        if taken is not None:
            self._record(taken)
        if set(awaited or ()) != set(self._awaited or ()):
            self._awaited, self._last_read = awaited, None
            if self._view and (sight := self._sight):
                self._state = Settling(self._search, self._view.last.at, sight.still)
                self._sight = Sight(sight.still, None, sight.picture, sight.unmoved)

    def _record(self, taken: Sample) -> None:
        picture, dice = taken.glance.picture, taken.reading.dice
        if self._awaited or not dice:  # the next throw may await dice that this one ignored
            dice = self.reader.read(picture, COLOURS if self._awaited else None).dice
        glance = Glance(picture, taken.glance.at, self._profile)
        self._old, self._unmoved = OldThrow(glance, dice, self._profile, self._search.by_colour), True
        if sight := self._sight:
            self._sight = replace(sight, unmoved=True, left_over=sight.reading.dice if sight.reading else ())


class _View:
    """One camera's run of frames. Each is compared with the first since anything moved."""

    def __init__(self, glance: Glance, floor: Floor) -> None:
        self.last = self._anchor = glance
        self.floor = floor

    def goes_on_with(self, picture: Picture, at: float) -> bool:
        return picture.shape == self.last.picture.shape and at >= self.last.at

    def stir(self, glance: Glance) -> Stir:
        """Take the next frame, and tell what has happened."""
        anchor, unchanged, self.last = self._anchor, glance.is_same(self.last), glance
        if unchanged:
            return Stir()
        movements, relit = glance.movements_since(anchor), glance.lit_otherwise(anchor)
        if not movements and not relit:
            return Stir()
        self._anchor = glance
        inside = [movement for movement in movements if self.floor.holds(movement)]
        rolling = any(movement.cause == "dice" for movement in inside)
        return Stir(True, relit or bool(inside), rolling, any(map(self.floor.has_hand, inside)))


def _not_still(reading: Reading) -> Reading:
    problems = (Problem(Trouble.NOT_STILL), *reading.problems)
    return Reading(reading.dice, tuple(sorted(problems, key=lambda p: list(Trouble).index(p.kind))))
