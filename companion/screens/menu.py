"""The menu. The pages behind it are imported when they are opened, which keeps the start quick."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from companion.i18n import LANGUAGES, _
from companion.scene.canvas import Act, Canvas
from companion.scene.controls import heading, tile
from companion.scene.shapes import Rect
from companion.screens.page import Dialog, Page
from hardware import system

if TYPE_CHECKING:
    from companion.screens.viewer import Viewer


class Entry(NamedTuple):
    key: str
    label: str
    icon: str
    act: Act


class MenuPage(Page):
    def draw(self, c: Canvas) -> None:
        body = heading(c, _("Menu"), self.viewer.back)
        listed, columns = entries(self.viewer), 3 if c.upright else 5
        rows = -(-len(listed) // columns)
        draw_tiles(c, body._replace(h=min(body.h, rows * 134)), listed, columns)


def draw_tiles(c: Canvas, rect: Rect, listed: Sequence[Entry], columns: int) -> None:
    for entry, place in zip(listed, rect.grid(columns, -(-len(listed) // columns), 8), strict=False):
        tile(c, entry.key, place, entry.label, entry.act, entry.icon)


def opener(viewer: Viewer, module: str, page: str, *arguments: object) -> Act:
    """Return an act that opens a page of one of this package's modules."""
    return lambda: viewer.open(
        getattr(import_module(f"companion.screens.{module}"), page)(viewer, *arguments)
    )


def entries(viewer: Viewer) -> list[Entry]:
    """Return what this screen may do. Only the touchscreen runs the box."""
    to, timeline = partial(opener, viewer), viewer.app.table.timeline
    box, plays = viewer.is_table, viewer.seats != frozenset()
    group = bool(timeline and len(timeline.game.players) > 1 and not timeline.game.over)
    other = next(code for code in LANGUAGES if code != viewer.language)
    offered = [
        plays and Entry("new-game", _("New game"), "play", to("new_game", "NewGamePage")),
        timeline and Entry("log", _("Log"), "list", to("log", "LogPage")),
        plays and group and Entry("players", _("Players"), "person", to("players", "PlayersPage")),
        box and Entry("phones", _("Phones"), "phone", to("phones", "PhonesPage")),
        viewer.change_seat and Entry("seat", _("Change seat"), "phone", viewer.change_seat),
        timeline and viewer.download and Entry("download", _("Save record"), "download", viewer.download),
        Entry("rules", _("Rules"), "book", to("rules", "RulesPage")),
        plays and Entry("games", _("Games"), "clock", to("history", "HistoryPage")),
        Entry("bests", _("Bests"), "crown", to("bests", "BestsPage")),
        Entry("fairness", _("Fair dice?"), "die", to("fairness", "FairnessPage")),
        box and Entry("set-up", _("Set up camera"), "camera", to("set_up", "SetUpPage")),
        box and Entry("settings", _("Settings"), "sliders", to("settings", "SettingsPage")),
        box and Entry("doctor", _("Check-up"), "pulse", to("doctor", "DoctorPage")),
        Entry("language", LANGUAGES[other], "globe", partial(viewer.speak, other)),
        box
        and Entry(
            "power", _("Switch off") if system.pi_model() else _("Quit"), "power", partial(_power, viewer)
        ),
    ]
    return [entry for entry in offered if isinstance(entry, Entry)]


def _power(viewer: Viewer) -> None:
    app = viewer.app

    def failed(error: Exception) -> None:
        app.notices.append(lambda: _("The Pi could not be switched off. ({cause})").format(cause=error))

    def leave() -> None:
        if system.pi_model():
            app.worker.do(system.shut_down, failed=failed)
        else:
            app.running = False

    if app.library.trouble:
        text = _("The latest moves could not be saved, and would be lost.")
    else:
        text = _("Every move is saved. Next time, the game goes on where it is now.")
    verb = _("Switch off") if system.pi_model() else _("Quit")
    viewer.open(Dialog(viewer, verb, text, (_("Go back"), None), (verb, leave)))
