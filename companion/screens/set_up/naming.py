"""Naming the dice by touch, for a set whose colours are not the game's."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from companion.i18n import _
from companion.scene import art, theme
from companion.scene.canvas import Canvas
from companion.scene.controls import button, heading, plate
from companion.screens.page import Page
from companion.screens.set_up.judging import Verdict
from companion.table import words
from vision.reading import COLOURS

if TYPE_CHECKING:
    from companion.screens.viewer import Viewer
    from vision.profile import Profile


class NamingPage(Page):
    """Asks for one colour after another. `named` counts those that are settled; `done` gets the profile."""

    def __init__(
        self, viewer: Viewer, six: Verdict, profile: Profile, done: Callable[[Profile], object]
    ) -> None:
        from vision.drawing import crop

        super().__init__(viewer)
        dice = (
            sorted((die for die in six.reading.dice if die.colour), key=lambda d: d.x) if six.reading else []
        )
        self._crops = [crop(six.picture, die, 160) for die in dice]
        self.names = [die.colour or "" for die in dice]
        self.named = 0
        self._profile, self._done = profile, done

    def draw(self, c: Canvas) -> None:
        body = heading(c, _("Name the colours"), self.viewer.back)
        ask, body = body.split_top(60 if c.upright else 44, 6)
        sign, ask = ask.split_left(40, 10)
        if self.named < len(COLOURS):
            wanted = COLOURS[self.named]
            art.die(c, sign.cx, sign.cy, 38, wanted, None)
            text = _("Tap the die that stands for {colour}.").format(colour=words.colour_name(wanted))
        else:
            c.icon(sign.cx, sign.cy, "check", 30, theme.GO)
            text = _("Every die has its name.")
        c.paragraph(ask, text, 21, bold=True, middle=True)
        row, body = body.split_bottom(52, 8)
        places = body.grid(2, 3, 8) if c.upright else body.grid(3, 2, 8)
        for index, (name, pixels, place) in enumerate(zip(self.names, self._crops, places, strict=False)):
            settled = name in COLOURS[: self.named]
            plate(c, f"die:{index}", place, None if settled else partial(self._name, index))
            inner = place.inset(8)
            label, view = inner.split_bottom(26, 4) if c.upright else inner.split_right(inner.w * 0.46, 6)
            c.picture(view, pixels)
            sign, label = label.split_left(20, 4)
            c.icon(
                sign.cx,
                sign.cy,
                name if settled else "question",
                18,
                theme.COLOURS[name] if settled else theme.MUTED,
            )
            c.text(label, words.colour_name(name) if settled else "", 17, bold=True)
        again, on = row.columns(2, 8)
        button(
            c, "again", again, _("Start again"), partial(setattr, self, "named", 0) if self.named else None
        )
        button(
            c, "next", on, _("Next"), self.press if self.named == len(COLOURS) else None, look="go", size=20
        )

    def press(self) -> None:
        if self.named == len(COLOURS):
            self.viewer.back()
            self._done(self._profile)

    def _name(self, index: int) -> None:
        from vision.calibration import rename

        old, new = self.names[index], COLOURS[self.named]
        self._profile = rename(self._profile, old, new)
        self.names = [{old: new, new: old}.get(name, name) for name in self.names]
        self.named += 1
        if self.named == len(COLOURS) - 1:  # only one die is left for the last name
            self.named += 1
