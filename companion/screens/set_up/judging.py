"""What each step of the set-up makes of a picture. This runs off the screen's thread."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Final, Literal

from vision.reading import COLOURS, Aim, Flaw, Picture, Problem, Reading, Trouble

if TYPE_CHECKING:
    from vision.profile import Profile

Step = Literal["aim", "empty", "dice", "side", "try"]
STEPS: Final[tuple[Step, ...]] = ("aim", "empty", "dice", "side", "try")
_EMPTY_MARGIN = 0.35  # an empty tray of black felt is rightly darker than any picture with dice
Complaint = Aim | Flaw | Trouble
# What the reader makes of a flaw. Whoever has overruled the one is not asked about the other.
_READ_AS: dict[Complaint, Trouble] = {
    Flaw.DARK: Trouble.DARK,
    Flaw.BLURRED: Trouble.BLURRED,
    Flaw.NOT_FLAT: Trouble.COCKED,
    Flaw.TOO_MANY_DICE: Trouble.FOREIGN,
    Flaw.GLARE: Trouble.DOUBTFUL_COLOUR,
    Flaw.ALIKE: Trouble.DOUBTFUL_COLOUR,
}


@dataclass(frozen=True, eq=False)
class Verdict:
    """What a step makes of one picture.

    `wrong` has the most pressing first. Only aiming is judged while the picture is not `still`.
    `correction` is the factor by which the picture should be brighter, for the dice's sake.
    """

    picture: Picture
    still: bool
    wrong: tuple[Aim | Flaw | Problem, ...] = ()
    reading: Reading | None = None
    profile: Profile | None = None
    correction: float = 1

    @property
    def good(self) -> bool:
        return self.still and not self.wrong


def complaint(wrong: Aim | Flaw | Problem) -> Complaint:
    """Return the kind of a complaint, whichever die it is about."""
    return wrong.kind if isinstance(wrong, Problem) else wrong


def judge(
    step: Step,
    picture: Picture,
    before: Picture | None,
    empty: Picture | None,
    profile: Profile | None,
    overruled: Collection[Complaint] = (),
) -> Verdict:
    """Judge a picture. `before` is the one judged last; `empty` and `profile` come from earlier steps."""
    from vision.live.activity import is_still

    def still(tray: Profile | None) -> bool:
        return before is not None and (Trouble.NOT_STILL in overruled or is_still(picture, before, tray))

    if step == "aim":
        return _aim(picture, before if still(None) else None)
    if step == "try":
        return _read(picture, profile) if still(profile) else Verdict(picture, False)
    if step == "empty":
        verdict = Verdict(picture, True, _in_empty_tray(picture)) if still(None) else None
    else:  # the six dice show where the tray is, and what moves beside it doesn't matter
        verdict = None if before is None else _learn(picture, empty, overruled)
        verdict = verdict if verdict and still(verdict.profile) else None
    if verdict is None:
        return Verdict(picture, False)
    ignored = {*overruled, *(_READ_AS[kind] for kind in overruled if kind in _READ_AS)}
    if step == "dice" and verdict.profile is None:
        ignored.clear()  # with no profile there is no going on, so the cause must stay in sight
    return replace(verdict, wrong=tuple(wrong for wrong in verdict.wrong if complaint(wrong) not in ignored))


def _aim(picture: Picture, still_since: Picture | None) -> Verdict:
    from vision import aim, exposure

    dice = aim.dice_in(picture)
    advice = aim.advise(picture, dice)
    if still_since is None:
        return Verdict(picture, False, advice)
    if exposure.flickers(picture, still_since):
        advice += (Aim.FLICKER,)
    return Verdict(picture, True, advice, correction=exposure.correction(picture, dice))


def _in_empty_tray(picture: Picture) -> tuple[Flaw | Problem, ...]:
    from vision import calibration, quality
    from vision.pyramid import Pyramid
    from vision.reader import Reader

    dark = (Flaw.DARK,) if quality.is_dark(Pyramid(picture), _EMPTY_MARGIN) else ()
    try:
        calibration.check_empty(picture)
    except calibration.CalibrationError as error:
        return (*dark, error.cause)
    return dark or tuple(
        problem for problem in Reader().read(picture).problems if problem.kind is Trouble.HAND
    )


def _learn(picture: Picture, empty: Picture | None, overruled: Collection[Complaint]) -> Verdict:
    from vision import aim, calibration, exposure

    dice = aim.dice_in(picture)
    correction = exposure.correction(picture, dice)
    try:
        profile = calibration.calibrate(picture, empty, overruled=[f for f in Flaw if f in overruled])
    except calibration.CalibrationError as error:
        wrong: tuple[Aim | Flaw, ...] = (error.cause,)
        if error.cause in (Flaw.GLARE, Flaw.ALIKE) and exposure.clips(picture, dice):
            wrong = (Aim.BURNT_OUT, *wrong)  # the lamp is not to blame
        return Verdict(picture, True, wrong, correction=correction)
    verdict = _read(picture, profile)
    # A profile is good even where one number is in doubt: the trial throw is there for the numbers.
    problems = tuple(wrong for wrong in verdict.wrong if complaint(wrong) is not Trouble.DOUBTFUL_NUMBER)
    return replace(verdict, wrong=problems, correction=correction)


def _read(picture: Picture, profile: Profile | None) -> Verdict:
    from vision.reader import Reader

    reading = Reader(profile).read(picture, COLOURS)
    return Verdict(picture, True, reading.problems, reading, profile)
