"""What each step of the set-up makes of a picture. This runs off the screen's thread."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Final, Literal

from vision.reading import COLOURS, Aim, Flaw, Picture, Problem, Reading, Trouble

if TYPE_CHECKING:
    from vision.profile import Profile

Step = Literal["aim", "empty", "dice", "side", "try"]
STEPS: Final[tuple[Step, ...]] = ("aim", "empty", "dice", "side", "try")


@dataclass(frozen=True, eq=False)
class Verdict:
    """`wrong` has the most pressing first. Only aiming is judged while the picture is not `still`."""

    picture: Picture
    still: bool
    wrong: tuple[Aim | Flaw | Problem, ...] = ()
    reading: Reading | None = None
    profile: Profile | None = None

    @property
    def good(self) -> bool:
        return self.still and not self.wrong


def judge(
    step: Step, picture: Picture, before: Picture | None, empty: Picture | None, profile: Profile | None
) -> Verdict:
    """Judge a picture. `before` is the one judged last; `empty` and `profile` come from earlier steps."""
    from vision import aim, calibration, quality
    from vision.motion import Glance
    from vision.pyramid import Pyramid
    from vision.reader import Reader

    tray = profile if step == "try" else None
    still = before is not None and not Glance.at(picture, tray).differs_from(Glance.at(before, tray))
    verdict = Verdict(picture, still)
    if step == "aim":
        return replace(verdict, wrong=aim.advise(picture))
    if not still or step == "side":
        return verdict
    try:
        if step == "empty":
            if quality.is_dark(Pyramid(picture)):
                return replace(verdict, wrong=(Flaw.DARK,))
            calibration.check_empty(picture)
            problems = Reader().read(picture).problems
            return replace(verdict, wrong=tuple(p for p in problems if p.kind is Trouble.HAND))
        if step == "dice":
            profile = calibration.calibrate(picture, empty)
    except calibration.CalibrationError as error:
        return replace(verdict, wrong=(error.cause,))
    reading = Reader(profile).read(picture, COLOURS)
    # A profile is good even where one number is in doubt: the trial throw is there for the numbers.
    wrong = [p for p in reading.problems if step == "try" or p.kind is not Trouble.DOUBTFUL_NUMBER]
    return Verdict(picture, True, tuple(wrong), reading, profile)
