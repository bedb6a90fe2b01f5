"""Going back in a game: undo, and correcting an earlier throw. Both are worked out before they are done."""

from contextlib import suppress
from dataclasses import dataclass

from companion.rules import Event, Game, IllegalMove, Move, Throw
from companion.rules.outlook import declining, turn_of
from companion.table.timeline import Timeline


@dataclass(frozen=True)
class UndoPlan:
    """An undo, worked out: `index` is the choice that is taken back, and `others` those that depend on it."""

    before: Timeline
    index: int
    others: tuple[int, ...]
    after: Timeline

    @property
    def seat(self) -> int:
        """Whose choice is taken back."""
        return self.before.seat_of(self.index)


@dataclass(frozen=True)
class Misfit:
    """A later event, by its place in the old game, that is changed or dropped.

    If it is `added`, then `becomes` is a new choice that is declined, so that this event can stay.
    """

    index: int
    becomes: Event | None
    added: bool = False


@dataclass(frozen=True)
class Correction:
    """A correction, worked out. `after` keeps all that it can, and `stopped` ends at the first misfit."""

    after: Timeline
    stopped: Timeline
    misfits: tuple[Misfit, ...]
    kept: int


def last_choice(timeline: Timeline, seat: int | None = None) -> int | None:
    """Return the place of the last real choice, by one seat or by anyone."""
    for index in reversed(range(len(timeline.events))):
        if seat in (None, timeline.seat_of(index)) and timeline.is_choice(index):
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


def plan_correction(timeline: Timeline, index: int, throw: Throw) -> Correction:
    """Replace a throw, and carry each later event over as far as the rules allow."""
    after = timeline.until(index).then(throw)
    stopped: Timeline | None = None
    misfits, kept = [], 0
    for later in range(index + 1, len(timeline.events)):
        event = timeline.events[later]
        carried = _carried(after, timeline.states[later], event)
        new = range(len(after.events), len((carried or after).events))
        chosen = [place for place in new if carried and not carried.is_forced(place)]
        if timeline.is_forced(later):
            after = carried if carried and not chosen else after  # a choice there is the player's to make
            continue
        becomes = carried.events[-1] if carried else None
        found = [Misfit(later, carried.events[p], added=True) for p in chosen if carried and p != new[-1]]
        found += [Misfit(later, becomes)] * (becomes != event)
        kept += becomes == event
        misfits += found
        stopped = stopped or (after if found else None)
        after = carried or after
    return Correction(after.with_forced_moves(), (stopped or after).with_forced_moves(), tuple(misfits), kept)


def _ends_turn(timeline: Timeline, index: int) -> bool:
    event = timeline.events[index]
    return isinstance(event, Move) and event.kind == "done" and timeline.is_choice(index)


def _carried(timeline: Timeline, old: Game, event: Event) -> Timeline | None:
    """Add what an old event amounts to now, first declining whatever new choices stand in its way."""
    while True:
        game = timeline.game
        if turn_of(game) == turn_of(old) and (fitting := _fitting(game, old, event)):
            return timeline.then(fitting)
        seats = [seat for seat in game.to_move if _in_the_way(game, old, event, seat)]
        if not seats:
            return None
        moves = game.legal_moves(seats[0])
        move = moves[0] if len(moves) == 1 else declining(game, seats[0])
        if move is None:
            return None
        timeline = timeline.then(move)


def _in_the_way(game: Game, old: Game, event: Event, seat: int) -> bool:
    if turn_of(game) != turn_of(old):
        return turn_of(game) < turn_of(old)
    player = game.player(seat)
    if isinstance(event, Throw):
        return not game.dice.final
    if event.seat != seat:
        return seat == game.active and old.dice.final and not game.dice.final
    if player.matches:
        return event.kind != "match"
    return event.kind in ("extra", "done") and player.step == "picking"


def _fitting(game: Game, old: Game, event: Event) -> Event | None:
    if isinstance(event, Throw):
        if not game.awaited:
            return None
        # A die that now stays in hand was never thrown again, so it keeps its number.
        numbers = dict(event.dice) | {d: game.dice.number(d) for d in game.awaited if d not in old.awaited}
        return Throw(tuple((die, number) for die, number in numbers.items() if die in game.awaited))
    moves = game.legal_moves(event.seat)
    if event in moves:
        return event
    alike = [move for move in moves if event.die and _but_for_number(move) == _but_for_number(event)]
    return alike[0] if len(alike) == 1 else None


def _but_for_number(move: Move) -> Move:
    return move._replace(mark=move.mark and move.mark._replace(number=0))
