"""Close looks at dice that were read: does each still lie as it did?"""

from __future__ import annotations

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median

import cv2
import numpy as np

from vision.motion import Glance
from vision.networks import Array
from vision.reading import SeenDie

_SIDE, _SPAN = 24, 1.5  # a close-up's side, in pixels and in die edges
_STEPS = 6  # at most, to find a die again
_LEAST_MATCH = 0.7  # a correlation. With less, something else is in the die's place
_TURN = math.radians(3)  # noise alone turns a die by up to half of this
_SLIP = 0.06  # in die edges, against the tray or the other dice
_TREMBLE = 0.2  # in die edges: what the camera may do where nothing else shows that it was the camera
# A die looks otherwise if a spot differs by this share of its contrast, and by this many times the noise.
_SPOT, _SPOT_NOISE = 0.3, 7.0

_Y, _X = np.indices((_SIDE, _SIDE), np.float32) - (_SIDE - 1) / 2
_DISC = np.hypot(_X, _Y) < 0.7 * _SIDE / _SPAN  # just takes in the corners
_PIPS = np.hypot(_X, _Y) < 0.45 * _SIDE / _SPAN


@dataclass(frozen=True)
class Pose:
    """Where a die was found again, and by how many radians it has turned."""

    place: complex
    turn: float = 0
    altered: bool = False  # a shadow lies otherwise on it, or it shows another number


class CloseUp:
    """One die's picture, to be found in later frames to a fraction of a pixel (after Lucas and Kanade)."""

    def __init__(self, glance: Glance, die: SeenDie) -> None:
        self.die, self.place = die, complex(die.x, die.y)
        picture = self._cut(glance, Pose(self.place))
        down, across = np.gradient(picture, axis=(0, 1))
        x, y = _X[..., None], _Y[..., None]
        moves = [across, down, x * down - y * across]
        # Each colour may have another gain and offset, and the light may slope across the die.
        lights = [part * channel for part in (picture, picture * 0 + 1) for channel in np.eye(3)]
        causes = np.array([cause[_DISC].ravel() for cause in (*moves, *lights, picture * x, picture * y)])
        self._causes = causes.astype(np.float32)
        products = causes @ causes.T
        products += np.diag(1e-6 * products.diagonal() + 1e-3)  # a blank close-up fits nothing
        self._solver = (np.linalg.inv(products) @ causes).astype(np.float32)
        self._look = (picture[_DISC] - picture[_DISC].mean(0)).ravel()
        self._contrast = float(np.ptp(picture[_PIPS], axis=0).max())

    def find(self, glance: Glance, start: Pose) -> Pose | None:
        """Return how the die lies now, if it is within about a quarter of its edge from `start`."""
        place, turn = start.place, start.turn
        for _ in range(_STEPS):
            seen = self._cut(glance, Pose(place, turn))[_DISC]
            shares = self._solver @ seen.ravel()
            gain = max(0.3, float(shares[3:6].mean()))
            across, down, about = (shares[:3] / gain).tolist()
            place -= complex(across, down) * cmath.rect(self.die.size * _SPAN / _SIDE, turn)
            turn -= about
            if math.hypot(across, down, about * _SIDE / 3) < 0.35:  # so near that this step was exact
                break
        else:
            return None
        look = (seen - seen.mean(0)).ravel()
        if look @ self._look <= _LEAST_MATCH * np.linalg.norm(look) * np.linalg.norm(self._look):
            return None
        rest = np.zeros((_SIDE, _SIDE, 3), np.float32)
        rest[_DISC] = (seen.ravel() - shares @ self._causes).reshape(-1, 3)
        spots = np.abs(cv2.blur(rest, (2, 2))[_PIPS]).ravel()
        usual = np.partition(spots, len(spots) // 2)[len(spots) // 2]
        return Pose(place, turn, bool(spots.max() > max(_SPOT * gain * self._contrast, _SPOT_NOISE * usual)))

    def _cut(self, glance: Glance, pose: Pose) -> Array:
        edge = cmath.rect(_SPAN * self.die.size, pose.turn)
        square = glance.pyramid.cut(pose.place, (edge, edge * 1j), _SIDE).astype(np.float32)
        return np.asarray(cv2.GaussianBlur(square, (5, 5), 0.9))


class Tracker:
    """Follows the dice of one reading through later frames. `poses` has None for a die that is lost."""

    def __init__(self, glance: Glance, dice: Sequence[SeenDie]) -> None:
        self._glance, self._close_ups = glance, [CloseUp(glance, die) for die in dice]
        self.poses: list[Pose | None] = [Pose(close_up.place) for close_up in self._close_ups]

    @property
    def dice(self) -> tuple[SeenDie, ...]:
        """The dice at the places where they were found last."""
        places = (
            pose.place if pose else up.place for up, pose in zip(self._close_ups, self.poses, strict=True)
        )
        return tuple(
            replace(up.die, x=at.real, y=at.imag) for up, at in zip(self._close_ups, places, strict=True)
        )

    @property
    def altered(self) -> bool:
        return any(pose.altered for pose in self.poses if pose)

    @property
    def drift(self) -> float:
        """How far the dice are from where they were read, in edges."""
        return max((abs(way) / size for way, size in self._ways()), default=0)

    def moved(self, glance: Glance) -> list[SeenDie]:
        """Return the dice that have turned, slid or vanished. The camera's own movement doesn't count."""
        self.poses = [
            close_up.find(glance, pose or Pose(close_up.place))
            for close_up, pose in zip(self._close_ups, self.poses, strict=True)
        ]
        suspects = self._apart_from_the_others()
        if not suspects:
            return []
        shift, moved = glance.shift_since(self._glance), []
        for n in suspects:
            close_up, pose = self._close_ups[n], self.poses[n]
            if shift is None:
                place, turn = close_up.place, 0.0
                slip = _TREMBLE if len(self.poses) == 1 else _SLIP
            else:
                place, turn, slip = shift(close_up.place), cmath.phase(shift.turn), _SLIP
                pose = self.poses[n] = pose or close_up.find(glance, Pose(place, turn))
            if not pose or abs(pose.turn - turn) > _TURN or abs(pose.place - place) > _room(close_up, slip):
                moved.append(close_up.die)
        return moved

    def _ways(self) -> list[tuple[complex, float]]:
        pairs = zip(self._close_ups, self.poses, strict=True)
        return [(pose.place - close_up.place, close_up.die.size) for close_up, pose in pairs if pose]

    def _apart_from_the_others(self) -> list[int]:
        """Dice that all go the same way lie still. This settles most frames without a look at the tray."""
        ways = [way for way, _ in self._ways()]
        common = complex(median(w.real for w in ways), median(w.imag for w in ways)) if len(ways) > 1 else 0
        return [
            n
            for n, (close_up, pose) in enumerate(zip(self._close_ups, self.poses, strict=True))
            if not pose
            or abs(pose.turn) > _TURN
            or abs(pose.place - close_up.place - common) > _room(close_up, _SLIP)
        ]


def _room(close_up: CloseUp, edges: float) -> float:
    """Return a length in pixels. A small die is found no more exactly than a large one."""
    return max(1.2, edges * close_up.die.size)
