import json
import os
import pty
import re
import subprocess
import sys
import termios
from dataclasses import replace
from pathlib import Path
from statistics import fmean, stdev

import pytest

from companion import metadata
from companion.cli import main
from companion.coach import MARGIN
from companion.rules import Record, Setup, parse_event
from companion.storage.record_files import load_record
from tests.coach.games import SOLO, TABLES, played, reviewed

ROOT = Path(__file__).parents[2]


def answer(capsys, *words):
    assert main([*map(str, words), "--json"]) == 0
    out, err = capsys.readouterr()
    assert (out.count("\n"), err) == (1, "")
    return json.loads(out)


def saved(tmp_path, record):
    (tmp_path / "game.txt").write_text(str(record), encoding="utf-8")
    return str(tmp_path / "game.txt")


@pytest.mark.slow
@pytest.mark.parametrize(("player", "least", "most"), [("coach", 370, 600), ("random", 20, 100)])
def test_simulate_reports_the_games_that_it_writes(capsys, tmp_path, player, least, most):
    folder = tmp_path / "new" / "games"
    result = answer(capsys, "simulate", "--games", 3, "--seed", 4, "--player", player, "--records", folder)
    records = [load_record(path) for path in folder.iterdir()]
    totals = [record.game().sheet(1).total for record in records]
    assert all(record.game().over and metadata.virtual(record) for record in records)
    assert result.pop("ms_per_move") > 0
    assert result == pytest.approx({"games": 3, "mean": fmean(totals), "sd": stdev(totals)}, abs=0.001)
    assert least < result["mean"] < most


@pytest.mark.slow
def test_the_seed_settles_the_games(capsys):
    means = [answer(capsys, "simulate", "--player", "random", "--seed", seed)["mean"] for seed in (1, 1, -1)]
    assert means[0] == means[1] != means[2]


def test_one_game_at_a_lower_level(capsys):
    result = answer(capsys, "simulate", "--games", 1, "--seed", 99, "--level", "easy")
    assert (result["mean"], result["sd"]) == (played("easy").totals[0], 0)


def test_random_play_needs_no_numpy_and_shows_progress_on_a_terminal():
    code = "import sys; sys.modules['numpy'] = sys.modules['kivy'] = None; from companion.cli import main; "
    code += "sys.exit(main(['simulate', '--games', '7', '--player', 'random']))"
    screen, terminal = pty.openpty()
    try:
        termios.tcsetwinsize(terminal, (24, 80))
        run = subprocess.run(
            [sys.executable, "-c", code], cwd=ROOT, stdout=subprocess.PIPE, stderr=terminal, check=True
        )
        os.write(terminal, b"\n")
        assert b"/7 [" in os.read(screen, 10_000)
    finally:
        os.close(screen)
        os.close(terminal)
    assert run.stdout.startswith(b"games: 7, mean: ")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("simulate --games 0", "'0' is not a whole number from 1"),
        ("simulate --seed x", "--seed"),
        ("simulate --player random --level easy", "does not go with --player random"),
        ("simulate --player random --records game.txt", "game.txt: not a folder"),
        ("simulate --player random --records game.txt/below", "Not a directory"),
        ("review absent.txt", "absent.txt: No such file"),
        ("review game.txt --seat 2", "game.txt: the game has no seat 2"),
        ("review bad.txt", "bad.txt: line 3: "),
    ],
)
def test_bad_input_gets_one_line(capsys, tmp_path, monkeypatch, words, cause):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path, Record(SOLO))
    Path("bad.txt").write_text("clever-cubed 1\nplayer A\n1 pass\n")
    assert main(words.split()) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err


@pytest.mark.slow
def test_review_as_json_covers_every_seat(capsys, tmp_path):
    record = played("easy", setup=TABLES[1]).record
    result = answer(capsys, "review", saved(tmp_path, record))
    assert (result["over"], [player["seat"] for player in result["players"]]) == (True, [1, 2])
    for player in result["players"]:
        assert len(player["forecast"]) == len(record.events) + 1
        start = player["forecast"][0]["expected"]
        assert start + player["luck"] + player["choice"] == pytest.approx(player["total"], abs=0.2)
        assert player["mistakes"]
        for mistake in player["mistakes"]:
            assert mistake["made"] == str(record.events[mistake["event"] - 1])
            assert mistake["lost"] >= result["margin"] == MARGIN
            assert mistake["line"][0] == mistake["better"]
            line = tuple(map(parse_event, mistake["line"]))
            after = replace(record, events=(*record.events[: mistake["event"] - 1], *line)).game()
            assert {move.seat for move in line} == {player["seat"]} != set(after.to_move)
            assert re.fullmatch(r"[A-Z][^.{}]+\.", mistake["why"])
        assert 40 < player["accuracy"] < 90
        assert {"seat", "name", "total", "luck", "choice", "forecast", "mistakes"} < player.keys()
        assert {"event", "round", "made", "better", "lost"} < player["mistakes"][0].keys()


@pytest.mark.slow
def test_review_in_words(capsys, tmp_path):
    record = replace(played("easy", 2).record, setup=Setup(("[b]Zoë'骰",)))
    assert main(["review", saved(tmp_path, record)]) == 0
    out = capsys.readouterr().out
    assert out.startswith(f"[b]Zoë'骰: {played('easy', 2).totals[0]} points\n")
    assert out.splitlines()[1].startswith("  Accuracy ")
    assert out.count("    better  ") == len(reviewed("easy", 2).mistakes) > 5
    assert (
        out.count("    played  ")
        == out.count("    why  ")
        == out.count("    better  ") + out.count("well played")
    )
    (axis,) = (line for line in out.splitlines() if line.startswith("  round +"))
    assert axis.replace("-", "").endswith("+123456")
    assert out.count("*") == 60


def test_review_of_a_game_that_has_not_begun(capsys, tmp_path):
    assert main(["review", saved(tmp_path, Record(TABLES[3])), "--seat", "4"]) == 0
    out = capsys.readouterr().out
    assert out.startswith("D: 0 points so far\n")
    assert "No decision cost more than" in out
