"""Going through a record: where the points went."""

from collections.abc import Callable
from dataclasses import replace

from companion.coach.advice import MARGIN, Forecast, Mistake, Review
from companion.coach.luck import luck_of
from companion.coach.search import Line, Search
from companion.rules import Game, Move, Record, Throw


def review(record: Record, seat: int, progress: Callable[[int, int], None] | None = None) -> Review:
    """Review a seat's play, finished or not. `progress(done, total)` may raise, to cancel."""
    if seat not in record.setup.seats:
        raise ValueError(f"there is no seat {seat}")
    states = list(record.states())
    expected: list[float] = []
    losses: list[Mistake] = []
    throws: dict[int, float] = {}
    for index, (game, event) in enumerate(zip(states, (*record.events, None), strict=True)):
        if isinstance(event, Move) and event.seat == seat:
            best, made = _compared(game, event)
            expected.append(best.expected)
            if made is not best:
                losses.append(Mistake(index, game, event, best.moves[0], best.expected - made.expected))
        elif index and _is_unchanged(states[index - 1], game, seat):
            expected.append(expected[-1])
        else:
            expected.append(forecast(game, seat))
        if losses and isinstance(event, Throw) and game.active in (0, seat):
            throws[index] = luck_of(game, event, seat)
        if progress:
            progress(index + 1, len(states))
    share = _real_share(states, seat, expected, losses, throws)
    losses = sorted((replace(loss, lost=loss.lost * share) for loss in losses), key=lambda loss: -loss.lost)
    choice = 0.0 - sum(loss.lost for loss in losses)
    return Review(
        seat,
        finished=states[-1].over,
        total=states[-1].sheet(seat).total,
        forecasts=tuple(Forecast(index, game.round, expected[index]) for index, game in enumerate(states)),
        mistakes=tuple(loss for loss in losses if loss.lost > MARGIN),
        luck=expected[-1] - expected[0] - choice,
        choice=choice,
    )


def _real_share(
    states: list[Game], seat: int, expected: list[float], losses: list[Mistake], throws: dict[int, float]
) -> float:
    """Return how much of the losses stands.

    The net thinks too little of sheets that it would never make. So a poor move seems to cost too much, and
    the forecast creeps back up afterwards, which would pass for luck. What crept back comes off the losses.
    """
    lost = {loss.event: loss.lost for loss in losses}
    if not any(lost.values()):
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


def _compared(game: Game, move: Move) -> tuple[Line, Line]:
    """Return the best line, and the best that begins with the move made."""
    search = Search(game, move.seat)
    lines = search.lines()
    if lines[0].moves[0] == move:
        return lines[0], lines[0]
    # The move gets a search of its own, so that it is never blamed for a follow-up that the coach missed.
    own = [search.line(move), *(line for line in lines if line.moves[0] == move)]
    made = max(own, key=lambda line: line.expected)
    return max(made, lines[0], key=lambda line: line.expected), made


def _is_unchanged(before: Game, game: Game, seat: int) -> bool:
    same_turn = (before.round, before.active) == (game.round, game.active)
    return same_turn and before.dice == game.dice and before.player(seat) == game.player(seat)
