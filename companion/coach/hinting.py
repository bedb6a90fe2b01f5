"""The best few moves, for a player who asks."""

from collections.abc import Hashable

from companion.coach.advice import Hint
from companion.coach.search import Line, Search
from companion.rules import Game, Move


def hints(game: Game, seat: int, count: int = 3) -> tuple[Hint, ...]:
    """Return up to `count` moves that really differ, the best first; none if the seat has no move."""
    if seat not in game.to_move or count < 1:
        return ()
    search = Search(game, seat)
    lines = search.lines()
    followed = {line.moves[0] for line in lines}
    chosen: list[Line] = []
    for line in lines:
        _offer(chosen, line)
    for step in search.steps()[: 4 * count]:
        if len(chosen) < count and step.move not in followed and not _has_idea(chosen, step.move):
            _offer(chosen, search.line(step.move))
    chosen.sort(key=lambda line: -line.expected)
    best = chosen[0].expected
    return tuple(Hint(c.moves[0], c.expected, c.expected - best, c.moves[1:]) for c in chosen[:count])


def _offer(chosen: list[Line], line: Line) -> None:
    """The same entries in another order are no other hint."""
    same_end = any(other.end == line.end for other in chosen)
    if not same_end and not _has_idea(chosen, line.moves[0]):
        chosen.append(line)


def _has_idea(chosen: list[Line], move: Move) -> bool:
    return any(_idea(line.moves[0]) == _idea(move) for line in chosen)


def _idea(move: Move) -> Hashable:
    """One die in several turquoise rows would fill the list, so only its best row is shown."""
    if move.die and move.mark and move.mark.area == "turquoise":
        return move.die, move.mark.number
    return move
