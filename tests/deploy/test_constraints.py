"""The boot test and the Arm chroot check that an installation holds nothing but these versions."""

import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.version import Version

CHECKOUT = Path(__file__).parents[2]


def pins(suite):
    lines = (CHECKOUT / f"deploy/constraints/{suite}.txt").read_text().splitlines()
    return dict(line.split("==") for line in lines if not line.startswith("#"))


@pytest.mark.parametrize("suite", ["bookworm", "trixie"])
def test_all_that_the_app_needs_is_pinned_to_a_version_that_it_allows_except_numpy(suite):
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())
    needs = map(Requirement, project["project"]["dependencies"] + project["build-system"]["requires"])
    pinned = pins(suite)
    assert [need.name for need in needs if pinned.get(need.name, "0") not in need.specifier] == ["numpy"]


def test_bookworms_opencv_still_runs_on_numpy_1():
    assert Version(pins("bookworm")["opencv-python-headless"]) < Version("4.12")
