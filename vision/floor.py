"""Where the tray's floor is in the frames, so that movement beside it can be told from movement in it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np

from vision.faces import Face
from vision.following import followed
from vision.motion import Glance, Movement
from vision.networks import Array
from vision.profile import Profile
from vision.reading import SeenDie
from vision.tray import Change, learn_tray

_GUESS_MARGIN = 1.5  # in die edges: a floor that is guessed from one frame may be too small
_HAND_AREA = 1.5  # in die faces, of what changes from one frame to the next
_LEAST_SHARE = 0.2  # of a movement: less is an arm that grazes the rim. A die there has more inside


class Floor:
    """The floor as one frame shows it. Without a profile it is what looks like the cloth between the dice."""

    def __init__(self, glance: Glance, dice: Sequence[SeenDie], profile: Profile | None) -> None:
        self._glance, self._dice = glance, dice
        self._profile = profile if profile is not None and profile.fits(glance.picture) else None

    def holds(self, movement: Movement) -> bool:
        """Whether a movement is in the tray, or reaches into it by more than a die's face."""
        inside = self._beyond(movement) <= (0 if self._profile else _GUESS_MARGIN)
        return bool(inside.sum() > min(_LEAST_SHARE * len(inside), self._edge**2))

    def has_hand(self, movement: Movement) -> bool:
        """Whether an arm moves over a guessed floor. With a profile, the reader knows better."""
        if self._profile or movement.cause != "arm":
            return False
        return bool((self._beyond(movement) == 0).sum() > _HAND_AREA * self._edge**2)

    @property
    def _edge(self) -> float:
        """A die's edge, in pixels of the small copy."""
        return float((self._dice[0].size if self._dice else self._glance.die_size) * self._glance.zoom)

    def _beyond(self, movement: Movement) -> Array:
        """Return how many die edges each of a movement's pixels is off the floor."""
        places, (height, width) = movement.places * self._glance.zoom, self._distances.shape
        rows, columns = (
            places.imag.astype(int).clip(0, height - 1),
            places.real.astype(int).clip(0, width - 1),
        )
        return np.asarray(self._distances[rows, columns] / self._edge)

    @cached_property
    def _distances(self) -> Array:
        """Worked out only once something moves."""
        glance = self._glance
        outside = np.ones(glance.small.shape[:2], np.uint8)
        if self._profile is not None:
            tray = self._profile.tray
            outline = followed(tray, Change(tray, glance.pyramid)).outline
        elif self._dice:
            faces = [Face(complex(die.x, die.y), (die.size, die.size * 1j), 0, []) for die in self._dice]
            outline = learn_tray(glance.picture, faces, None).outline
        else:
            return 0 * outside
        cv2.fillConvexPoly(outside, (outline * outside.shape[::-1]).astype(np.int32), (0,))
        return np.asarray(cv2.distanceTransform(outside, cv2.DIST_L2, 3))
