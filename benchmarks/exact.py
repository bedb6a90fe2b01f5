"""The exact value of a last turn, by trying everything in the engine. It shares nothing with the coach."""

from collections.abc import Callable, Hashable, Sequence
from itertools import product
from statistics import fmean

from companion.rules import Game, Move, Throw


class TooLarge(Exception):
    """The position has more states than the solver may visit."""


class Solver:
    """Values one seat's last turn, for the best of the moves that `moves` offers: all of them by default."""

    def __init__(
        self, seat: int, limit: int, moves: Callable[[Game, int], Sequence[Move]] = Game.legal_moves
    ):
        self._seat, self._limit, self._moves = seat, limit, moves
        self._known: dict[Hashable, float] = {}

    def value(self, game: Game) -> float:
        """Return the seat's final score; its mean over all throws, if there are any left."""
        state = game.player(self._seat)._replace(earned=(), lost=()), game.dice
        if state not in self._known:
            if len(self._known) > self._limit:
                raise TooLarge
            if self._seat in game.to_move:
                self._known[state] = max(self._after(game, move) for move in self._moves(game, self._seat))
            else:
                hand = game.awaited
                faces = product(range(1, 7), repeat=len(hand))
                throws = (Throw(tuple(zip(hand, numbers, strict=True))) for numbers in faces)
                self._known[state] = fmean(self.value(game.play(throw)) for throw in throws)
        return self._known[state]

    def _after(self, game: Game, move: Move) -> float:
        return game.sheet(self._seat).total if move.kind == "done" else self.value(game.play(move))
