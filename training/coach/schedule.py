"""How the settings of self-play change over a run."""

from collections.abc import Callable
from typing import NamedTuple


class Settings(NamedTuple):
    """In the order of `Settings` in native/selfplay.c."""

    rate: float  # Adam's step
    noise: float  # the scale, in points, of the Gumbel noise on every choice
    trace: float  # TD's lambda, applied at each throw
    shaping: float  # the weight of the bonus for an even sheet
    variety: float  # the share of games with any players and house rules; three times that of sloppy ones
    whims: float  # the share of games that begin with random likings for some areas
    sloppy: float  # the share of games played badly up to some turn: reviews must value such sheets too
    reuse: float  # how often a position is learned from, on average
    search: bool  # whether moves are followed through their bonuses and extra dice


Schedule = Callable[[int, int], Settings]


def settings_at(played: int, games: int) -> Settings:
    """Return the settings after some of a run's games."""
    done = played / games
    return Settings(
        rate=3e-3 * (1.01 - done) / (1 + played / 100_000) ** 0.5,
        noise=0.7 - 0.45 * done,
        trace=0.7 - 0.25 * done,
        shaping=12 * max(0.0, 1 - played / min(25_000, games / 2)),
        variety=0.12,
        whims=0.45 - 0.2 * done,
        sloppy=0.15 if done >= 0.24 else 0,
        reuse=1.25,
        # Looking ahead doubles a game's cost. It comes last, so that forecasts are of play that looks ahead.
        search=done >= 0.85,
    )


def refining_at(played: int, games: int) -> Settings:
    """Return the settings after some games of a run that starts from trained weights."""
    done = played / games
    return Settings(
        rate=4e-4 * min(1.005 - done, (played + 500) / 5000),  # gently at first: Adam's averages start empty
        noise=0.25 if done < 0.9 else 0.15,
        trace=0.45,
        shaping=0,
        variety=0.2,
        whims=0.25 if done < 0.9 else 0.1,
        sloppy=0.7 if done < 0.9 else 0.5,  # the end is for its own play, which the weak games cost a point
        reuse=3,
        search=True,
    )
