"""The button, the LED and the buzzer that the settings ask for."""

import logging
from collections.abc import Callable
from typing import Any

from companion.settings import NO_PIN, Settings
from hardware.button import LOCKOUT, ThrowButton
from hardware.buzzer import Buzzer
from hardware.fault_log import FaultLog
from hardware.gpio import GpioError, GpioFault, header_pins
from hardware.led import StatusLed
from hardware.system import pi_model

_log = logging.getLogger(__name__)
_STUCK = GpioError(GpioFault.STUCK, "the button's pin stays low")


class Pins:
    """The parts on the pins, as far as they can be had. Keep it: a forgotten button stops firing.

    `on_press` runs on another thread and should only post an event. For a mock pin, pass gpiozero's
    `MockFactory`, and `lockout=0` to press faster than a person.
    """

    def __init__(
        self,
        settings: Settings,
        on_press: Callable[[], object],
        pin_factory: Any = None,
        lockout: float = LOCKOUT,
    ) -> None:
        self.button: ThrowButton | None = None
        self.led: StatusLed | None = None
        self.buzzer: Buzzer | None = None
        self._faults: list[GpioError] = []
        self._own_factory: Any = None
        self._button_log = FaultLog(_log, "button")
        if not settings.pins or not (pin_factory or pi_model()):
            return  # a laptop has no pins, and that is no fault
        if pin_factory is None:
            pin_factory = self._own_factory = self._tried(header_pins)
        if pin_factory and settings.button_pin != NO_PIN:
            self.button = self._tried(
                ThrowButton, settings.button_pin, on_press, pin_factory, lockout=lockout
            )
        if pin_factory and settings.led_pin != NO_PIN:
            self.led = self._tried(StatusLed, settings.led_pin, pin_factory)
        if pin_factory and settings.buzzer_pin != NO_PIN:
            self.buzzer = self._tried(Buzzer, settings.buzzer_pin, pin_factory)
        if self.button:
            _log.info("button: GPIO %d, through %s", settings.button_pin, type(pin_factory).__name__)
        if self.led:
            _log.info("LED: GPIO %d", settings.led_pin)
        if self.buzzer:
            _log.info("buzzer: GPIO %d", settings.buzzer_pin)

    @property
    def faults(self) -> list[GpioError]:
        """What failed at the start, and whether the button is stuck now. Cheap enough to poll."""
        if self.button and self.button.stuck:
            return [*self._faults, _STUCK]
        return list(self._faults)

    def log_faults(self) -> None:
        """Log that the button has stuck, or come free. Nothing else changes after the start."""
        if _STUCK in self.faults:
            self._button_log.fault(_STUCK.kind, f"{_STUCK.kind.value}: {_STUCK.detail}")
        else:
            self._button_log.working()

    def close(self) -> None:
        """Let go of the pins."""
        for part in (self.button, self.led, self.buzzer, self._own_factory):
            if part:
                part.close()

    def _tried(self, make: Callable[..., Any], *arguments: object, **options: object) -> Any:
        try:
            return make(*arguments, **options)
        except GpioError as error:
            _log.warning("GPIO: %s: %s", error.kind.value, error.detail)
            self._faults.append(error)
            return None
