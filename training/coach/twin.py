"""Compiling and calling the C code in native/."""

import ctypes
import os
import shlex
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from common.atomic import replacing
from companion.coach import net
from companion.runtime.errors import BadInput
from training.coach.schedule import Settings

Floats = NDArray[np.float32]
_STEP = 16  # of the first layer. Rounded so, the weights fit in 2 MB, and values move by a quarter of a point
_SOURCE = Path(__file__).parent / "native" / "selfplay.c"
_FLAGS = "-march=native -fno-math-errno -fassociative-math -fno-signed-zeros -fno-trapping-math"
_FLAGS += " -ffinite-math-only -freciprocal-math -fopenmp-simd -fno-strict-aliasing -shared -fPIC"


class Tally(NamedTuple):
    """Sums over the solo games without whims, and over the batches. In the order of native/selfplay.c."""

    games: float
    points: float
    squares: float
    batches: float
    loss: float
    foxes: float
    yellow: float
    turquoise: float
    blue: float
    brown: float
    pink: float


class Layers(NamedTuple):
    """Views of the C code's numbers. The last of the heads is the part that all share."""

    first: Floats
    second: Floats
    bias: Floats
    third: Floats


class Twin:
    """A freshly compiled learner. `state` has three rows: the weights, and Adam's two averages."""

    def __init__(self, optimise: str = "-O3") -> None:
        self.library = _compiled(optimise)
        sizes = (ctypes.c_int * 7)()
        self.library.sizes(sizes)
        self.inputs, self.wide, self.narrow, self.heads, self.slots, self.most_moves, self.game_bytes = sizes
        self.library.learner_state.restype = ctypes.POINTER(ctypes.c_float)
        self.library.twin_weigh.restype = ctypes.c_float
        count = self.inputs * self.wide + (self.heads + 1) * (self.wide + 2) * self.narrow
        self.state: Floats = np.ctypeslib.as_array(self.library.learner_state(), (3, count))

    def layers(self, row: int = 0) -> Layers:
        """Return a row of `state`, layer by layer."""
        first, rest = np.split(self.state[row], [self.inputs * self.wide])
        heads = rest.reshape(self.heads + 1, self.wide + 2, self.narrow)
        return Layers(first.reshape(self.inputs, self.wide), heads[:, :-2], heads[:, -2], heads[:, -1])

    def self_play(self, games: int, seed: int, settings: Settings) -> Tally:
        """Play games and learn from them."""
        tally = (ctypes.c_double * len(Tally._fields))()
        wanted = (ctypes.c_float * len(settings))(*settings)
        self.library.self_play(games, ctypes.c_uint64(seed), wanted, tally)
        return Tally(*tally)

    def export(self, path: Path) -> None:
        """Write the weights as companion.coach.net reads them."""
        first, *heads = self.layers()
        second, bias, third = (layer[:-1] + layer[-1] for layer in heads)
        fixed = _STEP * np.rint(first * net.ONE / _STEP).astype(np.int16)
        halved = (second.astype(np.float16).view(np.uint16) + 4 & 0xFFF8).view(np.float16)  # 3 bits less
        with replacing(path) as draft, draft.open("wb") as file:
            np.savez_compressed(file, version=net.VERSION, first=fixed, second=halved, bias=bias, third=third)

    def load(self, path: Path) -> None:
        """Take exported weights, to play with. Those of a narrower net leave the further units off."""
        self.state[:] = 0
        first, second, bias, third = self.layers()
        with np.load(path) as saved:
            wide = saved["first"].shape[1]
            first[:, :wide] = saved["first"] / net.ONE
            second[:-1, :wide], bias[:-1], third[:-1] = saved["second"], saved["bias"], saved["third"]
        self.library.take_weights()
        self.library.forget_games()


def _compiled(optimise: str) -> ctypes.CDLL:
    compiler = shlex.split(os.environ.get("CC", "cc"))
    with tempfile.TemporaryDirectory() as folder:
        target = str(Path(folder) / "selfplay.so")
        command = [*compiler, optimise, *_FLAGS.split(), str(_SOURCE), "-o", target, "-lm"]
        try:
            subprocess.run(command, check=True, capture_output=True, text=True)
        except OSError as error:
            raise BadInput(f"training needs gcc or clang; {compiler[0]}: {error.strerror}") from error
        except subprocess.CalledProcessError as error:
            raise BadInput(f"{compiler[0]} could not compile {_SOURCE.name}: {error.stderr}") from error
        return ctypes.CDLL(target)
