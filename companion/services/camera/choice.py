"""The camera that the settings ask for, and the memory of its lens."""

import json
from contextlib import suppress
from functools import partial
from pathlib import Path

from common.atomic import replace_file
from companion.settings import Settings
from hardware.camera import Camera
from hardware.stream.address import Address
from hardware.system import pi_model

LENS_FILE = "lens.json"
_LENS_VERSION = 1


def names_a_camera(settings: Settings) -> bool:
    """Tell whether the settings ask for a real camera, or for recordings of one."""
    return settings.camera not in ("none", "virtual") and (settings.camera != "auto" or bool(pi_model()))


def make_camera(settings: Settings, data_dir: Path) -> Camera | None:
    """Return the camera, not yet opened: its faults come from `open`. This may import OpenCV.

    None stands for "none", for "virtual", which the app wires to its game, and for "auto" anywhere but on
    a Pi, where a webcam looks at a person and not at a tray.
    """
    choice = settings.camera
    if not names_a_camera(settings):
        return None
    if address := Address.parse(choice):
        from hardware.stream.camera import NetworkCamera

        return NetworkCamera(address)
    from companion.services.camera.recordings import recording
    from hardware.any_camera import AnyCamera
    from hardware.pi_camera import PiCamera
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


def _stored_focus(path: Path) -> float | None:
    position = _lens_file(path).get("dioptres") if _is_ours(path) else None
    return position if isinstance(position, float) and 0 <= position <= 50 else None


def _store_focus(path: Path, position: float) -> None:
    if _is_ours(path):
        with suppress(OSError):  # on a full disk, the camera focuses again at the next start
            replace_file(path, json.dumps({"version": _LENS_VERSION, "dioptres": position}).encode() + b"\n")


def _is_ours(path: Path) -> bool:
    return bool(_lens_file(path).get("version", _LENS_VERSION) == _LENS_VERSION)


def _lens_file(path: Path) -> dict[str, object]:
    try:
        stored = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    return stored if isinstance(stored, dict) else {}
