"""Translations, and the wording of moves, troubles and faults."""
