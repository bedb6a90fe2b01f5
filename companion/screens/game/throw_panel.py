"""Beside the sheet while a throw is awaited: the camera's reading, its questions, or the keys."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from companion.i18n import _
from companion.rules import DICE, Die
from companion.rules.events import NUMBERS
from companion.scene import art, theme
from companion.scene.canvas import Canvas
from companion.scene.controls import Look, button, tile
from companion.scene.shapes import Rect
from companion.screens import camera_view
from companion.screens.correction import open_last_throw
from companion.screens.game.layout import Layout
from companion.screens.keypad import draw_keypad
from companion.screens.menu import Entry
from companion.table import words

if TYPE_CHECKING:
    from companion.screens.game.page import GamePage


def draw(page: GamePage, c: Canvas, layout: Layout) -> None:
    throwing, awaited = page.app.throwing, page.game.awaited
    row, spare = layout.buttons.split_bottom(46, 4)
    # Lying, the free row of buttons is right below the dice; upright, it is beside them.
    room = layout.dice if c.upright else layout.dice._replace(h=spare.bottom - layout.dice.y)
    stage = throwing.stage
    if not page.throws:
        _reading(page, c, room)
        return
    if stage == "typing":
        draw_keypad(c, room, awaited, throwing.numbers, throwing.type)
    elif stage == "doubt":
        _question(page, c, room, throwing.doubtful[0])
    else:
        _reading(page, c, room)
    _buttons(page, c, layout.buttons.split_bottom(min(70, layout.buttons.h))[0] if c.upright else row)


def _reading(page: GamePage, c: Canvas, rect: Rect) -> None:
    throwing, lookout, awaited = page.app.throwing, page.app.lookout, page.game.awaited
    c.box(rect, theme.CARD, 10)
    sight = throwing.sight
    picture = lookout.picture if page.viewer.is_table else sight.picture if sight and sight.reading else None
    if lookout.working:
        view, rect = rect.split_top(min(rect.h * 0.56, rect.w * 0.75))
        if picture is not None:
            shown = sight.reading if sight and throwing.stage not in ("waiting", "rolling") else None
            camera_view.draw_picture(c, view.inset(3), picture, shown)
            c.tap("picture", view, lambda: page.viewer.open(camera_view.CameraPage(page.viewer)), snaps=False)
    numbers, moved = throwing.numbers, page.app.table.news.moved
    for die, place in zip(
        DICE, rect.inset(2).centred(rect.w - 4, min(rect.h - 4, 140)).grid(3, 2), strict=True
    ):
        size = min(place.w - 12, place.h - 7)
        if die not in awaited:
            c.box(place.centred(size * 0.7, size * 0.7), theme.RAISED, size * 0.15, 1.5)
            continue
        if die in moved:
            c.box(place.centred(size + 6, size + 6), theme.GO, size * 0.22 + 3, 2)
        art.die(c, place.cx, place.cy, size, die, numbers.get(die))
        if page.throws:
            c.tap(f"die:{die}", place, throwing.start_typing, label=words.colour_name(die))


def _question(page: GamePage, c: Canvas, rect: Rect, die: Die) -> None:
    throwing, sight = page.app.throwing, page.app.throwing.sight
    seen = throwing.seen(die)
    c.box(rect, theme.CARD, 10)
    c.box(rect, theme.WARN, 10, 2)
    head, faces = rect.inset(6).split_top(min(88, rect.h * 0.38), 4)
    if seen and sight:
        view, head = head.split_left(head.h, 6)
        c.picture(view, camera_view.crop(sight, seen))
    question = _("What does {die} show?").format(die=words.colour_name(die))
    c.paragraph(head, question, 16, bold=True, middle=True, align="left" if seen else "centre")
    likely = seen.likely[:2] or (seen.value,) if seen else ()
    others = [number for number in NUMBERS if number not in likely]
    if likely:
        top, faces = faces.split_top(faces.h * 0.58, 2)
        places = [*top.columns(len(likely)), *faces.columns(len(others))]
    else:
        places = faces.grid(3, 2)
    for number, place in zip((*likely, *others), places, strict=True):
        touched = c.tap(f"face:{number}", place, partial(throwing.answer, die, number), label=str(number))
        size = min(place.w, place.h) - 6
        art.face(c, place.cx, place.cy, size, theme.GO if touched else theme.COLOURS[die], number)


def _buttons(page: GamePage, c: Canvas, row: Rect) -> None:
    throwing = page.app.throwing
    stage = throwing.stage
    tiles = _tiles(page)
    side, main = row.split_left((0, 62, 97)[len(tiles)], 3 * bool(tiles))
    for entry, place in zip(tiles, side.columns(len(tiles), 3), strict=True):
        tile(c, entry.key, place, entry.label, entry.act, entry.icon)
    if stage in ("trouble", "unmoved") and throwing.numbers:
        button(c, "waive", main, _("Use them anyway"), throwing.waive, look="warn", size=15)
    elif stage == "trouble":
        button(c, "type", main, _("Type the numbers"), throwing.start_typing, look="warn", size=15)
    elif throwing.pressed:
        button(c, "confirm", main, _("Reading…"), None)
    else:
        complete = len(throwing.numbers) == len(page.game.awaited) and stage != "doubt"
        virtual = bool(throwing.tray) and stage in ("waiting", "rolling")
        look: Look = "go" if complete or virtual else "plain"
        label, icon = (_("Throw"), "die") if virtual else (_("Confirm"), "check")
        button(c, "confirm", main, label, throwing.confirm, icon=icon if main.w > 120 else None, look=look)


def _tiles(page: GamePage) -> list[Entry]:
    """Return the other ways to give a throw, and the way to correct the last one."""
    app, throwing, box = page.app, page.app.throwing, page.viewer.is_table
    typing, switch = throwing.stage == "typing", partial(app.change_setting, "camera")
    if typing and throwing.tray:
        back = Entry("camera", _("Virtual"), "die", throwing.stop_typing)
        return [back, *[Entry("real", _("Real"), "keys", partial(switch, "auto"))] * box]
    tiles = []
    if not typing:
        if throwing.numbers or throwing.stage != "trouble":  # else typing has the main button
            tiles.append(Entry("type", _("Type"), "keys", throwing.start_typing))
    elif app.lookout.working:
        tiles.append(Entry("camera", _("Camera"), "camera", throwing.stop_typing))
    elif box and not app.lookout.present and not throwing.numbers and not page.game.dice.fields:
        tiles.append(Entry("virtual", _("Virtual"), "die", partial(switch, "virtual")))
    if page.timeline.events and not throwing.numbers:
        tiles.append(Entry("correct", _("Misread"), "pencil", partial(open_last_throw, page.viewer)))
    return tiles
