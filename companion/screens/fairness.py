"""Whether each real die is fair, as far as its throws can tell."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from companion import statistics
from companion.i18n import _, ngettext
from companion.scene import art, theme
from companion.scene.canvas import Canvas
from companion.scene.controls import heading
from companion.scene.shapes import Rect
from companion.screens import lists
from companion.screens.page import Page
from companion.statistics import Fairness
from companion.table import words

if TYPE_CHECKING:
    from companion.screens.viewer import Viewer

_VERDICTS = {"few": ("clock", theme.MUTED), "fair": ("check", theme.GO), "suspect": ("warning", theme.WARN)}


class FairnessPage(Page):
    def __init__(self, viewer: Viewer) -> None:
        super().__init__(viewer)
        self.dice: list[Fairness] = []
        count = self.app.library.face_counts
        self.app.worker.do(lambda: statistics.dice_fairness(count()), partial(setattr, self, "dice"))

    def draw(self, c: Canvas) -> None:
        body = heading(c, _("Fair dice?"), self.viewer.back)
        if not self.dice:
            return
        caveat = statistics.sample_text(self.dice)
        if not any(die.throws for die in self.dice):
            lists.draw_message(c, body, "die", _("No real throws yet"), caveat)
            return
        note, body = body.split_bottom(96 if c.upright else 54, 6)
        text = _("The line marks a sixth of the throws.") + " " + caveat
        c.paragraph(note.inset(4, 0), text, 14, theme.MUTED, middle=True)
        for die, place in zip(
            self.dice, body.grid(2, 3, 6) if c.upright else body.grid(3, 2, 6), strict=True
        ):
            _draw_die(c, place, die)


def _draw_die(c: Canvas, rect: Rect, die: Fairness) -> None:
    icon, colour = _VERDICTS[die.verdict]
    c.box(rect, theme.CARD, 10)
    if die.verdict == "suspect":
        c.box(rect, colour, 10, 2)
    head, rest = rect.inset(10, 6).split_top(22, 2)
    sign, head = head.split_left(16, 6)
    art.symbol(c, sign.cx, sign.cy, 16, die.die)
    throws = ngettext("{count} throw", "{count} throws", die.throws).format(count=die.throws)
    used = c.text(head, throws, 12, theme.MUTED, align="right")
    c.text(head._replace(w=head.w - used - 4), words.colour_name(die.die), 16, bold=True)
    foot, chart = rest.split_bottom(32, 3)
    _draw_bars(c, chart, die)
    sign, foot = foot.split_left(16, 6)
    c.icon(sign.cx, sign.cy, icon, 16, colour)
    c.paragraph(foot, statistics.verdict_text(die), 13, colour, bold=True, middle=True)


def _draw_bars(c: Canvas, rect: Rect, die: Fairness) -> None:
    faces, field = rect.split_bottom(18, 3)
    counts, field = field.split_top(15)
    unit = field.h / max(*die.counts, die.throws / 4, 1)
    tint = theme.mix(theme.CARD, theme.COLOURS[die.die], 0.55)
    for number, (count, column) in enumerate(zip(die.counts, field.columns(6, 5), strict=True), 1):
        c.box(column.split_bottom(max(1.5, count * unit))[0], tint, 3)
        c.label(column.cx, counts.cy, str(count), 12 if count < 10_000 else 9, theme.TEXT, False)
        art.face(c, column.cx, faces.cy, 18, theme.COLOURS[die.die], number)
    c.box(Rect(field.x, field.bottom - die.throws / 6 * unit - 0.75, field.w, 1.5), theme.TEXT, 0)
