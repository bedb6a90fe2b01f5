"""Makes a profile from a picture of the six dice, and improves it from the players' corrections."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import median

import numpy as np

from vision import colours, networks, quality
from vision.colours import SURE_MARGIN, Lights, Look
from vision.faces import Face, Upright, flanks
from vision.finding import Spot
from vision.judging import read_faces, studied
from vision.networks import Array
from vision.profile import Profile
from vision.pyramid import Pyramid
from vision.reading import COLOURS, Flaw, Picture, SeenDie
from vision.sweep import find_faces
from vision.tray import Change, learn_tray

SMALLEST_DIE = 18  # pixels
_MOST_VEIL = 0.3  # beyond this, glare leaves too little of a colour to learn it from
_SAME_LIGHT = Lights(np.ones((1, 3)), np.zeros(1), Lights.near(np.ones(3)).tolerance)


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
    faces = (face for face in find_faces(Pyramid(picture)).faces if face.sure and not face.may_be_a_mark)
    # Print and patterns can pass for tiny dice, or for vague ones.
    _require(not any(f.size >= SMALLEST_DIE and max(f.pips.fits) > 0.45 for f in faces), Flaw.NOT_EMPTY)


def _of_one_size(faces: list[Face]) -> list[Face]:
    """Leave out what is far larger or smaller than the clearest dice: that is the cloth's pattern."""
    clearest = sorted(faces, key=lambda face: -face.logit(networks.IS_DIE))[: len(COLOURS)]
    return [face for face in faces if 0.55 < face.size / median(f.size for f in clearest) < 1.8]


def calibrate(picture: Picture, empty: Picture | None = None) -> Profile:
    """Learn the tray and the colours from the six dice lying apart. Other colours get the nearest names."""
    pyramid = Pyramid(picture)
    _require(not quality.is_dark(pyramid), Flaw.DARK)
    faces = _of_one_size([face for face in find_faces(pyramid).faces if face.believable])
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
    profile = Profile(width, height, size, upright, learn_tray(picture, faces, empty), _name(picture, faces))
    if empty is not None:
        _require(profile.fits(empty), Flaw.OTHER_VIEW)
        check_empty(empty)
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


def _name(picture: Picture, faces: Sequence[Face]) -> dict[str, tuple[Look, ...]]:
    seen, sides = [Look.of(face.pips) for face in faces], flanks(picture, faces)
    lights = Lights.unknown()
    costs = colours.misfits(seen, colours.USUAL, lights, sides)
    looks: dict[str, tuple[Look, ...]] = {}
    veils = []
    for n, named in enumerate(colours.name_all(costs, lights, COLOURS, np.full(len(seen), 1e6))):
        if named.colour == "white":
            veils.append(1.0 if seen[n].washed_out else 0)
            looks["white"] = (seen[n],)
        elif named.colour is not None:
            veils.append(seen[n].veil(sides[n]))
            looks[named.colour] = (seen[n] if veils[-1] > _MOST_VEIL else seen[n].unveiled(sides[n]),)
    _require(len(looks) == len(COLOURS), Flaw.ALIKE)
    apart = _confusion(looks)
    _require(bool((apart + apart.T + np.eye(len(looks)) * 99 > SURE_MARGIN).all()), Flaw.ALIKE)
    _require(max(veils) <= _MOST_VEIL, Flaw.GLARE)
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
    seen = np.array([faces[0].pips.body, faces[0].pips.paint]) / Change(profile.tray, pyramid).gain
    taught, last = profile.looks[colour][0], profile.looks[colour][-1]
    start = np.array([last.body, last.paint])
    least = np.minimum(
        _confusion({name: looks[:1] for name, looks in profile.looks.items()}) * 0.8, 2 * SURE_MARGIN
    )
    for share in (0.6, 0.3, 0.15):
        body, paint = (start + share * (seen.clip(0, 1) - start)).tolist()
        looks = {**profile.looks, colour: (taught, Look(tuple(body), tuple(paint)))}
        if (_confusion(looks) >= least - 0.01).all():
            return replace(profile, looks=looks)
    return profile
