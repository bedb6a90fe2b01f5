"""What the coach hands to the screens and commands."""

from dataclasses import dataclass
from typing import Final, Literal

from companion.rules import Game, Move

Level = Literal["easy", "medium", "hard"]
LEVELS: Final[tuple[Level, ...]] = ("easy", "medium", "hard")

# Twice the coach's error, in points, when it compares two moves. benchmarks/coach_error.py measures it.
MARGIN: Final = 13.0


@dataclass(frozen=True)
class Hint:
    """A good move. `then` is how the coach would go on, up to the next throw or the turn's end."""

    move: Move
    expected: float  # the final score
    against_best: float  # 0 for the best move, negative for the others
    then: tuple[Move, ...] = ()

    @property
    def close(self) -> bool:
        """Whether the coach can't be sure that this is worse than the best."""
        return -self.against_best <= MARGIN


@dataclass(frozen=True)
class Forecast:
    """The final score expected after a number of events, if the seat plays on like the coach."""

    events: int
    round: int
    expected: float


@dataclass(frozen=True)
class Mistake:
    """A move that cost more than `MARGIN`. It is `record.events[event]`, and was made in the state `game`."""

    event: int
    game: Game
    made: Move
    better: Move
    lost: float


@dataclass(frozen=True)
class Review:
    """One seat's game. The first forecast, plus `luck`, plus `choice`, is the last forecast."""

    seat: int
    finished: bool
    total: int  # on the sheet
    forecasts: tuple[Forecast, ...]  # at the start and after each event
    mistakes: tuple[Mistake, ...]  # the costliest first
    luck: float
    choice: float  # 0 or less: the mistakes, and the close calls too

    @property
    def close_calls(self) -> float:
        """The part of `choice` made of differences too small to call mistakes; 0 or less."""
        return min(0.0, self.choice + sum(mistake.lost for mistake in self.mistakes))
