"""The app's connection to its folder: locked, mended when damaged, and read-only or empty if need be."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from companion.storage import backup
from companion.storage.database import Database
from companion.storage.faults import FAULTS, Damaged, TooNew, is_damage
from companion.storage.lock import InstanceLock

_Result = TypeVar("_Result")


class Disk:
    """The open data folder, for one thread at a time. `on_restore` gets a sentence after each mending."""

    def __init__(self, folder: Path, on_restore: Callable[[str], None]) -> None:
        self.folder = folder
        self.writable = False
        self._on_restore = on_restore
        self._lock: InstanceLock | None = None
        self._database: Database | None = None
        self._file = 0

    def open(self, *, damaged: bool = False) -> None:
        """Connect for writing, afresh. On a fault, connect to whatever can be read, and raise it."""
        self._disconnect()
        try:
            self._take_lock()
            self._database = self._mended(damaged)
            self._file = self._inode()
            self.writable = True
        except FAULTS as fault:
            self._database = self._fallback(fault, damaged)
            raise

    def read(self, query: Callable[[Database], _Result]) -> _Result:
        """Answer a query: from the mended file if it was damaged, and from no games if nothing else works."""
        for last_try in (False, True):
            try:
                if self._database:
                    return query(self._database)
            except FAULTS as fault:
                if not last_try:
                    with suppress(*FAULTS):
                        self.open(damaged=is_damage(fault))
        empty = Database.empty()
        try:
            return query(empty)
        finally:
            empty.close()

    def write(self, change: Callable[[Database], None]) -> None:
        """Commit a change, or raise the fault."""
        # SQLite goes on writing, without a word, to a file that has been deleted or replaced.
        if not self.writable or self._inode() != self._file:
            self.open()
        try:
            self._commit(change)
        except FAULTS as fault:
            if not is_damage(fault):
                self.writable = False  # a connection that found its file read-only never looks again
                raise
            self.open(damaged=True)
            self._commit(change)

    def close(self) -> None:
        self._disconnect()
        if self._lock:
            self._lock.close()
            self._lock = None

    def _commit(self, change: Callable[[Database], None]) -> None:
        assert self._database
        with self._database.transaction():
            change(self._database)

    def _take_lock(self) -> None:
        if self._lock and not self.folder.is_dir():
            self.close()
        if not self._lock:
            self.folder.mkdir(parents=True, exist_ok=True)
            self._lock = InstanceLock(self.folder)

    def _mended(self, damaged: bool) -> Database:
        try:
            if damaged:
                raise Damaged
            return backup.open_games(self.folder)
        except FAULTS as fault:
            if not is_damage(fault):
                raise
        self._on_restore(backup.restore(self.folder))
        return backup.open_games(self.folder)

    def _fallback(self, fault: BaseException, damaged: bool) -> Database | None:
        if isinstance(fault, TooNew):
            return None
        for name in (backup.BACKUP,) if damaged else (backup.GAMES, backup.BACKUP):
            for alone in (False, True):
                with suppress(*FAULTS):
                    database = Database.for_reading(self.folder / name, alone=alone)
                    with suppress(*FAULTS):
                        database.edition()
                        return database
                    database.close()
        return None

    def _inode(self) -> int:
        try:
            return (self.folder / backup.GAMES).stat().st_ino
        except OSError:
            return -1

    def _disconnect(self) -> None:
        self.writable = False
        if self._database:
            self._database.close()
            self._database = None
