"""A picture in, a reading out: finds the dice, names their colours, and says what is in doubt."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from statistics import median

import cv2
import numpy as np

from vision import colours, finding, networks, quality, stacks
from vision.colours import SURE_MARGIN, Lights, Named
from vision.faces import Face, Upright
from vision.finding import Spot
from vision.following import followed
from vision.hands import HAND_AREA, has_patch, shows_a_hand
from vision.judging import read_faces
from vision.looks import USUAL, looks_of
from vision.networks import FINDER_EDGE, Array
from vision.profile import Profile
from vision.pyramid import Pyramid, shrink
from vision.reading import COLOURS, Picture, Problem, Reading, SeenDie, Trouble
from vision.sweep import find_faces
from vision.tray import Change, Tray

_USUAL_TILT = 0.12  # a sine that a flat die may seem to have
_TILT_WEIGHT = 10  # what more than that is worth, in logits
_LIGHT_DIMMED, _LIGHT_OFF = 0.7, 0.3  # as shares of the set-up's brightness
_QUICK_EDGE = 13  # where the size is known, the finder can work near its lower limit


@dataclass(frozen=True, eq=False)
class _Survey:
    """What is on the table, before the game's wishes come in. `profile` is None where it doesn't apply."""

    faces: list[Face]
    troubles: list[Trouble]
    lights: Lights
    profile: Profile | None = None
    change: Change | None = None
    disputed: bool = False
    upper: Face | None = None  # a die that was found to lie on another


class Reader:
    """Reads dice, faster and more surely with a profile. `profile` may be replaced at any time."""

    def __init__(self, profile: Profile | None = None) -> None:
        self.profile = profile

    def read(self, picture: Picture, expect: Sequence[str] | None = None) -> Reading:
        """Read a picture. `expect` names the dice that should be there; the game's others are ignored."""
        if picture.ndim != 3 or picture.shape[2] != 3 or picture.dtype != np.uint8 or not picture.size:
            raise ValueError(
                f"a picture has three 8-bit colours, not the shape {picture.shape} of {picture.dtype}"
            )
        if unknown := set(expect or ()) - set(COLOURS):
            raise ValueError(f"no die is {min(unknown)}")
        profile, pyramid = self.profile, Pyramid(picture)
        survey = _survey_any_table(pyramid) if profile is None else _survey_tray(pyramid, profile, expect)
        reading = _conclude(pyramid, survey, profile, expect)
        if survey.profile is None or not any(problem.kind is Trouble.MISSING for problem in reading.problems):
            return reading
        wider = _widened(pyramid, survey)
        reading = _conclude(pyramid, wider, profile, expect)
        missing = [p.colour for p in reading.problems if p.kind is Trouble.MISSING and p.colour]
        suspect = missing and not wider.troubles
        upper = suspect and stacks.on_top_of(missing, pyramid, wider.faces, survey.profile, survey.lights)
        if upper:
            return _conclude(pyramid, replace(wider, upper=upper), profile, expect)
        return reading


@cache
def warm_up() -> None:
    """Load the networks and read a drawn die, so that the first real reading is as quick as the others."""
    for name, (side, planes) in networks.INPUTS.items():
        networks.run(name, np.zeros((1, side, side, planes), np.float32))
    picture = np.full((120, 160, 3), 90, np.uint8)
    tray = Tray(shrink(picture, 24, 18), np.array([(0.0, 0), (1, 0), (1, 1), (0, 1)]))
    picture[40:80, 60:100], picture[56:64, 76:84] = 220, 0
    looks = {name: tuple(usual) for name, usual in USUAL.items()}
    Reader(Profile(160, 120, 40, Upright(), tray, looks)).read(picture, ["white"])


def _survey_any_table(pyramid: Pyramid, *troubles: Trouble) -> _Survey:
    sweep = find_faces(pyramid)
    if shows_a_hand(pyramid, sweep.hand):
        troubles = (*troubles, Trouble.HAND)
    return _Survey(sweep.faces, list(troubles), Lights.unknown(), disputed=sweep.disputed)


def _survey_tray(pyramid: Pyramid, profile: Profile, expect: Sequence[str] | None) -> _Survey:
    if not profile.fits(pyramid.picture):
        return _survey_any_table(pyramid, Trouble.CAMERA_MOVED)
    profile = profile.scaled_to(pyramid.picture)
    change = Change(profile.tray, pyramid)
    if (tray := followed(profile.tray, change)) is not profile.tray:
        profile, change = replace(profile, tray=tray), Change(tray, pyramid)
    # Searching only what has changed is safe where a die that it overlooks would be missed.
    within = change.places() if expect else tray.surroundings
    found = finding.search(pyramid, _QUICK_EDGE / profile.die_size, within=within)
    spots = found.spots + [_above(spot, profile) for spot in found.spots if _is_steep(spot, profile)]
    faces = read_faces(pyramid, spots, profile.upright)
    beside, sizes = change.beside(faces), [face.size / profile.die_size for face in faces if face.sure]
    hand_area = HAND_AREA * (profile.die_size * tray.floor.shape[1] / pyramid.width) ** 2
    troubles = []
    if has_patch((cv2.resize(found.hand, tray.floor.shape[::-1]) > 0.6) & beside.differs, hand_area):
        troubles.append(Trouble.HAND)
    elif beside.moved or (len(sizes) > 2 and not 0.75 < median(sizes) < 1.3):
        troubles.append(Trouble.CAMERA_MOVED)
    elif has_patch(beside.recoloured, hand_area):
        troubles.append(Trouble.HAND)
    return _Survey(_plausible(faces, profile, change), troubles, Lights.near(change.gain), profile, change)


def _is_steep(spot: Spot, profile: Profile) -> bool:
    return abs(profile.upright.lean(spot.place)) > 0.7


def _above(spot: Spot, profile: Profile) -> Spot:
    """Return where the top face is, if the finder has picked a side."""
    return Spot(spot.place - profile.upright.lean(spot.place) * 0.8 * profile.die_size, spot.size)


def _plausible(faces: list[Face], profile: Profile, change: Change) -> list[Face]:
    """Drop the cloth's own pattern, and what is no clear die and has the wrong size."""
    return [
        face
        for face in faces
        if change.at(face) > (0.05 if face.sure else 0.2)
        and (face.sure or 0.65 < face.size / profile.die_size < 1.4)
    ]


def _widened(pyramid: Pyramid, survey: _Survey) -> _Survey:
    """A die is missing: look harder, and beyond the tray."""
    profile, change = survey.profile, survey.change
    if profile is None or change is None:
        return survey
    spots = finding.search(pyramid, 1.2 * FINDER_EDGE / profile.die_size, least=0.05).spots
    new = [s for s in spots if all(abs(s.place - face.centre) > 0.7 * face.size for face in survey.faces)]
    faces = _plausible(read_faces(pyramid, new[:12], profile.upright), profile, change)
    faces = [face for face in faces if all(face.distance(old) > 0.6 * old.size for old in survey.faces)]
    return replace(survey, faces=survey.faces + faces)


def _conclude(
    pyramid: Pyramid, survey: _Survey, profile: Profile | None, expect: Sequence[str] | None
) -> Reading:
    picture = pyramid.picture
    faces, problems, dice = survey.faces, [Problem(trouble) for trouble in survey.troubles], []
    inside = [survey.profile is None or survey.profile.tray.holds(picture, face) for face in faces]
    any_dice = profile is None and expect is None
    for face, name, held in zip(faces, _names(pyramid, survey, profile, expect, inside), inside, strict=True):
        if not face.believable and name.colour not in (expect or ()):
            if expect is None and held:  # with no count to go by, this may be a die that would be lost
                problems.append(Problem(Trouble.DOUBTFUL_NUMBER))
        elif expect is not None and name.colour is not None and name.colour not in expect:
            if face is survey.upper:
                problems.append(Problem(Trouble.STACKED, name.colour))
        elif held or name.colour in (expect or ()):
            troubles = _troubles(picture, survey, face) if held else [Trouble.OUTSIDE]
            if name.colour is None and not any_dice:
                troubles = [*(t for t in troubles if t is not Trouble.DOUBTFUL_NUMBER), Trouble.FOREIGN]
            elif name.margin < SURE_MARGIN:
                troubles.append(Trouble.DOUBTFUL_COLOUR)
            problems += [Problem(trouble, name.colour) for trouble in troubles]
            x, y = face.centre.real, face.centre.imag
            dice.append(SeenDie(name.colour, face.value, x, y, face.size, not troubles, face.likely))
    seen = {die.colour for die in dice}
    problems += [Problem(Trouble.MISSING, colour) for colour in expect or () if colour not in seen]
    if survey.disputed and expect is None:
        problems.append(Problem(Trouble.DOUBTFUL_NUMBER))
    if not dice and not expect:
        problems.append(Problem(Trouble.MISSING))
    if _is_dark(pyramid, survey):
        problems.append(Problem(Trouble.DARK))
    elif Trouble.HAND not in survey.troubles and quality.is_blurred(picture, faces):
        problems.append(Problem(Trouble.BLURRED))
    dice.sort(key=lambda die: ((*COLOURS, None).index(die.colour), die.x))
    return Reading(
        tuple(dice), tuple(sorted(dict.fromkeys(problems), key=lambda p: list(Trouble).index(p.kind)))
    )


def _is_dark(pyramid: Pyramid, survey: _Survey) -> bool:
    """The set-up fixed the exposure for the dice, so a black tray is rightly dark while it is empty."""
    if survey.change is None:
        return quality.is_dark(pyramid)
    light = survey.change.gain.max()
    return bool(light < _LIGHT_OFF or (light < _LIGHT_DIMMED and quality.is_dark(pyramid)))


def _names(
    pyramid: Pyramid,
    survey: _Survey,
    profile: Profile | None,
    expect: Sequence[str] | None,
    inside: list[bool],
) -> list[Named]:
    if not survey.faces:
        return []
    looks = looks_of(pyramid, survey.faces)
    if profile is None and expect is None:
        return [Named(name, math.inf) for name in colours.nearest_names(looks)]
    costs = colours.misfits(looks, profile.looks if profile else USUAL, survey.lights)
    # What may be no die, or lies beside the tray, doesn't take a colour from a die in it.
    likely = [held and face.believable for face, held in zip(survey.faces, inside, strict=True)]
    costs += np.where(likely, 0, 8)[:, None]
    burnt_out = [die and face.pips.burnt_out for face, die in zip(survey.faces, likely, strict=True)]
    stranger = np.where(likely, colours.STRANGER, 12)
    return colours.name_in_glare(costs, survey.lights, expect or (), stranger, burnt_out)


def _troubles(picture: Array, survey: _Survey, face: Face) -> list[Trouble]:
    """Return the first thing that is wrong with one die, if any is."""
    if face is survey.upper or face.chance(networks.STACKED) > 0.985:
        return [Trouble.STACKED]
    if _is_cocked(face, survey.profile):
        return [Trouble.COCKED]
    x, y = face.centre.real, face.centre.imag
    if min(x, y, picture.shape[1] - x, picture.shape[0] - y) < 0.42 * face.size:
        return [Trouble.OUTSIDE]
    if survey.profile:  # its size and colour vouch for its being a die, unless its pips hardly look like any
        is_a_die = face.chance(networks.IS_DIE) > 0.6 and max(face.pips.fits) > 0.28
        sure = is_a_die and face.counted and not face.borderline
    else:
        sure = face.sure and not face.may_be_a_mark
    return [] if sure else [Trouble.DOUBTFUL_NUMBER]


def _is_cocked(face: Face, profile: Profile | None) -> bool:
    """A profile knows how a flat die looks from here. Without one, only shadows and neighbours tell."""
    if profile is None:
        return face.chance(networks.COCKED) > 0.7
    return face.logit(networks.COCKED) + _TILT_WEIGHT * (profile.upright.tilt(face) - _USUAL_TILT) > 0
