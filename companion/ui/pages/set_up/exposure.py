"""The set-up's search for an exposure at which no die clips."""

from math import isclose

from companion.services.camera.tray_camera import TrayCamera
from companion.ui.pages.set_up.judging import Verdict

_MOST_CHANGES = 10  # in one step of the set-up, so that a restless light cannot hold it up
_SAME_WISH = 0.04  # a level this near to the last one means that the camera can do no better


class ExposureSearch:
    """A search that starts from the camera's automatic. The profile keeps its result, as a picture."""

    def __init__(self, camera: TrayCamera) -> None:
        self.under_way = False
        self._camera = camera
        self._level = 0.0
        self._changes = 0
        camera.expose(None)

    def renew(self) -> None:
        """Allow for more changes, as for other dice."""
        self.under_way, self._changes = False, 0

    def follow(self, verdict: Verdict) -> bool:
        """Change the exposure as a verdict asks, and tell whether its picture is outdated by that."""
        from hardware.exposure import DARKEST_LEVEL, level_of

        if not (verdict.still and self._camera.can_expose):
            return False
        level = max(level_of(verdict.picture) * verdict.correction, 1.25 * DARKEST_LEVEL)
        well_exposed = verdict.correction == 1
        exhausted = self._changes == _MOST_CHANGES or isclose(level, self._level, rel_tol=_SAME_WISH)
        self.under_way = not (well_exposed or exhausted)
        if self.under_way:
            self._level, self._changes = level, self._changes + 1
            self._camera.expose(level)
        return self.under_way
