"""The button that confirms a throw."""

import logging
import math
import time
from collections.abc import Callable
from typing import Any

from hardware.gpio import named_faults

log = logging.getLogger(__name__)

BOUNCE_TIME = 0.02  # lgpio reports an edge only once it has lasted this long, so it must stay short
LOCKOUT = 0.5
STUCK_AFTER = 5.0


class ThrowButton:
    """A push button between a pin and ground. Raises `GpioError` if the pin can't be had.

    A press counts as the button goes down, and only if it had been up for `lockout` seconds. That one rule
    makes a single press of bounce, a double press, a hold and the chatter of a stuck contact.
    `on_press` runs on the GPIO library's only thread: it should post an event and return.
    """

    def __init__(
        self,
        pin: int,
        on_press: Callable[[], object],
        pin_factory: Any,
        *,
        lockout: float = LOCKOUT,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._on_press, self._lockout, self._clock = on_press, lockout, clock
        self._up_since = -math.inf
        with named_faults(f"GPIO {pin}"):
            from gpiozero import Button

            self._button = Button(pin, bounce_time=BOUNCE_TIME, pin_factory=pin_factory)
            self._down_since = -math.inf if self._button.is_pressed else None
            self._button.when_released = self._released
            self._button.when_pressed = self._pressed

    @property
    def stuck(self) -> bool:
        """Whether it has been down since the start, or for longer than anyone holds a button."""
        since = self._down_since
        return since is not None and self._clock() - since >= STUCK_AFTER

    def close(self) -> None:
        """Let go of the pin."""
        self._button.close()

    def _pressed(self) -> None:
        self._down_since = now = self._clock()
        if now - self._up_since < self._lockout:
            return
        try:
            self._on_press()
        except Exception:  # it would end lgpio's thread, and the button with it
            log.exception("a press of the button was lost")

    def _released(self) -> None:
        self._down_since, self._up_since = None, self._clock()
