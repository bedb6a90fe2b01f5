"""Games in and out. This takes no instance lock, so it works beside the running app."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar

from companion.rules import Record, RecordError, parse_record
from companion.runtime.errors import BadInput
from companion.storage import backup, faults, files, metadata
from companion.storage.database import Database, Entry
from companion.storage.faults import FAULTS, TooNew
from companion.storage.lock import InstanceLock
from companion.storage.salvage import restore, salvage
from companion.storage.store import CURRENT
from companion.storage.summary import Summary, unpacked

_Result = TypeVar("_Result")


class Imported(NamedTuple):
    """What became of a record, and the id under which its game is stored."""

    outcome: Literal["new", "known", "continued", "copy"]
    id: str


class Exchange:
    """The stored games as the commands use them, with or without a running app.

    Each method does its whole job or raises `BadInput`. `notices` tell of damage that was met on the way.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.notices: list[str] = []

    def summaries(self) -> list[Summary]:
        """Return every game, the latest first."""
        stored = self._read(lambda database: [entry.summary for entry in _entries(database)])
        return unpacked(stored[::-1])

    def export(self, out: Path) -> int:
        """Write each game's record into a folder, and return how many there are."""
        return self._read(lambda database: _write_records(out, _entries(database)))

    def import_records(self, records: Sequence[Record]) -> list[Imported]:
        """Store all the records, or none."""
        # Replayed beforehand, so that the running app is kept from writing only for a moment.
        named = [metadata.with_fact(record, "id", metadata.game_id(record)) for record in records]
        entries = [Entry.of(record) for record in named]

        def store() -> list[Imported]:
            self.folder.mkdir(parents=True, exist_ok=True)
            files.check_unless_in_use(self.folder)
            with closing(backup.open_games(self.folder)) as database, database.transaction():
                return [_admit(database, *pair) for pair in zip(named, entries, strict=True)]

        with self._in_one_line():
            try:
                results = store()
            except FAULTS as fault:
                if not faults.is_damage(fault):
                    raise
                try:
                    self._restore()
                except BlockingIOError:
                    cause = f"{faults.cause(fault)}; close the app and try again"
                    raise BadInput(f"{self.folder}: {cause}") from fault
                results = store()
        self._back_up()
        return results

    def _read(self, job: Callable[[Database], _Result]) -> _Result:
        with self._in_one_line():
            try:
                return self._read_file(job)
            except TooNew:
                raise
            except FAULTS as fault:
                damaged = faults.is_damage(fault)
                if damaged:
                    with suppress(*FAULTS):
                        self._restore()
                        return self._read_file(job)
            # A full or failing disk is just when people want their games out.
            found = salvage(self.folder, damaged=damaged)
            if found.notice:
                self.notices += [found.notice, f"The files in {self.folder} are left as they are."]
            with closing(found.database):
                return job(found.database)

    def _read_file(self, job: Callable[[Database], _Result]) -> _Result:
        files.check_unless_in_use(self.folder)
        database = backup.open_games(self.folder) if files.has_games(self.folder) else Database.empty()
        with closing(database), database.transaction(writing=False):
            database.check()  # a damaged index could leave games out
            return job(database)

    def _restore(self) -> None:
        with closing(InstanceLock(self.folder)):
            found = salvage(self.folder, damaged=True)
            with closing(found.database):
                restore(self.folder, found)
            self.notices += filter(None, [found.notice])
            self._back_up()

    def _back_up(self) -> None:
        with suppress(*FAULTS):  # the games are safe, and the app backs up again
            if backup.back_up(self.folder):
                self.notices.append(faults.NEW_BACKUP)

    @contextmanager
    def _in_one_line(self) -> Iterator[None]:
        try:
            yield
        except FAULTS as fault:
            raise BadInput(f"{self.folder}: {faults.cause(fault)}") from fault


def file_name(summary: Summary) -> str:
    """Return the name of a game's record. It holds nothing that a person typed, unless that is harmless."""
    plain = re.fullmatch(r"[0-9a-f][0-9a-f-]{0,63}", summary.id)
    name = summary.id if plain else "x" + sha256(summary.id.encode()).hexdigest()[:16]
    return f"{summary.date[:16].replace('T', '-').replace(':', '') or 'undated'}-{name}.txt"


def _entries(database: Database) -> Iterator[Entry]:
    """Yield every game, oldest first, each checked against its checksum."""
    return (entry for game_id in database.revisions() if (entry := database.entry(game_id)))


def _write_records(out: Path, entries: Iterator[Entry]) -> int:
    count = 0
    try:
        out.mkdir(parents=True, exist_ok=True)
        for entry in entries:
            _write_whole(out / file_name(unpacked([entry.summary])[0]), entry.record)
            count += 1
    except OSError as error:
        raise BadInput(f"{out}: {faults.cause(error)}") from error
    return count


def _write_whole(path: Path, content: bytes) -> None:
    """Half a record would read as an unfinished game, so a file appears only once it is complete."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _admit(database: Database, record: Record, entry: Entry) -> Imported:
    stored = database.entry(entry.id)
    if stored is None:
        database.write(entry, database.next_revision())
        return Imported("new", entry.id)
    known = None if stored.record == entry.record else _parsed(stored)
    if stored.record == entry.record or (known and _holds(known, record)):
        return Imported("known", entry.id)
    copy = replace(record, facts={**record.facts, "id": metadata.content_id(record), "copy-of": entry.id})
    # The app holds its current game in memory, and would write it over a continuation.
    in_play = database.remembered().get(CURRENT) == entry.id
    if known and _holds(record, known) and not in_play and not database.entry(metadata.game_id(copy)):
        database.write(entry, database.next_revision())
        return Imported("continued", entry.id)
    result = _admit(database, copy, Entry.of(copy))
    return result._replace(outcome="copy") if result.outcome == "new" else result


def _parsed(entry: Entry) -> Record | None:
    try:
        return parse_record(entry.record)
    except RecordError:
        return None


def _holds(later: Record, earlier: Record) -> bool:
    """Return whether one record says everything that another does."""
    return (
        later.setup == earlier.setup
        and later.events[: len(earlier.events)] == earlier.events
        and set(metadata.hints(earlier)) <= set(metadata.hints(later))
        and all(later.facts.get(k) == v for k, v in earlier.facts.items() if k not in ("hints", "away"))
    )
