"""The coach's review of a finished game, and trying its mistakes again."""
