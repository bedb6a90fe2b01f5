"""The backup: a second database that takes over only what changed, and shows when writes have been lost."""

from contextlib import closing, suppress
from pathlib import Path

from companion.storage import files
from companion.storage.database import Database, Edition
from companion.storage.faults import FAULTS, Damaged, TooNew, is_busy, is_damage
from companion.storage.files import BACKUP, GAMES
from companion.storage.pages import Pages


def open_games(folder: Path, wait: float | None = None) -> Database:
    """Open the games for writing. Raise `Damaged` if the other files show that writes have been lost."""
    path, is_new = folder / GAMES, not files.has_games(folder)
    try:
        database = Database.for_writing(path, wait=wait)
    except FAULTS:
        with suppress(OSError):
            if is_new and not path.stat().st_size:  # on a full disk; it would later pass for an emptied file
                files.remove(path)
        raise
    try:
        check_not_behind(database, backup_edition(folder, wait))
    except FAULTS:
        with closing(database):
            raise
    return database


def check_not_behind(games: Database, backed_up: Edition | None) -> None:
    """Raise if the backup holds writes that the games lack, as after an SD card has lied about syncing."""
    lineage, revision = games.edition()
    if backed_up and backed_up.revision > revision and (backed_up.lineage == lineage or not revision):
        raise Damaged("it is older than its backup")


def backup_edition(folder: Path, wait: float | None = None) -> Edition | None:
    """Return how far the backup goes, if that can be found out."""
    try:
        with closing(Database.for_reading(folder / BACKUP, roll_back=True, wait=wait)) as backup:
            return backup.edition()
    except FAULTS as fault:
        if is_busy(fault) or isinstance(fault, TooNew):
            return None
    with suppress(OSError):
        return Edition.among(Pages(folder / BACKUP).rows())
    return None


def back_up(folder: Path, *, thorough: bool = False) -> bool:
    """Bring the backup up to date; if `thorough`, read both files through first.

    Raises damage only for the games' own file. A bad backup is set aside and made again, which returns True.
    """
    if not files.has_games(folder):
        raise Damaged("it is missing")
    with closing(Database.for_reading(folder / GAMES)) as games:
        if thorough:
            games.verify()
        try:
            _update(folder, games, thorough)
        except FAULTS as fault:
            if not is_damage(fault):
                raise
            games.verify()
            files.set_aside(folder / BACKUP)
            _update(folder, games, False)
            return True
    return False


def _update(folder: Path, games: Database, thorough: bool) -> None:
    files.check_header(folder / BACKUP)
    with closing(Database.for_writing(folder / BACKUP, "DELETE")) as backup:
        if thorough:
            backup.verify()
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
