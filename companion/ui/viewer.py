"""One screen at the table, the touchscreen or a phone: it draws its pages, and hands them their input."""

import time
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from math import inf

from companion.runtime.event_loop import EventLoop, Job
from companion.table.table import NotAllowed
from companion.text.i18n import _, speaking
from companion.ui.announcer import Announcer
from companion.ui.appearance import ScreenAppearance
from companion.ui.gestures import Gestures, Touch
from companion.ui.language import ScreenLanguage
from companion.ui.navigation import Navigator, Page
from companion.ui.pages.game.state.view import GameView
from companion.ui.parts import holds_for, part_of
from companion.ui.scene import theme
from companion.ui.scene.animation import Animations
from companion.ui.scene.canvas import Canvas
from companion.ui.scene.shapes import Rect, Scene, Target, units_per_pixel

_REPEATABLE = ("undo", "redo")
_SMALL_PANEL = (1280, 720)  # the most pixels that a 7" screen has


class Viewer:
    """A screen's scene and input. Kivy's window and a phone's connection each drive one."""

    def __init__(
        self,
        loop: EventLoop,
        nav: Navigator,
        game: GameView,
        language: ScreenLanguage,
        appearance: ScreenAppearance,
        announcer: Announcer,
        clock: Callable[[], float],
    ) -> None:
        self.nav, self.game, self.language, self.role = nav, game, language, game.role
        self.appearance = appearance
        self.size: tuple[float, float] = (800, 480)
        self.large_screen: tuple[float, float] | None = None  # its pixels, if several sheets may fit on it
        game.large_screen = lambda: None if self._large_print else self.large_screen
        # Whoever brings a clock of their own is staging scenes, and wants no half-played ones.
        self.animations = Animations(clock if clock is time.monotonic else None)
        self._loop, self._table, self._announcer, self._clock = loop, game.table, announcer, clock
        self._gestures = Gestures()
        self._touched: tuple[str, ...] = ()  # the keys under fingers, the latest last
        self._scene: Scene | None = None
        self._drawn_from: Hashable = None
        self._page: tuple[Hashable, Scene] | None = None  # the scene below any overlay, and its sources
        self._overlays: dict[str, Callable[[Canvas], object]] = {}

    @property
    def stamp(self) -> tuple[Page, Hashable]:
        """The stamp that a scene drawn now would have."""
        return self.nav.page, self.nav.page.stamp()

    def resize(self, width: float, height: float) -> None:
        """Take the screen's size in pixels."""
        width, height = max(width, 1), max(height, 1)
        scale = units_per_pixel(width, height)
        self.size = (round(width * scale, 2), round(height * scale, 2))
        self.large_screen = (width, height) if width > _SMALL_PANEL[0] or height > _SMALL_PANEL[1] else None

    def scene(self) -> Scene:
        """Return what to show. It is the same object until something may have changed."""
        is_outdated = (self._sources(), self._touched) != self._drawn_from
        if self._scene is None or (is_outdated and not self._table.saving):
            self.catch_up()
            with speaking(self.language.code):
                self._scene, self._drawn_from = self._draw(), (self._sources(), self._touched)
        return self._scene

    def catch_up(self) -> None:
        """Open the messages that are due, and close the outdated ones. Drawing does this by itself."""
        with speaking(self.language.code):
            self._announcer.catch_up()

    def touch(self, x: float, y: float, finger: Hashable = None) -> None:
        """A finger comes down: preview what is under it."""
        touch = Touch(x, y, self._clock(), finger)
        self._in_turn(lambda: self._gestures.begin(self.scene(), touch))
        self._in_turn(partial(self._hover, touch))

    def slide(self, x: float, y: float, finger: Hashable = None) -> None:
        self._in_turn(partial(self._hover, Touch(x, y, self._clock(), finger)))

    def lift(self, x: float, y: float, finger: Hashable = None) -> None:
        """A finger leaves: do what is under it."""
        self._in_turn(partial(self._lift, Touch(x, y, self._clock(), finger)))

    def preview(self, key: str | None) -> None:
        """Show a target as touched, for a phone that finds its targets itself.

        A part's name alone lets go of that part's target, and None of all.
        """
        if key is None:
            self._touched = ()
        else:
            self._show_touched(part_of(key), None if key == part_of(key) else key)

    def tap(self, key: str, stamp: Hashable, spot: tuple[float, float] | None = None) -> None:
        """Do what a target stood for in a scene with this stamp, unless the situation is another by now."""

        def tap(at: float) -> None:
            self._show_touched(part_of(key), None)
            scene = self.scene()
            if (target := scene.target(key)) and holds_for(part_of(key), stamp, scene.stamp):
                touch = Touch(*spot or (target.rect.cx, target.rect.cy), at)
                if not self._gestures.is_double(scene, touch):
                    self._tap(scene, target, touch)

        self._in_turn(partial(tap, self._clock()))

    def key(self, name: str) -> None:
        self._in_turn(partial(self._act, lambda: self.nav.page.key(name)))

    def type(self, text: str) -> None:
        self._in_turn(partial(self._act, lambda: self.nav.page.type(text)))

    def press(self) -> None:
        """Take a press of the button."""

        def press() -> None:
            self.catch_up()
            if self._table.state.proposal:  # a throw would cancel it, and its page says what is awaited
                return
            if self.nav.page.takes_button:
                self.nav.page.press()
                return
            timeline = self._table.timeline
            if timeline and timeline.game.awaited and timeline.game.thrower not in self._table.on_phones:
                self.nav.close_all()  # the throw is this screen's, and its sheet must come into view
            self.game.throw.press()

        self._in_turn(partial(self._act, press))

    @property
    def _large_print(self) -> bool:
        return self.appearance.current.large_print

    def _sources(self) -> Hashable:
        """Phones get no live picture."""
        pictures = self.game.camera.pictures if self.role.is_box else 0
        return (
            self._loop.revision,
            self.nav.revision,
            self.size,
            self.large_screen,
            self.appearance.current,
            pictures,
        )

    def _draw(self) -> Scene:
        """A finger on a target that has an overlay needs only that drawn."""
        pressed = next((key for key in reversed(self._touched) if key not in self._overlays), None)
        if self._page is None or self._page[0] != (self._sources(), pressed):
            scene = self._draw_pages(pressed)
            self._page = (self._sources(), pressed), scene
        scene = self._page[1]
        for overlay in filter(None, map(self._overlays.get, self._touched)):
            overlay(canvas := Canvas(scene.width, scene.height, large_print=self._large_print))
            scene = replace(scene, layers=(*scene.layers, canvas.shapes()))
        return scene

    def _draw_pages(self, pressed: str | None) -> Scene:
        stack = [self.nav.root(), *self.nav.pages]
        self.animations.due = inf
        canvas = Canvas(*self.size, pressed, self.animations, large_print=self._large_print)
        next(page for page in reversed(stack) if not page.floats).draw(canvas)
        if stack[-1].floats:
            canvas.targets.clear()
            canvas.overlays.clear()
            canvas.layer()
            canvas.box(canvas.rect, theme.SHADE, 0)
            if canvas.rect.w == self.size[0]:  # the page below may have been longer
                canvas.rect = Rect(0, 0, *self.size)
            stack[-1].draw(canvas)
        self._overlays = canvas.overlays
        self._loop.changes_at(self.animations.due)
        return canvas.scene(self.stamp, self.nav.page)

    def _in_turn(self, job: Job) -> None:
        """Input waits for a change that is being saved, and so meets the situation that follows from it."""

        def spoken() -> None:
            with speaking(self.language.code):
                job()

        self._loop.inputs += 1
        self._table.when_saved(spoken, quiet=True)

    def _show_touched(self, part: str, key: str | None) -> None:
        if key not in self._touched:
            others = tuple(other for other in self._touched if part_of(other) != part)
            self._touched = (*others, key) if key else others

    def _hover(self, touch: Touch) -> None:
        if (part := self._gestures.part(touch)) is not None:
            target = self._gestures.target(self.scene(), touch)
            self._show_touched(part, target.key if target else None)

    def _lift(self, touch: Touch) -> None:
        if (part := self._gestures.part(touch)) is not None:
            scene = self.scene()
            target = self._gestures.end(scene, touch)
            self._show_touched(part, None)
            if target:
                self._tap(scene, target, touch)

    def _tap(self, scene: Scene, target: Target, touch: Touch) -> None:
        self._act(target.act)
        moved = self._table.saving or self.game.throw.pressed
        self._gestures.tapped(scene, target, touch, moved=moved and target.key not in _REPEATABLE)

    def _act(self, act: Job) -> None:
        self.game.message = None
        try:
            act()
        except NotAllowed:
            self.nav.close_all()
            self.game.say(_("The game moved on before that tap. Look again."))
        self._loop.changed()
