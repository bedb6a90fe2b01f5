"""The measuring data that may lie beside the checkout."""

from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


def needs(folder):
    return pytest.mark.skipif(not (SHARED / folder).is_dir(), reason=f"../shared/{folder} is absent")
