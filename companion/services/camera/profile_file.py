"""The tray's profile in the data folder."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from companion.runtime.errors import BadInput
from companion.runtime.worker import Worker
from companion.services.camera.tray_camera import TrayCamera
from companion.services.notices import Notices
from companion.text.i18n import N_

if TYPE_CHECKING:
    from vision.profile import Profile

FILE_NAME = "profile.json"


class ProfileFile:
    """The stored profile, kept the same as the one that the camera reads with."""

    def __init__(self, data: Path, camera: TrayCamera, worker: Worker, notices: Notices) -> None:
        self.path = data / FILE_NAME
        self._camera, self._worker, self._notices = camera, worker, notices

    def load(self) -> Profile | None:
        """Return the profile, if there is a usable one. This is slow, and may run on any thread."""
        from vision.profile import Profile, ProfileError

        try:
            return Profile.load(self.path) if self.path.exists() else None
        except ProfileError as error:
            self._notices.warn(N_("The camera's set-up can't be used, so set it up again. ({cause})"), error)
            return None

    def use(self, profile: Profile) -> None:
        """Read with a profile from now on, and store it unless it is the virtual tray's."""
        from vision.profile import ProfileError

        def store() -> None:
            try:
                profile.save(self.path)
            except ProfileError as error:
                raise BadInput(str(error)) from error

        self._camera.use(profile)
        if not self._camera.is_virtual:
            self._worker.do(store, failed=self._notices.not_stored)
