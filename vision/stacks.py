"""Finds a missing die under another: its colour peeps out around the upper one's foot."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import cv2
import numpy as np

from vision import colours, networks
from vision.colours import Lights, Look
from vision.faces import Face, cut
from vision.networks import Array
from vision.profile import Profile
from vision.reading import COLOURS

_CELLS, _SPAN = 15, 2.1  # a grid of samples, so many die edges wide
_GRID = np.stack(np.meshgrid(*[((np.arange(_CELLS) + 0.5) / _CELLS - 0.5) * _SPAN] * 2), axis=-1).reshape(
    -1, 2
)
_LEAST_CELLS = 3
_NO_PIPS = (0.0, 0.0, 0.0)


def on_top_of(
    missing: Collection[str], picture: Array, faces: Sequence[Face], profile: Profile, lights: Lights
) -> Face | None:
    """Return the face of the die that lies on one of the missing dice, if one does."""
    counts = [_peeping(missing, picture, face, faces, profile, lights) for face in faces]
    scores = [
        count + 5 * face.chance(networks.STACKED) ** 2 for count, face in zip(counts, faces, strict=True)
    ]
    return faces[int(np.argmax(scores))] if max(scores, default=0) >= _LEAST_CELLS else None


def _peeping(
    missing: Collection[str],
    picture: Array,
    face: Face,
    faces: Sequence[Face],
    profile: Profile,
    lights: Lights,
) -> int:
    """Count the samples around a die's foot that are neither ground nor a known die, but a missing colour."""
    light = Lights(lights.gains[lights.costs.argmin()][None], np.zeros(1), 1.3 * lights.tolerance)
    foot, span = (
        face.centre + profile.upright.lean(face.centre) * face.size * 1.2,
        np.eye(2) * _SPAN * face.size,
    )
    seen = cv2.resize(cut(picture, foot, span, 3 * _CELLS), (_CELLS, _CELLS), interpolation=cv2.INTER_AREA)
    zoom = profile.tray.empty.shape[1] / picture.shape[1]
    ground = cut(profile.tray.empty, (foot + 0.5) * zoom - 0.5, span * zoom, _CELLS) * light.gains[0]
    ratios = np.log((seen + 12.0) / (ground + 12)).reshape(-1, 3)
    free = (np.ptp(ratios, axis=1) > 0.15 + 0.35 * abs(ratios.mean(1))) | (
        ratios.mean(1) > 0.2
    )  # no mere shadow
    free &= np.hypot(*_GRID.T) < _SPAN / 2
    for die in faces:
        for depth in (0, 0.5, 1):
            offsets = foot + _GRID * face.size - die.centre - depth * die.lean * die.size
            free &= abs(offsets @ np.linalg.pinv(die.axes).T).max(1) > 0.58
    if not free.any():
        return 0
    samples = [Look(tuple(colour), _NO_PIPS) for colour in (seen.reshape(-1, 3)[free] / 255).tolist()]
    bodies = {name: [Look(looks[0].body, _NO_PIPS)] for name, looks in profile.looks.items()}
    costs = colours.misfits(samples, bodies, light)[0]
    return sum(COLOURS[row.argmin()] in missing and bool(row.min() < 8) for row in costs)
