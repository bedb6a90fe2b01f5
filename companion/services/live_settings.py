"""The settings while the app runs."""

from collections import defaultdict
from functools import partial
from pathlib import Path

from companion import settings
from companion.runtime.event_loop import Job
from companion.runtime.worker import Worker
from companion.services.notices import Notices


class LiveSettings:
    """The settings in force. A change applies at once where that is possible, and is stored."""

    def __init__(self, data: Path, worker: Worker, notices: Notices) -> None:
        self.current, self.mistakes = settings.load(data)
        self.at_start = self.current
        self._data, self._worker, self._notices = data, worker, notices
        self._listeners: dict[str, list[Job]] = defaultdict(list)
        for mistake in self.mistakes:
            notices.add(mistake.__str__)

    def on_change(self, names: tuple[str, ...], listener: Job) -> None:
        """Have a function called whenever one of these settings is changed."""
        for name in names:
            self._listeners[name].append(listener)

    def change(self, name: str, value: settings.Value) -> None:
        self.current = self.current.changed(name, value)
        self.save()
        for listener in self._listeners[name]:
            listener()

    def save(self) -> None:
        self._worker.do(partial(settings.save, self._data, self.current), failed=self._notices.not_stored)
