"""The camera above the tray, as the app's thread knows it."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from functools import partial
from math import inf
from typing import TYPE_CHECKING, Any

from companion.runtime.event_loop import EventLoop
from companion.services.camera.adjusting import Adjusting
from companion.services.camera.frame_reader import FrameReader, Report, Request
from hardware.camera import Camera, CameraError
from vision.reading import Picture, Sight

if TYPE_CHECKING:
    from companion.services.virtual_tray import VirtualTray
    from hardware.feed import CameraFeed, Pace
    from vision.profile import Profile


class TrayCamera:
    """The camera in use, if any, and its latest sight. Its frames are read on another thread."""

    def __init__(self, loop: EventLoop) -> None:
        self.present = False
        self.connection = 0  # grows whenever another camera is in use, or none
        self.platter_side: str | None = None  # of the picture; None until the player has said
        self.fault: CameraError | None = None
        self.virtual_tray: VirtualTray | None = None
        self.sight: Sight | None = None  # None until it has looked for the dice that are expected now
        self.picture: Picture | None = None
        self.pictures = 0  # counts those that differ from the one before
        self.on_sight: Callable[[float], object] = lambda at: None  # gets the time of the sight's frame
        self.on_change: Callable[[], object] = lambda: None  # once another camera is in use, or none
        self._loop = loop
        self._feed: CameraFeed | None = None
        self._reader: FrameReader | None = None
        self._request = Request()

    @property
    def working(self) -> bool:
        return self.present and not self.fault

    @property
    def is_virtual(self) -> bool:
        return self.virtual_tray is not None

    @property
    def profile(self) -> Profile | None:
        return self._request.profile

    def start(self, camera: Camera, profile: Profile | None, pace: Pace | None = None) -> None:
        """Read the dice through this camera from now on."""
        self._start(camera, profile, pace)
        self.on_change()

    def start_virtual(self, tray: VirtualTray, profile: Profile | None, pace: Pace | None = None) -> None:
        """Read virtual dice from now on, which a press throws."""
        self._start(tray, profile, pace)
        self.virtual_tray = tray
        self.on_change()

    def stop(self) -> None:
        self._stop()
        self.on_change()

    def adjust_afresh(self) -> None:
        """Find focus and exposure anew, as for a camera that has never seen dice."""
        self._look_anew(fresh_starts=self._request.fresh_starts + 1)

    def expect(self, colours: Sequence[str]) -> None:
        """Name the dice to look for."""
        if tuple(colours) != self._request.expected:
            self._look_anew(expected=tuple(colours))

    def taken(self) -> None:
        """Say that the throw in the tray is recorded."""
        self._look_anew(throws_taken=self._request.throws_taken + 1)

    def use(self, profile: Profile | None) -> None:
        """Read with another profile from now on."""
        self._update(profile=profile)

    def show_pictures_to(self, listener: Callable[[Picture], object] | None) -> None:
        """Have every picture handed to a function, on the camera's thread."""
        self._update(on_picture=listener)

    def request_frame(self) -> float:
        """Have a frame from after this moment reported even if nothing changed, and return the moment."""
        self._update(report_from=time.monotonic())
        return self._request.report_from

    def roll(self, colours: Sequence[str]) -> dict[str, int]:
        """Throw virtual dice, and return how they fell."""
        return self.virtual_tray.throw(colours) if self.virtual_tray else {}

    def report(self, sight: Sight, at: float) -> None:
        """Take what was seen in a frame of that time."""
        before, self.sight = self.sight, sight
        if at >= self._request.report_from:
            self._update(report_from=inf)
        if sight.picture is not self.picture:
            self.picture = sight.picture
            self.pictures += 1
        still_rolling = before is not None and before.reading is None and sight.reading is None
        if not still_rolling:  # phones are spared those frames
            self._loop.changed()
        self.on_sight(at)

    def _start(self, camera: Camera, profile: Profile | None, pace: Pace | None) -> None:
        from hardware.feed import CameraFeed

        self._stop()
        self._update(profile=profile)
        self.present, self.platter_side = True, profile.platter_side if profile else None
        adjusting = Adjusting(camera, profile, lambda level: feed.keep_to(level), lambda: feed.adjust())
        reader = self._reader = FrameReader(self._request, self._post_report, adjusting)
        on_fault = partial(self._post_fault, reader)
        feed: CameraFeed = CameraFeed(
            camera, reader.see, on_fault, may_rest=reader.may_rest, pace=pace, level=adjusting.level
        )
        self._feed = feed
        feed.start()

    def _stop(self) -> None:
        if self._feed:
            self._feed.stop()
        self._feed = self._reader = self.virtual_tray = self.fault = self.picture = None
        self.present = False
        self.connection += 1
        self._look_anew()

    def _update(self, **wishes: Any) -> None:
        self._request = self._request._replace(**wishes)
        if self._reader:
            self._reader.request = self._request

    def _look_anew(self, **wishes: Any) -> None:
        self._update(number=self._request.number + 1, **wishes)
        self.sight = None

    def _post_report(self, report: Report) -> None:
        def take() -> None:
            if report.number == self._request.number:
                self.report(report.sight, report.at)

        self._loop.post(take, quiet=True)

    def _post_fault(self, reader: FrameReader, fault: CameraError | None) -> None:
        def take() -> None:
            if reader is self._reader:  # not from a camera that was given up since
                self.fault = fault
                self._look_anew()

        self._loop.post(take)
