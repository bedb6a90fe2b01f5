"""The stored games: those that were put aside, and the finished ones."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from companion.rules import Record
from companion.rules.sheet import rank_of
from companion.runtime.worker import Worker
from companion.storage.statistics import oldest_first
from companion.storage.store import GameStore
from companion.storage.summary import Summary, summarise
from companion.table.changes import Clear
from companion.table.role import Role
from companion.table.table import Table
from companion.text import words
from companion.text.i18n import _
from companion.ui.navigation import Navigator, Page
from companion.ui.pages.archive import listing
from companion.ui.pages.dialog import Dialog
from companion.ui.pages.start.change_games import change_games
from companion.ui.scene import fonts, theme
from companion.ui.scene.canvas import Canvas
from companion.ui.scene.scale import Control, Font, Gap, IconSize
from companion.ui.scene.shapes import Rect
from companion.ui.widgets.controls import button, choice, empty_page, heading_with_tabs, pager, plate

_MOST_ROWS = 12
_LEAPS = 10  # a long list is crossed in this many


class GameList(NamedTuple):
    """The games of one kind, shown from `offset` on. `counts` are of unfinished and of finished games."""

    finished: bool
    offset: int
    games: list[Summary]
    counts: tuple[int, int]


class HistoryPage(Page):
    """The list of stored games. The latest by date come first. A phone can `download` each."""

    def __init__(
        self,
        nav: Navigator,
        table: Table,
        role: Role,
        store: GameStore,
        worker: Worker,
        download: Callable[[Record], object] | None = None,
    ) -> None:
        super().__init__(nav)
        self._download = download
        self._table, self._role, self._store, self._worker = table, role, store, worker
        self._rows = _MOST_ROWS  # until the screen's size is known
        self.listed: GameList | None = None
        self._fetch(None, 0)

    def draw(self, c: Canvas) -> None:
        self._rows = _rows_on(c.rect.w, c.rect.h)
        tabs, body = heading_with_tabs(c, _("Games"), self.nav.back)
        listed = self.listed
        if listed is None:
            return
        if self._table_was != self._table_is():
            self._fetch(listed.finished, listed.offset)
        names = (_("Unfinished ({count})"), _("Finished ({count})"))
        options = [(bool(n), names[n].format(count=listed.counts[n])) for n in (0, 1)]
        choice(c, "finished", tabs, options, listed.finished, lambda finished: self._fetch(finished, 0))
        if not listed.games:
            _draw_empty(c, body, listed.finished)
            return
        foot, body = body.split_bottom(Control.HEIGHT, Gap.SNUG)
        rows = body.rows(self._rows, Gap.TIGHT)
        for game, row in zip(listed.games[listed.offset :], rows, strict=False):
            self._row(c, row, game)
        self._pager(c, foot.centred(min(foot.w, 440), foot.h), listed)

    def stamp(self) -> object:
        return self.listed and tuple(game.id for game in self.listed.games[self.listed.offset :][:_MOST_ROWS])

    def key(self, name: str) -> None:
        if name in ("left", "right") and self.listed:
            self._turn(self.listed, self._pages(self.listed)[0] + (1 if name == "right" else -1))
        else:
            super().key(name)

    def _table_is(self) -> object:
        timeline = self._table.timeline
        return timeline and (timeline.id, timeline.game.over)

    def _fetch(self, finished: bool | None, offset: int) -> None:
        """With None, begin with the games that wait to be taken up, if there are any."""
        store, timeline, rows = self._store, self._table.timeline, self._rows
        playing = bool(timeline and not timeline.game.over)
        self._table_was = self._table_is()

        def fetch() -> GameList:
            counts = (store.count(False), store.count(True))
            none_waiting = counts[0] <= playing
            kind = (none_waiting and counts[1] > 0) if finished is None else finished
            start = min(offset, max(0, counts[kind] - 1) // rows * rows)
            # By date, since an import is saved last and must not bury tonight's game.
            return GameList(kind, start, oldest_first(store.games(kind))[::-1], counts)

        self._worker.do(fetch, partial(setattr, self, "listed"))

    def _pages(self, listed: GameList) -> tuple[int, int]:
        rows = self._rows
        page = -(-listed.offset // rows)
        return page, page + -(-(listed.counts[listed.finished] - listed.offset) // rows)

    def _turn(self, listed: GameList, page: int) -> None:
        last = max(0, len(listed.games) - 1) // self._rows
        self.listed = listed._replace(offset=min(max(0, page), last) * self._rows)

    def _pager(self, c: Canvas, rect: Rect, listed: GameList) -> None:
        page, pages = self._pages(listed)
        if pages > _LEAPS:
            leap = max(_LEAPS // 2, pages // _LEAPS)
            newer, rect = rect.split_left(56, Gap.TIGHT)
            older, rect = rect.split_right(56, Gap.TIGHT)
            back, on = (partial(self._turn, listed, page + way * leap) for way in (-1, 1))
            button(c, "leap:before", newer, f"−{leap}", back if page else None, size=Font.SMALL)
            button(c, "leap:after", older, f"+{leap}", on if page + 1 < pages else None, size=Font.SMALL)
        pager(c, rect, page, pages, partial(self._turn, listed))

    def _row(self, c: Canvas, row: Rect, game: Summary) -> None:
        current = self._table.holds(game.id)
        if current:
            game = summarise(self._table.playing.record, self._table.playing.game)
        if not self._role.watches:
            place, row = row.split_right(48, Gap.TIGHT)
            ask = partial(self._ask_to_delete, game) if self._may_delete(game.id) else None
            button(c, f"delete:{game.id}", place, "", ask, icon="bin")
        if self._download:
            place, row = row.split_right(48, Gap.TIGHT)
            save = partial(self._save, self._download, game.id)
            ink = plate(c, f"download:{game.id}", place, save, label=_("Save record"))
            c.icon(place.cx, place.cy, "download", IconSize.LARGE, ink)
        timeline = self._table.timeline
        if not game.over and (not self._role.watches or timeline is None or timeline.game.over):
            place, row = row.split_right(48 if c.upright else 130, Gap.TIGHT)
            label, act = "" if c.upright else _("Play on"), partial(self._take_up, game.id)
            button(c, f"take-up:{game.id}", place, label, act, icon="play", look="go")
        look = partial(listing.step_through, self.nav, self._table, self._store, game.id)
        plate(c, f"game:{game.id}", row, look, label=", ".join(game.players))
        notes, players = row.inset(Gap.WIDE, Gap.TIGHT).split_bottom(18)
        _draw_players(c, players, game)
        parts = [listing.day(game)]
        if game.over and len(game.players) == 1:
            parts.append(words.rank_name(rank_of(game.totals[0])))
        elif not game.over:
            parts.append(_("Round {number} of {rounds}").format(number=game.round, rounds=game.rounds))
        if current:
            parts[0] = _("On the table")
        listing.draw_notes(c, notes, " · ".join(parts), game, bool(game.hints))

    def _may_delete(self, game_id: str) -> bool:
        """A phone can't take the game away from under the others."""
        return self._role.is_box or not (self._role.watches or self._table.holds(game_id))

    def _save(self, download: Callable[[Record], object], game_id: str) -> None:
        if record := listing.load(self.nav, self._table, self._store, game_id):
            download(record)

    def _take_up(self, game_id: str) -> None:
        if self._table.holds(game_id):
            self.nav.close_all()
        elif record := listing.load(self.nav, self._table, self._store, game_id):
            change_games(self.nav, self._table, self._role, record, always_ask=True)

    def _ask_to_delete(self, game: Summary) -> None:
        text = _("The game of {names} ({date}) will be gone for good, from the bests too.")
        names = ", ".join(fonts.shorten(name, 200, Font.LEAD) for name in game.players)
        # Keeping comes last: that is where Enter and a second tap on the bin land.
        answers = (_("Delete"), partial(self._delete, game.id)), (_("Keep it"), None)
        text = text.format(names=names, date=listing.day(game))
        self.nav.push(Dialog(self.nav, _("Delete this game?"), text, *answers))

    def _delete(self, game_id: str) -> None:
        if not (self.listed and self._may_delete(game_id)):
            return
        if self._table.holds(game_id):
            self._table.submit(self._role, Clear())
        self._worker.do(partial(self._store.delete, game_id))
        self._fetch(self.listed.finished, self.listed.offset)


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
        rest = place.split_left(c.text(place, str(total), Font.LEAD, colour, bold=True), Gap.SNUG)[1]
        if won or seat in game.computer:
            sign, rest = rest.split_left(16, Gap.TIGHT)
            c.icon(sign.cx, sign.cy, "crown" if won else "robot", IconSize.SMALL, colour)
        c.text(rest._replace(w=rest.w - 12), name, Font.BODY, colour, cut=True)


def _draw_empty(c: Canvas, rect: Rect, finished: bool) -> None:
    if finished:
        title, text = _("No game is finished yet"), _("Each game that you play to its end is kept here.")
    else:
        title = _("No game is waiting")
        text = _("When you start a new game in the middle of another, the old one waits here.")
    empty_page(c, rect, "clock", title, text)
