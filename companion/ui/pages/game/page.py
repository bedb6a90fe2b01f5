"""The game's page: its panels put together, and its keys."""

from collections.abc import Hashable

from companion.rules import DICE
from companion.services.live_settings import LiveSettings
from companion.ui.navigation import Navigator, Page
from companion.ui.pages.game import move_panel, overview
from companion.ui.pages.game.banner import Banners, draw_banner
from companion.ui.pages.game.bar import Bar
from companion.ui.pages.game.layout import lay_out
from companion.ui.pages.game.lit_sheet import LitSheet
from companion.ui.pages.game.selection import Selection
from companion.ui.pages.game.throw_panel import ThrowPanel
from companion.ui.pages.game.undo import UndoButtons
from companion.ui.pages.game.view import GameView
from companion.ui.scene.canvas import Canvas


class GamePage(Page):
    """The sheet, with the bar above it and the dice and buttons beside it."""

    def __init__(self, nav: Navigator, view: GameView, banners: Banners, settings: LiveSettings) -> None:
        super().__init__(nav)
        self._view, self._banners = view, banners
        self._undo = UndoButtons(nav, view.table, view.role)
        self._bar = Bar(nav, view, self._undo)
        self._sheet = LitSheet(nav, view)
        self._throw_panel = ThrowPanel(nav, view, settings)

    def draw(self, c: Canvas) -> None:
        view = self._view
        banner = self._banners.most_pressing()
        layout = lay_out(c.rect, len(view.game.players), tip=view.guided, banner=banner is not None)
        previewed = self._sheet.draw(c, layout.sheet)
        if banner:
            draw_banner(self.nav, c, layout.banner, banner)
        overview.draw(self.nav, view, c, layout)
        if view.game.awaited:
            self._throw_panel.draw(c, layout)
        else:
            move_panel.draw(self.nav, view, c, layout)
        c.layer(())
        self._bar.draw(c, layout.bar, previewed)

    def stamp(self) -> Hashable:
        view, offer = self._view, None
        if view.game.awaited:
            status = view.throw.status
            # Typing is its own step each time, and a press waits for whatever is rolling.
            read = status not in ("typing", "waiting", "rolling")
            offer = (status, *view.throw.numbers.items()) if read else (status == "typing",)
        return view.situation(), view.selection, view.hinting, offer

    def key(self, name: str) -> None:
        view = self._view
        if name == "escape":
            view.select(Selection())
            view.throw.close_keys()
        elif name == "undo":
            self._undo.undo(view.looked_at)
        elif name == "redo":
            self._undo.redo()
        elif name == "enter" and view.game.awaited:
            view.throw.press()
        elif name == "enter":
            view.end_turn()
        elif name == "backspace":
            view.throw.erase()

    def type(self, text: str) -> None:
        """Digits give the awaited dice their numbers in order; later they choose one of the six dice."""
        view = self._view
        for letter in text:
            if letter == " ":
                view.throw.press()
            elif letter in "123456" and not view.game.awaited:
                view.choose_die(DICE[int(letter) - 1])
            elif letter in "123456" and view.throws:
                view.throw.open_keys(blank=True)
                if open_dice := [die for die in view.game.awaited if die not in view.throw.numbers]:
                    view.throw.type(open_dice[0], int(letter))
