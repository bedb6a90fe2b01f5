"""The second opinion: a least-squares fit of the six pip layouts to a face. Nothing here is learnt."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from vision.networks import Array

SIDE = 24
Colour = tuple[float, float, float]  # blue, green and red, from 0 to 1, as the camera encodes them

_CORNERS = [(-1, -1), (-1, 1), (1, -1), (1, 1)]
_SIX = [*_CORNERS, (-1, 0), (1, 0)]
PLACES: dict[int, Sequence[tuple[float, float]]] = {
    1: [(0, 0)],
    2: [(-1, -1), (1, 1)],
    3: [(-1, -1), (0, 0), (1, 1)],
    4: _CORNERS,
    5: [*_CORNERS, (0, 0)],
    6: _SIX,
}
# Some makers set the 2 straight, and many set the rows of the 6 closer together.
_VARIANTS = [
    *PLACES.values(),
    [(-0.85, 0), (0.85, 0)],
    [(x * 0.85, y * 1.08) for x, y in _SIX],
    [(x * 0.62, y) for x, y in _SIX],
]
_ODD = 1.0  # of the contrast between pips and body
_BASIS = 96  # so many patterns make up 97% of any template, and matching them takes a third of the time
_SHIFTS = (-0.035, 0, 0.035)
_BLURS = np.array([0.055, 0.07], np.float32)  # in die edges: at the second, the pips of a 6 run together

_STEPS = ((np.arange(SIDE) + 0.5) / SIDE - 0.5).astype(np.float32)
_X, _Y = np.meshgrid(_STEPS, _STEPS)
_FLAT = (np.maximum(abs(_X), abs(_Y)) < 0.41) & (np.hypot(_X, _Y) < 0.49)  # the edges and corners are round
_PIXELS = np.flatnonzero(_FLAT)
_POINTS = np.column_stack([_X[_FLAT], _Y[_FLAT]])
_MIDDLE = np.hypot(*_POINTS.T) < 0.14


@dataclass(frozen=True)
class Pips:
    """`fits` is the share of the face's pattern that each number explains."""

    fits: tuple[float, ...]
    body: Colour
    paint: Colour
    soft: bool  # they look blurred
    odd_middle: bool = False  # the middle pip of a 3 or a 5 is unlike the others, as a blot of glare would be

    @property
    def value(self) -> int:
        """The number that fits best."""
        return self.fits.index(max(self.fits)) + 1

    @property
    def washed_out(self) -> bool:
        """No die has light pips on a pale body, unless it mirrors a lamp."""
        return min(self.body) > max(0.6, 0.85 * max(self.body)) and min(self.paint[1:]) > 0.55

    @property
    def burnt_out(self) -> bool:
        """Whether the body is too bright for the camera to show any colour."""
        return min(self.body) > 0.85

    def allows(self, value: int) -> bool:
        """Whether this number fits best, and well enough to mean something."""
        return value == self.value and self.fits[value - 1] > 0.2 and not self.odd_middle


UNSEEN = Pips((0,) * 6, (0, 0, 0), (0, 0, 0), False)


@cache
def _shading() -> Array:
    """A basis of the smooth changes that light makes across a face."""
    x, y = _POINTS.T
    return np.asarray(np.linalg.qr(np.column_stack([x * 0 + 1, x, y, x**6, y**6, x**7, y**7]))[0], np.float32)


def _pattern(rows: Array) -> Array:
    flat = rows.reshape(-1, len(_POINTS))
    return np.asarray(flat - flat @ _shading() @ _shading().T).reshape(rows.shape)


def _templates(outside: Array, blur: Array | float) -> Array:
    """Turn distances from the pips' outlines into patterns of length 1."""
    patterns = _pattern(1 / (1 + np.exp(np.minimum(1.7 * outside / blur, 30))))
    return np.asarray(patterns / np.sqrt((patterns * patterns).sum(-1, keepdims=True)))


@cache
def _bank() -> tuple[Array, Array, Array, Array]:
    """Return a basis, each layout's template in it, its distances from the pips, and each number's first."""
    shifted = _POINTS + np.array(list(itertools.product(_SHIFTS, _SHIFTS)), np.float32)[:, None]
    outlines, values = [], []
    for places in sorted(_VARIANTS, key=len):
        count = len(places)
        spreads = (0.195, 0.225, 0.255, 0.29) if count > 1 else (0,)
        for spread, turned in itertools.product(spreads, (False, True)[: 1 + (count in (2, 3, 6))]):
            centres = np.array([(-y, x) if turned else (x, y) for x, y in places], np.float32) * spread
            away = np.min([np.hypot(shifted[..., 0] - x, shifted[..., 1] - y) for x, y in centres], axis=0)
            for radius in (0.07, 0.1) if count > 1 else (0.07, 0.1, 0.14, 0.19):
                outlines.append(away - radius)
                values += [count] * len(away)
    outside = np.vstack(outlines).astype(np.float32)
    templates = _templates(outside, 0.02)
    basis = np.linalg.eigh(templates.T @ templates)[1][:, -_BASIS:].copy()
    mixtures = basis.T @ templates.T
    return basis, mixtures / np.linalg.norm(mixtures, axis=0), outside, np.searchsorted(values, range(1, 7))


def fit(squares: Sequence[Array]) -> list[Pips]:
    """Fit the layouts to faces, each rectified to a square of SIDE pixels."""
    if not squares:
        return []
    basis, templates, outside, starts = _bank()
    colours = np.array(squares).reshape(-1, SIDE**2, 3).transpose(0, 2, 1).take(_PIXELS, 2) / np.float32(255)
    patterns = _pattern(colours)
    # Pips differ from the body in some direction of colour; which one, the fit finds by itself.
    matches = (patterns.reshape(-1, len(_POINTS)) @ basis @ templates).reshape(len(squares), 3, -1)
    found, there = (matches**2).sum(1), (patterns**2).sum((1, 2))[:, None]
    # Glare is white. Where the pips fit better with all grey left out, that fit counts.
    grey_found, grey_there = matches.sum(1) ** 2 / 3, (patterns.sum(1) ** 2).sum(1)[:, None] / 3
    explained, by_hue = found / (there + 1e-6), (found - grey_found) / (there - grey_there + 0.1)
    explained = np.where((by_hue.max(1) > explained.max(1))[:, None], by_hue, explained)
    fits, best = np.maximum.reduceat(explained, starts, axis=1), outside[explained.argmax(1)]
    by_blur = ((_templates(best[:, None], _BLURS[:, None]) @ patterns.transpose(0, 2, 1)) ** 2).sum(2)
    pips = best < -0.01
    means = _means(colours, [_darker_body(colours, best), pips, pips & _MIDDLE, pips & ~_MIDDLE])
    return list(map(_describe, fits.tolist(), means, (by_blur[:, 1] > by_blur[:, 0]).tolist()))


def _describe(fits: list[float], means: list[list[float]], soft: bool) -> Pips:
    body, paint, middle, outer = means
    odd = fits.index(max(fits)) + 1 in (3, 5) and math.dist(middle, outer) > _ODD * math.dist(body, outer)
    return Pips(tuple(fits), (body[0], body[1], body[2]), (paint[0], paint[1], paint[2]), soft, odd)


def _darker_body(colours: Array, outside: Array) -> Array:
    """Glare only adds light, so the darker half of the body is nearer its true colour."""
    body = outside > np.minimum(0.05, outside.max(1, keepdims=True) / 4)
    levels = np.where(body, colours.min(1), np.inf)
    ranked, faces, counts = np.sort(levels), np.arange(len(body)), body.sum(1)
    return np.asarray(
        (levels >= ranked[faces, counts // 6, None]) & (levels <= ranked[faces, counts * 3 // 5, None])
    )


def _means(colours: Array, parts: list[Array]) -> list[list[list[float]]]:
    """Return the mean colour of each part of each face."""
    weights = np.array(parts, np.float32).transpose(1, 0, 2)
    return list((weights @ colours.transpose(0, 2, 1) / (weights.sum(2, keepdims=True) + 1e-6)).tolist())
