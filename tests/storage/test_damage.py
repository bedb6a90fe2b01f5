"""Files that are damaged, missing, stale or from a newer version."""

import shutil
import sqlite3
from contextlib import closing
from random import Random

import pytest

from companion.storage import faults
from companion.storage.files import BACKUP, GAMES
from companion.storage.health import check_storage
from tests.storage.games import game, ids, run, store

PAGE = 4096
HARM = {
    "noise": lambda data: Random(0).randbytes(len(data)),
    "text": lambda data: b"not a database\n",
    "emptied": lambda data: b"",
    "header wiped": lambda data: bytes(100) + data[100:],
    "cut in half": lambda data: data[: len(data) // 2],
    "all but the first page wiped": lambda data: data[:PAGE] + bytes(len(data) - PAGE),
    "schema garbled": lambda data: data.replace(b"CREATE TABLE games", b"CREATE \xffABLE games"),
    "a letter of a name": lambda data: data.replace(b"player Ann", b"player Anm"),
    "the game to resume": lambda data: data.replace(b"currentb", b"currenta"),
    "a summary": lambda data: data.replace(b'["Ann"]', b'{"Ann"]'),
}


def harm(path, how):
    harmed = how(path.read_bytes())
    assert harmed != path.read_bytes()
    path.write_bytes(harmed)
    return harmed


def sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement)


@pytest.mark.parametrize("how", HARM)
def test_a_damaged_file_is_set_aside_and_the_backup_restored(tmp_path, opened, how):
    store(tmp_path, game("a"), game("b", events=20))
    harmed = harm(tmp_path / GAMES, HARM[how])
    ok, detail = check_storage(tmp_path)
    assert not ok
    assert "damaged" in detail
    library = opened()
    assert library.load(library.current()) == game("b", events=20)
    assert (library.notice, library.trouble, ids(library)) == (faults.RESTORED, None, ["b", "a"])
    assert library.save(game("c"))
    assert (tmp_path / "games-damaged-1.sqlite").read_bytes() == harmed
    assert check_storage(tmp_path)[0]


def test_no_wiped_page_of_either_file_loses_a_game(tmp_path, opened):
    records = [game("a"), game("b", ("Ann", "Bo", "Cy", "Di")), game("c", events=20)]
    store(tmp_path / "sound", *records)
    for name in (GAMES, BACKUP):
        for at in range(0, (tmp_path / "sound" / name).stat().st_size, PAGE):
            folder = shutil.copytree(tmp_path / "sound", tmp_path / f"{name}-{at}")
            harm(folder / name, lambda data, at=at: data[:at] + bytes(PAGE) + data[at + PAGE :])
            library = opened(folder)
            library.back_up(thorough=True)
            assert [library.load(game_id) for game_id in ids(library)] == records[::-1]
            assert (library.current(), library.trouble) == ("c", None)
            assert library.back_up(thorough=True)
            library.close()


def test_a_backup_cut_off_by_the_power_is_rolled_back_before_it_is_used(tmp_path, opened):
    records = [game(str(number)) for number in range(12)]
    store(tmp_path, *records)
    script = f"""import sqlite3
connection = sqlite3.connect(folder / '{BACKUP}')
connection.execute('PRAGMA cache_size = 1')  # so that the unfinished write reaches the file
connection.execute('UPDATE records SET record = zeroblob(9000)')
os._exit(0)"""
    run(script, tmp_path)
    (tmp_path / GAMES).write_text("ruined")
    assert opened().count() == 12


def test_earlier_damaged_files_are_never_overwritten(tmp_path, opened):
    store(tmp_path, game("a"))
    for text in ("first", "second"):
        (tmp_path / GAMES).write_text(text)
        opened().close()
    assert [path.read_text() for path in sorted(tmp_path.glob("games-damaged-*.sqlite"))] == [
        "first",
        "second",
    ]


def test_moves_made_since_the_backup_are_salvaged(tmp_path, opened):
    store(tmp_path, game("old", ("Olga",)), game("b", events=5))
    run('GameStore(folder).save(game("b", events=30)); os._exit(0)', tmp_path)
    sql(tmp_path / GAMES, "UPDATE records SET record = x'00' WHERE id = 'old'")
    library = opened()
    assert library.load("old") == game("old", ("Olga",))
    assert (library.notice, library.load("b")) == (faults.RESTORED, game("b", events=30))


def test_damage_to_the_game_in_play_loses_none_of_its_moves(tmp_path, opened):
    store(tmp_path, game("a", events=5))
    library = opened()
    library.save(game("a", events=30))
    sql(tmp_path / GAMES, "UPDATE records SET record = x'00'")
    assert not library.back_up()
    library.close()
    assert (library.notice, opened().load("a")) == (faults.RESTORED, game("a", events=30))


def test_without_a_backup_what_can_be_read_is_kept(tmp_path, opened):
    store(tmp_path, game("old", ("Olga",)), game("b", events=5))
    (tmp_path / BACKUP).unlink()
    harm(tmp_path / GAMES, lambda data: data.replace(b"player Olga", b"player Alga"))
    library = opened()
    assert not library.back_up()
    assert (library.notice, ids(library), library.current()) == (faults.SALVAGED, ["b"], "b")


def test_with_both_files_ruined_play_starts_afresh(tmp_path, opened):
    for name in (GAMES, BACKUP):
        (tmp_path / name).write_text(f"ruined {name}")
    store(tmp_path, game("a"))
    assert (tmp_path / "games-damaged-1.sqlite").read_text() == f"ruined {GAMES}"
    assert (tmp_path / "backup-damaged-1.sqlite").read_text() == f"ruined {BACKUP}"
    assert ids(opened()) == ["a"]


def test_another_programs_database_is_set_aside(tmp_path, opened):
    sql(tmp_path / GAMES, "CREATE TABLE games (title)")
    assert opened().save(game("a"))
    assert (tmp_path / "games-damaged-1.sqlite").exists()


def test_a_missing_file_is_restored_without_the_games_deleted_on_purpose(tmp_path, opened):
    store(tmp_path, game("a"), game("b"))
    library = opened()
    library.delete("a")
    library.close()
    (tmp_path / GAMES).unlink()
    library = opened()
    assert (library.notice, ids(library)) == (faults.RESTORED, ["b"])


def test_a_card_that_lied_about_syncing_is_caught_by_the_backup(tmp_path, opened):
    store(tmp_path, game("a", events=5))
    earlier = (tmp_path / GAMES).read_bytes()
    store(tmp_path, game("a", events=30))
    (tmp_path / GAMES).write_bytes(earlier)
    library = opened()
    assert (library.notice, library.load("a")) == (faults.RESTORED, game("a", events=30))


def test_games_brought_from_another_box_do_not_overwrite_the_backup(tmp_path, opened):
    store(tmp_path, game("here"))
    store(tmp_path / "other", game("there"))
    backed_up = (tmp_path / BACKUP).read_bytes()
    shutil.copy(tmp_path / "other" / GAMES, tmp_path)
    library = opened()
    assert library.back_up()
    assert ids(library) == ["there"]
    assert (tmp_path / "backup-damaged-1.sqlite").read_bytes() == backed_up


def test_a_folder_deleted_in_mid_game_is_made_again(tmp_path, opened):
    library = opened(tmp_path / "data")
    library.save(game("a", events=5))
    shutil.rmtree(tmp_path / "data")
    assert library.save(game("a", events=6))
    library.close()
    assert opened(tmp_path / "data").load("a") == game("a", events=6)


@pytest.mark.parametrize("ending", ["connection.close()", "os._exit(0)"], ids=["closed", "still in its log"])
def test_a_newer_file_is_left_untouched_and_play_goes_on(tmp_path, opened, ending):
    store(tmp_path, game("a"))
    script = f"import sqlite3\nconnection = sqlite3.connect(folder / '{GAMES}')\n"
    run(script + f"connection.execute('PRAGMA user_version = 2')\n{ending}", tmp_path)

    def files():
        return {path.name: path.read_bytes() for path in tmp_path.iterdir() if not path.name.endswith("-shm")}

    before = files()
    library = opened()
    assert library.trouble == faults.NEWER
    assert not library.save(game("b"))
    assert not library.retry()
    assert (ids(library), library.load("b")) == (["b"], game("b"))
    library.close()
    assert check_storage(tmp_path) == (
        False,
        f"{tmp_path / GAMES} was written by a newer version. Update the app.",
    )
    assert files() == before


def test_a_newer_backup_is_left_untouched(tmp_path):
    store(tmp_path, game("a"))
    sql(tmp_path / BACKUP, "PRAGMA user_version = 2")
    before = (tmp_path / BACKUP).read_bytes()
    store(tmp_path, game("b"))
    assert (tmp_path / BACKUP).read_bytes() == before
