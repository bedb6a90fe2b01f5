"""Cuts training samples out of the rendered scenes, differently every time."""

import math
from pathlib import Path

import cv2
import numpy as np

from training.reader.generate import SIDE
from training.reader.textures import spread
from training.reader.tracer import Array, Random
from vision import networks
from vision.networks import CROP, CROP_EDGE, FINDER_EDGE, FINDER_EDGES, STRIDE

PATCH = 96
# Beyond this slant a side can look like the top. Then the top is the face further up in the picture.
_UPRIGHT_FROM = 38


def _sizes(axes: Array) -> Array:
    return np.asarray(np.sqrt(np.abs(axes[..., 0, 0] * axes[..., 1, 1] - axes[..., 0, 1] * axes[..., 1, 0])))


def _turned(angle: float) -> Array:
    return np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])


class Scenes:
    """Every batch of scenes in a folder."""

    def __init__(self, folder: Path, rng: Random) -> None:
        self.rng = rng
        self.scenes: list[tuple[Array, Array, Array]] = []
        for path in sorted(folder.glob("*.labels.npy")):
            labels, hands = np.load(path), np.load(str(path).replace(".labels.", ".hands."))
            pictures = np.asarray(np.load(str(path).replace(".labels.", ".pictures."), mmap_mode="r"))
            starts = np.searchsorted(labels["scene"], np.arange(1, len(pictures)))
            self.scenes += zip(pictures, np.split(labels, starts), hands, strict=True)
        self.dice = [
            (n, k)
            for n, (_, dice, _) in enumerate(self.scenes)
            for k in np.flatnonzero(dice["visible"] > 0.4)
        ]
        for rare, more in (("stacked", 3), ("cocked", 1)):
            self.dice += [(n, k) for n, k in self.dice if self.scenes[n][1][rare][k]] * more
        self.grain = rng.standard_normal((512, 512, 3), np.float32)

    def _warp(self, zoom: float, die: Array | None) -> Array:
        """Draw a turn, a mirroring, and the squeeze of non-square pixels."""
        rng = self.rng
        angle = rng.uniform(0, 6.28)
        if die is not None and die["slant"] > _UPRIGHT_FROM and not die["cocked"]:
            angle = math.atan2(*die["lean"]) + rng.normal(0, 0.4)
        squeeze = spread(rng, 0.72, 1.38) if rng.random() < 0.15 else 1
        return np.asarray(
            np.diag([zoom * squeeze * (1 - 2 * (rng.random() < 0.5)), zoom / squeeze]) @ _turned(angle)
        )

    def _cut(self, picture: Array, warp: Array, centre: Array, side: int, border: int) -> Array:
        matrix = np.hstack([warp, ((side - 1) / 2 - warp @ centre)[:, None]])
        return cv2.warpAffine(picture, matrix, (side, side), flags=cv2.INTER_LINEAR, borderMode=border)

    def _relight(self, picture: Array) -> Array:
        rng = self.rng
        if rng.random() < 0.15:
            picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.4, 1))
        elif rng.random() < 0.05:  # a shaken camera
            picture = cv2.blur(picture, rng.permutation([1, 3]).tolist())
        saturation = rng.uniform(0.5, 1.3)
        mixing = saturation * np.eye(3) + (1 - saturation) / 3
        if rng.random() < 0.35:
            mixing = mixing[rng.permutation(3)]
        gain = spread(rng, 0.65, 1.3) * np.exp(rng.normal(0, 0.06, (3, 1)))
        picture = cv2.transform(picture, np.hstack([mixing * gain, np.full((3, 1), rng.uniform(-15, 25))]))
        if rng.random() < 0.25:
            x, y = rng.integers(400, size=2)
            grain = self.grain[y : y + len(picture), x : x + len(picture)]
            picture = cv2.addWeighted(picture, 1, grain, spread(rng, 1, 7), 0, dtype=cv2.CV_8U)
        return picture

    def patch(self) -> tuple[Array, Array, Array]:
        """Return a picture for the finder, its three target maps, and how much each cell counts."""
        rng = self.rng
        picture, dice, hand = self.scenes[rng.integers(len(self.scenes))]
        sizes = _sizes(dice["axes"])
        wanted = spread(rng, *FINDER_EDGES) if rng.random() < 0.9 else spread(rng, 30, 110)
        zoom = wanted / (sizes.mean() if len(dice) else 32)
        warp = self._warp(zoom, dice[0] if len(dice) else None)
        centre = SIDE / 2 + rng.uniform(-1, 1, 2) * max(20, SIDE / 2 - PATCH / 2 / zoom)
        if zoom < 0.75:
            picture = cv2.GaussianBlur(picture, (5, 5), rng.uniform(0.25, 0.42) / zoom)
        patch = self._relight(self._cut(picture, warp, centre, PATCH, cv2.BORDER_CONSTANT))
        cells = PATCH // STRIDE
        target, weight = np.zeros((3, cells, cells), np.float32), np.ones((cells, cells), np.float32)
        target[networks.HAND] = self._cut(hand, warp, (centre - 2) / 4, cells, cv2.BORDER_CONSTANT) / 255
        if len(dice):
            spots = ((dice["at"] - centre) @ warp.T / STRIDE + (cells - 1) / 2).astype(np.float32)
            sizes, steps = sizes * zoom, np.arange(cells, dtype=np.float32)
            away = (steps - spots[:, 0, None, None]) ** 2 + (steps[:, None] - spots[:, 1, None, None]) ** 2
            bumps = np.exp(-away / (2 * (0.45 + sizes[:, None, None] / 60) ** 2))
            plain = (dice["visible"] > 0.6) & (sizes < FINDER_EDGES[1] * 1.15)
            target[networks.HEAT] = (bumps * plain[:, None, None]).max(0)
            target[networks.LOG_SIZE] = np.log(sizes / FINDER_EDGE)[bumps.argmax(0)]
            unclear = ~plain & (dice["visible"] > 0) & (sizes < 45)
            weight = 1 - (4 * bumps * unclear[:, None, None]).max(0).clip(0, 1)
        return patch, target, weight

    def crop(self, decoys: Array | None = None, well_aimed: bool = False) -> tuple[Array, Array]:
        """Return a crop for the judge and its verdict. `decoys` are places that fooled the finder.

        `well_aimed` is as with a profile, where few spots are far off or no die at all.
        """
        rng = self.rng
        target = np.zeros(networks.VERDICTS, np.float32)
        if rng.random() < (0.1 if well_aimed else 0.24):
            return self._relight(self._no_die(decoys)), target
        scene, index = self.dice[rng.integers(len(self.dice))]
        picture, die = self.scenes[scene][0], self.scenes[scene][1][index]
        size, care = float(_sizes(die["axes"])), (0.4, 1)[rng.random() < (0.15 if well_aimed else 0.5)]
        warp = self._warp(CROP_EDGE / size * math.exp(rng.normal(0, 0.15) * care), die)
        centre = die["at"] + rng.normal(0, 0.11, 2).clip(-0.22, 0.22) * size * care
        axes = warp @ die["axes"] / CROP_EDGE
        if axes[0, 0] * axes[1, 1] < axes[0, 1] * axes[1, 0]:
            axes = axes[:, ::-1]
        angle = math.atan2(axes[1, 0] - axes[0, 1], axes[0, 0] + axes[1, 1])
        stretch = axes @ _turned(-angle)
        target[:4] = 1, die["cocked"], die["stacked"], die["visible"] < 0.95
        target[networks.VALUES][int(die["value"]) - 1] = 1
        target[networks.CENTRE] = warp @ (die["at"] - centre) / CROP_EDGE
        target[networks.STRETCH] = stretch[0, 0] - 1, stretch[1, 1] - 1, stretch[0, 1]
        target[networks.TURN] = math.cos(4 * angle), math.sin(4 * angle)
        target[networks.LEAN] = warp @ die["lean"] / (CROP_EDGE * _sizes(axes))
        crop = self._cut(picture, warp, centre, CROP, cv2.BORDER_REPLICATE)
        if rng.random() < 0.1:
            crop = self._mottle(crop, (CROP - 1) / 2 + CROP_EDGE * target[networks.CENTRE], CROP_EDGE * axes)
        return self._relight(crop), target

    def _mottle(self, crop: Array, centre: Array, edges: Array) -> Array:
        """An uneven, glossy top mirrors a lamp in ragged blots. Pips are hollows, and mostly stay dark."""
        rng = self.rng
        corners = centre + np.array([(-1, -1), (-1, 1), (1, 1), (1, -1)]) @ edges.T * rng.uniform(0.36, 0.46)
        top = cv2.fillConvexPoly(np.zeros((CROP, CROP), np.uint8), corners.round().astype(np.int32), (1,))
        grids = (rng.standard_normal((cells, cells), np.float32) for cells in rng.integers((3, 10), (9, 26)))
        bumps = np.add(*(cv2.resize(grid, (CROP, CROP), interpolation=cv2.INTER_CUBIC) for grid in grids))
        unlike_body = (
            np.linalg.norm(crop - np.median(crop[top > 0], axis=0), axis=2) if top.any() else 0 * top
        )
        flat = (1.5 - 3 * unlike_body / (np.max(unlike_body * top) + 1)).clip(0, 1)
        blots = ((bumps - rng.uniform(0, 1.8)) * spread(rng, 1, 6)).clip(0, 1) * top * flat
        shine = cv2.GaussianBlur(blots, (3, 3), rng.uniform(0.3, 0.7))[..., None] * rng.uniform(0.4, 1)
        return np.asarray(crop + shine * (255 - crop), np.uint8)

    def _no_die(self, decoys: Array | None) -> Array:
        """Cut out ground, a side face, one big pip, or the place where dice meet."""
        rng = self.rng
        while True:
            picture, dice, _ = self.scenes[rng.integers(len(self.scenes))]
            centre, size, kind = rng.uniform(0, SIDE, 2), spread(rng, 12, 60), rng.random()
            if kind < 0.55 and decoys is not None:
                scene, x, y, size = decoys[rng.integers(len(decoys))]
                picture, dice, _ = self.scenes[int(scene)]
                centre, size = rng.normal((x, y), 0.05 * size), size * spread(rng, 0.85, 1.2)
            elif kind < 0.8 and len(dice):
                die = dice[rng.integers(len(dice))]
                size = float(_sizes(die["axes"]))
                centre, size = die["at"] + rng.normal(0, 0.45 * size, 2), size * spread(rng, 0.28, 2.2)
            if not is_at_a_die(dice, centre, size):
                return self._cut(
                    picture, self._warp(CROP_EDGE / size, None), centre, CROP, cv2.BORDER_REPLICATE
                )


def is_at_a_die(dice: Array, centre: Array, size: float) -> bool:
    """Whether a square is so near a top face, in place and size, that calling it a die is no fault."""
    sizes = _sizes(dice["axes"])
    near = np.hypot(*(dice["at"] - centre).T) < (0.42 + 0.4 * dice["cocked"]) * sizes
    return bool((near & (sizes < size * 1.8) & (sizes > size / 1.8) & (dice["visible"] > 0)).any())
