"""Names the dice's colours for a throw as a whole: each colour once at most, all under the same light.

Costs are negative log likelihoods: a difference of 5 is odds of about 150 to 1.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from vision.layouts import Colour, Pips
from vision.networks import Array
from vision.reading import COLOURS

GAMMA = 2.2
SURE_MARGIN = 5.0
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
    def whited_out(self) -> bool:
        """Whether this could be a die of any colour that mirrors a lamp."""
        return min(self.body) > 0.8

    def unveiled(self, flank: Colour) -> Look:
        """Take out as much white as makes the top as colourful as the die's flanks."""
        top, side = np.array([self.body, flank]) ** GAMMA
        of_top, of_side = _colourfulness(np.array([self.body, flank]))
        if of_side < max(of_top + 0.06, 0.35) or self.whited_out:
            return self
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
_GLARES = (-0.14, -0.07, -0.03, -0.012, 0, 0.008, 0.02, 0.04, 0.07, 0.12, 0.2, 0.32, 0.5, 0.8)
_SHADE, _GLARE = (grid.ravel().astype(np.float32) for grid in np.meshgrid(np.arange(-13, 7) * 0.08, _GLARES))
_LOCAL_COST = 4 * abs(_SHADE) + np.where(_GLARE < 0, 12, 7) * np.sqrt(abs(_GLARE))
_WHITED_OUT, _MOST_FLANK = 10.0, 12.0


def misfits(
    seen: Sequence[Look],
    known: Mapping[str, Sequence[Look]],
    lights: Lights,
    flanks: Sequence[Colour] = (),
    ground: Colour = (1, 1, 1),
) -> Array:
    """Return the cost of each colour for each die under each light: (lights, dice, colours)."""
    looks = [look for name in COLOURS for look in known[name]]
    bodies = np.array([look.body for look in looks], np.float32) ** GAMMA
    lit = bodies[:, None] * np.exp(GAMMA * _SHADE)[:, None] + _GLARE[:, None] * bodies.max()
    expected = np.minimum(lit.clip(0) ** (1 / GAMMA) * lights.gains[:, None, None].astype(np.float32), 1)
    tops = np.array([look.body for look in seen], np.float32).reshape(-1, 3)
    costs = _distances(expected, tops, lights.tolerance, _LOCAL_COST)
    if flanks:  # a top that is far paler than its flanks mirrors a lamp, and says less
        sides = np.array(flanks, np.float32)
        untinted = sides / (
            0.5 + 0.5 * np.array(ground, np.float32) / (max(ground) + 1e-3)
        )  # by the felt's light
        veil = np.minimum(_colourfulness(sides), _colourfulness(untinted)) - _colourfulness(tops)
        if veil.max() > 0.08:
            priors, veil = _LOCAL_COST - 3.5 * abs(_SHADE), ((veil - 0.08) / 0.15).clip(0, 1)[:, None]
            by_flank = np.minimum(
                *(_distances(expected, s, 1.6 * lights.tolerance, priors) for s in (sides, untinted))
            )
            by_flank = np.minimum(by_flank - by_flank.min(2, keepdims=True), _MOST_FLANK)
            costs += veil * (0.5 * np.minimum(costs, 2 * _WHITED_OUT) + by_flank - costs)
    costs = np.minimum(
        costs, np.array([_WHITED_OUT if look.whited_out else np.inf for look in seen])[:, None]
    )
    costs = costs + _pip_costs(seen, looks, lights)
    return np.minimum.reduceat(costs, np.cumsum([0] + [len(known[name]) for name in COLOURS[:-1]]), axis=2)


def _pip_costs(seen: Sequence[Look], known: Sequence[Look], lights: Lights) -> Array:
    """Gold pips and black ones differ mostly in their red, whatever the body is."""
    observed, taught = (np.array([look.paint[2] for look in looks]) for looks in (seen, known))
    apart = abs(np.log((observed[:, None] + 0.1) / (taught * lights.gains[:, 2, None, None] + 0.1)))
    return np.asarray((10 * (apart - 0.4)).clip(0, _WRONG_PIPS))


def _colourfulness(colours: Array) -> Array:
    return np.asarray(1 - (colours.min(1) + 0.05) / (colours.max(1) + 0.05))


def _distances(expected: Array, observed: Array, tolerance: float, priors: Array) -> Array:
    """Return the least cost over the local lights, as (lights, dice, looks)."""
    flat = expected.reshape(-1, 3)
    squares = np.einsum("ic,ic->i", flat, flat) - 2 * observed @ flat.T + (observed**2).sum(1)[:, None]
    squares /= 2 * (tolerance * (0.45 + 0.75 * observed.max(1)))[:, None] ** 2
    return np.asarray(
        (squares.reshape(len(observed), *expected.shape[:3]) + priors).min(3).transpose(1, 0, 2)
    )


@dataclass(frozen=True)
class Named:
    """`margin` is the extra cost of the best naming in which this die is something else."""

    colour: str | None
    margin: float


_SETS = np.arange(1 << len(COLOURS))
_BITS = 1 << np.arange(len(COLOURS))[:, None]
_HAS = (_SETS & _BITS) > 0


def name_all(costs: Array, lights: Lights, awaited: Collection[str], stranger: Array) -> list[Named]:
    """Give each die its own colour, or none at the cost `stranger`: exact, over the 64 sets of colours."""
    before = [np.where(_SETS == 0, lights.costs[:, None], np.inf)]  # the cheapest way to use each set
    for die, alone in enumerate(stranger):
        taking = np.where(_HAS, before[-1][:, _SETS ^ _BITS] + costs[:, die, :, None], np.inf)
        before.append(np.minimum(taking.min(1), before[-1] + alone))
    absent = _MISSING * np.array([name in awaited for name in COLOURS]) @ ~_HAS
    after, named = np.tile(absent, (len(lights.costs), 1)), []  # the cheapest way on from each set
    for die in reversed(range(len(stranger))):
        taking = np.where(_HAS, np.inf, after[:, _SETS | _BITS] + costs[:, die, :, None])
        ways = np.concatenate([taking, after[:, None] + stranger[die]], axis=1)
        totals = (before[die][:, None] + ways).min((0, 2))
        best, second = np.argsort(totals)[:2]
        named.append(Named((*COLOURS, None)[best], float(totals[second] - totals[best])))
        after = ways.min(1)
    return _once_each(named[::-1])


def _once_each(named: list[Named]) -> list[Named]:
    """Two identical dice tie for one colour."""
    colours = [die.colour for die in named]
    return [
        die if colours.index(die.colour) == n or not die.colour else Named(None, 0)
        for n, die in enumerate(named)
    ]


def nearest_names(seen: Sequence[Look], flanks: Sequence[Colour]) -> list[str | None]:
    """Name any number of dice by the nearest of the six colours; None where none is near."""
    lights = Lights.unknown()
    costs = misfits(seen, USUAL, lights, flanks)
    light = (np.minimum(costs.min(2), 8).sum(1) + 2 * lights.costs).argmin()
    return [COLOURS[row.argmin()] if row.min() < 11 else None for row in costs[light]]
