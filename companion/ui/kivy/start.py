"""Opens Kivy's window. Kivy reads its options while it is imported, so nothing may import it before this."""

from __future__ import annotations

import logging
import os
import sys
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from companion.runtime.errors import BadInput
from companion.settings import Settings, kivy_input
from hardware.screen import find_screen, missing_graphics, take

if TYPE_CHECKING:
    from companion.ui.kivy.window import Touchscreen

_log = logging.getLogger(__name__)


def open_window(
    settings: Settings, size: tuple[int, int] = (800, 480), *, fullscreen: bool = False, hidden: bool = False
) -> Touchscreen:
    """Return the window, of which a process has one. A `hidden` one is drawn off-screen."""
    if missing := missing_graphics():
        raise BadInput(
            f"drawing needs the system's {' and '.join(missing)}; "
            "on Debian or Ubuntu: sudo apt install libgl1 libegl1 libgl1-mesa-dri"
        )
    # Otherwise Kivy takes over the command line, the log and standard error, and writes to ~/.kivy.
    os.environ.update(KIVY_NO_ARGS="1", KIVY_NO_CONFIG="1", KIVY_NO_FILELOG="1", KIVY_LOG_MODE="PYTHON")
    os.environ.update(KIVY_WINDOW="sdl2", KIVY_IMAGE="sdl2")
    if hidden:
        os.environ["SDL_VIDEODRIVER"] = "offscreen"
    screen = find_screen()
    on_kms = screen is not None and screen.driver == "kmsdrm"  # with no desktop, there are no windows either
    if on_kms:
        os.environ["SDL_TOUCH_MOUSE_EVENTS"] = "0"  # should SDL ever make clicks of touches there
    logging.getLogger("kivy").addFilter(lambda record: record.levelno >= logging.ERROR)
    from kivy.config import Config

    graphics = {
        "width": size[0],
        "height": size[1],
        "minimum_width": 240,
        "minimum_height": 240,
        "fullscreen": "auto" if fullscreen or on_kms else "0",
        "show_cursor": int(not on_kms),
        "rotation": settings.rotation if not hidden else 0,
        "multisamples": 0,  # the sprites are smooth already, and this halves a frame's time
        "maxfps": 0,  # our loop does its own waiting
        "vsync": int(not hidden),  # without it SDL flips in mid-picture, which garbles the Pi's own display
    }
    if screen and on_kms:
        graphics |= take(screen)
    for key, value in graphics.items():
        Config.set("graphics", key, str(value))
    Config.set("kivy", "exit_on_escape", "0")
    Config.set("kivy", "window_icon", str(Path(__file__).with_name("icon.png")))
    Config.remove_section("input")
    Config.add_section("input")
    for key, provider in ({} if hidden else kivy_input(settings)).items():
        Config.set("input", key, provider)
    _import_language_lightly()
    try:
        from companion.ui.kivy.window import Touchscreen

        window = Touchscreen(hidden=hidden)
    except SystemExit as error:  # Kivy's way of saying that it got no window
        raise BadInput(
            "the window could not be opened; `clever-companion doctor` checks the display"
        ) from error
    from companion.ui.kivy import sdl

    if settings.touch != "mtdev" and sys.platform != "darwin":  # a Mac's fingers are on its trackpad
        sdl.take_fingers(first_clicks=not on_kms)
    if not (hidden or fullscreen or on_kms):
        sdl.fit_on_desktop()
    if screen:
        _log.info("screen: %s (%s), drawn at %s", screen.name, screen.driver, sdl.describe_window())
    return window


def _import_language_lightly() -> None:
    """Kivy would parse all its widgets' styles, load asyncio in vain, and start a program to find libc."""
    import kivy

    own, kivy.kivy_data_dir = kivy.kivy_data_dir, str(Path(__file__).with_name("no_style"))
    stand_in: Any = SimpleNamespace(wait_for=None, find_library=lambda name: None)  # None is this process
    spared = [name for name in ("asyncio", "ctypes.util") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(spared, stand_in))
    try:
        import kivy.lang
    finally:
        kivy.kivy_data_dir = own
        for name in spared:
            del sys.modules[name]
