"""What every page is, and the two kinds of dialog."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from companion.i18n import _
from companion.scene import fonts, theme
from companion.scene.canvas import LEADING, Act, Canvas
from companion.scene.controls import Look, button
from companion.scene.shapes import Rect

if TYPE_CHECKING:
    from companion.screens.viewer import Viewer


class Page:
    """A page draws itself anew after every change. All its methods run in its viewer's language."""

    floats = False  # whether the page below shows through

    def __init__(self, viewer: Viewer) -> None:
        self.viewer = viewer
        self.app = viewer.app

    def draw(self, c: Canvas) -> None:
        raise NotImplementedError

    def stamp(self) -> Hashable:
        """Return what gives the targets their meaning. A touch that began under another stamp is dropped."""
        return None

    def key(self, name: str) -> None:
        """Take a key: "escape", "enter", "backspace", "left", "right", "undo" or "redo"."""
        if name == "escape":
            self.viewer.back()

    def type(self, text: str) -> None:
        """Take typed text."""

    def press(self) -> None:
        """Take a press of the button. It confirms a throw even while someone is reading another page."""
        table = self.app.table
        if table.timeline and not table.timeline.game.over:
            game = table.timeline.game
            if game.awaited and (game.active or 1) not in table.on_phones:
                self.viewer.close_pages()
            self.viewer.game_page.press()

    def closed(self) -> None:
        """Let go of whatever the page has started."""


class Dialog(Page):
    """A card with a title, a text and buttons. Each button closes it first."""

    floats = True

    def __init__(self, viewer: Viewer, title: str, text: str, *answers: tuple[str, Act | None]) -> None:
        super().__init__(viewer)
        self.title, self.text = title, text
        self.answers = answers or ((_("OK"), None),)

    def draw(self, c: Canvas) -> None:
        width = min(600, c.rect.w - 24)
        needed = len(fonts.wrap(self.text, width - 40, 17)) * 17 * LEADING
        body = card(c, width, needed + 150, self.viewer.back)
        title, body = body.split_top(34, 6)
        row, body = body.split_bottom(50, 14)
        c.text(title, self.title, 22, bold=True, cut=True)
        c.paragraph(body, self.text, 17)
        answer_row(c, row, [(label, partial(self._answer, act)) for label, act in self.answers])

    def key(self, name: str) -> None:
        if name == "enter":
            self._answer(self.answers[-1][1])
        else:
            super().key(name)

    def _answer(self, act: Act | None) -> None:
        self.viewer.back()
        if act:
            act()


def card(c: Canvas, width: float, height: float, dismiss: Act) -> Rect:
    """Draw a floating page's card, and return the room in it. A touch beside it dismisses it."""
    rect = c.rect.centred(width, min(height, c.rect.h - 16))
    c.tap("beside", c.rect, dismiss, snaps=False)
    c.tap("card", rect, lambda: None, snaps=False)
    c.box(rect, theme.CARD, 16)
    c.box(rect, theme.EDGE, 16, 1)
    return rect.inset(20, 18)


def answer_row(c: Canvas, row: Rect, answers: Sequence[tuple[str, Callable[[], object] | None]]) -> None:
    """Draw a row of buttons, of which the last goes on."""
    for index, (place, (label, act)) in enumerate(zip(row.columns(len(answers), 10), answers, strict=True)):
        look: Look = "go" if index == len(answers) - 1 else "plain"
        button(c, f"answer:{index}", place, label, act, look=look)
