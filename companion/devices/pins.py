"""The button and the LED that the settings ask for."""

from collections.abc import Callable
from typing import Any

from companion.settings import NO_PIN, Settings
from hardware.button import LOCKOUT, ThrowButton
from hardware.gpio import GpioError, GpioFault, header_pins
from hardware.led import Signal, StatusLed
from hardware.system import pi_model


class Pins:
    """The button and the LED, as far as they can be had. Keep it: a forgotten button stops firing.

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
        self._faults: list[GpioError] = []
        self._own_factory: Any = None
        if settings.button_pin == settings.led_pin == NO_PIN or not (pin_factory or pi_model()):
            return  # a laptop has no pins, and that is no fault
        if pin_factory is None:
            pin_factory = self._own_factory = self._tried(header_pins)
        if pin_factory and settings.button_pin != NO_PIN:
            self.button = self._tried(
                ThrowButton, settings.button_pin, on_press, pin_factory, lockout=lockout
            )
        if pin_factory and settings.led_pin != NO_PIN:
            self.led = self._tried(StatusLed, settings.led_pin, pin_factory)

    @property
    def faults(self) -> list[GpioError]:
        """What failed at the start, and whether the button is stuck now. Cheap enough to poll."""
        if self.button and self.button.stuck:
            return [*self._faults, GpioError(GpioFault.STUCK, "the button's pin stays low")]
        return list(self._faults)

    def show(self, signal: Signal) -> None:
        """Set the LED, if there is one."""
        if self.led:
            self.led.show(signal)

    def close(self) -> None:
        """Let go of the pins."""
        for part in (self.button, self.led, self._own_factory):
            if part:
                part.close()

    def _tried(self, make: Callable[..., Any], *arguments: object, **options: object) -> Any:
        try:
            return make(*arguments, **options)
        except GpioError as error:
            self._faults.append(error)
            return None
