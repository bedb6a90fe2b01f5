"""Going through a record: where the points went."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any, TypeVar, TypeVarTuple

from companion.coach import judging
from companion.coach.advice import AS_GOOD, MARGIN, Forecast, Highlight, Loss, Mistake, Review
from companion.coach.explaining import compare
from companion.coach.judging import Judgement
from companion.coach.playouts import gap
from companion.coach.search import Line, Search
from companion.rules import Game, Move, Record, Throw

_HIGHLIGHTS = 3
_Result = TypeVar("_Result")
_Arguments = TypeVarTuple("_Arguments")


class Memo:
    """What reviews have worked out. Each is kept by its position, so an undo or a correction spoils none."""

    def __init__(self) -> None:
        self._known: dict[Hashable, Any] = {}

    def recall(self, work: Callable[[*_Arguments], _Result], *arguments: *_Arguments) -> _Result:
        """Return what a pure function gives, and call it only the first time."""
        if (key := (work, arguments)) not in self._known:
            self._known[key] = work(*arguments)
        result: _Result = self._known[key]
        return result


def review(
    record: Record, seat: int, progress: Callable[[int, int], None] | None = None, memo: Memo | None = None
) -> Review:
    """Review a seat's play, finished or not. `progress(done, total)` may raise, to cancel.

    With the `memo` of an earlier review of the game, even a cancelled one, only what is new takes time.
    """
    if seat not in record.setup.seats:
        raise ValueError(f"there is no seat {seat}")
    if seat in record.setup.paper:
        raise ValueError(f"seat {seat} is on paper")
    states, memo = list(record.states()), memo or Memo()
    expected: list[float] = []
    judged: dict[int, Judgement] = {}
    for index, (game, event) in enumerate(zip(states, (*record.events, None), strict=True)):
        if isinstance(event, Move) and event.seat == seat:
            judged[index] = memo.recall(judging.judge, game, event)
            expected.append(judged[index].best.expected)
        elif index and _is_unchanged(states[index - 1], game, seat):
            expected.append(expected[-1])
        else:
            expected.append(memo.recall(forecast, game, seat))
        if progress:
            progress(index + 1, len(states))
    choice = _tenths(-sum(each.loss for each in judged.values()))
    choices = [each for each in judged.values() if len(each.game.legal_moves(seat)) > 1]
    mistakes = (
        memo.recall(_mistake, each, index, _as_played(record, index, seat))
        for index, each in judged.items()
        if each.is_mistake
    )
    return Review(
        seat,
        finished=states[-1].over,
        total=states[-1].sheet(seat).total,
        accuracy=judging.accuracy(choices, states[-1]),
        decisions=len(choices),
        as_good=sum(each.loss < AS_GOOD for each in choices),
        highlights=_highlights(record, seat, judged, memo),
        mistakes=tuple(sorted(mistakes, key=lambda mistake: -mistake.lost)),
        forecasts=tuple(Forecast(index, game.round, expected[index]) for index, game in enumerate(states)),
        luck=_tenths(expected[-1] - expected[0] - choice),
        choice=choice,
        losses=tuple(
            Loss(index, each.game, each.made.moves[0], each.best.moves[0], _tenths(each.loss))
            for index, each in judged.items()
            if each.loss >= AS_GOOD
        ),
    )


def assess(game: Game, move: Move) -> Mistake:
    """Set any legal move against the best, while the game waits. It may have `lost` little or nothing."""
    return _mistake(judging.judge(game, move, hurried=True), 0, ())


def retry(game: Game, made: Move, lost: float, move: Move) -> Mistake | Highlight:
    """Judge another move in the place of one that was `made`, and `lost` points."""
    again = judging.judge(game, move)
    if again.loss >= AS_GOOD:
        return _mistake(again, 0, ())
    first = Search(game, made.seat).line(made)
    return Highlight(0, compare(game, again.made.moves, first.moves), 1, lost)


def _mistake(judgement: Judgement, index: int, played: tuple[Move, ...]) -> Mistake:
    """Without the moves that were `played`, the coach's stand in after the first."""
    game, best, at_best = judgement.game, judgement.best.moves, judgement.made.moves
    comparison = compare(game, best, played or at_best, at_best)
    return Mistake(
        index, comparison, len(played) or 1, _tenths(judgement.loss), judging.whole_line(judgement)
    )


def _as_played(record: Record, index: int, seat: int) -> tuple[Move, ...]:
    """Return a seat's moves from an event on, up to the next throw or the end of its turn."""
    moves = []
    for event in record.events[index:]:
        if isinstance(event, Throw):
            break
        if event.seat == seat:
            moves.append(event)
            if event.kind == "done":
                break
    return tuple(moves)


def _highlights(
    record: Record, seat: int, judged: Mapping[int, Judgement], memo: Memo
) -> tuple[Highlight, ...]:
    """Return the finest moves, each for another reason. A run with a flaw later on is not praised."""
    found = []
    for index, each in judged.items():
        if each.lure and each.loss < AS_GOOD and each.made.expected - each.lure.expected > MARGIN:
            played = _as_played(record, index, seat)
            losses = [later.loss for at, later in judged.items() if at >= index][: len(played)]
            if sum(losses) < AS_GOOD:
                found.append(memo.recall(_highlight, each.game, each.made, each.lure.move, index, played))
    finest: dict[object, Highlight] = {}
    for highlight in sorted(filter(None, found), key=lambda each: -each.gained):
        finest.setdefault(highlight.comparison.reasons[0][:2], highlight)
    return tuple(finest.values())[:_HIGHLIGHTS]


def _highlight(game: Game, made: Line, lure: Move, index: int, played: tuple[Move, ...]) -> Highlight | None:
    """A move is hard to find only if its whole run scores less now than the lure's."""
    other = Search(game, lure.seat).line(lure)
    comparison = compare(game, played, other.moves)
    if comparison.run.points >= comparison.other.points or not comparison.reasons:
        return None
    gained = _tenths(gap(game, made, other))
    return Highlight(index, comparison, len(played), gained) if gained > MARGIN else None


def _tenths(points: float) -> float:
    return round(points, 1) + 0.0  # never -0.0


def forecast(game: Game, seat: int) -> float:
    """Return a seat's final score expected, if it plays on like the coach."""
    search = Search(game, seat)
    return search.lines()[0].expected if seat in game.to_move else search.standing()


def _is_unchanged(before: Game, game: Game, seat: int) -> bool:
    same_turn = (before.round, before.active) == (game.round, game.active)
    return same_turn and before.dice == game.dice and before.player(seat) == game.player(seat)
