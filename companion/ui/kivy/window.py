"""The window, its one widget, and the loop that runs the app."""

import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from kivy.base import EventLoop as KivyLoop
from kivy.base import runTouchApp
from kivy.core.window import Window
from kivy.graphics.opengl import GL_RGBA, GL_UNSIGNED_BYTE, glFinish, glReadPixels
from kivy.uix.widget import Widget
from PIL import Image

from companion.runtime.event_loop import EventLoop
from companion.services.live_settings import LiveSettings
from companion.ui.kivy.dimmer import Dimmer
from companion.ui.kivy.painter import Painter
from companion.ui.scene import theme
from companion.ui.scene.shapes import Box, Rect
from companion.ui.viewer import Viewer

# How often the window is asked for touches. Anything posted to the event loop wakes the loop at once.
POLL = 1 / 60
# Asking is most of an idle screen's cost. A tap acts when the finger leaves, and by then the pace is back.
_IDLE_POLL, _IDLE_AFTER = 1 / 30, 1.0
_TICK = 0.1  # with nothing to draw, Kivy's own clock is needed only to follow a resized window
# On KMS, SDL builds its surface anew at the first swap, and loses that frame. The second is sure to be on
# the screen once the third has been swapped.
_FIRST_FRAMES = 3
_KEYS = {27: "escape", 13: "enter", 271: "enter", 8: "backspace", 276: "left", 275: "right"}
_SHORTCUTS = {ord("z"): "undo", ord("y"): "redo"}
_SPACE = 32


class Touchscreen(Widget):  # type: ignore[misc]
    """The window's one widget, which shows a viewer. `frames` counts its drawings."""

    def __init__(self, *, hidden: bool) -> None:
        super().__init__()
        self._hidden = hidden
        self.frames = 0
        self.dimmer = Dimmer(None)
        self.viewer: Viewer  # these three come with `show`
        self._loop: EventLoop
        self._settings: LiveSettings
        self._painter = Painter()
        self._fingers: set[int] = set()
        self._spaces = 0
        self._ticked = 0.0
        self.deaf = False  # to everything but the demo's own hand
        self._sized: tuple[int, int] | None = None
        self.canvas.add(self._painter.context)
        Window.set_title("Clever Cubed")
        Window.clearcolor = theme.channels(theme.TABLE)
        Window.bind(on_key_down=self._key_down, on_key_up=self._key_up, on_textinput=self._text)
        Window.bind(on_request_close=self._close, on_flip=self._end_frame)
        runTouchApp(self, embedded=True)

    def show(
        self, viewer: Viewer, loop: EventLoop, settings: LiveSettings, dimmer: Dimmer | None = None
    ) -> None:
        """Show a viewer, and return once its picture is on the screen."""
        self.viewer, self._loop, self._settings = viewer, loop, settings
        self._sized, self.dimmer = None, dimmer or Dimmer(None)
        viewer.game.table.listeners.append(lambda onward: self.dimmer.wake())
        for _frame in range(_FIRST_FRAMES):
            Window.canvas.ask_update()
            self.step()

    def run(self) -> None:
        while self._loop.running and not KivyLoop.quit:
            self.step(self.poll)

    @property
    def poll(self) -> float:
        """The seconds until the window should next be asked for touches."""
        return _IDLE_POLL if not self._fingers and self.dimmer.idle > _IDLE_AFTER else POLL

    def step(self, wait: float = 0) -> None:
        """Take input, do the app's work, and draw if anything looks different."""
        self._loop.step(wait)
        Window.mainloop()
        KivyLoop.dispatch_input()
        self.dimmer.check(self._settings.current.dim_after_minutes)
        self._loop.guarded(self.refresh)
        if wait and not (self._fingers or Window.canvas.needs_redraw):
            self._painter.prepare()
        if Window.canvas.needs_redraw or time.monotonic() - self._ticked > _TICK:
            self._ticked = time.monotonic()
            KivyLoop.idle()
        self._painter.tidy()

    def press(self) -> None:
        """Take a press of the button."""
        self.dimmer.wake()
        self.viewer.press()

    def refresh(self) -> None:
        """Bring the canvas up to date, without drawing it."""
        if not self._hidden and Window.rotation != self._settings.current.rotation:
            Window.rotation = self._settings.current.rotation
            Window.update_viewport()
        size = (int(Window.width), int(Window.height))
        if min(size) < 1:
            return
        if size != self._sized:
            self._sized = size
            self.viewer.resize(*size)
        try:
            scene = self.viewer.appearance.themed(self.viewer.scene())
            if self.dimmer.veiled:
                veil = Box(Rect(0, 0, scene.width, scene.height), "#000000cc")
                scene = replace(scene, layers=(*scene.layers, (veil,)))
            self._painter.paint(scene, *size)
        except Exception:
            self.viewer.nav.close_all()  # a page that can't be drawn must not trap the player
            raise

    def screenshot(self, path: Path) -> None:
        self.picture().save(path, "PNG")

    def picture(self) -> Image.Image:
        """Return what the window shows."""
        self.refresh()
        Window.dispatch("on_draw")
        width, height = Window.size if Window.rotation in (0, 180) else Window.size[::-1]
        pixels = glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE)
        return Image.frombytes("RGBA", (width, height), pixels, "raw", "RGBA", 0, -1).convert("RGB")

    def on_touch_down(self, touch: Any) -> bool:
        if self.deaf and touch.device != "hand":
            return True
        if not self.dimmer.wake() and not getattr(touch, "is_mouse_scrolling", False):
            self._fingers.add(touch.uid)
            self.viewer.touch(*self._in_scene(touch), touch.uid)
        return True

    def on_touch_move(self, touch: Any) -> bool:
        if touch.uid in self._fingers:
            self.viewer.slide(*self._in_scene(touch), touch.uid)
        return True

    def on_touch_up(self, touch: Any) -> bool:
        if touch.uid in self._fingers:
            self._fingers.remove(touch.uid)
            self.viewer.lift(*self._in_scene(touch), touch.uid)
        return True

    def _in_scene(self, touch: Any) -> tuple[float, float]:
        scale = self.viewer.scene().width / Window.width
        return touch.x * scale, (Window.height - touch.y) * scale

    def _key_down(self, window: Any, key: int, scancode: int, letter: str | None, held: list[str]) -> bool:
        self.dimmer.wake()
        self._spaces += key == _SPACE
        name = _SHORTCUTS.get(key) if {"ctrl", "meta"} & set(held) else _KEYS.get(key)
        if name and not self.deaf:
            self.viewer.key(name)
        return bool(name)

    def _key_up(self, window: Any, key: int, *rest: object) -> None:
        if key == _SPACE:
            self._spaces = 0

    def _text(self, window: Any, text: str) -> None:
        if not self.deaf and (text != " " or self._spaces <= 1):  # a held space bar is one press
            self.viewer.type(text)

    def _close(self, *arguments: object, **options: object) -> bool:
        self._loop.stop()
        return True

    def _end_frame(self, window: Any) -> None:
        self.frames += 1
        if self._hidden:
            glFinish()  # no screen takes the frames, so Mesa would queue them, and keep their memory
