"""Throws on a rendered tray, as a poor camera on a trembling arm films them. For measuring and tests."""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import cv2
import numpy as np

from training.reader import things
from training.reader.tables import SHAPE, GameTable
from training.reader.tracer import Array, Table
from training.reader.webcam import Webcam, moved
from vision.reading import COLOURS

PUSH, PUSH_TURN = 2 / 3, math.radians(3)  # in die edges, and in radians
_RESTING, _PUSHING, _PUSHED = 18, 3, 9  # frames
_FLIGHT = (0.6, 0.25, 0.08)  # the share of a die's way that is left, frame by frame
_TIPPING_SHARE, _TIPPING = 0.7, (85, 60, 42, 20)  # degrees from lying flat. The first shows another number
_LAST_SPIN, _SPIN_GROWTH = math.radians(6), 1.6  # the last frame's turn, and the power by which it dies down
_SIZE = SHAPE[::-1]
Phase = Literal["hand", "rolling", "resting", "pushing", "pushed"]


@dataclass(frozen=True)
class Clip:
    """One throw: the last one is gathered, the dice roll, and they rest. Each frame is a JPEG file."""

    dice: dict[str, int]
    frames: list[tuple[Phase, bytes]]


class FilmedTable:
    """A table whose throws are filmed in a row. Now and then a hand moves beside it, or it is pushed."""

    def __init__(self, seed: int) -> None:
        self._game = game = GameTable(seed)
        self._rng, self._table = game.rng, game.table
        self._webcam = Webcam(game.rng, SHAPE, game.sensor.noise, game.sensor.quality)
        self._lens = replace(game.sensor, noise=0, quality=100)
        self._empty = self._lying = self._trace([])[0]
        hand, owner = self._trace(things.hand(game.rng, self._table.under(_SIZE[0] / 2, _SIZE[1] / 2)))
        self._hand = _cut_out(hand, owner >= 0)
        self._push = (0j, 0.0)
        self._tray = self._tray_mask()

    def set_up(self) -> tuple[bytes, bytes]:
        """Return frames of the six dice apart, and of the empty tray."""
        six = self._trace(self._game.lay(COLOURS, apart=True).dice)[0]
        return self._webcam.film(six), self._webcam.film(self._empty)

    def throw(self, colours: Sequence[str], beside: bool = False, pushed: bool = False) -> Clip:
        """Film a throw. `beside` waves a hand next to the tray, and `pushed` pushes it afterwards."""
        throw = self._game.lay(colours, apart=False)
        rest, owner = self._trace(throw.dice)
        labels = throw.labels(np.zeros((*SHAPE, 3)), owner)
        shots: list[tuple[Phase, Array]] = [("hand", picture) for picture in self._gathering()]
        shots += [("rolling", picture) for picture in self._flying(rest, owner, labels["at"])]
        shots += [("rolling", picture) for picture in self._last_die(rest, throw.dice)]
        shots += [("resting", rest)] * _RESTING
        frames = []
        for n, (phase, picture) in enumerate(shots):
            picture = self._in_place(picture, *self._push)
            frames.append((phase, self._webcam.film(self._waved_at(picture, n) if beside else picture)))
        if pushed:
            frames += [(phase, self._webcam.film(picture)) for phase, picture in self._pushing(rest)]
        self._lying = rest
        return Clip(dict(zip(colours, labels["value"].astype(int).tolist(), strict=True)), frames)

    def _trace(self, solids: list[Array], table: Table | None = None) -> tuple[Array, Array]:
        light, _, owner = (table or self._table).trace(solids)
        return self._lens.develop(self._rng, light * self._game.gain.astype(np.float32)), owner

    def _gathering(self) -> Iterator[Array]:
        """A hand comes in over the old dice, and leaves with them."""
        heading = cmath.rect(_SIZE[0] / 2, self._rng.uniform(0, math.tau))
        for away, under in ((0.6, self._lying), (0.1, self._lying), (0.4, self._empty), (0.9, self._empty)):
            yield _pasted(under, moved(self._hand, away * heading, 0, 0, cv2.BORDER_CONSTANT))

    def _flying(self, rest: Array, owner: Array, places: Array) -> Iterator[Array]:
        """The dice come in from one side, turning, and smeared by their speed."""
        rng = self._rng
        start = complex(*_SIZE) / 2 + cmath.rect(_SIZE[1] / 2, rng.uniform(0, math.tau))
        spins = rng.uniform(3, 8, len(places)) * rng.choice([-1, 1], len(places))
        for left in _FLIGHT:
            picture = self._empty
            for n, (place, spin) in enumerate(zip((complex(*at) for at in places), spins, strict=True)):
                die = _cut_out(rest, owner == n)
                die = moved(die, left * (start - place), left * spin, place, cv2.BORDER_CONSTANT)
                picture = _pasted(picture, die, smear=1 + round(left * self._game.edge / 2))
            yield picture

    def _last_die(self, rest: Array, dice: list[Array]) -> Iterator[Array]:
        """While the others lie, the last one tips over from another number, or spins on the spot."""
        rng, last = self._rng, dice[-1]
        if rng.random() < _TIPPING_SHARE:
            level = int(np.argmin(abs(last["axes"][:, 2])))
            axis, angles = last["axes"][level], np.radians(_TIPPING[rng.integers(3) :])
        else:
            axis, angles = (
                np.array([0, 0, 1]),
                _LAST_SPIN * np.arange(rng.integers(3, 8), 0, -1) ** _SPIN_GROWTH,
            )
        x, y = self._table.project(last["at"]).round().astype(int).tolist()
        reach = round(2 * self._game.edge)
        window = slice(max(0, y - reach), y + reach), slice(max(0, x - reach), x + reach)
        for angle in angles:
            die = last.copy()
            die["axes"] = last["axes"] @ cv2.Rodrigues(axis.astype(float) * angle)[0]
            reach_down = (die["half"][0] - die["round"]) * abs(die["axes"][:, 2]).sum()
            die["at"][2] = reach_down + die["round"]  # its lowest corner touches the floor
            picture = rest.copy()
            picture[window] = self._trace([*dice[:-1], die], _part(self._table, *window))[0]
            yield picture

    def _waved_at(self, picture: Array, frame: int) -> Array:
        """A hand moves to and fro on the table beside the tray."""
        way = complex(-0.42 * _SIZE[0], 60 * math.sin(frame / 2))
        hand = moved(self._hand, way, 0, 0, cv2.BORDER_CONSTANT)
        hand[..., 3] *= moved(self._tray, *self._push, complex(*_SIZE) / 2) == 0
        return _pasted(picture, hand)

    def _pushing(self, rest: Array) -> Iterator[tuple[Phase, Array]]:
        """The tray goes from wherever it is to a new place, which is `PUSH` from that of the set-up."""
        (way, turn), rng = self._push, self._rng
        self._push = (
            cmath.rect(PUSH * self._game.edge, rng.uniform(0, math.tau)),
            PUSH_TURN * float(rng.choice([-1, 1])),
        )
        for share in np.arange(1, _PUSHING + 1) / (_PUSHING + 1):
            between = way + share * (self._push[0] - way), turn + share * (self._push[1] - turn)
            yield "pushing", self._in_place(rest, *between)
        for picture in [self._in_place(rest, *self._push)] * _PUSHED:
            yield "pushed", picture

    def _in_place(self, picture: Array, way: complex, turn: float) -> Array:
        """Move the tray with what is in it, while the table around it stays."""
        if not way and not turn:
            return picture
        middle = complex(*_SIZE) / 2
        covered = cv2.max(moved(self._tray, way, turn, middle), self._tray)
        return np.asarray(cv2.copyTo(moved(picture, way, turn, middle), covered, picture.copy()))

    def _tray_mask(self) -> Array:
        stage, mask = self._table.stage, np.zeros(SHAPE, np.uint8)
        x, y = (stage[f"half_{axis}"] + stage["rim_width"] for axis in "xy")
        corners = np.array([(a, b, z) for a in (-x, x) for b in (-y, y) for z in (0, stage["rim_height"])])
        seen = self._table.project(corners + np.array([stage["tray_x"], stage["tray_y"], 0]))
        return np.asarray(cv2.fillConvexPoly(mask, cv2.convexHull(seen.astype(np.int32)), (255,)))


def _part(table: Table, rows: slice, columns: slice) -> Table:
    """Return the table as a camera sees it that has only these pixels."""
    stage = table.stage.copy()
    stage["corner"] += columns.start * stage["right"] + rows.start * stage["down"]
    maps = (table.floor, table.surround, table.grain, table.shutter)
    return Table(stage, *(whole[rows, columns] for whole in maps))


def _cut_out(picture: Array, mask: Array) -> Array:
    """Return the picture with the mask as its alpha channel."""
    thing = cv2.cvtColor(picture, cv2.COLOR_BGR2BGRA)
    thing[..., 3] = 255 * mask.astype(np.uint8)
    return np.asarray(thing)


def _pasted(picture: Array, thing: Array, smear: int = 1) -> Array:
    """Lay a picture with an alpha channel over another."""
    x, y, width, height = cv2.boundingRect(np.ascontiguousarray(thing[..., 3]))
    if not width:
        return picture
    box = slice(max(0, y - smear), y + height + smear), slice(max(0, x - smear), x + width + smear)
    cover: Array = np.repeat(thing[box][..., 3:] / np.float32(255), 3, axis=2)
    paint, cover = (cv2.blur(part, (smear, smear)) for part in (thing[box][..., :3] * cover, cover))
    picture = picture.copy()
    picture[box] = (paint + (1 - cover) * picture[box]).clip(0, 255)
    return picture
