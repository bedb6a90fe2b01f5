"""One screen at the table, the touchscreen or a phone: its pages, its language, and its touches."""

import time
from collections.abc import Callable, Hashable
from functools import partial
from math import hypot

from companion.app import App
from companion.i18n import _, speaking
from companion.scene import theme
from companion.scene.canvas import Act, Canvas
from companion.scene.shapes import Rect, Scene, Target, units_per_pixel
from companion.screens.game.page import GamePage
from companion.screens.home import HomePage
from companion.screens.page import Dialog, Page
from companion.screens.result import ResultPage

DOUBLE_TAP = 0.5  # seconds in which a second tap on the spot of a move is the same tap
_SAME_SPOT = 14
_REPEATABLE = ("undo", "redo")


class Viewer:
    """`seats` are the ones it may move for; None is the touchscreen, which plays for all and runs the box.

    A phone's owner fills in `download` (the record) and `change_seat`, which then appear as buttons.
    """

    def __init__(
        self, app: App, seats: frozenset[int] | None = None, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.app = app
        self.seats = seats
        self.own_language: str | None = None
        self.download: Act | None = None
        self.change_seat: Act | None = None
        self.pages: list[Page] = []
        self.game_page = GamePage(self)
        self._home, self._result = HomePage(self), ResultPage(self)
        self._clock = clock
        self.size = (800.0, 480.0)
        self._touched: str | None = None
        self._touch_stamp: Hashable = None
        self._last_move: tuple[float, Rect, float, float] | None = None
        self._scene: Scene | None = None
        self._drawn_at: object = None

    @property
    def is_table(self) -> bool:
        return self.seats is None

    @property
    def language(self) -> str:
        return self.own_language or self.app.settings.language

    @property
    def page(self) -> Page:
        return self.pages[-1] if self.pages else self._root()

    @property
    def stamp(self) -> tuple[Page, Hashable]:
        """The stamp that a scene drawn now would have."""
        return self.page, self.page.stamp()

    def plays(self, seat: int) -> bool:
        """Tell whether this screen may move for a seat."""
        return self.seats is None or seat in self.seats

    def speak(self, language: str) -> None:
        """Switch the language: the box's on the touchscreen, its own on a phone."""
        if self.is_table:
            self.app.change_setting("language", language)
        else:
            self.own_language = language

    def open(self, page: Page) -> None:
        self.pages.append(page)
        self.changed()

    def back(self) -> None:
        if self.pages:
            self.pages.pop().closed()
            self.changed()

    def close_pages(self) -> None:
        """Go back to the game."""
        while self.pages:
            self.back()

    def changed(self) -> None:
        """Have this screen alone drawn anew."""
        self._drawn_at = None

    def resize(self, width: float, height: float) -> None:
        """Take the screen's size in pixels."""
        scale = units_per_pixel(max(width, 1), max(height, 1))
        self.size = (round(max(width, 1) * scale, 2), round(max(height, 1) * scale, 2))
        self.changed()

    def scene(self) -> Scene:
        """Return what to show. It is the same object until something may have changed."""
        app = self.app
        moment = (app.inbox.revision, app.lookout.pictures if self.is_table else 0)
        if self._scene is None or (moment != self._drawn_at and not app.table.saving):
            with speaking(self.language):
                self._show_notices()
                self._scene, self._drawn_at = self._draw(), moment
        return self._scene

    def touch(self, x: float, y: float) -> None:
        """A finger comes down: preview what is under it."""
        self._handle(partial(self._touch, x, y, self._clock()))

    def slide(self, x: float, y: float) -> None:
        self._handle(partial(self._slide, x, y))

    def lift(self, x: float, y: float) -> None:
        """A finger leaves: do what is under it."""
        self._handle(partial(self._lift, x, y, self._clock()))

    def preview(self, key: str | None) -> None:
        """Show a target as touched, for a phone that finds its targets itself."""
        if key != self._touched:
            self._touched = key
            self.changed()

    def tap(self, key: str, stamp: Hashable) -> None:
        """Do what a target stood for in a scene with this stamp, unless the situation is another by now."""

        def tap(at: float) -> None:
            self.preview(None)
            scene = self.scene()
            if (target := scene.target(key)) and scene.stamp == stamp:
                spot = (target.rect.cx, target.rect.cy)
                if not self._is_double(*spot, at):
                    self._act(target, *spot, at)

        self._handle(partial(tap, self._clock()))

    def key(self, name: str) -> None:
        self._enter(lambda: self.page.key(name))

    def type(self, text: str) -> None:
        self._enter(lambda: self.page.type(text))

    def press(self) -> None:
        """Take a press of the button."""
        self._enter(lambda: self.page.press())

    def _root(self) -> Page:
        timeline = self.app.table.timeline
        return self._home if not timeline else self._result if timeline.game.over else self.game_page

    def _show_notices(self) -> None:
        if self.is_table and self.app.notices:
            text = "\n".join(notice() for notice in self.app.notices[:4])
            del self.app.notices[:4]
            self.open(Dialog(self, _("Please note"), text))

    def _draw(self) -> Scene:
        stack = [self._root(), *self.pages]
        base = max(index for index, page in enumerate(stack) if not page.floats)
        canvas = Canvas(*self.size, self._touched)
        stack[base].draw(canvas)
        if stack[-1].floats:
            canvas.targets.clear()
            canvas.layer(())
            canvas.box(canvas.rect, theme.SHADE, 0)
            stack[-1].draw(canvas)
        return canvas.scene(self.stamp)

    def _handle(self, job: Callable[[], object]) -> None:
        def spoken() -> None:
            with speaking(self.language):
                job()

        self.app.table.when_ready(spoken, quiet=True)

    def _enter(self, job: Callable[[], object]) -> None:
        def enter() -> None:
            self.game_page.message = None
            job()
            self.app.inbox.changed()

        self._handle(enter)

    def _touch(self, x: float, y: float, at: float) -> None:
        self._touch_stamp = None if self._is_double(x, y, at) else self.scene().stamp
        self._slide(x, y)

    def _slide(self, x: float, y: float) -> None:
        scene = self.scene()
        target = scene.target_at(x, y) if scene.stamp == self._touch_stamp else None
        self.preview(target.key if target else None)

    def _lift(self, x: float, y: float, at: float) -> None:
        scene, stamp, self._touch_stamp = self.scene(), self._touch_stamp, None
        self.preview(None)
        if scene.stamp == stamp and (target := scene.target_at(x, y)):
            self._act(target, x, y, at)

    def _is_double(self, x: float, y: float, at: float) -> bool:
        if self._last_move is None:
            return False
        then, rect, last_x, last_y = self._last_move
        return at - then < DOUBLE_TAP and (
            not rect.distance(x, y) or hypot(x - last_x, y - last_y) < _SAME_SPOT
        )

    def _act(self, target: Target, x: float, y: float, at: float) -> None:
        self.game_page.message = None
        target.act()
        self.app.inbox.changed()
        moved = (self.app.table.saving or self.app.throwing.pressed) and target.key not in _REPEATABLE
        self._last_move = (at, target.rect, x, y) if moved else None
