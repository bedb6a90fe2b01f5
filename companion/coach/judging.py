"""One move against the coach's best, and the accuracy of many."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from companion.coach.advice import MARGIN
from companion.coach.features import turns_left
from companion.coach.playouts import gap
from companion.coach.search import THOROUGH, Line, RatedMove, Search
from companion.rules import Game, Move
from companion.rules.effects import gain

# No decision counts for more points than this. Else the few big chances that the dice deal would decide.
MOST_AT_STAKE = 20.0
# What is at stake in a modest game. Lucky games offer more, and easier, choices, which alone would lift the
# accuracy; so a game's own stakes count only half, and this the other half.
USUAL_STAKES = 600.0
_TEMPTING = 5  # more points at once


class Judgement(NamedTuple):
    """The best line in a position, and the best that begins with the move made."""

    game: Game
    best: Line
    made: Line
    stake: float  # how far the best move is ahead of an average one
    loss: float
    lure: RatedMove | None  # the best move that scores clearly more at once; none if the move earns a bonus

    @property
    def is_mistake(self) -> bool:
        return round(self.loss, 1) > MARGIN


def judge(game: Game, move: Move, *, hurried: bool = False) -> Judgement:
    """Compare a legal move with the best. That may take seconds; if `hurried`, only in the last round."""
    search = Search(game, move.seat)
    best, made = _best_and_made(search, move)
    if best.expected - made.expected > MARGIN / 2 and not turns_left(game):
        best, made = _best_and_made(Search(game, move.seat, THOROUGH), move)
    loss = max(0.0, gap(game, best, made, hurried=hurried))
    candidates, (points, bonuses) = search.candidates(), gain(game, move)
    stake = candidates[0].expected - fmean(each.expected for each in candidates)
    lures = (
        each for each in candidates if not bonuses and gain(game, each.move).points >= points + _TEMPTING
    )
    return Judgement(game, best if loss else made, made, stake, loss, next(lures, None))


def _best_and_made(search: Search, move: Move) -> tuple[Line, Line]:
    lines = search.lines()
    if lines[0].moves[0] == move:
        return lines[0], lines[0]
    # The move gets a search of its own, so that it is never blamed for a follow-up that the coach missed.
    own = [search.line(move), *(line for line in lines if line.moves[0] == move)]
    made = max(own, key=lambda line: line.expected)
    return max(made, lines[0], key=lambda line: line.expected), made


def accuracy(judgements: Sequence[Judgement], end: Game) -> int:
    """Return the share of the points at stake that a seat's moves up to some state kept, 0-100.

    A throw that offers only poor moves has little at stake, so bad luck costs no accuracy.
    """
    lost = sum(min(MOST_AT_STAKE, each.loss) for each in judgements)
    stakes = sum(min(MOST_AT_STAKE, max(each.stake, each.loss)) for each in judgements)
    begun = 1 - turns_left(end) / (turns_left(Game.start(end.setup)) + 1)
    return max(0, round(100 * (1 - lost / fmean((stakes, begun * USUAL_STAKES)))))


def whole_line(judgement: Judgement) -> tuple[Move, ...]:
    """Return the best line with what a search leaves out: a forced "done", and the next round's bonus."""
    game, moves = judgement.game, list(judgement.best.moves)
    seat = moves[0].seat
    for move in moves:
        game = game.play(move)
    while seat in game.to_move:
        moves.append(Search(game, seat).lines()[0].moves[0])
        game = game.play(moves[-1])
    return tuple(moves)
