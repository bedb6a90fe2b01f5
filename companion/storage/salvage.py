"""The way back: gathers in memory whatever can still be read, and puts it in place of damaged files."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from companion.rules import RecordError, parse_record
from companion.storage import faults, files
from companion.storage.backup import check_not_behind
from companion.storage.database import Database, Edition, Entry, value_checksum
from companion.storage.faults import FAULTS, Damaged, TooNew
from companion.storage.files import BACKUP, GAMES, RESTORED
from companion.storage.pages import Pages, Row
from companion.storage.summary import unpacked


class Salvage(NamedTuple):
    """A folder's games, in memory. `notice` is what to tell, unless they are simply those of a sound file."""

    database: Database
    notice: str | None
    stamp: object
    sound_backup: bool = True


def salvage(folder: Path, *, damaged: bool) -> Salvage:
    """Read a folder without writing to any disk. `damaged` says that its file of games is known to be."""
    stamp = files.stamp(folder)
    sources: dict[str, Pages] = {}
    unreadable: dict[str, OSError] = {}
    for name in (BACKUP, GAMES, RESTORED):
        try:
            sources[name] = Pages(folder / name)
        except OSError as error:
            unreadable[name] = error
    games = _if_sound(sources.get(GAMES))  # also refuses a newer file
    if games and not damaged:
        with suppress(Damaged):
            files.has_games(folder)
            check_not_behind(games, Edition.among(sources[BACKUP].rows()) if BACKUP in sources else None)
            return Salvage(games, None, stamp)
    backup = _if_sound(sources.get(BACKUP))
    sound_backup = backup is not None and backup.edition().revision > 0
    for opened in filter(None, (games, backup)):
        opened.close()
    if GAMES in unreadable and not sound_backup:
        raise unreadable[GAMES]

    finds = _Finds(sources.values())
    if not (damaged or stamp or finds.games):
        return Salvage(Database.empty(), None, stamp)
    notice = faults.RESTORED if sound_backup and not finds.lost() else faults.SALVAGED
    return Salvage(
        finds.database(), faults.UNREADABLE if GAMES in unreadable else notice, stamp, sound_backup
    )


def restore(folder: Path, found: Salvage) -> None:
    """Put salvaged games in place of the damaged ones. The caller holds the instance lock.

    Until the new file is complete the old ones stay as they are, and from then on it shows that work is left.
    """
    draft = folder / f"{RESTORED}.part"
    files.remove(draft)
    try:
        found.database.copy_to(draft)
        draft.replace(folder / RESTORED)
    finally:
        files.remove(draft)
    files.sync_folder(folder)
    files.set_aside(folder / GAMES)
    if not found.sound_backup:
        files.set_aside(folder / BACKUP)
    (folder / RESTORED).replace(folder / GAMES)
    files.sync_folder(folder)


def _if_sound(source: Pages | None) -> Database | None:
    if source is None:
        return None
    try:
        database = Database.of_image(source.image())
    except TooNew:
        raise
    except FAULTS:
        return None
    with suppress(*FAULTS):
        database.verify()
        if not source.log.damaged:
            return database
    database.close()
    return None


class _Finds:
    """The latest sound state of each game among the rows of some files. A row's shape tells its table."""

    def __init__(self, sources: Iterable[Pages]) -> None:
        self.games: dict[str, tuple[int, Entry]] = {}
        self._values: dict[str, str] = {}
        self._listed: dict[str, list[tuple[int, bytes, bytes, int]]] = defaultdict(list)
        self._records: dict[str, dict[bytes, None]] = defaultdict(dict)  # each oldest first
        found = [(Edition.among(source.rows()) or Edition("", 0), source) for source in sources]
        self._editions = [edition for edition, _ in found if edition.revision]
        for _, source in sorted(found, key=lambda pair: pair[0].revision):
            for row in source.rows():
                self._take(row)
        for game_id, texts in self._records.items():
            if latest := max(self._checked(game_id, texts), key=lambda pair: pair[0], default=None):
                self.games[game_id] = latest
        self._revision = max([0, *(e.revision for e in self._editions), *(r for r, _ in self.games.values())])
        for game_id in sorted(self._records.keys() - self._listed.keys()):
            self._adopt(self._records[game_id])

    def lost(self) -> bool:
        """Tell whether there are traces of a game of which no state could be read."""
        entries = [entry for _, entry in self.games.values()]
        checksums, texts = {entry.checksum for entry in entries}, {entry.record for entry in entries}
        return any(  # under a garbled id, a game that was found is known by the rest of its row
            checksums.isdisjoint(row[-1] for row in self._listed.get(game_id, ()))
            and texts.isdisjoint(self._records.get(game_id, ()))
            for game_id in {*self._listed, *self._records} - self.games.keys()
        )

    def database(self) -> Database:
        database = Database.empty()
        with database.transaction():
            for revision, entry in self.games.values():
                database.write(entry, revision)
            for key, value in self._values.items():
                database.remember(key, value)
            lineage = (self._editions[0] if self._editions else database.edition()).lineage
            database.set_edition(Edition(lineage, self._revision + 1))
        return database

    def _take(self, row: Row) -> None:
        match row:
            case (str(game_id), int(revision), _, bytes(summary), bytes(faces), int(checksum)):
                self._listed[game_id].append(
                    (revision if Edition.counts(revision) else 0, summary, faces, checksum)
                )
            case (str(game_id), bytes() | None as text):
                self._records[game_id][text or b""] = None
            case (str(key), bytes(value), int(checksum)) if value_checksum(key, value) == checksum:
                self._values[key] = value.decode()

    def _checked(self, game_id: str, texts: Iterable[bytes]) -> Iterator[tuple[int, Entry]]:
        """Yield each state of a game that fits a checksum."""
        for revision, summary, faces, checksum in self._listed.get(game_id, ()):
            stored = (Entry(game_id, False, summary, faces, text) for text in texts)
            if entry := next((entry for entry in stored if entry.checksum == checksum), None):
                yield revision, entry._replace(finished=unpacked([summary])[0].over)
            else:  # if only the summary is garbled, the record gives it again
                yield from ((revision, entry) for entry in _replayed(texts) if entry.checksum == checksum)

    def _adopt(self, texts: Iterable[bytes]) -> None:
        """Take a game whose checksum is gone, if the rules find no fault in it."""
        for entry in _replayed(reversed([*texts])):
            if entry.id not in self.games:
                self._revision += 1
                self.games[entry.id] = self._revision, entry


def _replayed(texts: Iterable[bytes]) -> Iterator[Entry]:
    for text in texts:
        with suppress(RecordError, UnicodeDecodeError):
            if (entry := Entry.of(parse_record(text.decode()))).record == text:
                yield entry
