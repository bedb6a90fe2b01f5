"""Typing a name or a password, on keys of our own: the Pi has no keyboard."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from companion.i18n import _, language
from companion.scene import fonts, theme
from companion.scene.canvas import Canvas
from companion.scene.controls import button, heading
from companion.scene.shapes import Rect
from companion.screens.page import Page

if TYPE_CHECKING:
    from companion.screens.viewer import Viewer

_LETTERS = {"en": ("qwertyuiop", "asdfghjkl'", "zxcvbnm-"), "de": ("qwertzuiopü", "asdfghjklöä", "yxcvbnmß-")}
_SIGNS = ("1234567890.,", "!?@#$%&*()+=", "_/:;\"'[]<>")
_ACCENTS = ("áàâäåæçéèêëí", "îïñóôöøúùüłš", "\\^`{|}~€žč")


class TypingPage(Page):
    """`done` gets the text, unchanged. For a `name`, the first letter is a capital unless told otherwise."""

    def __init__(
        self,
        viewer: Viewer,
        title: str,
        text: str,
        done: Callable[[str], object],
        *,
        limit: int = 63,
        name: bool = False,
        offers: Sequence[str] = (),
    ) -> None:
        super().__init__(viewer)
        self.title, self.text, self.limit = title, text, limit
        self._done, self._name, self._offers = done, name, offers
        self._replacing = name and bool(text)  # the first key replaces a name that was there
        self._capital, self._set = name, 0

    def draw(self, c: Canvas) -> None:
        body = heading(c, self.title, self.viewer.back, cut=True)
        field, body = body.split_top(54, 8)
        ok, field = field.split_right(110, 8)
        button(c, "ok", ok, _("OK"), self.finish, icon="check", look="go", size=18)
        self._field(c, field)
        offers, body = body.split_top(46, 8)
        typed = "" if self._replacing else self.text.casefold()
        fitting = [offer for offer in self._offers if offer.casefold().startswith(typed)]
        for offer, place in zip(fitting, offers.columns(3 if c.upright else 5, 6), strict=False):
            button(c, f"offer:{offer}", place, offer, partial(self._take, offer), cut=True)
        if self.viewer.is_table:
            self._keys(c, body.split_bottom(min(body.h, 290))[0])
        else:  # a phone lays a field of its own over this target, and brings its own keys
            c.tap("field", field, lambda: None, snaps=False, label=self.title)

    def rewrite(self, text: str) -> None:
        """Replace the whole text."""
        self.text = ""
        self.type(text)

    def type(self, text: str) -> None:
        kept = "" if self._replacing else self.text
        self.text = (kept + "".join(letter for letter in text if letter.isprintable()))[: self.limit]
        self._replacing = self._capital = False

    def key(self, name: str) -> None:
        if name == "backspace":
            self.text = "" if self._replacing else self.text[:-1]
            self._replacing, self._capital = False, self._name and not self.text
        elif name == "enter":
            self.finish()
        else:
            super().key(name)

    def finish(self) -> None:
        self.viewer.back()
        self._done(self.text)

    def _take(self, offer: str) -> None:
        self.text = offer
        self.finish()

    def _field(self, c: Canvas, rect: Rect) -> None:
        c.box(rect, theme.LIT, 10)
        inner, shown = rect.inset(14, 0), self.text
        while fonts.width(shown, 22, True) > inner.w - 4:
            shown = shown[1:]
        width = fonts.width(shown, 22, True)
        if self._replacing:
            c.box(Rect(inner.x - 4, inner.cy - 16, width + 8, 32), theme.GO, 5)
        c.text(inner, shown, 22, theme.INK, bold=True)
        c.box(Rect(inner.x + width + 2, inner.cy - 14, 2, 28), theme.INK, 0)

    def _keys(self, c: Canvas, rect: Rect) -> None:
        *rows, last = rect.rows(4, 5)
        for letters, row in zip((_LETTERS[language()], _SIGNS, _ACCENTS)[self._set], rows, strict=True):
            places = row.columns(len(letters) + 2 * (row is rows[-1]), 4)
            if row is rows[-1]:
                flip = partial(setattr, self, "_capital", not self._capital)
                button(
                    c, "shift", places.pop(0), "", flip, icon="shift", look="on" if self._capital else "plain"
                )
                button(c, "erase", places.pop(), "", partial(self.key, "backspace"), icon="erase")
            for letter, place in zip(letters, places, strict=True):
                shown = letter.upper() if self._capital and letter != "ß" else letter
                button(c, f"letter:{letter}", place, shown, partial(self.type, shown), size=20)
        switch, space = last.split_left(last.w * 0.2, 4)
        turn = partial(setattr, self, "_set", (self._set + 1) % 3)
        button(c, "signs", switch, ("123", "àéñ", "abc")[self._set], turn)
        button(c, "space", space, _("Space"), partial(self.type, " "))
