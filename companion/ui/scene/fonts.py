"""The bundled fonts, and how wide a text is in them."""

import re
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import accumulate, groupby, pairwise
from pathlib import Path

from PIL import ImageFont

FOLDER = Path(__file__).resolve().with_name("typefaces")
CAPITAL = 0.705  # the height of a capital, in ems
_MEASURING_SIZE = 200
# Latin, Greek, Cyrillic, signs and East Asian scripts, whose letters keep their shape beside any other.
# As a regular expression they would take a hundredth of the start to compile.
_UNJOINED = (" \u024f", "\u0370\u0482", "\u2010\u2027", "\u2212\u2212", "\u30a0\u9fff", "\uac00\ud7a3")


@lru_cache(maxsize=128)
def font(path: Path, size: float, *, shaped: bool = True) -> ImageFont.FreeTypeFont:
    """Return a font. One that is not `shaped` is quicker, but neither kerns nor joins letters."""
    return ImageFont.truetype(path, size, layout_engine=None if shaped else ImageFont.Layout.BASIC)


@lru_cache(maxsize=512)
def is_unjoined(letter: str) -> bool:
    """Tell whether a letter keeps its shape beside any other."""
    return any(span[0] <= letter <= span[1] for span in _UNJOINED)


def runs(text: str, bold: bool) -> list[tuple[Path, str]]:
    """Split a text by the font that has its letters: a name may be in any script."""
    if text.isascii():
        return [(_font_for("a", bold), text)]
    # A joiner stays with the letter before it, or it would cut a Persian word in two.
    pieces = re.findall("(?s).[\u200c\u200d]*", text)
    return [(path, "".join(run)) for path, run in groupby(pieces, lambda piece: _font_for(piece[0], bold))]


def width(text: str, size: float, bold: bool = False) -> float:
    """Return a line's width."""
    return _ems(text, bold) * size


@lru_cache(maxsize=512)
def pieces(word: str, bold: bool) -> tuple[tuple[str, float], ...]:
    """Split a word into what can be drawn apart, each with its start in ems. Joined scripts stay whole."""
    if not all(map(is_unjoined, word)):
        return ((word, 0),)
    advances = [kerned(one, other, bold) for one, other in pairwise(word)]
    return tuple(zip(word, accumulate(advances, initial=0), strict=False))


@lru_cache(maxsize=8192)
def kerned(letter: str, following: str, bold: bool) -> float:
    """Return how far it is from a letter's start to that of the next, in ems. Asking the font is slow."""
    return _measured.__wrapped__(letter + following, bold) - _measured(following, bold)


def wrap(text: str, room: float, size: float, bold: bool = False) -> list[str]:
    """Break a text into lines at spaces and line ends. A word that is too long keeps a line to itself."""
    lines: list[str] = []
    for paragraph in text.split("\n"):
        first, *words = paragraph.split(" ")
        lines.append(first)
        for word in words:
            if width(f"{lines[-1]} {word}", size, bold) <= room:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
    return lines


@lru_cache(maxsize=512)
def shorten(text: str, room: float, size: float, bold: bool = False) -> str:
    """Return as much of a text as fits, ending in an ellipsis if that is not all."""
    if width(text, size, bold) <= room + 0.01:
        return text
    used, kept = width("…", size, bold), 0
    while kept < len(text) and (used := used + width(text[kept], size, bold)) <= room:
        kept += 1
    return text[:kept].rstrip() + "…"


@lru_cache(maxsize=2048)
def _ems(text: str, bold: bool) -> float:
    if " " in text and text != " ":
        words = text.split(" ")
        return sum([_word_ems(word, bold) for word in words]) + (len(words) - 1) * _measured(" ", bold)
    return _word_ems(text, bold)


@lru_cache(maxsize=2048)
def _word_ems(word: str, bold: bool) -> float:
    last, start = pieces(word, bold)[-1] if word else ("", 0)
    return start + _measured(last, bold)


@lru_cache(maxsize=2048)
def _measured(text: str, bold: bool) -> float:
    return sum(font(path, _MEASURING_SIZE).getlength(run) for path, run in runs(text, bold)) / _MEASURING_SIZE


@lru_cache(maxsize=4096)
def _font_for(letter: str, bold: bool) -> Path:
    own = FOLDER / ("Nunito-ExtraBold.ttf" if bold else "Nunito-SemiBold.ttf")
    if letter.isascii():
        return own
    return next(
        (path for path in (own, *_fallbacks()) if _glyph(path, letter) != _glyph(path, "\U0010fffd")), own
    )


def _glyph(path: Path, letter: str) -> bytes:
    return bytes(font(path, 16, shaped=False).getmask(letter))


@cache
def _fallbacks() -> tuple[Path, ...]:
    kivy = find_spec("kivy")  # found, not imported: it ships DejaVu, which has Greek, Hebrew and Arabic
    dejavu = [Path(kivy.origin).parent / "data/fonts/DejaVuSans.ttf"] if kivy and kivy.origin else []
    return tuple(path for path in (*dejavu, FOLDER / "DroidSansFallbackFull.ttf") if path.is_file())
