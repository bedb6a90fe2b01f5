"""The empty tray, and how a later picture differs: light, a moved camera, something in the way."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.networks import Array
from vision.pips.faces import Face
from vision.pyramid import Pyramid, shrink

DIE_PIXELS = 6  # a die's edge in the small picture of the empty tray
_STANDS_OUT = 0.9  # in die edges: how far beyond the floor the centre of a top face may be seen
_BORDER = 1 / 8  # of the picture's width and height: about what a well-aimed camera shows around the tray
_MOST_DIFFERS = 0.75  # of the picture
_NOISE_FLOOR = 12  # of 255, added before a log is taken, so that noise in the dark is no change
_GAIN_FLOOR = 2  # likewise for the light's gain, which a median already guards from noise
_SPARSE = 3  # every third pixel of every third row is enough for it

# Changes, in log brightness.
_FAINTEST_DIE = 0.12  # a fainter die is found only when it is missed
_MORE_THAN_A_SPECK = 2  # of 3×3 pixels that have changed so much
_DIFFERS = 0.1  # more than noise, after smoothing
_SHADOW_TINT, _SHADOW_TINT_GROWTH = 0.3, 0.45  # a shadow tints the floor so much, and more as it deepens
_LIGHTER, _SOLID_TINT, _SOLID_TINT_GROWTH = 0.15, 0.2, 0.3  # likewise, where a mistake only costs time
_FAINTEST_EDGES = 0.008  # on average. Noise alone has about this much
_STRONGEST_EDGE = 0.15  # edges are cut off here, or a die would outweigh the rim
_RIM_STEP, _RIM_OVER_PATTERN = 0.15, 3  # a rim is a step of this, and so many times the floor's usual one

# How the tray's edges correlate with the profile's, from 0 to 1.
_UNMOVED = 0.9  # edges that match this well in place are not tried elsewhere
_NO_MATCH = 0.35  # another view altogether
_BETTER_MATCH = 0.05  # more than chance gives to stripes and grain
_NUDGE, _REACH = 0.7, 3  # in die edges: a tray that is pushed less hasn't moved, and none is sought further

# An arm and its shadow leave more than this share of the strong edges as they were, and a new view fewer.
_AS_BEFORE, _STRONG_EDGE, _SAME_EDGE = 0.6, 0.05, 0.3
_FEWEST_EDGES = 4 * DIE_PIXELS**2  # pixels. A bare table has too few to tell

# Radii of discs that stand for dice, in die edges: the body alone, with its corners, and with its shadow.
_BODY, _WITH_CORNERS, _WITH_SHADOW = 0.5, 0.8, 1.0
# How far the floor may differ from what lies between the dice, in logs.
_FLOOR_TINT, _FLOOR_TINT_GROWTH, _FLOOR_BRIGHTNESS = 0.07, 0.3, 0.6
_FLOOR_PERCENTILES = (1, 99)  # crumbs don't count


def logs_of(tones: Array) -> Array:
    """Return the logs of tones from 0 to 255. In them, a change of light is the same step everywhere."""
    return np.asarray(np.log(tones + np.float32(_NOISE_FLOOR)), np.float32)


_LOGS = logs_of(np.arange(256))
_MEAN = np.full((1, 3), 1 / 3, np.float32)
_SLIGHT, _COARSE = np.full(3, 1 / 3, np.float32), np.full(9, 1 / 9, np.float32)
_FINE = cv2.getGaussianKernel(7, 1, cv2.CV_32F)


class TrayDifference:
    """How a picture differs from the empty tray. The maps have the small picture's size.

    `gain` is the light now, against the profile's. `strength` is the other change, in log brightness.
    """

    def __init__(self, tray: EmptyTray, pyramid: Pyramid) -> None:
        self._tray, self._picture = tray, pyramid.picture
        self._small = small = pyramid.shrunk(*tray.empty.shape[1::-1])
        self.gain = _gain(_tones(small[::_SPARSE, ::_SPARSE]), tray.samples)
        self._now = cv2.LUT(small, _LOGS)
        self._difference = self.difference_from(tray.empty)
        _, green, red = self._planes = cv2.split(self._difference)
        self.strength = np.maximum(abs(green), abs(red))  # blue is the noisiest

    @cached_property
    def edges(self) -> Array:
        """The picture's edges, to compare with the empty tray's."""
        return _edges(self._now)

    def difference_from(self, empty: Array) -> Array:
        """Return how much brighter each colour is than in an empty tray under the same light, in logs."""
        return np.asarray(self._now - cv2.LUT(cv2.transform(empty, np.diag(self.gain)), _LOGS))

    def at(self, centre: complex) -> float:
        """Return how much has changed around a place. What was there in the empty tray is no die."""
        place = (centre + (0.5 + 0.5j)) * self.strength.shape[1] / self._picture.shape[1]
        x, y = max(0, int(place.real)), max(0, int(place.imag))
        half = DIE_PIXELS // 2
        around = self.strength[max(0, y - half) : y + half + 1, max(0, x - half) : x + half + 1]
        return float(around.max(initial=0))

    def is_new_in_tray(self, centre: complex) -> bool:
        """Whether something has been put on the tray's floor at this place."""
        place = centre * self.strength.shape[1] / self._picture.shape[1]
        x, y = (max(0, int(each)) for each in (place.real, place.imag))
        return bool(self._tray.floor[y : y + 1, x : x + 1].any()) and self.at(centre) > _FAINTEST_DIE

    @cached_property
    def solid(self) -> Array:
        """Marks what lies in the tray and is lighter or more coloured than a shadow."""
        most, least = _extremes(*self._planes)
        is_solid = (most > _LIGHTER) | (most - least > _SOLID_TINT - _SOLID_TINT_GROWTH * most)
        return np.asarray(is_solid & self._tray.surroundings)

    def free_of(self, faces: Sequence[Face], radius: float = _WITH_CORNERS) -> Array:
        """Mark all but these dice."""
        return 1 - _footprints(self._small, self._picture, faces, radius)

    def places(self) -> Array:
        """Mark where something may have been put into the tray, or on its rim."""
        changed = cv2.boxFilter((self.strength > _FAINTEST_DIE).view(np.uint8), -1, (3, 3), normalize=False)
        return np.asarray((changed > _MORE_THAN_A_SPECK) & self._tray.surroundings)

    def has_more_than(self, faces: Sequence[Face]) -> bool:
        """Whether anything but these dice has changed enough to be another."""
        free = self.free_of(faces, _WITH_SHADOW)
        return bool((cv2.blur(self.strength, (3, 3)) * free).max() > _FAINTEST_DIE)

    def beside(self, faces: Sequence[Face], hidden: Array | None = None) -> FloorChange:
        """Tell what has changed apart from these dice, and from what a mask says is `hidden`."""
        free = self._in_sight(faces, hidden)
        most, least = _extremes(*cv2.split(_smoothed(self._difference, _SLIGHT)))
        differs = np.maximum(most, -least) > _DIFFERS
        recoloured = most - least > _SHADOW_TINT + _SHADOW_TINT_GROWTH / 2 * abs(most + least)
        floor = free & self._tray.floor
        moved = _moved(self.edges * free, self._tray.edges * free)
        is_another = np.count_nonzero(differs) > _MOST_DIFFERS * differs.size
        return FloorChange(moved, bool(is_another), differs & floor, recoloured & floor)

    def is_as_before(self, faces: Sequence[Face], hidden: Array) -> bool:
        """Whether the empty tray's strong edges are still exactly in place, beside these dice and a mask."""
        now, then = self.edges, self._tray.edges
        strong = (abs(then) > _STRONG_EDGE) & (self._in_sight(faces, hidden) > 0)
        in_place = strong & (abs(now - then) < _SAME_EDGE * abs(then))
        count = np.count_nonzero(strong)
        return bool(count < _FEWEST_EDGES or np.count_nonzero(in_place) > _AS_BEFORE * count)

    def _in_sight(self, faces: Sequence[Face], hidden: Array | None) -> Array:
        free = self.free_of(faces, _WITH_SHADOW)
        return free if hidden is None else free & (1 - _grown(hidden.astype(np.uint8), DIE_PIXELS // 2))


@dataclass(frozen=True, eq=False)
class FloorChange:
    """What has changed apart from the dice: whether the tray has moved, and where its floor differs."""

    moved: bool
    is_another: bool  # table or light: more has changed than an arm and its shadow would
    differs: Array  # in any way, shadows included
    recoloured: Array  # in a way that no shadow explains

    def within_border(self) -> FloorChange:
        """Leave out the picture's border. A table like the floor passes for it, and hands rest there."""
        rows, columns = (round(_BORDER * side) for side in self.differs.shape)
        within = np.zeros(self.differs.shape, np.uint8)
        within[rows:-rows, columns:-columns] = 1
        return FloorChange(self.moved, self.is_another, self.differs & within, self.recoloured & within)


def _extremes(blue: Array, green: Array, red: Array) -> tuple[Array, Array]:
    return np.maximum(np.maximum(blue, green), red), np.minimum(np.minimum(blue, green), red)


def _tones(picture: Array) -> Array:
    """Return a row for each colour. numpy is slow along an axis of three."""
    return picture.transpose(2, 0, 1).astype(np.float32, order="C").reshape(3, -1) + _GAIN_FLOOR


def _gain(now: Array, then: Array) -> Array:
    """Take the medians of brightness and tint apart, or a shadow over half the tray would seem coloured."""
    ratios = now / then
    level = ratios.sum(0)
    middle = len(level) // 2
    traits = np.concatenate([ratios / level, level[None]])
    traits.partition(middle)
    return np.asarray(traits[:3, middle] * traits[3, middle], float)


class EmptyTray:
    """A small picture of the empty tray, and its floor's outline as shares of the width and height.

    The maps have the small picture's size. They are made at once, so that no reading has to wait for them.
    """

    def __init__(self, empty: Array, outline: Array) -> None:
        self.empty, self.outline = empty, outline
        self.floor: Array = np.zeros(empty.shape[:2], np.uint8)
        corners = (outline * np.subtract(empty.shape[1::-1], 1)).round().astype(np.int32)
        cv2.fillConvexPoly(self.floor, corners, (1,))
        self.surroundings = _grown(self.floor, DIE_PIXELS + 1)  # as far as a die's top face may stand out
        self.whole = _grown(self.floor, 2 * DIE_PIXELS)  # with the rim
        self.samples = _tones(empty[::_SPARSE, ::_SPARSE])
        self.edges = _edges(cv2.LUT(empty, _LOGS))
        self.landmarks: Array = self.edges * self.whole  # the edges that move with the tray
        self.has_edges = _has_edges(self.landmarks)  # a bare table has nothing to show its place by

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, EmptyTray):
            return NotImplemented
        return np.array_equal(self.empty, other.empty) and np.array_equal(self.outline, other.outline)

    def box(self, picture: Array, margin: float) -> tuple[slice, slice]:
        """Return the rows and columns that show the floor, with a margin in pixels."""
        corners = self.outline * picture.shape[1::-1]
        (left, top), (right, bottom) = (corners.min(0) - margin).clip(0), corners.max(0) + margin
        return slice(int(top), int(bottom) + 1), slice(int(left), int(right) + 1)

    def holds(self, picture: Array, face: Face) -> bool:
        """Whether a die is in the tray. The rim hides some floor, and a top face stands out beyond it."""
        corners = (self.outline * picture.shape[1::-1]).astype(np.float32)
        beyond = -cv2.pointPolygonTest(corners, (face.centre.real, face.centre.imag), True)
        return beyond < _STANDS_OUT * face.size

    def shuts_out(self, picture: Array, face: Face) -> bool:
        """Whether a rim parts a die from the floor. The outline alone may have missed a part of the tray."""
        logs = cv2.LUT(self.empty, _LOGS)
        steps = cv2.morphologyEx(logs, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)).max(2)
        usual = np.median(steps[self.floor > 0])
        level = (steps < _RIM_STEP + _RIM_OVER_PATTERN * usual).astype(np.uint8)
        regions = cv2.connectedComponents(level, connectivity=4)[1]
        floor = np.bincount(regions[(self.floor & level) > 0], minlength=1).argmax()
        return not (regions[_footprints(self.empty, picture, [face], _WITH_CORNERS) > 0] == floor).any()


def _grown(mask: Array, pixels: int) -> Array:
    return np.asarray(cv2.dilate(mask, np.ones((2 * pixels + 1,) * 2, np.uint8)))


def _footprints(small: Array, picture: Array, faces: Sequence[Face], radius: float) -> Array:
    """Mark the dice of a picture in a smaller one, as discs with a radius in die edges."""
    mask, zoom = np.zeros(small.shape[:2], np.uint8), small.shape[1] / picture.shape[1]
    for face in faces:
        middle = face.middle * zoom
        cv2.circle(mask, (int(middle.real), int(middle.imag)), math.ceil(face.size * zoom * radius), (1,), -1)
    return mask


def _edges(logs: Array) -> Array:
    level = cv2.transform(logs, _MEAN)
    band_pass = _smoothed(level, _FINE) - _smoothed(level, _COARSE)
    return np.asarray(np.minimum(np.maximum(band_pass, -_STRONGEST_EDGE), _STRONGEST_EDGE))


def _smoothed(picture: Array, kernel: Array) -> Array:
    return cv2.sepFilter2D(picture, -1, kernel, kernel)


def _has_edges(edges: Array) -> bool:
    return bool(np.vdot(edges, edges) >= _FAINTEST_EDGES**2 * edges.size)


def _moved(now: Array, then: Array) -> bool:
    """The tray has moved if its edges match better elsewhere, or nowhere. A bare table can't tell."""
    best_possible = math.sqrt(np.vdot(now, now) * np.vdot(then, then)) + 1e-6
    if not _has_edges(then) or np.vdot(now, then) > _UNMOVED * best_possible:
        return False
    reach, nudge = _REACH * DIE_PIXELS, round(_NUDGE * DIE_PIXELS)
    matches = cv2.matchTemplate(np.pad(now, reach), then, cv2.TM_CCORR) / best_possible
    in_place = matches[reach - nudge : reach + nudge + 1, reach - nudge : reach + nudge + 1].max()
    return bool(in_place < _NO_MATCH or matches.max() > in_place + _BETTER_MATCH)


def learn_tray(picture: Array, faces: Sequence[Face], empty: Array | None) -> EmptyTray:
    """Learn the tray from the dice on it. With no picture of it empty, the dice are painted out."""
    zoom = DIE_PIXELS / float(np.median([face.size for face in faces]))
    size = [max(16, round(side * zoom)) for side in picture.shape[1::-1]]
    small = shrink(picture, *size)
    if empty is None:
        # Beside the rim its colour is smeared in, so each patch must stay smaller than a hand.
        bare = cv2.inpaint(small, _footprints(small, picture, faces, _WITH_CORNERS), 3, cv2.INPAINT_TELEA)
    else:  # under the light in which the colours are learnt
        bare = shrink(empty, *size)
        bare = cv2.transform(bare, np.diag(_gain(_tones(small), _tones(bare))))
    return EmptyTray(bare, _outline(bare, _footprints(small, picture, faces, _BODY)))


def _outline(bare: Array, dice: Array) -> Array:
    """Grow the floor from between the dice, over all that has its colours in light or in shade.

    Too large an outline costs a little time, too small a one costs questions. So this is generous.
    """
    between = np.zeros_like(dice)
    cv2.fillConvexPoly(between, cv2.convexHull(np.argwhere(dice)[:, ::-1].astype(np.int32)), (1,))
    logs = cv2.blur(cv2.LUT(bare, _LOGS), (3, 3))
    level = logs.mean(2, keepdims=True)
    traits = np.dstack([logs - level, level])  # three tints and the brightness
    least, most = np.percentile(traits[between > 0], _FLOOR_PERCENTILES, axis=0)
    shade = (least[3] - level).clip(0)
    tint_slack = _FLOOR_TINT + _FLOOR_TINT_GROWTH * shade
    slack = np.dstack([tint_slack, tint_slack, tint_slack, np.full_like(level, _FLOOR_BRIGHTNESS)])
    alike = ((traits > least - slack) & (traits < most + slack)).all(2).astype(np.uint8)
    regions = cv2.connectedComponents(alike | between, connectivity=4)[1]
    floor = np.argwhere(regions == regions[between > 0][0])[:, ::-1].astype(np.int32)
    corners = cv2.approxPolyDP(cv2.convexHull(floor), 0.7, True).reshape(-1, 2)
    return np.asarray(((corners + 0.5) / bare.shape[1::-1]).round(4))
