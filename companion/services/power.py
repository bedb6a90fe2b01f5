"""Ending the app, and switching the box off."""

from functools import partial

from companion.runtime.event_loop import EventLoop
from companion.runtime.worker import Worker
from companion.services.notices import Notices
from companion.storage.store import GameStore
from companion.text.i18n import N_
from hardware import system


class Power:
    """The ways to end an evening. Under systemd, an app that ends is started again: that is a restart."""

    def __init__(self, loop: EventLoop, worker: Worker, store: GameStore, notices: Notices) -> None:
        self.watchdog = system.Watchdog()
        self._loop, self._worker, self._store, self._notices = loop, worker, store, notices
        loop.every(1, self.watchdog.feed)

    @property
    def can_switch_off(self) -> bool:
        return bool(system.pi_model())

    @property
    def can_restart(self) -> bool:
        return self.watchdog.supervised

    @property
    def would_lose_moves(self) -> bool:
        return bool(self._store.trouble)

    def end_app(self) -> None:
        self._loop.stop()

    def switch_off(self) -> None:
        failed = partial(self._notices.warn, N_("The Pi could not be switched off. ({cause})"))
        self._worker.do(system.shut_down, failed=failed)
