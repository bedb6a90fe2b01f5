"""The course of one player's game: how the total to be expected fell and rose, by luck and by choice."""

from collections.abc import Callable
from math import dist

from companion.coach import Review
from companion.text.i18n import _
from companion.text.verdicts import signed
from companion.ui.navigation import Navigator, Page
from companion.ui.scene import theme
from companion.ui.scene.canvas import Canvas
from companion.ui.scene.scale import Control, Font, Gap
from companion.ui.scene.shapes import Rect
from companion.ui.widgets.controls import empty_page, heading
from companion.ui.widgets.plot import Series, draw_plot

_PINS = 5


class CoursePage(Page):
    """A review's forecast, with its luck and its choices. `allowed` tells whether it may still be shown."""

    def __init__(self, nav: Navigator, review: Review, allowed: Callable[[], bool]) -> None:
        super().__init__(nav)
        self._review, self._allowed = review, allowed

    def draw(self, c: Canvas) -> None:
        body = heading(c, _("Luck and choice"), self.nav.back)
        if not self._allowed():
            empty_page(c, body, "chart", _("Finish the game first"))
            return
        sums, chart = body.split_bottom(270, Gap.NORMAL) if c.upright else body.split_right(250, Gap.NORMAL)
        _draw_forecast(c, chart, self._review)
        luck, choice = sums.rows(2, Gap.NORMAL)
        text = _("What the dice gave or took, against average ones. It includes what the coach misjudges.")
        _draw_sum(c, luck, _("Luck"), self._review.luck, text)
        text = _("Against the coach, who plays far better than people do.")
        if close := round(-self._review.close_calls):
            text += " " + _("Close calls, too small to be mistakes, cost {points} in all.").format(
                points=close
            )
        _draw_sum(c, choice, _("Choices"), self._review.choice, text)


def draw_rank(c: Canvas, x: float, y: float, rank: int, size: float = 22) -> None:
    """Draw a mistake's place among the costliest."""
    c.disc(x, y, size, theme.WARN)
    c.label(x, y, str(rank), max(Font.CAPTION, size * 0.64), theme.INK)


def _draw_sum(c: Canvas, rect: Rect, label: str, points: float, text: str) -> None:
    c.box(rect, theme.CARD, Control.RADIUS)
    head, rest = rect.inset(Gap.WIDE, Gap.NORMAL).split_top(36, Gap.TIGHT)
    used = c.text(head, signed(points), Font.DISPLAY, bold=True, align="right")
    c.text(head._replace(w=head.w - used - Gap.NORMAL), label, Font.TITLE, bold=True)
    c.paragraph(rest, text, Font.BODY, theme.MUTED)


def _draw_forecast(c: Canvas, rect: Rect, review: Review) -> None:
    c.box(rect, theme.CARD, Control.RADIUS)
    title, chart = rect.split_top(30)
    text = _("The total that the coach could still reach, by round")
    c.text(title.inset(Gap.WIDE, 0)._replace(y=title.y + 4), text, Font.SMALL, theme.MUTED)
    starts = {forecast.round: forecast.events for forecast in reversed(review.forecasts)}
    line = Series([(forecast.events, forecast.expected) for forecast in review.forecasts], theme.GO)
    place = draw_plot(c, chart, [line], [(at, str(n)) for n, at in starts.items()], from_zero=False)
    pins: list[tuple[float, float]] = []
    for mistake in review.mistakes[:_PINS]:
        x, y = place(mistake.event + 1, review.forecasts[mistake.event + 1].expected)
        # Each pin stands off its drop, at the first spot that is free.
        spots = [(x + dx, y + dy) for dx in (0, 21, -21, 42, -42) for dy in (22, -26, 43, -47)]
        room = Rect(chart.x + 48, chart.y + 12, chart.w - 60, chart.h - 48)
        free = (s for s in spots if not room.distance(*s) and all(dist(s, pin) >= 20 for pin in pins))
        pins.append(next(free, (x, y)))
        c.line([(x, y), pins[-1]], theme.WARN, 1.5)
    for rank, pin in enumerate(pins, 1):
        draw_rank(c, *pin, rank, 19)
