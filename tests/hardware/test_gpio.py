"""gpiozero's real lgpio backend, over stand-ins for the lgpio module and the chips' ioctl."""

import os
import struct
import sys
from unittest.mock import MagicMock

import pytest

from hardware.button import ThrowButton
from hardware.gpio import GpioError, GpioFault, find_chip, header_pins

PI_5 = 0xD04170


@pytest.fixture
def chips(tmp_path, monkeypatch):
    """Make device files, each of which holds its label."""

    def ioctl(descriptor, request, buffer):
        assert request == 2 << 30 | len(buffer) << 16 | 0xB4 << 8 | 1  # _IOR(0xB4, 1, gpiochip_info)
        label = os.read(descriptor, 32)
        if label == b"denied":
            raise PermissionError
        return struct.pack("32s32sI", b"gpiochip", label, 54)

    def make(labels):
        for number, label in labels.items():
            (tmp_path / f"gpiochip{number}").write_text(label)
        return tmp_path

    monkeypatch.setattr("fcntl.ioctl", ioctl)
    return make


class LgpioError(Exception):
    def __init__(self, value):
        self.value = value


@pytest.fixture
def lgpio(monkeypatch):
    from gpiozero.pins.local import LocalPiFactory

    module = MagicMock(error=LgpioError, GPIO_BUSY=-79, SET_PULL_UP=32, SET_PULL_NONE=128, BOTH_EDGES=3)
    module.error_text = {-79: "GPIO busy"}.get
    module.gpio_get_mode.return_value, module.gpio_read.return_value = 32, 1
    monkeypatch.setitem(sys.modules, "lgpio", module)
    monkeypatch.setattr(LocalPiFactory, "_get_revision", lambda self: PI_5)
    monkeypatch.setattr(LocalPiFactory, "pins", {})
    yield module
    sys.modules.pop("gpiozero.pins.lgpio", None)


def fault_of(action, *arguments):
    with pytest.raises(GpioError) as caught:
        action(*arguments)
    return caught.value.kind


@pytest.mark.parametrize(
    ("labels", "number"),
    [
        ({0: "pinctrl-bcm2711", 1: "raspberrypi-exp-gpio"}, 0),
        ({0: "gpio-brcmstb@107d508500", 4: "pinctrl-rp1"}, 4),
        ({0: "pinctrl-rp1", 10: "gpio-brcmstb@107d508500"}, 0),
        ({11: "denied", 12: "gpio-brcmstb@107d517c00", 15: "pinctrl-rp1"}, 15),
    ],
)
def test_the_chip_is_found_by_its_label_and_opened(chips, lgpio, labels, number):
    header_pins(chips(labels)).close()
    lgpio.gpiochip_open.assert_called_once_with(number)


def test_a_link_from_the_old_number_leads_to_the_real_one(chips):
    devices = chips({0: "pinctrl-rp1"})
    (devices / "gpiochip4").symlink_to("gpiochip0")
    assert find_chip(devices) == 0


def test_a_laptops_chip_and_a_refusal_are_named(chips):
    assert fault_of(find_chip, chips({0: "INT34C5:00"})) is GpioFault.NO_CHIP
    assert fault_of(find_chip, chips({1: "denied"})) is GpioFault.DENIED


def test_a_missing_lgpio_is_named(chips, monkeypatch):
    monkeypatch.setitem(sys.modules, "lgpio", None)
    assert fault_of(header_pins, chips({0: "pinctrl-rp1"})) is GpioFault.NO_DRIVER


def test_an_edge_from_lgpio_is_a_press_after_a_short_debounce(chips, lgpio):
    pins, presses = header_pins(chips({0: "pinctrl-rp1"})), []
    button = ThrowButton(17, lambda: presses.append(1), pins)
    assert lgpio.gpio_set_debounce_micros.call_args.args[1:] == (17, 20_000)
    lgpio.callback.call_args.args[3](0, 17, 0, 10**9)
    assert presses == [1]
    button.close()
    pins.close()


def test_a_pin_that_another_program_holds_is_named(chips, lgpio):
    pins = header_pins(chips({0: "pinctrl-rp1"}))
    lgpio.gpio_claim_input.side_effect = lgpio.error("GPIO busy")
    assert fault_of(ThrowButton, 17, print, pins) is GpioFault.BUSY
    pins.close()
