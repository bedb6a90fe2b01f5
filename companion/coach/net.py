"""The value net: from a position to the points still to come. training/coach/native/net.h is its twin."""

import zipfile
import zlib
from array import array
from collections.abc import Sequence
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np

from companion.coach.features import HEADS, INPUTS, Position
from companion.runtime.errors import BadInput

VERSION = 1
WEIGHTS = Path(__file__).with_name("weights.npz")
ONE = 2048  # the first layer is in 16-bit fixed point
_LEAK = 0.125
_POINTS_A_UNIT = 100


class Net:
    """The neural net that values positions. It is read-only once loaded, so threads may share it."""

    def __init__(self, path: Path) -> None:
        try:
            with path.open("rb") as file, np.load(file) as saved:
                if (version := int(saved["version"])) != VERSION:
                    raise BadInput(
                        f"{path}: weights of version {version}; this coach reads version {VERSION}"
                    )
                self._first = saved["first"].astype(np.int16, casting="safe", copy=False)
                self._second = saved["second"].astype(np.float32) / ONE
                self._bias, self._third = saved["bias"], saved["third"] * _POINTS_A_UNIT
            if self._first.shape != (INPUTS, self._second.shape[1]) or len(self._second) != HEADS:
                raise ValueError("the layers have the wrong sizes")
        except OSError as error:
            raise BadInput(f"{path}: {error.strerror or error}") from error
        except (
            ValueError,
            KeyError,
            IndexError,
            TypeError,
            EOFError,
            zipfile.BadZipFile,
            zlib.error,
        ) as error:
            raise BadInput(f"{path}: the coach's weights are damaged; install the program again") from error

    def to_come(self, positions: Sequence[Position]) -> list[float]:
        """Return the points expected beyond those banked, foxes included, for some positions of one turn."""
        flat = array("H", chain.from_iterable(position.inputs for position in positions))
        inputs = np.frombuffer(flat, np.uint16).reshape(len(positions), -1)
        varies = (inputs != inputs[0]).any(axis=0)  # most inputs are the same after every move
        sums = self._first.take(inputs[:, varies].T, axis=0).sum(axis=0, dtype=np.int16)
        sums += self._first.take(inputs[0, ~varies], axis=0).sum(axis=0, dtype=np.int16)
        head = positions[0].head
        on = np.flatnonzero(sums.max(axis=0) > 0)
        wide = np.maximum(sums.take(on, axis=1), 0).astype(np.float32)
        # Unlike `@`, einsum stays out of BLAS, whose threads would compete with the screen and the camera.
        narrow = np.einsum("pw,wn->pn", wide, self._second[head].take(on, axis=0)) + self._bias[head]
        return list(np.einsum("pn,n->p", np.maximum(narrow, _LEAK * narrow), self._third[head]).tolist())


@cache
def shipped() -> Net:
    """Return the net that comes with the program."""
    return Net(WEIGHTS)
