"""Whole trays with the game's six dice, for measuring and for tests. No network is trained on these."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from training.reader import scenes, things
from training.reader.textures import log_uniform
from training.reader.tracer import Array
from vision.reading import COLOURS

SHAPE = (480, 640)
_APART_FROM_TRAINING = 10**9  # training seeds are small numbers


@dataclass(frozen=True, eq=False)
class Shot:
    """A picture, and each die's colour and number. A cocked or stacked die is the last."""

    picture: Array
    dice: dict[str, int]
    places: Array


class GameTable:
    """One tray, camera, room and set of dice. The camera is up to 25° off vertical."""

    def __init__(self, seed: int) -> None:
        self.rng = rng = np.random.default_rng([_APART_FROM_TRAINING, seed])
        self.edge = log_uniform(rng, 28, 46)
        pitch = math.radians(rng.uniform(0, 25))
        eye = things.turn(0, pitch)[2] * SHAPE[1] / self.edge * rng.uniform(1, 1.6)
        self.table = scenes.set_table(rng, SHAPE, self.edge, eye, pitch)
        half = np.array(SHAPE[::-1]) / self.edge * rng.uniform(0.36, 0.42, 2)
        scenes.add_tray(rng, self.table, rng.uniform(-0.3, 0.3, 2), half, self.edge)
        mould = things.mould(rng)
        self.dice = {name: things.game_die(rng, mould, name) for name in COLOURS}
        self.sensor = scenes.Sensor.any(rng)
        self.gain = scenes.tint(rng, 0.18) * log_uniform(rng, 0.4, 1.3) / scenes.brightness(self.table)
        self._unpushed = self.table

    def push(self, way: complex, degrees: float) -> None:
        """Put the tray so many die edges from its first place, and turn it. All else stays where it is."""
        before, turn = self._unpushed, things.turn(2, math.radians(-degrees))
        stage, shift = before.stage.copy(), np.array([way.real, way.imag, 0])
        # The tracer's tray can't turn, so the camera and the lamps move the other way.
        stage["eye"] = (stage["eye"] - shift) @ turn
        stage["lamps"]["at"] = (stage["lamps"]["at"] - shift) @ turn
        for direction in ("corner", "right", "down"):
            stage[direction] = stage[direction] @ turn
        moved, square = replace(before, stage=stage), np.array([(0, 0, 0), (5, 0, 0), (5, 5, 0), (0, 5, 0)])
        then, now = (table.project(square).astype(np.float32) for table in (before, moved))
        warp = cv2.getPerspectiveTransform(then, now)
        floor = cv2.warpPerspective(before.floor, warp, SHAPE[::-1], borderMode=cv2.BORDER_REFLECT)
        self.table = replace(moved, floor=floor)

    def teach(self) -> Shot:
        """The six dice, apart."""
        return self._shoot(self.lay(COLOURS, apart=True), COLOURS, [], np.ones(3))

    def throw(self, colours: Sequence[str], trouble: str | None = None) -> Shot:
        """Throw dice, in light that has drifted. `trouble` is "cocked", "stacked" or "hand"."""
        rng = self.rng
        throw = self.lay(colours[: -1 if trouble in ("cocked", "stacked") else None], apart=False)
        if trouble == "stacked":
            throw.stack(self.dice[colours[-1]])
        while trouble == "cocked" and not throw.drop(self.dice[colours[-1]], 0.6, cocked=True):
            pass
        hand = []
        if trouble == "hand":
            hand = things.hand(rng, self.table.under(*rng.uniform(0.35, 0.65, 2) * SHAPE[::-1]))
        return self._shoot(throw, colours, hand, scenes.tint(rng, 0.1) * log_uniform(rng, 0.55, 1.25))

    def lay(self, colours: Sequence[str], apart: bool) -> scenes.Throw:
        """Lay dice in the tray, without taking a picture."""
        throw = scenes.Throw(self.rng, self.table)
        crowding, border = (0, 0.22) if apart else (0.3, 0.1)
        while len(throw.dice) < len(colours):
            die = self.dice[colours[len(throw.dice)]]
            if throw.drop(die, crowding, border=border) and apart:
                *others, last = (place for place, _, _ in throw.squares)
                if any(math.dist(last, other) < 1.8 for other in others):
                    del throw.dice[-1], throw.squares[-1]
        return throw

    def _shoot(self, throw: scenes.Throw, colours: Sequence[str], others: list[Array], drift: Array) -> Shot:
        light, falling, owner = self.table.trace(throw.dice + others)
        labels = throw.labels(falling, owner)
        picture = self.sensor.develop(self.rng, light * (self.gain * drift).astype(np.float32))
        values = labels["value"].astype(int).tolist()
        return Shot(picture, dict(zip(colours, values, strict=True)), labels["at"])
