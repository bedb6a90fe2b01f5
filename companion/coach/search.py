"""Weighing a seat's moves.

The net values the state after each move. The best few are then followed through the matches, bonuses and
extra dice that they lead to, up to the next throw. No throw is ever made: the net's value of a state that
awaits one, as after a re-roll, is what it learned as the mean over all throws.
"""

from dataclasses import dataclass, replace
from functools import lru_cache
from heapq import heappop, heappush
from operator import attrgetter
from typing import NamedTuple

from companion.coach.features import Phase, Position, position, turns_left
from companion.coach.pausing import give_way
from companion.rules import Game, Move, legal, turns


class Effort(NamedTuple):
    """How far to look."""

    margin: float  # a move that seems this many points behind the best line is not followed
    budget: int  # once this many positions are valued, no further line is begun


# Each is for the last turn, and for the others. In the last, lines end in real scores, and the net can miss
# a long chain of bonuses by 50 points.
Efforts = tuple[Effort, Effort]
BRISK = Effort(margin=25, budget=250), Effort(margin=3, budget=60)
MODEST = Effort(margin=60, budget=800), Effort(margin=3, budget=200)
USUAL = Effort(margin=60, budget=2000), Effort(margin=6, budget=700)
THOROUGH = Effort(margin=100, budget=6000), USUAL[1]


@dataclass(slots=True, eq=False)
class RatedMove:
    """A move, with the net's first impression of it. Searches share these, and never change one."""

    move: Move
    expected: float
    position: Position
    game: Game | None  # the state after it, if the seat then has more to do

    def __lt__(self, other: "RatedMove") -> bool:
        return self.expected > other.expected  # the best sorts first


class Line(NamedTuple):
    """A run of moves up to the next throw or the turn's end, its position, and the final score expected."""

    moves: tuple[Move, ...]
    expected: float
    end: Position


_expected = attrgetter("expected")


class Search:
    """One seat's thinking about one state."""

    def __init__(self, game: Game, seat: int, efforts: Efforts = USUAL) -> None:
        self._game, self._seat = game, seat
        self._effort = efforts[turns_left(game) > 0]
        self._known: dict[Game, tuple[RatedMove, ...]] = {}
        self._followed: dict[RatedMove, tuple[RatedMove, ...]] = {}

    def candidates(self) -> tuple[RatedMove, ...]:
        """Return the moves worth a look, the best first by first impression."""
        return self._candidates(self._game)

    def lines(self) -> list[Line]:
        """Return the best line for each move that was seen through, the best first."""
        return sorted(self._explore(self.candidates()), key=_expected, reverse=True)

    def line(self, move: Move) -> Line:
        """Return the best line that begins with any one legal move, with all the effort spent on that."""
        self._game.play(move)  # an illegal one is refused here, and nowhere deeper
        return self._explore(_weigh(self._game, self._seat, [move]))[0]

    def standing(self) -> float:
        """Return the final score expected while the seat has no move."""
        return values([position(self._game, self._seat)])[0]

    def _explore(self, candidates: tuple[RatedMove, ...]) -> list[Line]:
        """Again and again, take the most promising move not yet followed, at any depth, to its end."""
        margin, budget = self._effort
        waiting, best = list(candidates), float("-inf")  # a sorted list is a heap
        visited: set[RatedMove] = set()  # each state stands here as its best candidate
        while waiting and waiting[0].expected >= best - margin and budget > 0:
            candidate = heappop(waiting)
            while candidate.game is not None:
                further = self._followed[candidate] = self._candidates(candidate.game)
                if further[0] in visited:
                    break
                candidate, *others = further
                visited.add(candidate)
                budget -= len(further)
                for other in others:
                    heappush(waiting, other)
            else:
                best = max(best, candidate.expected)
        return self._lines(candidates, {})

    def _lines(self, candidates: tuple[RatedMove, ...], best_from: dict[RatedMove, Line]) -> list[Line]:
        lines = []
        for candidate in candidates:
            if candidate.game is None:
                lines.append(Line((candidate.move,), candidate.expected, candidate.position))
            elif further := self._followed.get(candidate):
                if further[0] not in best_from:
                    best_from[further[0]] = max(self._lines(further, best_from), key=_expected)
                rest = best_from[further[0]]
                lines.append(Line((candidate.move, *rest.moves), rest.expected, rest.end))
        return lines

    def _candidates(self, game: Game) -> tuple[RatedMove, ...]:
        # Entries made in another order often reach the same state.
        players = (p._replace(choices=tuple(sorted(p.choices)), earned=(), lost=()) for p in game.players)
        game = replace(game, players=tuple(players))
        return self._known.get(game) or self._known.setdefault(game, _ranked(game, self._seat))


@lru_cache(maxsize=192)  # the next move's search meets many of the same states
def _ranked(game: Game, seat: int) -> tuple[RatedMove, ...]:
    return _weigh(game, seat, [move for move in game.legal_moves(seat) if not is_outdone(game, move)])


def forget() -> None:
    """Drop the states that were weighed, which are of no use once their turn is over."""
    _ranked.cache_clear()


def _weigh(game: Game, seat: int, moves: list[Move]) -> tuple[RatedMove, ...]:
    games = [game if move.kind == "done" else turns.after_move(game, move) for move in moves]
    positions = [position(after, seat, done=after is game) for after in games]
    candidates = (
        RatedMove(move, expected, seen, after if seen.phase != Phase.DONE and seat in after.to_move else None)
        for move, expected, seen, after in zip(moves, values(positions), positions, games, strict=True)
    )
    return tuple(sorted(candidates, key=_expected, reverse=True))


def values(positions: list[Position]) -> list[float]:
    """Return the final score expected in each of some positions of one turn."""
    from companion.coach.net import shipped  # numpy is slow to import, and many games need no coach

    give_way.get()()
    unfinished = [seen for seen in positions if seen.inputs]
    to_come = iter(shipped().to_come(unfinished) if unfinished else ())
    return [seen.banked + (next(to_come) if seen.inputs else 0.0) for seen in positions]


def is_outdone(game: Game, move: Move) -> bool:
    """Return whether another legal move does the same and more."""
    mark = move.mark
    if mark is None:
        return move.kind == "match"
    if mark.area == "pink" and mark.number < 6 and (move.bonus or move.joker == "?"):
        return True
    if move.die is None or move.joker is None:
        return False
    if mark.area == "pink" and mark.number < game.dice.number(move.die):
        return True
    face = mark.number - (legal.blue_partner(game, move.die) if mark.area == "blue" else 0)
    return move.joker == "?" and str(face) in game.sheet(move.seat).jokers
