"""Full, read-only and forbidden disks, for real: in a child with its own limits, user or mounts."""

import os
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import pytest

from companion.storage import faults
from companion.storage.health import check_storage
from tests.storage import two_faults
from tests.storage.games import game, ids, run, store

PRIVATE_MOUNTS = ("unshare", "--map-root-user", "--mount") if os.getuid() else ("unshare", "--mount")
SMALL_DISK = """
import shutil
from companion.cli import main
from companion.storage import faults
from companion.storage.health import check_storage
def mount(options):
    subprocess.run(["mount", "-t", "tmpfs", "-o", options, "tmpfs", folder], check=True)
def fill_disk():
    (folder / "filler").write_bytes(bytes(shutil.disk_usage(folder).free))
mount("size=8m")
data = folder / "data"
"""


@cache
def can_mount():
    with tempfile.TemporaryDirectory() as folder:
        try:
            command = [*PRIVATE_MOUNTS, "mount", "-t", "tmpfs", "tmpfs", folder]
            return subprocess.run(command, capture_output=True).returncode == 0
        except OSError:
            return False


@pytest.fixture
def on_small_disk(tmp_path):
    if not can_mount():
        pytest.skip("this user may not mount a tmpfs in a namespace")
    return lambda script: run(SMALL_DISK + script, tmp_path, before=PRIVATE_MOUNTS)


def test_a_disk_that_fills_in_mid_game(on_small_disk):
    on_small_disk("""
library = GameStore(data)
assert library.save(game("a", events=5))
fill_disk()
assert not library.save(game("a", events=6)) and not library.retry()
assert library.trouble == faults.FULL
assert "full" in check_storage(data)[1]
(folder / "filler").unlink()
assert library.retry() and library.trouble is None
library.close()
assert GameStore(data).load("a") == game("a", events=6)
""")


@pytest.mark.slow
@pytest.mark.parametrize("power_cut", [False, True])
@pytest.mark.parametrize(
    ("spoil", "mend", "trouble"),
    [
        ("fill_disk()", "(folder / 'filler').unlink()", "FULL"),
        ("mount('remount,ro')", "mount('remount,rw')", "UNWRITABLE"),
    ],
    ids=["full", "read-only"],
)
def test_a_disk_that_is_bad_from_the_start(on_small_disk, spoil, mend, trouble, power_cut):
    on_small_disk(f"""
store(data, game("a", events=4 if {power_cut} else 5))
if {power_cut}:
    run('GameStore(folder).save(game("a", events=5)); os._exit(0)', data)
    (data / "games.sqlite-shm").unlink()
{spoil}
assert main(["games", "list", "--data", str(data)]) == 0
library = GameStore(data)
assert library.load(library.current()) == game("a", events=5)
assert not library.save(game("a", events=6))
assert library.trouble == faults.{trouble}, library.trouble
assert not check_storage(data)[0]
{mend}
assert library.retry() and library.trouble is None and library.notice is None
library.close()
assert GameStore(data).load("a") == game("a", events=6)
""")


@pytest.mark.slow
def test_any_two_faults_on_a_sound_disk(tmp_path):
    two_faults.make_sources(tmp_path)
    two_faults.check_all(tmp_path, tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("spoil", "mend", "trouble"),
    [
        ("fill_disk", "(folder / 'filler').unlink", "FULL"),
        ("lambda: mount('remount,ro')", "lambda: mount('remount,rw')", "UNWRITABLE"),
    ],
    ids=["full", "read-only"],
)
def test_any_two_faults_on_a_bad_disk(on_small_disk, spoil, mend, trouble):
    on_small_disk(f"""
import tempfile
from tests.storage import two_faults
with tempfile.TemporaryDirectory() as sources:
    two_faults.make_sources(Path(sources))
    two_faults.check_all(Path(sources), folder, {spoil}, {mend}, faults.{trouble})
""")


def test_a_first_start_on_a_full_disk_is_not_taken_for_damage(on_small_disk):
    on_small_disk("""
data.mkdir()
fill_disk()
library = GameStore(data)
assert not library.save(game("a")) and not library.retry() and library.trouble == faults.FULL
(folder / "filler").unlink()
assert library.retry() and ids(library) == ["a"] and library.notice is None, library.notice
""")


def test_damage_on_a_full_disk_is_played_from_the_backup_and_mended_later(on_small_disk):
    on_small_disk("""
store(data, game("old"), game("a", events=5))
(data / "games.sqlite").write_text("ruined")
fill_disk()
library = GameStore(data)
assert library.trouble == faults.FULL and library.load(library.current()) == game("a", events=5)
assert not library.save(game("a", events=6))
(folder / "filler").unlink()
assert library.retry() and library.notice == faults.RESTORED
assert ids(library) == ["a", "old"] and library.load("a") == game("a", events=6)
assert (data / "games-damaged-1.sqlite").read_text() == "ruined"
""")


def test_a_full_disk_imports_nothing_and_exports_no_half_record(on_small_disk):
    on_small_disk("""
store(data, game("a"))
(folder / "b.txt").write_text(str(game("b")))
fill_disk()
assert main(["games", "import", str(folder / "b.txt"), "--data", str(data)]) == 2
assert main(["games", "export", "--out", str(folder / "out"), "--data", str(data)]) == 2
assert not list((folder / "out").iterdir())
(folder / "filler").unlink()
assert ids(GameStore(data)) == ["a"]
""")


def test_writes_that_fail_wait_and_are_seen_meanwhile(tmp_path, opened):
    store(tmp_path, game("gone"), game("old"), game("a", events=5))
    run(
        """
import resource
library = GameStore(folder)
allowed = resource.getrlimit(resource.RLIMIT_FSIZE)
resource.setrlimit(resource.RLIMIT_FSIZE, (0, allowed[1]))
assert not library.save(game("a"))
assert not library.save(game("b", ("Bo",), 2)) and not library.save(game("b", ("Bo",), 3))
assert not library.delete("gone") and not library.set_current("b") and not library.retry()
def seen():
    counts = [library.count(finished) for finished in (None, True, False)]
    pages = ids(library), ids(library, True), ids(library, None, 3)[1:]
    return pages, counts, library.current(), library.names(), library.face_counts()
meanwhile = seen()
assert meanwhile[:3] == ((["b", "a", "old"], ["a", "old"], ["a", "old"]), [3, 2, 1], "b")
assert library.trouble
resource.setrlimit(resource.RLIMIT_FSIZE, allowed)
assert library.retry() and library.trouble is None and seen() == meanwhile
os._exit(0)
""",
        tmp_path,
    )
    library = opened()
    assert (ids(library), library.load(library.current())) == (["b", "a", "old"], game("b", ("Bo",), 3))


def test_a_folder_without_the_right_to_write():
    with tempfile.TemporaryDirectory() as name:  # pytest's own folders are closed to other users
        run(
            """
from companion.storage import faults
from companion.storage.health import check_storage
if os.getuid() == 0:  # permissions don't bind root
    os.chown(folder, 65534, 65534)
    os.setuid(65534)
store(folder, game("a", events=5))
for path in (*folder.iterdir(), folder):
    path.chmod(0o500)
library = GameStore(folder)
assert library.load(library.current()) == game("a", events=5)
assert not library.save(game("a", events=6)) and library.trouble == faults.UNWRITABLE
assert "Permission denied" in check_storage(folder)[1]
folder.chmod(0o700)
assert not library.retry() and "read-only" in check_storage(folder)[1]
for path in folder.iterdir():
    path.chmod(0o600)
assert library.retry()
library.close()
assert GameStore(folder).load("a") == game("a", events=6)
""",
            Path(name),
        )


def test_a_file_in_the_folders_place(tmp_path, opened):
    (tmp_path / "data").write_text("mine")
    library = opened(tmp_path / "data")
    assert (library.trouble, library.games(), library.current()) == (faults.UNWRITABLE, [], None)
    assert not library.save(game("a"))
    assert "not a folder" in check_storage(tmp_path / "data")[1]
    (tmp_path / "data").unlink()
    library.close()  # its last try succeeds
    assert ids(opened(tmp_path / "data")) == ["a"]


def test_the_check_counts_the_games_and_makes_no_folder(tmp_path, opened):
    assert check_storage(tmp_path / "new")[0]
    assert "does not exist yet" in check_storage(tmp_path / "new")[1]
    assert not (tmp_path / "new").exists()
    opened().save(game("a"))
    ok, detail = check_storage(tmp_path)
    assert ok
    assert detail.startswith(f"1 game in {tmp_path}, ")
