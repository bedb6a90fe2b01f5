"""Translation. The language is per context, since a phone may differ from the touchscreen."""

import gettext
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

LANGUAGES = {"en": "English", "de": "Deutsch"}
_language: ContextVar[str] = ContextVar("language", default="en")


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Translate into this language inside the block."""
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


def language() -> str:
    """Return the language being spoken."""
    return _language.get()


def _(text: str) -> str:
    """Translate a text. Fill in values afterwards, with `.format(name=...)`."""
    return _catalogue(language()).gettext(text)


def ngettext(one: str, many: str, count: int) -> str:
    """Translate a text that depends on a count."""
    return _catalogue(language()).ngettext(one, many, count)


def N_(text: str) -> str:
    """Mark a text for the catalogue, to be translated later with `_`."""
    return text


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    return gettext.translation("companion", Path(__file__).parent / "locale", [language], fallback=True)
