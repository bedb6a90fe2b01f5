"""Makes the camera, the button and the LED from the settings, and words their faults for a player."""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from companion.i18n import N_, _
from companion.settings import NO_PIN, Settings
from hardware.button import LOCKOUT, ThrowButton
from hardware.camera import Camera, CameraError, CameraFault
from hardware.gpio import GpioError, GpioFault, header_pins
from hardware.led import Signal, StatusLed
from hardware.system import pi_model

LENS_FILE = "lens.json"
_LENS_VERSION = 1

# For each fault: what is wrong, short enough for the status line, and what to do about it.
_WORDS: dict[CameraFault | GpioFault, tuple[str, str]] = {
    CameraFault.MISSING: (
        N_("No camera was found."),
        N_("Plug in the webcam, or switch off and check both ends of the camera's ribbon cable."),
    ),
    CameraFault.BUSY: (N_("Another program is using the camera."), N_("Close that program.")),
    CameraFault.HUNG: (
        N_("The camera sends no pictures."),
        N_("Check its cable. Switch off before you touch a ribbon cable."),
    ),
    CameraFault.UNPLUGGED: (N_("The camera was unplugged."), N_("Plug it in again.")),
    CameraFault.DENIED: (
        N_("The app may not use the camera."),
        N_("Add its user to the group “video”, then restart the computer."),
    ),
    CameraFault.NO_DRIVER: (
        N_("The software for the Pi camera is missing."),
        N_("Run the installer again, or choose another camera in the settings."),
    ),
    CameraFault.UNREADABLE: (
        N_("The photos or the video cannot be read."),
        N_("Check the camera's path in the settings."),
    ),
    CameraFault.FAILED: (N_("The camera has failed."), N_("Check its cable, then restart the computer.")),
    GpioFault.NO_CHIP: (
        N_("No pins for a button were found."),
        N_("Confirm throws on the screen or with the space bar."),
    ),
    GpioFault.NO_DRIVER: (N_("The software for the pins is missing."), N_("Run the installer again.")),
    GpioFault.DENIED: (
        N_("The app may not use the pins."),
        N_("Add its user to the group “gpio”, then restart the computer."),
    ),
    GpioFault.BUSY: (
        N_("The pin of the button or the LED is in use."),
        N_("Close the program that uses it, or choose another pin in the settings."),
    ),
    GpioFault.STUCK: (
        N_("The button is stuck."),
        N_("Free it, and check that its wires are joined only while it is pressed."),
    ),
    GpioFault.FAILED: (
        N_("The pin of the button or the LED cannot be used."),
        N_("Choose another pin in the settings."),
    ),
}


def what_is_wrong(fault: CameraError | GpioError) -> str:
    """Name a fault in one short sentence, in the language being spoken."""
    return _(_WORDS[fault.kind][0])


def what_to_do(fault: CameraError | GpioError) -> str:
    """Say how to mend a fault, in the language being spoken."""
    return _(_WORDS[fault.kind][1])


def make_camera(settings: Settings, data_dir: Path) -> Camera | None:
    """Return the camera, not yet opened: its faults come from `open`. This may import OpenCV.

    None stands for "none", for "virtual", which the app wires to its game, and for "auto" anywhere but on
    a Pi, where a webcam looks at a person and not at a tray.
    """
    choice = settings.camera
    if choice in ("none", "virtual") or (choice == "auto" and not pi_model()):
        return None
    from hardware.any_camera import AnyCamera
    from hardware.pi_camera import PiCamera
    from hardware.recordings import recording
    from hardware.webcam import Webcam

    lens = data_dir / LENS_FILE
    module = PiCamera(settings.mains_hz, _stored_focus(lens), partial(_store_focus, lens))
    webcam = Webcam(None, settings.mains_hz)
    named: dict[str, Camera] = {"auto": AnyCamera(module, webcam), "pi": module, "usb": webcam}
    if choice in named:
        return named[choice]
    if choice.isdecimal() or choice.startswith("/dev/"):
        return Webcam(int(choice[:9]) if choice.isdecimal() else Path(choice), settings.mains_hz)
    with suppress(RuntimeError):  # an unknown ~user is a path that doesn't exist, like any other
        choice = str(Path(choice).expanduser())
    return recording(data_dir / choice)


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


def _stored_focus(path: Path) -> float | None:
    position = _lens_file(path).get("dioptres") if _is_ours(path) else None
    return position if isinstance(position, float) and 0 <= position <= 50 else None


def _store_focus(path: Path, position: float) -> None:
    if _is_ours(path):
        with suppress(OSError):  # on a full disk, the camera focuses again at the next start
            path.write_text(json.dumps({"version": _LENS_VERSION, "dioptres": position}) + "\n")


def _is_ours(path: Path) -> bool:
    return bool(_lens_file(path).get("version", _LENS_VERSION) == _LENS_VERSION)


def _lens_file(path: Path) -> dict[str, object]:
    try:
        stored = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    return stored if isinstance(stored, dict) else {}
