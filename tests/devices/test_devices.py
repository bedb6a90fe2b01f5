import cv2
import numpy as np
import pytest
from gpiozero import Button
from gpiozero.pins.mock import MockFactory

from companion.devices import Pins, make_camera, what_is_wrong, what_to_do
from companion.devices.recordings import Photos, Video
from companion.settings import Settings
from hardware.any_camera import AnyCamera
from hardware.camera import CameraError, CameraFault
from hardware.gpio import GpioError, GpioFault
from hardware.led import Signal
from hardware.network import NetworkError, NetworkFault
from hardware.pi_camera import PiCamera
from hardware.webcam import Webcam


@pytest.fixture
def factory():
    factory = MockFactory()
    factory.reset()
    yield factory
    factory.reset()


@pytest.mark.parametrize(
    ("choice", "model", "kind"),
    [
        ("auto", None, type(None)),
        ("auto", "Raspberry Pi 5", AnyCamera),
        ("none", "Raspberry Pi 5", type(None)),
        ("virtual", None, type(None)),
        ("pi", None, PiCamera),
        ("usb", None, Webcam),
        ("1", None, Webcam),
        ("/dev/v4l/by-id/mine", None, Webcam),
        ("~nobody-at-all/photos", None, Photos),
        ("game.mp4", None, Video),
    ],
)
def test_the_setting_chooses_the_camera(tmp_path, monkeypatch, choice, model, kind):
    monkeypatch.setattr("companion.devices.cameras.pi_model", lambda: model)
    assert type(make_camera(Settings(camera=choice), tmp_path)) is kind


def test_a_relative_path_starts_in_the_data_folder(tmp_path):
    cv2.imwrite(str(tmp_path / "tray.png"), np.full((6, 8, 3), 9, np.uint8))
    camera = make_camera(Settings(camera="tray.png"), tmp_path)
    camera.open()
    assert camera.capture().picture.shape == (6, 8, 3)


def test_button_and_led_are_on_their_pins_and_can_be_made_again(factory):
    presses = []
    for _ in range(2):
        pins = Pins(Settings(button_pin=5, led_pin=6), lambda: presses.append(1), factory)
        factory.pin(5).drive_low()
        factory.pin(5).drive_high()
        pins.show(Signal.READY)
        assert (factory.pin(6).state, pins.faults) == (True, [])
        pins.close()
    assert presses == [1, 1]


def test_a_taken_pin_is_a_fault_and_the_other_part_works(factory):
    with Button(17, pin_factory=factory):
        pins = Pins(Settings(led_pin=27), print, factory)
        pins.show(Signal.READY)
        assert ([fault.kind for fault in pins.faults], factory.pin(27).state) == ([GpioFault.BUSY], True)
        pins.close()


@pytest.mark.parametrize(("model", "faults"), [(None, []), ("Raspberry Pi 4", [GpioFault.DENIED])])
def test_having_no_pins_is_a_fault_only_on_a_pi(monkeypatch, model, faults):
    def refuse():
        raise GpioError(GpioFault.DENIED, "no")

    monkeypatch.setattr("companion.devices.pins.pi_model", lambda: model)
    monkeypatch.setattr("companion.devices.pins.header_pins", refuse)
    pins = Pins(Settings(led_pin=27), print)
    pins.show(Signal.FAULT)
    pins.close()
    assert [fault.kind for fault in pins.faults] == faults


def test_every_fault_has_its_own_words_and_a_remedy():
    kinds = (CameraError, CameraFault), (GpioError, GpioFault), (NetworkError, NetworkFault)
    errors = [error(kind, "") for error, faults in kinds for kind in faults]
    assert len({what_is_wrong(error) for error in errors}) == len(errors)
    assert all(what_to_do(error).endswith(".") for error in errors)
