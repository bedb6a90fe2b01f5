"""Names a throw of all six dice whose colours are so plain that they need no colour estimator.

Glare or shade can make one die pass for another, so fewer dice are never named this way. Among six, that
other colour would show twice.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from vision.colour.naming import Appearances
from vision.networks import Array
from vision.pips.faces import Face
from vision.reading import COLOURS

_DARKEST = 0.15  # added before a log is taken: a little shine changes a dark tone most
_SHADE_IGNORED = 0.65  # the share of a difference in brightness that the die's place may explain
_FARTHEST = 0.25  # from the taught colour, in logs
_NEXT_COLOUR = 2  # every other colour is so many times as far


def plain_colours(faces: Sequence[Face], taught: Appearances, gain: Array) -> list[str] | None:
    """Return the faces' colours, if each clearly has another. `gain` is the light, against the taught one."""
    if len(faces) != len(COLOURS):
        return None
    seen = np.log(np.array([face.pips.body for face in faces]) + _DARKEST)
    known = np.log(np.array([taught[name][0].body for name in COLOURS]) * gain + _DARKEST)
    distances = np.linalg.norm((seen[:, None] - known) @ (np.eye(3) - _SHADE_IGNORED / 3), axis=2)
    names = []
    for row in distances.tolist():
        nearest, second = sorted(row)[:2]
        if nearest > min(_FARTHEST, second / _NEXT_COLOUR):
            return None
        names.append(COLOURS[row.index(nearest)])
    return names if len(set(names)) == len(COLOURS) else None
