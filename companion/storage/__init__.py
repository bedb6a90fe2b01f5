"""Stored games: an SQLite database with its backup, and what to do when the disk fails."""
