"""Games that several tests of the coach share."""

from functools import cache

from companion.coach import review
from companion.coach.playing import at_level, at_random, play_game
from companion.rules import Setup

SOLO = Setup(("North",))
TABLES = [
    Setup(("A",), 6, "white"),
    Setup(("A", "B"), blue_bonus="white"),
    Setup(("A", "B", "C"), bar_bonus=6),
    Setup(("A", "B", "C", "D")),
]


@cache
def played(level, number=1, setup=SOLO):
    return play_game(setup, at_random if level == "random" else at_level(level), 99, number)


@cache
def reviewed(level, number=1, setup=SOLO, seat=1):
    return review(played(level, number, setup).record, seat)


def decisions(record):
    """Yield each state in which a seat had a real choice, with the move made."""
    for game, event in zip(record.states(), record.events, strict=False):
        if game.to_move and len(game.legal_moves(event.seat)) > 1:
            yield game, event
