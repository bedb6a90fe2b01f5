"""The settings, each as a tile that opens its choices."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from companion.i18n import N_, _
from companion.scene import theme
from companion.scene.canvas import Canvas
from companion.scene.controls import Look, button, heading, plate
from companion.scene.shapes import Rect
from companion.screens.page import Dialog, Page, card
from companion.settings import KEYS, Key, Value

if TYPE_CHECKING:
    from companion.screens.viewer import Viewer

SIDE_NAMES = {"left": N_("Left"), "top": N_("Top"), "bottom": N_("Bottom"), "right": N_("Right")}


class Setting(NamedTuple):
    """One tile, in the viewer's language. Without options it can't be set now, and `help` says why."""

    name: str
    label: str
    help: str
    value: Value | None
    options: dict[Value, str]
    choose: Callable[[Value], object]


class SettingsPage(Page):
    def draw(self, c: Canvas) -> None:
        body = heading(c, _("Settings"), self.viewer.back)
        waiting = [key.name for key in KEYS if key.needs_restart and self._has_changed(key)]
        if waiting:
            banner, body = body.split_bottom(64 if c.upright else 52, 6)
            self._restart_banner(c, banner)
        settings = [self._setting(key) for key in KEYS]
        settings.insert([key.name for key in KEYS].index("camera") + 1, self._platter())
        columns = 2 if c.upright else 3
        for setting, place in zip(
            settings, body.grid(columns, -(-len(settings) // columns), 6), strict=False
        ):
            self._tile(c, place, setting, setting.name in waiting)

    def _has_changed(self, key: Key) -> bool:
        return bool(getattr(self.app.settings, key.name) != getattr(self.app.started_with, key.name))

    def _setting(self, key: Key) -> Setting:
        settings, text = self.app.settings, _(key.help)
        if key.needs_restart:
            text += " " + _("It takes effect after a restart.")
        options = {value: key.word(value) for value in key.offered(settings)}
        choose = partial(self.app.change_setting, key.name)
        return Setting(key.name, _(key.label), text, key.value_in(settings), options, choose)

    def _platter(self) -> Setting:
        profile, label = self.app.lookout.profile, _("Side of the platter")
        text = _(
            "Where the platter lies in the camera's picture. In solo, the nearer of equal dice goes there."
        )
        if profile is None or not self.app.lookout.present:
            text += " " + _("Set up the camera first.")
            return Setting("platter", label, text, None, {}, self._move_platter)
        options: dict[Value, str] = {side: _(name) for side, name in SIDE_NAMES.items()}
        return Setting("platter", label, text, profile.platter_side, options, self._move_platter)

    def _move_platter(self, side: Value) -> None:
        if profile := self.app.lookout.profile:
            self.app.use_profile(replace(profile, platter_side=str(side)))

    def _tile(self, c: Canvas, rect: Rect, setting: Setting, waiting: bool) -> None:
        page = (
            ChoicePage(self.viewer, setting)
            if setting.options
            else Dialog(self.viewer, setting.label, setting.help)
        )
        look: Look = "plain" if setting.options else "quiet"
        ink = plate(c, setting.name, rect, partial(self.viewer.open, page), look, setting.label)
        value, label = rect.centred(rect.w - 24, min(rect.h - 8, 68)).split_bottom(28)
        c.paragraph(label, setting.label, 14, theme.MUTED, middle=True)
        sign, value = value.split_right(18, 4)
        c.icon(sign.cx, sign.cy, "clock" if waiting else "next", 17, theme.WARN if waiting else theme.MUTED)
        word = _("Not set up") if setting.value is None else setting.options[setting.value]
        c.text(value, word, 20, theme.WARN if waiting else ink, bold=True, cut=True)

    def _restart_banner(self, c: Canvas, rect: Rect) -> None:
        c.box(rect, theme.WARN, 10)
        sign, rest = rect.inset(10, 4).split_left(24, 8)
        c.icon(sign.cx, sign.cy, "clock", 22, theme.INK)
        if self.app.watchdog.supervised:
            place, rest = rest._replace(w=rest.w + 6).split_right(130 if c.upright else 170, 8)
            button(c, "restart", place, _("Restart now"), self._ask_to_restart)
            text = _("The marked settings take effect after a restart.")
        else:
            text = _("The marked settings take effect when you next start the app.")
        c.paragraph(rest, text, 16, theme.INK, bold=True, middle=True)

    def _ask_to_restart(self) -> None:
        if self.app.library.trouble:
            text = _("The latest moves could not be saved, and would be lost.")
        else:
            text = _("It takes a few seconds. The game then goes on where it is now.")
        end = partial(setattr, self.app, "running", False)  # systemd starts it again
        self.viewer.open(
            Dialog(self.viewer, _("Restart now"), text, (_("Go back"), None), (_("Restart"), end))
        )


class ChoicePage(Page):
    floats = True

    def __init__(self, viewer: Viewer, setting: Setting) -> None:
        super().__init__(viewer)
        self.setting = setting

    def draw(self, c: Canvas) -> None:
        setting, count = self.setting, len(self.setting.options)
        columns = min(count, (2 if count <= 6 else 3) if c.upright else 3 if count in (5, 6) else 4)
        rows, room = -(-count // columns), 90 if c.upright else 62
        body = card(c, min(640, c.rect.w - 24), 82 + room + 62 * rows, self.viewer.back)
        title, body = body.split_top(44, 2)
        close, title = title.split_right(48, 8)
        button(c, "back", close, "", self.viewer.back, icon="cross")
        c.text(title, setting.label, 22, bold=True)
        text, body = body.split_top(room, 6)
        c.paragraph(text, setting.help, 16, theme.MUTED, middle=True)
        for (value, word), place in zip(setting.options.items(), body.grid(columns, rows, 6), strict=False):
            look: Look = "on" if value == setting.value else "plain"
            button(c, f"value:{value}", place, word, partial(self._choose, value), look=look, cut=True)

    def _choose(self, value: Value) -> None:
        self.viewer.back()
        if value != self.setting.value:
            self.setting.choose(value)
