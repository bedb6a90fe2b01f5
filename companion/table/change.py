"""What every change to the table is, and the state that it changes."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from companion.table.bulletin import Bulletin
from companion.table.correction import Correction
from companion.table.news import News
from companion.table.role import Role
from companion.table.timeline import Timeline
from companion.table.undo import UndoPlan


@dataclass(frozen=True)
class Proposal:
    """A correction from the phone with the seats `maker`, which waits for those who are `asked` to agree."""

    plan: Correction
    maker: frozenset[int]
    asked: frozenset[int]


@dataclass(frozen=True)
class TableState:
    """The game on the table, with what can be brought back in it."""

    timeline: Timeline | None = None
    undone: tuple[UndoPlan, ...] = ()  # redo takes the last
    uncorrected: Timeline | None = None  # the game before a correction, until the next choice
    corrected_by: frozenset[int] | None = None  # the seats of the phone that made it
    proposal: Proposal | None = None

    @property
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
    retraces: ClassVar[bool] = False  # whether it only goes back or forth along the moves that were made
    settles_proposal: ClassVar[bool] = False  # otherwise a proposal lapses when the game changes under it

    @abstractmethod
    def allowed(self, role: Role, state: TableState) -> bool:
        """Tell whether a role may make this change now."""

    @abstractmethod
    def applied(self, role: Role, state: TableState) -> TableState:
        """Return the state after it, before any forced move."""

    def news(self, before: TableState, after: TableState, earlier: News) -> News:
        """Return what to tell. `after` includes the forced moves."""
        return News()

    def bulletin(self, role: Role, before: TableState) -> Bulletin | None:
        """Return what other players must be told."""
        return None
