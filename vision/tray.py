"""The tray as it was set up, and how a later picture differs: light, a moved camera, something in the way."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.faces import Face
from vision.networks import Array
from vision.pyramid import Pyramid, shrink

DIE_PIXELS = 6  # a die's edge in the small picture of the empty tray
_NUDGE = 0.7  # in die edges: a tray that is pushed less far than this hasn't moved
_UNMOVED = 0.9  # edges that match this well in place are not tried elsewhere
_FAINTEST = 0.12  # in log brightness. A fainter die is found only when it is missed
_FAINTEST_EDGES = 0.008  # likewise, on average. Noise alone has about this much
_LOGS = np.log(np.arange(256) + 12).astype(np.float32)


class Change:
    """How a picture differs from the empty tray. The maps have the small picture's size.

    `gain` is the light now, against the set-up's. `strength` is the other change, in log brightness.
    """

    def __init__(self, tray: Tray, pyramid: Pyramid) -> None:
        self._tray, self._picture = tray, pyramid.picture
        self._small = small = pyramid.shrunk(*tray.empty.shape[1::-1])
        self.gain = _gain(small[::3, ::3], tray.empty[::3, ::3])
        self._now = cv2.LUT(small, _LOGS)
        self.edges = _edges(self._now)
        self._unlike = self.unlike(tray.empty)
        self.strength = cv2.max(*cv2.split(abs(self._unlike))[1:])  # blue is the noisiest

    def unlike(self, empty: Array) -> Array:
        """Return how much brighter each colour is than in an empty tray under the same light, in logs."""
        return np.asarray(self._now - cv2.LUT(cv2.transform(empty, np.diag(self.gain)), _LOGS))

    def at(self, face: Face) -> float:
        """Return how much has changed where a face is. What was there in the empty tray is no die."""
        place = (face.centre + (0.5 + 0.5j)) * self.strength.shape[1] / self._picture.shape[1]
        x, y = max(0, int(place.real)), max(0, int(place.imag))
        return float(self.strength[max(0, y - 3) : y + 4, max(0, x - 3) : x + 4].max(initial=0))

    def places(self) -> Array:
        """Mark where something may have been put into the tray, or on its rim."""
        changed = cv2.threshold(self.strength, _FAINTEST, 1, cv2.THRESH_BINARY)[1]
        return np.asarray((cv2.blur(changed, (3, 3)) > 0.3) & self._tray.surroundings, np.uint8)

    def beside(self, faces: Sequence[Face]) -> Beside:
        """Tell what has changed apart from these dice."""
        free = 1 - footprints(self._small, self._picture, faces, 1.0)
        blue, green, red = cv2.split(cv2.blur(self._unlike, (3, 3)))
        most, least = cv2.max(cv2.max(blue, green), red), cv2.min(cv2.min(blue, green), red)
        differs, recoloured = cv2.max(most, -least) > 0.1, most - least > 0.3 + 0.225 * abs(most + least)
        floor = free & self._tray.floor
        moved = _moved(self.edges * free, self._tray.edges * free)
        return Beside(moved, differs & floor, recoloured & floor)


@dataclass(frozen=True, eq=False)
class Beside:
    """Whether the tray has moved, and where its free floor is unlike the empty one."""

    moved: bool
    differs: Array  # in any way, shadows included
    recoloured: Array  # in a way that no shadow explains


def _gain(now: Array, then: Array) -> Array:
    """Take the medians of brightness and tint apart, or a shadow over half the tray would seem coloured."""
    ratios = ((now + np.float32(2)) / (then + np.float32(2))).reshape(-1, 3).T
    level = ratios.sum(0)
    middle = len(level) // 2
    medians = np.partition(np.vstack([ratios / level, level]), middle)[:, middle]
    return np.asarray(medians[:3] * medians[3], float)


class Tray:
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
        self.edges = _edges(cv2.LUT(empty, _LOGS))
        self.landmarks: Array = self.edges * self.whole  # the edges that move with the tray
        self.has_edges = _has_edges(self.landmarks)  # a bare table has nothing to show its place by

    def __eq__(self, other: object) -> bool:
        same = isinstance(other, Tray) and np.array_equal(self.empty, other.empty)
        return same and isinstance(other, Tray) and np.array_equal(self.outline, other.outline)

    def box(self, picture: Array, margin: float) -> tuple[slice, slice]:
        """Return the rows and columns that show the floor, with a margin in pixels."""
        corners = self.outline * picture.shape[1::-1]
        (left, top), (right, bottom) = (corners.min(0) - margin).clip(0), corners.max(0) + margin
        return slice(int(top), int(bottom) + 1), slice(int(left), int(right) + 1)

    def holds(self, picture: Array, face: Face) -> bool:
        """Whether a die is in the tray. The rim hides some floor, and a top face stands out beyond it."""
        corners = (self.outline * picture.shape[1::-1]).astype(np.float32)
        return cv2.pointPolygonTest(corners, (face.centre.real, face.centre.imag), True) > -0.9 * face.size


def _grown(mask: Array, pixels: int) -> Array:
    return np.asarray(cv2.dilate(mask, np.ones((2 * pixels + 1,) * 2, np.uint8)))


def footprints(small: Array, picture: Array, faces: Sequence[Face], radius: float) -> Array:
    """Mark the dice of a picture in a smaller one, as discs with a radius in die edges."""
    mask, zoom = np.zeros(small.shape[:2], np.uint8), small.shape[1] / picture.shape[1]
    for face in faces:
        middle = (face.centre + face.lean * face.size / 2) * zoom
        cv2.circle(mask, (int(middle.real), int(middle.imag)), math.ceil(face.size * zoom * radius), (1,), -1)
    return mask


def _edges(logs: Array) -> Array:
    level = cv2.transform(logs, np.full((1, 3), 1 / 3))
    return np.asarray((cv2.GaussianBlur(level, (7, 7), 1) - cv2.blur(level, (9, 9))).clip(-0.15, 0.15))


def _has_edges(edges: Array) -> bool:
    return cv2.norm(edges) >= _FAINTEST_EDGES * math.sqrt(edges.size)


def _moved(now: Array, then: Array) -> bool:
    """The tray has moved if its edges match better elsewhere, or nowhere. A bare table can't tell."""
    best_possible = cv2.norm(now) * cv2.norm(then) + 1e-6
    if not _has_edges(then) or np.vdot(now, then) > _UNMOVED * best_possible:
        return False
    reach, nudge = 3 * DIE_PIXELS, round(_NUDGE * DIE_PIXELS)
    matches = cv2.matchTemplate(np.pad(now, reach), then, cv2.TM_CCORR) / best_possible
    in_place = matches[reach - nudge : reach + nudge + 1, reach - nudge : reach + nudge + 1].max()
    return bool(in_place < 0.35 or matches.max() > in_place + 0.05)


def learn_tray(picture: Array, faces: Sequence[Face], empty: Array | None) -> Tray:
    """Learn the tray from the dice on it. With no picture of it empty, the dice are painted out."""
    zoom = DIE_PIXELS / float(np.median([face.size for face in faces]))
    size = [max(16, round(side * zoom)) for side in picture.shape[1::-1]]
    small = shrink(picture, *size)
    if empty is None:
        # Beside the rim its colour is smeared in, so each patch must stay smaller than a hand.
        bare = cv2.inpaint(small, footprints(small, picture, faces, 0.8), 3, cv2.INPAINT_TELEA)
    else:  # under the light in which the colours are learnt
        bare = shrink(empty, *size)
        bare = cv2.transform(bare, np.diag(_gain(small, bare)))
    return Tray(bare, _outline(bare, footprints(small, picture, faces, 0.5)))


def _outline(bare: Array, dice: Array) -> Array:
    """Grow the floor from between the dice, over all that has its colours in light or in shade.

    Too large an outline costs a little time, too small a one costs questions. So this is generous.
    """
    between = np.zeros_like(dice)
    cv2.fillConvexPoly(between, cv2.convexHull(np.argwhere(dice)[:, ::-1].astype(np.int32)), (1,))
    logs = cv2.blur(cv2.LUT(bare, _LOGS), (3, 3))
    level = logs.mean(2, keepdims=True)
    traits = np.concatenate([logs - level, level], axis=2)
    least, most = np.percentile(traits[between > 0], (1, 99), axis=0)
    shade = (least[3] - level).clip(0)
    slack = np.concatenate([np.repeat(0.07 + 0.3 * shade, 3, axis=2), np.full_like(level, 0.6)], axis=2)
    alike = ((traits > least - slack) & (traits < most + slack)).all(2).astype(np.uint8)
    regions = cv2.connectedComponents(alike | between, connectivity=4)[1]
    floor = np.argwhere(regions == regions[between > 0][0])[:, ::-1].astype(np.int32)
    corners = cv2.approxPolyDP(cv2.convexHull(floor), 0.7, True).reshape(-1, 2)
    return np.asarray(((corners + 0.5) / bare.shape[1::-1]).round(4))
