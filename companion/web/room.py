"""The phones at the table: who comes and goes, who sits where, and whose page is due a frame."""

from __future__ import annotations

import time
from collections.abc import Callable, Hashable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from companion import facts
from companion.app import App
from companion.i18n import LANGUAGES
from companion.screens.seats import Hold, SeatsPage, people_of
from companion.screens.viewer import Viewer
from companion.web import limits
from companion.web.frames import Encoder, View
from companion.web.messages import Goodbye, Hello, Message
from companion.web.phone import Phone
from companion.web.seating import WATCHING, Seating

if TYPE_CHECKING:
    from companion.web.site import Line, Post

GONE_AFTER = 60.0  # seconds without its phone, after which a seat at a table with no screen can be taken
_ROUND = 0.025  # seconds of drawing for phones, after which the touchscreen and new taps get their turn


class Room:
    """Used on the app's thread only. A `screenless` table has no touchscreen to free a seat on."""

    def __init__(self, app: App, seating: Seating, *, screenless: bool, clock: Callable[[], float]) -> None:
        self.app, self.seating = app, seating
        self.holds: dict[int, Hold] = {}
        self._screenless, self._clock = screenless, clock
        self._phones: dict[str, Phone] = {}  # the one that came last is last
        self._lines: dict[Line, str] = {}
        self._holders: dict[int, str] = {}
        self._opened = clock()
        self._left: dict[str, float] = {}
        self._game: str | None = None
        self._seated_at: object = None
        self._encoder = Encoder()
        self._shared: tuple[int, dict[Hashable, View]] = (-1, {})
        self._post: list[Post] = []
        self._closed = False

    @property
    def watchers(self) -> int:
        return sum(map(self.seating.watches, self._lines.values()))

    def hear(self, line: Line, message: Message | None) -> None:
        """Take a message in its turn. None says that the line has ended."""
        self.app.table.when_ready(partial(self._hear, line, message), quiet=True)

    def step(self) -> Iterator[list[Post]]:
        """Yield what there is to send. A touched phone gets its frame before the others are drawn."""
        if not self.app.table.saving:
            self._seat_all()
            for name in self._due():
                touched = self._phones[name].touched
                self.app.inbox.guarded(partial(self._draw_for, name))
                if touched:
                    yield from self._posted()
        yield from self._posted()

    def free(self, seat: int) -> None:
        self.seating.free(seat, people_of(self.app))
        self._reseat()

    def renew(self) -> None:
        self.seating.renew()
        for line in list(self._lines):
            self._hang_up(line, Goodbye.RENEWED)
        self._forget(keep=0)
        self._reseat()

    def close(self) -> None:
        """Give every seat back to the touchscreen, until the phones are turned on again."""
        self._closed = True
        for line in list(self._lines):
            self._drop(line)
        self._forget(keep=0)
        self.app.table.on_phones = frozenset()
        self.app.inbox.changed()

    def _hear(self, line: Line, message: Message | None) -> None:
        if self._closed:
            return
        self._seat_all()  # a game may have begun since the last round
        if isinstance(message, Hello):
            self._greet(line, message)
        elif line in self._lines:
            self._phones[self._lines[line]].hear(message) if message else self._drop(line)

    def _greet(self, line: Line, hello: Hello) -> None:
        name, known = hello.phone, self._phones.get(hello.phone)
        if line.secret != self.seating.secret:  # it came in just before a renewal
            self._post.append((line, Goodbye.RENEWED))
            return
        if known and known.line:
            self._hang_up(known.line, Goodbye.REPLACED)
        if len(self._lines) >= limits.PHONES and name not in self._holders.values():
            self._post.append((line, Goodbye.FULL))
            return
        phone = self._phones.pop(name, None) or self._new_phone(name)
        self._phones[name], self._lines[line] = phone, name
        phone.viewer.own_language = hello.language if hello.language in LANGUAGES else None
        phone.connect(line)
        phone.hear(hello.size)
        self._forget(keep=limits.PHONES)
        self._reseat()

    def _new_phone(self, name: str) -> Phone:
        viewer = Viewer(self.app, frozenset(), self._clock)
        viewer.change_seat = partial(self._offer_seats, name)
        return Phone(viewer, self._encoder)

    def _offer_seats(self, name: str) -> None:
        viewer = self._phones[name].viewer
        decided = bool(viewer.seats) or self.seating.watches(name)
        viewer.open(SeatsPage(viewer, lambda: self.holds, partial(self._sit, name), may_leave=decided))

    def _sit(self, name: str, seat: int | None) -> None:
        self._phones[name].viewer.close_pages()
        if seat is None or self.holds.get(seat, "gone") == "gone":
            self.seating.sit(name, seat or WATCHING, people_of(self.app))
        self._reseat()

    def _hang_up(self, line: Line, why: Goodbye) -> None:
        self._post.append((line, why))
        self._drop(line)

    def _drop(self, line: Line) -> None:
        name = self._lines.pop(line)
        self._phones[name].connect(None)
        self._left[name] = self._clock()
        self.app.inbox.changed()

    def _forget(self, keep: int) -> None:
        absent = [name for name, phone in self._phones.items() if not phone.line]
        for name in absent[: max(0, len(absent) - keep)]:
            self._phones.pop(name).viewer.close_pages()
            if name not in self._holders.values():
                self._left.pop(name, None)

    def _reseat(self) -> None:
        self._seated_at = None
        self._seat_all()
        self.app.inbox.changed()

    def _seat_all(self) -> None:
        table = self.app.table
        if self._seated_at != (table.timeline,):
            self._seated_at = (table.timeline,)
            self._follow_game()
        holds = {seat: self._hold(name) for seat, name in self._holders.items()}
        if holds != self.holds:
            self.holds, table.on_phones = holds, frozenset(holds)
            self.app.inbox.changed()

    def _follow_game(self) -> None:
        timeline = self.app.table.timeline
        before, self._game = self._game, facts.game_id(timeline.record) if timeline else None
        self._holders = self.seating.holders(people_of(self.app))
        for name, phone in self._phones.items():
            viewer = phone.viewer
            seats = frozenset(seat for seat, holder in self._holders.items() if holder == name)
            if seats != viewer.seats or before != self._game:
                viewer.close_pages()  # a question that was put to another seat or game is void
                viewer.seats = seats
                viewer.changed()
            if not (seats or viewer.pages or self.seating.watches(name)):
                self._offer_seats(name)

    def _hold(self, name: str) -> Hold:
        if name in self._phones and self._phones[name].line:
            return "here"
        gone = self._screenless and self._clock() - self._left.get(name, self._opened) >= GONE_AFTER
        return "gone" if gone else "away"

    def _posted(self) -> Iterator[list[Post]]:
        post, self._post = self._post, []
        if post:
            yield post

    def _due(self) -> Iterator[str]:
        inbox, until = self.app.inbox, time.perf_counter() + _ROUND
        if self._shared[0] != inbox.revision:
            self._shared = (inbox.revision, {})
        due = [name for name in self._lines.values() if self._phones[name].behind]
        due.sort(key=lambda name: self._phones[name].urgency)
        for name in due:
            if time.perf_counter() > until:
                inbox.post(lambda: None, quiet=True)
                return
            yield name

    def _draw_for(self, name: str) -> None:
        phone = self._phones[name]
        if phone.line is None:
            return
        if not (phone.viewer.seats or phone.viewer.pages or self.seating.watches(name)):
            self._offer_seats(name)
        try:
            if frame := phone.next_frame(self._shared[1]):
                self._post.append((phone.line, frame))
        except Exception:
            phone.viewer.close_pages()  # a page that can't be drawn must not trap the player
            self._hang_up(phone.line, Goodbye.FAULT)
            raise
