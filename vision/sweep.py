"""Finds dice of any size, with nothing known of the table."""

from __future__ import annotations

import math
from dataclasses import dataclass
from statistics import median

from vision import finding
from vision.faces import Face
from vision.finding import Spot
from vision.judging import apart, read_faces
from vision.networks import FINDER_EDGE, Array
from vision.pyramid import Pyramid

_LIKELY = 0.4  # as the finder's heat: most spots above it are dice
_SECOND_LOOKS = 6  # bounds the time that a patterned cloth can take


@dataclass(frozen=True, eq=False)
class Sweep:
    """`disputed` says that the finder is sure of a die where the judge sees none."""

    faces: list[Face]
    hand: Array
    disputed: bool


def find_faces(pyramid: Pyramid) -> Sweep:
    """Look from afar first. Each closer look costs four times as much, so it needs a reason."""
    width, height = pyramid.width, pyramid.height
    zoom = min(0.6, 560 / math.sqrt(width * height)) / 2
    levels = [finding.search(pyramid, zoom)]
    while min(width, height) * zoom / 2 ** len(levels) >= 40:
        levels.append(finding.search(pyramid, zoom / 2 ** len(levels)))
    spots = _distinct([spot for level in levels for spot in level.spots])
    faces = read_faces(pyramid, spots)
    # The closest look so far has found any die of half this size, too.
    if not _usual_size(faces) or min(face.size for face in faces if face.believable) * zoom < FINDER_EDGE:
        zoom *= 2
        levels.insert(0, finding.search(pyramid, zoom))
        faces = apart(faces + read_faces(pyramid, _unsettled(levels[0].spots, faces)))
    while zoom < 0.35 and zoom**2 * width * height < 1.5e6 and _usual_size(faces) * zoom < 11:
        zoom *= 2
        levels.insert(0, finding.search(pyramid, zoom))
        faces = apart(faces + [face for face in read_faces(pyramid, levels[0].spots) if face.believable])
    size = _usual_size(faces) or min(width, height) / 10
    faces = apart(faces + read_faces(pyramid, _overlooked(levels, faces, size)))
    nearest = min(levels, key=lambda level: abs(math.log(size * level.hand.shape[1] / width / 4)))
    strong = (spot for spot in nearest.spots if spot.heat > 0.65 and 0.7 < spot.size / size < 1.4)
    disputed = any(all(abs(spot.place - face.centre) > face.size for face in faces) for spot in strong)
    return Sweep(faces, nearest.hand, disputed)


def _overlooked(levels: list[finding.Found], faces: list[Face], size: float) -> list[Spot]:
    """Return the likely spots where no die was seen. The judge refuses a faint die if its view is askew."""
    likely = [s for level in levels for s in level.spots if s.heat > _LIKELY and 0.6 < s.size / size < 1.6]
    free = [spot for spot in likely if all(abs(spot.place - face.centre) > 0.7 * size for face in faces)]
    return [Spot(spot.place, size) for spot in sorted(free, key=lambda spot: -spot.heat)[:_SECOND_LOOKS]]


def _unsettled(spots: list[Spot], faces: list[Face]) -> list[Spot]:
    sure = [face.spot for face in faces if face.sure]
    return [spot for spot in spots if not any(spot.is_like(other) for other in sure)]


def _usual_size(faces: list[Face]) -> float:
    sizes = [face.size for face in faces if face.sure and face.believable]
    return median(sizes) if len(sizes) > 1 else 0  # one alone may be a tray seen from afar


def _distinct(spots: list[Spot]) -> list[Spot]:
    kept: list[Spot] = []
    for spot in sorted(spots, key=lambda spot: -spot.heat):
        if not any(spot.is_like(other) for other in kept):
            kept.append(spot)
    return kept[: finding.MOST_SPOTS]
