"""The dice of a recorded throw: which of them still lie there, even if the tray was pushed?"""

from __future__ import annotations

import cmath
import math
from collections.abc import Sequence
from itertools import permutations

import cv2
import numpy as np

from vision.live.agreement import reads_the_same
from vision.live.floor import Floor, Push
from vision.live.frame import LOGS, LiveFrame
from vision.live.geometry import Transform, is_near, place_of
from vision.networks import Array
from vision.profile import Profile
from vision.pyramid import Pyramid
from vision.reading import SeenDie

# Distances are in die edges.
_NUDGE = 0.6  # a die that shifts less and keeps its number was only brushed
_WITH_THE_TRAY = 1.0  # likewise after a push, in which dice slide and which is not measured exactly
_EXACTLY = 0.25  # a die that nobody has touched is found again this near to its place
_PUT_BACK = 0.15  # and this near, if its place was bare for a moment while the tray was jolted
_NEARBY = 3  # how far from its place a die is looked for, before it counts as lifted
_MOST_TURN = math.radians(25)  # of a pushed tray
_FORMATION = 3  # dice that keep their distances show a push. Two do only if no more are there

_PIXELS = 6  # along a die's edge, where its place is compared with bare floor
_RADIUS = np.hypot(*np.indices((3 * _PIXELS, 3 * _PIXELS)) + 0.5 - 1.5 * _PIXELS) / _PIXELS
_AROUND_A_DIE = (_RADIUS > 0.9) & (_RADIUS < 1.3)  # beyond its corners
_BARE, _BARE_SHARE = 0.1, 0.25  # what bare floor differs by: in log brightness, and against the die
_STILL_NEARBY = 0.4  # a match's squared error against bare floor's. It is high, since a pushed die is blurred


class RecordedThrow:
    """The dice of a recorded throw, for as long as they lie as they did."""

    def __init__(
        self, frame: LiveFrame, dice: Sequence[SeenDie], profile: Profile | None, by_colour: bool
    ) -> None:
        self._shape, self._by_colour = frame.picture.shape, by_colour
        self._floor = Floor(frame, dice, profile)
        empty = profile.tray.empty if profile and profile.fits(frame.picture) else None
        self._dice = [_RecordedDie(frame, die, empty) for die in dice]

    def watch(self, frame: LiveFrame) -> None:
        """Note each die that has left bare floor behind: it was lifted, even if it lands there again."""
        lying = [old for old in self._dice if not old.lifted]
        if lying and frame.picture.shape == self._shape:
            light = _light(frame.thumbnail)
            for old in lying:
                old.watch(frame, light)

    def left_over(self, frame: LiveFrame, dice: Sequence[SeenDie]) -> tuple[SeenDie, ...]:
        """Return those of the dice in a frame that have lain there since this throw."""
        left = self._matches(dice, _NUDGE)
        if len(left) < len(dice) and (push := self._push(frame, dice)):
            for old in self._dice:
                place = push(place_of(old.die))
                if old not in left.values() and abs(place - old.place) > _EXACTLY * old.die.size:
                    old.place, old.lifted, old.was_bare = place, False, False  # it explains any bare floor
            left = self._matches(dice, _WITH_THE_TRAY)
        for die, old in left.items():
            old.place, old.was_bare = place_of(die), False
        return tuple(left)

    def _matches(self, dice: Sequence[SeenDie], reach: float) -> dict[SeenDie, _RecordedDie]:
        lying = [old for old in self._dice if not old.lifted]
        return {die: old for die in dice for old in lying if self._is_same_die(die, old, reach)}

    def _is_same_die(self, die: SeenDie, old: _RecordedDie, reach: float) -> bool:
        if old.was_bare and not is_near(die, old.place, _PUT_BACK):
            return False
        if reads_the_same(die, old.die, self._by_colour) or not die.sure:
            return is_near(die, old.place, reach)
        # A doubtful die may have been misread then, but hardly in both its number and its colour.
        half_the_same = die.value == old.die.value or die.colour == old.die.colour or not self._by_colour
        return not old.die.sure and half_the_same and is_near(die, old.place, _EXACTLY)

    def _push(self, frame: LiveFrame, dice: Sequence[SeenDie]) -> Push | None:
        """Return how the tray was pushed since the throw, if that may be why old dice lie elsewhere."""
        pairs = [
            (old.die, die)
            for old in self._dice
            for die in dice
            if reads_the_same(die, old.die, self._by_colour) or not (die.sure and old.die.sure)
        ]
        if frame.picture.shape != self._shape or all(is_near(b, place_of(a), _EXACTLY) for a, b in pairs):
            return None
        most = min(len(dice), len(self._dice))
        alike = [(old, die) for old, die in pairs if reads_the_same(die, old, self._by_colour)]
        needed = max(min(_FORMATION, most), most / 2)
        if push := _in_formation(alike, needed) or self._floor.push_until(frame):
            return push
        guess = self._floor.push_until(frame, lost_only=True)  # it counts only if the dice bear it out
        borne_out = guess and sum(is_near(die, guess(place_of(old)), _NUDGE) for old, die in alike) >= needed
        return guess if borne_out else None


class _RecordedDie:
    """One die as it was recorded.

    `place` is where it lay last. That `was_bare` at some time since, and the die was `lifted` if it was
    nowhere near then, as it would be while the tray is pushed.
    """

    def __init__(self, frame: LiveFrame, die: SeenDie, empty_tray: Array | None) -> None:
        self.die, self.place = die, place_of(die)
        self.was_bare = self.lifted = False
        around = _square(frame.pyramid, self.place, die.size, 3) - _light(frame.thumbnail)
        self._look = around[_PIXELS:-_PIXELS, _PIXELS:-_PIXELS].copy()
        self._floors = [np.median(around[_AROUND_A_DIE], axis=0)]  # what may lie under it
        if empty_tray is not None:  # this has the cloth's pattern too
            zoom, half_pixel = empty_tray.shape[1] / frame.pyramid.width, 0.5 + 0.5j
            place = (self.place + half_pixel) * zoom - half_pixel
            self._floors.append(_square(Pyramid(empty_tray), place, die.size * zoom, 1) - _light(empty_tray))

    def watch(self, frame: LiveFrame, light: Array) -> None:
        """Look at its place in a later frame."""
        around = _square(frame.pyramid, self.place, self.die.size, 2 * _NEARBY + 1) - light
        middle = slice(_NEARBY * _PIXELS, (_NEARBY + 1) * _PIXELS)
        for floor in self._floors:
            now, then = around[middle, middle] - floor, self._look - floor
            if abs(now).mean() < min(_BARE_SHARE * abs(then).mean(), _BARE):
                best_match = cv2.matchTemplate(around, self._look, cv2.TM_SQDIFF).min()
                self.was_bare, self.lifted = True, bool(best_match > _STILL_NEARBY * (then**2).sum())
                return


def _in_formation(pairs: list[tuple[SeenDie, SeenDie]], needed: float) -> Transform | None:
    """Return a move that takes enough old dice to their likes. A bare table shows a push in no other way."""
    for (old, die), (other_old, other) in permutations(pairs, 2):
        before, after = place_of(other_old) - place_of(old), place_of(other) - place_of(die)
        angle = cmath.phase(after * before.conjugate())
        if old is other_old or die is other or abs(angle) > _MOST_TURN:
            continue
        turn = cmath.rect(1, angle)
        move = Transform(turn, place_of(die) - turn * place_of(old))
        if sum(is_near(now, move(place_of(then)), _EXACTLY) for then, now in pairs) >= needed:
            return move
    return None


def _square(pyramid: Pyramid, place: complex, die_size: float, edges: int) -> Array:
    """Return a square of so many die edges around a place, in a few pixels of log brightness."""
    side = die_size * edges
    return np.asarray(cv2.LUT(pyramid.cut(place, (side, side * 1j), _PIXELS * edges), LOGS))


def _light(small: Array) -> Array:
    """Return each colour's median log brightness, which follows exposure and white balance."""
    return np.asarray(np.median(LOGS[small[::4, ::4]].reshape(-1, 3), axis=0), np.float32)
