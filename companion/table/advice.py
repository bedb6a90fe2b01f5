"""Asks the coach on a thread of its own: for hints, and for the moves of the computer's seats."""

from __future__ import annotations

from functools import partial
from random import Random

from companion import facts
from companion.coach.advice import LEVELS, Hint
from companion.inbox import Inbox, Worker
from companion.rules import Game, Move
from companion.table.table import Table


class Advice:
    def __init__(self, table: Table, inbox: Inbox, rng: Random) -> None:
        self.worker = Worker(inbox, "coach")
        self._table, self._rng = table, rng
        self._hints: dict[int, tuple[object, tuple[Hint, ...]]] = {}
        self._thinking = False
        table.listeners.append(lambda onward: self._move_computer())
        inbox.post(partial(table.when_ready, self._move_computer))

    def ask(self, seat: int) -> None:
        """Have hints worked out for a seat, and mark the game as played with hints."""
        timeline = self._table.playing
        game = timeline.game

        def think() -> tuple[object, tuple[Hint, ...]]:
            from companion.coach.hinting import hints

            return situation(game, seat), tuple(hints(game, seat))

        self.worker.do(think, partial(self._hints.__setitem__, seat))
        if seat not in facts.hints(timeline.record):
            self._table.note(lambda record: facts.with_hint(record, seat))

    def hints(self, seat: int) -> tuple[Hint, ...] | None:
        """Return the hints that were asked for in this very situation, once they are ready."""
        asked, hints = self._hints.get(seat, (None, ()))
        return hints if asked == situation(self._table.playing.game, seat) else None

    def close(self) -> None:
        self.worker.close(patience=0.5)

    def _move_computer(self) -> None:
        timeline = self._table.timeline
        seats = [seat for seat in timeline.game.to_move if seat in timeline.computer] if timeline else []
        if self._thinking or not timeline or not seats:
            return
        game, seat, level = timeline.game, seats[0], timeline.computer[seats[0]]

        def think() -> Move:
            from companion.coach.opponent import choose

            return choose(game, seat, next((known for known in LEVELS if known == level), "hard"), self._rng)

        def play(move: Move) -> None:
            self._thinking, now = False, self._table.timeline
            if now and seat in now.computer and situation(now.game, seat) == situation(game, seat):
                self._table.play(move)
            else:
                self._move_computer()

        def failed(error: Exception) -> None:  # the others must be able to play on
            self._table.when_ready(partial(play, game.legal_moves(seat)[0]))
            raise error

        self._thinking = True
        self.worker.do(think, lambda move: self._table.when_ready(partial(play, move)), failed)


def situation(game: Game, seat: int) -> object:
    """Return all that a seat's moves depend on. What the other passive players do is no part of it."""
    return game.setup, game.round, game.active, game.dice, game.player(seat)
