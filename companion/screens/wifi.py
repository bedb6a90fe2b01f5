"""Joining a Wi-Fi network by touch, or opening a hotspot."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable, Hashable
from functools import cached_property, partial
from typing import TYPE_CHECKING, TypeVar

from companion import devices
from companion.i18n import N_, _, speaking
from companion.inbox import Inbox, Worker
from companion.scene import theme
from companion.scene.canvas import Canvas
from companion.scene.controls import button, heading, pager, plate
from companion.scene.shapes import Rect
from companion.screens.page import Dialog, Page
from companion.screens.typing_page import TypingPage
from hardware.network import Network, NetworkError, NetworkFault, Status, Wifi

if TYPE_CHECKING:
    from companion.screens.viewer import Viewer

_Result = TypeVar("_Result")
_log = logging.getLogger(__name__)
_LOOK_EVERY = 4.0  # seconds
_ROW = 56
_ASK_AGAIN = (NetworkFault.WRONG_PASSWORD, NetworkFault.BAD_PASSWORD, NetworkFault.NOT_LET_IN)


class Link:
    """The box's place in the network, kept on a thread of its own because joining takes many seconds.

    `status` is kept fresh while `watched`. `busy` says what is under way, still to be translated.
    `fallback` finds the address where there is no NetworkManager.
    """

    def __init__(self, inbox: Inbox, network: Network, fallback: Callable[[], str | None]) -> None:
        self.status = Status()
        self.known = self.watched = False
        self.networks: list[Wifi] = []
        self.busy: str | None = None
        self.fault: NetworkError | None = None
        self._inbox, self._network, self._fallback = inbox, network, fallback
        self._next_look = 0.0

    def step(self) -> None:
        if self.watched and time.monotonic() >= self._next_look:
            self.look()

    def look(self) -> None:
        """Bring the status up to date."""
        self._next_look = float("inf")
        self._worker.do(self._status, self._show)

    def scan(self) -> None:
        self._do(N_("Looking for networks…"), self._network.networks, partial(setattr, self, "networks"))

    def join(self, wifi: Wifi, password: str, then: Callable[[], object]) -> None:
        """Join a network. `then` is called in any case, and finds the outcome in `fault`."""
        self._do(N_("Joining the network…"), partial(self._network.join, wifi, password), then=then)

    def open_hotspot(self, then: Callable[[], object]) -> None:
        self._do(N_("Opening the hotspot…"), self._network.open_hotspot, then=then)

    def reopen_hotspot(self) -> None:
        """Open the hotspot unless the box has found a Wi-Fi, as it does when it is back home."""

        def reopen() -> None:
            status = self._network.status()
            if not (status.wifi or status.hotspot):
                self._network.open_hotspot()

        self._do(N_("Opening the hotspot…"), reopen)

    def close_hotspot(self) -> None:
        self._do(N_("Closing the hotspot…"), self._network.close_hotspot, then=self.scan)

    def close(self) -> None:
        self._worker.close(patience=0)

    @cached_property
    def _worker(self) -> Worker:
        return Worker(self._inbox, "network")

    def _status(self) -> Status:
        try:
            status = self._network.status()
        except NetworkError:
            status = Status()
        return status if status.address else Status(self._fallback(), has_wifi=status.has_wifi)

    def _show(self, status: Status) -> None:
        self.status, self.known, self._next_look = status, True, time.monotonic() + _LOOK_EVERY

    def _do(
        self,
        busy: str,
        job: Callable[[], _Result],
        keep: Callable[[_Result], object] = lambda result: None,
        then: Callable[[], object] = lambda: None,
    ) -> None:
        def failed(error: Exception) -> None:
            if not isinstance(error, NetworkError):
                raise error
            _log.info("network: %s: %s", error.kind.value, error.detail)
            self.fault = error

        def finish(status: Status) -> None:
            self._show(status)
            self.busy = None
            then()

        if not self.busy:
            self.busy, self.fault = busy, None
            self._worker.do(job, keep, failed)
            self._worker.do(self._status, finish)


def describe(link: Link) -> str:
    """Say in a line which network the box is in."""
    status = link.status
    if status.hotspot:
        return _("The hotspot “{name}” is open.").format(name=status.hotspot.name)
    if status.wifi:
        return _("Connected to “{name}”.").format(name=status.wifi)
    if not link.known:
        return _("Looking for networks…")
    return _("Connected to a network.") if status.address else _("Not connected to any network.")


class WifiPage(Page):
    def __init__(self, viewer: Viewer, link: Link) -> None:
        super().__init__(viewer)
        self._link, self._page = link, 0
        if not link.status.hotspot:  # NetworkManager would not scan
            link.scan()

    def draw(self, c: Canvas) -> None:
        link = self._link
        note, body = heading(c, _("Wi-Fi"), self.viewer.back).split_top(68 if c.upright else 46, 6)
        if link.fault and not link.busy:
            text = f"{devices.what_is_wrong(link.fault)} {devices.what_to_do(link.fault)}"
            c.paragraph(note, text, 17, theme.WARN, middle=True)
        elif link.status.hotspot and not link.busy:
            text = _("While the hotspot is open, the box cannot look for networks. Close it to see them all.")
            c.paragraph(note, text, 17, middle=True)
        else:
            c.paragraph(note, _(link.busy) if link.busy else describe(link), 17, middle=True, cut=True)
        row, body = body.split_bottom(56, 8)
        again, hotspot = row.columns(2, 8)
        scan = None if link.busy or link.status.hotspot else link.scan
        button(c, "scan", again, _("Look again"), scan, icon="reroll")
        if link.status.hotspot:
            label, act = _("Close the hotspot"), link.close_hotspot
        else:
            label, act = _("Open a hotspot"), self._ask_hotspot
        button(c, "hotspot", hotspot, label, None if link.busy else act, icon="wifi")
        turner, body = body.split_bottom(44, 8)
        places = body.grid(1 if c.upright else 2, int(body.h // _ROW), 6)
        pages = -(-len(link.networks) // len(places))
        page = min(self._page, max(0, pages - 1))
        for wifi, place in zip(link.networks[page * len(places) :], places, strict=False):
            self._network(c, place, wifi)
        pager(c, turner.centred(260, 44), page, pages, partial(setattr, self, "_page"))

    def stamp(self) -> Hashable:
        return bool(self._link.status.hotspot)

    def _network(self, c: Canvas, rect: Rect, wifi: Wifi) -> None:
        joined = wifi.name == self._link.status.wifi
        act = None if self._link.busy else partial(self._choose, wifi)
        ink = plate(c, f"wifi:{wifi.ssid.hex()}", rect, act, "on" if joined else "plain", wifi.name)
        bars, rest = rect.inset(12, 0).split_left(26, 10)
        for index, bar in enumerate(bars.columns(4, 2)):
            height, lit = 6 + 5 * index, wifi.strength > 25 * index
            c.box(Rect(bar.x, bar.cy + 10 - height, bar.w, height), ink if lit else theme.EDGE, 1)
        state = _("Connected") if joined else _("Known") if wifi.known else ""
        used = c.text(rest, state, 14, ink, align="right")
        c.text(rest._replace(w=rest.w - used - 8), wifi.name, 18, ink, bold=True, cut=True)

    def _choose(self, wifi: Wifi) -> None:
        if wifi.needs_password:
            self._ask_password(wifi, _("Password for “{name}”").format(name=wifi.name), "")
        elif wifi.name != self._link.status.wifi:
            self._join(wifi, "")

    def _ask_password(self, wifi: Wifi, title: str, typed: str) -> None:
        self.viewer.open(TypingPage(self.viewer, title, typed, partial(self._join, wifi), limit=64))

    def _join(self, wifi: Wifi, password: str) -> None:
        def joined() -> None:
            fault = self._link.fault
            if fault and fault.kind in _ASK_AGAIN and self.viewer.page is self:
                with speaking(self.viewer.language):
                    self._ask_password(wifi, devices.what_is_wrong(fault), password)
            else:
                self._leave_if_done()

        self._link.join(wifi, password, joined)

    def _ask_hotspot(self) -> None:
        go_on = partial(self._link.open_hotspot, self._leave_if_done)
        if wifi := self._link.status.wifi:
            text = _("The table leaves “{name}”, and every phone must join the hotspot instead.")
            answers = (_("Go back"), None), (_("Open a hotspot"), go_on)
            self.viewer.open(Dialog(self.viewer, _("Open a hotspot"), text.format(name=wifi), *answers))
        else:
            go_on()

    def _leave_if_done(self) -> None:
        if not self._link.fault and self.viewer.page is self:
            self.viewer.back()
