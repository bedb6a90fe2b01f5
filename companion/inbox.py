"""The app's one thread of decisions. Cameras, pins, phones and workers only post to it."""

import logging
import threading
import time
from collections.abc import Callable
from functools import partial
from queue import Empty, SimpleQueue
from typing import TypeVar

from hardware.fault_log import FaultLog

Job = Callable[[], object]
_Result = TypeVar("_Result")
_log = logging.getLogger(__name__)


class Inbox:
    """`revision` grows whenever something may have changed. If `strict`, errors are raised, not logged."""

    def __init__(self, *, strict: bool = False) -> None:
        self.revision = 0
        self.strict = strict
        self.working = 0  # jobs that workers have not yet reported back
        self._jobs: SimpleQueue[tuple[Job, bool]] = SimpleQueue()
        self._errors = FaultLog(_log, "the game goes on after an error")

    def post(self, job: Job, *, quiet: bool = False) -> None:
        """Queue a job, from any thread. A `quiet` one calls `changed` itself if it has to."""
        self._jobs.put((job, quiet))

    def changed(self) -> None:
        """Have every screen look again."""
        self.revision += 1

    def run(self, wait: float = 0) -> None:
        """Do the jobs that are queued, after waiting up to some seconds for a first one."""
        try:
            first = self._jobs.get(timeout=wait) if wait > 0 else self._jobs.get_nowait()
        except Empty:
            return
        for job, quiet in [first, *(self._jobs.get_nowait() for _ in range(self._jobs.qsize()))]:
            self.guarded(job)
            if not quiet:
                self.changed()

    def run_until(self, done: Callable[[], object], patience: float = 30) -> None:
        """Do jobs until something holds, or raise `TimeoutError`."""
        deadline = time.monotonic() + patience
        self.run()
        while not done():
            if time.monotonic() > deadline:
                raise TimeoutError(f"nothing came of it in {patience:g} s")
            self.run(0.02)

    def guarded(self, job: Job) -> None:
        """Do a job now. A fault in it must not end the game."""
        try:
            job()
        except Exception as error:
            if self.strict:
                raise
            self._errors.exception(error)


class Worker:
    """A thread that does slow jobs in order, and hands each result back through the inbox."""

    def __init__(self, inbox: Inbox, name: str) -> None:
        self._inbox = inbox
        self._jobs: SimpleQueue[Job | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._work, name=name, daemon=True)
        self._thread.start()

    def do(
        self,
        job: Callable[[], _Result],
        then: Callable[[_Result], object] = lambda result: None,
        failed: Callable[[Exception], object] | None = None,
        *,
        quiet: bool = False,
    ) -> None:
        """Call this from the inbox's thread. `then` or `failed` runs there too. See `Inbox.post`."""

        def work() -> None:
            try:
                report = partial(then, job())
            except Exception as error:
                report = partial(failed or _raise, error)
            self._inbox.post(partial(self._report, report), quiet=quiet)

        self._inbox.working += 1
        self._jobs.put(work)

    def close(self, patience: float = 5) -> None:
        """Finish the jobs that are queued."""
        self._jobs.put(None)
        self._thread.join(patience)

    def _work(self) -> None:
        while job := self._jobs.get():
            job()

    def _report(self, report: Job) -> None:
        self._inbox.working -= 1
        report()


def _raise(error: Exception) -> None:
    raise error
