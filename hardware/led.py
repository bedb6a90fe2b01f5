"""The optional LED beside the button."""

from enum import Enum
from typing import Any

from hardware.gpio import named_faults


class Signal(Enum):
    """What the LED can say."""

    OFF = "off"
    READY = "ready"
    DOUBT = "doubt"
    FAULT = "fault"


_BLINKS = {Signal.DOUBT: (0.25, 0.25), Signal.FAULT: (0.1, 1.4)}  # seconds on, seconds off


class StatusLed:
    """The LED: steady when ready, blinking in doubt, flashing on a fault. Without its pin, a `GpioError`."""

    def __init__(self, pin: int, pin_factory: Any) -> None:
        self.signal = Signal.OFF
        with named_faults(f"GPIO {pin}"):
            from gpiozero import LED

            self._led = LED(pin, pin_factory=pin_factory)

    def show(self, signal: Signal) -> None:
        """Change the signal. Repeating it costs nothing and keeps the rhythm."""
        if signal is self.signal or self._led.closed:
            return
        self.signal = signal
        if signal in _BLINKS:
            self._led.blink(*_BLINKS[signal])
        else:
            self._led.value = signal is Signal.READY

    def close(self) -> None:
        """Go dark and let go of the pin."""
        self.show(Signal.OFF)
        self._led.close()
