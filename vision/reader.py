"""A picture in, a reading out: finds the dice, names their colours, and says what is in doubt."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision import colours, finding, networks, quality, stacks
from vision.colours import SURE_MARGIN, Lights, Look, Named
from vision.faces import Face, find_faces, read_faces
from vision.finding import Spot
from vision.networks import FINDER_EDGE, STRIDE, Array
from vision.profile import Profile
from vision.reading import COLOURS, Picture, Problem, Reading, SeenDie, Trouble
from vision.tray import Change

_COCKED_TILT = 0.34  # the sine of 20°
_QUICK_EDGE = 13.5  # where the size is known, the finder can work near its lower limit
_HAND_AREA = 3.0  # in die faces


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
        profile = self.profile
        survey = _survey_any_table(picture) if profile is None else _survey_tray(picture, profile)
        reading = _conclude(picture, survey, profile, expect)
        if survey.profile is None or not any(problem.kind is Trouble.MISSING for problem in reading.problems):
            return reading
        wider = _widened(picture, survey)
        reading = _conclude(picture, wider, profile, expect)
        missing = [p.colour for p in reading.problems if p.kind is Trouble.MISSING and p.colour]
        suspect = missing and not wider.troubles
        upper = suspect and stacks.on_top_of(missing, picture, wider.faces, survey.profile, survey.lights)
        if upper:
            return _conclude(picture, replace(wider, upper=upper), profile, expect)
        return reading


def _survey_any_table(picture: Array, *troubles: Trouble) -> _Survey:
    sweep = find_faces(picture)
    if _area(sweep.hand > 0.55) > 3 * _HAND_AREA * (FINDER_EDGE / STRIDE) ** 2:
        troubles = (*troubles, Trouble.HAND)
    return _Survey(sweep.faces, list(troubles), Lights.unknown(), disputed=sweep.disputed)


def _survey_tray(picture: Array, profile: Profile) -> _Survey:
    if not profile.fits(picture):
        return _survey_any_table(picture, Trouble.CAMERA_MOVED)
    profile = profile.scaled_to(picture)
    tray, (rows, columns) = profile.tray, profile.tray.box(picture, 1.2 * profile.die_size)
    found = finding.search(picture[rows, columns], _QUICK_EDGE / profile.die_size)
    spots = [Spot(spot.x + columns.start, spot.y + rows.start, spot.size) for spot in found.spots]
    spots += [_above(spot, profile) for spot in spots if _is_steep(spot, profile)]
    faces = read_faces(picture, spots, profile.upright)
    change = tray.compare(picture, faces)
    sizes = [face.size / profile.die_size for face in faces if face.sure]
    faces = _plausible(picture, faces, profile, change)
    zoom = tray.floor.shape[1] / picture.shape[1]
    step = picture[rows, columns].shape[1] / found.hand.shape[1] * zoom
    placing = np.array([[step, 0, columns.start * zoom], [0, step, rows.start * zoom]])
    hand = cv2.warpAffine(found.hand, placing, tray.floor.shape[::-1]) > 0.6
    face_area = (profile.die_size * zoom) ** 2
    hidden = _area(hand & change.differs & tray.floor) > _HAND_AREA * face_area
    troubles = [Trouble.DARK] if change.gain.max() < 0.3 else []
    if hidden:
        troubles.append(Trouble.HAND)
    elif change.moved or (len(sizes) > 2 and not 0.75 < np.median(sizes) < 1.3):
        troubles.append(Trouble.CAMERA_MOVED)
    elif _area(change.recoloured & tray.floor) > _HAND_AREA * face_area:
        troubles.append(Trouble.HAND)
    return _Survey(faces, troubles, Lights.near(change.gain), profile, change)


def _is_steep(spot: Spot, profile: Profile) -> bool:
    return math.hypot(*profile.upright.lean(np.array([spot.x, spot.y]))) > 0.7


def _above(spot: Spot, profile: Profile) -> Spot:
    """Return where the top face is, if the finder has picked a side."""
    x, y = profile.upright.lean(np.array([spot.x, spot.y])) * 0.8 * profile.die_size
    return Spot(spot.x - x, spot.y - y, spot.size)


def _plausible(picture: Array, faces: list[Face], profile: Profile, change: Change) -> list[Face]:
    """Drop the cloth's own pattern, and what is no clear die and has the wrong size."""
    return [
        face
        for face in faces
        if change.at(picture, face) > (0.05 if face.sure else 0.2)
        and (face.sure or 0.65 < face.size / profile.die_size < 1.4)
    ]


def _widened(picture: Array, survey: _Survey) -> _Survey:
    """A die is missing: look harder, and beyond the tray."""
    profile, change = survey.profile, survey.change
    if profile is None or change is None:
        return survey
    spots = finding.search(picture, 1.2 * FINDER_EDGE / profile.die_size, least=0.05).spots
    new = [s for s in spots if all(math.dist((s.x, s.y), f.centre) > 0.7 * f.size for f in survey.faces)]
    faces = _plausible(picture, read_faces(picture, new[:12], profile.upright), profile, change)
    faces = [face for face in faces if all(face.distance(old) > 0.6 * old.size for old in survey.faces)]
    return replace(survey, faces=survey.faces + faces)


def _area(mask: Array) -> int:
    """Return the area of the largest patch, without its threads."""
    solid = cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    return int(cv2.connectedComponentsWithStats(solid)[2][1:, cv2.CC_STAT_AREA].max(initial=0))


def _conclude(
    picture: Array, survey: _Survey, profile: Profile | None, expect: Sequence[str] | None
) -> Reading:
    faces, problems, dice = survey.faces, [Problem(trouble) for trouble in survey.troubles], []
    inside = [survey.profile is None or survey.profile.tray.holds(picture, face) for face in faces]
    any_dice = profile is None and expect is None
    for face, name, held in zip(faces, _names(picture, survey, profile, expect, inside), inside, strict=True):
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
            x, y = face.centre.tolist()
            dice.append(SeenDie(name.colour, face.value, x, y, face.size, not troubles, face.likely))
    seen = {die.colour for die in dice}
    problems += [Problem(Trouble.MISSING, colour) for colour in expect or () if colour not in seen]
    if survey.disputed and expect is None:
        problems.append(Problem(Trouble.DOUBTFUL_NUMBER))
    if not dice and not expect:
        problems.append(Problem(Trouble.MISSING))
    if quality.is_dark(picture):
        problems.append(Problem(Trouble.DARK))
    elif Trouble.HAND not in survey.troubles and quality.is_blurred(picture, faces):
        problems.append(Problem(Trouble.BLURRED))
    dice.sort(key=lambda die: ((*COLOURS, None).index(die.colour), die.x))
    return Reading(
        tuple(dice), tuple(sorted(dict.fromkeys(problems), key=lambda p: list(Trouble).index(p.kind)))
    )


def _names(
    picture: Array, survey: _Survey, profile: Profile | None, expect: Sequence[str] | None, inside: list[bool]
) -> list[Named]:
    looks = [Look.of(face.pips) for face in survey.faces]
    flanks = [face.flank(picture) for face in survey.faces]
    if not looks:
        return []
    if profile is None and expect is None:
        return [Named(name, math.inf) for name in colours.nearest_names(looks, flanks)]
    known, ground = (profile.looks, profile.tray.colour) if profile else (colours.USUAL, (1.0, 1.0, 1.0))
    costs = colours.misfits(looks, known, survey.lights, flanks, ground)
    # What may be no die, or lies beside the tray, doesn't take a colour from a die in it.
    likely = [held and face.believable for face, held in zip(survey.faces, inside, strict=True)]
    costs += np.where(likely, 0, 8)[:, None]
    return colours.name_all(costs, survey.lights, expect or (), np.where(likely, colours.STRANGER, 12))


def _troubles(picture: Array, survey: _Survey, face: Face) -> list[Trouble]:
    """Return the first thing that is wrong with one die, if any is."""
    if face is survey.upper or face.chance(networks.STACKED) > 0.95:
        return [Trouble.STACKED]
    if _is_cocked(face, survey.profile):
        return [Trouble.COCKED]
    if min(*face.centre, *(picture.shape[1::-1] - face.centre)) < 0.42 * face.size:
        return [Trouble.OUTSIDE]
    vouched_for = survey.profile is not None or not face.may_be_a_mark  # by its size and colour
    return [] if face.sure and vouched_for else [Trouble.DOUBTFUL_NUMBER]


def _is_cocked(face: Face, profile: Profile | None) -> bool:
    """A profile knows how a flat die looks from here. Without one, only shadows and neighbours tell."""
    chance = face.chance(networks.COCKED)
    if profile is None:
        return chance > 0.7
    slant = math.hypot(*profile.upright.lean(face.centre))
    trust = min(0.7, max(0.15, 0.96 - 1.3 * slant))  # seen from the side, every die looks a little cocked
    return profile.upright.tilt(face) + trust * chance > _COCKED_TILT
