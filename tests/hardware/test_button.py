"""The real gpiozero, on mock pins. They ignore `bounce_time`, so every bounce reaches our own rule."""

import gc

import pytest
from gpiozero.pins.mock import MockFactory

from hardware.button import STUCK_AFTER, ThrowButton
from hardware.led import Signal, StatusLed
from tests.hardware.watching import eventually


@pytest.fixture
def pins():
    factory = MockFactory()
    factory.reset()
    yield factory
    factory.reset()


class Finger:
    def __init__(self, pins, **options):
        self.now, self.presses, self.pin = 100.0, [], pins.pin(17)
        self.button = ThrowButton(17, self.on_press, pins, clock=lambda: self.now, **options)

    def on_press(self):
        self.presses.append(self.now)

    def play(self, *seconds):
        """Presence the button down and up in turn, for these times."""
        for turn, duration in enumerate(seconds):
            self.pin.drive_high() if turn % 2 else self.pin.drive_low()
            self.now += duration


BOUNCE = (0.001,) * 10


@pytest.mark.parametrize(
    "seconds",
    [
        pytest.param((0.1, 0), id="clean"),
        pytest.param((*BOUNCE, 0.1, 0.001, *BOUNCE), id="bounce"),
        pytest.param((0.1, 0.3, 0.1, 0), id="double press"),
        pytest.param((0.1, 0.2) * 20, id="drumming"),
        pytest.param((4, 0.001, *BOUNCE), id="hold, then bounce on release"),
        pytest.param((30, 0.05) * 10, id="stuck, with a chattering contact"),
    ],
)
def test_one_press_at_once_and_the_next_still_counts(pins, seconds):
    finger = Finger(pins)
    finger.play(*seconds)
    assert finger.presses == [100.0]
    finger.now += 0.6
    finger.play(0.1, 0)
    assert len(finger.presses) == 2


def test_with_no_lockout_every_press_counts(pins):
    finger = Finger(pins, lockout=0)
    gc.collect()
    finger.play(*(0, 0) * 50)
    assert len(finger.presses) == 50


def test_a_button_is_stuck_only_while_it_stays_down_for_long(pins):
    finger = Finger(pins)
    finger.play(STUCK_AFTER - 1)
    assert not finger.button.stuck
    finger.now += 1
    assert finger.button.stuck
    finger.pin.drive_high()
    assert not finger.button.stuck


def test_a_button_that_is_down_from_the_start_is_stuck_and_no_press(pins, monkeypatch):
    pin = pins.pin(17)
    monkeypatch.setattr(pin, "drive_high", pin.drive_low)  # a short circuit beats the pull-up
    finger = Finger(pins)
    assert (finger.button.stuck, finger.presses) == (True, [])


def test_an_error_in_the_callback_never_reaches_the_gpio_thread(pins):
    class Clumsy(Finger):
        def on_press(self):
            super().on_press()
            raise RuntimeError

    finger = Clumsy(pins)
    finger.play(0.1, 1, 0.1, 1)
    assert len(finger.presses) == 2


def test_the_led_is_steady_blinks_flashes_and_goes_dark(pins):
    led, pin = StatusLed(27, pins), pins.pin(27)
    for signal in (Signal.DOUBT, Signal.FAULT):
        led.show(Signal.OFF)
        pin.clear_states()
        led.show(signal)
        eventually(lambda: len(pin.states) >= 3)
        assert [state.state for state in pin.states[:3]] == [False, True, False]
    led.show(Signal.READY)
    pin.clear_states()
    led.show(Signal.READY)
    assert [state.state for state in pin.states] == [True]
    led.close()
    led.show(Signal.DOUBT)
    assert not pin.state
