"""The first start: language, which way is up, the button, and the camera. Each step can be skipped."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from companion import devices
from companion.i18n import LANGUAGES, _
from companion.scene import art, theme
from companion.scene.canvas import Act, Canvas
from companion.scene.controls import button, plate
from companion.scene.shapes import Rect
from companion.screens.menu import opener
from companion.screens.page import Page

if TYPE_CHECKING:
    from companion.screens.viewer import Viewer

STEPS = ("language", "up", "button", "camera")
_BAR, _ARROW = 56, 72  # the heights of the buttons at the bottom, and of an arrow


class WelcomePage(Page):
    """The steps of the first start. `pressed` tells whether the button has been heard."""

    def __init__(self, viewer: Viewer) -> None:
        super().__init__(viewer)
        self.step = STEPS[0]
        self.pressed = False

    def draw(self, c: Canvas) -> None:
        bar, body = c.rect.inset(12).split_bottom(_BAR, 12)
        draw = {"language": self._language, "up": self._up, "button": self._button, "camera": self._camera}
        draw[self.step](c, body)
        self._bar(c, bar)

    def stamp(self) -> object:
        return self.step, self.app.settings.rotation

    def press(self) -> None:
        if self.step == "button" and not self.pressed:
            self.pressed = True
        elif self.step == "camera":
            self._set_up_camera()
        else:
            self._go_on()

    def type(self, text: str) -> None:
        if text == " ":
            self.press()

    def key(self, name: str) -> None:
        if name == "enter":
            self._go_on()
        else:
            super().key(name)

    def closed(self) -> None:
        self.app.store_settings()  # even if nothing was chosen, so that the next start is not the first

    def _go_on(self) -> None:
        if self.step == STEPS[-1]:
            self.viewer.back()
        else:
            self.step = STEPS[STEPS.index(self.step) + 1]

    def _bar(self, c: Canvas, rect: Rect) -> None:
        now, width = STEPS.index(self.step), 130 if c.upright else 190
        back, on = rect.split_left(width)[0], rect.split_right(width)[0]
        if now:
            button(c, "back", back, _("Back"), partial(setattr, self, "step", STEPS[now - 1]), size=18)
        for index, place in enumerate(rect.centred(96, rect.h).columns(len(STEPS))):
            c.disc(place.cx, place.cy, 12, theme.LIT if index == now else theme.EDGE)
        if self.step == "up" or (self.step == "button" and self.pressed):
            button(c, "next", on, _("Next"), self._go_on, look="go", size=20)
        else:
            button(c, "next", on, _("Skip this"), self._go_on, size=18)

    def _language(self, c: Canvas, rect: Rect) -> None:
        sign, row = _message(c, rect, _("Welcome!"), _("Choose your language."))
        art.fox(c, sign.cx, sign.cy, 88)
        for (code, name), place in zip(LANGUAGES.items(), row.columns(len(LANGUAGES), 12), strict=True):
            button(c, f"language:{code}", place, name, partial(self._speak, code), icon="globe", size=22)

    def _speak(self, language: str) -> None:
        self.viewer.speak(language)
        self._go_on()

    def _up(self, c: Canvas, rect: Rect) -> None:
        wide, tall = rect.centred(160, rect.h), rect.centred(rect.w, 160)
        # Kivy turns the picture anticlockwise.
        arrows = {
            "up": (0, wide.split_top(_ARROW)[0]),
            "left": (90, tall.split_left(_ARROW)[0]),
            "down": (180, wide.split_bottom(_ARROW)[0]),
            "right": (270, tall.split_right(_ARROW)[0]),
        }
        for way, (angle, place) in arrows.items():
            ink = plate(c, f"arrow:{way}", place, self._turn(angle))
            c.icon(place.cx, place.cy, f"arrow-{way}", 40, ink)
        middle = rect.centred(min(rect.w - 2 * _ARROW - 16, 560), 220 if c.upright else 190)
        sign, middle = middle.split_top(72, 6)
        art.fox(c, sign.cx, sign.cy, 68)
        title, text = middle.split_top(40, 4)
        c.paragraph(title, _("Which way is up?"), 26, bold=True, align="centre", middle=True)
        c.paragraph(
            text,
            _("If the fox is not upright, tap the arrow that points up."),
            19,
            theme.MUTED,
            align="centre",
        )

    def _turn(self, angle: int) -> Act:
        if not angle:
            return self._go_on
        return partial(self.app.change_setting, "rotation", (self.app.settings.rotation + angle) % 360)

    def _button(self, c: Canvas, rect: Rect) -> None:
        pins, icon, colour = self.app.pins, "", theme.FOX
        title = _("Press the button by the tray")
        if self.pressed:
            title, text = _("That works!"), _("In a game, such a press confirms each throw.")
            icon, colour = "check", theme.GO
        elif pins and pins.faults:
            text = f"{devices.what_is_wrong(pins.faults[0])} {devices.what_to_do(pins.faults[0])}"
            icon, colour = "warning", theme.WARN
        elif pins and pins.button:
            text = _("It confirms each throw. If nothing happens, check its wires at GPIO {pin} and ground.")
            text = text.format(pin=self.app.settings.button_pin)
        else:
            text = _("It confirms each throw. On this computer, the space bar is the button.")
        sign = _message(c, rect.split_top(70)[1], title, text)[0]
        if icon:
            c.disc(sign.cx, sign.cy, 88, colour)
            c.icon(sign.cx, sign.cy, icon, 46, theme.INK)
        else:  # seen from the side, so that nobody takes it for one on the screen
            c.icon(sign.cx, sign.y + 16, "arrow-down", 30, theme.MUTED)
            c.box(Rect(sign.cx - 36, sign.y + 42, 72, 44), colour, 16)
            c.box(Rect(sign.cx - 54, sign.y + 68, 108, 24), theme.EDGE, 6)

    def _camera(self, c: Canvas, rect: Rect) -> None:
        text = _("Have the tray and the six dice at hand. Without a camera, you type your dice.")
        sign, row = _message(c, rect, _("Let the camera read your dice"), text)
        c.disc(sign.cx, sign.cy, 88, theme.RAISED)
        c.icon(sign.cx, sign.cy, "camera", 46)
        place = row.centred(min(row.w, 380), row.h)
        button(c, "set-up", place, _("Set up camera"), self._set_up_camera, look="go", size=22)

    def _set_up_camera(self) -> None:
        self.viewer.back()
        opener(self.viewer, "set_up", "SetUpPage")()


def _message(c: Canvas, rect: Rect, title: str, text: str) -> tuple[Rect, Rect]:
    """Draw a title and a text, and return the room for a sign above them and for buttons below."""
    lines = 1.6 if c.upright else 1
    sign, rest = rect.centred(min(rect.w - 8, 600), 230 + 110 * lines).split_top(96, 12)
    head, rest = rest.split_top(48 * lines, 4)
    c.paragraph(head, title, 30, bold=True, align="centre", middle=True)
    row, rest = rest.split_bottom(_ARROW, 8)
    c.paragraph(rest, text, 19, theme.MUTED, align="centre")
    return sign, row
