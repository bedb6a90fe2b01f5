"""The first screen, while no game is on the table."""

from companion.i18n import _
from companion.rules import DICE
from companion.scene import art, theme
from companion.scene.canvas import Canvas
from companion.scene.controls import button
from companion.screens import menu
from companion.screens.new_game import NewGamePage
from companion.screens.page import Page


class HomePage(Page):
    def draw(self, c: Canvas) -> None:
        viewer = self.viewer
        room = c.rect.centred(min(560, c.rect.w - 32), 430)
        fox, room = room.split_top(96)
        art.fox(c, fox.cx, fox.cy, 88)
        title, room = room.split_top(50)
        c.text(title, _("Clever Cubed companion"), 34, bold=True, align="centre")
        line, room = room.split_top(26, 10)
        c.text(
            line, _("Your dice, your table, and a sheet that does the sums."), 17, theme.MUTED, align="centre"
        )
        dice, room = room.split_top(62, 20)
        for number, (die, place) in enumerate(zip(DICE, dice.centred(360, 62).columns(6), strict=True), 1):
            art.die(c, place.cx, place.cy, 46, die, number)
        start, room = room.split_top(64, 12)
        if viewer.seats != frozenset():
            button(
                c,
                "new-game",
                start.centred(min(start.w, 380), 64),
                _("New game"),
                self.press,
                icon="play",
                look="go",
                size=22,
            )
        entries = [
            entry for entry in menu.entries(viewer) if entry.key in ("rules", "set-up", "language", "seat")
        ]
        entries.append(menu.Entry("menu", _("More"), "menu", lambda: viewer.open(menu.MenuPage(viewer))))
        menu.draw_tiles(c, room.split_top(76)[0], entries, len(entries))

    def press(self) -> None:
        if self.viewer.seats != frozenset():
            self.viewer.open(NewGamePage(self.viewer))

    def key(self, name: str) -> None:
        if name == "enter":
            self.press()
