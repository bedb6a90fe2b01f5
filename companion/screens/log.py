"""The game so far, throw by throw. A tap on a throw corrects it."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from companion.i18n import _
from companion.rules import DICE, Move, Throw
from companion.scene import art, theme
from companion.scene.canvas import Canvas
from companion.scene.controls import heading, pager, plate
from companion.scene.shapes import Rect
from companion.screens.correction import CorrectionPage, may_correct
from companion.screens.page import Page
from companion.table import words
from companion.table.timeline import Timeline

if TYPE_CHECKING:
    from companion.screens.viewer import Viewer

_ROW = 44


class LogPage(Page):
    """The latest event comes first."""

    def __init__(self, viewer: Viewer) -> None:
        super().__init__(viewer)
        self.page = 0

    def draw(self, c: Canvas) -> None:
        body = heading(c, _("Log"), self.viewer.back, keep=210)
        timeline = self.app.table.timeline
        events = timeline.events if timeline else ()
        listed = [
            i for i, event in enumerate(events) if not (isinstance(event, Move) and event.kind == "done")
        ][::-1]
        note, body = body.split_top(20, 4)
        c.text(
            note,
            _("Latest first. Tap a throw to correct it.") if listed else _("Nothing has happened yet."),
            14,
            theme.MUTED,
        )
        fit = int(body.h // _ROW)
        pages = max(1, -(-len(listed) // fit))
        self.page = min(self.page, pages - 1)
        pager(c, Rect(c.rect.w - 208, 6, 200, 44), self.page, pages, partial(setattr, self, "page"))
        for index, row in zip(listed[self.page * fit :], body.rows(fit, 3), strict=False):
            self._row(c, row, self.app.table.playing, index)

    def stamp(self) -> object:
        return self.page, self.app.table.timeline

    def _row(self, c: Canvas, row: Rect, timeline: Timeline, index: int) -> None:
        event, game = timeline.events[index], timeline.states[index]
        correctable = isinstance(event, Throw) and may_correct(self.viewer, index)
        if correctable:
            plate(c, f"throw:{index}", row, lambda: self.viewer.open(CorrectionPage(self.viewer, index)))
            c.icon(row.right - 18, row.cy, "pencil", 18, theme.MUTED)
        else:
            c.box(row, theme.CARD, 10)
        who, rest = row.inset(10, 2).split_left(76 if c.upright else 130, 8)
        when, name = who.rows(2)
        c.text(when, _("Round {number}").format(number=game.round), 12, theme.MUTED)
        c.text(name, game.setup.players[timeline.seat_of(index) - 1], 14, bold=True, cut=True)
        if isinstance(event, Throw):
            for die, number in event.dice:
                art.die(c, rest.x + 20 + 42 * DICE.index(die), rest.cy + 1, 30, die, number)
            return
        what, earned = rest.rows(2) if c.upright else rest.split_left(rest.w * 0.6, 8)
        c.text(what, words.describe(game, event), 14 if c.upright else 16, bold=True, cut=True)
        c.text(earned, words.earnings(game, event), 13, theme.GO, cut=True)
