"""Sets a table, throws dice on it, and labels what the camera sees."""

import math
from dataclasses import dataclass, field

import cv2
import numpy as np

from training.reader import textures, things
from training.reader.textures import Shape, log_uniform
from training.reader.tracer import STAGE, Array, Random, Table

# `axes` are the top face's two edges in pixels. `lean` runs from its centre to the bottom face's.
# `flat` is how a flat die would lean there, in edges. `matt` is its body and its pips' red, with no shine.
LABEL = np.dtype(
    [("at", "f4", 2), ("axes", "f4", (2, 2)), ("lean", "f4", 2), ("flat", "f4", 2), ("matt", "f4", 4)]
    + [(name, "f4") for name in ("scene", "value", "cocked", "stacked", "visible", "slant")]
)
_PIP_PLACES = np.array([(u, v) for u in (-0.27, 0, 0.27) for v in (-0.27, 0, 0.27)])


def set_table(rng: Random, shape: Shape, edge: float, eye: Array, pitch: float) -> Table:
    """Draw surfaces and lamps. The camera sees the origin in the middle, where a die has `edge` pixels."""
    stage = np.zeros((), STAGE)
    right, down, forward = np.diag([1, -1, -1]) @ things.turn(0, pitch)
    focal = edge * float((np.array([0, 0, 1]) - eye) @ forward)
    stage["eye"], stage["right"], stage["down"] = eye, right / focal, down / focal
    stage["corner"] = -eye / (-eye @ forward) - (right * shape[1] + down * shape[0]) / (2 * focal)
    stage["ambient"] = log_uniform(rng, 0.07, 1) * tint(rng, 0.15)
    stage["sheen"] = log_uniform(rng, 0.001, 0.04) * (rng.random() < 0.5)
    for n in range(rng.choice([1, 1, 2, 3])):
        height, around = math.radians(rng.uniform(22, 88)), rng.uniform(0, 6.28)
        lamp = stage["lamps"][n]
        lamp["at"] = (things.turn(1, -height) @ things.turn(2, around))[0] * log_uniform(rng, 16, 90)
        lamp["colour"] = tint(rng, 0.12) * (rng.uniform(0.1, 0.6) if n else rng.uniform(0.4, 1))
        lamp["size"] = log_uniform(rng, 0.02, 0.5)
    floor = textures.surface(rng, shape, edge)
    grain = (0.5 + 0.35 * textures.clouds(rng, shape, edge * log_uniform(rng, 0.15, 0.8))).clip(0, 1)
    return Table(stage, floor, floor, grain, textures.shutter(rng, shape, edge, 0.25))


def tint(rng: Random, strength: float) -> Array:
    """Draw a light's colour, mostly between cold and warm."""
    warmth = rng.normal(0, strength) * np.array([-1.2, 0, 0.8])
    return np.asarray(np.exp(warmth + rng.normal(0, strength / 4, 3)))


def add_tray(rng: Random, table: Table, centre: Array, half: Array, edge: float) -> None:
    """Put a rim around a part of the ground, and another surface outside it."""
    stage = table.stage
    stage["tray_x"], stage["tray_y"], stage["half_x"], stage["half_y"] = *centre, *half
    stage["corner_radius"], stage["rim_colour"] = log_uniform(rng, 0.1, 2.5), textures.any_paint(rng)
    stage["rim_width"], stage["rim_height"] = log_uniform(rng, 0.2, 1.2), rng.uniform(0.5, 1.5)
    stage["rim_round"] = stage["rim_width"] * rng.uniform(0.1, 0.5)
    table.surround = textures.surface(rng, table.grain.shape, edge)


@dataclass
class Throw:
    """Dice on a table. They touch each other and the rim, but don't overlap."""

    rng: Random
    table: Table
    dice: list[Array] = field(default_factory=list)
    squares: list[tuple[Array, float, float]] = field(default_factory=list)  # place, angle, half edge
    least_tilt: float = 20  # of a cocked die, in degrees

    def drop(self, die: Array, crowding: float, cocked: bool = False, border: float = 0.05) -> bool:
        """Try to find a die a free place: next to another, with the chance `crowding`."""
        rng, half = self.rng, float(die["half"][0])
        height, width = self.table.grain.shape
        for _ in range(30):
            angle, room = rng.uniform(0, 6.28), half * (1.12 if cocked else 1)
            place = self.table.under(*rng.uniform(border, 1 - border, 2) * (width, height))
            if self.squares and rng.random() < crowding:
                other = self.squares[rng.integers(len(self.squares))]
                heading = rng.uniform(0, 6.28)
                if cocked or rng.random() < 0.35:
                    angle = other[1] + rng.integers(4) * math.pi / 2 + rng.normal(0, 0.05)
                    heading = angle + math.pi + rng.normal(0, 0.15)
                distance = _clearance(heading, (angle, room), other[1:]) + 0.005 + rng.random() ** 4 * 0.4
                place = other[0] + distance * np.array([math.cos(heading), math.sin(heading)])
            place = self._inside(place, angle, room)
            if all(
                _apart(place - there, (angle, room), (turned, size)) for there, turned, size in self.squares
            ):
                tilt = math.radians(rng.uniform(self.least_tilt, 45)) if cocked else 0
                self.squares.append((place, angle, room))
                self.dice.append(things.lay(die, place, int(rng.integers(1, 7)), angle, tilt))
                return True
        return False

    def stack(self, die: Array) -> None:
        """Put a die on top of the last one."""
        below = self.dice[-1]
        place = below["at"][:2] + self.rng.uniform(-0.3, 0.3, 2)
        self.dice.append(things.lay(die, place, int(self.rng.integers(1, 7)), self.rng.uniform(0, 6.28)))
        self.dice[-1]["at"][2] += 2 * below["at"][2]

    def _inside(self, place: Array, angle: float, half: float) -> Array:
        stage = self.table.stage
        if not stage["rim_height"]:
            return place
        centre = np.array([stage["tray_x"], stage["tray_y"]])
        reach = half * (abs(math.cos(angle)) + abs(math.sin(angle)))
        room = np.array([stage["half_x"], stage["half_y"]]) - reach
        offset = np.clip(place - centre, -room, room)
        radius = max(float(stage["corner_radius"]) - half, 0.01)
        into_corner = np.maximum(abs(offset) - room + radius, 0)
        too_far = max(0, 1 - radius / (math.hypot(*into_corner) + 1e-6))
        return np.asarray(centre + offset - np.sign(offset) * into_corner * too_far)

    def labels(self, falling: Array, owner: Array) -> Array:
        """Describe each die's top face. Of a cocked die, that is the face most turned to the camera."""
        labels, project = np.zeros(len(self.dice), LABEL), self.table.project
        for n, (die, label) in enumerate(zip(self.dice, labels, strict=True)):
            normals = np.array(list(things.NORMALS.values())) @ die["axes"]
            view = self.table.stage["eye"] - die["at"]
            view /= np.linalg.norm(view)
            label["cocked"] = normals[:, 2].max() < 0.99
            face = int(np.argmax(normals @ view if label["cocked"] else normals[:, 2]))
            label["value"], edge = list(things.NORMALS)[face], 2 * die["half"][0]
            centre = die["at"] + normals[face] * edge / 2
            sides = die["axes"][np.abs(die["axes"] @ normals[face]) < 0.5] * edge
            label["at"] = project(centre)
            label["axes"] = (project(centre + sides / 2) - project(centre - sides / 2)).T
            label["lean"] = project(centre - normals[face] * edge) - label["at"]
            level = project(centre + edge * np.array([(1, 0, 0), (0, 1, 0), (0, 0, -1)])) - label["at"]
            label["flat"] = level[2] / math.sqrt(abs(np.linalg.det(level[:2])))
            label["stacked"] = die["at"][2] > edge * 1.05
            label["slant"] = math.degrees(math.acos(min(view[2], 1)))
            x, y = project(centre + _PIP_PLACES @ sides).round().astype(int).T
            seen = (x >= 0) & (y >= 0) & (x < owner.shape[1]) & (y < owner.shape[0])
            lit = falling[y[seen], x[seen]][owner[y[seen], x[seen]] == n]
            label["visible"] = len(lit) / len(x)
            if len(lit):
                label["matt"] = _albedos(die, int(label["value"])) * lit.mean(0)[[0, 1, 2, 2]]
        return labels


def _albedos(die: Array, value: int) -> Array:
    """Return the body's mean colour and the pips' red, as tracer.c mixes them."""
    body = (die["colour"] + (die["vein"] - die["colour"]) * die["marble"] / 2) * (1 - 0.45 * die["clear"])
    accented = value == 1 or (value == 4 and die["accent_four"])
    return np.append(body, die["accent" if accented else "pip"][2] * (1 - 0.5 * die["metal"]))


def _clearance(heading: float, first: tuple[float, float], second: tuple[float, float]) -> float:
    """Return how far apart two squares (angle, half edge) are when they touch along a heading."""
    spans = abs(math.cos(first[0] - second[0])) + abs(math.sin(first[0] - second[0]))
    return min(
        (own + other * math.pow(spans, 0.9))
        / max(abs(math.cos(heading - angle)), abs(math.sin(heading - angle)))
        for (angle, own), (_, other) in ((first, second), (second, first))
    )


def _apart(offset: Array, first: tuple[float, float], second: tuple[float, float]) -> bool:
    distance = math.hypot(*offset)
    return distance > 2.2 or distance >= _clearance(math.atan2(offset[1], offset[0]), first, second)


@dataclass(frozen=True)
class Sensor:
    """A lens, a sensor and a camera's processing."""

    blur: float
    noise: float
    gamma: float
    shoulder: float
    sharpening: float
    quality: int

    @classmethod
    def any(cls, rng: Random) -> "Sensor":
        """Draw a camera, from a good phone to a poor webcam."""
        sharpening = rng.uniform(0, 1.2) * (rng.random() < 0.4)
        blur, noise = log_uniform(rng, 0.25, 0.95), log_uniform(rng, 0.002, 0.025)
        gamma, shoulder, quality = rng.uniform(1.6, 2.4), rng.random() ** 2, int(rng.integers(60, 98))
        return cls(blur, noise, gamma, shoulder, sharpening, quality)

    def tones(self, light: Array) -> Array:
        """Return the tones that light would get, if none were cut off at white."""
        compressed = light * (1 + self.shoulder * 0.7) / (1 + self.shoulder * light)
        return np.asarray(compressed ** (1 / self.gamma))

    def develop(self, rng: Random, light: Array) -> Array:
        """Turn light into a picture."""
        light = cv2.GaussianBlur(np.maximum(light, 0), (0, 0), self.blur)
        noise = self.noise * rng.standard_normal(light.shape, np.float32)
        tones = np.minimum(self.tones(light + 1e-6), 1) + noise
        if self.sharpening:
            tones = tones + self.sharpening * (tones - cv2.GaussianBlur(tones, (0, 0), 1.3))
        picture = (tones * 255 + 0.5).clip(0, 255).astype(np.uint8)
        saved = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, self.quality])[1]
        return np.asarray(cv2.imdecode(saved, cv2.IMREAD_COLOR))


def brightness(table: Table) -> float:
    """Return the light on level ground in the middle, out of the shade."""
    lamps = table.stage["lamps"]
    slope = lamps["at"][:, 2] / (np.linalg.norm(lamps["at"], axis=1) + 1e-6)
    return float(table.stage["ambient"][1] + lamps["colour"][:, 1] @ slope)
