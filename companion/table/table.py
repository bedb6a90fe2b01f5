"""The game on the table. Every change is on disk before anyone sees it."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping
from functools import partial

from companion import facts
from companion.inbox import Inbox, Job, Worker
from companion.rules import Event, Move, Record, Setup
from companion.storage.library import Library, NoSuchGame
from companion.table import news
from companion.table.news import News
from companion.table.revisions import Undo
from companion.table.timeline import Timeline


class Table:
    """Whoever changes the game goes through `when_ready`, so that changes are worked out one at a time.

    `listeners` hear of each change, and whether it only added events. `on_phones` are the seats whose
    players have their sheet in their hand.
    """

    def __init__(self, library: Library, inbox: Inbox) -> None:
        self.timeline: Timeline | None = None
        self.news = News()
        self.saving = False
        self.uncorrected: Timeline | None = None  # the game before a correction, until the next choice
        self.listeners: list[Callable[[bool], object]] = []
        self.on_phones: frozenset[int] = frozenset()
        self._library, self._inbox = library, inbox
        self._saver = Worker(inbox, "saving")
        self._waiting: deque[Job] = deque()
        self._undone: list[tuple[Timeline, int]] = []
        if game_id := library.current():
            try:
                self.timeline = Timeline.of(library.load(game_id))
            except NoSuchGame as error:
                library.notice = str(error)

    @property
    def playing(self) -> Timeline:
        """The game, for those who know that there is one."""
        if self.timeline is None:
            raise LookupError("no game is on the table")
        return self.timeline

    def when_ready(self, job: Job, *, quiet: bool = False) -> None:
        """Do a job now, or as soon as the change that is being saved is shown. See `Inbox.post`."""
        if self.saving:
            self._waiting.append(job)
            return
        self._inbox.guarded(job)
        if not quiet:
            self._inbox.changed()

    def start(self, setup: Setup, computer: Mapping[int, str] | None = None) -> None:
        """Begin a game. An unfinished one is put aside."""
        self.take_up(facts.with_computer(Record(setup, (), facts.new_facts()), computer or {}))

    def take_up(self, record: Record) -> None:
        """Go on with a game."""
        self._forget()
        timeline = Timeline.of(record).settled()
        self._commit(timeline, News(len(timeline.events)), onward=False)

    def play(self, *events: Event, virtual: bool = False) -> None:
        """Play events and the forced moves after each, or raise `IllegalMove` and change nothing."""
        before = timeline = self.playing
        for event in events:
            timeline = timeline.then(event)
        if virtual:
            timeline = timeline.with_facts(facts.with_virtual(timeline.record))
        timeline = timeline.settled()
        if timeline.is_choice(len(before.events)):
            self._forget()
        self._commit(timeline, news.of_play(timeline, len(before.events), self.news), onward=True)

    def may_end(self, seats: Iterable[int]) -> tuple[Move, ...]:
        """Return the moves that end the turn for those of these people who have picked."""
        timeline = self.playing
        moves = (Move(seat, "done") for seat in seats if seat not in timeline.computer)
        return tuple(move for move in moves if move in timeline.game.legal_moves(move.seat))

    def undo(self, plan: Undo) -> None:
        """Take a choice back."""
        self.uncorrected = None
        self._undone.append((self.playing, plan.index))
        self._commit(plan.after.settled(), news.of_undo(self.playing, plan), onward=False)

    @property
    def undone(self) -> tuple[Timeline, int] | None:
        """The game that `redo` brings back, and the place of the choice in it."""
        return self._undone[-1] if self._undone else None

    def redo(self) -> None:
        """Bring back what was undone last."""
        timeline, index = self._undone.pop()
        self._commit(timeline.with_facts(self.playing.record), news.of_play(timeline, index), onward=False)

    def correct(self, timeline: Timeline) -> None:
        """Go on with a corrected game."""
        self._forget()
        self.uncorrected = self.playing
        self._commit(timeline, news.of_correction(timeline), onward=False)

    def uncorrect(self) -> None:
        """Take a correction back, with all that it changed."""
        if timeline := self.uncorrected:
            self._forget()
            self._commit(timeline.with_facts(self.playing.record).settled(), News(), onward=False)

    def note(self, change: Callable[[Record], Record]) -> None:
        """Change the game's facts."""
        before = self.playing
        timeline = before.with_facts(change(before.record)).settled()
        if timeline.events != before.events:
            self._forget()
            self._commit(timeline, news.of_play(timeline, len(before.events)), onward=True)
        else:
            self._commit(timeline, self.news, onward=True)

    def clear(self) -> None:
        """Take the game off the table, as when it is deleted."""
        self.timeline, self.news = None, News()
        self._forget()
        self._saver.do(partial(self._library.set_current, None))
        self._tell(onward=False)

    def retry(self) -> None:
        """Try again to save what a full or read-only disk refused."""
        if self._library.trouble:
            self._saver.do(self._library.retry)

    def close(self) -> None:
        self._saver.close()

    def _forget(self) -> None:
        self._undone.clear()
        self.uncorrected = None

    def _commit(self, timeline: Timeline, told: News, *, onward: bool) -> None:
        game_id = facts.game_id(timeline.record)
        another = self.timeline is None or game_id != facts.game_id(self.timeline.record)

        def save() -> None:
            self._library.save(timeline.record, timeline.game)
            if another:
                self._library.set_current(game_id)

        def show(error: Exception | None) -> None:
            self.timeline, self.news, self.saving = timeline, told, False
            self._inbox.changed()
            self._tell(onward)
            while self._waiting and not self.saving:
                self.when_ready(self._waiting.popleft())
            if error:
                raise error

        self.saving = True
        self._saver.do(save, show, show)

    def _tell(self, onward: bool) -> None:
        for listener in self.listeners:
            self.when_ready(partial(listener, onward))
