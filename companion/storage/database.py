"""One SQLite file of games: its schema, and every statement. Faults are raised; `GameStore` absorbs them."""

import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from companion.rules import Game, Record
from companion.storage.faults import FAULTS, Damaged, TooNew, is_damage
from companion.storage.summary import Summary, face_counts, packed, summarise, unpacked

# Step n takes a file from version n to n + 1. A released step never changes.
_STEPS = (
    (
        # `revision` counts the writes, which gives an order that needs no clock.
        "CREATE TABLE edition (lineage TEXT NOT NULL, revision INTEGER NOT NULL)",
        "INSERT INTO edition VALUES (lower(hex(randomblob(8))), 0)",
        "CREATE TABLE games (id TEXT PRIMARY KEY, revision INTEGER NOT NULL, finished INTEGER NOT NULL,"
        " summary BLOB NOT NULL, faces BLOB NOT NULL, checksum INTEGER NOT NULL)",
        "CREATE INDEX latest ON games (revision)",
        "CREATE INDEX latest_by_kind ON games (finished, revision)",
        # Apart from the summaries, so that lists and statistics read few pages.
        "CREATE TABLE records (id TEXT PRIMARY KEY, record BLOB NOT NULL)",
        "CREATE TABLE remembered (key TEXT PRIMARY KEY, value BLOB NOT NULL, checksum INTEGER NOT NULL)",
    ),
)
VERSION = len(_STEPS)
BUSY_SECONDS = 3.0


class Entry(NamedTuple):
    """A game as it is stored. `record` is its text in UTF-8."""

    id: str
    finished: bool
    summary: bytes
    faces: bytes
    record: bytes

    @classmethod
    def of(cls, record: Record, game: Game | None = None) -> "Entry":
        """Prepare a record for storing. Its last state, if at hand, spares a replay."""
        summary = summarise(record, game or record.game())
        text = str(record).encode(errors="replace")
        return cls(summary.id, summary.over, packed(summary), face_counts(record), text)

    @property
    def checksum(self) -> int:
        """SQLite has no checksums of its own, and a flipped bit could be another legal game."""
        return zlib.crc32(self.id.encode() + self.summary + self.faces + self.record)


class Edition(NamedTuple):
    """Which library a file belongs to, and how many of its writes it holds."""

    lineage: str
    revision: int


class Database:
    """One connection. Its user keeps threads apart."""

    def __init__(self, target: str) -> None:
        self.connection = sqlite3.connect(
            target, BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=True
        )

    @classmethod
    def for_writing(cls, path: Path, journal: str = "WAL") -> "Database":
        """Open a file, creating it or bringing its schema up to date."""
        if path.exists():
            cls.peek(path)
        database = cls(path.absolute().as_uri())
        with database._closed_on_fault():
            database.rows("PRAGMA synchronous = FULL")
            database.rows(f"PRAGMA journal_mode = {journal}")
            database.rows("PRAGMA journal_size_limit = 1000000")
            database._upgrade()
        return database

    @classmethod
    def for_reading(cls, path: Path, *, alone: bool = False) -> "Database":
        """Open a file without changing it. If nobody else writes (`alone`), a full disk is no obstacle."""
        options = "mode=ro"
        if alone:
            options += "&vfs=unix-none" if _has_log(path) and os.name == "posix" else "&immutable=1"
        database = cls(f"{path.absolute().as_uri()}?{options}")
        with database._closed_on_fault():
            if alone:  # keeps the log's index in memory, where it would need a file
                database.rows("PRAGMA locking_mode = EXCLUSIVE")
            database.version()
        return database

    @classmethod
    def empty(cls) -> "Database":
        """Return a database in memory."""
        database = cls(":memory:")
        database._upgrade()
        return database

    @classmethod
    def peek(cls, path: Path) -> None:
        """Refuse a newer or damaged file before a writing connection could fold its log into it."""
        try:
            database = cls.for_reading(path, alone=not _has_log(path))
        except FAULTS as error:
            # A rollback journal is mended only by a writer, and until then the file may look damaged.
            if isinstance(error, TooNew) or (is_damage(error) and not Path(f"{path}-journal").exists()):
                raise
        else:
            database.close()

    def close(self) -> None:
        self.connection.close()

    def rows(self, statement: str, *values: object) -> list[Any]:
        """Run a statement and return all its rows."""
        return self.connection.execute(statement, values).fetchall()

    def version(self) -> int:
        """Return the schema's version, which is 0 in a new file, or raise `TooNew`."""
        version: int = self.rows("PRAGMA user_version")[0][0]
        if version > VERSION:
            raise TooNew(f"its version is {version}, and this program reads version {VERSION}")
        if version < 0:
            raise Damaged("it has no version")
        return version

    @contextmanager
    def transaction(self, *, writing: bool = True) -> Iterator[None]:
        """Commit all that the block writes, or nothing. A reader sees one state throughout."""
        self.rows("BEGIN IMMEDIATE" if writing else "BEGIN")
        try:
            yield
            self.rows("COMMIT")
        except BaseException:
            self.connection.rollback()
            raise

    def check(self) -> None:
        """Read every page, and raise if the file's structure is damaged."""
        if (verdict := self.rows("PRAGMA integrity_check(1)")[0][0]) != "ok":
            raise Damaged(" ".join(verdict.split()))

    def edition(self) -> Edition:
        match self.rows("SELECT lineage, revision FROM edition"):
            case [(str(lineage), int(revision))]:
                return Edition(lineage, revision)
        raise Damaged("its count of writes is unreadable")

    def set_edition(self, edition: Edition) -> None:
        self.rows("UPDATE edition SET lineage = ?, revision = ?", *edition)

    def next_revision(self) -> int:
        """Count one more write."""
        self.rows("UPDATE edition SET revision = revision + 1")
        return self.edition().revision

    def revisions(self, after: int = -1) -> dict[str, int]:
        """Return the games written since a revision, oldest first."""
        return dict(self.rows("SELECT id, revision FROM games WHERE revision > ? ORDER BY revision", after))

    def entry(self, game_id: str) -> Entry | None:
        """Return a stored game after checking its checksum."""
        for *fields, checksum in self.rows(
            "SELECT finished, summary, faces, record, checksum FROM games LEFT JOIN records USING (id)"
            " WHERE id = ?",
            game_id,
        ):
            entry = Entry(game_id, *fields)
            if not all(isinstance(field, bytes) for field in fields[1:]) or entry.checksum != checksum:
                raise Damaged(f"game {game_id} fails its checksum")
            return entry
        return None

    def write(self, entry: Entry, revision: int) -> None:
        self.rows(
            "INSERT INTO games VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE"
            " SET (revision, finished, summary, faces, checksum) = (excluded.revision, excluded.finished,"
            " excluded.summary, excluded.faces, excluded.checksum)",
            *(entry.id, revision, entry.finished, entry.summary, entry.faces, entry.checksum),
        )
        self.rows(
            "INSERT INTO records VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET record = excluded.record",
            *(entry.id, entry.record),
        )

    def delete(self, game_id: str) -> None:
        self.rows("DELETE FROM games WHERE id = ?", game_id)
        self.rows("DELETE FROM records WHERE id = ?", game_id)

    def summaries(self, finished: bool | None, limit: int | None, offset: int = 0) -> list[Summary]:
        """Return games, the one played last first."""
        rows = self.rows(
            f"SELECT summary FROM games {_kind(finished)} ORDER BY revision DESC LIMIT ? OFFSET ?",
            *(-1 if limit is None else limit, offset),
        )
        try:
            return unpacked([summary for (summary,) in rows])
        except (ValueError, TypeError) as error:
            raise Damaged("a game's summary is unreadable") from error

    def count(self, finished: bool | None = None) -> int:
        return int(self.rows(f"SELECT count(*) FROM games {_kind(finished)}")[0][0])

    def faces(self) -> dict[str, bytes]:
        """Return each game's counts of thrown numbers."""
        return dict(self.rows("SELECT id, CAST(faces AS BLOB) FROM games"))

    def remembered(self) -> dict[str, str]:
        """Return the small values after checking their checksums."""
        rows = self.rows("SELECT key, value, checksum FROM remembered")
        for key, value, checksum in rows:
            if not isinstance(value, bytes) or zlib.crc32(str(key).encode() + value) != checksum:
                raise Damaged("a remembered value fails its checksum")
        return {key: value.decode() for key, value, _ in rows}

    def remember(self, key: str, text: str | None) -> None:
        if text is None:
            self.rows("DELETE FROM remembered WHERE key = ?", key)
        else:
            value = text.encode(errors="replace")
            self.rows(
                "REPLACE INTO remembered VALUES (?, ?, ?)", key, value, zlib.crc32(key.encode() + value)
            )

    def _upgrade(self) -> None:
        if self.version() == VERSION:
            return
        with self.transaction():
            for step in _STEPS[self.version() :]:  # read again: another process may have been first
                for statement in step:
                    self.rows(statement)
            self.rows(f"PRAGMA user_version = {VERSION}")

    @contextmanager
    def _closed_on_fault(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            with closing(self):
                raise


def _has_log(path: Path) -> bool:
    return Path(f"{path}-wal").exists()


def _kind(finished: bool | None) -> str:
    return "" if finished is None else f"WHERE finished = {int(finished)}"
