"""What Kivy's window leaves undone with SDL: touches on KMS, the desktop's size, and the state of vsync."""

import ctypes
import sys
from typing import Any

from kivy.core.window import Window, _window_sdl2
from kivy.core.window.window_sdl2 import SDL2MotionEventProvider
from kivy.graphics.opengl import GL_RENDERER, glGetString


class _FingerRelay:
    """Kivy's handle on SDL's window, which also hands each finger's events to Kivy's provider for them."""

    def __init__(self, handle: Any) -> None:
        self._handle = handle

    def __getattr__(self, name: str) -> Any:
        return getattr(self._handle, name)

    def poll(self) -> Any:
        event = self._handle.poll()
        if event and event[0].startswith("finger"):
            SDL2MotionEventProvider.q.appendleft(event)
        return event


def take_fingers() -> None:
    """Take touches from SDL, which also finds a panel that appears late.

    Kivy does so only on phones, and elsewhere waits for clicks, which SDL makes of no touch on KMS.
    Under a desktop the clicks do come, and each touch would count twice.
    """
    Window._win = _FingerRelay(Window._win)


def describe_window() -> str:
    """Say how the window is drawn, for the log."""
    (width, height), renderer = Window.system_size, glGetString(GL_RENDERER).decode(errors="replace")
    return f"{width}x{height} by {renderer}, vsync {'on' if _library().SDL_GL_GetSwapInterval() else 'off'}"


def fit_on_desktop() -> None:
    """Shrink a window that is larger than the desktop."""
    bounds = (ctypes.c_int * 4)()
    if _library().SDL_GetDisplayUsableBounds(0, bounds):
        return
    (left, top, most_width, most_height), (width, height) = bounds, Window.system_size
    if width > most_width or height > most_height:
        width, height = min(width, most_width), min(height, most_height)
        Window._win.resize_window(width, height)
        Window.system_size = [width, height]
        Window.left, Window.top = left + (most_width - width) // 2, top + (most_height - height) // 2


def _library() -> ctypes.CDLL:
    """A module that is linked with SDL finds its functions, whatever name the wheel gave the library."""
    return ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else _window_sdl2.__file__)
