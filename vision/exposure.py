"""Whether the dice are well exposed, and whether the light flickers."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from vision import quality
from vision.faces import Face
from vision.reading import Picture

# The brightest die's strongest colour, of 255. Above it, room is left for the light to grow by the fifth
# at which it is metered anew.
_LEAST, _BEST, _MOST = 182, 200, 212
_CLIPPED = 250
_STEP_WHILE_CLIPPED = 0.7  # about a stop, since a clipped die doesn't show by how much it is too bright
_BANDS = 0.04  # in log brightness, between the darker and the brighter rows


def correction(picture: Picture, dice: Sequence[Face]) -> float:
    """Return the factor by which the picture should be brighter, which is 1 if the dice are well exposed."""
    if not dice:
        return 1
    brightest = _brightest_die(picture, dice)
    if brightest > _MOST:
        return _STEP_WHILE_CLIPPED if brightest >= _CLIPPED else _BEST / brightest
    # A pale floor must not burn out for the sake of a dark die.
    brightest = max(brightest, float(np.percentile(quality.reduced(picture, 80).max(2), 90)), 1)
    return _BEST / brightest if brightest < _LEAST else 1


def clips(picture: Picture, dice: Sequence[Face]) -> bool:
    """Tell whether a die is brighter than the camera can show."""
    return bool(dice) and _brightest_die(picture, dice) >= _CLIPPED


def flickers(picture: Picture, before: Picture) -> bool:
    """Tell whether bands of light have wandered between two pictures of a still tray."""
    now, then = (np.log(quality.reduced(each, 160).mean(2) + 8) for each in (picture, before))
    darker, brighter = np.percentile(np.median(now - then, axis=1), (25, 75))
    return bool(brighter - darker > _BANDS)


def _brightest_die(picture: Picture, dice: Sequence[Face]) -> float:
    """The upper quartile of a face is its body: pips lie below it, and glints above."""
    faces = (
        cv2.getRectSubPix(picture, (max(1, round(0.7 * die.size)),) * 2, (die.centre.real, die.centre.imag))
        for die in dice
    )
    return max(float(np.percentile(face.max(2), 75)) for face in faces)
