"""Logging for faults that last, which would otherwise fill the journal with one line again and again."""

import logging
import time
import traceback
from collections.abc import Hashable


class FaultLog:
    """The log of one part's faults: each is written once, with its cause, and so is the end of them."""

    def __init__(self, log: logging.Logger, part: str) -> None:
        self._log, self._part = log, part
        self._told: set[Hashable] = set()
        self._since = 0.0

    def fault(self, kind: Hashable, text: str, error: BaseException | None = None) -> None:
        """Log a fault, unless its kind was logged since the part last worked. `error` adds a traceback."""
        if not self._told:
            self._since = time.monotonic()
        if kind not in self._told:
            self._told.add(kind)
            self._log.log(
                logging.ERROR if error else logging.WARNING, "%s: %s", self._part, text, exc_info=error
            )

    def exception(self, error: BaseException) -> None:
        """Log an exception that nothing expected, once for each place that it comes from."""
        places = tuple((frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__))
        self.fault((type(error).__name__, places), f"{type(error).__name__}: {error}", error)

    def working(self) -> None:
        """Note that the part works, which ends its faults."""
        if self._told:
            self._told.clear()
            self._log.info("%s: working again after %.0f s", self._part, time.monotonic() - self._since)
