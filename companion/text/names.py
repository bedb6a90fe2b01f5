"""Which characters a name may have."""

import unicodedata

_TURNS_THE_LINE = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")


def is_text(character: str) -> bool:
    """Tell whether a character can stand in a line without breaking it, or turning round what follows.

    Unlike `str.isprintable`, this allows every space, the joiners that Persian and emoji need, and characters
    that are newer than Python.
    """
    breaks = unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp")
    return not breaks and unicodedata.bidirectional(character) not in _TURNS_THE_LINE


def is_blank(text: str) -> bool:
    """Tell whether nothing of a text would be seen."""
    return all(c.isspace() or unicodedata.category(c) == "Cf" for c in text)
