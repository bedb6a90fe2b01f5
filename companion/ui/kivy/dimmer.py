"""Dims the screen when nobody has played for a while."""

import time
from collections.abc import Callable

from hardware.screen import Backlight


class Dimmer:
    """The screen's dimming. `veiled` is true while the app has to darken a screen with no backlight."""

    def __init__(self, backlight: Backlight | None, clock: Callable[[], float] = time.monotonic) -> None:
        self.dimmed = self.veiled = False
        self._backlight, self._clock = backlight, clock
        self._last_sign_of_life = clock()
        if backlight:
            backlight.wake()

    @property
    def idle(self) -> float:
        """The seconds since the last sign of life."""
        return self._clock() - self._last_sign_of_life

    def wake(self) -> bool:
        """Note a sign of life, and tell whether the screen was dim: then that touch must make no move."""
        was_dimmed, self._last_sign_of_life = self.dimmed, self._clock()
        self.dimmed = self.veiled = False
        if was_dimmed and self._backlight:
            self._backlight.wake()
        return was_dimmed

    def check(self, minutes: float) -> None:
        """Dim after so many idle minutes; never with 0."""
        if minutes and not self.dimmed and self.idle >= 60 * minutes:
            self.dimmed = True
            self.veiled = not (self._backlight and self._backlight.dim())
