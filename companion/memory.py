"""Keeps the app's memory level over a long evening.

Pictures come and go on several threads, and glibc would keep what they leave behind in a heap for each.
"""

import ctypes
import sys
from functools import cache

_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Call this before any thread starts."""
    if glibc := _glibc():
        glibc.mallopt(_M_ARENA_MAX, 1)


def give_back() -> None:
    """Return freed memory to the system."""
    if glibc := _glibc():
        glibc.malloc_trim(0)


@cache
def _glibc() -> ctypes.CDLL | None:
    library = ctypes.CDLL(None) if sys.platform == "linux" else None
    return library if library and hasattr(library, "malloc_trim") else None
