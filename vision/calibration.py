"""Makes a profile from a picture of the six dice, and improves it from the players' corrections."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import median

import numpy as np

from vision import colours, networks, quality
from vision.colours import SURE_MARGIN, VAGUEST, Lights
from vision.faces import Face, Upright
from vision.finding import Spot
from vision.judging import read_faces, studied
from vision.looks import USUAL, Look, looks_of
from vision.networks import Array
from vision.profile import Profile
from vision.pyramid import Pyramid, shrink
from vision.reading import COLOURS, Flaw, Picture, SeenDie
from vision.sweep import find_faces
from vision.tray import Change, learn_tray

SMALLEST_DIE = 18  # pixels
_SAME_LIGHT = Lights(np.ones((1, 3)), np.zeros(1))


class CalibrationError(Exception):
    """No profile can be made; `cause` says why."""

    def __init__(self, cause: Flaw) -> None:
        super().__init__(cause.value)
        self.cause = cause


def _require(condition: bool, cause: Flaw) -> None:
    if not condition:
        raise CalibrationError(cause)


def check_empty(picture: Picture) -> None:
    """Raise `CalibrationError` unless the picture shows no dice."""
    _require_no_dice(find_faces(Pyramid(picture)).faces)


def _require_no_dice(faces: list[Face]) -> None:
    _require(not any(map(_is_no_pattern, faces)), Flaw.NOT_EMPTY)


def _is_no_pattern(face: Face) -> bool:
    """Print and stains can pass for tiny dice, for vague ones, and for a 1."""
    clear = face.sure and face.size >= SMALLEST_DIE and max(face.pips.fits) > 0.45
    return clear and (face.value > 1 or face.chance(networks.IS_DIE) > 0.99)


def _without_pattern(faces: list[Face], bare: list[Face]) -> list[Face]:
    """Leave out what the empty tray shows too."""
    pattern = [face.spot for face in bare if not _is_no_pattern(face)]
    return [face for face in faces if _is_no_pattern(face) or not any(map(face.spot.is_like, pattern))]


def _of_one_size(faces: list[Face]) -> list[Face]:
    """Leave out what is far larger or smaller than the clearest dice: that is the cloth's pattern."""
    clearest = sorted(faces, key=lambda face: -face.logit(networks.IS_DIE))[: len(COLOURS)]
    size = median(face.size for face in clearest) if faces else 1
    return [face for face in faces if 0.55 < face.size / size < 1.8]


def calibrate(picture: Picture, empty: Picture | None = None) -> Profile:
    """Learn the tray and the colours from the six dice lying apart. Other colours get the nearest names."""
    pyramid = Pyramid(picture)
    _require(not quality.is_dark(pyramid), Flaw.DARK)
    bare = [] if empty is None else find_faces(Pyramid(shrink(empty, pyramid.width, pyramid.height))).faces
    faces = _of_one_size(_without_pattern([f for f in find_faces(pyramid).faces if f.believable], bare))
    _require(not quality.is_blurred(picture, faces), Flaw.BLURRED)
    _require(sum(face.sure for face in faces) <= len(COLOURS), Flaw.TOO_MANY_DICE)
    _require(len(faces) >= len(COLOURS), Flaw.TOO_FEW_DICE)
    faces = sorted(faces, key=lambda face: (not face.sure, -face.chance(networks.IS_DIE)))[: len(COLOURS)]
    size = float(np.median([face.size for face in faces]))
    _require(size >= SMALLEST_DIE, Flaw.TOO_SMALL)
    faces = studied(pyramid, faces, _fit_upright(faces, size))
    upright = _fit_upright(faces, size)
    _require(all(upright.tilt(face) < 0.3 for face in faces), Flaw.NOT_FLAT)
    height, width = picture.shape[:2]
    profile = Profile(width, height, size, upright, learn_tray(picture, faces, empty), _name(pyramid, faces))
    if empty is not None:
        _require(profile.fits(empty), Flaw.OTHER_VIEW)
        _require_no_dice(bare)
        _require(not Change(profile.tray, pyramid).beside(faces).moved, Flaw.OTHER_VIEW)
    return profile


def _fit_upright(faces: Sequence[Face], size: float) -> Upright:
    """Sides show towards the point under the camera. Dice in a huddle say little: assume a usual height."""
    places = np.array([(face.centre.real, face.centre.imag) for face in faces])
    leans = np.array([(face.lean.real, face.lean.imag) for face in faces])
    offsets, middle = (places - places.mean(0)) / size, leans.mean(0)
    usual_slope, its_weight = -1 / 20, 10
    slope = ((offsets * (leans - middle)).sum() + its_weight * usual_slope) / (
        (offsets**2).sum() + its_weight
    )
    return Upright(tuple(places.mean(0).tolist()), tuple(middle.tolist()), float(slope / size))


def _name(pyramid: Pyramid, faces: Sequence[Face]) -> dict[str, tuple[Look, ...]]:
    seen, lights = looks_of(pyramid, faces), Lights.unknown()
    names = colours.name_all(colours.misfits(seen, USUAL, lights), lights, COLOURS, np.full(len(seen), 1e6))
    looks: dict[str, tuple[Look, ...]] = {
        named.colour: (look,) for named, look in zip(names, seen, strict=True) if named.colour
    }
    _require(len(looks) == len(COLOURS), Flaw.ALIKE)
    costs = _confusion(looks)
    _require(costs.diagonal().max() <= VAGUEST and not any(f.pips.washed_out for f in faces), Flaw.GLARE)
    apart = costs - costs.diagonal()[:, None]
    _require(bool((apart + apart.T + np.eye(len(looks)) * 99 > SURE_MARGIN).all()), Flaw.ALIKE)
    return looks


def _confusion(looks: Mapping[str, Sequence[Look]]) -> Array:
    """Return the cost of taking each die, as it was taught, for each colour."""
    return np.asarray(colours.misfits([looks[name][0] for name in COLOURS], looks, _SAME_LIGHT)[0])


def rename(profile: Profile, old: str, new: str) -> Profile:
    """Call the die that is now `old` by the name `new`. The die that had that name gets the old one."""
    return replace(profile, looks={**profile.looks, old: profile.looks[new], new: profile.looks[old]})


def learn(profile: Profile, picture: Picture, die: SeenDie, colour: str) -> Profile:
    """Take a player's word that this die has that colour.

    The taught look stays for good. A second one moves towards the die, but never so far that another
    taught die becomes hard to tell from it. So no run of wrong corrections can ruin the profile.
    """
    pyramid = Pyramid(picture)
    faces = read_faces(pyramid, [Spot(complex(die.x, die.y), die.size)], profile.scaled_to(picture).upright)
    if not faces or not profile.fits(picture):
        return profile
    seen = looks_of(pyramid, faces[:1])[0].tones / Change(profile.tray, pyramid).gain[[0, 1, 2, 2]]
    taught, last = profile.looks[colour][0], profile.looks[colour][-1]
    least = np.minimum(
        _confusion({name: looks[:1] for name, looks in profile.looks.items()}) * 0.8, 2 * SURE_MARGIN
    )
    for share in (0.6, 0.3, 0.15):
        moved = taught.with_tones(last.tones + share * (seen - last.tones))
        looks = {**profile.looks, colour: (taught, moved)}
        if (_confusion(looks) >= least - 0.01).all():
            return replace(profile, looks=looks)
    return profile
