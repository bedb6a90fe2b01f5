"""Taking a choice back. It is worked out before it is done, so that it can be shown first."""

from contextlib import suppress
from dataclasses import dataclass

from companion.rules import IllegalMove, Move
from companion.rules.outlook import turn_of
from companion.table.timeline import Timeline


@dataclass(frozen=True)
class UndoPlan:
    """An undo, worked out: `index` is the choice that is taken back, and `others` those that depend on it."""

    before: Timeline
    index: int
    others: tuple[int, ...]
    after: Timeline


def last_choice(timeline: Timeline, seat: int | None = None) -> int | None:
    """Return the place of the last real choice, by one seat or by anyone."""
    for index in reversed(range(len(timeline.events))):
        if (seat is None or timeline.is_for(seat, index)) and timeline.is_choice(index):
            while seat is None and _ends_turn(timeline, index) and _ends_turn(timeline, index - 1):
                index -= 1  # one tap ended the turn for them all
            return index
    return None


def plan_undo(timeline: Timeline, seat: int | None = None) -> UndoPlan | None:
    """Take back the last real choice. What others did since stays, unless it depended on that choice."""
    index = last_choice(timeline, seat)
    if index is None:
        return None
    owner, after, others = timeline.seat_of(index), timeline.until(index), []
    for later in range(index + 1, len(timeline.events)):
        event, before = timeline.events[later], timeline.states[later]
        same_dice = (turn_of(before), before.dice) == (turn_of(after.game), after.game.dice)
        stays = seat is not None or not timeline.is_choice(later)
        if isinstance(event, Move) and event.seat != owner and same_dice and stays:
            with suppress(IllegalMove):
                after = after.then(event)
                continue
        if seat is not None and timeline.is_choice(later):
            others.append(later)
    return UndoPlan(timeline, index, tuple(others), after)


def _ends_turn(timeline: Timeline, index: int) -> bool:
    event = timeline.events[index]
    return isinstance(event, Move) and event.kind == "done" and timeline.is_choice(index)
