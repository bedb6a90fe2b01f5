"""Finds a missing die under another: its colour peeps out around the upper one's foot."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence

import cv2
import numpy as np

from vision import colours, networks
from vision.colours import Lights
from vision.faces import Face
from vision.looks import Look
from vision.profile import Profile
from vision.pyramid import Pyramid
from vision.reading import COLOURS

_CELLS, _SPAN = 15, 1.9  # a grid of samples, so many die edges wide
_STEPS = ((np.arange(_CELLS) + 0.5) / _CELLS - 0.5) * _SPAN
_GRID = (_STEPS + 1j * _STEPS[:, None]).ravel()
_LEAST_SCORE = 0.35
_NEAR_ENOUGH = 10  # as a cost


def on_top_of(
    missing: Collection[str], pyramid: Pyramid, faces: Sequence[Face], profile: Profile, lights: Lights
) -> Face | None:
    """Return the face of the die that lies on one of the missing dice, if one does."""
    counts = [_peeping(missing, pyramid, face, faces, profile, lights) for face in faces]
    scores = [
        math.log1p(count) + 0.7 * f.logit(networks.STACKED) for count, f in zip(counts, faces, strict=True)
    ]
    return faces[int(np.argmax(scores))] if max(scores, default=0) > _LEAST_SCORE else None


def _peeping(
    missing: Collection[str],
    pyramid: Pyramid,
    face: Face,
    faces: Sequence[Face],
    profile: Profile,
    lights: Lights,
) -> int:
    """Count the samples around a die's foot that are neither ground nor a known die, but a missing colour."""
    light = Lights(lights.gains[lights.costs.argmin()][None], np.zeros(1))
    foot, span = face.centre + profile.upright.lean(face.centre) * face.size * 1.2, _SPAN * face.size
    seen = cv2.resize(pyramid.cut(foot, (span, span * 1j), 2 * _CELLS), (_CELLS, _CELLS))
    zoom, half = profile.tray.empty.shape[1] / pyramid.width, 0.5 + 0.5j
    bare = Pyramid(profile.tray.empty).cut(
        (foot + half) * zoom - half, (span * zoom, span * zoom * 1j), _CELLS
    )
    ground = bare * light.gains[0]
    ratios = np.log((seen + 12.0) / (ground + 12)).reshape(-1, 3)
    lighter = ratios.mean(1)
    free = (np.ptp(ratios, axis=1) > 0.15 + 0.35 * abs(lighter)) | (lighter > 0.2)  # no mere shadow
    free &= abs(_GRID) < _SPAN / 2
    for die in faces:
        for depth in (0, 0.5, 1):
            offsets = foot + _GRID * face.size - die.centre - depth * die.lean * die.size
            free &= (
                np.maximum(*(abs((offsets * np.conj(edge)).imag) for edge in die.edges)) > 0.54 * die.size**2
            )
    if not free.any():
        return 0
    samples = [
        Look.roughly(tuple(colour), 0.4, 0.025, paint_off=1)
        for colour in (seen.reshape(-1, 3)[free] / 255).tolist()
    ]
    costs = colours.misfits(samples, profile.looks, light)[0]
    return sum(COLOURS[row.argmin()] in missing and bool(row.min() < _NEAR_ENOUGH) for row in costs)
