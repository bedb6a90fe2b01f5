"""Reads frames on the camera's thread. Only a `Request` goes to that thread, and a `Report` comes back."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING, NamedTuple

from companion.runtime import tuning
from companion.services.camera.adjusting import Adjusting
from hardware.camera import Frame
from vision.reading import COLOURS, Picture, Sight

if TYPE_CHECKING:
    from vision.profile import Profile
    from vision.watcher import Watcher

_MOST_SETTLING = 5.0  # seconds from a change of focus or exposure to the next reading
_REST_AFTER = 1.0  # seconds of the same sight


class Request(NamedTuple):
    """What the app wants of the camera's thread. It is replaced whole, so the two need no lock."""

    number: int = 0  # grows when the sights so far are of no more use
    expected: tuple[str, ...] = COLOURS
    profile: Profile | None = None
    throws_taken: int = 0
    fresh_starts: int = 0  # of focus and exposure
    report_from: float = inf  # frames from this time on are reported even if nothing has changed
    on_picture: Callable[[Picture], object] | None = None  # gets every picture, on the camera's thread


class Report(NamedTuple):
    """What was seen in the frame of some time, and under which request's number."""

    number: int
    sight: Sight
    at: float


class FrameReader:
    """The camera thread's side of the hand-over. The app's thread only ever sets `request`."""

    def __init__(self, request: Request, report: Callable[[Report], object], adjusting: Adjusting) -> None:
        self.request = self._followed = request
        self._report, self._adjusting = report, adjusting
        self._last: Report | None = None
        self._seen_at = self._adjusted_at = 0.0

    def see(self, frame: Frame) -> None:
        request, last = self._follow_request(), self._last
        sight = self._watcher.feed(frame.picture, frame.at)
        self._seen_at = frame.at
        is_new = last is None or last.number != request.number or last.sight is not sight
        if is_new and self._adjusting.follow(sight):
            self._watcher.look_again()
            self._adjusted_at = frame.at
        # While the camera adjusts, a press is told so. Only movement that goes on is worth a report.
        is_held_back = self._adjusting.under_way and frame.at - self._adjusted_at < _MOST_SETTLING
        if (is_new or frame.at >= request.report_from) and not is_held_back:
            self._last = Report(request.number, sight, frame.at)
            self._report(self._last)
        if request.on_picture:
            request.on_picture(frame.picture)

    def may_rest(self) -> bool:
        """Tell whether the tray has lain still for a while, and nobody waits for a frame."""
        request = self.request
        if (
            self._last is None
            or self._adjusting.under_way
            or request is not self._followed
            or request.on_picture
            or request.report_from < inf
        ):
            return False
        return self._seen_at - self._last.at > _REST_AFTER

    def _follow_request(self) -> Request:
        watcher, before, request = self._watcher, self._followed, self.request
        if request.throws_taken != before.throws_taken:
            watcher.taken()
        if request.fresh_starts != before.fresh_starts:
            self._adjusting.start_afresh()
            watcher.look_again()
        if request.expected != before.expected:
            watcher.expect(request.expected)
        watcher.reader.profile, self._followed = request.profile, request
        return request

    @cached_property
    def _watcher(self) -> Watcher:
        """Made here, so that OpenCV and the networks load on the camera's thread."""
        from vision.reader import Reader, warm_up
        from vision.watcher import Watcher

        tuning.keep_opencv_to_one_thread()
        warm_up()
        watcher = Watcher(Reader(self._followed.profile))
        watcher.expect(self._followed.expected)
        return watcher
