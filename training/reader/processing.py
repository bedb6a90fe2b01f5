"""What cheap cameras and phones do to a picture after the sensor. It is drawn anew for every sample."""

import cv2
import numpy as np

from training.reader.textures import log_uniform, noise
from training.reader.tracer import Array, Random

_LEVELS = np.linspace(0, 1, 256)


def processed(rng: Random, picture: Array) -> Array:
    """Return the picture after a few of these steps, or none."""
    for step, chance in _STEPS:
        if rng.random() < chance:
            picture = step(rng, picture)
    return picture


def _blotches(rng: Random, picture: Array) -> Array:
    """Coloured noise, as it is left by a camera's noise filter in dim light."""
    size = log_uniform(rng, 2, 7)
    blots = cv2.merge([noise(rng, picture.shape[:2], size) for _ in range(3)])
    return cv2.addWeighted(picture, 1, blots, log_uniform(rng, 1.5, 7), 0, dtype=cv2.CV_8U)


def _smeared_colour(rng: Random, picture: Array) -> Array:
    """Video keeps colour at a half or a quarter of the resolution."""
    light, *colour = cv2.split(cv2.cvtColor(picture, cv2.COLOR_BGR2YCrCb))
    smeared = [cv2.GaussianBlur(plane, (0, 0), rng.uniform(1, 2)) for plane in colour]
    return cv2.cvtColor(cv2.merge([light, *smeared]), cv2.COLOR_YCrCb2BGR)


def _denoised(rng: Random, picture: Array) -> Array:
    """Faint edges are wiped out with the noise."""
    return cv2.bilateralFilter(picture, 5, log_uniform(rng, 15, 60), 2)


def _sharpened(rng: Random, picture: Array) -> Array:
    """Edges get light and dark seams."""
    amount = rng.uniform(0.4, 1.8)
    blurred = cv2.GaussianBlur(picture, (0, 0), log_uniform(rng, 0.8, 2.2))
    return cv2.addWeighted(picture, 1 + amount, blurred, -amount, 0)


def _contrast(rng: Random, picture: Array) -> Array:
    """Shadows are crushed and lights flattened, or the shadows are lifted."""
    levels = _LEVELS ** log_uniform(rng, 0.6, 1.6)
    curve = levels + rng.uniform(0, 1) * (levels * levels * (3 - 2 * levels) - levels)
    return cv2.LUT(picture, (255 * curve).round().astype(np.uint8))


def _lens_shading(rng: Random, picture: Array) -> Array:
    """Corners are darker and of another tint, and so is the table near anything tall."""
    shade = rng.normal(0, log_uniform(rng, 0.08, 0.3), (3, 3, 1)) + rng.normal(0, 0.03, (3, 3, 3))
    gains = cv2.resize(np.exp(shade - shade.max() / 2, dtype=np.float32), picture.shape[1::-1])
    return cv2.multiply(picture, gains, dtype=cv2.CV_8U)


_STEPS = (
    (_lens_shading, 0.2),
    (_blotches, 0.08),
    (_denoised, 0.08),
    (_smeared_colour, 0.1),
    (_contrast, 0.2),
    (_sharpened, 0.12),
)
