"""Keeps the app's memory level over a long evening."""

from functools import partial

from companion.coach import features, search
from companion.rules import DICE
from companion.runtime import tuning
from companion.runtime.worker import Worker
from companion.table.table import Table


def free_memory_between_turns(table: Table, worker: Worker) -> None:
    """From now on, drop the coach's caches and trim the heap whenever all six dice are awaited."""

    def free(is_over: bool) -> None:
        search.forget()
        if is_over:  # too slow for every turn
            features.forget()
            tuning.collect_garbage()
        tuning.trim_heap()

    def follow(onward: bool) -> None:
        if table.timeline and (table.timeline.game.over or table.timeline.game.awaited == DICE):
            worker.do(partial(free, table.timeline.game.over), quiet=True)

    table.listeners.append(follow)
