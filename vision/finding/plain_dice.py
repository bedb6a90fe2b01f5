"""Finds the dice that stand out from the empty tray so plainly that they need no detector."""

from __future__ import annotations

import cmath
import math
from collections.abc import Sequence

import cv2
import numpy as np

from vision.networks import Array
from vision.pips.candidate import Candidate
from vision.pips.faces import Face
from vision.profile import Profile
from vision.tray.empty_tray import DIE_PIXELS, TrayDifference

_MOST_DICE = 8
_TO_TOP = 0.35  # of the lean, from a patch's middle. Less than half, since a shaded side passes for shadow
# In pixels of the tray's small picture.
_PIP = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
_CORE, _CORE_FILL = 5, 23  # around a die's middle, so many pixels of such a square are no shadow
_REACH = 4  # from a die's middle to its corners
_PITCH, _WIDEST = 7, 6  # of dice in a row, and of the cores' patch that is no huddle or hand
_ROOM = np.ones((4, 4), np.uint8)  # what shows of a die beside another
_MOST_SHADOW = 3 * DIE_PIXELS**2  # a larger patch may be a moved rim, or a hand of the floor's own colour


def candidates(change: TrayDifference, profile: Profile) -> list[Candidate]:
    """Return where the top faces of the solid patches would be. A long patch is a row of dice."""
    bodies = cv2.morphologyEx(change.solid, cv2.MORPH_CLOSE, _PIP)
    cores = cv2.boxFilter(bodies, -1, (_CORE, _CORE), normalize=False) >= _CORE_FILL
    found, size, zoom = list[Candidate](), profile.die_size, profile.width / cores.shape[1]
    for outline in cv2.findContours(cores.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        (x, y), (width, height), degrees = cv2.minAreaRect(outline)
        row = cmath.rect(abs(width - height), math.radians(degrees + 90 * (height > width)))
        gaps = round(abs(row) / _PITCH)
        for number in range(gaps + 1) if min(width, height) <= _WIDEST else ():
            middle = complex(x, y) + row * (number / gaps - 0.5) if gaps else _centroid(bodies, x, y)
            place = (middle + (0.5 + 0.5j)) * zoom - (0.5 + 0.5j)
            found.append(Candidate(place - profile.upright.lean(place) * size * _TO_TOP, size))
    return found if len(found) <= _MOST_DICE else []


def _centroid(bodies: Array, x: float, y: float) -> complex:
    """Return the middle of the die around a core. It is more exact than the core's, which saves views."""
    column, row = round(x), round(y)
    left, top = max(0, column - _REACH), max(0, row - _REACH)
    moments = cv2.moments(bodies[top : row + _REACH + 1, left : column + _REACH + 1])
    return complex(left, top) + complex(moments["m10"], moments["m01"]) / moments["m00"]


def unexplained(change: TrayDifference, faces: Sequence[Face], awaited: int) -> Array:
    """Mark the changed patches that hold more than these dice. Once there are enough, shadows don't count."""
    changed = change.places()
    if not faces:
        return changed
    rest: Array = changed & change.free_of(faces)
    room: Array = cv2.erode(rest, _ROOM)
    if len(faces) >= awaited:
        room &= change.solid
    if not room.any() and np.count_nonzero(rest) <= _MOST_SHADOW:
        return room
    count, labels = cv2.connectedComponents(changed)
    patches: Array = labels
    is_wanted = np.bincount(patches[rest > 0], minlength=count) > _MOST_SHADOW
    is_wanted[patches[room > 0]] = True
    return np.asarray(is_wanted.view(np.uint8).take(patches))
