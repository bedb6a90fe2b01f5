"""Compiles and calls tracer.c. Colours are linear light, in OpenCV's order."""

import ctypes
import subprocess
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Random = np.random.Generator


def _struct(vectors: str, numbers: str, middle: list[Any] | None = None) -> np.dtype[Any]:
    shaped = [(name, "f4", (3, 3) if name == "axes" else (3,)) for name in vectors.split()]
    return np.dtype(shaped + (middle or []) + [(name, "f4") for name in numbers.split()])


SOLID = _struct(
    "at axes half colour vein pip accent",
    "round sphere pipped marble gloss clear dimple metal ring lip waves sink glow "
    "pip_radius one_radius spread six_spread straight_two mirrored accent_four",
)
STAGE = _struct(
    "eye corner right down ambient rim_colour",
    "sheen tray_x tray_y half_x half_y corner_radius rim_width rim_height rim_round",
    [("lamps", _struct("at colour", "size"), (3,))],
)
_CORNERS = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])


@dataclass
class Table:
    """All of a scene but what lies on it. The four textures have the picture's size."""

    stage: Array
    floor: Array
    surround: Array
    grain: Array
    shutter: Array

    def project(self, points: Array) -> Array:
        """Return the pixels at which points are seen."""
        basis = np.array([self.stage["right"], self.stage["down"], self.stage["corner"]])
        seen: Array = (points - self.stage["eye"]) @ np.linalg.inv(basis)
        return seen[..., :2] / seen[..., 2:]

    def under(self, x: float, y: float) -> Array:
        """Return the place on the ground that a pixel shows."""
        ray = self.stage["corner"] + x * self.stage["right"] + y * self.stage["down"]
        return np.asarray(self.stage["eye"] - ray * self.stage["eye"][2] / ray[2])[:2]

    def trace(self, things: list[Array]) -> tuple[Array, Array, Array]:
        """Return the light that reaches each pixel, that which falls on the solid there, and its index."""
        solids = np.array(things, SOLID)
        corners = self.project(solids["at"][:, None] + (_CORNERS * solids["half"][:, None]) @ solids["axes"])
        boxes = np.hstack([corners.min(1) - 1, corners.max(1) + 1]).astype(np.float32)
        height, width = self.grain.shape
        light, falling = np.zeros((2, height, width, 3), np.float32)
        owner = np.empty((height, width), np.int32)
        textures = [
            np.ascontiguousarray(t, "f4") for t in (self.floor, self.surround, self.grain, self.shutter)
        ]
        before = [ctypes.c_void_p(a.ctypes.data) for a in (self.stage, solids, boxes)]
        after = [ctypes.c_void_p(a.ctypes.data) for a in (*textures, light, falling, owner)]
        _library().trace(*before, len(solids), width, height, *after)
        return np.nan_to_num(light, copy=False), falling, owner


@cache
def _library() -> ctypes.CDLL:
    with tempfile.TemporaryDirectory() as folder:
        built = Path(folder) / "tracer.so"
        options = ["-O3", "-march=native", "-fno-math-errno", "-fno-trapping-math", "-shared", "-fPIC"]
        subprocess.run(["cc", *options, Path(__file__).with_suffix(".c"), "-o", built, "-lm"], check=True)
        return ctypes.CDLL(str(built))
