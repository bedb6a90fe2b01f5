"""The best few moves, for a player who asks."""

from collections.abc import Hashable

from companion.coach.advice import Hint
from companion.coach.explaining import compare
from companion.coach.search import Line, Search
from companion.rules import Game, Move


def hints(game: Game, seat: int, count: int = 3) -> tuple[Hint, ...]:
    """Return up to `count` moves that really differ, the best first; none if the seat has no move."""
    if seat not in game.to_move or count < 1:
        return ()
    search = Search(game, seat)
    lines = search.lines()
    chosen = _distinct(lines, count)
    followed = {line.moves[0] for line in lines}
    for candidate in search.candidates()[: 4 * count]:
        could_enter = len(chosen) < count or candidate.expected > chosen[-1].expected
        if could_enter and candidate.move not in followed:
            lines.append(search.line(candidate.move))
            chosen = _distinct(lines, count)
    best = chosen[0]
    others = [
        *chosen[1:],
        *sorted((line for line in lines if line.end != best.end), key=lambda line: -line.expected),
    ]
    rivals = [others[0] if others else None, *[best] * (len(chosen) - 1)]
    return tuple(
        Hint(
            line.moves[0],
            line.expected,
            line.expected - best.expected,
            line.moves[1:],
            rival and compare(game, line.moves, rival.moves),
        )
        for line, rival in zip(chosen, rivals, strict=True)
    )


def _distinct(lines: list[Line], count: int) -> list[Line]:
    """The same entries in another order are no other hint."""
    chosen: list[Line] = []
    for line in sorted(lines, key=lambda line: -line.expected):
        if not any(c.end == line.end or _idea(c.moves[0]) == _idea(line.moves[0]) for c in chosen):
            chosen.append(line)
        if len(chosen) == count:
            break
    return chosen


def _idea(move: Move) -> Hashable:
    """One die in several turquoise rows would fill the list, so only its best row is shown."""
    if move.die and move.mark and move.mark.area == "turquoise":
        return move.die, move.mark.number
    return move
