"""Keeps the app's memory level over a long evening."""

from companion.coach import search
from companion.rules import DICE
from companion.runtime import tuning
from companion.runtime.worker import Worker
from companion.table.table import Table


def free_memory_between_turns(table: Table, worker: Worker) -> None:
    """From now on, drop the coach's caches and trim the heap whenever all six dice are awaited."""

    def free() -> None:
        search.forget()
        tuning.trim_heap()

    def follow(onward: bool) -> None:
        if table.timeline and (table.timeline.game.over or table.timeline.game.awaited == DICE):
            worker.do(free, quiet=True)

    table.listeners.append(follow)
