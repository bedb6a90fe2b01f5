"""A die's top face: where it is, and what the networks and the pip layouts make of it."""

from __future__ import annotations

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from vision import layouts, networks
from vision.finding import Spot
from vision.pyramid import Edges, dot

# Thresholds on the judge's chances. docs/reader.md has the error rates behind them.
SURE_NUMBER, SURE_DIE, MAYBE_DIE = 0.97, 0.9, 0.25
SURER_NUMBER, GOOD_FIT = 0.985, 0.7
TURNED_FROM = 0.3  # a die that leans more is shown to the networks with its sides below
_LAYOUT_WEIGHT = 8  # what a perfect fit of the pips is worth, in logits


@dataclass(frozen=True, eq=False)
class Face:
    """`edges` are in pixels. `lean` points from it to the bottom face, in edges: 0 is from above."""

    centre: complex
    edges: Edges
    lean: complex
    verdicts: Sequence[Sequence[float]]  # a network's outputs for each view
    pips: layouts.Pips = layouts.UNSEEN

    @cached_property
    def size(self) -> float:
        return math.sqrt(abs(dot(self.edges[0] * 1j, self.edges[1])))

    @cached_property
    def chances(self) -> list[float]:
        """The chance of each number from 1 to 6, over all views."""
        views = [_softmax(verdict[networks.VALUES]) for verdict in self.verdicts]
        return [sum(chances) / len(views) for chances in zip(*views, strict=True)]

    def logit(self, flag: int) -> float:
        verdicts = self.verdicts
        return verdicts[0][flag] if len(verdicts) == 1 else fmean(verdict[flag] for verdict in verdicts)

    def chance(self, flag: int) -> float:
        """The chance of one of the judge's flags, such as `networks.COCKED`."""
        return 0.5 + 0.5 * math.tanh(self.logit(flag) / 2)

    @cached_property
    def likely(self) -> tuple[int, ...]:
        """The three likeliest numbers, by both methods together."""
        both = zip(self.chances, self.pips.fits, strict=True)
        scores = [math.log(chance + 1e-4) + _LAYOUT_WEIGHT * fit for chance, fit in both]
        return tuple(sorted(range(1, 7), key=lambda number: -scores[number - 1])[:3])

    @property
    def value(self) -> int:
        return self.likely[0]

    @cached_property
    def believable(self) -> bool:
        """Whether this is more likely a die than not, by both methods together."""
        if self.sure and not self.may_be_a_mark:
            return True
        judged = self.logit(networks.IS_DIE) - 2 * self.chance(networks.COVERED)
        return judged + _LAYOUT_WEIGHT * min(0, max(self.pips.fits) - 0.7) > 0

    @cached_property
    def sure(self) -> bool:
        """Whether this is a die beyond doubt, and its number too."""
        return self.counted and self.chance(networks.IS_DIE) >= SURE_DIE

    @cached_property
    def counted(self) -> bool:
        """Whether both methods read the same number, and the judge has no doubt of it."""
        confident = self.chances[self.value - 1] >= SURE_NUMBER and self.chance(networks.COVERED) < 0.8
        return confident and self.pips.allows(self.value)

    @property
    def borderline(self) -> bool:
        """Whether both methods only just pass this number, as when a pip lies in shade."""
        return self.chances[self.value - 1] < SURER_NUMBER and self.pips.fits[self.value - 1] < GOOD_FIT

    @property
    def may_be_a_mark(self) -> bool:
        """Whether this may be a letter or a stain that passes for a single pip."""
        return self.value == 1 and self.chance(networks.IS_DIE) < 0.99 and max(self.pips.fits) < 0.65

    @property
    def spot(self) -> Spot:
        return Spot(self.centre, self.size)

    def distance(self, other: Face) -> float:
        """How far apart two faces' centres are, in pixels."""
        return abs(self.centre - other.centre)


def _softmax(logits: Sequence[float]) -> list[float]:
    most = max(logits)
    odds = [math.exp(logit - most) for logit in logits]
    total = sum(odds)
    return [each / total for each in odds]


@dataclass(frozen=True)
class Upright:
    """How a flat die leans at each place: `middle + slope × (place − centre)`. The default knows nothing."""

    centre: tuple[float, float] = (0, 0)
    middle: tuple[float, float] = (0, 0)
    slope: float = 0

    def lean(self, place: complex) -> complex:
        return complex(*self.middle) + self.slope * (place - complex(*self.centre))

    def tilt(self, face: Face) -> float:
        """Return roughly the sine of the angle between this face and a flat one. 0 if nothing is known."""
        if self is UNKNOWN:
            return 0
        flat = self.lean(face.centre)
        return abs(face.lean - flat) / math.sqrt(1 + 0.5 * abs(flat) ** 2)

    def turn(self, place: complex) -> complex:
        """Return the turn that shows a die's sides below its top, as the judge learnt steep views."""
        lean = self.lean(place)
        return cmath.rect(1, cmath.phase(lean / 1j)) if abs(lean) > TURNED_FROM else 1


UNKNOWN = Upright()
