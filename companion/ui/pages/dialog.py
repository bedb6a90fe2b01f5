"""A question or a message that floats above a page."""

from functools import partial

from companion.text.i18n import _
from companion.ui.navigation import Navigator, Page
from companion.ui.scene import fonts
from companion.ui.scene.canvas import LEADING, Act, Canvas
from companion.ui.scene.scale import Font, Gap
from companion.ui.widgets.controls import Look, button, card


class Dialog(Page):
    """A card with a title, a text and buttons, of which the last goes on. Each closes the card first."""

    floats = True

    def __init__(self, nav: Navigator, title: str, text: str, *answers: tuple[str, Act | None]) -> None:
        super().__init__(nav)
        self.title, self.text = title, text
        self.answers = answers or ((_("OK"), None),)

    def draw(self, c: Canvas) -> None:
        width = min(600, c.rect.w - 24)
        needed = len(fonts.wrap(self.text, width - 40, Font.LEAD)) * Font.LEAD * LEADING
        body = card(c, width, needed + 150, self.nav.back)
        title, body = body.split_top(34, Gap.SNUG)
        row, body = body.split_bottom(50, Gap.WIDE)
        c.text(title, self.title, Font.TITLE, bold=True, cut=True)
        c.paragraph(body, self.text, Font.LEAD)
        for index, place in enumerate(row.columns(len(self.answers), Gap.NORMAL)):
            label, act = self.answers[index]
            look: Look = "go" if index == len(self.answers) - 1 else "plain"
            button(c, f"answer:{index}", place, label, partial(self._answer, act), look=look)

    def key(self, name: str) -> None:
        if name == "enter":
            self._answer(self.answers[-1][1])
        else:
            super().key(name)

    def _answer(self, act: Act | None) -> None:
        self.nav.back()
        if act:
            act()
