"""Reads and writes settings.toml. A mistake costs its own line and nothing else."""

import json
import re
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from math import inf
from pathlib import Path
from typing import Any

from common.atomic import replace_file
from companion.runtime.errors import BadInput
from companion.settings.keys import KEYS, NO_PIN, Key, Settings
from companion.text.i18n import N_, _
from hardware.stream.address import is_meant_as_address

FILE_NAME = "settings.toml"
VERSION = 1
MOST_BYTES = 64 * 1024

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]  # the last takes any bytes
_KEYS = {key.name: key for key in KEYS}
_STREAM = '"http://192.168.1.23:8080/video"'
_HEADING = "# Settings of the Clever Cubed companion. The settings screen keeps your comments."


@dataclass(frozen=True)
class BadLine:
    """A mistake in the file. `str()` words it in the language being spoken.

    `key` is empty and `line` is 0 if it concerns the whole file.
    """

    key: str
    line: int
    template: str
    values: Mapping[str, object] = field(default_factory=dict)

    def __str__(self) -> str:
        cause = _(self.template).format(key=self.key, **self.values)
        if not self.line:
            return f"{FILE_NAME}: {cause}"
        return _("{file}, line {line}: {cause}").format(file=FILE_NAME, line=self.line, cause=cause)


class NotSaved(BadInput):
    """A failure to write the settings, which leaves the file as it was. The text is translated."""


class _Unusable(Exception):
    def __init__(self, template: str, key: str = "", **values: object) -> None:
        self.mistake = BadLine(key, 0, template, values)


def load(data_dir: Path) -> tuple[Settings, list[BadLine]]:
    """Return the settings and the file's mistakes. Defaults stand in for whatever is missing or wrong."""
    try:
        return _understand(_read(data_dir / FILE_NAME))
    except _Unusable as error:
        return Settings(), [error.mistake]


def save(data_dir: Path, settings: Settings) -> None:
    """Write the settings, or raise `NotSaved`. Comments stay, and a line with a mistake becomes one."""
    path = data_dir / FILE_NAME
    try:
        text = _rewritten(_read(path), settings)
        if mistakes := _understand(text.split("\n"))[1]:
            raise NotSaved(str(mistakes[0]))
        replace_file(path.resolve(), text.encode(), private=True)  # a stream's password may be in it
    except _Unusable as error:
        raise NotSaved(str(error.mistake)) from None
    except OSError as error:
        raise NotSaved(_("The settings could not be saved: {cause}.").format(cause=error.strerror)) from None


def _read(path: Path) -> list[str]:
    try:
        if not path.exists():
            return []
        if not path.is_file():
            raise _Unusable(N_("This is not a file."))
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise _Unusable(N_("The file cannot be read: {cause}."), cause=error.strerror) from None
    if len(data) > MOST_BYTES:
        raise _Unusable(N_("The file is larger than {limit} KB."), limit=MOST_BYTES // 1024)
    # A power cut can leave zeros in a file, and they must not stand in the way of saving anew.
    return re.split(r"\r\n?|\n", _decoded(data).replace("\0", ""))


def _decoded(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # Any encoding that fits will do. Left to judge the text, it takes "/a€" in UTF-8 for Windows-1252.
    unjudged: dict[str, Any] = {"steps": 1, "chunk_size": 1, "threshold": inf, "preemptive_behaviour": False}
    return str(from_bytes(data, cp_isolation=_ENCODINGS, **unjudged).best())


def _understand(lines: list[str]) -> tuple[Settings, list[BadLine]]:
    settings, mistakes = Settings(), []
    found: dict[str, int] = {}
    for line, name, value in _entries(lines):
        if mistake := _check(line, name, value, found):
            respelt = None if name in found else _respelt(name, lines[line - 1])
            hint = BadLine(name, line, N_("{key} is ignored. Write it as: {right}"), {"right": respelt})
            mistakes.append(hint if respelt else mistake)
            continue
        found[name] = line
        if name in _KEYS and isinstance(value, int | str):
            settings = settings.changed(name, value)
    if settings.led_pin == settings.button_pin != NO_PIN:  # a press would short the LED's output
        clash = N_("{key} is the button's pin. The LED stays off.")
        mistakes.append(BadLine("led_pin", found["led_pin"], clash))
        settings = settings.changed("led_pin", NO_PIN)
    if settings.buzzer_pin != NO_PIN and settings.buzzer_pin in (settings.button_pin, settings.led_pin):
        clash = N_("{key} is the button's or the LED's pin. The buzzer stays silent.")
        mistakes.append(BadLine("buzzer_pin", found["buzzer_pin"], clash))
        settings = settings.changed("buzzer_pin", NO_PIN)
    return settings, mistakes


def _entries(lines: list[str]) -> Iterator[tuple[int, str, object]]:
    """Parse each line alone, so that a typo cannot take the screen's rotation with it. None is no TOML."""
    for number, line in enumerate(lines, 1):
        try:
            entries = tomllib.loads(line)
        except (ValueError, RecursionError):
            entries = {} if line.lstrip().startswith("#") else {line: None}
        for name, value in entries.items():
            yield number, re.split("[=:]", name)[0].strip()[:40], value  # the rest may hold a password


def _check(line: int, name: str, value: object, found: Mapping[str, int]) -> BadLine | None:
    if name in found:
        return BadLine(name, line, N_("{key} is already set in line {first}."), {"first": found[name]})
    if name == "version":
        return _check_version(line, value)
    if name not in _KEYS:
        return _unknown(line, name)
    key = _KEYS[name]
    if key.allows(value):
        return None
    if key.takes_path and isinstance(value, str) and is_meant_as_address(value):
        no_address = N_("{key} is no stream's address, such as {example}. It counts as {default}.")
        return BadLine(name, line, no_address, {"example": _STREAM, "default": json.dumps(Settings().camera)})
    values = {"allowed": _allowed(key), "default": json.dumps(getattr(Settings(), name))}
    return BadLine(name, line, N_("{key} must be one of {allowed}. It counts as {default}."), values)


def _check_version(line: int, value: object) -> BadLine | None:
    if type(value) is not int or value < 1:
        return BadLine("version", line, N_("{key} must be {known}."), {"known": VERSION})
    if value > VERSION:
        newer = N_("Its {key} is {found}, so it is from a newer app. It is neither used nor changed.")
        raise _Unusable(newer, "version", found=value)
    return None


def _respelt(name: str, line: str) -> str | None:
    """Return the right line, if this one errs only in quotes, case or spacing, which are hard to spot."""
    text = re.split("[=:]", unicodedata.normalize("NFKC", line), maxsplit=1)[-1].partition("#")[0]
    word = text.strip(" \t\"'“”„‘’.,;").lower()
    value = int(word) if re.fullmatch("[0-9]{1,5}", word) else {"true": True, "false": False}.get(word, word)
    key = _KEYS.get(name)
    if (name, word) == ("version", str(VERSION)) or (key and key._replace(takes_path=False).allows(value)):
        return f"{name} = {json.dumps(value)}"
    return None


def _unknown(line: int, name: str) -> BadLine:
    from difflib import get_close_matches

    for meant in get_close_matches(name.lower(), _KEYS, n=1):
        return BadLine(name, line, N_("{key} is not a setting. Did you mean {meant}?"), {"meant": meant})
    return BadLine(name, line, N_("{key} is not a setting."))


def _allowed(key: Key) -> str:
    words = [json.dumps(choice) for choice in key.choices if choice not in (key.numbers or ())]
    if key.numbers:
        words.append(f"{key.numbers[0]}–{key.numbers[-1]}")
    if key.takes_path:
        words += [_STREAM, '"/path/to/photos"']
    return ", ".join(words)


def _rewritten(lines: list[str], settings: Settings) -> str:
    import tomlkit  # only here: it takes longer to import than the rest of this package

    wrong = {mistake.line for mistake in _understand(lines)[1]}
    kept = (f"# {line}" if number in wrong else line for number, line in enumerate(lines, 1))
    text = re.sub(r"[\x00-\x08\x0b-\x1f\x7f]", "", "\n".join(kept)).strip()  # TOML allows them nowhere
    document = tomlkit.parse((text or _HEADING) + "\n")
    document["version"] = VERSION
    for key in KEYS:
        if key.name not in document:
            document.add(tomlkit.nl())
            document.add(tomlkit.comment(key.help))
            document.add(tomlkit.comment(f"One of: {_allowed(key)}"))
        if document.get(key.name) != getattr(settings, key.name):
            document[key.name] = getattr(settings, key.name)
    return tomlkit.dumps(document)
