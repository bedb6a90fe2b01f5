"""The one place where the parts are wired together. It knows no screen."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any, Protocol

from companion import journal, memory
from companion import settings as stored_settings
from companion.devices import Pins, make_camera
from companion.errors import BadInput
from companion.i18n import N_, _
from companion.inbox import Inbox, Worker
from companion.rules import DICE, Die
from companion.storage.library import Library
from companion.table.advice import Advice
from companion.table.lookout import Lookout
from companion.table.table import Table
from companion.table.teaching import lessons
from companion.table.throwing import Throwing
from hardware.led import Signal
from hardware.system import Watchdog
from vision.reading import Sight

if TYPE_CHECKING:
    from companion.virtual_tray import VirtualTray
    from hardware.camera import Camera
    from hardware.feed import Pace
    from vision.profile import Profile

_log = logging.getLogger(__name__)
PROFILE_FILE = "profile.json"
CORRECTIONS_FOLDER = "corrections"
_RETRY_EVERY = 3.0  # seconds between attempts to save on a full disk


class Service(Protocol):
    """Something that runs beside the game, such as the phones' server."""

    def step(self) -> None:
        """Called on the app's thread after each round of jobs."""

    def close(self) -> None: ...


class App:
    """Everything here is used from the inbox's thread only.

    `notices` are things to tell the player once, worded when shown. `on_press` is what the button does.
    """

    def __init__(self, data: Path, *, seed: int | None = None, strict: bool = False) -> None:
        memory.share_one_heap()
        self.data = data
        self.running = True
        self.rng = Random(seed)
        self.inbox = Inbox(strict=strict)
        self.library = Library(data)
        self.settings, mistakes = stored_settings.load(data)
        self.started_with = self.settings
        self.notices: list[Callable[[], str]] = [mistake.__str__ for mistake in mistakes]
        self._mistakes = mistakes
        self.services: list[Service] = []
        self.worker = Worker(self.inbox, "work")
        self.table = Table(self.library, self.inbox)
        self.table.listeners.append(self._tidy)
        self.lookout = Lookout(self.inbox)
        self.throwing = Throwing(self.table, self.lookout, self.rng)
        self.throwing.on_corrected = self._learn
        self.advice = Advice(self.table, self.inbox, Random(seed))
        self.on_press: Callable[[], object] = self.throwing.press
        self.pins: Pins | None = None
        self.watchdog = Watchdog()
        self._ticked = self._retried = 0.0
        self._signal: Signal | None = None
        self._faults: object = None
        if self.table.timeline and (settled := self.table.timeline.settled()) is not self.table.timeline:
            self.table.take_up(settled.record)

    def is_new(self) -> bool:
        """Tell whether nobody has played or set anything with this data folder yet."""
        stored = any((self.data / name).exists() for name in (stored_settings.FILE_NAME, PROFILE_FILE))
        return not (stored or self.library.notice or self.library.trouble or self.library.count())

    def connect(self) -> None:
        """Start the camera and the button. Their imports are slow, so call this after the first screen."""
        self.worker.do(partial(journal.describe_system, self.settings), quiet=True)
        for mistake in self._mistakes:
            _log.warning("%s", mistake)
        self.connect_pins()
        self.connect_camera()
        self.watchdog.ready()

    def connect_pins(self, **options: Any) -> None:
        if self.pins:
            self.pins.close()
        self.pins = Pins(self.settings, partial(self.inbox.post, self.press), **options)
        self._signal = None

    def connect_camera(self) -> None:
        settings = self.settings

        def find() -> tuple[Camera | None, Profile | None]:
            if settings.camera == "virtual":
                from companion.virtual_tray import VirtualTray

                tray = VirtualTray(self.rng.getrandbits(64))
                return tray, tray.profile()
            camera = make_camera(settings, self.data)
            return camera, self._stored_profile() if camera else None

        def found(parts: tuple[Any, Profile | None]) -> None:
            camera, profile = parts
            self.watch(camera, profile, tray=camera if settings.camera == "virtual" else None)

        self.worker.do(find, found)

    def watch(
        self,
        camera: Camera | None,
        profile: Profile | None,
        *,
        tray: VirtualTray | None = None,
        pace: Pace | None = None,
    ) -> None:
        """Read the dice through this camera from now on. `tray` is the same one, if it is virtual."""
        self.throwing.change_camera(tray)
        if camera:
            self.lookout.start(camera, profile, pace)
        else:
            self.lookout.stop()

    def press(self) -> None:
        """Take a press of the button."""
        self.table.when_ready(lambda: self.on_press())

    def change_setting(self, name: str, value: Any) -> None:
        """Apply a setting at once where that is possible, and store it."""
        self.settings = self.settings.changed(name, value)
        self.store_settings()
        if name in ("camera", "mains_hz"):
            self.connect_camera()
        elif name in ("button_pin", "led_pin"):
            self.connect_pins()

    def store_settings(self) -> None:
        self.worker.do(partial(stored_settings.save, self.data, self.settings), failed=self._not_stored)

    def use_profile(self, profile: Profile) -> None:
        """Read with a profile from now on, and store it unless it is the virtual tray's."""
        from vision.profile import ProfileError

        def store() -> None:
            try:
                profile.save(self.data / PROFILE_FILE)
            except ProfileError as error:
                raise BadInput(str(error)) from error

        self.lookout.use(profile)
        if not self.throwing.tray:
            self.worker.do(store, failed=self._not_stored)

    def step(self, wait: float = 0) -> None:
        """Do one round of the app's work, waiting up to some seconds for any."""
        self.inbox.run(wait)
        self._show_signal()
        if time.monotonic() - self._ticked >= 1:
            self._tick()
        for service in self.services:
            self.inbox.guarded(service.step)

    def settle(self) -> None:
        """Wait until all that is under way has been saved and worked out."""
        self.inbox.run_until(lambda: not self.inbox.working, 120)

    def close(self) -> None:
        self.watchdog.stopping()
        for service in self.services:
            service.close()
        self.lookout.stop()
        if self.pins:
            self.pins.close()
        self.advice.close()
        self.table.close()
        self.worker.close()
        self.library.close()

    def _tidy(self, onward: bool) -> None:
        game = self.table.timeline.game if self.table.timeline else None
        if game and (game.over or game.awaited == DICE):  # between turns
            self.worker.do(_free_memory, quiet=True)

    def _tick(self) -> None:
        self._ticked = time.monotonic()
        self.watchdog.feed()
        if self._ticked - self._retried >= _RETRY_EVERY:
            self._retried = self._ticked
            self.table.retry()
        if notice := self.library.notice:
            self.library.notice = None
            _log.warning("storage: %s", notice)
            self.notices.append(partial(_, notice))
        if self.pins:
            self.pins.log_faults()
        faults = (
            [f.kind for f in self.pins.faults] if self.pins else [],
            self.library.trouble,
            len(self.notices),
        )
        if faults != self._faults:
            self._faults = faults
            self.inbox.changed()

    def _show_signal(self) -> None:
        if not (self.pins and self.pins.led):
            return
        awaited = self.table.timeline and self.table.timeline.game.awaited
        stage = self.throwing.stage if awaited else None
        signal = Signal.DOUBT if stage in ("doubt", "trouble", "unmoved") else Signal.OFF
        signal = Signal.FAULT if self.lookout.fault else Signal.READY if stage == "ready" else signal
        if signal is not self._signal:
            self._signal = signal
            self.pins.show(signal)

    def _stored_profile(self) -> Profile | None:
        from vision.profile import Profile, ProfileError

        if not (self.data / PROFILE_FILE).exists():
            return None
        try:
            return Profile.load(self.data / PROFILE_FILE)
        except ProfileError as error:
            text = N_("The camera's set-up can't be used, so set it up again. ({cause})")
            self.inbox.post(partial(self._tell, text, error))
            return None

    def _learn(self, sight: Sight, numbers: Mapping[Die, int]) -> None:
        reading, profile, keep = sight.reading, self.lookout.profile, self.settings.keep_corrections
        if reading is None or self.throwing.tray:
            return
        read = {die.colour: die.value for die in reading.dice}
        changed = {str(die): number for die, number in numbers.items() if read.get(die) != number}

        def study() -> Profile | None:
            from vision import calibration, keeping

            if keep and changed:
                keeping.keep(self.data / CORRECTIONS_FOLDER, sight.picture, reading, changed)
            better = profile
            for seen, colour in lessons(reading, numbers):
                better = better and calibration.learn(better, sight.picture, seen, colour)
            return better if better is not profile else None

        self.worker.do(study, lambda better: self.use_profile(better) if better else None, self._not_stored)

    def _not_stored(self, error: Exception) -> None:
        if not isinstance(error, OSError | BadInput | ValueError):
            raise error
        self._tell(N_("That could not be stored, and holds only until the app ends. ({cause})"), error)

    def _tell(self, text: str, cause: Exception) -> None:
        _log.warning("%s", text.format(cause=cause))
        self.notices.append(lambda: _(text).format(cause=cause))


def _free_memory() -> None:
    from companion.coach import search

    search.forget()
    memory.give_back()
