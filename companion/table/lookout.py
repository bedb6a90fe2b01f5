"""Watches the tray on the camera's thread, and reports to the app's."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Sequence
from functools import partial
from queue import SimpleQueue
from typing import TYPE_CHECKING

from companion.inbox import Inbox
from hardware.camera import Camera, CameraError, Frame
from vision.reading import COLOURS, Picture, Sight

if TYPE_CHECKING:
    from hardware.feed import CameraFeed, Pace
    from vision.profile import Profile
    from vision.reader import Reader
    from vision.watcher import Watcher

_REST_AFTER = 1.0  # seconds of the same sight


class Lookout:
    """`sight` is None until the camera has looked for the dice that are expected now.

    `on_sight` hears of each new sight with the time of its frame. `on_picture`, if set, gets every picture,
    on the camera's thread. `pictures` counts those that differ from the one before.
    """

    def __init__(self, inbox: Inbox) -> None:
        self.present = False
        self.sight: Sight | None = None
        self.picture: Picture | None = None
        self.pictures = 0
        self.fault: CameraError | None = None
        self.profile: Profile | None = None
        self.on_sight: Callable[[float], object] = lambda at: None
        self.on_picture: Callable[[Picture], object] | None = None
        self._inbox = inbox
        self._feed: CameraFeed | None = None
        self._expected: tuple[str, ...] = COLOURS
        self._orders: SimpleQueue[Callable[[Watcher, Reader], object]] = SimpleQueue()
        self._epoch = 0  # a sight from before the last order is of no use
        self._asked_at = math.inf
        self.can_expose = False

    @property
    def working(self) -> bool:
        return self.present and not self.fault

    def start(self, camera: Camera, profile: Profile | None, pace: Pace | None = None) -> None:
        """Begin to watch. The reader is loaded on the camera's thread."""
        from hardware.exposure import Exposing
        from hardware.feed import CameraFeed

        self.stop()
        self.present, self.profile, self._orders = True, profile, SimpleQueue()
        watch = _Watch(self, profile, self._expected)
        on_fault = partial(self._post_fault, self._orders)
        self.can_expose, level = isinstance(camera, Exposing), _level_in(profile)
        self._feed = CameraFeed(camera, watch.see, on_fault, may_rest=watch.may_rest, pace=pace, level=level)
        self._feed.start()

    def stop(self) -> None:
        if self._feed:
            self._feed.stop()
        self._feed, self.present, self.fault, self.picture = None, False, None, None
        self.can_expose = False
        self._orders = SimpleQueue()
        self._forget()

    def adjust(self) -> None:
        """Focus and meter anew."""
        if self._feed:
            self._feed.adjust()

    def expose(self, level: float | None) -> None:
        """Keep the picture at this level, or with None at the one that the camera's automatic chooses."""
        if self._feed:
            self._feed.keep_to(level)

    def expose_as_set_up(self) -> None:
        """Keep the picture as bright as it was when the profile was made."""
        self.expose(_level_in(self.profile))

    def expect(self, colours: Sequence[str]) -> None:
        """Name the dice to look for."""
        if tuple(colours) != self._expected:
            self._expected = tuple(colours)
            self._order(lambda watcher, reader: watcher.expect(colours))

    def taken(self) -> None:
        """Say that the throw in the tray is recorded."""
        self._order(lambda watcher, reader: watcher.taken())

    def use(self, profile: Profile | None) -> None:
        """Read with another profile from now on."""
        self.profile = profile
        self.expose_as_set_up()
        self._order(lambda watcher, reader: setattr(reader, "profile", profile))

    def ask(self) -> float:
        """Have a frame from after this moment reported even if nothing changed, and return the moment."""
        self._asked_at = time.monotonic()
        return self._asked_at

    def _order(self, order: Callable[[Watcher, Reader], object]) -> None:
        if self.present:
            self._orders.put(order)
        self._forget()

    def _forget(self) -> None:
        self._epoch += 1
        self.sight = None

    def _post_fault(self, orders: object, fault: CameraError | None) -> None:
        def report() -> None:
            if orders is self._orders:  # not from a camera that was given up since
                self.fault = fault
                self._forget()

        self._inbox.post(report)

    def _report(self, epoch: int, sight: Sight, at: float) -> None:
        if epoch == self._epoch:
            self.report(sight, at)

    def report(self, sight: Sight, at: float) -> None:
        """Take what was seen in a frame of that time."""
        before, self.sight = self.sight, sight
        if at >= self._asked_at:
            self._asked_at = math.inf
        if sight.picture is not self.picture:
            self.picture = sight.picture
            self.pictures += 1
        if not (before and before.reading is None and sight.reading is None):  # phones skip rolling dice
            self._inbox.changed()
        self.on_sight(at)


def _level_in(profile: Profile | None) -> float | None:
    """A profile's picture of the empty tray has the exposure at which its colours were learnt."""
    from hardware.exposure import DARKEST_LEVEL, level_of

    level = level_of(profile.tray.empty) if profile else 0
    return level if level >= DARKEST_LEVEL else None


class _Watch:
    """The lookout's other half, which lives on the camera's thread."""

    def __init__(self, lookout: Lookout, profile: Profile | None, expected: tuple[str, ...]) -> None:
        self._lookout, self._orders = lookout, lookout._orders
        self._profile, self._expected = profile, expected
        self._parts: tuple[Watcher, Reader] | None = None
        self._last: tuple[int, Sight] | None = None
        self._reported_at = self._seen_at = 0.0

    def see(self, frame: Frame) -> None:
        lookout, (watcher, reader) = self._lookout, self._parts or self._load()
        epoch = lookout._epoch  # read first: an order is queued before its epoch begins
        while not self._orders.empty():
            self._orders.get()(watcher, reader)
        sight = watcher.feed(frame.picture, frame.at)
        self._seen_at = frame.at
        if (epoch, sight) != self._last or frame.at >= lookout._asked_at:
            self._last, self._reported_at = (epoch, sight), frame.at
            lookout._inbox.post(partial(lookout._report, epoch, sight, frame.at), quiet=True)
        if on_picture := lookout.on_picture:
            on_picture(frame.picture)

    def may_rest(self) -> bool:
        """Whether the tray has lain still for a while, and nobody waits for a frame."""
        lookout = self._lookout
        wanted = lookout.on_picture or lookout._asked_at < math.inf or not self._orders.empty()
        return not wanted and self._seen_at - self._reported_at > _REST_AFTER

    def _load(self) -> tuple[Watcher, Reader]:
        import cv2

        from vision.reader import Reader, warm_up
        from vision.watcher import Watcher

        cv2.setNumThreads(1)  # its helper threads spin after each frame, even over a still tray
        warm_up()
        reader = Reader(self._profile)
        self._parts = (Watcher(reader), reader)
        self._parts[0].expect(self._expected)
        return self._parts
