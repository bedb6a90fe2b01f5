"""Finds the chip behind the Pi's pin header, and names the ways in which a pin fails."""

import os
import struct
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum
from pathlib import Path
from typing import Any

# Pi 5, Pi 4, and the older ones. The chip's number depends on the kernel, but its label stays.
HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")
_CHIP_INFO = struct.Struct("32s32sI")  # struct gpiochip_info: name, label, lines
_GET_CHIP_INFO = 0x8044B401  # GPIO_GET_CHIPINFO_IOCTL


class GpioFault(Enum):
    """The ways in which a pin fails."""

    NO_CHIP = "no-chip"
    NO_DRIVER = "no-driver"
    DENIED = "denied"
    BUSY = "busy"
    STUCK = "stuck"
    FAILED = "failed"


class GpioError(Exception):
    """A pin's fault. `kind` is for programs; `detail` is one English line that names the cause."""

    def __init__(self, kind: GpioFault, detail: str) -> None:
        super().__init__(detail)
        self.kind = kind
        self.detail = detail


def find_chip(devices: Path = Path("/dev")) -> int:
    """Return the number of the header's chip, or raise `GpioError`."""
    chips, denied = {}, None
    for path in sorted(devices.glob("gpiochip[0-9]*")):
        try:
            chips[_label(path)] = int(path.resolve().name.removeprefix("gpiochip"))  # 4 may link to 0
        except PermissionError:
            denied = path
        except (OSError, ValueError):
            continue
    for label in HEADER_LABELS:
        if label in chips:
            return chips[label]
    if denied:
        raise GpioError(GpioFault.DENIED, f"no permission to open {denied}")
    raise GpioError(GpioFault.NO_CHIP, "no GPIO chip of a Raspberry Pi was found")


def header_pins(devices: Path = Path("/dev")) -> Any:
    """Return gpiozero's pin factory for the header, or raise `GpioError`."""
    chip = find_chip(devices)
    with named_faults(f"gpiochip{chip}"):
        from gpiozero.pins.lgpio import LGPIOFactory  # the only one that knows the Pi 5

        factory = LGPIOFactory(chip=chip)
    if factory.chip != chip:
        factory.close()
        raise GpioError(GpioFault.NO_DRIVER, f"gpiozero before 2.0.1.post3 cannot open gpiochip{chip}")
    return factory


@contextmanager
def named_faults(what: str) -> Iterator[None]:
    """Turn whatever gpiozero and lgpio raise into a `GpioError`."""
    try:
        yield
    except ImportError as error:
        raise GpioError(GpioFault.NO_DRIVER, str(error)) from error
    except Exception as error:
        kind = GpioFault.BUSY if _is_in_use(error) else GpioFault.FAILED
        raise GpioError(kind, f"{what}: {error}") from error


def _is_in_use(error: Exception) -> bool:
    """gpiozero knows of this process's claims. lgpio knows of the others', and its errors carry no number."""
    from gpiozero import GPIOPinInUse

    lgpio = sys.modules.get("lgpio")
    if lgpio and isinstance(error, lgpio.error):
        return bool(error.value == lgpio.error_text(lgpio.GPIO_BUSY))
    return isinstance(error, GPIOPinInUse)


def _label(chip: Path) -> str:
    import fcntl  # Windows has none, and no chips either

    descriptor = os.open(chip, os.O_RDWR)
    try:
        label: bytes = _CHIP_INFO.unpack(fcntl.ioctl(descriptor, _GET_CHIP_INFO, bytes(_CHIP_INFO.size)))[1]
    finally:
        os.close(descriptor)
    return label.rstrip(b"\0").decode(errors="replace")
