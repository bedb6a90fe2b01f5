"""How the coach plays solo, round by round, as measured in its games.

`python -m benchmarks.coach --strong-play` measures it anew, and writes the file beside this one.
"""

import json
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from companion.rules import AREAS, HALF, Game, Move, Record
from companion.rules.effects import fields_lost

FILE = Path(__file__).with_suffix(".json")


class StrongPlay(NamedTuple):
    """Sums over some solo games, for each round. `tally` says what is counted."""

    games: int
    rounds: Sequence[Counter[str]]

    def means(self, what: str) -> list[float]:
        """Return the mean of a game, for each round."""
        return [counts[what] / self.games for counts in self.rounds]

    def shares(self, what: str, of: str) -> list[float | None]:
        """Return one count by another, for each round; None where there are too few to tell."""
        return [c[what] / c[of] if c[of] >= self.games / 10 else None for c in self.rounds]

    def share(self, what: str, of: str, rounds: slice = slice(None)) -> float:
        """Return one count by another, over some rounds."""
        return sum(c[what] for c in self.rounds[rounds]) / sum(c[of] for c in self.rounds[rounds])


def tally(records: Sequence[Record]) -> StrongPlay:
    """Count the moves in each round of some solo games, and what is on the sheet at its end."""
    rounds = [Counter[str]() for _ in range(records[0].setup.rounds)]
    for record in records:
        states, sheets = list(record.states()), {}
        for game, event, after in zip(states, record.events, states[1:], strict=False):
            sheets[game.round] = after.sheet(1)
            if isinstance(event, Move):
                rounds[game.round - 1].update(_counts(game, event))
        for number, sheet in sheets.items():
            areas = dict[str, int](zip(AREAS, sheet.scores, strict=True))
            rounds[number - 1].update(areas, total=sheet.total, foxes=sheet.foxes)
    return StrongPlay(len(records), rounds)


@cache
def measured() -> StrongPlay:
    """Return the figures that come with the program."""
    saved = json.loads(FILE.read_bytes())
    return StrongPlay(saved["games"], [Counter(counts) for counts in saved["rounds"]])


def _counts(game: Game, move: Move) -> dict[str, int]:
    counts = {"rerolls": int(move.kind == "reroll"), "extras": int(move.kind == "extra")}
    counts["jokers"] = int(bool(move.joker))
    if move.die and move.kind == "pick" and game.active and not game.dice.fields:
        counts |= {"first picks": 1, "first numbers": game.dice.number(move.die)}
    if move.mark and move.mark.area == "brown":
        counts |= {"brown crosses": 1, "unskipped": int(not fields_lost(game, move))}
    if move.mark and move.mark.area == "pink" and game.sheet(1).pink:  # the first field has no star
        counts |= {"pink choices": 1, "halves": int(move.mark.place == HALF)}
    return counts
