"""Whether there is a screen, and its backlight. Nothing here imports Kivy."""

import os
import re
import sys
from collections.abc import Mapping
from contextlib import suppress
from math import inf
from pathlib import Path
from typing import NamedTuple

_GRAPHICS = ("libGL.so.1", "libEGL.so.1")
_IN_USE = "CLEVER_SCREEN"
_DIMMED = 0.08  # of full brightness: dark, but plainly still switched on


class Screen(NamedTuple):
    """A display. `driver` is SDL's name for the way to it, and `name` says which one it is.

    On KMS, `card` is the number of its graphics device, and `place` counts the displays before it there.
    """

    driver: str
    name: str
    card: int = 0
    place: int = 0


def find_screen(environment: Mapping[str, str] = os.environ, root: Path = Path("/")) -> Screen | None:
    """Return the screen that the app would appear on. With none, SDL would draw off-screen in silence."""
    forced = environment.get("SDL_VIDEODRIVER", "").lower()
    if forced in ("offscreen", "dummy"):
        return None
    if sys.platform != "linux":
        return Screen("cocoa" if sys.platform == "darwin" else "windows", "desktop")
    if forced != "kmsdrm" and (display := environment.get("DISPLAY")):
        return Screen("x11", display) if _is_served(display, root) else None
    if forced not in ("", "kmsdrm") or (not forced and environment.get("WAYLAND_DISPLAY")):
        return None  # Kivy's wheel reaches a Wayland desktop only through Xwayland
    return _connected_screen(root, environment.get(_IN_USE))


def take(screen: Screen) -> dict[str, int | str]:
    """Steer SDL to a display on KMS, where it would take the first. Return what Kivy must be told for that.

    From now on `find_screen` names this one, whatever else is plugged in.
    """
    os.environ.update({_IN_USE: screen.name, "SDL_KMSDRM_DEVICE_INDEX": str(screen.card)})
    anywhere_on_it = 0x1FFF0000 | screen.place  # SDL_WINDOWPOS_UNDEFINED_DISPLAY
    return {"position": "custom", "left": anywhere_on_it, "top": anywhere_on_it} if screen.place else {}


def has_screen() -> bool:
    """Tell whether a person could see the app."""
    return find_screen() is not None


def missing_graphics() -> list[str]:
    """Name the system's libraries that Kivy needs and that can't be loaded."""
    import ctypes

    missing = []
    for name in _GRAPHICS if sys.platform == "linux" else ():
        try:
            ctypes.CDLL(name)
        except OSError:
            missing.append(name)
    return missing


def _is_served(display: str, root: Path) -> bool:
    """Catch a DISPLAY that is left over, as in a container. One on another host is taken on trust."""
    host, _, number = display.rpartition(":")
    name = f"tmp/.X11-unix/X{number.partition('.')[0]}"
    return bool(host) or (root / name).exists() or f"@/{name}\n" in _text(root / "proc/net/unix") + "\n"


def _connected_screen(root: Path, in_use: str | None) -> Screen | None:
    """Of several, the touchscreen is the one on a ribbon, or else the smallest."""
    screens: list[Screen] = []
    for connector in sorted(root.glob("sys/class/drm/card*-*"), key=_kernels_order):
        card, _, name = connector.name.partition("-")
        usable = os.access(root / "dev/dri" / card, os.R_OK | os.W_OK)
        if usable and _text(connector / "status") == "connected":
            name = " ".join([name, *_text(connector / "modes").split()[:1]])
            number = int(card.removeprefix("card"))
            screens.append(Screen("kmsdrm", name, number, sum(each.card == number for each in screens)))

    def rank(screen: Screen) -> tuple[bool, bool, float]:
        size = re.search(r" (\d+)x(\d+)", screen.name)
        pixels = int(size[1]) * int(size[2]) if size else inf
        return screen.name != in_use, not screen.name.startswith(("DSI", "DPI")), pixels

    return min(screens, key=rank, default=None)


def _kernels_order(connector: Path) -> tuple[int, bool, str]:
    """Before Linux 6.5 there is no number to go by. A Pi's driver then begins with HDMI."""
    return int(_text(connector / "connector_id") or 0), "HDMI" not in connector.name, connector.name


class Backlight:
    """A backlight that the kernel controls, as on the Pi's own displays."""

    def __init__(self, root: Path = Path("/")) -> None:
        self._folders = sorted(root.glob("sys/class/backlight/*"))
        self._awake: dict[Path, int] = {}

    def dim(self) -> bool:
        """Turn the light down, and tell whether that worked. If not, the app has to darken its picture."""
        for folder in set(self._folders) - set(self._awake):
            with suppress(OSError, ValueError):
                now, full = int(_text(folder / "brightness")), int(_text(folder / "max_brightness"))
                (folder / "brightness").write_text(str(min(now, _dimmed(full))))
                self._awake[folder] = now
        return bool(self._awake)

    def wake(self) -> None:
        """Bring back the brightness from before `dim`. Call it at the start too: a crash leaves it dim."""
        for folder in self._folders:
            with suppress(OSError, ValueError):
                now, full = int(_text(folder / "brightness")), int(_text(folder / "max_brightness"))
                if folder in self._awake or now == _dimmed(full):
                    (folder / "brightness").write_text(str(self._awake.pop(folder, full)))


def _dimmed(full: int) -> int:
    return max(1, round(full * _DIMMED))


def _text(path: Path) -> str:
    try:
        return path.read_text(errors="replace").strip()
    except OSError:
        return ""
