"""The dice of a recorded throw: which of them still lie there, even if the tray was pushed?"""

from __future__ import annotations

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.motion import Glance, Shift
from vision.networks import Array
from vision.profile import Profile
from vision.reading import SeenDie
from vision.tracking import CloseUp, Pose

_NUDGE = 0.6  # in die edges: a die that shifts less and keeps its number was only brushed
_NEARBY = 3  # in die edges: how far from its place a die is looked for before it counts as lifted
_MOST_TURN = math.radians(25)  # of a pushed tray
_IN_FORMATION = 0.25  # in die edges: how exactly dice keep their distances in a pushed tray
_PIXELS = 6  # along a die's edge, where its place is compared with bare floor
_RING = (
    abs(np.hypot(*(np.indices((3 * _PIXELS,) * 2) + 0.5 - 1.5 * _PIXELS)) / _PIXELS - 1.1) < 0.2
)  # of floor
_EXPLAINED = 0.4  # the share of the new edges that a push must account for. A hand may have made the others
_BARE, _BARE_SHARE = 0.07, 0.25  # in log brightness, and as a share of what the die differs by
_LOGS = np.log(np.arange(256) + 24).astype(np.float32)


@dataclass(eq=False)
class _OldDie:
    """`die` is as it was recorded, and `place` where it lay last. `floors` may be what lies under it."""

    die: SeenDie
    place: complex
    look: Array
    floors: list[Array]
    lifted: bool = False


class OldThrow:
    """The dice of a recorded throw, for as long as they lie as they did."""

    def __init__(
        self, glance: Glance, dice: Sequence[SeenDie], profile: Profile | None, by_colour: bool
    ) -> None:
        self._by_colour = by_colour
        self._glance, light = glance, _light(glance.small)
        empty = (
            Glance(np.asarray(profile.tray.empty), 0, None)
            if profile and profile.fits(glance.picture)
            else None
        )
        self._dice = []
        for die in dice:
            place = _place(die)
            around = _square(glance, place, die.size, 3) - light
            floors = [np.median(around[_RING], axis=0)]
            if empty:  # it has the cloth's pattern too
                zoom = empty.pyramid.width / glance.pyramid.width
                middle = (place + (0.5 + 0.5j)) * zoom - (0.5 + 0.5j)
                floors.append(_square(empty, middle, die.size * zoom) - _light(empty.small))
            self._dice.append(_OldDie(die, place, around[_PIXELS:-_PIXELS, _PIXELS:-_PIXELS].copy(), floors))

    def watch(self, glance: Glance) -> None:
        """Note each die that has left bare floor behind: it was lifted, even if it lands there again."""
        lying = [old for old in self._dice if not old.lifted]
        if lying and glance.picture.shape == self._glance.picture.shape:
            light = _light(glance.small)
            for old in lying:
                old.lifted = _is_lifted(old, glance, light)

    def left_over(self, glance: Glance, dice: Sequence[SeenDie]) -> list[SeenDie]:
        """Return those of the dice in a frame that have lain there since this throw."""
        if push := self._push(glance, dice):
            for old in self._dice:
                old.place, old.lifted = push(_place(old.die)), False
        left = []
        for die in dice:
            for old in self._dice:
                if not old.lifted and self._alike(die, old.die) and _is_near(die, old.place, _NUDGE):
                    old.place = _place(die)
                    left.append(die)
                    break
        return left

    def _alike(self, die: SeenDie, old: SeenDie) -> bool:
        same = die.value == old.value and (die.colour == old.colour or not self._by_colour)
        return same or not (die.sure and old.sure)

    def _push(self, glance: Glance, dice: Sequence[SeenDie]) -> Shift | None:
        """Return how the tray was pushed, if that is why old dice lie elsewhere."""
        if glance.picture.shape != self._glance.picture.shape:
            return None
        for old in self._dice:
            for die in dice:
                if not self._alike(die, old.die) or _is_near(die, old.place, _NUDGE / 2):
                    continue
                # A push leaves a die facing nearly as it did, where a throw turns it any way.
                close_up = CloseUp(self._glance, old.die)
                pose = close_up.find(glance, Pose(_place(die)))
                if pose is None or abs(pose.turn) > _MOST_TURN:
                    continue
                turn = cmath.rect(1, pose.turn)
                guess = Shift(turn, pose.place - turn * close_up.place)
                if push := self._in_formation(old.die, guess, dice) or self._with_tray(
                    glance, die, guess, dice
                ):
                    return push
        return None

    def _in_formation(self, first: SeenDie, guess: Shift, dice: Sequence[SeenDie]) -> Shift | None:
        """Return the guess made exact, if most dice and at least two have moved as it says."""
        start, end = _place(first), guess(_place(first))
        for other in (old.die for old in self._dice if old.die is not first):
            for die in (die for die in dice if self._alike(die, other)):
                before, after = _place(other) - start, _place(die) - end
                turn = cmath.rect(1, cmath.phase(after * before.conjugate()))
                push = Shift(turn, end - turn * start)
                kept = sum(
                    any(
                        self._alike(seen, old.die) and _is_near(seen, push(_place(old.die)), _IN_FORMATION)
                        for old in self._dice
                    )
                    for seen in dice
                )
                agrees = abs(cmath.phase(turn / guess.turn)) < _MOST_TURN / 3
                if agrees and kept >= max(2, min(len(dice), len(self._dice)) / 2):
                    return push
        return None

    def _with_tray(self, glance: Glance, die: SeenDie, guess: Shift, dice: Sequence[SeenDie]) -> Shift | None:
        """Return the guess made exact, if the rim or the cloth has moved so. A bare cloth can't tell."""
        then = self._glance
        exact = glance.shift_since(then, guess)
        origin = (_place(die) - guess.by) / guess.turn
        push = exact if exact and _is_near(die, exact(origin), _IN_FORMATION) else guess
        free = (_footprints(glance, dice) | _footprints(then, [old.die for old in self._dice])) == 0
        new_edges = (glance.changes_since(then) > 0) & free & (abs(glance.detail) > abs(then.detail))
        pushed = cv2.warpAffine(then.detail, push.matrix(glance.zoom), then.detail.shape[::-1])
        explained = new_edges & (abs(glance.detail - pushed) < abs(glance.detail) / 2)
        enough = max((die.size * glance.zoom) ** 2, _EXPLAINED * new_edges.sum())
        return push if explained.sum() > enough else None


def _is_lifted(old: _OldDie, glance: Glance, light: Array) -> bool:
    around = _square(glance, old.place, old.die.size, 2 * _NEARBY + 1) - light
    middle = slice(_NEARBY * _PIXELS, (_NEARBY + 1) * _PIXELS)
    for floor in old.floors:
        now, then = abs(around[middle, middle] - floor).mean(), abs(old.look - floor).mean()
        if now < min(_BARE_SHARE * then, _BARE):
            # While the tray is pushed, the die is beside its place, and perhaps blurred.
            nearest = cv2.matchTemplate(around, old.look, cv2.TM_SQDIFF).min()
            return bool(nearest > 0.4 * ((old.look - floor) ** 2).sum())
    return False


def _square(glance: Glance, place: complex, size: float, edges: int = 1) -> Array:
    """Return a few pixels of the square around a place, in log brightness."""
    square = glance.pyramid.cut(place, (size * edges, size * edges * 1j), _PIXELS * edges)
    return np.asarray(cv2.LUT(square, _LOGS))


def _light(small: Array) -> Array:
    return np.asarray(np.median(_LOGS[small[::4, ::4]].reshape(-1, 3), axis=0), np.float32)


def _footprints(glance: Glance, dice: Sequence[SeenDie]) -> Array:
    """Mark the dice in the small copy, with their sides and shadows."""
    mask = np.zeros(glance.small.shape[:2], np.uint8)
    for die in dice:
        x, y, radius = (round(length * glance.zoom) for length in (die.x, die.y, 1.2 * die.size))
        cv2.circle(mask, (x, y), radius, (1,), -1)
    return mask


def _place(die: SeenDie) -> complex:
    return complex(die.x, die.y)


def _is_near(die: SeenDie, place: complex, edges: float) -> bool:
    return abs(_place(die) - place) < edges * die.size
