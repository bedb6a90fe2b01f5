"""In solo's passive throw, which of several equal dice go to the platter."""

from itertools import combinations

from companion.rules import DICE, Throw
from companion.table.timeline import Timeline


def swapped(timeline: Timeline) -> Timeline | None:
    """Return the game with the next way of settling a tie, if it has one and nothing was picked yet."""
    game, throw = timeline.game, timeline.events[-1] if timeline.events else None
    if game.active or not isinstance(throw, Throw):
        return None
    edge = max(game.dice.number(die) for die in game.dice.platter)
    tied = [die for die in DICE if game.dice.number(die) == edge]
    now = tuple(die for die in tied if die in game.dice.platter)
    ways = list(combinations(tied, len(now)))
    if len(ways) == 1:
        return None
    way = ways[(ways.index(now) + 1) % len(ways)]
    order = iter(sorted(tied, key=lambda die: die not in way))
    dice = tuple((next(order) if die in tied else die, number) for die, number in throw.dice)
    return timeline.until(len(timeline.events) - 1).then(Throw(dice)).settled()
