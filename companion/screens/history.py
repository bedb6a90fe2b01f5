"""The stored games: those that were put aside, and the finished ones."""

from __future__ import annotations

from bisect import bisect_right
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from companion.i18n import _
from companion.rules import printed
from companion.scene import fonts, theme
from companion.scene.canvas import Canvas
from companion.scene.controls import button, choice, pager, plate
from companion.scene.shapes import Rect
from companion.screens import lists, stepper
from companion.screens.page import Dialog, Page
from companion.storage.summary import Summary, summarise
from companion.table import words

if TYPE_CHECKING:
    from companion.screens.viewer import Viewer

_MOST_ROWS = 12
_LEAPS = 10  # a long list is crossed in this many


class Shelf(NamedTuple):
    """The games from one place in a list onward. `counts` are of unfinished and of finished games."""

    finished: bool
    offset: int
    games: list[Summary]
    counts: tuple[int, int]


class HistoryPage(Page):
    """Only one page of games is ever fetched."""

    def __init__(self, viewer: Viewer) -> None:
        super().__init__(viewer)
        self.shelf: Shelf | None = None
        self._fetch(None, 0)

    def draw(self, c: Canvas) -> None:
        tabs, body = lists.heading_with_tabs(c, _("Games"), self.viewer.back)
        shelf = self.shelf
        if shelf is None:
            return
        if self._table_was != self._table_is():
            self._fetch(shelf.finished, shelf.offset)
        names = (_("Unfinished ({count})"), _("Finished ({count})"))
        options = [(bool(n), names[n].format(count=shelf.counts[n])) for n in (0, 1)]
        choice(c, "finished", tabs, options, shelf.finished, lambda finished: self._fetch(finished, 0))
        if not shelf.games:
            _draw_empty(c, body, shelf.finished)
            return
        foot, body = body.split_bottom(44, 6)
        rows = body.rows(_rows_on(c.rect.w, c.rect.h), 4)
        for game, row in zip(shelf.games, rows, strict=False):
            self._row(c, row, game)
        self._pager(c, foot.centred(min(foot.w, 440), foot.h), shelf)

    def stamp(self) -> object:
        return self.shelf and tuple(game.id for game in self.shelf.games)

    def key(self, name: str) -> None:
        if name in ("left", "right") and self.shelf:
            self._turn(self.shelf, self._pages(self.shelf)[0] + (1 if name == "right" else -1))
        else:
            super().key(name)

    def _table_is(self) -> object:
        timeline = self.app.table.timeline
        return timeline and (lists.on_table(self.app), timeline.game.over)

    def _fetch(self, finished: bool | None, offset: int) -> None:
        """With None, begin with the games that wait to be taken up, if there are any."""
        library, timeline, rows = self.app.library, self.app.table.timeline, _rows_on(*self.viewer.size)
        playing = bool(timeline and not timeline.game.over)
        self._table_was = self._table_is()

        def fetch() -> Shelf:
            counts = (library.count(False), library.count(True))
            kind = counts[0] <= playing and counts[1] > 0 if finished is None else finished
            start = min(offset, max(0, counts[kind] - 1) // rows * rows)
            return Shelf(kind, start, library.games(kind, _MOST_ROWS, start), counts)

        self.app.worker.do(fetch, partial(setattr, self, "shelf"))

    def _pages(self, shelf: Shelf) -> tuple[int, int]:
        rows = _rows_on(*self.viewer.size)
        page = -(-shelf.offset // rows)
        return page, page + -(-(shelf.counts[shelf.finished] - shelf.offset) // rows)

    def _turn(self, shelf: Shelf, page: int) -> None:
        self._fetch(shelf.finished, max(0, page) * _rows_on(*self.viewer.size))

    def _pager(self, c: Canvas, rect: Rect, shelf: Shelf) -> None:
        page, pages = self._pages(shelf)
        if pages > _LEAPS:
            leap = max(_LEAPS // 2, pages // _LEAPS)
            newer, rect = rect.split_left(56, 4)
            older, rect = rect.split_right(56, 4)
            back, on = (partial(self._turn, shelf, page + way * leap) for way in (-1, 1))
            button(c, "leap:before", newer, f"−{leap}", back if page else None, size=14)
            button(c, "leap:after", older, f"+{leap}", on if page + 1 < pages else None, size=14)
        pager(c, rect, page, pages, partial(self._turn, shelf))

    def _row(self, c: Canvas, row: Rect, game: Summary) -> None:
        current = game.id == lists.on_table(self.app)
        if current:
            game = summarise(self.app.table.playing.record, self.app.table.playing.game)
        if self.viewer.seats != frozenset():
            place, row = row.split_right(48, 4)
            ask = partial(self._ask_to_delete, game) if self._may_delete(game.id) else None
            button(c, f"delete:{game.id}", place, "", ask, icon="bin")
            if not game.over:
                place, row = row.split_right(48 if c.upright else 130, 4)
                label, act = "" if c.upright else _("Play on"), partial(self._ask_to_take_up, game.id)
                button(c, f"take-up:{game.id}", place, label, act, icon="play", look="go")
        look = partial(stepper.open_stored, self.viewer, game.id)
        plate(c, f"game:{game.id}", row, look, label=", ".join(game.players))
        notes, players = row.inset(12, 5).split_bottom(18)
        _draw_players(c, players, game)
        parts = [lists.day(game)]
        if game.over and len(game.players) == 1:
            parts.append(words.rank_name(bisect_right(printed.RANKS, game.totals[0]) - 1))
        elif not game.over:
            parts.append(_("Round {number} of {rounds}").format(number=game.round, rounds=game.rounds))
        if current:
            parts[0] = _("On the table")
        lists.draw_notes(c, notes, " · ".join(parts), game, bool(game.hints))

    def _may_delete(self, game_id: str) -> bool:
        """A phone can't take the game away from under the others."""
        return self.viewer.is_table or game_id != lists.on_table(self.app)

    def _ask_to_take_up(self, game_id: str) -> None:
        timeline, take_up = self.app.table.timeline, partial(self._take_up, game_id)
        if timeline and not timeline.game.over and game_id != lists.on_table(self.app):
            text = _("The game on the table is put aside. You can take it up again here.")
            answers = (_("Go back"), None), (_("Play on"), take_up)
            self.viewer.open(Dialog(self.viewer, _("Change games?"), text, *answers))
        else:
            take_up()

    def _take_up(self, game_id: str) -> None:
        if record := lists.load(self.viewer, game_id):
            self.viewer.close_pages()
            if game_id != lists.on_table(self.app):
                self.app.table.take_up(record)

    def _ask_to_delete(self, game: Summary) -> None:
        text = _("The game of {names} ({date}) will be gone for good, from the bests too.")
        names = ", ".join(fonts.shorten(name, 200, 17) for name in game.players)
        # Keeping comes last: that is where Enter and a second tap on the bin land.
        answers = (_("Delete"), partial(self._delete, game.id)), (_("Keep it"), None)
        text = text.format(names=names, date=lists.day(game))
        self.viewer.open(Dialog(self.viewer, _("Delete this game?"), text, *answers))

    def _delete(self, game_id: str) -> None:
        if not (self.shelf and self._may_delete(game_id)):
            return
        if game_id == lists.on_table(self.app):
            self.app.table.clear()
        self.app.worker.do(partial(self.app.library.delete, game_id))
        self._fetch(self.shelf.finished, self.shelf.offset)


def _rows_on(width: float, height: float) -> int:
    return min(_MOST_ROWS, int((height - 166) // 76 if height > width else (height - 114) // 60))


def _draw_players(c: Canvas, rect: Rect, game: Summary) -> None:
    count = len(game.players)
    places = (
        rect.grid(2, 2) if c.upright and count > 2 else rect.columns(count if c.upright else max(3, count))
    )
    for seat, (name, total, place) in enumerate(zip(game.players, game.totals, places, strict=False), 1):
        won = count > 1 and seat in game.winners
        colour = theme.WARN if won else theme.TEXT
        rest = place.split_left(c.text(place, str(total), 18, colour, bold=True), 6)[1]
        if won or seat in game.computer:
            sign, rest = rest.split_left(16, 3)
            c.icon(sign.cx, sign.cy, "crown" if won else "robot", 15, colour)
        c.text(rest._replace(w=rest.w - 12), name, 16, colour, cut=True)


def _draw_empty(c: Canvas, rect: Rect, finished: bool) -> None:
    if finished:
        title, text = _("No game is finished yet"), _("Each game that you play to its end is kept here.")
    else:
        title = _("No game is waiting")
        text = _("When you start a new game in the middle of another, the old one waits here.")
    lists.draw_message(c, rect, "clock", title, text)
