import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_200_kills_lose_no_move_that_was_shown_and_damage_nothing(tmp_path):
    command = [sys.executable, "-m", "tests.table.kill_again_and_again", str(tmp_path), "200"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stderr
    kills, _, _, moves, _ = done.stdout.split()
    assert (kills, int(moves) > 50) == ("200", True)
    assert list(tmp_path.glob("*.sqlite*"))
