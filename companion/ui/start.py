"""Opens Kivy's window. Kivy reads its options while it is imported, so nothing may import it before this."""

from __future__ import annotations

import logging
import os
from typing import TYPE_CHECKING

from companion.errors import BadInput
from companion.settings import Settings, kivy_input
from hardware.screen import missing_graphics

if TYPE_CHECKING:
    from companion.ui.window import Touchscreen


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
    logging.getLogger("kivy").addFilter(lambda record: record.levelno >= logging.ERROR)
    from kivy.config import Config

    graphics = {
        "width": size[0],
        "height": size[1],
        "minimum_width": 240,
        "minimum_height": 240,
        "fullscreen": "auto" if fullscreen else "0",
        "show_cursor": int(not fullscreen or "DISPLAY" in os.environ),
        "rotation": settings.rotation if not hidden else 0,
        "multisamples": 0,  # the sprites are smooth already, and this halves a frame's time
        "maxfps": 0,  # our loop does its own waiting
    }
    for key, value in graphics.items():
        Config.set("graphics", key, str(value))
    Config.set("kivy", "exit_on_escape", "0")
    Config.remove_section("input")
    Config.add_section("input")
    for key, provider in ({} if hidden else kivy_input(settings)).items():
        Config.set("input", key, provider)
    try:
        from companion.ui.window import Touchscreen

        return Touchscreen()
    except SystemExit as error:  # Kivy's way of saying that it got no window
        raise BadInput(
            "the window could not be opened; `clever-companion doctor` checks the display"
        ) from error
