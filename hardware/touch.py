"""Finds Linux's touchscreens."""

import os
import struct
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

# Bits of the kernel's input-event-codes.h.
_DIRECT, _ABS_X, _ABS_MT_POSITION_X = 0x01, 0x00, 0x35
_BTN_TOOL_PEN, _BTN_TOOL_FINGER, _BTN_TOUCH = 0x140, 0x145, 0x14A


@dataclass(frozen=True)
class TouchPanel:
    """A touchscreen's panel. It is `readable` if this user may open it."""

    name: str
    device: Path
    readable: bool


def find_touch_panels(root: Path = Path("/")) -> list[TouchPanel]:
    """List the touchscreens. A touchpad is none."""
    panels = []
    for node in sorted(root.glob("sys/class/input/event*")):
        with suppress(OSError, ValueError):
            if _is_a_touchscreen(node / "device"):
                name = (node / "device/name").read_text(errors="replace").strip()
                device = root / "dev/input" / node.name
                panels.append(TouchPanel(name, device, os.access(device, os.R_OK)))
    return panels


def _is_a_touchscreen(device: Path) -> bool:
    axes, keys = _bits(device / "capabilities/abs"), _bits(device / "capabilities/key")
    # Resistive panels don't call themselves direct, but neither do they tell a finger from a pen.
    direct = _DIRECT in _bits(device / "properties") or (_BTN_TOUCH in keys and _BTN_TOOL_FINGER not in keys)
    return direct and bool(axes & {_ABS_X, _ABS_MT_POSITION_X}) and _BTN_TOOL_PEN not in keys


def _bits(path: Path) -> set[int]:
    """Read one of sysfs's bitmaps: words in hexadecimal, the highest first."""
    width, words = 8 * struct.calcsize("L"), [int(word, 16) for word in reversed(path.read_text().split())]
    return {
        width * place + bit for place, word in enumerate(words) for bit in range(width) if word >> bit & 1
    }
