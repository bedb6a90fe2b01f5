"""The set-up without pictures of a real tray: why there are none, and what to use instead."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from companion import devices
from companion.i18n import _
from companion.scene.canvas import Act, Canvas
from companion.scene.controls import heading
from companion.screens import lists
from companion.screens.menu import Entry, draw_tiles
from hardware import system

if TYPE_CHECKING:
    from companion.screens.viewer import Viewer


def draw(viewer: Viewer, c: Canvas, use: Callable[[str], object], practise: Act) -> None:
    app = viewer.app
    row, body = heading(c, _("Set up camera"), viewer.back).split_bottom(110, 8)
    if fault := app.lookout.fault:
        text = f"{devices.what_to_do(fault)}\n{_('The set-up goes on as soon as pictures come.')}"
        lists.draw_message(c, body, "warning", devices.what_is_wrong(fault), text)
    elif app.throwing.tray:
        text = _("It throws the dice for you, and is ready to play.")
        lists.draw_message(c, body, "die", _("The virtual tray needs no set-up"), text)
    else:
        text = _(
            "Fix a camera above your dice tray, and choose it here. Without one, you can type your dice or "
            "let the virtual tray throw them."
        )
        lists.draw_message(c, body, "camera", _("No camera is switched on"), text)
    cameras = [
        *([("pi", _("Pi camera"), "camera")] if system.pi_model() else []),
        ("usb", _("USB webcam"), "camera"),
        ("virtual", _("Virtual tray"), "die"),
    ]
    chosen = app.settings.camera
    entries = [
        Entry(f"use:{name}", label, icon, partial(use, name))
        for name, label, icon in cameras
        if name != chosen
    ]
    if app.throwing.tray:
        entries.append(Entry("practise", _("Practise the set-up"), "play", practise))
        entries.append(Entry("done", _("Done"), "check", viewer.back))
    draw_tiles(c, row.centred(min(row.w, 210 * len(entries)), 90), entries, len(entries))
