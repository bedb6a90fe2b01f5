"""What lies on the table and what is wrong with the picture, before the game says which dice it awaits."""

from __future__ import annotations

from dataclasses import dataclass, replace
from statistics import median

from vision.colour.matching import Illuminants
from vision.finding import detection, plain_dice
from vision.finding.any_table import find_faces
from vision.pips.candidate import Candidate
from vision.pips.classification import clear_faces, read_faces
from vision.pips.faces import Face
from vision.profile import Profile
from vision.pyramid import Pyramid
from vision.reading import Trouble
from vision.tray.empty_tray import TrayDifference
from vision.tray.pushed_tray import followed
from vision.troubles import hands, quality

# A die's edge in pixels as the detector sees it. Where the size is known, it can work near its lower limit.
_FIRST_EDGE, _THOROUGH_EDGE = 13, 19
_THOROUGH_SCORE, _MOST_THOROUGH = 0.05, 12  # a missing die is worth so many unlikely candidates
_NEW_CANDIDATE, _NEW_FACE = 0.7, 0.6  # in die edges from every known face
_STEEP_LEAN = 0.7  # from here on a side is as large as the top, and the detector may pick it
_SIDE_TO_TOP = 0.8  # of the lean
# As shares of the profile's brightness.
_LIGHT_DIMMED = 0.7  # below this, a picture with nothing bright in it is dark
_LIGHT_RANGE = (0.3, 2.5)  # beyond this it is another table or another room
# Sizes against the profile's. Perspective alone keeps a whole throw, and a single die, within these.
_THROW_SIZES, _DIE_SIZES = (0.75, 1.3), (0.65, 1.4)
_THROW_TILT = 0.25  # as a sine
_ENOUGH_FOR_A_VIEW = 3  # dice. One may be stacked, cocked or foreign
_LEAST_CHANGE_IF_SURE, _LEAST_CHANGE = 0.05, 0.2  # in log brightness: less is the cloth's own pattern


@dataclass(frozen=True, eq=False)
class Survey:
    """The top faces in one picture, its troubles as a whole, and the light that may be on.

    `profile` is scaled to the picture and has the tray where it lies now. It, `change` and `illuminants` are
    None where there is no profile, or it doesn't apply. `disputed` says that a die may have been missed.
    """

    faces: list[Face]
    troubles: list[Trouble]
    illuminants: Illuminants | None = None
    profile: Profile | None = None
    change: TrayDifference | None = None
    disputed: bool = False


def on_any_table(pyramid: Pyramid) -> Survey:
    """Search a picture of which nothing is known."""
    found = find_faces(pyramid)
    size = median([face.size for face in found.faces if face.sure] or [0])
    troubles = [Trouble.HAND] if any(hands.on_any_table(pyramid, skin, size) for skin in found.skin) else []
    if quality.is_dark(pyramid):
        troubles.append(Trouble.DARK)
    return Survey(found.faces, troubles, disputed=bool(found.unexplained))


def in_tray(pyramid: Pyramid, profile: Profile, awaited: int) -> Survey | None:
    """Search the profile's tray, or return None in a new view.

    With some dice `awaited`, the search is a quick one. That is safe: a die that it overlooks is missed.
    """
    if not profile.fits(pyramid.picture):
        return None
    profile = profile.scaled_to(pyramid.picture)
    change = TrayDifference(profile.tray, pyramid)
    light = float(change.gain.max())
    # The exposure is fixed for the dice, so a black tray is rightly dark while it is empty.
    dark = light < _LIGHT_DIMMED and quality.is_dark(pyramid)
    if not dark and not _LIGHT_RANGE[0] < light < _LIGHT_RANGE[1]:
        return None
    plain = plain_dice.candidates(change, profile) if awaited else []
    clear = clear_faces(pyramid, plain, profile.upright)
    within = plain_dice.unexplained(change, clear, awaited) if awaited else None
    if within is not None and len(clear) >= awaited and not (dark or within.any()):  # only dice have changed
        faces = read_faces(pyramid, [], profile.upright, clear)
        return None if _are_seen_otherwise(faces, profile) else _survey(faces, [], profile, change)
    tray = followed(profile.tray, change)
    if tray is not profile.tray:
        profile, change = replace(profile, tray=tray), TrayDifference(tray, pyramid)
        within = plain_dice.unexplained(change, clear, awaited) if awaited else None
    found = detection.search(pyramid, _FIRST_EDGE / profile.die_size, within=within)
    candidates = found.candidates + _tops_of(found.candidates, profile)
    faces = read_faces(pyramid, candidates, profile.upright, clear)
    floor = change.beside(faces)
    if awaited:  # a die that a hand hides at the border is missed, like one that the search overlooks
        floor = floor.within_border()
    die_share = profile.die_size / profile.width
    skin = hands.skin_on_floor(found.hand, floor, die_share)
    moved = floor.moved and (skin is None or change.beside(faces, hidden=skin).moved)
    hand = skin is not None or hands.thing_on_floor(floor, die_share)
    if hand and not hands.is_whole_hand(skin, floor, die_share):
        # A rim in a new place passes for a sleeve, and a new patch of lamplight for a finger.
        cover = floor.recoloured if skin is None else floor.recoloured | skin
        moved = moved or not change.is_as_before(faces, cover)
    if not dark and (moved or floor.is_another or _are_seen_otherwise(faces, profile)):
        return None
    troubles = [trouble for trouble, holds in ((Trouble.DARK, dark), (Trouble.HAND, hand)) if holds]
    return _survey(faces, troubles, profile, change)


def _survey(faces: list[Face], troubles: list[Trouble], profile: Profile, change: TrayDifference) -> Survey:
    return Survey(
        _plausible(faces, profile, change), troubles, Illuminants.near(change.gain), profile, change
    )


def searched_again(pyramid: Pyramid, survey: Survey) -> Survey:
    """Search harder for a missing die, and beyond the tray."""
    if survey.profile is None or survey.change is None:
        return survey
    return replace(
        survey, faces=survey.faces + _overlooked(pyramid, survey.profile, survey.change, survey.faces)
    )


def with_second_opinion(pyramid: Pyramid, survey: Survey) -> Survey:
    """Add the dice that a search without the profile finds, and take its faces where only they are sure."""
    change = survey.change
    if change is None or survey.troubles:
        return survey
    if all(face.sure and not face.borderline for face in survey.faces) and not change.has_more_than(
        survey.faces
    ):
        return survey
    faces, found = survey.faces, find_faces(pyramid)
    for new in found.faces:
        same = [old for old in faces if old.distance(new) < _NEW_FACE * max(old.size, new.size)]
        is_better = _standing(new) > max(map(_standing, same), default=0)
        if is_better and change.at(new.centre) > _LEAST_CHANGE_IF_SURE:
            faces = [*(old for old in faces if old not in same), new]
    places = found.unexplained + [face.centre for face in found.faces if not face.believable]
    disputed = any(
        change.is_new_in_tray(place)
        and all(abs(place - face.centre) > face.size for face in faces if face.believable)
        for place in places
    )
    return replace(survey, faces=faces, disputed=disputed)


def _standing(face: Face) -> int:
    return face.believable + face.sure + (face.sure and not face.borderline)


def _overlooked(pyramid: Pyramid, profile: Profile, change: TrayDifference, known: list[Face]) -> list[Face]:
    """Search at a second scale, down to unlikely candidates, and return the faces that are new."""

    def is_clear_of_known(place: complex, edges: float) -> bool:
        return all(abs(place - old.centre) > edges * min(old.size, profile.die_size) for old in known)

    found = detection.search(pyramid, _THOROUGH_EDGE / profile.die_size, _THOROUGH_SCORE)
    new = [
        Candidate(candidate.place, profile.die_size)  # the detector misjudges a faint die's size
        for candidate in found.candidates
        if change.at(candidate.place) > _LEAST_CHANGE_IF_SURE  # or a dotted cloth would use up the tries
        and is_clear_of_known(candidate.place, _NEW_CANDIDATE)
    ]
    faces = _plausible(read_faces(pyramid, new[:_MOST_THOROUGH], profile.upright), profile, change)
    return [face for face in faces if is_clear_of_known(face.centre, _NEW_FACE)]


def _tops_of(candidates: list[Candidate], profile: Profile) -> list[Candidate]:
    """Return where the top faces are, in case the detector has picked sides."""
    return [
        Candidate(candidate.place - lean * _SIDE_TO_TOP * profile.die_size, candidate.size)
        for candidate in candidates
        if abs(lean := profile.upright.lean(candidate.place)) > _STEEP_LEAN
    ]


def _are_seen_otherwise(faces: list[Face], profile: Profile) -> bool:
    """Whether most dice have another size or lean than the profile says."""
    dice = [face for face in faces if face.sure]
    if len(dice) < _ENOUGH_FOR_A_VIEW:
        return False
    right_size = _THROW_SIZES[0] < median(die.size for die in dice) / profile.die_size < _THROW_SIZES[1]
    return not right_size or median(map(profile.upright.tilt, dice)) > _THROW_TILT


def _plausible(faces: list[Face], profile: Profile, change: TrayDifference) -> list[Face]:
    """Drop the cloth's own pattern, and what is no clear die and has the wrong size."""

    def is_plausible(face: Face) -> bool:
        if face.sure:
            return change.at(face.centre) > _LEAST_CHANGE_IF_SURE
        right_size = _DIE_SIZES[0] < face.size / profile.die_size < _DIE_SIZES[1]
        return right_size and change.at(face.centre) > _LEAST_CHANGE

    return list(filter(is_plausible, faces))
