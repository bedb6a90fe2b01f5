"""Who may do what at the table."""

from dataclasses import dataclass

from companion.rules import Throw
from companion.rules.outlook import turn_of
from companion.table.timeline import Timeline
from companion.table.undo import last_choice


@dataclass
class Role:
    """What someone is at the table: the box, which plays for all, a phone with its seats, or the computer.

    A phone's `seats` change while its pages are open, so ask anew each time. With none, it only watches.
    """

    seats: frozenset[int] | None = None
    is_computer: bool = False

    @property
    def is_box(self) -> bool:
        """Whether this is the box itself: its touchscreen, button and camera."""
        return self.seats is None

    @property
    def watches(self) -> bool:
        return self.seats == frozenset()

    def plays(self, seat: int) -> bool:
        """Tell whether a seat is one of this role's."""
        return self.seats is None or seat in self.seats

    def may_move(self, timeline: Timeline, seat: int) -> bool:
        """Tell whether it may move for a seat. Nobody moves for the computer."""
        return self.plays(seat) and self.is_computer == (seat in timeline.computer)

    def may_throw(self, timeline: Timeline) -> bool:
        """Tell whether it may give the throw. Any player throws for the computer, and for someone away."""
        thrower = timeline.game.thrower
        return self.plays(thrower) or (timeline.needs_stand_in(thrower) and not self.watches)

    def owns(self, timeline: Timeline, index: int) -> bool:
        """Tell whether an event is this role's to take back."""
        return self.seats is None or any(timeline.is_for(seat, index) for seat in self.seats)

    def may_correct(self, timeline: Timeline, index: int) -> bool:
        """Tell whether it may correct an event: any player any throw, and everyone their own moves."""
        event = timeline.events[index]
        if self.watches or not timeline.is_choice(index):
            return False
        return isinstance(event, Throw) or self.plays(event.seat)

    def may_undo(self, timeline: Timeline) -> bool:
        """Tell whether it may undo. A phone can't once another person has acted in a later turn."""
        if self.seats is None:
            return True
        index = last_choice(timeline, min(self.seats)) if self.seats else None
        if index is None:
            return False
        turn, later = turn_of(timeline.states[index]), range(index + 1, len(timeline.events))
        return not any(turn_of(timeline.states[i]) != turn and timeline.is_choice(i) for i in later)


BOX = Role()
