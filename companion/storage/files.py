"""The files of games in a data folder, and what can be told of them before SQLite opens them."""

import os
from contextlib import suppress
from itertools import count
from pathlib import Path

from companion.storage import pages
from companion.storage.faults import Damaged
from companion.storage.lock import InstanceLock

GAMES = "games.sqlite"
BACKUP = "backup.sqlite"
RESTORED = "restoring.sqlite"  # complete, and about to take the place of the games' file
# The log goes first: beside a new file it would be applied to that.
_ENDINGS = ("-wal", "-shm", "-journal", "")


def has_games(folder: Path) -> bool:
    """Tell whether there is a file of games. Raise `Damaged` if there are only traces of one."""
    names = set()
    with suppress(FileNotFoundError):
        names = {path.name for path in folder.iterdir()}
    if RESTORED in names:
        raise Damaged("restoring it was cut short")
    # SQLite takes a file of one byte for a new one too, and would delete the log beside it.
    if GAMES in names and (folder / GAMES).stat().st_size > 1:
        return True
    if names & {GAMES, f"{GAMES}-wal", BACKUP}:
        raise Damaged("it is missing or empty")
    return False


def check_header(path: Path) -> None:
    """Raise if damage would make a file pass for read-only."""
    if pages.forbids_writing(path):
        raise Damaged("its header is garbled")


def check_unopened(folder: Path) -> None:
    """Raise the damage of which SQLite would not tell, and whose traces it would remove."""
    check_header(folder / GAMES)
    if pages.Log(folder / GAMES).damaged:
        raise Damaged("its log has lost writes")


def check_unless_in_use(folder: Path) -> None:
    """Do `check_unopened`, unless the app is running and so has done it."""
    try:
        InstanceLock(folder).close()
    except (BlockingIOError, FileNotFoundError):
        return
    check_unopened(folder)


def stamp(folder: Path) -> list[tuple[str, int, int]]:
    """Return a value that changes whenever a file that holds games does."""
    paths = (folder / name for name in (GAMES, f"{GAMES}-wal", BACKUP))
    return [(path.name, path.stat().st_size, path.stat().st_ctime_ns) for path in paths if path.exists()]


def set_aside(path: Path) -> None:
    """Give a database and the files that belong to it a name that is free."""
    names = (path.with_name(f"{path.stem}-damaged-{number}{path.suffix}") for number in count(1))
    aside = next(name for name in names if not any(Path(f"{name}{end}").exists() for end in _ENDINGS))
    for ending in _ENDINGS:
        with suppress(FileNotFoundError):
            Path(f"{path}{ending}").rename(f"{aside}{ending}")


def remove(path: Path) -> None:
    """Delete a database and the files that belong to it."""
    for ending in _ENDINGS:
        Path(f"{path}{ending}").unlink(missing_ok=True)


def sync_folder(folder: Path) -> None:
    """Make new names in a folder outlast a power cut, where the system allows it."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
