"""A phone's first page: take a seat, watch, or start a game."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Literal

from companion.i18n import _
from companion.scene import art, theme
from companion.scene.canvas import Act, Canvas
from companion.scene.controls import Look, button, heading, plate
from companion.scene.shapes import Rect
from companion.screens import menu
from companion.screens.new_game import NewGamePage
from companion.screens.page import Dialog, Page

if TYPE_CHECKING:
    from companion.app import App
    from companion.screens.viewer import Viewer

# A seat's phone is connected, or not just now, or has been gone so long that another may take over.
Hold = Literal["here", "away", "gone"]


def people_of(app: App) -> dict[int, str]:
    """Return the names in the seats that a phone can take."""
    timeline = app.table.timeline
    names = enumerate(timeline.record.setup.players, 1) if timeline else ()
    return {seat: name for seat, name in names if timeline and seat not in timeline.computer}


class SeatsPage(Page):
    """`sit` takes a seat, or None to watch. A phone that has yet to choose may not leave."""

    def __init__(
        self,
        viewer: Viewer,
        holds: Callable[[], Mapping[int, Hold]],
        sit: Callable[[int | None], object],
        *,
        may_leave: bool,
    ) -> None:
        super().__init__(viewer)
        self._holds, self._sit, self._may_leave = holds, sit, may_leave

    def draw(self, c: Canvas) -> None:
        viewer, people, timeline = self.viewer, people_of(self.app), self.app.table.timeline
        title = _("Choose your seat") if people else _("Clever Cubed companion")
        body = heading(c, title, viewer.back if self._may_leave else None).inset(0, 4)
        row, body = body.split_bottom(76, 12)
        listed = [menu.Entry("watch", _("Just watch"), "list", partial(self._sit, None))]
        listed += [entry for entry in menu.entries(viewer) if entry.key in ("rules", "language")]
        menu.draw_tiles(c, row, listed, len(listed))
        if not people or (timeline and timeline.game.over):
            start, body = body.split_bottom(64, 12)
            new_game = partial(self._open, NewGamePage)
            button(c, "new-game", start, _("New game"), new_game, icon="play", look="go", size=22)
        if not people:
            fox, words = body.centred(body.w - 24, 180).split_top(110, 10)
            art.fox(c, fox.cx, fox.cy, 96)
            text = _("No game has a seat for you yet. Start one, or wait here.")
            c.paragraph(words, text, 18, theme.MUTED, align="centre")
        room = body._replace(h=min(body.h, 400 if c.upright else 230))
        for seat, place in zip(people, room.rows(4, 10) if c.upright else room.grid(2, 2, 10), strict=False):
            self._seat(c, place, seat, people[seat])

    def stamp(self) -> Hashable:
        return tuple(people_of(self.app).items())

    def _open(self, page: Callable[[Viewer], Page]) -> None:
        self.viewer.open(page(self.viewer))

    def _seat(self, c: Canvas, rect: Rect, seat: int, name: str) -> None:
        hold = self._holds().get(seat)
        act: Act | None = None
        look: Look = "plain"
        if self.viewer.plays(seat):
            state, act, look = _("Your seat"), self.viewer.close_pages, "on"
        elif hold is None:
            state, act = _("Free: tap to sit here"), partial(self._sit, seat)
        elif hold == "gone":
            state, act = _("Its phone has gone: tap to take over"), partial(self._take_over, seat, name)
        else:
            state = _("Taken") if hold == "here" else _("Taken, by a phone that is not connected")
        ink = plate(c, f"sit:{seat}", rect, act, look, f"{name}: {state}")
        sign, rest = rect.inset(16, 0).centred(rect.w - 32, 56).split_left(32, 12)
        c.icon(sign.cx, sign.cy, "phone" if hold else "person", 30, ink)
        top, below = rest.split_top(32)
        c.text(top, name, 24, ink, bold=True, cut=True)
        c.text(below, state, 15, ink if hold else theme.GO)

    def _take_over(self, seat: int, name: str) -> None:
        text = _("From now on this phone plays for {name}, and the other one does not.").format(name=name)
        answers = (_("Go back"), None), (_("Take over"), partial(self._sit, seat))
        self.viewer.open(Dialog(self.viewer, _("Take over this seat?"), text, *answers))
