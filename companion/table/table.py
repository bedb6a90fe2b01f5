"""The game on the table. Every change passes one gate, and is on disk before anyone sees it."""

import logging
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from companion import metadata
from companion.runtime.event_loop import EventLoop, Job
from companion.runtime.worker import Worker
from companion.storage.store import GameStore, NoSuchGame
from companion.table import pending, whom_to_tell
from companion.table.bulletin import Bulletin
from companion.table.changes.base import Change, Maker, TableState
from companion.table.changes.play import TakeUp
from companion.table.news import News
from companion.table.role import BOX, Role
from companion.table.timeline import Timeline
from companion.text.i18n import N_

_RETRY_EVERY = 3.0  # seconds between attempts to save on a full disk
_UNREADABLE = N_("The game that was on the table can't be read.")
_log = logging.getLogger(__name__)


class NotAllowed(Exception):
    """A change that its maker may not make, or not any more."""


class Table:
    """The game in progress, as the screens see it. `submit` is the only way to change it.

    `state` and `news` are what is saved and shown. A change builds on the one before it, saved or not.
    """

    out_of_reach: frozenset[int] = frozenset()  # the seats for which no screen is at hand just now

    def __init__(self, store: GameStore, loop: EventLoop) -> None:
        self.state, self.news = TableState(), News()
        self.listeners: list[Callable[[bool], object]] = []  # each hears whether a change only added events
        self.on_phones: frozenset[int] = frozenset()  # the seats whose sheet is in their player's hand
        self.phones: whom_to_tell.Phones = {}  # every phone that plays or watches, connected or not
        self.taken_up_by: Role | None = None
        self._store, self._loop = store, loop
        self._saver = Worker(loop, "saving")
        self._unsaved: deque[tuple[TableState, News]] = deque()
        self._waiting: deque[Job] = deque()
        self._retrying = False
        self._resume()
        loop.every(_RETRY_EVERY, self._retry)

    @property
    def timeline(self) -> Timeline | None:
        return self.state.timeline

    @property
    def playing(self) -> Timeline:
        """The game, for those who know that there is one."""
        return self.state.playing

    @property
    def people(self) -> dict[int, str]:
        """The names in the seats that people play on a screen: neither the computer's, nor on paper."""
        if self.timeline is None:
            return {}
        setup, computer = self.timeline.game.setup, self.timeline.computer
        return {seat: setup.players[seat - 1] for seat in setup.sheet_seats if seat not in computer}

    @property
    def saving(self) -> bool:
        return bool(self._unsaved)

    def holds(self, game_id: str) -> bool:
        """Tell whether a stored game is the one on the table."""
        return self.timeline is not None and self.timeline.id == game_id

    def allows(self, role: Role, change: Change) -> bool:
        """Tell whether a role may make a change now."""
        state = self._latest[0]
        return (state.timeline is not None or not change.needs_game) and change.allowed(role, state)

    def submit(self, role: Role, change: Change) -> None:
        """Make a change and the forced moves after it, or raise `NotAllowed` or `IllegalMove`."""
        if not self.allows(role, change):
            raise NotAllowed(type(change).__name__)
        before, earlier_news = self._latest
        maker = self._maker(role, before)
        after = change.applied(maker, before)
        if after.timeline and after.timeline.forced_event():
            after = replace(after, timeline=after.timeline.with_forced_moves())
        if not change.retraces:  # that leads to no other game than the one reviewed
            after = _hinted_if_reviewed(before, after)
        if change.takes_up:
            self.taken_up_by = role
        if after.proposal and not after.is_at(after.proposal.plan.before):
            after = replace(after, proposal=None)
        maker = change.on_behalf_of(maker, before)
        after = replace(
            after, bulletins=whom_to_tell.bulletins_after(change, maker, before, after, self.phones)
        )
        self._unsaved.append((after, change.news(before, after, earlier_news)))
        show = partial(self._show, change.onward and _keeps_events(before, after))
        self._saver.do(partial(self._save, before, after, change.drops_moves(before)), show, show)

    def shows(self, role: Role, seat: int) -> bool:
        """Tell whether a seat's player looks at this role's screen."""
        if role.is_box:
            return seat not in self.on_phones and seat not in self.out_of_reach
        return role.plays(seat)

    def bulletins_for(self, role: Role) -> tuple[Bulletin, ...]:
        """Return what waits to be told on a role's screen."""
        if not self.state.bulletins:
            return ()
        seats = self._shown_seats(role, self.state)
        return tuple(bulletin for bulletin in self.state.bulletins if bulletin.is_for(role.screen, seats))

    def when_saved(self, job: Job, *, quiet: bool = False) -> None:
        """Do a job once every change so far is shown, so that it acts on what the players see."""
        if self.saving:
            self._waiting.append(job)
            return
        self._loop.guarded(job)
        if not quiet:
            self._loop.changed()

    def close(self) -> None:
        self._saver.close()

    @property
    def _latest(self) -> tuple[TableState, News]:
        return self._unsaved[-1] if self._unsaved else (self.state, self.news)

    def _shown_seats(self, role: Role, state: TableState) -> frozenset[int]:
        seats = state.timeline.game.setup.seats if state.timeline else ()
        return frozenset(seat for seat in seats if self.shows(role, seat))

    def _maker(self, role: Role, state: TableState) -> Maker:
        seats = self._shown_seats(BOX if role.is_computer else role, state)  # it plays in plain sight there
        name = role.name or (state.playing.game.setup.players[min(seats) - 1] if role.seats and seats else "")
        return Maker(name, role.screen, seats)

    def _resume(self) -> None:
        if game_id := self._store.current():
            try:
                self.state = TableState(Timeline.of(self._store.load(game_id)))
            except NoSuchGame as error:
                _log.warning("%s", error)
                self._store.notice = _UNREADABLE
        self.state = pending.restored(self.state, self._store.get(pending.STORED_AS))
        if self.timeline and self.timeline.forced_event():  # as in an imported record
            self.submit(BOX, TakeUp(self.timeline.record))

    def _save(self, before: TableState, after: TableState, to_bin: bool) -> None:
        """The game comes last, so that no power cut leaves a change that is neither told nor in the bin."""
        old, new = before.timeline, after.timeline
        if old and to_bin:
            self._store.keep_in_bin(old.id, old.record)
        if (before.proposal, before.bulletins) != (after.proposal, after.bulletins):
            self._store.put(pending.STORED_AS, pending.stored_form(after))
        if new and new is not old:
            self._store.save(new.record, new.game)
        if (old and old.id) != (new and new.id):
            self._store.set_current(new.id if new else None)

    def _show(self, onward: bool, error: Exception | None) -> None:
        self.state, self.news = self._unsaved.popleft()
        self._loop.changed()
        for listener in self.listeners:
            self.when_saved(partial(listener, onward))
        while self._waiting and not self.saving:
            self.when_saved(self._waiting.popleft())
        if error:
            raise error

    def _retry(self) -> None:
        if self._store.trouble and not self._retrying:  # on a slow disk they would pile up before the moves
            self._retrying = True
            self._saver.do(self._store.retry, self._retried, self._retried)

    def _retried(self, outcome: bool | Exception) -> None:
        self._retrying = False
        if isinstance(outcome, Exception):
            raise outcome


def _keeps_events(before: TableState, after: TableState) -> bool:
    old, new = (state.timeline.events if state.timeline else () for state in (before, after))
    return new[: len(old)] == old


def _hinted_if_reviewed(before: TableState, after: TableState) -> TableState:
    """A review shows the coach's moves to everyone, so a game that goes on after it is hinted for all."""
    old, new = before.timeline, after.timeline
    if old and new and old.id == new.id and old.events != new.events and metadata.reviewed(new.record):
        return replace(after, timeline=new.with_metadata(metadata.with_hints_for_all(new.record)))
    return after
