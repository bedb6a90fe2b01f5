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
    def contrast(self) -> float:
        """From -1 for dark pips on a light body, to 1 for the reverse."""
        return float(
            np.clip(3 * (self.paint[1] - self.body[1]) / (self.paint[1] + self.body[1] + 0.05), -1, 1)
        )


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


# Each die may also lie in shade or sun, and reflect a lamp.
_SHADE, _GLARE = (
    grid.ravel().astype(np.float32)
    for grid in np.meshgrid(np.arange(-14, 8) * 0.07, (0, 0.008, 0.02, 0.04, 0.07, 0.12, 0.2, 0.32, 0.5))
)
_LOCAL_COST = 4.5 * abs(_SHADE) + 7 * np.sqrt(_GLARE)


def misfits(seen: Sequence[Look], known: Mapping[str, Sequence[Look]], lights: Lights) -> Array:
    """Return the cost of each colour for each die under each light: (lights, dice, colours)."""
    looks = [look for name in COLOURS for look in known[name]]
    bodies = np.array([look.body for look in looks], np.float32) ** GAMMA
    lit = bodies[:, None] * np.exp(GAMMA * _SHADE)[:, None] + _GLARE[:, None] * bodies.max()
    expected = np.minimum(lit ** (1 / GAMMA) * lights.gains[:, None, None].astype(np.float32), 1)
    observed = np.array([look.body for look in seen], np.float32).reshape(-1, 3)
    squares = (
        np.einsum("...c,...c", expected, expected)[..., None]
        - 2 * expected @ observed.T
        + (observed**2).sum(1)
    )
    scale = lights.tolerance * (0.45 + 0.75 * observed.max(1))
    costs = (squares / (2 * scale**2) + _LOCAL_COST[:, None]).min(2).transpose(0, 2, 1)
    opposed = -np.outer([look.contrast for look in seen], [look.contrast for look in looks])
    costs = costs + _WRONG_PIPS * opposed.clip(0, 1)
    return np.minimum.reduceat(costs, np.cumsum([0] + [len(known[name]) for name in COLOURS[:-1]]), axis=2)


@dataclass(frozen=True)
class Named:
    """`margin` is how much dearer the best naming of the throw is in which this die is something else."""

    colour: str | None
    margin: float


_SETS = np.arange(1 << len(COLOURS))
_BITS = 1 << np.arange(len(COLOURS))[:, None]
_HAS = (_SETS & _BITS) > 0


def name_all(costs: Array, lights: Lights, awaited: Collection[str], stranger: Array) -> list[Named]:
    """Give each die a colour of its own, or none at the cost `stranger`. Exact, over the 64 sets of colours."""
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


def nearest_names(seen: Sequence[Look]) -> list[str | None]:
    """Name any dice by the nearest of the six colours, whatever their pips; None where none is near."""
    lights = Lights.unknown()
    costs = misfits([Look(look.body, look.body) for look in seen], USUAL, lights)
    light = (np.minimum(costs.min(2), 8).sum(1) + 2 * lights.costs).argmin()
    return [COLOURS[row.argmin()] if row.min() < 9 else None for row in costs[light]]
