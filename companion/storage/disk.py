"""The app's connection to its folder: locked, mended when damaged, and a copy in memory if need be."""

from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from companion.storage import backup, files
from companion.storage.database import Database
from companion.storage.faults import FAULTS, TooNew, is_busy, is_damage
from companion.storage.lock import InstanceLock
from companion.storage.salvage import Salvage, restore, salvage

_Result = TypeVar("_Result")


class Disk:
    """The open data folder, for one thread at a time. It never waits for another program's lock.

    `on_salvage` gets a sentence whenever the games had to be gathered from the backup or from damaged files.
    """

    def __init__(self, folder: Path, on_salvage: Callable[[str], None]) -> None:
        self.folder = folder
        self.writable = False
        self._on_salvage = on_salvage
        self._lock: InstanceLock | None = None
        self._database: Database | None = None
        self._copy: Salvage | None = None  # stands in for the file until that has been written to again
        self._damaged = False
        self._file: int | None = None

    def open(self, *, damaged: bool = False) -> None:
        """Connect for writing, afresh. On a fault, keep whatever can be read in memory, and raise it."""
        self._disconnect()
        self._damaged |= damaged
        try:
            self._database = self._mended()
            self._file = self._inode()
            self.writable = True
        except (TooNew, BlockingIOError):
            raise
        except FAULTS:
            with suppress(*FAULTS):
                self._copy = self._copy or self._salvage()
            raise

    def read(self, query: Callable[[Database], _Result]) -> _Result:
        """Answer a query: from the mended file if it was damaged, and from no games if nothing else works."""
        for last_try in (False, True):
            try:
                if database := self._database or (self._copy and self._copy.database):
                    return query(database)
            except FAULTS as fault:
                if not last_try:
                    with suppress(*FAULTS):
                        self.open(damaged=is_damage(fault))
        with closing(Database.empty()) as empty:
            return query(empty)

    def write(self, change: Callable[[Database], None]) -> None:
        """Commit a change, or raise the fault."""
        # SQLite goes on writing, without a word, to a file that has been deleted or replaced.
        if not self.writable or self._inode() != self._file:
            self.open(damaged=self.writable and self._inode() is None)
        try:
            self._commit(change)
        except FAULTS as fault:
            if not is_damage(fault):
                self.writable = is_busy(fault)  # a connection that found its file read-only never looks again
                raise
            self.open(damaged=True)
            self._commit(change)
        self._drop_copy()

    def close(self) -> None:
        self._disconnect()
        self._drop_copy()
        if self._lock:
            self._lock.close()
            self._lock = None

    def _commit(self, change: Callable[[Database], None]) -> None:
        assert self._database
        with self._database.transaction():
            change(self._database)

    def _mended(self) -> Database:
        try:
            self._take_lock()
            if not self._damaged:
                return backup.open_games(self.folder, wait=0)
        except FAULTS as fault:
            if not is_damage(fault):
                raise
            self._damaged = True
        # On a full disk this is tried again and again, so the games are gathered only once.
        if not (self._copy and self._copy.notice and self._copy.stamp == files.stamp(self.folder)):
            self._drop_copy()
            self._copy = self._salvage()
        restore(self.folder, self._copy)
        self._damaged = False
        return backup.open_games(self.folder, wait=0)

    def _take_lock(self) -> None:
        if self._lock and not self.folder.is_dir():
            self.close()
        if not self._lock:
            self.folder.mkdir(parents=True, exist_ok=True)
            self._lock = InstanceLock(self.folder)
            files.check_unopened(self.folder)

    def _salvage(self) -> Salvage:
        found = salvage(self.folder, damaged=self._damaged)
        if found.notice:
            self._on_salvage(found.notice)
        return found

    def _inode(self) -> int | None:
        try:
            return (self.folder / files.GAMES).stat().st_ino
        except FileNotFoundError:
            return None

    def _drop_copy(self) -> None:
        if self._copy:
            self._copy.database.close()
            self._copy = None

    def _disconnect(self) -> None:
        self.writable = False
        if self._database:
            self._database.close()
            self._database = None
