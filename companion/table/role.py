"""Who may do what at the table."""

from dataclasses import dataclass

from companion.rules.outlook import turn_of
from companion.table.revisions import last_choice
from companion.table.timeline import Timeline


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
        needs_stand_in = thrower in timeline.computer or thrower in timeline.away
        return self.plays(thrower) or (needs_stand_in and not self.watches)

    def may_correct(self, timeline: Timeline, index: int) -> bool:
        """Tell whether it may correct a throw. A phone corrects only its own of this turn; the box any."""
        if timeline.is_forced(index):
            return False
        this_turn = turn_of(timeline.states[index]) == turn_of(timeline.game)
        return self.is_box or (this_turn and self.may_throw(timeline))

    def may_undo(self, timeline: Timeline) -> bool:
        """Tell whether it may undo. A phone's last choice is safe once a later turn has had a throw."""
        if self.seats is None:
            return True
        index = last_choice(timeline, min(self.seats)) if self.seats else None
        if index is None:
            return False
        return len({turn_of(state) for state in timeline.states[index:-1]}) == 1


BOX = Role()
