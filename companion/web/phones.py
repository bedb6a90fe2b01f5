"""The service that opens the table to phones. While they are off it listens nowhere and imports no server."""

from __future__ import annotations

import gc
import time
from collections.abc import Callable
from functools import cached_property, partial
from math import inf
from typing import TYPE_CHECKING

from companion.app import App
from companion.i18n import _
from companion.inbox import Worker
from companion.rules import Record
from companion.screens.phones import why_closed
from companion.screens.seats import Hold
from companion.screens.wifi import Link
from companion.web import addresses
from companion.web.messages import Message
from companion.web.room import Room
from companion.web.seating import Seating
from hardware.network import Network

if TYPE_CHECKING:
    from companion.web.server import Server
    from companion.web.site import Line

STORED_AS = "phones"
HOTSPOT_AFTER = 20.0  # seconds that NetworkManager has to find a known Wi-Fi after a restart
# Scenes are many small tuples that die young. At Python's usual 700, collecting them made the slowest taps.
_COLLECT_AFTER = 50_000
_RETRY_EVERY = 3.0  # seconds between attempts at a port that is taken


class Phones:
    """Follows the settings `phones` and `port`. Given a `port`, it serves a table that has no screen.

    `fault` says why it does not listen although it should.
    """

    def __init__(
        self,
        app: App,
        host: str = addresses.EVERYWHERE,
        port: int | None = None,
        *,
        network: Network | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.app = app
        self.fault: OSError | None = None
        self.link = Link(app.inbox, network or Network(), partial(addresses.own, host))
        self.everywhere = addresses.is_everywhere(host)
        self._host, self._port, self._clock = host, port, clock
        self._worker = Worker(app.inbox, "phones")
        self._wanted: int | None = None
        self._retry_at = inf
        self._opening: Room | None = None
        self._restarted: float | None = clock()  # until the hotspot has been seen to
        self._server: Server | None = None  # the worker's
        self._open: tuple[Server, Room] | None = None
        app.services.append(self)

    @classmethod
    def of(cls, app: App) -> Phones:
        """Return an app's service, after attaching one if it has none."""
        return next((service for service in app.services if isinstance(service, cls)), None) or cls(app)

    @property
    def address(self) -> str | None:
        """The join address, while there is one."""
        host = self.link.status.address if self.everywhere else self._host
        return self.address_at(host) if host else None

    def address_at(self, host: str) -> str | None:
        return addresses.url(host, self._open[0].port, self._seating.secret) if self._open else None

    @property
    def holds(self) -> dict[int, Hold]:
        return self._open[1].holds if self._open else {}

    @property
    def watchers(self) -> int:
        return self._open[1].watchers if self._open else 0

    def free(self, seat: int) -> None:
        """Take a seat from its phone."""
        if self._open:
            self._open[1].free(seat)

    def renew(self) -> None:
        """Make a new secret, which shuts out every phone until it scans again."""
        (self._open[1] if self._open else self._seating).renew()

    def step(self) -> None:
        settings = self.app.settings
        wanted = self._port if self._port is not None else settings.port if settings.phones else None
        if wanted != self._wanted or time.monotonic() >= self._retry_at:
            self._listen(wanted)
        self.link.step()
        if self._open:
            self._keep_hotspot()
            for post in self._open[1].step():
                self._open[0].deliver(post)

    def close(self) -> None:
        self._listen(None)
        self._worker.close()
        self.link.close()

    @cached_property
    def _seating(self) -> Seating:
        library = self.app.library
        seating = Seating(
            library.get(STORED_AS), lambda text: self._worker.do(partial(library.put, STORED_AS, text))
        )
        if seating.notice:
            self.app.notices.append(partial(_, seating.notice))
        return seating

    def _keep_hotspot(self) -> None:
        """Away from home, a restart must bring the hotspot back, or no phone could return to its seat."""
        link = self.link
        if self._restarted is None or not self._seating.hotspot:
            self._restarted = None
            if link.known and not link.busy:
                self._seating.remember_hotspot(link.status.hotspot is not None)
        elif link.status.hotspot or self._clock() - self._restarted >= HOTSPOT_AFTER:
            self._restarted = None
            link.reopen_hotspot()

    def _listen(self, port: int | None) -> None:
        if self._open:
            self._open[1].close()
        if port != self._wanted:
            self.fault = None
        self._wanted, self._open, self._opening, self._retry_at = port, None, None, inf
        self._worker.do(self._stop)
        if port is not None:
            room = Room(self.app, self._seating, screenless=self._port is not None, clock=self._clock)
            self._opening = room
            self._worker.do(partial(self._start, room, port), partial(self._started, room))

    def _stop(self) -> None:
        if self._server:
            self._server.stop()
            self._server = None

    def _start(self, room: Room, port: int) -> Server | OSError:
        from companion.web.server import Server
        from companion.web.site import Site

        def hear(line: Line, message: Message | None) -> None:
            self.app.inbox.post(partial(room.hear, line, message), quiet=True)

        def record() -> Record | None:
            timeline = self.app.table.timeline  # it never changes, so any thread may read it
            return timeline.record if timeline else None

        try:
            self._server = Server(Site(lambda: room.seating.secret, hear, record), self._host, port)
        except OSError as error:
            return error
        return self._server

    def _started(self, room: Room, outcome: Server | OSError) -> None:
        if room is not self._opening:  # the settings have changed again meanwhile
            return
        if not isinstance(outcome, OSError):
            gc.set_threshold(_COLLECT_AFTER)
            self.fault, self._open = None, (outcome, room)
            return
        if not self.fault and self._port is None:
            self.app.notices.append(partial(why_closed, self.app.settings.port, outcome))
        self.fault, self._retry_at = outcome, time.monotonic() + _RETRY_EVERY
