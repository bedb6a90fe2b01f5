"""In solo's passive throw, which of several equal dice go to the platter."""

from itertools import combinations

from companion.rules.events import DICE, Throw
from companion.rules.game import Game


def with_next_tie_break(throw: Throw, after: Game) -> Throw | None:
    """Return the throw with the next way of settling its tie, if it has one. `after` is the game after it."""
    if after.active:
        return None
    dice = after.dice
    highest_on_platter = max(dice.number(die) for die in dice.platter)
    tied = [die for die in DICE if dice.number(die) == highest_on_platter]
    now = tuple(die for die in tied if die in dice.platter)
    ways = list(combinations(tied, len(now)))
    if len(ways) == 1:
        return None
    way = ways[(ways.index(now) + 1) % len(ways)]
    nearest_first = iter(sorted(tied, key=lambda die: die not in way))
    return Throw(tuple((next(nearest_first) if die in tied else die, number) for die, number in throw.dice))
