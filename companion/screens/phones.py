"""The touchscreen's page for phones: on or off, the codes to scan, and who holds which seat."""

from __future__ import annotations

import errno
from collections.abc import Hashable, Mapping
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from companion.i18n import _, ngettext
from companion.scene import theme
from companion.scene.canvas import Canvas
from companion.scene.controls import button, choice, heading
from companion.scene.shapes import Rect
from companion.screens.page import Dialog, Page
from companion.screens.seats import Hold, people_of
from companion.screens.wifi import Link, WifiPage, describe

if TYPE_CHECKING:
    from companion.screens.viewer import Viewer
    from vision.reading import Picture


@runtime_checkable
class Door(Protocol):
    """What this page needs of the service that lets phones in."""

    link: Link
    fault: OSError | None

    @property
    def address(self) -> str | None: ...
    @property
    def holds(self) -> Mapping[int, Hold]: ...
    @property
    def watchers(self) -> int: ...
    def free(self, seat: int) -> None: ...
    def renew(self) -> None: ...


def why_closed(port: int, fault: OSError) -> str:
    """Say why phones can't connect."""
    if fault.errno == errno.EADDRINUSE:
        text = _("Phones can't connect: another program uses port {port}. Choose another in the settings.")
    else:
        text = _("Phones can't connect: port {port} could not be opened. ({cause})")
    return text.format(port=port, cause=fault.strerror or fault)


class PhonesPage(Page):
    def __init__(self, viewer: Viewer) -> None:
        super().__init__(viewer)
        self._door = next((service for service in self.app.services if isinstance(service, Door)), None)

    def draw(self, c: Canvas) -> None:
        door, on = self._door, self.app.settings.phones
        body = heading(c, _("Phones"), self.viewer.back, keep=170)
        if door is None:
            _explain(c, body, _("Phones can join a real game, but not this demonstration."))
            return
        door.link.watched = on
        switch = partial(self.app.change_setting, "phones")
        options = [(False, _("Off")), (True, _("On"))]
        choice(c, "phones", Rect(c.rect.w - 168, 6, 160, 44), options, on, switch)
        if not on:
            start, body = body.inset(0, 20).split_bottom(64, 10)
            text = _(
                "Everyone who scans a code has their own sheet in their hand, and all pick at once. "
                "It needs no app, no account and no internet. While this is off, nothing listens on the "
                "network."
            )
            _explain(c, body, text)
            place = start.centred(min(start.w, 380), 64)
            button(c, "turn-on", place, _("Let phones join"), partial(switch, True), look="go", size=22)
            return
        share = 0.64 if door.link.status.hotspot else 0.5
        codes, side = body.split_top(body.h * 0.52, 8) if c.upright else body.split_left(body.w * share, 10)
        self._codes(c, codes, door)
        self._side(c, side, door)

    def stamp(self) -> Hashable:
        return self.app.settings.phones, tuple(people_of(self.app).items())

    def closed(self) -> None:
        if self._door:
            self._door.link.watched = False

    def _codes(self, c: Canvas, rect: Rect, door: Door) -> None:
        hotspot, address = door.link.status.hotspot, door.address
        if door.fault:
            _explain(c, rect, why_closed(self.app.settings.port, door.fault), "warning")
        elif address is None:
            alone = door.link.known and not door.link.status.address
            text = _("Phones need a network in common with the table. Join a Wi-Fi, or open a hotspot.")
            _explain(c, rect, text if alone else _("One moment…"), "wifi")
        elif hotspot:
            first, second = rect.columns(2, 8)
            login = f"{hotspot.name}\n" + _("Password: {password}").format(password=hotspot.password)
            _code(c, first, _("1. Join the hotspot"), hotspot.qr_text, login)
            _code(c, second, _("2. Open the table"), address, _in_two_lines(address))
        else:
            _code(c, rect, _("Scan this with the phone's camera"), address, _in_two_lines(address))

    def _side(self, c: Canvas, rect: Rect, door: Door) -> None:
        row, rect = rect.split_bottom(54, 6)
        wifi, renew = row.columns(2, 8)
        button(
            c,
            "wifi",
            wifi,
            _("Wi-Fi"),
            lambda: self.viewer.open(WifiPage(self.viewer, door.link)),
            icon="wifi",
        )
        button(c, "renew", renew, _("New code"), partial(self._ask_renew, door), icon="reroll")
        note, rect = rect.split_bottom(58, 4)
        lines = [describe(door.link)]
        if count := door.watchers:
            lines.append(
                ngettext("{count} phone watches.", "{count} phones watch.", count).format(count=count)
            )
        c.paragraph(note, "\n".join(lines), 15, theme.MUTED, middle=True, cut=True)
        people = people_of(self.app)
        if not people:
            text = _("Once a game has begun, each phone chooses its seat. A phone can start the game, too.")
            c.paragraph(rect.inset(4), text, 17, theme.MUTED)
        for seat, place in zip(people, rect.rows(4, 6), strict=False):
            self._seat(c, place, door, seat, people[seat])

    def _seat(self, c: Canvas, rect: Rect, door: Door, seat: int, name: str) -> None:
        hold = door.holds.get(seat)
        c.box(rect, theme.CARD, 10)
        rest = rect.inset(10, 4)
        if hold:
            free, rest = rest.split_right(min(110, rest.w * 0.36), 6)
            button(c, f"free:{seat}", free, _("Free seat"), partial(door.free, seat), size=15)
        top, below = rest.centred(rest.w, min(rest.h, 44)).rows(2)
        c.text(top, name, 18, bold=True, cut=True)
        if hold == "here":
            c.text(below, _("On a phone"), 14, theme.GO)
        elif hold:
            c.text(below, _("Phone not connected"), 14, theme.WARN)
        else:
            c.text(below, _("On this screen"), 14, theme.MUTED)

    def _ask_renew(self, door: Door) -> None:
        text = _("The old code stops working and all seats are freed. Everyone scans the new code.")
        answers = (_("Go back"), None), (_("New code"), door.renew)
        self.viewer.open(Dialog(self.viewer, _("Make a new code?"), text, *answers))


def _explain(c: Canvas, rect: Rect, text: str, icon: str = "phone") -> None:
    sign, words = rect.centred(min(560, rect.w - 24), 230).split_top(80, 14)
    c.icon(sign.cx, sign.cy, icon, 68, theme.MUTED)
    c.paragraph(words, text, 19, align="centre")


def _code(c: Canvas, rect: Rect, title: str, content: str, caption: str) -> None:
    c.box(rect, theme.CARD, 10)
    head, rest = rect.inset(8).split_top(30, 4)
    foot, rest = rest.split_bottom(46, 4)
    c.text(head, title, 17, bold=True, align="centre")
    c.picture(rest, _qr_pixels(content))
    c.paragraph(foot, caption, 16, align="centre", middle=True)


def _in_two_lines(address: str) -> str:
    start, _slash, secret = address.rstrip("/").rpartition("/")
    return f"{start}/\n{secret}"


@lru_cache(maxsize=2)
def _qr_pixels(content: str) -> Picture:
    import numpy as np
    import segno

    dark = np.array(list(segno.make_qr(content, error="m").matrix_iter(scale=12, border=4)), dtype=bool)
    return np.where(dark[..., None], np.uint8(0), np.full(3, 255, np.uint8))
