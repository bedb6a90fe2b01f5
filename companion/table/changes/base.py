"""What every change to the table is, and the state that it changes."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple

from companion.rules import Event
from companion.table.bulletin import Bulletin, Cause, Kind
from companion.table.correction import Correction
from companion.table.news import News
from companion.table.role import Role
from companion.table.timeline import Timeline
from companion.table.undo import UndoPlan


class Maker(NamedTuple):
    """Who makes a change, and the `seats` whose players see it being made. The touchscreen has no name."""

    name: str
    screen: str
    seats: frozenset[int]


class Proposal(NamedTuple):
    """A correction from a phone, which waits for those who are still `asked` to agree."""

    plan: Correction
    maker: Maker
    asked: frozenset[int]
    agreed: frozenset[int] = frozenset()  # those who did so on their own screen


class Checkpoint(NamedTuple):
    """The game `before` a correction, or before a seat was set `away`. One undo leads back to it."""

    before: Timeline
    events: tuple[Event, ...]  # just after the change
    screen: str  # the maker's
    away: int | None = None


@dataclass(frozen=True)
class TableState:
    """The game on the table, what can be brought back in it, and what waits for the players."""

    timeline: Timeline | None = None
    undone: tuple[UndoPlan, ...] = ()  # redo takes the last
    checkpoint: Checkpoint | None = None
    proposal: Proposal | None = None
    bulletins: tuple[Bulletin, ...] = ()

    @property
    def open_checkpoint(self) -> Checkpoint | None:
        """The checkpoint, unless a choice stands between it and now."""
        timeline, checkpoint = self.timeline, self.checkpoint
        if timeline is None or checkpoint is None:
            return None
        since = range(len(checkpoint.events), len(timeline.events))
        is_open = timeline.events[: since.start] == checkpoint.events and not any(
            map(timeline.is_choice, since)
        )
        return checkpoint if is_open else None

    @cached_property
    def playing(self) -> Timeline:
        """The game, for those who know that there is one."""
        if self.timeline is None:
            raise LookupError("no game is on the table")
        return self.timeline

    def is_at(self, timeline: Timeline) -> bool:
        """Tell whether something that was planned on a game still fits."""
        return self.timeline is not None and (self.timeline.id, self.timeline.events) == (
            timeline.id,
            timeline.events,
        )


class Change(ABC):
    """One change to the table. Only `Table.submit` calls these methods."""

    needs_game: ClassVar[bool] = True
    onward: ClassVar[bool] = False  # whether it leaves every event so far in place, and at most adds some
    takes_up: ClassVar[bool] = False  # whether its maker brings the game to the table
    retraces: ClassVar[bool] = False  # whether it makes no move on a sheet that had not been made before
    ends_proposal: ClassVar[Kind | None] = "lapsed"  # what is told if a proposal is gone after it
    cause: ClassVar[Cause] = "changed"  # what it is called when it changes someone else's sheet

    @abstractmethod
    def allowed(self, role: Role, state: TableState) -> bool:
        """Tell whether a role may make this change now."""

    @abstractmethod
    def applied(self, maker: Maker, state: TableState) -> TableState:
        """Return the state after it, before any forced move."""

    def news(self, before: TableState, after: TableState, earlier: News) -> News:
        """Return what to tell. `after` includes the forced moves."""
        return News()

    def on_behalf_of(self, maker: Maker, before: TableState) -> Maker:
        """Return whose change this is in the eyes of those who are told of it."""
        return maker

    def drops_moves(self, before: TableState) -> bool:
        """Tell whether it drops or changes moves that no redo brings back."""
        return False
