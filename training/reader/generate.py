"""Render training scenes: `python -m training.reader.generate FOLDER --scenes N --seed S`."""

import argparse
import math
from pathlib import Path

import cv2
import numpy as np
from tqdm import trange

from training.reader import desks, scenes, things
from training.reader.textures import log_uniform, paint
from training.reader.tracer import Array, Random, Table

SIDE, GLARE = 256, 0.25


def _any_table(rng: Random, edge: float, glare: float) -> Table:
    """A scene is a small window of a wider view, so the camera need not point at it."""
    slant = math.radians(rng.uniform(0, 34) if rng.random() < 0.65 else rng.uniform(30, 50))
    around = rng.uniform(-3.14, 3.14) if slant < 0.66 else rng.normal(0, 0.4)
    eye = (things.turn(0, slant) @ things.turn(2, around))[2] * log_uniform(rng, 11, 45)
    pitch = rng.uniform(0, 1) * math.atan2(-eye[1], eye[2])
    table = scenes.set_table(rng, (SIDE, SIDE), edge, eye, pitch)
    if rng.random() < glare:  # a lamp that the top faces mirror
        mirrored = eye * (-1, -1, 1) * rng.uniform(1, 2)
        table.stage["lamps"][0]["at"] = mirrored + rng.normal(0, 0.2 * eye[2], 3) * (1, 1, 0)
    if rng.random() < 0.2:  # a room without a lamp near by: hardly any shadows
        table.stage["ambient"] *= 1 / table.stage["ambient"][1]
        table.stage["lamps"]["colour"] *= log_uniform(rng, 0.08, 0.6)
    if rng.random() < 0.25:
        table.floor = table.surround = _like_skin(rng, table.floor)
    if rng.random() < 0.35:
        half = rng.uniform(0.35, 0.7, 2) * SIDE / edge
        scenes.add_tray(rng, table, rng.uniform(-0.4, 0.4, 2) * half, half, edge)
    for _ in range(rng.choice([0, 0, 0, 1, 1, 2])):
        if table.stage["rim_height"]:
            table.surround = desks.litter(rng, table.surround, edge)
        else:
            table.floor = desks.litter(rng, table.floor, edge)
    return table


def _like_skin(rng: Random, surface: Array) -> Array:
    """Turn a surface into pale wood, cardboard or orange felt, which must not pass for a hand."""
    pale = rng.random() < 0.6
    saturation, value = (rng.uniform(0.05, 0.4), rng.uniform(0.7, 1)) if pale else rng.uniform(0.4, 0.9, 2)
    pattern = (surface / surface.mean((0, 1))) ** (0.6 * rng.random() ** 2)
    return np.asarray(pattern * paint(rng.uniform(0.02, 0.12), saturation, value)).clip(0, 0.95)


def _any_throw(rng: Random, table: Table, edge: float) -> scenes.Throw:
    throw, crowding = scenes.Throw(rng, table, least_tilt=16), rng.choice([0.1, 0.4, 0.8])
    alike, mixed_sizes = rng.random() < 0.2, rng.random() < 0.3
    die = things.any_die(rng, things.any_mould(rng))
    twin = None
    if rng.random() < 0.2:  # some dice have the colour of the cloth
        pattern = (table.floor / table.floor.mean((0, 1))) ** rng.random()
        table.floor, twin = (pattern * die["colour"] * rng.uniform(0.75, 1.1)).clip(0, 1), die
    for _ in range(0 if rng.random() < 0.08 else int(rng.uniform(0.04, 0.22) * (SIDE / edge) ** 2)):
        if throw.drop(die, crowding, cocked=rng.random() < 0.07) and rng.random() < 0.06:
            throw.stack(things.any_die(rng, things.any_mould(rng)))
        if twin is not None and rng.random() < 0.6:
            die = twin
        elif not alike:
            die = things.any_die(rng, things.any_mould(rng))
            size = log_uniform(rng, 0.75, 1.25) if mixed_sizes else 1
            for length in ("half", "round", "sphere"):
                die[length] *= size
    return throw


def _letter(rng: Random, table: Table, key: Array, edge: float) -> None:
    """Keys and tiles bear marks that are no pips."""
    x, y = table.project(key["at"] + (0, 0, key["half"][2])).astype(int).tolist()
    mark = np.zeros((SIDE, SIDE), np.uint8)
    text = "".join(map(chr, rng.integers(47, 91, rng.choice([1, 1, 1, 3]))))
    font = int(rng.integers(5))
    size = edge * rng.uniform(0.008, 0.022) / len(text) ** 0.5
    pen = int(rng.integers(1, 3))
    (width, height), _ = cv2.getTextSize(text, font, size, pen)
    cv2.putText(mark, text, (x - width // 2, y + height // 2), font, size, (255,), pen, cv2.LINE_AA)
    near = tuple(slice(max(0, int(n - 0.6 * edge)), max(0, int(n + 0.6 * edge))) for n in (y, x))
    table.grain[near] = mark[near] / 255


def _scuff(rng: Random, light: Array, labels: Array, edge: float) -> None:
    """Add the thin glints and scratches of worn, glossy dice."""
    marks = np.zeros((SIDE, SIDE), np.uint8)
    for die in labels[rng.random(len(labels)) < 0.6]:
        for _ in range(rng.integers(1, 4)):
            centre = (die["at"] + die["axes"] @ rng.uniform(-0.35, 0.35, 2)).astype(int).tolist()
            radii, start = [int(edge * log_uniform(rng, 0.03, 0.3)) for _ in range(2)], rng.uniform(0, 360)
            end, strength = start + rng.uniform(40, 170), int(rng.integers(30, 255))
            cv2.ellipse(marks, centre, radii, rng.uniform(0, 180), start, end, (strength,), 1, cv2.LINE_AA)
    light += (marks[..., None] / np.float32(255)) ** 2 * 0.8


def scene(rng: Random, glare: float = GLARE) -> tuple[Array, Array, Array]:
    """Return a picture, its dice's labels, and where it shows a hand."""
    edge = log_uniform(rng, 23, 46)
    table = _any_table(rng, edge, glare)
    throw = _any_throw(rng, table, edge)
    solids = list(throw.dice)
    for _ in range(rng.choice([0, 1, 2, 4]) if solids else 8):
        place = table.under(*rng.uniform(0, SIDE, 2))
        parts = things.clutter(rng, place)
        if all(math.dist(p["at"][:2], d["at"][:2]) > p["half"][0] + 0.6 for p in parts for d in throw.dice):
            solids += parts
            for key in (part for part in parts if part["marble"] == 1):
                _letter(rng, table, key, edge)
    fingers = things.hand(rng, table.under(*rng.uniform(0, SIDE, 2))) if rng.random() < 0.13 else []
    light, falling, owner = table.trace(solids + fingers)
    exposure = log_uniform(rng, 0.45, 1.7) if rng.random() < 0.8 else log_uniform(rng, 0.12, 3)
    gain = (scenes.tint(rng, 0.18) * exposure / scenes.brightness(table)).astype(np.float32)
    light, labels = light * gain, throw.labels(falling * gain, owner)
    if rng.random() < 0.2:
        _scuff(rng, light, labels[labels["visible"] > 0.9], edge)
    sensor = scenes.Sensor.any(rng)
    labels["matt"] = sensor.tones(labels["matt"])
    return sensor.develop(rng, light), labels, owner >= len(solids)


def main() -> None:
    """Write one batch of scenes into the folder, beside those of other seeds."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scenes", type=int, default=4000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--glare", type=float, default=GLARE, help="the share of scenes with a mirrored lamp")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    pictures = np.empty((arguments.scenes, SIDE, SIDE, 3), np.uint8)
    hands, labels = np.empty((arguments.scenes, SIDE // 4, SIDE // 4), np.uint8), []
    for n in trange(arguments.scenes, mininterval=5):
        pictures[n], dice, hand = scene(np.random.default_rng([arguments.seed, n]), arguments.glare)
        hands[n], dice["scene"] = hand[2::4, 2::4] * 255, n
        labels.append(dice)
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for name, array in (("pictures", pictures), ("hands", hands), ("labels", np.concatenate(labels))):
        np.save(arguments.folder / f"{arguments.seed}.{name}.npy", array)


if __name__ == "__main__":
    main()
