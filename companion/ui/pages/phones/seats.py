"""A phone's first page: take a seat, watch, or start a game."""

from __future__ import annotations

from collections.abc import Hashable
from functools import partial

from companion.table.role import Role
from companion.table.table import Table
from companion.text.i18n import _
from companion.ui import routes
from companion.ui.navigation import Navigator, Page
from companion.ui.pages.dialog import Dialog
from companion.ui.pages.start.menu import MenuTiles
from companion.ui.scene import theme
from companion.ui.scene.canvas import Act, Canvas
from companion.ui.scene.scale import Control, Font, Gap, IconSize
from companion.ui.scene.shapes import Rect
from companion.ui.widgets import art
from companion.ui.widgets.controls import Look, Tile, button, heading, plate, tile_grid


class SeatsPage(Page):
    """The seats that a phone can take. A phone that has yet to choose may not leave."""

    def __init__(
        self, nav: Navigator, table: Table, role: Role, menu: MenuTiles, route: routes.Seats
    ) -> None:
        super().__init__(nav)
        self._table, self._role, self._menu = table, role, menu
        self._presence, self._sit, self._is_vacant = route.presence, route.sit, route.is_vacant
        self.closable = route.may_leave

    def draw(self, c: Canvas) -> None:
        people, timeline = self._table.people, self._table.timeline
        title = _("Choose your seat") if people else _("Clever Cubed companion")
        body = heading(c, title, self.nav.back if self.closable else None).inset(0, Gap.TIGHT)
        row, body = body.split_bottom(160 if c.upright else 76, Gap.WIDE)
        listed = [Tile("watch", _("Just watch"), "list", partial(self._sit, None))]
        listed += self._menu.only("games", "bests", "fairness", "rules", "language")
        tile_grid(c, row, listed, 3 if c.upright else len(listed))
        if not people or (timeline and timeline.game.over):
            start, body = body.split_bottom(Control.MAIN_HEIGHT, Gap.WIDE)
            new_game = self.nav.to(routes.NewGame())
            button(c, "new-game", start, _("New game"), new_game, icon="play", look="go", size=Font.TITLE)
        if not people:
            fox, words = body.centred(body.w - 24, 180).split_top(110, Gap.NORMAL)
            art.fox(c, fox.cx, fox.cy, 96)
            text = _("No game has a seat for you yet. Start one, or wait here.")
            c.paragraph(words, text, Font.LEAD, theme.MUTED, align="centre")
        room = body._replace(h=min(body.h, 400 if c.upright else 230))
        for seat, place in zip(
            people, room.rows(4, Gap.NORMAL) if c.upright else room.grid(2, 2, Gap.NORMAL), strict=False
        ):
            self._seat(c, place, seat, people[seat])

    def stamp(self) -> Hashable:
        return tuple(self._table.people.items())

    def _seat(self, c: Canvas, rect: Rect, seat: int, name: str) -> None:
        presence = self._presence().get(seat)
        act: Act | None = None
        look: Look = "plain"
        if self._role.plays(seat):
            state, act, look = _("Your seat"), self.nav.close_all, "on"
        elif self._is_vacant(seat) and seat in self._table.playing.away:
            state = _("Set to pass: tap to play on here")
            act = partial(self._take_over, seat, name) if presence else partial(self._sit, seat)
        elif presence is None:
            state, act = _("Free: tap to sit here"), partial(self._sit, seat)
        elif presence == "gone":
            state, act = _("Phone gone: tap to take over"), partial(self._take_over, seat, name)
        else:
            state = _("Taken") if presence == "here" else _("Taken, but not connected")
        ink = plate(c, f"sit:{seat}", rect, act, look, f"{name}: {state}")
        sign, rest = rect.inset(Gap.SECTION, 0).centred(rect.w - 32, 56).split_left(32, Gap.WIDE)
        c.icon(sign.cx, sign.cy, "phone" if presence else "person", IconSize.TILE, ink)
        top, below = rest.split_top(32)
        c.text(top, name, Font.TITLE, ink, bold=True, cut=True)
        c.text(below, state, Font.LEAD, theme.GO if act and look != "on" else ink)

    def _take_over(self, seat: int, name: str) -> None:
        text = _("From now on this phone plays for {name}, and the other one does not.").format(name=name)
        answers = (_("Go back"), None), (_("Take over"), partial(self._sit, seat))
        self.nav.push(Dialog(self.nav, _("Take over this seat?"), text, *answers))
