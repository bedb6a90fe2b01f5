"""What a video file's first bytes and outer structure tell. OpenCV takes a cut-off file for a short one."""

from __future__ import annotations

import math
import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

_MP4_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free")  # MOV's too
_PHOTO_BRANDS = (b"avif", b"avis", b"heic", b"heix", b"mif1")  # these share MP4's container
_MATROSKA = b"\x1a\x45\xdf\xa3"  # MKV and WebM
# Streams that state no length, and may end anywhere: MPEG, bare H.264 as a Pi records it, WMV, FLV.
_STREAMS = (b"\0\0\1\xba", b"\0\0\0\1", b"\x30\x26\xb2\x75", b"FLV\1")
_PACKET, _SYNC = 188, b"\x47"  # of a transport stream
_OPEN_ENDED = (0, 2**32 - 1)  # as the length of an AVI that was written to a pipe
_MOST_BOXES = 100_000  # a fragmented MP4 has two a second


@dataclass(frozen=True)
class Container:
    """What a video file says of itself.

    `seconds` is the longest that it plays, and 0 where its count of frames is only an estimate.
    """

    whole: bool = True
    seconds: float = 0


def container_of(file: BinaryIO) -> Container | None:
    """Return None for what is no video. FFmpeg alone would also open texts, and playlists of addresses."""
    file.seek(0)
    size, start = os.fstat(file.fileno()).st_size, file.read(2 * _PACKET + 1)
    if start[4:8] in _MP4_BOXES:
        return None if start[8:12] in _PHOTO_BRANDS else _mp4(file, size)
    if start.startswith(b"RIFF") and start[8:12] == b"AVI ":
        stated = int.from_bytes(start[4:8], "little")
        return Container() if stated in _OPEN_ENDED else Container(stated <= size, math.inf)
    if start.startswith(_MATROSKA):
        return Container(_matroska_length(start) <= size)
    return Container() if start.startswith(_STREAMS) or start[::_PACKET] == 3 * _SYNC else None


def _mp4(file: BinaryIO, size: int) -> Container:
    """A trimmed clip keeps frames that are never shown, so its length is the header's, not theirs."""
    seconds = 0.0
    for name, start, end in _boxes(file, size):
        if end > size and name in (b"moov", b"moof", b"mdat"):  # phones append notes of their own
            return Container(whole=False)
        file.seek(start)
        if name == b"moov":
            seconds = _mp4_seconds(file.read(40))
    return Container(True, seconds)


def _mp4_seconds(box: bytes) -> float:
    """Return the length in a movie's header, or 0 if this box is another."""
    if box[4:8] != b"mvhd":
        return 0
    has_long_fields = box[8:9] == b"\1"
    per_second, ticks = (box[28:32], box[32:40]) if has_long_fields else (box[20:24], box[24:28])
    return int.from_bytes(ticks) / max(1, int.from_bytes(per_second))


def _boxes(file: BinaryIO, size: int) -> Iterator[tuple[bytes, int, int]]:
    """Yield the name of each outermost box, and where its content starts and ends."""
    at = 0
    for _ in range(_MOST_BOXES):
        file.seek(at)
        header = file.read(16)
        length, skip = int.from_bytes(header[:4]), 8
        if length == 1:  # a 64-bit length follows
            length, skip = int.from_bytes(header[8:]), 16
        if len(header) < skip or length < skip:  # the end, or a box that runs to it
            return
        yield header[4:8], at + skip, at + length
        if (at := at + length) >= size:
            return


def _matroska_length(start: bytes) -> int:
    """Return where the header and the one segment end. A live recording leaves that open, which gives 0."""
    at = 0
    for _ in range(2):
        first = start[at + 4 : at + 5]  # after the element's name. Its leading zeros count the length's bytes
        if first in (b"", b"\0"):
            return 0
        count = 9 - first[0].bit_length()
        unknown = 2 ** (7 * count) - 1
        length = int.from_bytes(start[at + 4 : at + 4 + count]) & unknown
        if length == unknown:
            return 0
        at += 4 + count + length
    return at
