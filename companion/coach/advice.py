"""What the coach hands to the screens and commands."""

from dataclasses import dataclass
from typing import Final, Literal, NamedTuple

from companion.rules import Game, Move
from companion.rules.advantages import Advantage, Run
from companion.text.reasons import why_better, why_good

Level = Literal["easy", "medium", "hard"]
LEVELS: Final[tuple[Level, ...]] = ("easy", "medium", "hard")

# Twice the coach's error, in points, when it compares two moves. benchmarks/coach_error.py measures it.
MARGIN: Final = 13.0
# The coach's mean points in the five areas and for foxes, by the number of players.
# `python -m benchmarks.coach` measures them.
COACH_POINTS: Final = {
    1: (59, 52, 59, 54, 50, 226),
    2: (61, 52, 59, 54, 48, 213),
    3: (65, 51, 58, 53, 49, 228),
    4: (62, 52, 58, 53, 48, 208),
}
# A move within this many points of the best is as good.
AS_GOOD: Final = 1.0


class Comparison(NamedTuple):
    """Two runs of moves from one position, with what the first has over the other."""

    run: Run
    other: Run
    reasons: tuple[Advantage, ...]
    lead: int  # how many more points the first run scores now; 0 where that would mislead

    @property
    def game(self) -> Game:
        return self.run.states[0]


class Hint(NamedTuple):
    """A good move. `then` is how the coach would go on, up to the next throw or the turn's end.

    `comparison` sets the best hint against the next best move, and any other hint against the best.
    `drawbacks` are what the best then has over it.
    """

    move: Move
    expected: float  # the final score
    against_best: float  # 0 for the best move, negative for the others
    then: tuple[Move, ...] = ()
    comparison: Comparison | None = None  # none if all moves come to the same
    drawbacks: tuple[Advantage, ...] = ()

    @property
    def close(self) -> bool:
        """Whether the coach can't be sure that this is worse than the best."""
        return -self.against_best <= MARGIN


class Forecast(NamedTuple):
    """The final score expected after a number of events, if the seat plays on like the coach."""

    events: int
    round: int
    expected: float


@dataclass(frozen=True)
class Decision:
    """A move that a player made, which is `record.events[event]`, compared with another.

    In a review, the player's run is as it was played. Of a move that is only tried, just the first was
    `played`, and the coach's follow.
    """

    event: int
    comparison: Comparison
    played: int

    @property
    def game(self) -> Game:
        """The state in which the move was made."""
        return self.comparison.game


@dataclass(frozen=True)
class Mistake(Decision):
    """A move that lost points, beside the coach's run. `line` is that run, on to the very next throw."""

    lost: float
    line: tuple[Move, ...]

    @property
    def made(self) -> Move:
        return self.comparison.other.moves[0]

    @property
    def better(self) -> Move:
        return self.line[0]

    @property
    def why(self) -> str:
        """One sentence, in the language that is being spoken."""
        return why_better(self.better, self.comparison.reasons, self.comparison.lead)


@dataclass(frozen=True)
class Highlight(Decision):
    """A best move that a player found, beside one that scores more now and is worse in the end."""

    gained: float

    @property
    def why(self) -> str:
        """One sentence, in the language that is being spoken."""
        return why_good(self.comparison.reasons, self.comparison.lead)


class Loss(NamedTuple):
    """A move that was not as good as the coach's: a mistake, or only a close call."""

    event: int
    game: Game
    made: Move
    better: Move
    lost: float


class Review(NamedTuple):
    """One seat's game. The first forecast, plus `luck`, plus `choice`, is the last forecast.

    Points are in tenths, so that whoever rounds them further gets the same.
    """

    seat: int
    finished: bool
    total: int  # on the sheet
    accuracy: int  # 0-100
    decisions: int  # the moves that were a choice
    as_good: int  # how many of those were as good as the coach's
    highlights: tuple[Highlight, ...]  # the finest first
    mistakes: tuple[Mistake, ...]  # those that cost more than `MARGIN`, the costliest first
    forecasts: tuple[Forecast, ...]  # at the start and after each event
    luck: float
    choice: float  # 0 or less: the mistakes, and the close calls too
    losses: tuple[Loss, ...]  # both of those, in the order of the game

    @property
    def close_calls(self) -> float:
        """The part of `choice` made of differences too small to call mistakes; 0 or less."""
        return min(0.0, self.choice + sum(mistake.lost for mistake in self.mistakes))
