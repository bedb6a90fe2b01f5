"""Each state of the database against each state of the backup. The disk's state is the caller's."""

import io
import shutil
import sqlite3
from contextlib import closing, redirect_stderr, redirect_stdout
from itertools import product
from random import Random

from companion.cli import main
from companion.rules import parse_record
from companion.storage import faults
from companion.storage.files import BACKUP, GAMES
from companion.storage.health import check_storage
from companion.storage.store import GameStore
from tests.storage.games import game, store

PAGE, FRAME = 4096, 4120
WAL, SHM = f"{GAMES}-wal", f"{GAMES}-shm"
# A state of the games is how many events each has.
STALE = {"old": 30}
BACKED_UP = {"old": 30, "a": 5}
LATEST = {"old": 30, "a": 30, "new": 10}  # they share a page, so the log holds all three


def make_sources(folder):
    """Play, and keep the folder as it is at three moments: `stale`, `cut` in mid-game, and `closed`."""
    store(folder / "closed", game("old", events=30))
    shutil.copytree(folder / "closed", folder / "stale")
    store(folder / "closed", game("a", events=5))
    backed_up = (folder / "closed" / BACKUP).read_bytes()
    with closing(GameStore(folder / "closed")) as library:
        for record in (game("a", events=20), game("new", events=10), game("a", events=29)):
            library.save(record)
        shutil.copy(folder / "closed" / SHM, folder / "index before the last write")
        library.save(game("a", events=30))
        shutil.copytree(folder / "closed", folder / "cut")
    (folder / "closed" / BACKUP).write_bytes(backed_up)


def change(path, how):
    before = path.read_bytes()
    assert how(before) != before
    path.write_bytes(how(before))


def wiped(at, count):
    return lambda data: data[:at] + bytes(count) + data[at + count :]


def noise(data):
    return Random(0).randbytes(len(data))


def cut_in_last_write(data, sources):
    change(data / WAL, lambda log: log[:-2000])
    shutil.copy(sources / "index before the last write", data / SHM)


def cut_while_folding_in(data, sources):
    new, at = (sources / "closed" / GAMES).read_bytes(), 2 * PAGE + 512
    change(data / GAMES, lambda old: new[:at] + old[at:])


def damage_log_without_index(data, sources):
    change(data / WAL, wiped(32 + FRAME + 24, PAGE))
    (data / SHM).unlink()


def cut_in_backup(path):
    """Leave a backup half overwritten, beside the journal that undoes that."""
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA cache_size = 1")  # so that the unfinished write reaches the file
        connection.execute("UPDATE edition SET revision = 1000")
        connection.execute("UPDATE records SET record = zeroblob(90000)")
        left = {file: file.read_bytes() for file in path.parent.glob(f"{BACKUP}*")}
    assert len(left) == 2
    assert left[path] != path.read_bytes()
    for file, content in left.items():
        file.write_bytes(content)


# The folder to start from, the harm, what can still be read, and whether that is damage.
DATABASE = {
    "sound": ("closed", lambda data, _: None, LATEST, False),
    "switched off": ("cut", lambda data, _: None, LATEST, False),
    "cut in mid-write": ("cut", cut_in_last_write, LATEST | {"a": 29}, False),
    "cut while the log is folded in": ("cut", cut_while_folding_in, LATEST, False),
    "missing": ("closed", lambda data, _: (data / GAMES).unlink(), {}, True),
    "empty": ("closed", lambda data, _: change(data / GAMES, lambda _: b""), {}, True),
    "noise": ("closed", lambda data, _: change(data / GAMES, noise), {}, True),
    "first page wiped": ("closed", lambda data, _: change(data / GAMES, wiped(0, PAGE)), LATEST, True),
    "missing beside its log": ("cut", lambda data, _: (data / GAMES).unlink(), LATEST, True),
    "empty beside its log": ("cut", lambda data, _: change(data / GAMES, lambda _: b""), LATEST, True),
    "log damaged": ("cut", damage_log_without_index, LATEST, True),
    "log's header wiped": ("cut", lambda data, _: change(data / WAL, wiped(0, 512)), LATEST, True),
    "last write damaged": (
        "cut",
        lambda data, _: change(data / WAL, lambda log: log[:-2000]),
        LATEST | {"a": 29},
        True,
    ),
    "log empty": ("cut", lambda data, _: change(data / WAL, lambda _: b""), BACKED_UP, True),
    "log missing": ("cut", lambda data, _: (data / WAL).unlink(), BACKED_UP, True),
    "stale": ("closed", lambda data, sources: shutil.copy(sources / "stale" / GAMES, data), STALE, None),
}
# The harm, what can still be read, and whether the backup is sound.
BACKUPS = {
    "sound": (lambda path: None, BACKED_UP, True),
    "cut in mid-write": (cut_in_backup, BACKED_UP, True),
    "missing": (lambda path: path.unlink(), {}, False),
    "empty": (lambda path: path.write_bytes(b""), {}, False),
    "noise": (lambda path: change(path, noise), {}, False),
    "first page wiped": (lambda path: change(path, wiped(0, PAGE)), BACKED_UP, False),
}


def records(state):
    return {name: game(name, events=events) for name, events in state.items()}


def held(library):
    return {summary.id: library.load(summary.id) for summary in library.games()}


def check_all(sources, disk, spoil=lambda: None, mend=lambda: None, trouble=None):
    """Check the export and the app in a folder on `disk`, which `spoil` and `mend` change."""
    for database, backup in product(DATABASE, BACKUPS):
        start, harm, in_database, damaged = DATABASE[database]
        harm_backup, in_backup, sound_backup = BACKUPS[backup]
        if damaged is None:  # only the backup can show that a file is stale
            damaged = bool(in_backup)
        if (database, backup) == ("missing", "missing"):  # that is a new folder
            damaged = False
        expected = records(in_backup | in_database)
        notice = None if not damaged else faults.RESTORED if sound_backup else faults.SALVAGED
        for check in (check_export, check_app) if trouble else (check_export, check_app, check_doctor):
            data = shutil.copytree(sources / start, disk / "data")
            harm(data, sources)
            harm_backup(data / BACKUP)
            spoil()
            try:
                check(data, expected, notice, sources / "out", mend, trouble)
            except Exception as error:
                error.add_note(f"database: {database}; backup: {backup}")
                raise
            shutil.rmtree(data)


def check_export(data, expected, notice, out, mend, trouble):
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as errors:
        status = main(["games", "export", "--data", str(data), "--out", str(out)])
    said = errors.getvalue()
    assert status == 0, said
    exported = [parse_record(path.read_bytes()) for path in out.iterdir()]
    assert {record.facts["id"]: record for record in exported} == expected
    assert notice in said if notice else not said, said
    shutil.rmtree(out)
    mend()


def check_doctor(data, expected, notice, out, mend, trouble):
    assert (f"{GAMES} is damaged" in check_storage(data)[1]) == bool(notice)
    check_export(data, expected, notice, out, mend, trouble)  # looking has wiped out no trace


def check_app(data, expected, notice, out, mend, trouble):
    played = records({"later": 3})
    with closing(GameStore(data)) as library:
        assert held(library) == expected
        assert library.notice == notice, library.notice
        library.save(played["later"])
        assert library.trouble in (trouble, None), library.trouble
        assert held(library) == expected | played
        mend()
        assert library.retry()
        assert library.back_up(thorough=True)
    assert check_storage(data)[0], check_storage(data)
    (data / GAMES).unlink()  # both files are whole again
    with closing(GameStore(data)) as library:
        assert (held(library), library.notice) == (expected | played, faults.RESTORED)
