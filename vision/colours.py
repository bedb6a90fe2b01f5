"""Names the dice's colours for a throw as a whole: each colour once at most, all under the same light.

Costs are negative log likelihoods: a difference of 4 is odds of about 50 to 1.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from vision.layouts import Colour, Pips
from vision.networks import Array
from vision.reading import COLOURS

GAMMA = 2.2
SURE_MARGIN = 4.0
# Less than SURE_MARGIN, so that being awaited never makes a die sure of a colour that it fits worse.
_MISSING, STRANGER = 3.0, 16.0
_WRONG_PIPS = 4.0


@dataclass(frozen=True)
class Look:
    """A die's body and the paint of its pips."""

    body: Colour
    paint: Colour

    @classmethod
    def of(cls, pips: Pips) -> Look:
        return cls(pips.body, pips.paint)

    @property
    def washed_out(self) -> bool:
        """No die has light pips on a pale body, unless it mirrors a lamp."""
        return min(self.body) > max(0.6, 0.85 * max(self.body)) and min(self.paint[1:]) > 0.55

    def veil(self, flank: Array) -> float:
        """Return how much less colourful the top is than the die's flanks: 1 if nothing is left of it."""
        of_top, of_side = _colourfulness(np.array([self.body, flank])).tolist()
        return 1 if min(self.body) > 0.8 or self.washed_out else of_side - of_top if of_side >= 0.35 else 0

    def unveiled(self, flank: Array) -> Look:
        """Take out as much white as makes the top as colourful as the die's flanks."""
        if self.veil(flank) < 0.06:
            return self
        top, side = np.array([self.body, flank]) ** GAMMA
        share = side.min() / side.max()
        veil = (top.min() - share * top.max()) / (1 - share)
        bare = np.maximum(top - veil, side * min(1, top.max() / side.max()) * 0.8)
        return Look(tuple((bare ** (1 / GAMMA)).tolist()), self.paint)


_BLACK, _GOLD = (0.15, 0.15, 0.15), (0.35, 0.65, 0.8)
USUAL: Mapping[str, Sequence[Look]] = {
    "white": [Look((0.78, 0.8, 0.81), _BLACK)],
    "yellow": [Look((0.2, 0.7, 0.82), _BLACK)],
    "turquoise": [Look((0.58, 0.57, 0.15), _GOLD)],
    "blue": [Look((0.45, 0.18, 0.14), _GOLD)],
    "brown": [Look((0.24, 0.44, 0.68), _BLACK)],
    "pink": [Look((0.5, 0.22, 0.76), _GOLD)],
}


@dataclass(frozen=True, eq=False)
class Lights:
    """The lights that may be on, as gains for the encoded colours, and what it costs to assume each."""

    gains: Array
    costs: Array
    tolerance: float  # how closely a die keeps its look under the right one

    @classmethod
    def near(cls, gain: Array) -> Lights:
        """The light has been measured on the tray, up to a little warmth."""
        warmth = np.array([-2, -1, 0, 1, 2])
        return cls(gain * np.exp(0.05 * warmth[:, None] * (-1.2, 0, 0.8)), 0.6 * warmth**2, 0.03)

    @classmethod
    def unknown(cls) -> Lights:
        """Anything from shade to a candle, dim or bright."""
        warmth, level = (grid.ravel() for grid in np.meshgrid(np.arange(-2, 5), (-3, -2, -1, 0, 1)))
        gains = np.exp(0.08 * warmth[:, None] * (-1.3, 0, 0.7) + 0.25 * level[:, None])
        return cls(gains, 0.25 * (warmth - 0.5) ** 2 + 0.15 * level**2, 0.05)


# Each die may also lie in shade or sun, and mirror more or less of a lamp than when it was taught.
# Below 0, a glare is the share of the taught look's own paleness that is gone.
_GLARES = (-1, -0.9, -0.7, -0.4, -0.15, 0, 0.008, 0.02, 0.04, 0.07, 0.12, 0.2, 0.32, 0.5, 0.8)
_SHADE, _GLARE = (grid.ravel().astype(np.float32) for grid in np.meshgrid(np.arange(-12, 12) * 0.08, _GLARES))
_WHITED_OUT, _MOST_FLANK = 10.0, 12.0


def misfits(
    seen: Sequence[Look],
    known: Mapping[str, Sequence[Look]],
    lights: Lights,
    flanks: Array | None = None,
    ground: Colour = (1, 1, 1),
) -> Array:
    """Return the cost of each colour for each die under each light: (lights, dice, colours)."""
    looks = [look for name in COLOURS for look in known[name]]
    bodies = tuple(look.body for look in looks)
    expected = _expected(bodies, lights)
    tops = np.array([look.body for look in seen], np.float32).reshape(-1, 3)
    costs = _distances(expected, tops, lights.tolerance, 1)
    if (sides := flanks) is not None:  # a top that is far paler than its flanks mirrors a lamp, and says less
        untinted = sides / np.array([0.5 + 0.5 * part / (max(ground) + 1e-3) for part in ground])  # by felt
        of_sides, of_untinted, of_tops = _colourfulness(np.array([sides, untinted, tops]))
        veil = np.minimum(of_sides, of_untinted) - of_tops
        if len(veiled := np.flatnonzero(veil > 0.08)):
            both = np.vstack([sides[veiled], untinted[veiled]])
            by_flank = np.minimum(*np.split(_distances(expected, both, 1.6 * lights.tolerance, 1 / 8), 2, 1))
            by_flank = np.minimum(by_flank - by_flank.min(2, keepdims=True), _MOST_FLANK)
            by_top, share = costs[:, veiled], np.minimum((veil[veiled, None] - 0.08) / 0.15, 1)
            costs[:, veiled] += share * (0.5 * np.minimum(by_top, 2 * _WHITED_OUT) + by_flank - by_top)
    as_pale_as_white = np.minimum(0.9 * lights.gains[lights.costs.argmin()] * _white(bodies), 0.8)
    whited_out = (tops > as_pale_as_white).all(1)  # such a top may be any die that mirrors a lamp
    costs[:, whited_out] = np.minimum(costs[:, whited_out], _WHITED_OUT)
    costs = costs + _pip_costs(seen, looks, lights)
    return np.minimum.reduceat(costs, np.cumsum([0] + [len(known[name]) for name in COLOURS[:-1]]), axis=2)


def _pip_costs(seen: Sequence[Look], known: Sequence[Look], lights: Lights) -> Array:
    """Gold pips and black ones differ mostly in their red, whatever the body is."""
    observed, taught = (np.array([look.paint[2] for look in looks]) for looks in (seen, known))
    apart = abs(np.log((observed[:, None] + 0.1) / (taught * lights.gains[:, 2, None, None] + 0.1)))
    return np.asarray((10 * (apart - 0.4)).clip(0, _WRONG_PIPS))


def _colourfulness(colours: Array) -> Array:
    return np.asarray(1 - (colours.min(-1) + 0.05) / (colours.max(-1) + 0.05))


def _white(bodies: Sequence[Colour]) -> Colour:
    """Return how white looks here. A set of other dice may have no white one, whatever they are called."""
    palest = max(bodies, key=min)
    is_white = min(palest) > 0.5 * max(palest) > 0.35 * max(map(max, bodies))
    return palest if is_white else (1, 1, 1)


@lru_cache(maxsize=4)
def _locally_lit(bodies: tuple[Colour, ...]) -> tuple[Array, Array]:
    """Return each body under each local light, and the glare's cost."""
    linear = np.maximum(np.array(bodies, np.float32).T[..., None] ** GAMMA, 1e-4)
    white = np.array(_white(bodies), np.float32)[:, None, None] ** GAMMA
    lamp = white / white.max()  # a mirrored lamp has the white die's colour
    paleness = (linear / lamp).min(0)
    paleness[paleness > 0.9 * white.max()] *= 0.3  # that of a white die is mostly its own
    gone, added = np.maximum(-_GLARE, 0) * paleness, np.maximum(_GLARE, 0)
    lit = (linear - gone * lamp) * np.exp(GAMMA * _SHADE) + added * linear.max() * lamp
    return lit.clip(0) ** (1 / GAMMA), 7 * np.sqrt(added + gone / linear.max())


def _expected(bodies: tuple[Colour, ...], lights: Lights) -> Array:
    """Return six terms for each light, body and local light, of which any die's cost is a weighted sum."""
    terms = np.empty((6, len(lights.gains), len(bodies), len(_SHADE)), np.float32)
    gains, colours = lights.gains.T.astype(np.float32)[..., None, None], terms[:3]
    lit, terms[5] = _locally_lit(bodies)
    np.minimum(np.multiply(lit[:, None], gains, out=colours), 1, out=colours)
    terms[3], terms[4] = (colours * colours).sum(0), 4 * abs(_SHADE)
    return terms


def _distances(expected: Array, observed: Array, tolerance: float, shade: float) -> Array:
    """Return the least cost over the local lights, as (lights, dice, looks). `shade` weighs its cost."""
    weights, rests = [], []
    for colour in observed.tolist():
        scale = 0.5 / (tolerance * (0.45 + 0.75 * max(colour))) ** 2
        weights.append([*(-2 * scale * part for part in colour), scale, shade, 1])
        rests.append([scale * sum(part * part for part in colour)])
    sums = np.array(weights, np.float32) @ expected.reshape(len(expected), -1)
    return np.asarray(sums.reshape(-1, *expected.shape[1:]).min(3).transpose(1, 0, 2) + rests)


@dataclass(frozen=True)
class Named:
    """`margin` is the extra cost of the best naming in which this die is something else."""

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


def _once_each(named: list[Named]) -> list[Named]:
    """Two identical dice tie for one colour."""
    colours = [die.colour for die in named]
    return [
        die if colours.index(die.colour) == n or not die.colour else Named(None, 0)
        for n, die in enumerate(named)
    ]


def nearest_names(seen: Sequence[Look], flanks: Array) -> list[str | None]:
    """Name any number of dice by the nearest of the six colours; None where none is near."""
    lights = Lights.unknown()
    costs = misfits(seen, USUAL, lights, flanks)
    light = (np.minimum(costs.min(2), 8).sum(1) + 2 * lights.costs).argmin()
    return [COLOURS[row.argmin()] if row.min() < 11 else None for row in costs[light]]
