"""What has just happened at the table. Each screen words it in its own language."""

from typing import Literal, NamedTuple

from companion.rules import Die, Game, Move, Throw
from companion.rules.outlook import moved_dice, turn_of
from companion.table.correction import Correction
from companion.table.timeline import Timeline
from companion.table.undo import UndoPlan


class News(NamedTuple):
    """The latest change, as far as the players need to notice it."""

    kind: Literal["played", "undone", "corrected", "changed", "refused", "restored"] | None = None
    timeline: Timeline | None = None  # the game that `first` counts in
    first: int = 0  # the event that the telling starts with
    fresh_from: int | None = None  # the entries from this event on are ringed
    moved: tuple[Die, ...] = ()  # the dice that have just changed their place


def of_play(timeline: Timeline, first: int, earlier: News | None = None) -> News:
    """Return the news of the events from one on. A chain of bonuses stays ringed from its pick on."""
    event, fresh_from = timeline.events[first], first
    if earlier and earlier.fresh_from is not None and earlier.fresh_from < first and isinstance(event, Move):
        if not timeline.is_choice(first):  # the computer answers at once: what it answers to must stay
            fresh_from, first = earlier.fresh_from, min(first, earlier.first)
        elif event.kind in ("match", "bonus"):
            fresh_from = earlier.fresh_from
    before, after = timeline.states[fresh_from], timeline.game
    moved = _to_lay(timeline, before, after) if turn_of(before) == turn_of(after) else ()
    return News("played", timeline, first, fresh_from, moved)


def of_undo(plan: UndoPlan) -> News:
    """Return the news of an undo, with the dice that have to be laid back."""
    before, after = plan.before.game, plan.after.game
    moved = _to_lay(plan.after, before, after) if any(after.dice.numbers) else ()
    return News("undone", plan.before, plan.index, moved=moved)


def of_correction(plan: Correction, after: Timeline) -> News:
    """Return the news of a correction, with the dice that have to be moved if their turn is still open."""
    end, is_open = len(after.events), turn_of(plan.turn_after) == turn_of(after.game)
    kind: Literal["corrected", "changed"] = (
        "corrected" if isinstance(plan.before.events[plan.index], Throw) else "changed"
    )
    return News(kind, after, end, end, plan.moved if is_open else ())


def of_fresh_start(timeline: Timeline) -> News:
    """Return the news of a game that goes on from here, with nothing ringed so far."""
    return News(None, timeline, len(timeline.events), len(timeline.events))


def _to_lay(timeline: Timeline, before: Game, after: Game) -> tuple[Die, ...]:
    """Nobody has to lay the computer's own dice, or those of a turn on paper."""
    is_laid = after.active in (*timeline.throwing_computers, *after.setup.paper)
    return () if is_laid else moved_dice(before, after)
