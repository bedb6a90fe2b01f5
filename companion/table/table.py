"""The game on the table. Every change passes one gate, and is on disk before anyone sees it."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from companion.runtime.event_loop import EventLoop, Job
from companion.runtime.worker import Worker
from companion.storage import metadata
from companion.storage.store import GameStore, NoSuchGame
from companion.table.bulletin import Bulletin
from companion.table.change import Change, TableState
from companion.table.changes import TakeUp
from companion.table.news import News
from companion.table.role import BOX, Role
from companion.table.timeline import Timeline

_BULLETINS_KEPT = 8  # for phones that are out of reach
_RETRY_EVERY = 3.0  # seconds between attempts to save on a full disk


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
        self.taken_up_by: Role | None = None
        self.bulletins_so_far = 0
        self._bulletins: deque[Bulletin] = deque(maxlen=_BULLETINS_KEPT)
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
        """The names in the seats that are not the computer's."""
        if self.timeline is None:
            return {}
        names = enumerate(self.timeline.game.setup.players, 1)
        return {seat: name for seat, name in names if seat not in self.timeline.computer}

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
        after = change.applied(role, before)
        after = replace(after, timeline=after.timeline and after.timeline.with_forced_moves())
        if not change.retraces:  # that leads to no other game than the one reviewed
            after = _hinted_if_reviewed(before, after)
        if change.takes_up:
            self.taken_up_by = role
        bulletins = [change.bulletin(role, before)]
        if before.proposal and not change.settles_proposal and not after.is_at(before.playing):
            after = replace(after, proposal=None)
            bulletins.append(Bulletin("lapsed", None, "", before.proposal.maker))
        self._unsaved.append((after, change.news(before, after, earlier_news)))
        show = partial(self._show, change.onward, [bulletin for bulletin in bulletins if bulletin])
        self._saver.do(partial(self._save, before.timeline, after.timeline), show, show)

    def bulletins_since(self, count: int) -> list[Bulletin]:
        """Return those that came after the first so many, oldest first."""
        return list(self._bulletins)[max(0, len(self._bulletins) - (self.bulletins_so_far - count)) :]

    def shows(self, role: Role, seat: int) -> bool:
        """Tell whether a seat's player looks at this role's screen."""
        return seat not in self.on_phones if role.is_box else role.plays(seat)

    def concerns(self, role: Role, bulletin: Bulletin) -> bool:
        """Tell whether a bulletin is for this role's screen."""
        if bulletin.maker == role.seats:
            return False
        return bulletin.seats is None or any(self.shows(role, seat) for seat in bulletin.seats)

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

    def _resume(self) -> None:
        if game_id := self._store.current():
            try:
                self.state = TableState(Timeline.of(self._store.load(game_id)))
            except NoSuchGame as error:
                self._store.notice = str(error)
        if self.timeline and self.timeline.forced_event():  # as in an imported record
            self.submit(BOX, TakeUp(self.timeline.record))

    def _save(self, before: Timeline | None, after: Timeline | None) -> None:
        if after:
            self._store.save(after.record, after.game)
        if after is None or before is None or after.id != before.id:
            self._store.set_current(after.id if after else None)

    def _show(self, onward: bool, bulletins: list[Bulletin], error: Exception | None) -> None:
        self.state, self.news = self._unsaved.popleft()
        self._bulletins += bulletins
        self.bulletins_so_far += len(bulletins)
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


def _hinted_if_reviewed(before: TableState, after: TableState) -> TableState:
    """A review shows the coach's moves to everyone, so a game that goes on after it is hinted for all."""
    old, new = before.timeline, after.timeline
    if old and new and old.id == new.id and old.events != new.events and metadata.reviewed(new.record):
        return replace(after, timeline=new.with_metadata(metadata.with_hints_for_all(new.record)))
    return after
