"""Each player's best games and trend, and the best solo games of all."""

from functools import partial

from companion.runtime.worker import Worker
from companion.storage import statistics
from companion.storage.statistics import PlayerStats, Result, Results
from companion.storage.store import GameStore
from companion.table.table import Table
from companion.text.i18n import _, ngettext
from companion.ui.navigation import Navigator, Page
from companion.ui.pages.archive import listing
from companion.ui.scene import theme
from companion.ui.scene.canvas import Act, Canvas
from companion.ui.scene.scale import Control, Font, Gap, IconSize
from companion.ui.scene.shapes import Rect
from companion.ui.widgets.controls import button, choice, empty_page, heading_with_tabs, plate
from companion.ui.widgets.plot import Series, draw_plot


class BestsPage(Page):
    """The players' results and the solo top ten. `people` is None until they are counted."""

    def __init__(self, nav: Navigator, table: Table, store: GameStore, worker: Worker) -> None:
        super().__init__(nav)
        self._table, self._store = table, store
        self.people: list[PlayerStats] | None = None
        self.top: list[Result] = []
        self.view, self.person, self.kind = "players", 0, "solo"

        def count() -> tuple[list[PlayerStats], list[Result]]:
            games = self._store.games(True)
            return statistics.player_stats(games), statistics.best_solo_games(games)

        def show(counted: tuple[list[PlayerStats], list[Result]]) -> None:
            self.people, self.top = counted

        worker.do(count, show)

    def draw(self, c: Canvas) -> None:
        tabs, body = heading_with_tabs(c, _("Bests"), self.nav.back)
        if self.people is None:
            return
        if not self.people:
            text = _("Play a game to its end, and your best and your trend appear here.")
            empty_page(c, body, "crown", _("No game is finished yet"), text)
            return
        views = [("players", _("Players")), ("top", _("Solo top ten"))]
        choice(c, "view", tabs, views, self.view, partial(setattr, self, "view"))
        if self.view == "top":
            self._top(c, body)
            return
        names, body = body.split_top(Control.HEIGHT, Gap.NORMAL)
        self._names(c, names, self.people)
        self._person(c, body, self.people[self.person])

    def stamp(self) -> object:
        return self.view, self.person

    def _names(self, c: Canvas, row: Rect, people: list[PlayerStats]) -> None:
        fit, choose = 2 if c.upright else 5, partial(setattr, self, "person")
        first = self.person // fit * fit
        if len(people) > fit:
            before, row = row.split_left(48, Gap.TIGHT)
            after, row = row.split_right(48, Gap.TIGHT)
            more = first + fit < len(people)
            button(
                c, "names:before", before, "", partial(choose, first - fit) if first else None, icon="back"
            )
            button(c, "names:after", after, "", partial(choose, first + fit) if more else None, icon="next")
        for index, place in zip(range(first, len(people)), row.columns(fit, Gap.TIGHT), strict=False):
            name, act, shown = people[index].name, partial(choose, index), index == self.person
            button(c, f"person:{index}", place, name, act, look="on" if shown else "plain", cut=True)

    def _person(self, c: Canvas, rect: Rect, person: PlayerStats) -> None:
        kinds = {kind: own for kind, own in (("solo", person.solo), ("group", person.group)) if own}
        kind = self.kind if self.kind in kinds else next(iter(kinds))
        results, names = kinds[kind], {"solo": _("Solo"), "group": _("With others")}
        side, chart = rect.split_top(240, Gap.NORMAL) if c.upright else rect.split_left(320, Gap.NORMAL)
        switch, figures = side.split_top(Control.HEIGHT, Gap.SNUG)
        choice(c, "kind", switch, [(k, names[k]) for k in kinds], kind, partial(setattr, self, "kind"))
        best, unaided, mean, games = figures.grid(2, 2, Gap.SNUG)
        self._best(c, "best", best, _("Best"), results.best)
        self._best(c, "unaided", unaided, _("Best without hints"), results.best_unaided)
        hinted = _("{count} with hints").format(count=results.hinted) if results.hinted else ""
        won = _("{count} won").format(count=results.wins) if kind == "group" else ""
        _figure(c, "mean", mean, _("Average"), f"{results.mean:.0f}")
        note = _figure(c, "games", games, _("Games"), str(results.games))
        c.text(note, ", ".join(filter(None, (won, hinted))), Font.SMALL, theme.MUTED, cut=True)
        _draw_trend(c, chart, results)

    def _best(self, c: Canvas, key: str, rect: Rect, label: str, best: Result | None) -> None:
        if best is None:
            _figure(c, key, rect, label, "–")
            return
        note = _figure(c, key, rect, label, str(best.total), self._opener(best))
        listing.draw_notes(c, note, listing.day(best.game), best.game, best.hints)

    def _top(self, c: Canvas, rect: Rect) -> None:
        if not self.top:
            text = _("Only solo games count here, since totals with others can't be compared.")
            empty_page(c, rect, "crown", _("No solo game is finished yet"), text)
            return
        rows = [
            row
            for column in rect.columns(1 if c.upright else 2, Gap.SNUG)
            for row in column.rows(10 if c.upright else 5, Gap.TIGHT)
        ]
        for rank, (result, row) in enumerate(zip(self.top, rows, strict=False), 1):
            plate(c, f"top:{rank}", row, self._opener(result), label=result.name)
            place, rest = row.inset(Gap.NORMAL, Gap.TIGHT).split_left(30, Gap.NORMAL)
            c.disc(place.cx, place.cy, 30, theme.WARN if rank == 1 else theme.CARD)
            c.label(place.cx, place.cy, str(rank), Font.BODY, theme.INK if rank == 1 else theme.TEXT)
            points, rest = rest.split_right(56, Gap.TIGHT)
            c.text(points.inset(Gap.TIGHT, 0), str(result.total), Font.TITLE, bold=True, align="right")
            name, notes = rest.centred(rest.w, min(rest.h, 46)).split_top(min(rest.h, 46) * 0.58)
            c.text(name, result.name, Font.LEAD, bold=True, cut=True)
            listing.draw_notes(c, notes, listing.day(result.game), result.game, result.hints)

    def _opener(self, result: Result) -> Act:
        return partial(listing.step_through, self.nav, self._table, self._store, result.game.id)


def _figure(c: Canvas, key: str, rect: Rect, label: str, number: str, act: Act | None = None) -> Rect:
    """Draw a number under its label, and return the room for a note."""
    plate(c, key, rect, act, label=label)
    top, rest = rect.centred(rect.w - 20, min(rect.h - 10, 100)).split_top(20)
    note, middle = rest.split_bottom(18)
    c.text(top, label, Font.SMALL, theme.MUTED)
    c.text(middle, number, Font.HERO, bold=True)
    if act:
        c.icon(middle.right - 6, middle.cy, "next", IconSize.SMALL, theme.MUTED)
    return note


def _draw_trend(c: Canvas, rect: Rect, results: Results) -> None:
    recent = results.recent
    c.box(rect, theme.CARD, Control.RADIUS)
    head, chart = rect.split_top(48)
    title, line = head.inset(Gap.WIDE, 0).split_bottom(42)[0].rows(2)
    if any(result.hints for result in recent):
        used = c.text(title, _("Hints"), Font.SMALL, theme.WARN, align="right")
        c.icon(title.right - used - 12, title.cy, "bulb", IconSize.SMALL, theme.WARN)
        title = title._replace(w=title.w - used - 26)
    text = ngettext("The last game", "The last {count} games", len(recent))
    c.text(title, text.format(count=len(recent)), Font.SMALL, theme.MUTED)
    c.text(line, trend_text(results), Font.BODY, bold=True)
    first = results.games - len(recent) + 1
    points = [(number, result.total) for number, result in enumerate(recent, first)]
    ticks = [(number, str(number)) for number, _total in points[:: -max(1, len(points) // 5)]]
    place = draw_plot(c, chart, [Series(points, theme.GO, "white")], ticks, from_zero=False)
    for point, result in zip(points, recent, strict=True):
        if result.hints:
            c.disc(*place(*point), 20, theme.WARN)
            c.icon(*place(*point), "bulb", 14, theme.INK)


def trend_text(results: Results) -> str:
    if results.trend is None:
        return _("A trend needs {count} games.").format(count=statistics.TREND_GAMES)
    points = abs(round(results.trend))
    if not points or not _stands_out([result.total for result in results.recent], results.trend):
        return _("No clear trend up or down.")
    if results.trend > 0:
        text = ngettext(
            "Rising by about {count} point a game.", "Rising by about {count} points a game.", points
        )
    else:
        text = ngettext(
            "Falling by about {count} point a game.", "Falling by about {count} points a game.", points
        )
    return text.format(count=points)


def _stands_out(totals: list[int], slope: float) -> bool:
    """Tell whether a slope is twice its standard error: totals swing widely by luck alone."""
    count, mean = len(totals), sum(totals) / len(totals)
    explained = slope**2 * count * (count**2 - 1) / 12
    return explained * (count - 2) > 4 * (sum((total - mean) ** 2 for total in totals) - explained)
