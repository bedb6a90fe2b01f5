"""Bring the translation catalogues up to date with the source, and compile them.

    python -m training.translations

Lists what is still untranslated, and then ends with status 1. The same source gives the same bytes.
"""

import ast
import sys
from collections.abc import Iterable, Iterator
from io import BytesIO
from pathlib import Path

from babel.messages.catalog import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from companion.text import i18n

PACKAGE = Path(i18n.__file__).parents[1]
TRANSLATED = [language for language in i18n.LANGUAGES if language != "en"]
# How many of each function's first arguments are texts.
KEYWORDS = {"_": 1, "N_": 1, "ngettext": 2, "IllegalMove": 1}

Text = str | tuple[str, ...]


class _Catalogue(Catalog):
    """Babel's own headers hold dates and its version, which would change the files at every run."""

    @property
    def mime_headers(self) -> list[tuple[str, str]]:
        return [
            ("Language", str(self.locale)),
            ("Plural-Forms", self.plural_forms),
            ("Content-Type", "text/plain; charset=utf-8"),
        ]

    @mime_headers.setter
    def mime_headers(self, headers: Iterable[tuple[str, str]]) -> None:
        raise NotImplementedError("The headers follow from the language")


def po_path(language: str) -> Path:
    """Return the file that a translator edits. The compiled one lies beside it."""
    return PACKAGE / "text" / "locale" / language / "LC_MESSAGES" / "companion.po"


def source_texts(package: Path = PACKAGE) -> Iterator[tuple[Text, str]]:
    """Yield each marked text with the file that uses it."""
    for path in sorted(package.rglob("*.py"), key=Path.as_posix):
        # Babel's own extractor misses calls inside f-strings on Python 3.11.
        calls = [node for node in ast.walk(ast.parse(path.read_bytes(), path)) if isinstance(node, ast.Call)]
        for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
            if text := _marked(call):
                yield text, path.relative_to(package).as_posix()


def _marked(call: ast.Call) -> Text:
    count = KEYWORDS.get(getattr(call.func, "id", None) or getattr(call.func, "attr", ""), 0)
    texts = tuple(str(word.value) for word in call.args[:count] if isinstance(word, ast.Constant))
    return texts[0] if len(texts) == 1 else texts


def read(language: str) -> Catalog:
    """Return the translations as they are stored; none for a new language."""
    path = po_path(language)
    return read_po(BytesIO(path.read_bytes() if path.exists() else b""), language, abort_invalid=True)


def merged(old: Catalog, package: Path = PACKAGE) -> Catalog:
    """Return exactly the source's texts, with the translations and translators' comments they had."""
    new = _Catalogue(
        old.locale, header_comment="# After editing: python -m training.translations", fuzzy=False
    )
    for text, path in source_texts(package):
        known = old.get(text if isinstance(text, str) else text[0])
        if known is None or forms(known.id) != forms(text):
            known = Message(text, "" if isinstance(text, str) else ("",) * new.num_plurals)
        message = new.add(text, known.string, [(path, 0)], user_comments=known.user_comments)
        # Babel guesses format flags, differently in each version; the tests check the placeholders.
        message.flags = known.flags & {"fuzzy"}
    return new


def untranslated(catalogue: Catalog) -> list[str]:
    """Return the texts whose translation is missing or marked as doubtful."""
    return [forms(m.id)[0] for m in catalogue if m.id and (m.fuzzy or not all(forms(m.string)))]


def forms(text: Text | list[str] | None) -> tuple[str, ...]:
    """Return a text's one form, or its singular and plural."""
    return (text or "",) if text is None or isinstance(text, str) else tuple(text)


def as_po(catalogue: Catalog) -> bytes:
    """Return the file for translators: no line numbers and no wrapping, so that diffs stay small."""
    out = BytesIO()
    write_po(out, catalogue, width=0, include_lineno=False)
    return out.getvalue().rstrip() + b"\n"


def as_mo(catalogue: Catalog) -> bytes:
    """Return the file that gettext reads."""
    out = BytesIO()
    write_mo(out, catalogue)
    return out.getvalue()


def main() -> int:
    """Update every language, and return the exit status."""
    complete = True
    for language in TRANSLATED:
        catalogue, path = merged(read(language)), po_path(language)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_po(catalogue))
        path.with_suffix(".mo").write_bytes(as_mo(catalogue))
        missing = untranslated(catalogue)
        print(f"{language}: {len(catalogue)} texts, {len(missing)} untranslated", *missing, sep="\n  ")
        complete &= not missing
    return 0 if complete else 1


if __name__ == "__main__":
    sys.exit(main())
