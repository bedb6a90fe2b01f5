"""Tells cocked dice from flat ones, by how their sides show beside a flat die's at the same place."""

from __future__ import annotations

import math
from collections.abc import Sequence

from vision import networks
from vision.pips.classification import seen_afresh
from vision.pips.faces import UNKNOWN, USUAL_SLOPE, Face, Upright
from vision.pips.patterns import UNSEEN
from vision.pyramid import Pyramid

_USUAL_TILT = 0.17  # a sine that a flat die may seem to have: half that of a die that is cocked by 20°
_PLAIN_TILT = 0.28  # in a game, this much is enough by itself, if all other dice lie flat
_TILT_WEIGHT = 20  # what more than that is worth, in logits
_SUSPECT_LOGIT = -1
# A die on its edge can seem flat. But the face is then narrower than a flat one, or its pips fit poorly.
_SUSPECT_SHAPE, _SUSPECT_FIT = 1.2, 0.65
# As logits.
_IN_A_GAME, _IN_A_PHOTO = 0, 1.5  # of the score. A photo may have any dice, lens and pixels
_BY_LOOKS_ALONE = 0.85  # of the classifier, with no hint


def cocked_in_tray(pyramid: Pyramid, faces: Sequence[Face], upright: Upright, awaited: bool) -> list[Face]:
    """Return the cocked dice. There are none if all lean alike: the camera has been nudged."""
    if awaited and (tilted := _tilted_alone(pyramid, faces, upright)):
        return tilted
    cocked = [face for face in faces if _is_cocked(pyramid, face, upright, awaited)]
    if not cocked:
        return []
    dice = [face for face in faces if face.believable or face in cocked]
    return cocked if len(dice) == 1 or _unlike_the_others(pyramid, dice, upright, awaited) else []


def _tilted_alone(pyramid: Pyramid, faces: Sequence[Face], upright: Upright) -> list[Face]:
    """A die that is cocked towards the camera looks like a flat one under it, and only its place tells."""
    dice = [face for face in faces if face.believable]
    if not any(_is_suspect(die, upright) for die in dice):
        return []
    tilts = dict(zip(dice, map(upright.tilt, seen_afresh(pyramid, dice, UNKNOWN)), strict=True))
    tilted = [die for die in dice if tilts[die] > _PLAIN_TILT]
    return tilted if len(tilted) == 1 and sum(tilt > _USUAL_TILT for tilt in tilts.values()) == 1 else []


def cocked_on_any_table(
    pyramid: Pyramid, faces: Sequence[Face], presumed: Upright = UNKNOWN, awaited: bool = False
) -> list[Face]:
    """Return the cocked dice. A game has a `presumed` view, for a die that has no others to go by."""
    dice, in_a_game = [face for face in faces if face.believable], presumed is not UNKNOWN
    if len(dice) > 1:
        cocked = _unlike_the_others(pyramid, dice, presumed, awaited)
    else:
        cocked = [die for die in dice if in_a_game and _is_cocked(pyramid, die, presumed, awaited)]
    return [face for face in faces if face in cocked or face.logit(networks.COCKED) > _BY_LOOKS_ALONE]


def _unlike_the_others(
    pyramid: Pyramid, dice: Sequence[Face], presumed: Upright, awaited: bool
) -> list[Face]:
    """Judge the most tilted die first, since a cocked one skews what is expected of the rest."""
    side = max(pyramid.width, pyramid.height)
    # A photo may have been taken through a lens so long that all dice lean alike.
    least, slopes = (
        (_IN_A_PHOTO, (USUAL_SLOPE, 0)) if presumed is UNKNOWN else (_IN_A_GAME, (presumed.slope * side,))
    )
    leans = {die: die for die in dice}

    def by_others(die: Face) -> Upright:
        others = [seen for other, seen in leans.items() if other is not die]
        return min((Upright.fitted(others, side, slope) for slope in slopes), key=lambda each: each.tilt(die))

    suspects = [die for die in dice if _is_suspect(die, by_others(die))]
    leans.update(zip(suspects, seen_afresh(pyramid, suspects, UNKNOWN), strict=True))
    cocked = []
    for die in sorted(suspects, key=lambda die: -by_others(die).tilt(leans[die])):
        if (
            _is_suspect(leans[die], upright := by_others(die))
            and _score(pyramid, leans[die], upright, awaited) > least
        ):
            cocked.append(die)
            if len(leans) > 2:
                del leans[die]
    return cocked


def _is_suspect(face: Face, upright: Upright) -> bool:
    leans = upright.tilt(face) > _USUAL_TILT or face.logit(networks.COCKED) > _SUSPECT_LOGIT
    shorter, longer = sorted(map(abs, face.edges))
    is_narrow = longer / shorter > _SUSPECT_SHAPE * math.hypot(1, abs(upright.lean(face.centre)))
    return leans or is_narrow or (face.pips is not UNSEEN and face.pips.best_fit < _SUSPECT_FIT)


def _is_cocked(pyramid: Pyramid, face: Face, upright: Upright, awaited: bool) -> bool:
    if not _is_suspect(face, upright):
        return False
    [unbiased] = seen_afresh(pyramid, [face], UNKNOWN)
    return _score(pyramid, unbiased, upright, awaited) > _IN_A_GAME


def _score(pyramid: Pyramid, unbiased: Face, upright: Upright, awaited: bool) -> float:
    """Add up the classifier's word with and without the flat lean as a hint, and the measured tilt."""
    [hinted] = seen_afresh(pyramid, [unbiased], upright)
    with_hint, without = hinted.logit(networks.COCKED), unbiased.logit(networks.COCKED)
    if awaited:  # only the hint shows a tilt towards the camera, and in a game a question costs one tap
        without = max(without, with_hint)
    return with_hint + without + _TILT_WEIGHT * (upright.tilt(unbiased) - _USUAL_TILT)
