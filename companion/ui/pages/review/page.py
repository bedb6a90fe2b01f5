"""Where one player's points went: the forecast, luck against choice, and the costliest decisions."""

from functools import partial
from math import dist

from companion import coach
from companion.coach import MARGIN, Review
from companion.rules import Record
from companion.runtime.errors import BadInput
from companion.runtime.event_loop import EventLoop
from companion.runtime.worker import Worker
from companion.table.role import Role
from companion.table.table import Table
from companion.table.timeline import Timeline
from companion.text import words
from companion.text.i18n import _
from companion.ui.navigation import Navigator, Page
from companion.ui.pages.review.decision import DecisionPage, draw_sign, signed
from companion.ui.scene import theme
from companion.ui.scene.canvas import Canvas
from companion.ui.scene.scale import Control, Font, Gap
from companion.ui.scene.shapes import Rect
from companion.ui.widgets import moment
from companion.ui.widgets.controls import empty_page, heading, heading_with_tabs, plate
from companion.ui.widgets.plot import Series, draw_plot

_PROGRESS_STEPS = 20


class _Stopped(Exception):
    """Nobody waits for this review any more."""


def may_review(table: Table, timeline: Timeline) -> bool:
    """Tell whether a game is over for good. After an undo on the table, its review would be a hint."""
    resumed = table.holds(timeline.id) and not table.playing.game.over
    return timeline.game.over and not resumed


class ReviewPage(Page):
    """The review of one seat after another. `progress` is 0-1, for the seat that is shown."""

    def __init__(
        self,
        nav: Navigator,
        table: Table,
        role: Role,
        loop: EventLoop,
        worker: Worker,
        record: Record,
        seat: int | None = None,
    ) -> None:
        super().__init__(nav)
        self._table, self._loop, self._worker = table, loop, worker
        self.timeline = timeline = Timeline.of(record)
        self.reviews: dict[int, Review] = {}
        self.progress = 0.0
        self.fault: str | None = None
        self._asking: object = None
        seats = sorted(record.setup.seats, key=lambda s: (not role.plays(s), s in timeline.computer))
        self._show(seat or seats[0])

    def draw(self, c: Canvas) -> None:
        setup = self.timeline.game.setup
        if len(setup.players) > 1:
            tabs, body = heading_with_tabs(c, _("Review"), self.nav.back, 130 * len(setup.players))
            moment.draw_seats(c, tabs.columns(len(setup.players), Gap.TIGHT), setup, self.seat, self._show)
        else:
            body = heading(c, _("Review"), self.nav.back)
        if not self._allowed():
            text = _("A review of a game that is still being played would be a hint.")
            empty_page(c, body, "chart", _("Finish the game first"), text)
        elif self.fault:
            empty_page(c, body, "warning", _("The coach can't review this game"), self.fault)
        elif review := self.reviews.get(self.seat):
            story, decisions = (
                body.split_top(body.h * 0.55, Gap.NORMAL) if c.upright else body.columns(2, Gap.NORMAL)
            )
            ledger, chart = story.split_bottom(130, Gap.NORMAL)
            listed = self._decisions(c, decisions, review)
            _draw_forecast(c, chart, review, listed)
            _draw_ledger(c, ledger, review)
        else:
            if self._asking is None:  # the game was not over when the page was opened
                self._show(self.seat)
            empty_page(c, body, "robot", _("The coach is going through the game…"))
            bar = body.centred(min(360, body.w - 40), 14)._replace(y=body.cy + 40)
            c.box(bar, theme.RAISED, 7)
            c.box(bar._replace(w=max(bar.h, bar.w * self.progress)), theme.GO, 7)

    def stamp(self) -> object:
        return self.seat, self.seat in self.reviews

    def closed(self) -> None:
        self._asking = None

    def _allowed(self) -> bool:
        return may_review(self._table, self.timeline)

    def _show(self, seat: int) -> None:
        self.seat, self.progress, self.fault, self._asking = seat, 0.0, None, None
        if seat in self.reviews or not self._allowed():
            return
        self._asking = asking = object()

        def advance(share: float) -> None:
            if self._asking is asking:
                self.progress = share
                self.nav.redraw()

        def report(done: int, total: int) -> None:
            if self._asking is not asking:
                raise _Stopped
            if done % max(1, total // _PROGRESS_STEPS) == 0:
                self._loop.post(partial(advance, done / total), quiet=True)

        think = partial(coach.review, self.timeline.record, seat, report)
        self._worker.do(think, partial(self.reviews.__setitem__, seat), self._failed)

    def _failed(self, error: Exception) -> None:
        if not isinstance(error, _Stopped):
            self.fault = str(error)
            if not isinstance(error, BadInput):
                raise error

    def _decisions(self, c: Canvas, rect: Rect, review: Review) -> int:
        """List the costliest decisions, and return how many."""
        if not review.mistakes:
            c.box(rect, theme.CARD, Control.RADIUS)
            text = _("No decision cost more than the coach's margin of error, {margin} points.")
            empty_page(c, rect, "check", _("Well played!"), text.format(margin=f"{MARGIN:g}"))
            return 0
        title, rect = rect.split_top(22, Gap.TIGHT)
        c.text(title, _("Costliest decisions. Tap one to see it on the sheet."), Font.SMALL, theme.MUTED)
        rows = rect.rows(max(1, int(rect.h // 72)), Gap.TIGHT)
        for index, (mistake, row) in enumerate(zip(review.mistakes, rows, strict=False)):
            show = partial(self._open, review, index)
            plate(c, f"decision:{index + 1}", row, show, label=words.describe(mistake.game, mistake.made))
            rank, rest = row.inset(Gap.NORMAL, Gap.TIGHT).split_left(24, Gap.NORMAL)
            _draw_rank(c, rank.cx, rank.cy, index + 1)
            head, *lines = rest.rows(3)
            c.text(head, _("Round {number}").format(number=mistake.game.round), Font.SMALL, theme.MUTED)
            c.text(
                head.inset(Gap.TIGHT, 0),
                signed(-mistake.lost),
                Font.LEAD,
                theme.WARN,
                bold=True,
                align="right",
            )
            for line, move in zip(lines, (mistake.made, mistake.better), strict=True):
                sign, line = line.split_left(16, Gap.SNUG)
                draw_sign(c, sign.cx, sign.cy, 16, better=move is mistake.better)
                word, line = line.split_left(50, Gap.TIGHT)
                c.text(word, _("Better") if move is mistake.better else _("Played"), Font.SMALL, theme.MUTED)
                c.text(line, words.describe(mistake.game, move), Font.BODY, cut=True)
        return min(len(rows), len(review.mistakes))

    def _open(self, review: Review, index: int) -> None:
        self.nav.push(DecisionPage(self.nav, review.mistakes, index, self._allowed))


def _draw_rank(c: Canvas, x: float, y: float, rank: int, size: float = 22) -> None:
    c.disc(x, y, size, theme.WARN)
    c.label(x, y, str(rank), max(Font.CAPTION, size * 0.64), theme.INK)


def _draw_forecast(c: Canvas, rect: Rect, review: Review, listed: int) -> None:
    c.box(rect, theme.CARD, Control.RADIUS)
    title, chart = rect.split_top(26)
    c.text(
        title.inset(Gap.WIDE, 0)._replace(y=title.y + 4),
        _("Expected total, round by round"),
        Font.SMALL,
        theme.MUTED,
    )
    starts = {forecast.round: forecast.events for forecast in reversed(review.forecasts)}
    line = Series([(forecast.events, forecast.expected) for forecast in review.forecasts], theme.GO)
    place = draw_plot(c, chart, [line], [(at, str(n)) for n, at in starts.items()], from_zero=False)
    pins: list[tuple[float, float]] = []
    for mistake in review.mistakes[:listed]:
        x, y = place(mistake.event + 1, review.forecasts[mistake.event + 1].expected)
        # Each pin stands off its drop, at the first spot that is free.
        spots = [(x + dx, y + dy) for dx in (0, 21, -21, 42, -42) for dy in (22, -26, 43, -47)]
        room = Rect(chart.x + 48, chart.y + 12, chart.w - 60, chart.h - 48)
        free = (s for s in spots if not room.distance(*s) and all(dist(s, pin) >= 20 for pin in pins))
        pins.append(next(free, (x, y)))
        c.line([(x, y), pins[-1]], theme.WARN, 1.5)
    for rank, pin in enumerate(pins, 1):
        _draw_rank(c, *pin, rank, 18)


def _draw_ledger(c: Canvas, rect: Rect, review: Review) -> None:
    """The four numbers add up as they are shown."""
    start, choice = round(review.forecasts[0].expected), round(review.choice)
    c.box(rect, theme.CARD, Control.RADIUS)
    sums, note = rect.inset(Gap.NORMAL, Gap.NORMAL).split_top(54, Gap.TIGHT)
    entries = (
        (str(start), _("Expected"), theme.TEXT),
        (signed(review.total - start - choice), _("Luck"), theme.TEXT),
        (signed(choice), _("Choices"), theme.WARN if choice else theme.TEXT),
        (f"= {review.total}", _("Result"), theme.GO),
    )
    for place, (number, label, colour) in zip(sums.columns(4, Gap.TIGHT), entries, strict=True):
        top, below = place.split_top(34)
        c.label(top.cx, top.cy, number, Font.DISPLAY, colour)
        c.text(below, label, Font.SMALL, theme.MUTED, align="centre")
    text = _("“Expected” is what the coach makes of average dice. “Luck” includes what it misjudges.")
    if close := round(-review.close_calls):
        text += " " + _("Close calls, too small to be mistakes, cost {points} in all.").format(points=close)
    c.paragraph(note, text, Font.SMALL, theme.MUTED, middle=True)
