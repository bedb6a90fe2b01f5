"""Replacing an earlier throw or entry, and carrying the rest of the game over."""

from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from companion.rules import AREAS, DICE, Die, Event, Game, Mark, Move, Throw
from companion.rules.effects import fields_lost, gain
from companion.rules.outlook import declining, moved_dice, seat_of, turn_of
from companion.table.timeline import Timeline, repeated_throw

_LONGER_JUMP = 3  # how many more fields of brown an entry may skip when it is moved for its player


class Replayed(NamedTuple):
    """An event, with the state that it is played in."""

    game: Game
    event: Event

    @property
    def seat(self) -> int:
        return seat_of(self.game, self.event)


class Misfit(NamedTuple):
    """A later event that is changed, or dropped if it `becomes` nothing. One that `was` nothing is added."""

    was: Replayed | None
    becomes: Replayed | None
    seat: int


@dataclass(frozen=True)
class Correction:
    """A correction, worked out: replacing the event at `index` turns the game `before` into `after`."""

    before: Timeline
    index: int
    after: Timeline
    misfits: tuple[Misfit, ...]
    stops: bool = False  # whether the game goes on from the first misfit

    @property
    def event(self) -> Event:
        """The event as it is corrected."""
        return self.after.events[self.index]

    @property
    def drops_moves(self) -> bool:
        """Whether any later event is dropped or changed."""
        return any(misfit.was for misfit in self.misfits)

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
                played_at(timeline, i)
                for i in range(later, len(timeline.events))
                if not timeline.is_forced(i)
            )
            dropped = tuple(Misfit(played, None, played.seat) for played in rest)
            return Correction(timeline, index, kept.with_forced_moves(), dropped, stop)
    if timeline.game.over and not stop:
        replay.finish()
    return Correction(timeline, index, replay.after.with_forced_moves(), tuple(replay.misfits), stop)


class _Replay:
    """The corrected game, built up from the old one's later events. It reaches every turn of the old one."""

    def __init__(self, old: Timeline, index: int, event: Event) -> None:
        self.misfits: list[Misfit] = []
        self._old, self._index = old, index
        self._at = index  # the old event that is being carried over
        self._choosing_again: set[int] = set()
        self._made_early: set[int] = set()  # old events that are in already
        self._brought_forward: list[int] = []  # likewise, if the present one can be carried over
        self.after = self._then(old.until(index), event)

    def carry(self, index: int) -> None:
        """Carry the next old event over: as it is, changed, or not at all."""
        self._at, was = index, played_at(self._old, index)
        if was.game.over:  # the points of a sheet on paper, which no correction changes
            self.finish()
            self.after = self.after.then(was.event)
            return
        if index in self._made_early:
            return
        self._brought_forward = []
        carried = self._carried(was)
        is_computers_throw = isinstance(was.event, Throw) and was.seat in self._old.throwing_computers
        if self._old.is_forced(index) and not is_computers_throw:
            # A choice that has come up there is the player's to make. A throw is none.
            if carried and (_is_repeat(was) or self._only_throws(carried)):
                self.after = carried
                self._made_early.update(self._brought_forward)
        elif carried:
            last = len(carried.events) - 1
            self._list_added(carried, last)
            if carried.events[last] != was.event and not (_is_repeat(was) or is_computers_throw):
                self.misfits.append(Misfit(was, played_at(carried, last), was.seat))
            self.after = carried
            self._made_early.update(self._brought_forward)
        elif not is_computers_throw:
            self._drop(was)

    def finish(self) -> None:
        """Play to the end, so that a finished game stays finished."""
        self._at, self._brought_forward, timeline = len(self._old.events), [], self.after
        while not (game := timeline.game).over:
            timeline = self._filled(timeline, repeated_throw(game) or self._unattended(game, game.to_move[0]))
        self._list_added(timeline, len(timeline.events))
        self.after = timeline

    def _choices(self, timeline: Timeline) -> list[int]:
        """Return the new events of a timeline that someone would have had to choose, and has not."""
        own = [self._old.events[index] for index in self._brought_forward]
        new = range(len(self.after.events), len(timeline.events))
        return [i for i in new if not timeline.is_forced(i) and timeline.events[i] not in own]

    def _only_throws(self, timeline: Timeline) -> bool:
        """Tell whether nothing had to be chosen, but perhaps for the throw that is being carried over."""
        last = len(timeline.events) - 1
        return all(i == last and isinstance(timeline.events[i], Throw) for i in self._choices(timeline))

    def _list_added(self, timeline: Timeline, end: int) -> None:
        added = (played_at(timeline, index) for index in self._choices(timeline) if index < end)
        self.misfits += [Misfit(None, played, played.seat) for played in added]

    def _drop(self, was: Replayed) -> None:
        last = len(self.after.events) - 1
        is_reroll = isinstance(was.event, Move) and was.event.kind == "reroll"
        if self._may_choose_again(was):
            self._choosing_again.add(was.seat)
        elif is_reroll and self.after.game.dice.thrown and self._index < last and self._throw_follows():
            # The picks were made from the second throw, so that one takes the place of the first.
            self.misfits.append(Misfit(played_at(self.after, last), None, was.seat))
            self.after = self.after.until(last)
        self.misfits.append(Misfit(was, None, was.seat))

    def _throw_follows(self) -> bool:
        return any(isinstance(event, Throw) for event in self._old.events[self._at + 1 :])

    def _may_choose_again(self, was: Replayed) -> bool:
        """Tell whether the game can wait for a new choice here, because no later one rests on this move."""
        old = self._old
        if old.game.over or isinstance(was.event, Throw) or self._throw_follows():
            return False
        later = [played_at(old, i) for i in range(self._at + 1, len(old.events)) if old.is_choice(i)]
        return all(
            turn_of(each.game) == turn_of(was.game) and (was.game.dice.final or each.seat == was.seat)
            for each in later
        )

    def _carried(self, was: Replayed) -> Timeline | None:
        """Add what an old event amounts to now, after whatever now has to come first."""
        timeline = self.after
        while True:
            game = timeline.game
            is_its_turn = turn_of(game) == turn_of(was.game)
            if is_its_turn and (fitting := _fitting(game, was, self._old.not_thrown.get(self._at, ()))):
                return self._then(timeline, fitting)
            if filler := self._filler(game, was):
                timeline = self._filled(timeline, filler)
            elif is_its_turn and (moved := self._entered_elsewhere(game, was)):
                return timeline.then(moved)
            else:
                return None

    def _then(self, timeline: Timeline, event: Event) -> Timeline:
        """Add what the old event has become. Of a throw, only the dice that were thrown then are real."""
        if isinstance(event, Move):
            return timeline.then(event)
        was, marked = played_at(self._old, self._at), self._old.not_thrown.get(self._at, ())
        real = () if _is_repeat(was) else [die for die in was.game.awaited if die not in marked]
        return timeline.then(event).with_not_thrown(die for die in timeline.game.awaited if die not in real)

    def _filled(self, timeline: Timeline, filler: Event) -> Timeline:
        filled = timeline.then(filler)
        return filled.with_not_thrown(timeline.game.awaited) if isinstance(filler, Throw) else filled

    def _filler(self, game: Game, was: Replayed) -> Event | None:
        """Return the least eventful way past something that the old game did not have."""
        if game.awaited:
            # A die that now stays in hand was never thrown again, so it keeps its number.
            is_behind = turn_of(game) < turn_of(was.game) or was.game.dice.final
            return repeated_throw(game) if is_behind and game.active not in self._choosing_again else None
        for seat in game.to_move:
            if seat not in self._choosing_again and _in_the_way(game, was, seat):
                return self._own_later_choice(game, seat) or self._unattended(game, seat)
        return None

    def _own_later_choice(self, game: Game, seat: int) -> Event | None:
        """Return a "?" or match that a player entered after others' moves, and that is now due first."""
        old = self._old
        in_turn = takewhile(
            lambda i: turn_of(old.states[i]) == turn_of(game), range(self._at, len(old.events))
        )
        for index in in_turn:
            event = old.events[index]
            is_in = index in self._made_early or index in self._brought_forward
            if isinstance(event, Move) and event.seat == seat and not is_in:
                if event.kind not in ("match", "bonus") or event not in game.legal_moves(seat):
                    break
                self._brought_forward.append(index)
                return event
        return None

    def _unattended(self, game: Game, seat: int) -> Move:
        """Return a move that the old game lacks: one that brings a lost entry back, or else does nothing.

        A "?" has to be used, and so goes for the most points where it is in nobody's way.
        """
        free = [move for move in game.legal_moves(seat) if move.kind in ("match", "bonus")]
        lost = self._lost_marks(game, seat) if free else []
        restoring = (move for move in free if move.mark in lost and not self._blocks(move, self._at))
        return (
            next(restoring, None)
            or declining(game, seat)
            or max(free, key=lambda move: (not self._blocks(move, self._at), gain(game, move).points))
        )

    def _lost_marks(self, game: Game, seat: int) -> list[Mark]:
        """Return the entries that a seat had made by now, and no longer has. Pink's have no fixed place."""
        old, new = self._old.states[self._at].sheet(seat), game.sheet(seat)
        areas = (area for area in AREAS if area != "pink")
        return [mark for area in areas for mark in old.marks(area) if mark not in new.marks(area)]

    def _entered_elsewhere(self, game: Game, was: Replayed) -> Move | None:
        """Return the same entry with another die, joker or "?", or else the nearest with the same one.

        The thrower keeps their die if they can, since the other dice then go as before.
        """
        old = was.event
        if isinstance(old, Throw) or old.mark is None or self._may_choose_again(was):
            return None
        mark, longest_jump = old.mark, fields_lost(was.game, old) + _LONGER_JUMP

        def is_alike(move: Move) -> bool:
            if move.kind != old.kind or (move.joker and not old.joker) or not move.mark:
                return False
            has_same_means = (move.die, move.bonus) == (old.die, old.bonus)
            return fields_lost(game, move) <= longest_jump and (
                move.mark == mark or (has_same_means and not self._blocks(move, self._at + 1))
            )

        def likeness(move: Move) -> tuple[int, ...]:
            return (
                move.die == old.die or game.dice.final,
                move.mark == mark,
                move.joker in (None, old.joker),
                move.die == old.die,
                move.mark is not None and move.mark.area == mark.area,
                -fields_lost(game, move),
                not move.joker,
                gain(game, move).points,
            )

        return max(filter(is_alike, game.legal_moves(old.seat)), key=likeness, default=None)

    def _blocks(self, move: Move, first: int) -> bool:
        """Tell whether an entry would take the place of one that its player makes from some event on."""
        mark = move.mark
        later = (e.mark for e in self._old.events[first:] if isinstance(e, Move) and e.seat == move.seat)
        if mark is None or mark.area == "pink":
            return False
        same_area = [other for other in later if other and other.area == mark.area]
        if mark.area == "brown":
            return any(other.place <= mark.place for other in same_area)
        if mark.area == "blue":
            return any(other.place == mark.place for other in same_area)
        return mark in same_area


def played_at(timeline: Timeline, index: int) -> Replayed:
    """Return an event of a game, with the state before it."""
    return Replayed(timeline.states[index], timeline.events[index])


def _is_repeat(played: Replayed) -> bool:
    """Tell the app's copies of a throw for someone away, who may be back by now. Chance hardly makes one."""
    return played.event == repeated_throw(played.game) and len(played.game.awaited) == len(DICE)


def _in_the_way(game: Game, was: Replayed, seat: int) -> bool:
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


def _fitting(game: Game, was: Replayed, not_thrown: tuple[Die, ...]) -> Event | None:
    old, event = was
    if isinstance(event, Throw):
        if not game.awaited:
            return None
        if _is_repeat(was):
            return repeated_throw(game)
        left_lying = [die for die, n in event.dice if die in not_thrown and n == old.dice.number(die)]
        kept = [die for die in game.awaited if die not in old.awaited or die in left_lying]
        numbers = dict(event.dice) | {die: game.dice.number(die) for die in kept}
        return event._replace(dice=tuple((die, n) for die, n in numbers.items() if die in game.awaited))
    moves = game.legal_moves(event.seat)
    if event in moves:
        return event
    alike = [move for move in moves if event.die and _but_for_number(move) == _but_for_number(event)]
    return alike[0] if len(alike) == 1 else None


def _but_for_number(move: Move) -> Move:
    return move._replace(mark=move.mark and move.mark._replace(number=0))
