"""SQLite's files, read page by page: for what SQLite passes over in silence, refuses, or must write to read.

The format is that of https://www.sqlite.org/fileformat2.html. Nothing here writes. Closing a file drops every
lock that the process has on it, so this is no way to look at a database that it is using.
"""

import errno
import struct
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

Row = tuple[int | bytes | str | None, ...]
PAGE_SIZE = 4096  # of our files, and the guess where a header is unreadable
_LOG_HEADER, _FRAME_HEADER = 32, 24
_JOURNAL_MARK = bytes.fromhex("d9d505f920a163d7")
_TABLE_LEAF = 13
_NUMBER_SIZES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}


class Frame(NamedTuple):
    """A page in the write-ahead log. `commit` is the count of all pages where it ends a write, or else 0."""

    number: int
    commit: int
    page: bytes


class Log:
    """A database's write-ahead log. SQLite takes the `sound` frames, and drops the `rest` without a word.

    `damaged` tells that finished writes are gone that way. A write that the power cut short is no damage.
    """

    def __init__(self, database: Path) -> None:
        index = _content(Path(f"{database}-shm"), 136)
        data = _content(Path(f"{database}-wal"))
        step = _FRAME_HEADER + _page_size(data[8:12])
        raw = [data[at : at + step] for at in range(_LOG_HEADER, len(data) - step + 1, step)]
        order = ">" if data[3:4] == b"\x83" else "<"
        headed = len(data) >= _LOG_HEADER and data[:3] == b"\x37\x7f\x06"
        headed = headed and _summed(data[:24], bytes(8), order) == data[24:32]
        # The salt tells the present frames from those of an earlier pass through the file.
        shared = (a[8:16] for a, b in pairwise(raw) if a[8:16] == b[8:16] and any(a[8:16]))
        salt = data[16:24] if headed else next(shared, b"")

        end, checksum = 0, data[24:32]
        for count, frame in enumerate(raw if headed else (), 1):
            checksum = _summed(frame[:8] + frame[_FRAME_HEADER:], checksum, order)
            if frame[8:24] != salt + checksum:
                break
            end = count if any(frame[4:8]) else end
        self.sound = [_frame(frame) for frame in raw[:end]]
        self.rest = [_frame(frame) for frame in raw[end:] if frame[8:16] == salt]
        self.damaged = (
            (not headed and len(data) > _LOG_HEADER)
            or sum(frame.commit > 0 for frame in self.rest) > 1
            or end < _frames_promised(index, salt if headed else None)
        )


class Pages:
    """A database in memory, as SQLite would see it: with its journal rolled back and its log applied."""

    def __init__(self, path: Path) -> None:
        data = _content(path)
        self._size = size = _page_size(data[16:18])
        starts = range(0, len(data), size)
        self._pages = {at // size + 1: data[at : at + size].ljust(size, b"\0") for at in starts}
        self._count = len(self._pages)
        self._roll_back(_content(Path(f"{path}-journal")))
        self.log = Log(path)
        for frame in self.log.sound:
            self._pages[frame.number] = frame.page
            self._count = frame.commit or self._count

    def image(self) -> bytes:
        """Return the database as one file that needs no log."""
        numbers = range(1, min(self._count, len(self._pages)) + 1)
        data = b"".join(self._pages.get(number, bytes(self._size)) for number in numbers)
        return data[:18] + b"\1\1" + data[20:] if data[18:20] == b"\2\2" else data

    def rows(self) -> Iterator[Row]:
        """Yield the rows of all tables, then those of each write that SQLite drops. Any may be garbled."""
        pages = dict(self._pages)
        yield from _rows(pages, sorted(pages))
        written = []
        for frame in self.log.rest:
            pages[frame.number] = frame.page
            written.append(frame.number)
            if frame.commit:
                yield from _rows(pages, written)
                written = []

    def _roll_back(self, journal: bytes) -> None:
        at, step = 0, self._size + 8
        while journal[at : at + 8] == _JOURNAL_MARK and at + 24 <= len(journal):
            count, nonce, before, sector = struct.unpack_from(">4I", journal, at + 8)
            if not sector:
                return
            self._count = before
            at += sector
            for _ in range(count):
                entry = journal[at : at + step]
                page = entry[4:-4]
                sample = sum(page[self._size - 200 : 0 : -200])
                if len(entry) < step or (nonce + sample) % 2**32 != int.from_bytes(entry[-4:]):
                    return
                self._pages[int.from_bytes(entry[:4])] = page
                at += step
            at += -at % sector


def forbids_writing(path: Path) -> bool:
    """Tell whether the header names a format that SQLite reads, but takes for read-only. None exists."""
    return any(version > 2 for version in _content(path, 19)[18:])


def _content(path: Path, most: int | None = None) -> bytes:
    """Return a file's bytes, with zeros for the blocks that the disk can't read. A missing file has none."""
    blocks = []
    with suppress(FileNotFoundError), path.open("rb", buffering=0) as file:
        size = file.seek(0, 2)
        for at in range(0, size if most is None else min(size, most), PAGE_SIZE):
            try:
                file.seek(at)
                blocks.append(file.read(PAGE_SIZE))
            except OSError as error:
                if error.errno != errno.EIO:
                    raise
                blocks.append(bytes(min(PAGE_SIZE, size - at)))
    return b"".join(blocks)[:most]


def _page_size(field: bytes) -> int:
    size = int.from_bytes(field)
    return size if 512 <= size <= 65536 and size.bit_count() == 1 else PAGE_SIZE


def _frame(raw: bytes) -> Frame:
    return Frame(int.from_bytes(raw[:4]), int.from_bytes(raw[4:8]), raw[_FRAME_HEADER:])


def _summed(data: bytes, checksum: bytes, order: str) -> bytes:
    """Return the log's running checksum after some more data."""
    first, second = struct.unpack(">2I", checksum)
    for a, b in struct.iter_unpack(f"{order}2I", data):
        first = (first + a + second) & 0xFFFFFFFF
        second = (second + b + first) & 0xFFFFFFFF
    return struct.pack(">2I", first, second)


def _frames_promised(index: bytes, salt: bytes | None) -> int:
    """Return how many frames the log must have, by its index. That is written later, so it is never ahead."""
    if len(index) < 100 or index[:48] != index[48:96] or salt not in (None, index[32:40]):
        return 0
    order = ">" if index[13] else "<"
    (frames,), (folded_in,) = (struct.unpack_from(f"{order}I", index, at) for at in (16, 96))
    checksum = struct.pack(">2I", *struct.unpack_from(f"{order}2I", index, 40))
    sound = _summed(index[:40], bytes(8), order) == checksum
    return frames if sound and frames > folded_in else 0


def _rows(pages: dict[int, bytes], numbers: Iterable[int]) -> Iterator[Row]:
    for number in numbers:
        page = pages[number]
        if page[0] == _TABLE_LEAF:  # never the first page, which holds only the schema
            pointers_end = min(8 + 2 * int.from_bytes(page[3:5]), len(page))
            for (at,) in struct.iter_unpack(">H", page[8:pointers_end]):
                with suppress(IndexError, KeyError, ValueError):
                    yield _values(_payload(pages, page, at))


def _payload(pages: dict[int, bytes], page: bytes, at: int) -> bytes:
    """Return a cell's content, with the part that overflows into a chain of other pages."""
    size = len(page)
    length, at = _varint(page, at)
    _, at = _varint(page, at)
    most, least = size - 35, (size - 12) * 32 // 255 - 23
    if length <= most:
        return page[at : at + length]
    here = least + (length - least) % (size - 4)
    here = here if here <= most else least
    parts, following = [page[at : at + here]], page[at + here : at + here + 4]
    for _ in range(min(len(range(here, length, size - 4)), len(pages))):
        overflow = pages.get(int.from_bytes(following))
        if overflow is None:
            break
        following = overflow[:4]
        parts.append(overflow[4:])
    return b"".join(parts)[:length]


def _values(payload: bytes) -> Row:
    values: list[int | bytes | str | None] = []
    header_end, at = _varint(payload, 0)
    start = header_end
    while at < header_end:
        kind, at = _varint(payload, at)
        length = (kind - 12) // 2 if kind >= 12 else _NUMBER_SIZES.get(kind, 0)
        field, start = payload[start : start + length], start + length
        if len(field) < length:
            values.append(None)
        elif kind >= 12:
            values.append(field.decode() if kind % 2 else field)
        else:
            values.append(int.from_bytes(field, signed=True) if length else {0: None, 8: 0, 9: 1}[kind])
    return tuple(values)


def _varint(data: bytes, at: int) -> tuple[int, int]:
    number = 0
    for end in range(at, at + 9):
        number = number << 7 | data[end] & 0x7F
        if data[end] < 0x80:
            break
    return number, end + 1
