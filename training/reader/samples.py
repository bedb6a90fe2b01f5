"""Cuts training samples out of the rendered scenes, differently every time."""

import math
from pathlib import Path

import cv2
import numpy as np

from training.reader.generate import SIDE
from training.reader.processing import processed
from training.reader.textures import log_uniform
from training.reader.tracer import Array, Random
from vision import networks
from vision.networks import DETECTOR_EDGE, DETECTOR_EDGES, STRIDE

PATCH = 96
# Beyond this slant a side can look like the top. Then the top is the face further up in the picture.
_UPRIGHT_FROM = 38


def sizes_of(axes: Array) -> Array:
    """Return the edges of the squares that have these faces' areas."""
    return np.asarray(np.sqrt(np.abs(np.linalg.det(axes))))


def turned(angle: float) -> Array:
    """Return the matrix that turns column vectors."""
    return np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])


def steep_lean(die: Array) -> Array | None:
    """Return the way in which a die's sides show, if only that tells its top from them."""
    return die["lean"] if die["slant"] > _UPRIGHT_FROM and not die["cocked"] else None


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
        self.grain = rng.standard_normal((512, 512, 3), np.float32)

    def dice(self) -> list[tuple[Array, Array]]:
        """Return each die that can be seen, with its picture."""
        return [(picture, die) for picture, dice, _ in self.scenes for die in dice[dice["visible"] > 0.4]]

    def warp(self, zoom: float, down: Array | None) -> Array:
        """Draw a mirroring, the squeeze of non-square pixels, and a turn that has `down` below, if given."""
        rng = self.rng
        angle = rng.uniform(0, 6.28) if down is None else math.atan2(*down) + rng.normal(0, 0.4)
        squeeze = log_uniform(rng, 0.72, 1.38) if rng.random() < 0.15 else 1
        mirror = -1 if rng.random() < 0.5 else 1
        return np.asarray(np.diag([mirror * zoom * squeeze, zoom / squeeze]) @ turned(angle))

    def cut(self, picture: Array, warp: Array, centre: Array, side: int, border: int) -> Array:
        """Return a warped square around a centre."""
        matrix = np.hstack([warp, ((side - 1) / 2 - warp @ centre)[:, None]])
        return cv2.warpAffine(picture, matrix, (side, side), flags=cv2.INTER_LINEAR, borderMode=border)

    def augment(self, picture: Array) -> Array:
        """Return a picture as another camera would show it in another light."""
        rng = self.rng
        if rng.random() < 0.15:
            picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.4, 1))
        elif rng.random() < 0.05:  # a shaken camera
            picture = cv2.blur(picture, rng.permutation([1, 3]).tolist())
        saturation = rng.uniform(0.5, 1.3)
        mixing = saturation * np.eye(3) + (1 - saturation) / 3
        if rng.random() < 0.35:
            mixing = mixing[rng.permutation(3)]
        gain = log_uniform(rng, 0.65, 1.3) * np.exp(rng.normal(0, 0.06, (3, 1)))
        picture = cv2.transform(picture, np.hstack([mixing * gain, np.full((3, 1), rng.uniform(-15, 25))]))
        if rng.random() < 0.25:
            x, y = rng.integers(400, size=2)
            grain = self.grain[y : y + len(picture), x : x + len(picture)]
            picture = cv2.addWeighted(picture, 1, grain, log_uniform(rng, 1, 7), 0, dtype=cv2.CV_8U)
        return processed(rng, picture)

    def patch(self) -> tuple[Array, Array, Array]:
        """Return a picture for the detector, its three target maps, and how much each cell counts."""
        rng = self.rng
        picture, dice, hand = self.scenes[rng.integers(len(self.scenes))]
        sizes = sizes_of(dice["axes"])
        wanted = log_uniform(rng, *DETECTOR_EDGES) if rng.random() < 0.9 else log_uniform(rng, 30, 110)
        zoom = wanted / (sizes.mean() if len(dice) else 32)
        warp = self.warp(zoom, steep_lean(dice[0]) if len(dice) else None)
        centre = SIDE / 2 + rng.uniform(-1, 1, 2) * max(20, SIDE / 2 - PATCH / 2 / zoom)
        if zoom < 0.75:
            picture = cv2.GaussianBlur(picture, (5, 5), rng.uniform(0.25, 0.42) / zoom)
        patch = self.augment(self.cut(picture, warp, centre, PATCH, cv2.BORDER_CONSTANT))
        cells = PATCH // STRIDE
        target, weight = np.zeros((3, cells, cells), np.float32), np.ones((cells, cells), np.float32)
        target[networks.HAND] = self.cut(hand, warp, (centre - 2) / 4, cells, cv2.BORDER_CONSTANT) / 255
        if len(dice):
            spots = ((dice["at"] - centre) @ warp.T / STRIDE + (cells - 1) / 2).astype(np.float32)
            sizes, steps = sizes * zoom, np.arange(cells, dtype=np.float32)
            away = (steps - spots[:, 0, None, None]) ** 2 + (steps[:, None] - spots[:, 1, None, None]) ** 2
            bumps = np.exp(-away / (2 * (0.45 + sizes[:, None, None] / 60) ** 2))
            plain = (dice["visible"] > 0.6) & (sizes < DETECTOR_EDGES[1] * 1.15)
            target[networks.SCORE] = (bumps * plain[:, None, None]).max(0)
            target[networks.LOG_SIZE] = np.log(sizes / DETECTOR_EDGE)[bumps.argmax(0)]
            unclear = ~plain & (dice["visible"] > 0) & (sizes < 45)
            weight = 1 - (4 * bumps * unclear[:, None, None]).max(0).clip(0, 1)
        return patch, target, weight
