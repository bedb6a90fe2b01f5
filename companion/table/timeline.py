"""A record with the state after each event, and the moves that play themselves."""

from dataclasses import dataclass, replace
from functools import cached_property

from companion import facts
from companion.rules import Event, Game, Move, Record, Throw
from companion.table.words import outcome


@dataclass(frozen=True, eq=False)
class Timeline:
    """`states[i]` is the game before `events[i]`."""

    record: Record
    states: tuple[Game, ...]

    @staticmethod
    def of(record: Record) -> "Timeline":
        return Timeline(record, tuple(record.states()))

    @property
    def events(self) -> tuple[Event, ...]:
        return self.record.events

    @property
    def game(self) -> Game:
        return self.states[-1]

    @cached_property
    def away(self) -> tuple[int, ...]:
        return facts.away(self.record)

    @cached_property
    def computer(self) -> dict[int, str]:
        return facts.computer(self.record)

    def then(self, event: Event) -> "Timeline":
        """Add an event, or raise `IllegalMove`."""
        states = (*self.states, self.game.play(event))
        return Timeline(replace(self.record, events=(*self.events, event)), states)

    def until(self, count: int) -> "Timeline":
        """Keep the first events only."""
        return Timeline(replace(self.record, events=self.events[:count]), self.states[: count + 1])

    def with_facts(self, record: Record) -> "Timeline":
        """Take over another record's facts."""
        return Timeline(replace(self.record, facts=record.facts), self.states)

    def settled(self) -> "Timeline":
        """Play on for as long as nobody has a choice."""
        timeline = self
        while event := timeline._forced():
            timeline = timeline.then(event)
        return timeline

    def seat_of(self, index: int) -> int:
        """Return whose event this is. A throw is the active player's."""
        event = self.events[index]
        return event.seat if isinstance(event, Move) else self.states[index].active or 1

    def is_forced(self, index: int) -> bool:
        """Tell whether an event played itself."""
        event, before = self.events[index], self.states[index]
        if isinstance(event, Throw):
            return before.active in self.away and event == _repeated(before)
        if len(before.legal_moves(event.seat)) == 1:
            return True
        return event.seat in self.away and event == _absent_move(before, event.seat)

    def is_choice(self, index: int) -> bool:
        """Tell whether a person brought an event about."""
        event = self.events[index]
        return not self.is_forced(index) and (isinstance(event, Throw) or event.seat not in self.computer)

    def _forced(self) -> Event | None:
        game = self.game
        for seat in game.to_move:
            moves = game.legal_moves(seat)
            if len(moves) == 1:
                return moves[0]
            if seat in self.away:
                return _absent_move(game, seat)
        return _repeated(game) if game.active in self.away else None


def _absent_move(game: Game, seat: int) -> Move:
    return declining(game, seat) or max(game.legal_moves(seat), key=lambda move: outcome(game, move)[0])


def _repeated(game: Game) -> Throw | None:
    """Passing moves no die, so one real throw serves for all three of an absent player's."""
    if not (game.awaited and game.dice.fields):
        return None
    return Throw(tuple((die, game.dice.number(die)) for die in game.awaited))


def declining(game: Game, seat: int) -> Move | None:
    """Return the move by which a seat does nothing. An open "?" has none."""
    return next((move for move in game.legal_moves(seat) if not move.mark and move.kind != "reroll"), None)


def turn_of(game: Game) -> tuple[int, int]:
    """Return a key by which the turns of a game sort."""
    return game.round, game.active or 2
