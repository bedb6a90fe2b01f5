"""Made-up surfaces: felt, wood, cloth, cork, print and worse. Many are meant to look a little like pips."""

import colorsys

import cv2
import numpy as np

from training.reader.tracer import Array, Random

Shape = tuple[int, int]


def log_uniform(rng: Random, least: float, most: float) -> float:
    """Draw a number whose logarithm is uniform."""
    return float(least * (most / least) ** rng.random())


def paint(hue: float, saturation: float, value: float) -> Array:
    """Return a colour as the share of light that it reflects."""
    return np.array(colorsys.hsv_to_rgb(hue % 1, saturation, value)[::-1], np.float32) ** 2.2 * 0.9 + 0.004


def any_paint(rng: Random) -> Array:
    """Draw a colour, with greys and browns as common as they are on tables."""
    kind = rng.random()
    if kind < 0.35:
        return paint(rng.random(), rng.uniform(0, 0.15), rng.uniform(0.08, 1))
    if kind < 0.6:
        return paint(rng.uniform(0.02, 0.12), rng.uniform(0.25, 0.8), rng.uniform(0.25, 0.9))
    return paint(rng.random(), rng.uniform(0.3, 0.95), rng.uniform(0.2, 0.9))


def noise(rng: Random, shape: Shape, across: float, down: float | None = None) -> Array:
    """Return smooth noise of about unit deviation, with features of the given size in pixels."""
    cells = (int(shape[0] / (down or across)) + 2, int(shape[1] / across) + 2)
    return cv2.resize(rng.standard_normal(cells, np.float32), shape[::-1], interpolation=cv2.INTER_CUBIC)


def clouds(rng: Random, shape: Shape, size: float) -> Array:
    """Return noise with detail at three sizes."""
    return np.asarray(sum(noise(rng, shape, max(1, size / 2.5**n)) * 0.55**n for n in range(3)))


def _axes(rng: Random, shape: Shape, bend: float) -> tuple[Array, Array]:
    y, x = np.indices(shape, np.float32)
    angle = rng.uniform(0, np.pi)
    c, s = float(np.cos(angle)), float(np.sin(angle))
    return c * x + s * y + bend * noise(rng, shape, 70), c * y - s * x + bend * noise(rng, shape, 70)


def _wood(rng: Random, shape: Shape, edge: float) -> Array:
    u, v = _axes(rng, shape, rng.uniform(0, 5))
    fibres = clouds(rng, (256, 256), log_uniform(rng, 3, 20))
    stretched = cv2.remap(fibres, u / log_uniform(rng, 4, 30), v, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT)
    return 0.5 + 0.25 * stretched


def _weave(rng: Random, shape: Shape, edge: float) -> Array:
    u, v = _axes(rng, shape, rng.uniform(0, 3))
    step = max(3.0, edge * log_uniform(rng, 0.08, 1.5)) / 6.28
    a, b = np.sin(u / step), np.sin(v / (step * rng.choice([1, 1, 0.6, 1.7]).item()))
    cloth = (a * b, a + b - rng.uniform(0, 1.4), a, np.maximum(a, b) - 0.8)[rng.integers(4)]
    contrast = log_uniform(rng, 0.4, 5)
    return np.asarray(0.5 + contrast * (cloth + rng.uniform(0, 0.6) * noise(rng, shape, step * 3)))


def _speckle(rng: Random, shape: Shape, edge: float) -> Array:
    contrast = log_uniform(rng, 0.2, 2)
    specks = clouds(rng, shape, edge * log_uniform(rng, 0.05, 0.8))
    return 0.5 + contrast * (specks - rng.uniform(0, 1.5))


def _embossed(rng: Random, shape: Shape, edge: float) -> Array:
    bumps = noise(rng, shape, max(2, edge * log_uniform(rng, 0.08, 0.6)))
    depth = log_uniform(rng, 0.2, 1)
    slopes = bumps - np.roll(bumps, 2, rng.integers(2))
    return np.asarray(0.4 + depth * slopes + 0.2 * bumps)


def _plain(rng: Random, shape: Shape, edge: float) -> Array:
    return 0.3 + 0.08 * clouds(rng, shape, edge * log_uniform(rng, 0.5, 4))


def _print_on(rng: Random, cloth: Array, edge: float) -> Array:
    """Scatter discs, rings, tiles, lines and lettering."""
    height, width = cloth.shape[:2]
    sheet = (np.sqrt(cloth.clip(0, 1)) * 255).astype(np.uint8)
    inks = [tuple((np.sqrt(any_paint(rng)) * 255).tolist()) for _ in range(rng.integers(1, 6))]
    kinds = rng.integers(5, size=rng.integers(1, 4))
    for _ in range(int(log_uniform(rng, 2, 70))):
        x, y = int(rng.integers(width)), int(rng.integers(height))
        size = int(edge * log_uniform(rng, 0.05, 1.2)) + 1
        ink, kind, pen = inks[rng.integers(len(inks))], rng.choice(kinds), int(rng.integers(1, 4))
        if kind < 2:
            cv2.circle(sheet, (x, y), size, ink, pen if kind else -1, cv2.LINE_AA)
        elif kind == 2:
            tile = cv2.boxPoints(((x, y), (size * 2, size * log_uniform(rng, 0.3, 8)), rng.uniform(0, 180)))
            cv2.fillConvexPoly(sheet, tile.astype(np.int32), ink, cv2.LINE_AA)
        elif kind == 3:
            end = int(rng.integers(width)), int(rng.integers(height))
            cv2.line(sheet, (x, y), end, ink, pen, cv2.LINE_AA)
        else:
            word = "".join(chr(c) for c in rng.integers(37, 123, rng.integers(1, 9)))
            cv2.putText(sheet, word, (x, y), int(rng.integers(5)), size / 30 + 0.3, ink, pen, cv2.LINE_AA)
    return np.asarray((sheet.astype(np.float32) / 255) ** 2)


def surface(rng: Random, shape: Shape, edge: float, printed: float = 0.25) -> Array:
    """Draw a surface for dice whose edge is so many pixels. `printed` is the chance of printed shapes."""
    kinds = (_plain, _plain, _wood, _wood, _weave, _speckle, _embossed)
    pattern = kinds[rng.integers(len(kinds))](rng, shape, edge).clip(0, 1)
    first = any_paint(rng)
    second = any_paint(rng) if rng.random() < 0.3 else first * log_uniform(rng, 0.25, 2)
    cloth: Array = (first + pattern[..., None] * (second - first)).astype(np.float32)
    if rng.random() < printed:
        cloth = _print_on(rng, cloth, edge)
    for _ in range(rng.choice([0, 0, 5, 40])):  # crumbs and dust
        x, y = int(rng.integers(shape[1])), int(rng.integers(shape[0]))
        cv2.circle(cloth, (x, y), int(rng.random() ** 3 * edge * 0.08), (rng.random() ** 3,) * 3, -1)
    fuzz = 1 + log_uniform(rng, 0.01, 0.25) * noise(rng, shape, log_uniform(rng, 1, 3))
    return np.asarray((cloth * fuzz[..., None]).clip(0.002, 0.95))


def shutter(rng: Random, shape: Shape, edge: float, chance: float) -> Array:
    """Draw the patches of sun and shade that things outside the picture cast."""
    if rng.random() >= chance:
        return np.ones(shape, np.float32)
    sharpness = log_uniform(rng, 0.5, 20)
    patches = noise(rng, shape, edge * log_uniform(rng, 2, 8))
    shade = 0.5 + sharpness * (patches + rng.uniform(-0.3, 0.8))
    return np.asarray(shade.clip(rng.uniform(0, 0.4), 1))
