"""Keeps pictures coming from a camera, on a thread of their own, whatever the camera does."""

import logging
import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from hardware.camera import Camera, CameraError, CameraFault, Focusing, Frame, Metering
from hardware.exposure import Exposing
from hardware.fault_log import FaultLog
from hardware.light import LightWatch

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Pace:
    """A feed's timing, in seconds."""

    frame: float = 1 / 15
    timeout: float = 2.0  # with a capture, before the camera counts as hung
    start_timeout: float = 20.0  # a backstop: loading a driver is slow, and cameras time their own waits
    first_retry: float = 0.5
    slowest_retry: float = 4.0
    steady_light: float = 1.0  # how long a changed light must stay as it is before it is metered


class CameraFeed:
    """A thread that opens the camera, hands on its frames, names its faults and reconnects.

    Both callbacks run on the feed's threads. `on_frame` may take its time: frames are skipped, never
    queued. `on_fault` hears of each new kind of fault once, and gets None when pictures come again.
    When the light has changed and nothing moves, the camera meters anew, if `may_meter()` agrees.
    While `may_rest()`, every second frame is left out. Every metering ends at the exposure's `level`,
    if there is one.
    """

    def __init__(
        self,
        camera: Camera,
        on_frame: Callable[[Frame], object],
        on_fault: Callable[[CameraError | None], object],
        *,
        may_meter: Callable[[], bool] = lambda: True,
        may_rest: Callable[[], bool] = lambda: False,
        pace: Pace | None = None,
        level: float | None = None,
    ) -> None:
        self.fault: CameraError | None = None
        self._camera, self._on_frame, self._on_fault = camera, on_frame, on_fault
        self._may_meter, self._may_rest = may_meter, may_rest
        self._pace = pace or Pace()
        self._stopping = threading.Event()
        self._adjusting = threading.Event()
        self._level = self._exposed_for = level
        self._log, self._reading_log = FaultLog(log, "camera"), FaultLog(log, "reading")
        self._described: object = None
        self._reporting = threading.RLock()
        self._in_use = threading.Lock()  # a stopped worker may still be stuck in the camera's driver
        self._deadline = math.inf
        self._worked = False
        self._threads: list[threading.Thread] = []

    def start(self) -> None:
        """Begin, and return at once."""
        if self._threads:
            return
        self._stopping = threading.Event()
        self._threads = [
            threading.Thread(target=job, args=(self._stopping,), name=name, daemon=True)
            for job, name in ((self._work, "camera"), (self._watch, "camera watch"))
        ]
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        """Let go of the camera. One that is stuck is left to its thread after a short wait."""
        self._stopping.set()
        for thread in self._threads:
            if thread is not threading.current_thread():
                thread.join(self._pace.timeout)
        self._threads = []

    def adjust(self) -> None:
        """Focus and meter anew before the next frame, as for a tray that is being set up."""
        self._adjusting.set()

    def keep_to(self, level: float | None) -> None:
        """Expose for this `level_of` the picture from now on. With None, the camera's automatic chooses."""
        self._level = level

    def _work(self, stopping: threading.Event) -> None:
        delay = self._pace.first_retry
        with self._in_use:
            while not stopping.is_set():
                began = time.monotonic()
                self._connect(stopping)
                if time.monotonic() - began > 4 * self._pace.slowest_retry:
                    delay = self._pace.first_retry
                stopping.wait(delay)
                delay = min(2 * delay, self._pace.slowest_retry)

    def _connect(self, stopping: threading.Event) -> None:
        try:
            with self._within(self._pace.start_timeout):
                self._camera.open()
            self._stream(stopping)
        except CameraError as error:
            gone = self._worked and error.kind is CameraFault.MISSING
            self._report(CameraError(CameraFault.UNPLUGGED, error.detail) if gone else error)
        except Exception as error:  # drivers raise what they like, and the game must go on
            self._report(CameraError(CameraFault.FAILED, f"{type(error).__name__}: {error}"), error)
        finally:
            _guarded(self._log, self._camera.close)

    def _stream(self, stopping: threading.Event) -> None:
        light, meters = LightWatch(self._pace.steady_light), isinstance(self._camera, Metering)
        self._expose(self._level)
        while not stopping.is_set():
            level = self._level
            if self._adjusting.is_set():
                self._adjusting.clear()
                light = self._meter(focus=True)
            elif level != self._exposed_for:
                light = self._meter(focus=False) if level is None else self._expose(level)
            began = time.monotonic()
            with self._within(self._pace.timeout):
                frame = self._camera.capture()
            if stopping.is_set():
                return
            self._worked = True
            self._report(None)
            self._describe(frame)
            if _guarded(self._reading_log, self._on_frame, frame):
                self._reading_log.working()
            if meters and light.has_changed(frame) and self._may_meter():
                light = self._meter(focus=False)
            stopping.wait(began + self._pace.frame - time.monotonic())
            if self._may_rest():  # asked only now, so that a press never waits longer than one frame
                stopping.wait(self._pace.frame)

    def _meter(self, focus: bool) -> LightWatch:
        level = self._level
        with self._within(self._pace.start_timeout):
            if isinstance(self._camera, Metering):
                self._camera.meter()
            if focus and isinstance(self._camera, Focusing):
                self._camera.focus()
        return self._expose(level)

    def _expose(self, level: float | None) -> LightWatch:
        if level is not None and isinstance(self._camera, Exposing):
            with self._within(self._pace.start_timeout):
                self._camera.expose(level)
        self._exposed_for = level
        return LightWatch(self._pace.steady_light)

    def _describe(self, frame: Frame) -> None:
        height, width = frame.picture.shape[:2]
        if (description := str(self._camera)) != self._described:
            self._described = description
            log.info("camera: %s, %dx%d", description, width, height)

    @contextmanager
    def _within(self, seconds: float) -> Iterator[None]:
        self._deadline = time.monotonic() + seconds
        try:
            yield
        finally:
            self._deadline = math.inf

    def _watch(self, stopping: threading.Event) -> None:
        """Speak for a worker that is stuck inside a driver."""
        while not stopping.wait(self._pace.timeout / 8):
            with self._reporting:
                if time.monotonic() > self._deadline:
                    self._report(CameraError(CameraFault.HUNG, "the camera does not answer"))

    def _report(self, fault: CameraError | None, cause: Exception | None = None) -> None:
        with self._reporting:
            before, self.fault = self.fault, fault
            if self._stopping.is_set():
                return
            if fault:
                self._log.fault(fault.kind, f"{fault.kind.value}: {fault.detail}", cause)
            else:
                self._log.working()
            if (before and before.kind) != (fault and fault.kind):
                _guarded(self._log, self._on_fault, fault)


def _guarded(fault_log: FaultLog, function: Callable[..., object], *arguments: object) -> bool:
    """Call a function, and tell whether it got through. The feed must go on either way."""
    try:
        function(*arguments)
    except Exception as error:
        fault_log.exception(error)
        return False
    return True
