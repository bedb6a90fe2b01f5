"""The button by the tray, and the light that answers it."""

import time
from functools import partial
from typing import Any

from companion.runtime.event_loop import EventLoop, Job
from companion.services.camera.tray_camera import TrayCamera
from companion.services.pins import Pins
from companion.settings import Settings
from companion.table.table import Table
from companion.table.throw.entry import ThrowEntry
from hardware.gpio import GpioError
from hardware.led import Signal

_SIGNALS = {"ready": Signal.READY, "doubt": Signal.DOUBT, "trouble": Signal.DOUBT, "unmoved": Signal.DOUBT}


class ButtonAndLight:
    """The button, whose presses go to `on_press`, and the LED, which shows how the throw stands."""

    def __init__(self, loop: EventLoop, table: Table, throw: ThrowEntry, camera: TrayCamera) -> None:
        self.pins: Pins | None = None
        self.on_press: Job = throw.press  # a touchscreen puts itself here, since some pages use the button
        self._loop, self._table, self._throw, self._camera = loop, table, throw, camera
        self._signal: Signal | None = None
        self._known_faults: list[GpioError] = []
        loop.each_step.append(self._show_signal)
        loop.every(0.1, self._answer_waiting_press)
        loop.every(1, self._check_faults)

    @property
    def faults(self) -> list[GpioError]:
        return self.pins.faults if self.pins else []

    def connect(self, settings: Settings, **options: Any) -> None:
        """Take the pins that the settings name, in the place of any others. See `Pins` for the options."""
        self.close()
        self.pins, self._signal = Pins(settings, partial(self._loop.post, self._pressed), **options), None

    def close(self) -> None:
        if self.pins:
            self.pins.close()

    def _pressed(self) -> None:
        self._table.when_saved(self.on_press)

    def _answer_waiting_press(self) -> None:
        if self._throw.explain_silence(time.monotonic()):
            self._loop.changed()

    def _show_signal(self) -> None:
        if self.pins and self.pins.led and (signal := self._wanted_signal()) is not self._signal:
            self._signal = signal
            self.pins.led.show(signal)

    def _wanted_signal(self) -> Signal:
        if self._camera.fault:
            return Signal.FAULT
        timeline = self._table.timeline
        return (
            _SIGNALS.get(self._throw.status, Signal.OFF) if timeline and timeline.game.awaited else Signal.OFF
        )

    def _check_faults(self) -> None:
        if self.pins:
            self.pins.log_faults()
        if self.faults != self._known_faults:
            self._known_faults = self.faults
            self._loop.changed()
