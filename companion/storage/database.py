"""One SQLite file of games: its schema, and every statement. Faults are raised; `GameStore` absorbs them."""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from companion.rules import Game, Record
from companion.storage.faults import FAULTS, Damaged, TooNew, is_damage
from companion.storage.pages import PAGE_SIZE, Row
from companion.storage.summary import Summary, face_counts, packed, summarise, unpacked

# Step n takes a file from version n to n + 1. A released step never changes, and each changes the
# schema: that tells a newer file from one with a garbled version.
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
BUSY_SECONDS = 3.0  # the wait for another program's lock, where no player waits too
_LOG_PAGES = 200  # then the log is folded in; a short one is checked quickly at the next start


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

    @classmethod
    def among(cls, rows: Iterable[Row]) -> "Edition | None":
        """Find a file's edition without SQLite."""
        for row in rows:
            match row:
                case (str(lineage), int(revision)) if cls.counts(revision):
                    return cls(lineage, revision)
        return None

    @staticmethod
    def counts(revision: int) -> bool:
        """Tell whether a number can be a count of writes."""
        return 0 <= revision < 2**48


class Database:
    """One connection. Its user keeps threads apart. `wait` is the most seconds to wait for a lock."""

    def __init__(self, target: str, wait: float | None = None) -> None:
        timeout = BUSY_SECONDS if wait is None else wait
        self.connection = sqlite3.connect(
            target, timeout, isolation_level=None, check_same_thread=False, uri=True
        )
        self.connection.text_factory = bytes.decode  # so that garbled text raises an error of its own type

    @classmethod
    def for_writing(cls, path: Path, journal: str = "WAL", *, wait: float | None = None) -> "Database":
        """Open a file, creating it or bringing its schema up to date."""
        if path.exists():
            cls.peek(path, wait)
        database = cls(path.absolute().as_uri(), wait)
        with database._closed_on_fault():
            database.rows(f"PRAGMA page_size = {PAGE_SIZE}")
            database.rows("PRAGMA synchronous = FULL")
            database.rows(f"PRAGMA journal_mode = {journal}")
            database.rows("PRAGMA journal_size_limit = 1000000")
            database.rows(f"PRAGMA wal_autocheckpoint = {_LOG_PAGES}")
            database.rows("PRAGMA secure_delete = ON")  # or salvaging would bring deleted games back
            database._upgrade()
        return database

    @classmethod
    def for_reading(cls, path: Path, *, roll_back: bool = False, wait: float | None = None) -> "Database":
        """Open a file without changing it, except to `roll_back` a write that was cut short."""
        return cls._existing(path, "mode=rw" if roll_back else "mode=ro", wait)

    @classmethod
    def of_image(cls, image: bytes) -> "Database":
        """Return a database in memory, from a file's content."""
        if not image:
            raise Damaged("it is empty")
        database = cls(":memory:")
        with database._closed_on_fault():
            database.connection.deserialize(image)
            database._upgrade()
        return database

    @classmethod
    def empty(cls) -> "Database":
        """Return a database in memory."""
        database = cls(":memory:")
        database._upgrade()
        return database

    @classmethod
    def peek(cls, path: Path, wait: float | None = None) -> None:
        """Refuse a newer or damaged file before a writing connection could fold its log into it."""
        try:
            # Without a log, a reader that is not told so makes one, and leaves it behind.
            database = cls._existing(path, "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1", wait)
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
        if version < 0 or (version == 0 and self._schema()):
            raise Damaged("it has no version")
        if version > VERSION:
            unlikely = (version ^ VERSION).bit_count() == 1 or version > 0xFFFF
            if unlikely and self._has_our_schema():
                raise Damaged(f"its version reads {version}, but it is laid out as version {VERSION}")
            raise TooNew(f"its version is {version}, and this program reads version {VERSION}")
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

    def verify(self) -> None:
        """Raise if the file's structure or anything in it is damaged."""
        self.check()
        self.edition()
        self.remembered()
        for game_id in self.revisions():
            self.entry(game_id)

    def copy_to(self, path: Path) -> None:
        """Write the whole database into a new file."""
        with closing(Database(path.absolute().as_uri())) as copy:
            copy.rows("PRAGMA synchronous = FULL")
            self.connection.backup(copy.connection)

    def edition(self) -> Edition:
        match self.rows("SELECT lineage, revision FROM edition"):
            case [(str(lineage), int(revision))] if Edition.counts(revision):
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

    def summaries(self, finished: bool | None, limit: int | None) -> list[Summary]:
        """Return games, the one played last first."""
        rows = self.rows(
            f"SELECT summary FROM games {_kind(finished)} ORDER BY revision DESC LIMIT ?",
            -1 if limit is None else limit,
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
            if not isinstance(value, bytes) or value_checksum(str(key), value) != checksum:
                raise Damaged("a remembered value fails its checksum")
        return {key: value.decode() for key, value, _ in rows}

    def remember(self, key: str, text: str | None) -> None:
        if text is None:
            self.rows("DELETE FROM remembered WHERE key = ?", key)
        else:
            value = text.encode(errors="replace")
            self.rows("REPLACE INTO remembered VALUES (?, ?, ?)", key, value, value_checksum(key, value))

    @classmethod
    def _existing(cls, path: Path, options: str, wait: float | None) -> "Database":
        database = cls(f"{path.absolute().as_uri()}?{options}", wait)
        with database._closed_on_fault():
            database.version()
        return database

    def _schema(self) -> list[Any]:
        return self.rows("SELECT sql FROM sqlite_master WHERE name NOT LIKE 'sqlite%' ORDER BY name")

    def _has_our_schema(self) -> bool:
        with closing(Database.empty()) as ours:
            return self._schema() == ours._schema()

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


def value_checksum(key: str, value: bytes) -> int:
    """Return the checksum of a remembered value."""
    return zlib.crc32(key.encode() + value)


def _kind(finished: bool | None) -> str:
    return "" if finished is None else f"WHERE finished = {int(finished)}"
