"""Weighing a seat's moves.

The net values the state after each move. The best few are then followed through the matches, bonuses and
extra dice that they lead to, up to the next throw. No throw is ever made: the net's value of a state that
awaits one, as after a re-roll, is what it learned as the mean over all throws.
"""

from collections.abc import Hashable
from operator import attrgetter
from typing import NamedTuple

from companion.coach.features import Position, Stage, position, turns_left
from companion.rules import Game, Move, legal


class Effort(NamedTuple):
    """How far to look."""

    widths: tuple[int, ...]  # how many moves are followed at each depth; one beyond these
    margin: float  # a move that seems this many points behind is not followed
    budget: int  # once this many positions are valued, no further move is begun


USUAL = Effort(widths=(8, 2), margin=5, budget=1200)
LAST_TURN = Effort(widths=(12, 4, 3, 2, 2, 2), margin=10, budget=2500)


class Step(NamedTuple):
    """A move, with the net's first impression. `game` follows it, if the seat then has more to do."""

    move: Move
    expected: float
    position: Position
    game: Game | None


class Line(NamedTuple):
    """Moves up to the next throw or the turn's end, the position there, and the final score expected."""

    moves: tuple[Move, ...]
    expected: float
    end: Position


_expected = attrgetter("expected")


class Search:
    """One seat's thinking about one state."""

    def __init__(self, game: Game, seat: int) -> None:
        from companion.coach.net import shipped  # numpy is slow to import, and many games need no coach

        self._net = shipped()
        self._game, self._seat = game, seat
        self._effort = USUAL if turns_left(game) else LAST_TURN
        self._known: dict[Hashable, list[Step]] = {}
        self._valued = 0

    def steps(self) -> list[Step]:
        """Return the moves worth a look, the best first by first impression."""
        return self._steps(self._game)

    def lines(self) -> list[Line]:
        """Return the lines that begin with the most promising moves, the best first."""
        return sorted(self._lines(self._game, 0), key=_expected, reverse=True)

    def line(self, move: Move) -> Line:
        """Return the best line that begins with any one legal move, with as much effort as the first got."""
        self._valued = 0
        return self._follow(self._weigh(self._game, [move])[0], 1)

    def standing(self) -> float:
        """Return the final score expected while the seat has no move."""
        return self._net.expected([position(self._game, self._seat)])[0]

    def _lines(self, game: Game, depth: int) -> list[Line]:
        widths, margin, budget = self._effort
        first, *others = self._steps(game)[: widths[depth] if depth < len(widths) else 1]
        lines = [self._follow(first, depth + 1)]
        # Deeper down the budget ends sooner, so that one move's alternatives leave some for the other moves.
        allowed = budget if depth == 0 else budget // 2
        for step in others:
            if step.expected < max(map(_expected, lines)) - margin:
                break
            if step.game is None or self._valued < allowed:
                lines.append(self._follow(step, depth + 1))
        return lines

    def _follow(self, step: Step, depth: int) -> Line:
        if step.game is None:
            return Line((step.move,), step.expected, step.position)
        rest = max(self._lines(step.game, depth), key=_expected)
        return Line((step.move, *rest.moves), rest.expected, rest.end)

    def _steps(self, game: Game) -> list[Step]:
        player = game.player(self._seat)
        # Entries made in another order often reach the same state.
        state = player._replace(choices=tuple(sorted(player.choices)), earned=(), lost=()), game.dice
        if state not in self._known:
            moves = [move for move in game.legal_moves(self._seat) if not is_outdone(game, move)]
            self._known[state] = sorted(self._weigh(game, moves), key=_expected, reverse=True)
        return self._known[state]

    def _weigh(self, game: Game, moves: list[Move]) -> list[Step]:
        seat = self._seat
        games = [game if move.kind == "done" else game.play(move) for move in moves]
        positions = [position(after, seat, done=after is game) for after in games]
        self._valued += len(moves)
        return [
            Step(move, expected, seen, after if seen.stage != Stage.DONE and seat in after.to_move else None)
            for move, expected, seen, after in zip(
                moves, self._net.expected(positions), positions, games, strict=True
            )
        ]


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
