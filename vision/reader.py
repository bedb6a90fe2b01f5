"""A picture in, a reading out: finds the dice, names their colours, and says what is in doubt."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import cv2
import numpy as np

from vision import networks
from vision.colour.matching import SURE_MARGIN, Naming
from vision.colour.measuring import USUAL, appearances_of
from vision.colour.naming import ColourClaim, name_freely, name_throw
from vision.colour.plain_colours import plain_colours
from vision.finding import stacks
from vision.finding.survey import Survey, in_tray, on_any_table, searched_again, with_second_opinion
from vision.pips.faces import UNKNOWN, Face, Upright
from vision.pips.patterns import PLACES
from vision.profile import Profile
from vision.pyramid import Pyramid, shrink
from vision.reading import COLOURS, Picture, Problem, Reading, SeenDie, Trouble
from vision.tray.empty_tray import EmptyTray
from vision.troubles import quality
from vision.troubles.cocked import cocked_in_tray, cocked_on_any_table

_WORTH_A_SECOND_OPINION = {Trouble.MISSING, Trouble.DOUBTFUL_NUMBER}
_LEAST_IN_PICTURE = 0.42  # in die edges from a face's centre: the outer pips end here
# With a profile, size and colour vouch for a face's being a die, unless its pips hardly look like any.
_VOUCHED_DIE, _VOUCHED_FIT = 0.6, 0.28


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
        survey = profile and in_tray(pyramid, profile, len(expect or ()))
        if profile and survey:
            return _reading_in_tray(pyramid, survey, profile, expect)
        survey = on_any_table(pyramid)
        reading = _with_stack(_reading(pyramid, survey, profile, expect), pyramid, survey, profile, expect)
        return replace(reading, new_view=profile is not None)


@cache
def warm_up() -> None:
    """Load the networks and read a drawn throw, so that the first real reading is as quick as the others."""
    for name, (side, planes) in networks.INPUTS.items():
        count = 1 if name == "detector" else 3  # a pair, and one alone
        networks.run(name, np.zeros((count, side, side, planes), np.float32))
    # A camera's size, so that the heap grows to what a reading needs.
    picture = np.full((720, 1280, 3), 90, np.uint8)
    cv2.rectangle(picture, (20, 20), (1260, 700), (40, 40, 40), 20)  # a rim
    tray = EmptyTray(shrink(picture, 128, 72), np.array([(0.0, 0), (1, 0), (1, 1), (0, 1)]))
    for number, (usual,) in enumerate(USUAL.values(), 1):
        x, y = 90 * number, 160 + number % 2 * 160
        picture[y - 30 : y + 30, x - 30 : x + 30] = np.multiply(usual.body, 255)
        for across, down in PLACES[number]:
            cv2.circle(picture, (round(x + 15 * across), round(y + 15 * down)), 6, (20, 20, 20), -1)
    appearances = {name: tuple(usual) for name, usual in USUAL.items()}
    reader = Reader(Profile(1280, 720, 60, Upright(), tray, appearances))
    reader.read(picture, COLOURS)
    picture[100:400, 500:600] = 90  # without the last die, the colours take the longer way
    reader.read(picture, COLOURS[:-1])


def _reading_in_tray(
    pyramid: Pyramid, survey: Survey, profile: Profile, expect: Sequence[str] | None
) -> Reading:
    """Read a survey, and search harder for as long as that may help."""
    reading = _reading(pyramid, survey, profile, expect)
    for search, reasons in (
        (searched_again, {Trouble.MISSING}),
        (with_second_opinion, _WORTH_A_SECOND_OPINION),
    ):
        if not expect or any(problem.kind in reasons for problem in reading.problems):
            before, survey = survey, search(pyramid, survey)
            if survey.faces != before.faces or survey.disputed:
                reading = _reading(pyramid, survey, profile, expect)
    return _with_stack(reading, pyramid, survey, profile, expect)


def _with_stack(
    reading: Reading, pyramid: Pyramid, survey: Survey, profile: Profile | None, expect: Sequence[str] | None
) -> Reading:
    """Read again if a missing die lies under another."""
    missing = [p.colour for p in reading.problems if p.kind is Trouble.MISSING and p.colour]
    upper = stacks.on_top_of(missing, pyramid, survey)
    return _reading(pyramid, survey, profile, expect, upper) if upper else reading


def _reading(
    pyramid: Pyramid,
    survey: Survey,
    profile: Profile | None,
    expect: Sequence[str] | None,
    upper: Face | None = None,
) -> Reading:
    """Pick the throw's dice from a survey, and list its problems. `upper` lies on another die."""
    picture, awaited = pyramid.picture, expect or ()
    any_dice = profile is None and expect is None
    places = [_place(picture, face, survey.profile) for face in survey.faces]
    namings = _namings(pyramid, survey, profile, expect, places)
    cocked = _cocked(pyramid, survey, profile, bool(expect))
    dice, problems = [], [Problem(trouble) for trouble in survey.troubles]
    for face, naming, place in zip(survey.faces, namings, places, strict=True):
        colour, is_inside = naming.colour, place is not ColourClaim.UNLIKELY
        if not face.believable and colour not in awaited:
            # With no count to go by, this may be a die that would be lost.
            if expect is None and is_inside and not face.is_clutter:
                problems.append(Problem(Trouble.DOUBTFUL_NUMBER))
        elif expect is not None and colour is not None and colour not in awaited:
            if face is upper:
                problems.append(Problem(Trouble.STACKED, colour))
        elif colour in awaited or place is ColourClaim.IN_TRAY or (is_inside and (colour or expect is None)):
            trouble: Trouble | None = Trouble.OUTSIDE
            if is_inside:
                stacked = face is upper or stacks.looks_stacked(pyramid, face, survey.faces, bool(expect))
                trouble = _trouble(picture, face, survey.profile, stacked, face in cocked)
            troubles = _with_colour_trouble(trouble, naming, any_dice)
            problems += [Problem(each, colour) for each in troubles]
            x, y = face.centre.real, face.centre.imag
            dice.append(SeenDie(colour, face.value, x, y, face.size, not troubles, face.likely))
    problems += _missing(dice, expect, survey.disputed)
    if not {Trouble.DARK, Trouble.HAND} & set(survey.troubles) and quality.is_blurred(picture, survey.faces):
        problems.append(Problem(Trouble.BLURRED))
    dice.sort(key=lambda die: ((*COLOURS, None).index(die.colour), die.x))
    problems.sort(key=lambda problem: list(Trouble).index(problem.kind))
    return Reading(tuple(dice), tuple(dict.fromkeys(problems)))


def _place(picture: Picture, face: Face, profile: Profile | None) -> ColourClaim:
    if profile is None or profile.tray.holds(picture, face):
        return ColourClaim.IN_TRAY
    return (
        ColourClaim.MAYBE_IN_TRAY
        if face.believable and not profile.tray.shuts_out(picture, face)
        else ColourClaim.UNLIKELY
    )


def _namings(
    pyramid: Pyramid,
    survey: Survey,
    profile: Profile | None,
    expect: Sequence[str] | None,
    places: list[ColourClaim],
) -> list[Naming]:
    if not (faces := survey.faces):
        return []
    if profile is None and expect is None:
        return name_freely(appearances_of(pyramid, faces))
    claims = [
        place if face.believable else ColourClaim.UNLIKELY for face, place in zip(faces, places, strict=True)
    ]
    taught = profile.appearances if profile else None
    all_in = set(claims) == {ColourClaim.IN_TRAY}
    if taught and survey.change and all_in and (names := plain_colours(faces, taught, survey.change.gain)):
        return [Naming(name, math.inf) for name in names]
    return name_throw(faces, appearances_of(pyramid, faces), claims, expect or (), taught, survey.illuminants)


def _trouble(
    picture: Picture, face: Face, profile: Profile | None, stacked: bool, cocked: bool
) -> Trouble | None:
    """Return the first thing that is wrong with how a die lies or with its number, if any is."""
    if stacked:
        return Trouble.STACKED
    if cocked:
        return Trouble.COCKED
    x, y = face.centre.real, face.centre.imag
    if min(x, y, picture.shape[1] - x, picture.shape[0] - y) < _LEAST_IN_PICTURE * face.size:
        return Trouble.OUTSIDE
    sure = face.sure and not face.may_be_a_mark
    if profile:
        vouched = face.chance(networks.IS_DIE) > _VOUCHED_DIE and face.pips.best_fit > _VOUCHED_FIT
        sure = (sure or (vouched and face.counted)) and not face.borderline
    return None if sure else Trouble.DOUBTFUL_NUMBER


def _cocked(pyramid: Pyramid, survey: Survey, profile: Profile | None, awaited: bool) -> list[Face]:
    if survey.profile:
        return cocked_in_tray(pyramid, survey.faces, survey.profile.upright, awaited)
    presumed = Upright.from_above(pyramid.width, pyramid.height) if awaited else UNKNOWN  # a photo may be any
    if profile and profile.fits(pyramid.picture):
        presumed = profile.scaled_to(pyramid.picture).upright
    elif profile:  # most likely the same camera in another mode, which keeps the middle of its view
        middle = profile.upright.lean(complex(profile.width, profile.height) / 2)
        slope = profile.upright.slope * profile.width / pyramid.width
        presumed = Upright((pyramid.width / 2, pyramid.height / 2), (middle.real, middle.imag), slope)
    return cocked_on_any_table(pyramid, survey.faces, presumed, awaited)


def _with_colour_trouble(trouble: Trouble | None, naming: Naming, any_dice: bool) -> list[Trouble]:
    troubles = [trouble] if trouble else []
    if naming.colour is None and not any_dice:  # a foreign die's number is not worth a question
        return [Trouble.FOREIGN] if trouble is Trouble.DOUBTFUL_NUMBER else [*troubles, Trouble.FOREIGN]
    return [*troubles, Trouble.DOUBTFUL_COLOUR] if naming.margin < SURE_MARGIN else troubles


def _missing(dice: list[SeenDie], expect: Sequence[str] | None, disputed: bool) -> list[Problem]:
    if expect:
        seen = {die.colour for die in dice}
        return [Problem(Trouble.MISSING, colour) for colour in expect if colour not in seen]
    problems = [] if dice else [Problem(Trouble.MISSING)]
    return [*problems, Problem(Trouble.DOUBTFUL_NUMBER)] if disputed and expect is None else problems
