"""The end of the game on the table."""

from __future__ import annotations

from companion.storage import metadata
from companion.table.changes import TakeUp
from companion.table.role import Role
from companion.table.table import Table
from companion.text.i18n import _
from companion.ui import routes
from companion.ui.navigation import Navigator, Page
from companion.ui.pages.game.undo import UndoButtons
from companion.ui.pages.start.menu import MenuTiles
from companion.ui.scene.canvas import Canvas
from companion.ui.scene.scale import Control, Font, Gap
from companion.ui.scene.shapes import Rect
from companion.ui.widgets.controls import Tile, button, tile_grid
from companion.ui.widgets.scores import draw_scores, draw_verdict


class ResultPage(Page):
    """The result of the game on the table, with the ways on from there."""

    def __init__(self, nav: Navigator, table: Table, role: Role, menu: MenuTiles) -> None:
        super().__init__(nav)
        self._table, self._role, self._menu = table, role, menu
        self._undo = UndoButtons(nav, table, role)

    def draw(self, c: Canvas) -> None:
        timeline = self._table.playing
        bar, body = c.rect.inset(Gap.TIGHT).split_top(Control.HEIGHT, Gap.SNUG)
        place, bar = bar.split_left(Control.HEIGHT, Gap.NORMAL)
        button(c, "menu", place, "", self.nav.to(routes.Menu()), icon="menu")
        bar = self._undo.draw(c, bar, 150)
        if c.upright:
            bar, body = body.split_top(56, Gap.SNUG)
        draw_verdict(c, bar, timeline)
        row, body = body.inset(Gap.TIGHT, 0).split_bottom(70, Gap.NORMAL)
        draw_scores(c, body, timeline)
        self._buttons(c, row.inset(0, Gap.HAIR))

    def stamp(self) -> object:
        return self._table.timeline

    def key(self, name: str) -> None:
        if name == "undo":
            self._undo.undo()

    def _buttons(self, c: Canvas, row: Rect) -> None:
        record = self._table.playing.record
        tiles = [
            Tile("sheets", _("Sheets"), "list", self.nav.to(routes.Stepper(record))),
            Tile("review", _("Review"), "chart", self.nav.to(routes.Review(record))),
            *(self._menu.only("download") or self._menu.only("new-game")),
        ]
        if not self._role.watches:
            again, row = row.split_right(row.w * 0.32, Gap.NORMAL)
            button(
                c, "rematch", again, _("Rematch"), self._rematch, icon="reroll", look="go", size=Font.TITLE
            )
        tile_grid(c, row, tiles, len(tiles))

    def _rematch(self) -> None:
        last = self._table.playing
        self._table.submit(self._role, TakeUp(metadata.new_record(last.game.setup, last.computer)))
