"""All that the app changes about its own process, to keep taps quick and its memory level."""

import ctypes
import gc
import os
import sys
from functools import cache

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # from glibc's malloc.h
_KEPT = 32 << 20  # bytes, the most that glibc takes for the second
# Scenes are many small tuples that die young. At Python's usual 700, collecting them made the slowest taps.
_COLLECT_AFTER = 50_000


def keep_numpy_to_one_thread() -> None:
    """Our matrices are too small to share out, and idle helper threads spin. Call this before its import."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def keep_opencv_to_one_thread() -> None:
    """Its helper threads spin after each frame, even over a still tray. This imports OpenCV."""
    import cv2

    cv2.setNumThreads(1)


def share_one_heap() -> None:
    """glibc would keep what pictures leave behind in a heap for each thread. Call this before any starts."""
    if glibc := _glibc():
        glibc.mallopt(_M_ARENA_MAX, 1)


def keep_freed_memory() -> None:
    """glibc would hand each picture's memory back, and fetching it again takes a tenth of a reading."""
    if glibc := _glibc():
        glibc.mallopt(_M_TRIM_THRESHOLD, _KEPT)
        glibc.mallopt(_M_MMAP_THRESHOLD, _KEPT)


def collect_no_garbage() -> None:
    """Looking for it would take a tenth of the start."""
    gc.disable()


def collect_garbage_rarely() -> None:
    """Call this once the first picture is up. What the imports made is never looked through again."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(_COLLECT_AFTER)
    gc.enable()


def collect_garbage() -> None:
    """This also drops Python's spare tuples, which are strewn over its arenas and keep them all in use."""
    gc.collect()


def trim_heap() -> None:
    """Return freed memory to the system."""
    if glibc := _glibc():
        glibc.malloc_trim(0)


@cache
def _glibc() -> ctypes.CDLL | None:
    library = ctypes.CDLL(None) if sys.platform == "linux" else None
    return library if library and hasattr(library, "malloc_trim") else None
