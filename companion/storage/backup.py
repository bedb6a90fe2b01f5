"""The backup: a second database that takes over only what changed, and the way back from it."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from itertools import count
from pathlib import Path

from companion.storage import faults
from companion.storage.database import Database, Edition
from companion.storage.faults import FAULTS, Damaged, TooNew, is_damage

GAMES = "games.sqlite"
BACKUP = "backup.sqlite"
_COMPANIONS = ("-wal", "-shm", "-journal")


def open_games(folder: Path) -> Database:
    """Open the games for writing. Raise `Damaged` if the backup shows that writes have been lost."""
    path, backed_up = folder / GAMES, backup_edition(folder)
    if backed_up and not (path.exists() and path.stat().st_size):
        raise Damaged("it is missing or empty")
    database = Database.for_writing(path)
    try:
        edition = database.edition()
        if backed_up and backed_up.lineage == edition.lineage and backed_up.revision > edition.revision:
            raise Damaged("it is older than its backup")  # an SD card that lied about syncing
    except FAULTS:
        with closing(database):
            raise
    return database


def backup_edition(folder: Path) -> Edition | None:
    """Return how far the backup goes, if there is one that can be read."""
    with suppress(*FAULTS), closing(Database.for_reading(folder / BACKUP)) as backup:
        return backup.edition()
    return None


def back_up(folder: Path, *, thorough: bool = False) -> None:
    """Bring the backup up to date; if `thorough`, read both files through first.

    Raises damage only for the games' own file. A damaged backup is set aside and made again.
    """
    with closing(Database.for_reading(folder / GAMES)) as games:
        if thorough:
            verify(games)
        try:
            _update(folder, games, thorough)
        except FAULTS as fault:
            if not is_damage(fault):
                raise
            verify(games)
            _set_aside(folder / BACKUP)
            _update(folder, games, False)


def verify(database: Database) -> None:
    """Raise if the file's structure or any game in it is damaged."""
    database.check()
    database.remembered()
    for game_id in database.revisions():
        database.entry(game_id)


def restore(folder: Path) -> str:
    """Replace damaged games by the backup and whatever later writes can be read. Return what to tell.

    The caller holds the instance lock. Until the new file is complete, the old ones stay as they are.
    """
    draft = folder / "restoring.sqlite"
    _remove(draft)
    try:
        with closing(Database.for_writing(draft, "DELETE")) as target:
            had_backup = _gather(folder, target)
    except FAULTS:
        _remove(draft)
        raise
    _set_aside(folder / GAMES)
    draft.replace(folder / GAMES)
    sync_folder(folder)
    return faults.RESTORED if had_backup else faults.SALVAGED


def sync_folder(folder: Path) -> None:
    """Make new names in a folder outlast a power cut, where the system allows it."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _update(folder: Path, games: Database, thorough: bool) -> None:
    with closing(Database.for_writing(folder / BACKUP, "DELETE")) as backup:
        if thorough:
            verify(backup)
        with backup.transaction(), games.transaction(writing=False):
            have, wanted = backup.edition(), games.edition()
            if have.revision and (have.lineage != wanted.lineage or have.revision > wanted.revision):
                raise Damaged("the backup holds other games")
            if have != wanted:
                _copy_changes(games, backup, have.revision)
                backup.set_edition(wanted)


def _copy_changes(games: Database, backup: Database, since: int) -> None:
    _copy(games, backup, games.revisions(since))
    if backup.count() != games.count():
        games.check()  # a game leaves the backup only on the word of a sound file
        present, backed_up = games.revisions(), backup.revisions()
        for game_id in backed_up.keys() - present.keys():
            backup.delete(game_id)
        _copy(games, backup, {game_id: present[game_id] for game_id in present.keys() - backed_up.keys()})
    values = games.remembered()
    for key in values.keys() | backup.remembered().keys():
        backup.remember(key, values.get(key))


def _copy(source: Database, target: Database, revisions: dict[str, int]) -> None:
    for game_id, revision in revisions.items():
        if entry := source.entry(game_id):
            target.write(entry, revision)


def _gather(folder: Path, target: Database) -> bool:
    """Fill a new database with the latest sound version of everything. Return whether there was a backup."""
    with ExitStack() as opened, target.transaction():
        sources = {name: opened.enter_context(closing(db)) for name, db in _readable(folder)}
        editions = {name: _edition(source) for name, source in sources.items()}
        latest: dict[str, int] = {}
        for name in sorted(sources, key=lambda name: editions[name].revision):
            _salvage(sources[name], target, latest)
        lineage = next((e.lineage for e in editions.values() if e.revision), target.edition().lineage)
        revision = max([0, *latest.values(), *(edition.revision for edition in editions.values())])
        target.set_edition(Edition(lineage, revision + 1))
        return BACKUP in editions and editions[BACKUP].revision > 0


def _readable(folder: Path) -> Iterator[tuple[str, Database]]:
    if (folder / f"{BACKUP}-journal").exists():  # the power went during a backup: a writer rolls that back
        with suppress(*FAULTS):
            Database.for_writing(folder / BACKUP, "DELETE").close()
    for name in (BACKUP, GAMES):
        try:
            database = Database.for_reading(folder / name, alone=True)
        except TooNew:
            raise
        except FAULTS:
            continue
        with suppress(*FAULTS):
            database.rows("PRAGMA writable_schema = ON")  # tolerates a file that was cut short
        yield name, database


def _edition(source: Database) -> Edition:
    try:
        return source.edition()
    except FAULTS:
        return Edition("", 0)


def _salvage(source: Database, target: Database, latest: dict[str, int]) -> None:
    for game_id, revision in _listed(source).items():
        if revision > latest.get(game_id, -1):
            entry = None
            with suppress(*FAULTS):
                entry = source.entry(game_id)
            if entry:
                target.write(entry, revision)
                latest[game_id] = revision
    values = {}
    with suppress(*FAULTS):
        values = source.remembered()
    for key, value in values.items():
        target.remember(key, value)


def _listed(source: Database) -> dict[str, int]:
    """Return the games that can be reached from either end of the table, around a damaged page."""
    found = {}
    for order in ("rowid", "rowid DESC", "revision DESC"):
        with suppress(*FAULTS):
            for row in source.connection.execute(f"SELECT id, revision FROM games ORDER BY {order}"):
                if isinstance(row[0], str) and isinstance(row[1], int):
                    found[row[0]] = row[1]
    return found


def _set_aside(path: Path) -> None:
    names = (path.with_name(f"{path.stem}-damaged-{number}{path.suffix}") for number in count(1))
    endings = (*_COMPANIONS, "")  # the log goes first: beside a new file it would be applied to that
    aside = next(name for name in names if not any(Path(f"{name}{end}").exists() for end in endings))
    for ending in endings:
        with suppress(FileNotFoundError):
            Path(f"{path}{ending}").rename(f"{aside}{ending}")


def _remove(path: Path) -> None:
    for ending in (*_COMPANIONS, ""):
        Path(f"{path}{ending}").unlink(missing_ok=True)
