"""The clock of one screen's animations. They change only how a scene looks, never what a tap does."""

from collections.abc import Callable, Hashable
from math import inf

_REMEMBERED = 64  # cues, so that coming back from another page plays nothing again


class Animations:
    """When each of a screen's animations began. Without a `clock`, each is at its end at once.

    `due` is the time at which the scene that was drawn last is out of date; infinite while nothing moves.
    """

    def __init__(self, clock: Callable[[], float] | None = None) -> None:
        self.clock = clock
        self.due = inf
        self._began: dict[Hashable, float] = {}

    def step(self, cue: Hashable, steps: int, seconds: float) -> int:
        """Return how many steps of so many seconds each have passed since a cue was first asked about."""
        if self.clock is None:
            return steps
        now = self.clock()
        began = self._began.setdefault(cue, now)
        if len(self._began) > _REMEMBERED:
            del self._began[next(iter(self._began))]
        passed = min(steps, int((now - began) / seconds))
        if passed < steps:
            self.due = min(self.due, began + (passed + 1) * seconds)
        return passed
