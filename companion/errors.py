"""The error that every command reports in one line."""


class BadInput(Exception):
    """Input that can't be used. The text names the file, the line where there is one, and the cause."""
