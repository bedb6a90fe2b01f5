"""Cuts the swatches that the colour estimator learns from: a top face, squared, with its edges and sides."""

import cmath

import cv2
import numpy as np

from training.reader.samples import Scenes
from training.reader.textures import log_uniform
from training.reader.tracer import Array
from vision import networks
from vision.pyramid import Pyramid, along


class Swatches:
    """A source of swatches. Tops that shine are drawn more often, since plain ones are soon learnt."""

    def __init__(self, scenes: Scenes) -> None:
        self.rng = scenes.rng
        self._dice = [(picture, die) for picture, die in scenes.dice() if die["visible"] > 0.85]
        self._shining = [(picture, die) for picture, die in self._dice if _shines(picture, die)]

    def any(self) -> tuple[Array, Array]:
        """Return a swatch, and the colours that its die would have without any shine."""
        rng = self.rng
        dice = self._shining if rng.random() < 0.35 else self._dice
        picture, die = dice[rng.integers(len(dice))]
        axes = die["axes"].T[rng.permutation(2)] * rng.choice([-1, 1], (2, 1))  # turned or mirrored
        first, second = complex(*axes[0]), complex(*axes[1])
        slip = rng.normal(0, log_uniform(rng, 0.015, 0.05), 6)
        centre, turn = complex(*die["at"]) + along((first, second), *slip[:2]), cmath.exp(complex(*slip[2:4]))
        edges = (
            first * turn * (1 + slip[4]) * networks.SWATCH_SPAN,
            second * turn * (1 + slip[5]) * networks.SWATCH_SPAN,
        )
        swatch, matt = Pyramid(picture).cut(centre, edges, networks.SWATCH), die["matt"]
        if rng.random() < 0.2:
            swatch = cv2.GaussianBlur(swatch, (3, 3), rng.uniform(0.4, 0.9))
        if rng.random() < 0.2:  # other hues, with the same red
            swatch, matt = swatch[..., [1, 0, 2]], matt[[1, 0, 2, 3]]
        gain = log_uniform(rng, 0.65, 1.3) * np.exp(rng.normal(0, 0.05, 3))
        if swatch.max() >= 250:  # what was cut off at white must stay so
            gain = gain / min(gain.min(), 1)
        return cv2.transform(swatch, np.diag(gain)), matt * gain[networks.TONE_CHANNELS]


def _shines(picture: Array, die: Array) -> bool:
    edges = complex(*die["axes"][:, 0]) * 0.7, complex(*die["axes"][:, 1]) * 0.7
    top = np.median(Pyramid(picture).cut(complex(*die["at"]), edges, 8), (0, 1)) / 255
    return bool(abs(np.log((top + 0.1) / (die["matt"][:3] + 0.1))).max() > 0.3)
