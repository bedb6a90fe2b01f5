"""What the reader takes from a corrected throw."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from companion.rules import Die, Event, Throw
from companion.runtime.worker import Worker
from companion.services.camera.profile_file import ProfileFile
from companion.services.camera.tray_camera import TrayCamera
from companion.services.live_settings import LiveSettings
from companion.services.notices import Notices
from vision.reading import Reading, SeenDie, Sight, Trouble

if TYPE_CHECKING:
    from vision.profile import Profile

_CORRECTIONS_FOLDER = "corrections"


class Learning:
    """The reader's learning from the player: colours go into the profile, and pictures are kept if wanted."""

    def __init__(
        self,
        data: Path,
        camera: TrayCamera,
        profile_file: ProfileFile,
        settings: LiveSettings,
        worker: Worker,
        notices: Notices,
    ) -> None:
        self._folder = data / _CORRECTIONS_FOLDER
        self._camera, self._profile_file, self._settings = camera, profile_file, settings
        self._worker, self._notices = worker, notices
        self._last_read: tuple[Throw, Sight] | None = None

    def throw_read(self, throw: Throw, sight: Sight, amended: bool) -> None:
        """Hear of a throw from a picture. If `amended`, the player changed or settled its numbers."""
        self._last_read = throw, sight
        if amended:
            self._learn(sight, dict(throw.dice))

    def sight_of(self, throw: Event) -> Sight | None:
        """Return what a recorded throw was read from. Only the latest one's picture is still at hand."""
        return self._last_read[1] if self._last_read and self._last_read[0] is throw else None

    def throw_corrected(self, throw: Event, numbers: Mapping[Die, int]) -> None:
        """Hear that a recorded throw was misread."""
        if sight := self.sight_of(throw):
            self._learn(sight, numbers)

    def _learn(self, sight: Sight, numbers: Mapping[Die, int]) -> None:
        reading, profile, keep = sight.reading, self._camera.profile, self._settings.current.keep_corrections
        if reading is None or self._camera.is_virtual:
            return
        read = {die.colour: die.value for die in reading.dice}
        changed = {str(die): number for die, number in numbers.items() if read.get(die) != number}

        def study() -> Profile | None:
            from vision import calibration, keeping

            if keep and changed:
                keeping.keep(self._folder, sight.picture, reading, changed)
            better = profile
            for seen, colour in lessons(reading, numbers):
                better = better and calibration.learn(better, sight.picture, seen, colour)
            return better

        def adopt(better: Profile | None) -> None:
            if better and better is not profile:
                self._profile_file.use(better)

        self._worker.do(study, adopt, self._notices.not_stored)


def lessons(reading: Reading, numbers: Mapping[Die, int]) -> list[tuple[SeenDie, Die]]:
    """Return the dice whose true colour a correction gives away.

    Players correct numbers, not colours. But if yellow is given the number of the one die that was taken for
    another colour and corrected too, that die was the yellow one.
    """
    true: dict[str | None, int] = dict(numbers.items())
    wrong = [seen for seen in reading.dice if true.get(seen.colour) != seen.value]
    right = {seen.colour: seen for seen in reading.dice if seen not in wrong}
    doubted = {problem.colour for problem in reading.problems if problem.kind is Trouble.DOUBTFUL_COLOUR}
    found = []
    for die, number in numbers.items():
        if list(numbers.values()).count(number) > 1:
            continue  # the number does not tell which die is meant
        fitting = [seen for seen in wrong if seen.value == number]
        if die not in right and len(fitting) == 1:
            found.append((fitting[0], die))
        elif die in right and die in doubted:
            found.append((right[die], die))
    return found
