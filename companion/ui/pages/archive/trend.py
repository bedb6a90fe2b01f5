"""A chart of one figure over a person's recent games."""

from collections.abc import Sequence

from companion.storage.statistics import Results
from companion.text.i18n import _
from companion.ui.scene import theme
from companion.ui.scene.canvas import Canvas
from companion.ui.scene.scale import Control, Font, Gap, IconSize
from companion.ui.scene.shapes import Rect
from companion.ui.widgets.plot import Series, draw_plot


def draw_trend(
    c: Canvas,
    rect: Rect,
    results: Results,
    values: Sequence[int | None],
    title: str,
    line: str,
    most: int | None = None,
) -> None:
    """Plot a value for each of the recent results that has one, and mark those played with hints."""
    recent = results.recent
    c.box(rect, theme.CARD, Control.RADIUS)
    head, chart = rect.split_top(48)
    top, below = head.inset(Gap.WIDE, 0).split_bottom(42)[0].rows(2)
    if any(result.hints for result in recent):
        used = c.text(top, _("Hints"), Font.SMALL, theme.WARN, align="right")
        c.icon(top.right - used - 12, top.cy, "bulb", IconSize.SMALL, theme.WARN)
        top = top._replace(w=top.w - used - 26)
    c.text(top, title, Font.SMALL, theme.MUTED)
    c.text(below, line, Font.BODY, bold=True)
    numbers = range(len(results.every) - len(recent) + 1, len(results.every) + 1)
    points = {
        (n, value): result
        for n, value, result in zip(numbers, values, recent, strict=True)
        if value is not None
    }
    ticks = [(number, str(number)) for number in numbers[:: -max(1, len(numbers) // 5)]]
    place = draw_plot(c, chart, [Series(list(points), theme.GO, "white")], ticks, from_zero=False, most=most)
    for point, result in points.items():
        if result.hints:
            c.disc(*place(*point), 20, theme.WARN)
            c.icon(*place(*point), "bulb", 14, theme.INK)
