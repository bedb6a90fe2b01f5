"""Every way in which the game on the table can change: who may do it, and what comes of it.

`Table.submit` is the only one to call these methods.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar

from companion.rules import Event, Move, Record
from companion.storage import metadata
from companion.table import news
from companion.table.news import News
from companion.table.revisions import UndoPlan
from companion.table.role import Role
from companion.table.timeline import Timeline


@dataclass(frozen=True)
class TableState:
    """The game on the table, with what can be brought back in it."""

    timeline: Timeline | None = None
    undone: tuple[UndoPlan, ...] = ()  # redo takes the last
    uncorrected: Timeline | None = None  # the game before a correction, until the next choice

    @property
    def playing(self) -> Timeline:
        """The game, for those who know that there is one."""
        if self.timeline is None:
            raise LookupError("no game is on the table")
        return self.timeline


class Change(ABC):
    """One change to the table."""

    needs_game: ClassVar[bool] = True
    onward: ClassVar[bool] = False  # whether all the events so far stay

    @abstractmethod
    def allowed(self, role: Role, state: TableState) -> bool:
        """Tell whether a role may make this change now."""

    @abstractmethod
    def applied(self, state: TableState) -> TableState:
        """Return the state after it, before any forced move."""

    def news(self, before: TableState, after: TableState, earlier: News) -> News:
        """Return what to tell. `after` includes the forced moves."""
        return News()


@dataclass(frozen=True)
class TakeUp(Change):
    """A game, new or stored, is put on the table. An unfinished one is put aside for it."""

    record: Record
    needs_game = False

    def allowed(self, role: Role, state: TableState) -> bool:
        # Whoever finds no game to sit down at may start one.
        return not role.watches or state.timeline is None or state.timeline.game.over

    def applied(self, state: TableState) -> TableState:
        return TableState(Timeline.of(self.record))

    def news(self, before: TableState, after: TableState, earlier: News) -> News:
        return news.of_fresh_start(after.playing, corrected=False)


class Clear(Change):
    """The game is taken off the table, as when it is deleted."""

    needs_game = False

    def allowed(self, role: Role, state: TableState) -> bool:
        return role.is_box

    def applied(self, state: TableState) -> TableState:
        return TableState()


class Play(Change):
    """Events are played: all of them, or none if one is illegal. `virtual` tells of virtual dice."""

    onward = True

    def __init__(self, *events: Event, virtual: bool = False) -> None:
        self.events, self.virtual = events, virtual

    def allowed(self, role: Role, state: TableState) -> bool:
        timeline = state.playing
        return all(
            role.may_move(timeline, event.seat) if isinstance(event, Move) else role.may_throw(timeline)
            for event in self.events
        )

    def applied(self, state: TableState) -> TableState:
        timeline = state.playing
        for event in self.events:
            timeline = timeline.then(event)
        if self.virtual:
            timeline = timeline.with_metadata(metadata.with_virtual(timeline.record))
        if timeline.is_choice(len(state.playing.events)):
            return TableState(timeline)
        return replace(state, timeline=timeline)  # the computer's answer leaves redo as it is

    def news(self, before: TableState, after: TableState, earlier: News) -> News:
        return news.of_play(after.playing, len(before.playing.events), earlier)


@dataclass(frozen=True)
class Undo(Change):
    """A choice is taken back, as planned and shown."""

    plan: UndoPlan

    def allowed(self, role: Role, state: TableState) -> bool:
        plan, timeline = self.plan, state.playing
        is_current = plan.before.events == timeline.events
        return is_current and role.plays(timeline.seat_of(plan.index)) and role.may_undo(timeline)

    def applied(self, state: TableState) -> TableState:
        return TableState(self.plan.after.with_metadata(state.playing.record), (*state.undone, self.plan))

    def news(self, before: TableState, after: TableState, earlier: News) -> News:
        return news.of_undo(self.plan)


class Redo(Change):
    """What was undone last is brought back."""

    def allowed(self, role: Role, state: TableState) -> bool:
        return bool(state.undone) and role.plays(state.undone[-1].seat)

    def applied(self, state: TableState) -> TableState:
        return TableState(state.undone[-1].before.with_metadata(state.playing.record), state.undone[:-1])

    def news(self, before: TableState, after: TableState, earlier: News) -> News:
        return news.of_play(before.undone[-1].before, before.undone[-1].index)


@dataclass(frozen=True)
class Correct(Change):
    """The throw at `index` is corrected, which turns the game `before` into the game `after`."""

    before: Timeline
    index: int
    after: Timeline

    def allowed(self, role: Role, state: TableState) -> bool:
        return self.before.events == state.playing.events and role.may_correct(state.playing, self.index)

    def applied(self, state: TableState) -> TableState:
        return TableState(self.after.with_metadata(state.playing.record), uncorrected=state.playing)

    def news(self, before: TableState, after: TableState, earlier: News) -> News:
        return news.of_fresh_start(after.playing, corrected=True)


class Uncorrect(Change):
    """A correction is taken back, with all that it changed."""

    def allowed(self, role: Role, state: TableState) -> bool:
        return state.uncorrected is not None and role.may_throw(state.playing)

    def applied(self, state: TableState) -> TableState:
        return TableState((state.uncorrected or state.playing).with_metadata(state.playing.record))


class _MetadataChange(Change):
    onward = True

    @abstractmethod
    def changed(self, record: Record) -> Record: ...

    def applied(self, state: TableState) -> TableState:
        timeline = state.playing.with_metadata(self.changed(state.playing.record))
        return TableState(timeline) if timeline.forced_event() else replace(state, timeline=timeline)

    def news(self, before: TableState, after: TableState, earlier: News) -> News:
        played = len(before.playing.events)
        return news.of_play(after.playing, played) if len(after.playing.events) > played else earlier


@dataclass(frozen=True)
class SetAway(_MetadataChange):
    """A seat is set to pass, or brought back. Somebody must stay."""

    seat: int
    away: bool

    def allowed(self, role: Role, state: TableState) -> bool:
        staying = set(state.playing.game.setup.seats) - {self.seat, *state.playing.away}
        return role.plays(self.seat) and (bool(staying) or not self.away)

    def changed(self, record: Record) -> Record:
        others = set(metadata.away(record)) - {self.seat}
        return metadata.with_away(record, others | {self.seat} if self.away else others)


@dataclass(frozen=True)
class MarkHinted(_MetadataChange):
    """The game is marked as played with hints for a seat."""

    seat: int

    def allowed(self, role: Role, state: TableState) -> bool:
        return role.plays(self.seat)

    def changed(self, record: Record) -> Record:
        return metadata.with_hint(record, self.seat)


class EndGuide(_MetadataChange):
    """The first round's tips are switched off."""

    def allowed(self, role: Role, state: TableState) -> bool:
        return not role.watches

    def changed(self, record: Record) -> Record:
        return metadata.with_guide(record, False)
