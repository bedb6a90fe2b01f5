"""Going through a record: where the points went."""

from collections.abc import Callable, Iterator, Mapping

from companion.coach import judging
from companion.coach.advice import AS_GOOD, MARGIN, Forecast, Highlight, Mistake, Review
from companion.coach.explaining import compare
from companion.coach.judging import Judgement
from companion.coach.luck import luck_of
from companion.coach.search import Search
from companion.rules import Game, Move, Record, Throw

_HIGHLIGHTS = 3
_LOOKED_INTO = 6  # the moves that may be highlights; each takes a search


def review(record: Record, seat: int, progress: Callable[[int, int], None] | None = None) -> Review:
    """Review a seat's play, finished or not. `progress(done, total)` may raise, to cancel."""
    if seat not in record.setup.seats:
        raise ValueError(f"there is no seat {seat}")
    states = list(record.states())
    expected: list[float] = []
    judged: dict[int, Judgement] = {}
    losses: dict[int, float] = {}
    throws: dict[int, float] = {}
    for index, (game, event) in enumerate(zip(states, (*record.events, None), strict=True)):
        if isinstance(event, Move) and event.seat == seat:
            judged[index] = judgement = judging.judge(game, event)
            expected.append(judgement.best.expected)
            if judgement.loss:
                losses[index] = judgement.loss
        elif index and _is_unchanged(states[index - 1], game, seat):
            expected.append(expected[-1])
        else:
            expected.append(forecast(game, seat))
        if losses and isinstance(event, Throw) and game.active in (0, seat):
            throws[index] = luck_of(game, event, seat)
        if progress:
            progress(index + 1, len(states))
    share = _real_share(states, seat, expected, losses, throws)
    choice = _tenths(-share * sum(losses.values()))
    costs = {index: _tenths(share * losses[index]) for index in sorted(losses, key=lambda at: -losses[at])}
    choices = [each for each in judged.values() if len(each.game.legal_moves(seat)) > 1]
    return Review(
        seat,
        finished=states[-1].over,
        total=states[-1].sheet(seat).total,
        accuracy=judging.accuracy(choices, states[-1]),
        decisions=len(choices),
        as_good=sum(each.loss < AS_GOOD for each in choices),
        highlights=_highlights(judged),
        mistakes=tuple(_mistake(judged, index, lost) for index, lost in costs.items() if lost > MARGIN),
        forecasts=tuple(Forecast(index, game.round, expected[index]) for index, game in enumerate(states)),
        luck=_tenths(expected[-1] - expected[0] - choice),
        choice=choice,
    )


def retry(game: Game, made: Move, lost: float, move: Move) -> Mistake | Highlight:
    """Judge another move in the place of one that was `made`, on the scale on which that `lost` points."""
    first, again = judging.judge(game, made), judging.judge(game, move)
    if again.loss < AS_GOOD:
        return Highlight(0, compare(game, again.made.moves, first.made.moves), 1, lost)
    share = min(1.0, lost / first.loss) if first.loss else 1.0
    return _mistake({0: again}, 0, _tenths(share * again.loss))


def _mistake(judged: Mapping[int, Judgement], index: int, lost: float) -> Mistake:
    judgement = judged[index]
    moves, played = _as_played(judged, index, judgement.loss / 3)
    comparison = compare(judgement.game, judgement.best.moves, moves)
    return Mistake(index, comparison, played, lost, judging.whole_line(judgement))


def _as_played(judged: Mapping[int, Judgement], index: int, slack: float) -> tuple[tuple[Move, ...], int]:
    """Return the run that a move began, and how many of its moves were really made.

    Once later moves have lost more than `slack`, the coach's stand in. Those are decisions of their own,
    and must not be taken for the reason against this one.
    """
    moves, played = judged[index].made.moves, 1
    for later in (judgement for at, judgement in judged.items() if at > index):
        slack -= later.loss
        if played == len(moves) or slack < 0:
            break
        moves, played = (*moves[:played], *later.made.moves), played + 1
    return moves, played


def _highlights(judged: Mapping[int, Judgement]) -> tuple[Highlight, ...]:
    """Return the finest moves, each for another reason."""
    finest: dict[object, Highlight] = {}
    for highlight in sorted(_fine_moves(judged), key=lambda each: -each.gained):
        finest.setdefault(highlight.comparison.reasons[0][:2], highlight)
    return tuple(finest.values())[:_HIGHLIGHTS]


def _fine_moves(judged: Mapping[int, Judgement]) -> Iterator[Highlight]:
    rivals = [
        (each.made.expected - each.rival.expected, index, each.rival.move)
        for index, each in judged.items()
        if each.rival and each.loss < AS_GOOD
    ]
    for seeming_gain, index, move in sorted(rivals, reverse=True)[:_LOOKED_INTO]:
        if seeming_gain > MARGIN:
            game, made = judged[index].game, judged[index].made
            rival = Search(game, move.seat).line(move)
            moves, played = _as_played(judged, index, AS_GOOD)
            comparison = compare(game, moves, rival.moves)
            if (gained := _tenths(made.expected - rival.expected)) > MARGIN and comparison.reasons:
                yield Highlight(index, comparison, played, gained)


def _tenths(points: float) -> float:
    return round(points, 1) + 0.0  # never -0.0


def _real_share(
    states: list[Game], seat: int, expected: list[float], lost: dict[int, float], throws: dict[int, float]
) -> float:
    """Return how much of the losses stands.

    The net thinks too little of sheets that it would never make. So a poor move seems to cost too much, and
    the forecast creeps back up afterwards, which would pass for luck. What crept back comes off the losses.
    """
    if not lost:
        return 1.0
    crept = 0.0
    for index, game in enumerate(states[min(lost) : -1], min(lost)):
        change = expected[index + 1] - expected[index]
        if index in throws:
            crept += change - throws[index]
        elif game.dice.final or seat in game.to_move:  # not while others choose what to leave: that is luck
            crept += change + lost.get(index, 0)
    return min(1.0, max(0.5, 1 - crept / sum(lost.values())))


def forecast(game: Game, seat: int) -> float:
    """Return a seat's final score expected, if it plays on like the coach."""
    search = Search(game, seat)
    return search.lines()[0].expected if seat in game.to_move else search.standing()


def _is_unchanged(before: Game, game: Game, seat: int) -> bool:
    same_turn = (before.round, before.active) == (game.round, game.active)
    return same_turn and before.dice == game.dice and before.player(seat) == game.player(seat)
