"""The set-up's five steps: the picture, one instruction, how it is going, and one button to go on."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from companion import troubles
from companion.i18n import N_, _
from companion.rules import DICE
from companion.scene import art, theme
from companion.scene.canvas import Act, Canvas
from companion.scene.controls import Look, button, tile
from companion.scene.shapes import Rect
from companion.screens import camera_view, lists
from companion.screens.page import Page
from companion.screens.set_up import no_camera
from companion.screens.set_up.judging import STEPS
from companion.screens.set_up.naming import NamingPage
from companion.screens.set_up.progress import Progress
from companion.screens.settings import SIDE_NAMES
from vision.reading import Aim

if TYPE_CHECKING:
    from companion.screens.viewer import Viewer
    from vision.profile import Profile

# Each step's title, its instruction, and what is said when all is well.
_TEXTS = {
    "aim": (
        N_("Aim the camera"),
        N_("Put the six dice in the tray. Point the camera straight down, so that it sees the whole tray."),
        N_("That looks good. Keep the camera there."),
    ),
    "empty": (
        N_("Empty the tray"),
        N_("Take all the dice out, and your hands away."),
        N_("The tray is empty."),
    ),
    "dice": (
        N_("Show the six dice"),
        N_("Lay all six dice in the tray, well apart."),
        N_("All six are in sight. Are their colours right?"),
    ),
    "side": (
        N_("Where is the platter?"),
        N_("Tap the side of the picture where your silver platter lies."),
        N_("Not sure? Wave your hand there and watch the picture."),
    ),
    "try": (
        N_("Try a throw"),
        N_("Throw all six dice into the tray."),
        N_("Do your dice show the same? Then you are done."),
    ),
}
_ASPECTS = (
    (N_("Light"), {Aim.TOO_DARK, Aim.TOO_BRIGHT, Aim.BURNT_OUT, Aim.FLICKER}),
    (N_("Size"), {Aim.TOO_FAR, Aim.TOO_NEAR}),
    (N_("Focus"), {Aim.OUT_OF_FOCUS}),
    (N_("Angle"), {Aim.TOO_SLANTED}),
    (N_("Glare"), {Aim.GLARE}),
)


class SetUpPage(Page):
    def __init__(self, viewer: Viewer) -> None:
        super().__init__(viewer)
        self.progress = Progress(self.app, viewer.changed)

    @property
    def _has_pictures(self) -> bool:
        return self.app.lookout.working and bool(self.progress.practice or not self.app.throwing.tray)

    def draw(self, c: Canvas) -> None:
        if not self._has_pictures:
            no_camera.draw(self.viewer, c, self._use_camera, self._practise)
            return
        progress = self.progress
        title = _("Set-up, for practice") if progress.practice else _("Set up camera")
        steps, body = lists.heading_with_tabs(c, title, self.viewer.back, 300)
        self._steps(c, steps)
        panel, view = body.split_bottom(290, 8) if c.upright else body.split_right(280, 10)
        self._view(c, view)
        title, instruction, _well = _TEXTS[progress.step]
        head, panel = panel.split_top(34, 2)
        c.text(head, _(title), 24, bold=True)
        buttons, panel = panel.split_bottom(60 if c.upright else 112, 8)
        status, panel = panel.split_bottom(84 if c.upright else 108, 8)
        c.paragraph(panel, _(instruction), 19)
        self._status(c, status)
        self._buttons(c, buttons)

    def stamp(self) -> object:
        return self._has_pictures and self.progress.step

    def press(self) -> None:
        progress = self.progress
        if not self._has_pictures or progress.then:
            return
        if progress.step == "try":
            progress.finish()
            self.viewer.back()
        elif progress.step == "side":
            progress.go_on()
        else:
            progress.take(progress.go_on)

    def key(self, name: str) -> None:
        if name == "enter":
            self.press()
        else:
            super().key(name)

    def type(self, text: str) -> None:
        if text == " ":
            self.press()

    def closed(self) -> None:
        self.progress.close()

    def _use_camera(self, camera: str) -> None:
        self.app.change_setting("camera", camera)
        self.progress.close()
        self.progress = Progress(self.app, self.viewer.changed)

    def _practise(self) -> None:
        from companion.virtual_tray import VirtualTray

        self.progress.close()
        tray = VirtualTray(self.app.rng.getrandbits(64), frame_interval=0)
        self.progress = Progress(self.app, self.viewer.changed, tray)

    def _steps(self, c: Canvas, rect: Rect) -> None:
        now = STEPS.index(self.progress.step)
        for index, (step, place) in enumerate(zip(STEPS, rect.columns(len(STEPS)), strict=True)):
            if index:
                link = Rect(place.cx - place.w + 19, place.cy - 1.5, place.w - 38, 3)
                c.box(link, theme.GO if index <= now else theme.RAISED, 1)
            c.disc(
                place.cx,
                place.cy,
                34,
                theme.GO if index < now else theme.LIT if index == now else theme.RAISED,
            )
            if index < now:
                c.icon(place.cx, place.cy, "check", 19, theme.INK)
                c.tap(f"step:{step}", place, partial(self.progress.go_to, step), label=_(_TEXTS[step][0]))
            else:
                c.label(place.cx, place.cy, str(index + 1), 17, theme.INK if index == now else theme.TEXT)

    def _view(self, c: Canvas, rect: Rect) -> None:
        progress, verdict = self.progress, self.progress.verdict
        if progress.step == "side":
            rect = self._sides(c, rect)
        elif progress.step != "empty":
            strip, rect = rect.split_bottom(48, 6)
            (self._aspects if progress.step == "aim" else self._dice)(c, strip)
        c.box(rect, theme.CARD, 10)
        if progress.live is None:
            c.icon(rect.cx, rect.cy, "camera", 48, theme.MUTED)
        else:
            camera_view.draw_picture(c, rect.inset(4), progress.live, verdict.reading if verdict else None)

    def _aspects(self, c: Canvas, rect: Rect) -> None:
        verdict = self.progress.verdict
        for index, ((name, faults), place) in enumerate(zip(_ASPECTS, rect.columns(5, 4), strict=True)):
            wrong = bool(verdict and faults.intersection(verdict.wrong))
            # Without dice to look at, only the light can be judged.
            blind = not verdict or (index and (Aim.NO_DICE in verdict.wrong or Aim.TOO_DARK in verdict.wrong))
            icon, ink = (
                ("warning", theme.INK)
                if wrong
                else ("question", theme.MUTED)
                if blind
                else ("check", theme.GO)
            )
            c.box(place, theme.WARN if wrong else theme.CARD, 10)
            sign, label = place.inset(3).split_top(22)
            c.icon(sign.cx, sign.cy, icon, 18, ink)
            c.text(label, _(name), 14, ink, bold=True, align="centre")

    def _dice(self, c: Canvas, rect: Rect) -> None:
        reading = self.progress.verdict.reading if self.progress.verdict else None
        numbers = {die.colour: die.value for die in reading.dice} if reading else {}
        for die, place in zip(DICE, rect.centred(min(rect.w, 400), rect.h).columns(6), strict=True):
            art.die(c, place.cx, place.cy + 2, 42, die, numbers.get(die), dim=die not in numbers)

    def _sides(self, c: Canvas, rect: Rect) -> Rect:
        inner = rect.inset(70, 56)
        places = {
            "left": Rect(rect.x, inner.y, 64, inner.h),
            "right": Rect(inner.right + 6, inner.y, 64, inner.h),
            "top": Rect(inner.x, rect.y, inner.w, 50),
            "bottom": Rect(inner.x, inner.bottom + 6, inner.w, 50),
        }
        for side, place in places.items():
            chosen, choose = side == self.progress.side, partial(setattr, self.progress, "side", side)
            label, look = _(SIDE_NAMES[side]), _look(chosen, "on")
            if chosen and place.h > place.w:
                tile(c, f"side:{side}", place, label, choose, "platter", look)
            else:
                icon = "platter" if chosen else None
                button(c, f"side:{side}", place, label, choose, icon=icon, look=look, size=15)
        return inner

    def _state(self) -> tuple[str, str]:
        """Return how it is going, as an icon and in words."""
        progress, verdict = self.progress, self.progress.verdict
        if progress.step == "side":
            return "bulb", _(_TEXTS["side"][2])
        if progress.exposure.under_way:
            return "clock", _("Finding the exposure for the dice…")
        if verdict is None:
            return "clock", _("Waiting for a picture…")
        if progress.then or not (verdict.still or verdict.wrong or progress.step == "aim"):
            return "clock", _("Hands away, and keep still for a moment…")
        if verdict.wrong:
            return "warning", troubles.advice(verdict.wrong[0])
        if progress.step == "try" and not progress.thrown:
            return "clock", _("Waiting for your throw…")
        return "check", _(_TEXTS[progress.step][2])

    def _status(self, c: Canvas, rect: Rect) -> None:
        icon, text = self._state()
        colour = {"warning": theme.WARN, "check": theme.GO}.get(icon, theme.MUTED)
        c.box(rect, theme.CARD, 10)
        c.box(rect, colour if colour != theme.MUTED else theme.RAISED, 10, 2)
        sign, rest = rect.inset(10, 6).split_left(28, 10)
        c.icon(sign.cx, sign.cy, icon, 26, colour)
        c.paragraph(rest, text, 17, colour, bold=True, middle=True)

    def _buttons(self, c: Canvas, rect: Rect) -> None:
        progress, state = self.progress, self._state()[0]
        others: dict[str, tuple[str, str, Act | None]] = {
            "aim": ("focus", _("Focus again"), self.app.lookout.adjust),
            "dice": (
                "name",
                _("Name the colours"),
                partial(progress.take, self._name) if state == "check" else None,
            ),
            "try": ("again", _("Start again"), partial(progress.go_to, "aim")),
        }
        if state == "warning" and progress.impossible:
            others[progress.step] = ("skip", _("Skip the set-up"), self.viewer.back)
        elif state == "warning" and progress.may_overrule:
            others[progress.step] = ("overrule", _("Ignore that"), progress.overrule)
        other, main = rect.split_left(rect.w * 0.42, 6) if c.upright else rect.split_top(46, 6)
        if progress.step in others:
            key, label, act = others[progress.step]
            button(c, key, other, label, act)
        elif c.upright:
            main = rect
        label = _("Done") if progress.step == "try" else _("Next")
        if progress.step == "aim" and state == "warning":
            label = _("Go on anyway")
        look = _look(state in ("check", "bulb"), "go")
        button(c, "next", main, label, None if progress.then else self.press, look=look, size=22)

    def _name(self) -> None:
        progress = self.progress

        def done(profile: Profile) -> None:
            progress.profile = profile
            progress.go_to("side")

        if progress.six and progress.profile:
            self.viewer.open(NamingPage(self.viewer, progress.six, progress.profile, done))


def _look(holds: bool, look: Look) -> Look:
    return look if holds else "plain"
