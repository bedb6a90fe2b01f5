"""The storage check of `doctor`. It changes no saved game, and may run beside the app or inside it."""

import os
import shutil
import tempfile
from contextlib import closing
from pathlib import Path

from companion.storage import backup, faults
from companion.storage.database import Database
from companion.text.i18n import _, ngettext

SPARE_BYTES = 5_000_000  # the database's log grows to about this before it is folded in


def check_storage(data_dir: Path) -> tuple[bool, str]:
    """Return whether games can be saved and the saved ones are sound, and what was found or how to fix it."""
    try:
        free = _try_writing(data_dir)
    except OSError as error:
        if faults.trouble(error) == faults.FULL:
            return False, _no_room(data_dir)
        text = _(
            "{folder} can't be written to ({cause}). Check its owner, and that the disk is not read-only."
        )
        return False, text.format(folder=data_dir, cause=faults.cause(error))
    if free < SPARE_BYTES:
        return False, _no_room(data_dir)
    try:
        count = _sound_games(data_dir)
    except faults.FAULTS as fault:
        return False, _unsound(fault).format(file=data_dir / backup.GAMES, cause=fault)
    text = ngettext(
        "{count} game in {folder}, {free} MB free.", "{count} games in {folder}, {free} MB free.", count
    )
    return True, text.format(count=count, folder=data_dir, free=free // 1_000_000)


def _no_room(folder: Path) -> str:
    return _("The disk of {folder} is full or nearly full. Delete files that you don't need.").format(
        folder=folder
    )


def _unsound(fault: BaseException) -> str:
    if isinstance(fault, faults.TooNew):
        return _("{file} was written by a newer version. Update the app.")
    if faults.is_damage(fault):
        return _("{file} is damaged ({cause}). The app sets it aside and restores the backup when you play.")
    return _("{file} can't be used ({cause}). Check its owner and permissions.")


def _try_writing(folder: Path) -> int:
    """Write a nameless file where the folder is or would be made, and return the free bytes there."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    with tempfile.TemporaryFile(dir=nearest, buffering=0) as file:
        file.write(bytes(4096))
        os.fsync(file.fileno())
    return shutil.disk_usage(nearest).free


def _sound_games(folder: Path) -> int:
    path = folder / backup.GAMES
    if not (path.exists() and path.stat().st_size):
        if backup.backup_edition(folder):
            raise faults.Damaged("it is missing or empty")
        return 0
    Database.peek(path)
    with closing(Database.for_reading(path)) as database:
        if not os.access(path, os.W_OK):
            raise PermissionError("it is read-only")
        if not database.version():
            return 0
        backup.verify(database)
        return database.count()
