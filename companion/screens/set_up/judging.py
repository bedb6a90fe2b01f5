"""What each step of the set-up makes of a picture. This runs off the screen's thread."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Final, Literal

from vision.reading import COLOURS, Aim, Flaw, Picture, Problem, Reading, Trouble

if TYPE_CHECKING:
    from vision.profile import Profile

Step = Literal["aim", "empty", "dice", "side", "try"]
STEPS: Final[tuple[Step, ...]] = ("aim", "empty", "dice", "side", "try")
_EMPTY_MARGIN = 0.35  # an empty tray of black felt is rightly darker than any picture with dice


@dataclass(frozen=True, eq=False)
class Verdict:
    """`wrong` has the most pressing first. Only aiming is judged while the picture is not `still`.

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


def judge(
    step: Step, picture: Picture, before: Picture | None, empty: Picture | None, profile: Profile | None
) -> Verdict:
    """Judge a picture. `before` is the one judged last; `empty` and `profile` come from earlier steps."""
    from vision import aim, exposure
    from vision.motion import Glance

    tray = profile if step == "try" else None
    still = before is not None and not Glance.at(picture, tray).differs_from(Glance.at(before, tray))
    if step == "side" or not (still or step == "aim"):
        return Verdict(picture, still)
    if step == "empty":
        return Verdict(picture, True, _in_empty_tray(picture))
    if step == "try":
        return _read(picture, profile)
    dice = aim.dice_in(picture)
    if step == "aim":
        flickers = still and before is not None and exposure.flickers(picture, before)
        advice = aim.advise(picture, dice) + ((Aim.FLICKER,) if flickers else ())
        verdict = Verdict(picture, still, advice)
    else:
        verdict = _learn(picture, empty)
        if {Flaw.GLARE, Flaw.ALIKE}.intersection(verdict.wrong) and exposure.clips(picture, dice):
            verdict = replace(verdict, wrong=(Aim.BURNT_OUT, *verdict.wrong))  # the lamp is not to blame
    return replace(verdict, correction=exposure.correction(picture, dice) if still else 1)


def _in_empty_tray(picture: Picture) -> tuple[Flaw | Problem, ...]:
    from vision import calibration, quality
    from vision.pyramid import Pyramid
    from vision.reader import Reader

    if quality.is_dark(Pyramid(picture), _EMPTY_MARGIN):
        return (Flaw.DARK,)
    try:
        calibration.check_empty(picture)
    except calibration.CalibrationError as error:
        return (error.cause,)
    return tuple(problem for problem in Reader().read(picture).problems if problem.kind is Trouble.HAND)


def _learn(picture: Picture, empty: Picture | None) -> Verdict:
    from vision import calibration

    try:
        verdict = _read(picture, calibration.calibrate(picture, empty))
    except calibration.CalibrationError as error:
        return Verdict(picture, True, (error.cause,))
    # A profile is good even where one number is in doubt: the trial throw is there for the numbers.
    problems = verdict.reading.problems if verdict.reading else ()
    return replace(verdict, wrong=tuple(p for p in problems if p.kind is not Trouble.DOUBTFUL_NUMBER))


def _read(picture: Picture, profile: Profile | None) -> Verdict:
    from vision.reader import Reader

    reading = Reader(profile).read(picture, COLOURS)
    return Verdict(picture, True, reading.problems, reading, profile)
