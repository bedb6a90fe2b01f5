"""The end of a game: who won, the score by area, and how it grew."""

from __future__ import annotations

from functools import partial

from companion import facts
from companion.i18n import _
from companion.rules import AREAS, Game, printed
from companion.scene import art, theme
from companion.scene.canvas import Canvas
from companion.scene.controls import button
from companion.scene.shapes import Rect
from companion.screens import menu, undoing
from companion.screens.menu import Entry, MenuPage, opener
from companion.screens.new_game import rematch
from companion.screens.page import Page
from companion.screens.plot import SEAT_SIGNS, Series, draw_plot
from companion.table import words
from companion.table.timeline import Timeline


class ResultPage(Page):
    def draw(self, c: Canvas) -> None:
        viewer, timeline = self.viewer, self.app.table.playing
        bar, body = c.rect.inset(4).split_top(44, 6)
        place, bar = bar.split_left(44, 8)
        button(c, "menu", place, "", lambda: viewer.open(MenuPage(viewer)), icon="menu")
        bar = undoing.draw_buttons(viewer, c, bar, None, 150)
        if c.upright:
            bar, body = body.split_top(56, 6)
        draw_verdict(c, bar, timeline)
        row, body = body.inset(4, 0).split_bottom(70, 8)
        draw_scores(c, body, timeline)
        self._buttons(c, row.inset(0, 2))

    def stamp(self) -> object:
        return self.app.table.timeline

    def key(self, name: str) -> None:
        if name == "undo":
            undoing.undo(self.viewer)

    def _buttons(self, c: Canvas, row: Rect) -> None:
        viewer, record = self.viewer, self.app.table.playing.record
        listed = [
            Entry("sheets", _("Sheets"), "list", opener(viewer, "stepper", "StepperPage", record)),
            Entry("review", _("Review"), "chart", opener(viewer, "review", "ReviewPage", record)),
            *(
                entry
                for entry in menu.entries(viewer)
                if entry.key == ("download" if viewer.download else "new-game")
            ),
        ]
        if viewer.seats != frozenset():
            again, row = row.split_right(row.w * 0.32, 8)
            button(
                c, "rematch", again, _("Rematch"), partial(rematch, viewer), icon="reroll", look="go", size=20
            )
        menu.draw_tiles(c, row, listed, len(listed))


def draw_verdict(c: Canvas, rect: Rect, timeline: Timeline) -> None:
    game = timeline.game
    sheet, names = game.sheet(game.winners[0]), [game.setup.players[seat - 1] for seat in game.winners]
    if len(game.players) == 1:
        title = _("{points} points: {rank}").format(points=sheet.total, rank=words.rank_name(sheet.rank))
        line = _("Level {rank} of {ranks}.").format(rank=sheet.rank + 1, ranks=len(printed.RANKS))
        if sheet.rank + 1 < len(printed.RANKS):
            line += " " + _("The next starts at {points}.").format(points=printed.RANKS[sheet.rank + 1])
    else:
        title = (_("{name} wins!") if len(names) == 1 else _("A shared win: {name}")).format(
            name=", ".join(names)
        )
        line = _("With {points} points.").format(points=sheet.total)
        if [player.sheet.total for player in game.players].count(sheet.total) > len(names):
            line += " " + _("The best single area decided.")
    if facts.hints(timeline.record):
        line += " " + _("Played with hints.")
    sign, rest = rect.split_left(40, 6)
    c.icon(sign.cx, sign.cy, "crown", 34, theme.WARN)
    top, below = rest.split_top(rect.h * 0.6)
    c.text(top, title, 23, bold=True, cut=True)
    c.text(below, line, 14, theme.MUTED)


def draw_scores(c: Canvas, rect: Rect, timeline: Timeline) -> None:
    """Draw the table of points beside the totals after each round."""
    game = timeline.game
    table, chart = (
        rect.split_top(rect.h * 0.6, 8)
        if c.upright
        else rect.split_left(rect.w * (0.36 + 0.06 * len(game.players)), 8)
    )
    _table(c, table, game)
    # A round ends with the state that the next one begins with.
    ends = {game.round: game} | {state.round - 1: state for state in reversed(timeline.states)}
    series = [
        Series(
            [(n, ends[n].sheet(seat).total) for n in sorted(ends)],
            theme.SEATS[seat - 1],
            SEAT_SIGNS[seat - 1],
        )
        for seat in game.setup.seats
    ]
    c.box(chart, theme.CARD, 10)
    title, chart = chart.split_top(26)
    c.text(title.inset(12, 0)._replace(y=title.y + 4), _("Points after each round"), 14, theme.MUTED)
    draw_plot(c, chart, series, [(number, str(number)) for number in range(1, game.setup.rounds + 1)])


def _table(c: Canvas, rect: Rect, game: Game) -> None:
    c.box(rect, theme.CARD, 10)
    head, rest = rect.inset(10, 6).split_top(42)
    rows, left = rest.rows(7), 98 if c.upright else 112
    c.box(rows[-1].inset(-4, 0), theme.RAISED, 8)
    for row, area in zip(rows, AREAS, strict=False):
        art.symbol(c, row.x + 10, row.cy, 17, area)
    art.fox(c, rows[5].x + 10, rows[5].cy, 20)
    for row, label in zip(rows, [*map(words.colour_name, AREAS), _("Foxes"), _("Total")], strict=True):
        c.text(Rect(row.x + 26, row.y, left - 28, row.h), label, 16, bold=row is rows[-1])
    for seat, column in zip(
        game.setup.seats, head.split_left(left)[1].columns(len(game.players), 4), strict=True
    ):
        sheet = game.sheet(seat)
        sign, name = column.rows(2)
        c.icon(sign.cx, sign.cy, SEAT_SIGNS[seat - 1], 12, theme.SEATS[seat - 1])
        c.text(
            name, game.setup.players[seat - 1], 15, theme.SEATS[seat - 1], bold=True, align="centre", cut=True
        )
        for row, points in zip(
            rows, (*sheet.scores, sheet.total - sum(sheet.scores), sheet.total), strict=True
        ):
            won = row is rows[-1] and seat in game.winners
            c.label(
                column.cx,
                row.cy,
                str(points),
                22 if row is rows[-1] else 18,
                theme.WARN if won else theme.TEXT,
                row is rows[-1],
            )
