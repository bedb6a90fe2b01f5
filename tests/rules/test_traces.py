import gzip
import json
from pathlib import Path

import pytest

from companion.cli import main
from companion.storage.record_files import load_record
from tests.shared_data import SHARED

# The games in the checkout cover every count of players, and the house rules.
FOLDERS = (Path(__file__).with_name("games"), SHARED / "games")
GAMES = sorted({path.name: path for folder in FOLDERS for path in folder.glob("*.txt")}.values())


def unordered(line):
    state = json.loads(line)
    return {**state, "throw": sorted(state["throw"]), "legal": sorted(state["legal"])}


@pytest.mark.slow
@pytest.mark.parametrize("path", GAMES, ids=lambda path: path.stem)
def test_every_state_agrees_with_the_trace(path, capsys):
    assert main(["replay", str(path), "--trace"]) == 0
    with gzip.open(path.with_suffix(".trace.jsonl.gz"), "rt") as trace:
        for ours, theirs in zip(capsys.readouterr().out.splitlines(), trace, strict=True):
            assert unordered(ours) == unordered(theirs)


@pytest.mark.parametrize("path", GAMES, ids=lambda path: path.stem)
def test_a_record_is_written_as_it_was_read(path):
    assert str(load_record(path)) == path.read_text(encoding="utf-8")
