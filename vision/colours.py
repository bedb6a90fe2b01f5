"""Names the dice's colours for a throw as a whole: each colour once at most, all under the same light.

Costs are negative log likelihoods: a difference of 4 is odds of about 50 to 1.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from vision.looks import USUAL, Look, tones_and_doubts
from vision.networks import DARKEST, Array
from vision.reading import COLOURS

SURE_MARGIN = 4.0
# Less than SURE_MARGIN, so that being awaited never makes a die sure of a colour that it fits worse.
_MISSING, STRANGER = 3.0, 13.0
VAGUEST = 4.0  # a look's cost as its own colour. Beyond this, glare leaves too little to go by
_HIDDEN = 2.0  # at most, for a colour that glare hides. Less than _MISSING, so that the player is asked
_FREEDOM = 10  # of Student's t, as in the colourist's training
_PERFECT = -9.0  # about the cost of a plain die that looks exactly as it was taught


@dataclass(frozen=True, eq=False)
class Lights:
    """The lights that may be on, as gains for the encoded colours, and what it costs to assume each."""

    gains: Array
    costs: Array

    @classmethod
    def near(cls, gain: Array) -> Lights:
        """The light has been measured on the tray, up to a little warmth."""
        warmth = np.array([-2, -1, 0, 1, 2])
        return cls(gain * np.exp(0.05 * warmth[:, None] * (-1.2, 0, 0.8)), 0.6 * warmth**2)

    @classmethod
    def unknown(cls) -> Lights:
        """Anything from shade to a candle, dim or bright."""
        warmth, level = (grid.ravel() for grid in np.meshgrid(np.arange(-2, 5), (-3, -2, -1, 0, 1)))
        gains = np.exp(0.08 * warmth[:, None] * (-1.3, 0, 0.7) + 0.25 * level[:, None])
        return cls(gains, 0.25 * (warmth - 0.5) ** 2 + 0.15 * level**2)


def misfits(seen: Sequence[Look], known: Mapping[str, Sequence[Look]], lights: Lights) -> Array:
    """Return the cost of each colour for each die under each light: (lights, dice, colours)."""
    tones, doubts = tones_and_doubts([*seen, *(look for name in COLOURS for look in known[name])])
    count = len(seen)
    expected = np.log(tones[count:, :, None] * lights.gains.T[[0, 1, 2, 2]] + DARKEST)
    miss, doubt = (
        np.log(tones[:count, None, :, None] + DARKEST) - expected,
        doubts[:count, None] + doubts[count:],
    )
    away = (miss * np.linalg.solve(doubt, miss)).sum(2).transpose(2, 0, 1)
    costs = (_FREEDOM + 4) / 2 * np.log1p(away / _FREEDOM) + np.log(np.linalg.det(doubt)) / 2 - _PERFECT
    return np.minimum.reduceat(costs, np.cumsum([0] + [len(known[name]) for name in COLOURS[:-1]]), axis=2)


@dataclass(frozen=True)
class Named:
    """Any naming in which this die is something else costs at least `margin` more."""

    colour: str | None
    margin: float


_SETS = np.arange(1 << len(COLOURS))
_BITS = 1 << np.arange(len(COLOURS))[:, None]
_HAS = (_SETS & _BITS) > 0
# For each colour, and then for none: the set before and after a die takes it. -1 is where there is no way.
_WITHOUT = np.vstack([np.where(_HAS, _SETS ^ _BITS, -1), _SETS])
_WITH = np.vstack([np.where(_HAS, -1, _SETS | _BITS), _SETS])


def name_all(costs: Array, lights: Lights, awaited: Collection[str], stranger: Array) -> list[Named]:
    """Give each die its own colour, or none at the cost `stranger`: exact, over the 64 sets of colours."""
    count, choices = len(stranger), np.empty((len(stranger), len(COLOURS) + 1, len(lights.costs), 1))
    choices[:, :-1, :, 0], choices[:, -1] = costs.transpose(1, 2, 0), stranger[:, None, None]
    if plain := _plain_naming(choices[..., 0], lights, awaited):
        return plain
    # The cheapest way to use each set with the dice so far, and the cheapest way on from there.
    before, after = np.full((2, count + 1, len(lights.costs), len(_SETS) + 1), np.inf)
    before[0, :, 0] = lights.costs
    after[count, :, :-1] = _MISSING * np.array([name in awaited for name in COLOURS]) @ ~_HAS
    for die in range(count - 1):
        before[die + 1, :, :-1] = (before[die].take(_WITHOUT, 1).swapaxes(0, 1) + choices[die]).min(0)
    named = []
    for die in reversed(range(count)):
        ways = after[die + 1].take(_WITH, 1).swapaxes(0, 1) + choices[die]
        totals = (ways + before[die, :, :-1]).min((1, 2)).tolist()
        best, second = sorted(totals)[:2]
        named.append(Named((*COLOURS, None)[totals.index(best)], second - best))
        after[die, :, :-1] = ways.min(0)
    return _once_each(named[::-1])


def _plain_naming(choices: Array, lights: Lights, awaited: Collection[str]) -> list[Named] | None:
    """Name each die by itself, if that settles the throw. `choices` has the costs (dice, names, lights)."""
    least = choices.min(1)
    totals = least.sum(0) + lights.costs
    picks = choices[..., totals.argmin()].argmin(1)
    names = [(*COLOURS, None)[pick] for pick in picks.tolist()]
    if len(set(names)) < len(names) or not set(awaited) <= set(names):
        return None
    others = choices.copy()
    others[np.arange(len(picks)), picks] = np.inf
    margins = ((others.min(1) - least + totals).min(1) - totals.min()).tolist()
    return list(map(Named, names, margins)) if min(margins, default=0) >= SURE_MARGIN else None


def name_in_glare(
    costs: Array, lights: Lights, awaited: Collection[str], stranger: Array, burnt_out: Sequence[bool]
) -> list[Named]:
    """Like `name_all`, but a die that glare has turned white may be any awaited one, and is then in doubt."""
    if not any(burnt_out):
        return name_all(costs, lights, awaited, stranger)
    plain = costs.min(2, keepdims=True)
    hidden = np.array(burnt_out) & ((plain[..., 0] + lights.costs[:, None]).min(0) > VAGUEST)
    may_be = hidden[:, None] & np.array([name in awaited for name in COLOURS])
    extra = costs - plain  # shrunk and not cut off, or two such dice would tie
    eased = np.where(may_be, plain + _HIDDEN * extra / (_HIDDEN + extra), costs)
    seems = [COLOURS[n] for n in costs.min(0).argmin(1)]
    return [
        replace(die, margin=0) if hidden[n] and die.colour != seems[n] else die
        for n, die in enumerate(name_all(eased, lights, awaited, stranger))
    ]


def _once_each(named: list[Named]) -> list[Named]:
    """Two identical dice tie for one colour."""
    colours = [die.colour for die in named]
    return [
        die if colours.index(die.colour) == n or not die.colour else Named(None, 0)
        for n, die in enumerate(named)
    ]


def nearest_names(seen: Sequence[Look]) -> list[str | None]:
    """Name any number of dice by the nearest of the six colours; None where none is near."""
    lights = Lights.unknown()
    costs = misfits(seen, USUAL, lights)
    light = (np.minimum(costs.min(2), 8).sum(1) + 2 * lights.costs).argmin()
    return [COLOURS[row.argmin()] if row.min() < 11 else None for row in costs[light]]
