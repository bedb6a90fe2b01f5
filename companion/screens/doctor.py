"""The check-up: what works, what does not, and how to mend it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from companion import doctor
from companion.app import App
from companion.devices import Pins
from companion.doctor import LABELS, Check, Running
from companion.i18n import N_, _, ngettext, speaking
from companion.scene import theme
from companion.scene.canvas import Canvas
from companion.scene.controls import button, heading, plate
from companion.scene.shapes import Rect
from companion.screens import lists
from companion.screens.menu import opener
from companion.screens.page import Dialog, Page
from companion.settings import NO_PIN
from hardware.camera import Frame

if TYPE_CHECKING:
    from companion.screens.viewer import Viewer

Examination = Callable[[], list[Check]]
_SETTINGS = (N_("Settings"), "settings", "SettingsPage")
_REMEDIES = {
    "camera": _SETTINGS,
    "gpio": _SETTINGS,
    "settings": _SETTINGS,
    "profile": (N_("Set up camera"), "set_up", "SetUpPage"),
}


def examination(app: App) -> Examination:
    """Note how the app's devices are now, and return the slow part."""
    lookout = app.lookout
    seen = lookout.fault or (None if lookout.picture is None else Frame(lookout.picture, 0))
    pins = app.pins or Pins(replace(app.settings, button_pin=NO_PIN, led_pin=NO_PIN), lambda: None)
    return partial(doctor.checks, app.data, Running(seen, pins))


class DoctorPage(Page):
    """`checks` is None while they run. They run again when the settings or the profile have changed."""

    def __init__(self, viewer: Viewer, prepare: Callable[[App], Examination] = examination) -> None:
        super().__init__(viewer)
        self.checks: list[Check] | None = None
        self._prepare = prepare
        self._examine()

    def draw(self, c: Canvas) -> None:
        body = heading(c, _("Check-up"), self.viewer.back, keep=170)
        if self.checks is not None and self._examined != self._state():
            self._examine()
        again = None if self.checks is None else self._examine
        button(c, "again", Rect(c.rect.w - 168, 6, 160, 44), _("Check again"), again, icon="reroll")
        if self.checks is None:
            lists.draw_message(c, body, "pulse", _("Checking…"))
            return
        summary, body = body.split_top(24, 4)
        if failed := sum(not check.ok for check in self.checks):
            text = ngettext("{count} thing needs attention.", "{count} things need attention.", failed)
            c.text(summary, text.format(count=failed), 17, theme.WARN, bold=True)
        else:
            c.text(summary, _("Everything works."), 17, theme.GO, bold=True)
        least = 62 if c.upright else 38
        spare = body.h - len(self.checks) * (least + 4) + 4
        for check in sorted(self.checks, key=lambda check: check.ok):
            more = min(60, spare / (failed or len(self.checks))) if not (failed and check.ok) else 0
            row, body = body.split_top(least + more, 4)
            self._row(c, row, check)

    def stamp(self) -> object:
        return self.checks is None

    def _state(self) -> object:
        lookout = self.app.lookout
        return self.app.settings, id(lookout.profile), lookout.fault, lookout.picture is None

    def _examine(self) -> None:
        self.checks, self._examined = None, self._state()
        examine, language = self._prepare(self.app), self.viewer.language

        def run() -> list[Check]:
            with speaking(language):
                return examine()

        self.app.worker.do(run, partial(setattr, self, "checks"))

    def _row(self, c: Canvas, row: Rect, check: Check) -> None:
        label, colour = _(LABELS[check.name]), theme.GO if check.ok else theme.WARN
        plate(
            c,
            f"check:{check.name}",
            row,
            partial(self._explain, check),
            "quiet" if check.ok else "plain",
            label,
        )
        sign, rest = row.inset(10, 6 if c.upright else 3).split_left(24, 10)
        c.icon(sign.cx, sign.cy, "check" if check.ok else "warning", 22, colour)
        name, detail = rest.split_top(20) if c.upright else rest.split_left(140, 8)
        c.text(name, label, 16, theme.TEXT if check.ok else colour, bold=True)
        ink = theme.MUTED if check.ok else theme.TEXT
        c.paragraph(detail, check.detail, 14 if check.ok else 15, ink, middle=True, cut=True)

    def _explain(self, check: Check) -> None:
        answers = []
        if not check.ok and check.name in _REMEDIES:
            label, module, page = _REMEDIES[check.name]
            answers = [(_("Go back"), None), (_(label), opener(self.viewer, module, page))]
        self.viewer.open(Dialog(self.viewer, _(LABELS[check.name]), check.detail, *answers))
