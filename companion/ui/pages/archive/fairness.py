"""Whether each real die is fair, as far as its throws can tell."""

from functools import partial

from companion.runtime.worker import Worker
from companion.storage import statistics
from companion.storage.statistics import Fairness
from companion.storage.store import GameStore
from companion.text import words
from companion.text.i18n import _, ngettext
from companion.ui.navigation import Navigator, Page
from companion.ui.scene import theme
from companion.ui.scene.canvas import Canvas
from companion.ui.scene.scale import Control, Font, Gap, IconSize
from companion.ui.scene.shapes import Rect
from companion.ui.widgets import art
from companion.ui.widgets.controls import empty_page, heading

_VERDICTS = {"few": ("clock", theme.MUTED), "fair": ("check", theme.GO), "suspect": ("warning", theme.WARN)}


class FairnessPage(Page):
    """A chart of each real die's numbers, with a verdict."""

    def __init__(self, nav: Navigator, store: GameStore, worker: Worker) -> None:
        super().__init__(nav)
        self.dice: list[Fairness] = []
        worker.do(lambda: statistics.dice_fairness(store.face_counts()), partial(setattr, self, "dice"))

    def draw(self, c: Canvas) -> None:
        c.lengthen(640 if c.upright else 440)  # or the bars would be too flat to compare
        body = heading(c, _("Fair dice?"), self.nav.back)
        if not self.dice:
            return
        caveat = statistics.sample_text(self.dice)
        if not any(die.throws for die in self.dice):
            empty_page(c, body, "die", _("No real throws yet"), caveat)
            return
        note, body = body.split_bottom(96 if c.upright else 54, Gap.SNUG)
        text = _("The line marks a sixth of the throws.") + " " + caveat
        c.paragraph(note.inset(Gap.TIGHT, 0), text, Font.SMALL, theme.MUTED, middle=True)
        for die, place in zip(
            self.dice, body.grid(2, 3, Gap.SNUG) if c.upright else body.grid(3, 2, Gap.SNUG), strict=True
        ):
            _draw_die(c, place, die)


def _draw_die(c: Canvas, rect: Rect, die: Fairness) -> None:
    icon, colour = _VERDICTS[die.verdict]
    c.box(rect, theme.CARD, Control.RADIUS)
    if die.verdict == "suspect":
        c.box(rect, colour, Control.RADIUS, 2)
    head, rest = rect.inset(Gap.NORMAL, Gap.SNUG).split_top(22, Gap.HAIR)
    sign, head = head.split_left(16, Gap.SNUG)
    art.symbol(c, sign.cx, sign.cy, 16, die.die)
    throws = ngettext("{count} throw", "{count} throws", die.throws).format(count=die.throws)
    used = c.text(head, throws, Font.CAPTION, theme.MUTED, align="right")
    c.text(head._replace(w=head.w - used - 4), words.colour_name(die.die), Font.BODY, bold=True)
    foot, chart = rest.split_bottom(32, Gap.TIGHT)
    _draw_bars(c, chart, die)
    sign, foot = foot.split_left(16, Gap.SNUG)
    c.icon(sign.cx, sign.cy, icon, IconSize.SMALL, colour)
    c.paragraph(foot, statistics.verdict_text(die), Font.SMALL, colour, bold=True, middle=True)


def _draw_bars(c: Canvas, rect: Rect, die: Fairness) -> None:
    faces, field = rect.split_bottom(18, Gap.TIGHT)
    counts, field = field.split_top(15)
    unit = field.h / max(*die.counts, die.throws / 4, 1)
    tint = theme.mix(theme.CARD, theme.COLOURS[die.die], 0.55)
    for number, (count, column) in enumerate(zip(die.counts, field.columns(6, Gap.TIGHT), strict=True), 1):
        c.box(column.split_bottom(max(1.5, count * unit))[0], tint, 3)
        c.label(column.cx, counts.cy, str(count), Font.CAPTION, theme.TEXT, False)
        art.face(c, column.cx, faces.cy, 18, theme.COLOURS[die.die], number)
    c.box(Rect(field.x, field.bottom - die.throws / 6 * unit - 0.75, field.w, 1.5), theme.TEXT, 0)
