"""Going through a record: where the points went."""

from collections.abc import Callable

from companion.coach.advice import MARGIN, Forecast, Mistake, Review
from companion.coach.search import Line, Search
from companion.rules import Game, Move, Record


def review(record: Record, seat: int, progress: Callable[[int, int], None] | None = None) -> Review:
    """Review a seat's play, finished or not. `progress(done, total)` may raise, to cancel."""
    if seat not in record.setup.seats:
        raise ValueError(f"there is no seat {seat}")
    forecasts: list[Forecast] = []
    mistakes: list[Mistake] = []
    choice = 0.0
    states = list(record.states())
    for index, (game, event) in enumerate(zip(states, (*record.events, None), strict=True)):
        if isinstance(event, Move) and event.seat == seat:
            best, made = _compared(game, event)
            expected, lost = best.expected, best.expected - made.expected
            choice -= lost
            if lost > MARGIN:
                mistakes.append(Mistake(index, game, event, best.moves[0], lost))
        elif index and _is_unchanged(states[index - 1], game, seat):
            expected = forecasts[-1].expected
        else:
            expected = forecast(game, seat)
        forecasts.append(Forecast(index, game.round, expected))
        if progress:
            progress(index + 1, len(states))
    # Measured throw by throw, luck would differ from this only by the coach's second thoughts.
    luck = forecasts[-1].expected - forecasts[0].expected - choice
    mistakes.sort(key=lambda mistake: -mistake.lost)
    last = states[-1]
    return Review(seat, last.over, last.sheet(seat).total, tuple(forecasts), tuple(mistakes), luck, choice)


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
