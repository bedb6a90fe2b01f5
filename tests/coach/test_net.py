import zlib

import numpy as np
import pytest

from companion.coach import net
from companion.runtime.errors import BadInput
from companion.storage import grades


def changed(tmp_path, **changes):
    with np.load(net.WEIGHTS) as saved:
        np.savez(tmp_path / "weights.npz", **{**saved, **changes})
    return tmp_path / "weights.npz"


def test_the_weights_are_small():
    assert net.WEIGHTS.stat().st_size <= 2_000_000


def test_newer_weights_are_refused(tmp_path):
    with pytest.raises(BadInput, match="weights of version 2; this coach reads version 1"):
        net.Net(changed(tmp_path, version=2))


def test_weights_for_other_inputs_are_refused(tmp_path):
    with pytest.raises(BadInput, match="damaged"):
        net.Net(changed(tmp_path, first=np.zeros((7, 384), np.int16)))


@pytest.mark.parametrize("length", [0, 3, 1000, -30])
def test_cut_off_weights_are_reported(tmp_path, length):
    (tmp_path / "weights.npz").write_bytes(net.WEIGHTS.read_bytes()[:length])
    with pytest.raises(BadInput, match=r"weights\.npz: the coach's weights are damaged"):
        net.Net(tmp_path / "weights.npz")


def test_missing_weights_are_reported(tmp_path):
    with pytest.raises(BadInput, match="No such file"):
        net.Net(tmp_path / "weights.npz")


def test_new_weights_come_with_a_new_version_of_the_cached_grades():
    assert (zlib.crc32(net.WEIGHTS.read_bytes()), grades.VERSION) == (1479570747, 2)
