"""The error that every command reports in one line."""

import sys

PROGRAM = "clever-companion"


class BadInput(Exception):
    """Input that can't be used. The text names the file, the line where there is one, and the cause."""


def report(error: BadInput) -> None:
    """Print bad input's one line, whatever a file's name or content put into it."""
    line = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(error))
    print(f"{PROGRAM}: {line}", file=sys.stderr)
