import gzip
import json

import pytest

from companion.cli import main
from companion.record_files import load_record
from tests.shared_data import SHARED, needs

GAMES = sorted((SHARED / "games").glob("*.txt"))
pytestmark = needs("games")


def unordered(line):
    state = json.loads(line)
    return {**state, "throw": sorted(state["throw"]), "legal": sorted(state["legal"])}


@pytest.mark.parametrize("path", GAMES, ids=lambda path: path.stem)
def test_every_state_agrees_with_the_trace(path, capsys):
    assert main(["replay", str(path), "--trace"]) == 0
    with gzip.open(path.with_suffix(".trace.jsonl.gz"), "rt") as trace:
        for ours, theirs in zip(capsys.readouterr().out.splitlines(), trace, strict=True):
            assert unordered(ours) == unordered(theirs)


@pytest.mark.parametrize("path", GAMES, ids=lambda path: path.stem)
def test_a_record_is_written_as_it_was_read(path):
    assert str(load_record(path)) == path.read_text(encoding="utf-8")
