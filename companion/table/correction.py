"""Replacing an earlier throw or entry, and carrying the rest of the game over."""

from dataclasses import dataclass
from typing import NamedTuple

from companion.rules import DICE, Die, Event, Game, Move, Throw
from companion.rules.outlook import moved_dice, seat_of, turn_of
from companion.table.timeline import Timeline, repeated_throw, unattended_move


class Played(NamedTuple):
    """An event, with the state that it is played in."""

    game: Game
    event: Event

    @property
    def seat(self) -> int:
        return seat_of(self.game, self.event)


class Misfit(NamedTuple):
    """A later event that is changed, or dropped if it `becomes` nothing. One that `was` nothing is added."""

    was: Played | None
    becomes: Played | None
    seat: int


@dataclass(frozen=True)
class Correction:
    """A correction, worked out: replacing the event at `index` turns the game `before` into `after`."""

    before: Timeline
    index: int
    after: Timeline
    misfits: tuple[Misfit, ...]

    @property
    def moved(self) -> tuple[Die, ...]:
        """The dice that now lie elsewhere at the end of the corrected turn."""
        return moved_dice(self._end_of_turn(self.before), self.turn_after)

    @property
    def turn_after(self) -> Game:
        """The corrected turn, as far as it has come."""
        return self._end_of_turn(self.after)

    def _end_of_turn(self, timeline: Timeline) -> Game:
        turn = turn_of(timeline.states[self.index])
        return [game for game in timeline.states[self.index :] if turn_of(game) == turn][-1]


def plan_correction(timeline: Timeline, index: int, event: Event, *, stop: bool = False) -> Correction:
    """Replace an event, and keep all that can be kept; with `stop`, only up to the first misfit."""
    replay = _Replay(timeline, index, event)
    for later in range(index + 1, len(timeline.events)):
        kept, misfits = replay.after, len(replay.misfits)
        replay.carry(later)
        if stop and len(replay.misfits) > misfits:
            rest = (
                _played(timeline, i) for i in range(later, len(timeline.events)) if not timeline.is_forced(i)
            )
            dropped = tuple(Misfit(played, None, played.seat) for played in rest)
            return Correction(timeline, index, kept.with_forced_moves(), dropped)
    return Correction(timeline, index, replay.after.with_forced_moves(), tuple(replay.misfits))


class _Replay:
    """The corrected game, built up from the old one's later events."""

    def __init__(self, old: Timeline, index: int, event: Event) -> None:
        self.after = old.until(index).then(event)
        self.misfits: list[Misfit] = []
        self._old = old
        self._open_turn = max(
            turn_of(old.states[i]) for i, e in enumerate(old.events) if isinstance(e, Throw)
        )
        self._choosing_again: set[int] = set()  # who has lost a move in the turn that is still open

    def carry(self, index: int) -> None:
        was = _played(self._old, index)
        carried = self._carried(was)
        new = range(len(self.after.events), len(carried.events) if carried else 0)
        chosen = [place for place in new if carried and not carried.is_forced(place)]
        if self._old.is_forced(index):
            if carried and (not chosen or _is_repeat(was)):  # a choice there is the player's to make
                self.after = carried
        elif carried is None:
            self.misfits.append(Misfit(was, None, was.seat))
            if turn_of(was.game) == self._open_turn and isinstance(was.event, Move):
                self._choosing_again.add(was.seat)
        else:
            added = (_played(carried, place) for place in chosen if place != new[-1])
            self.misfits += [Misfit(None, played, played.seat) for played in added]
            if carried.events[-1] != was.event and not _is_repeat(was):
                self.misfits.append(Misfit(was, _played(carried, new[-1]), was.seat))
            self.after = carried

    def _carried(self, was: Played) -> Timeline | None:
        """Add what an old event amounts to now, after whatever now has to come first."""
        timeline = self.after
        while True:
            game = timeline.game
            if turn_of(game) == turn_of(was.game) and (fitting := _fitting(game, was)):
                return timeline.then(fitting)
            filler = self._filler(game, was)
            if filler is None:
                return None
            timeline = timeline.then(filler)

    def _filler(self, game: Game, was: Played) -> Event | None:
        """Return the least eventful way past something that the old game did not have."""
        if game.awaited:
            # A die that now stays in hand was never thrown again, so it keeps its number.
            is_behind = turn_of(game) < turn_of(was.game) or was.game.dice.final
            return repeated_throw(game) if is_behind and game.active not in self._choosing_again else None
        for seat in game.to_move:
            if seat not in self._choosing_again and _in_the_way(game, was, seat):
                moves = game.legal_moves(seat)
                return moves[0] if len(moves) == 1 else unattended_move(game, seat)
        return None


def _played(timeline: Timeline, index: int) -> Played:
    return Played(timeline.states[index], timeline.events[index])


def _is_repeat(played: Played) -> bool:
    """Tell the app's copies of a throw for someone away, who may be back by now. Chance hardly makes one."""
    return played.event == repeated_throw(played.game) and len(played.game.awaited) == len(DICE)


def _in_the_way(game: Game, was: Played, seat: int) -> bool:
    old, event = was
    if turn_of(game) != turn_of(old):
        return turn_of(game) < turn_of(old)
    player = game.player(seat)
    if isinstance(event, Throw):
        return not game.dice.final and len(game.dice.fields) <= len(old.dice.fields)
    if event.seat != seat:
        return seat == game.active and old.dice.final and not game.dice.final
    if player.matches:
        return event.kind != "match"
    if player.choices:
        return event.kind not in ("match", "bonus")
    return event.kind in ("extra", "done") and player.step == "picking"


def _fitting(game: Game, was: Played) -> Event | None:
    old, event = was
    if isinstance(event, Throw):
        if not game.awaited:
            return None
        if _is_repeat(was):
            return repeated_throw(game)
        numbers = dict(event.dice) | {d: game.dice.number(d) for d in game.awaited if d not in old.awaited}
        return Throw(tuple((die, number) for die, number in numbers.items() if die in game.awaited))
    moves = game.legal_moves(event.seat)
    if event in moves:
        return event
    alike = [move for move in moves if event.die and _but_for_number(move) == _but_for_number(event)]
    return alike[0] if len(alike) == 1 else None


def _but_for_number(move: Move) -> Move:
    return move._replace(mark=move.mark and move.mark._replace(number=0))
