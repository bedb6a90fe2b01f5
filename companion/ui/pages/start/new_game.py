"""Who plays, and by which rules."""

from dataclasses import dataclass
from functools import partial

from companion.rules import Setup
from companion.storage import metadata
from companion.table.role import Role
from companion.table.table import Table
from companion.text.i18n import N_, _
from companion.ui.navigation import Navigator, Page
from companion.ui.pages.keyboard import KeyboardPage
from companion.ui.pages.start.change_games import change_games
from companion.ui.scene import theme
from companion.ui.scene.canvas import Canvas
from companion.ui.scene.scale import Control, Font, Gap, IconSize
from companion.ui.scene.shapes import Rect
from companion.ui.widgets.controls import button, choice, heading, plate

NAME_LIMIT = 24
LEVEL_NAMES = {"easy": N_("Easy"), "medium": N_("Medium"), "hard": N_("Strong")}


@dataclass
class Seat:
    """One place in the new game. A computer has a level, and a seat without a name gets one at the start."""

    name: str = ""
    level: str = ""


class NewGamePage(Page):
    """The choice of players and rules. It starts from those of the last game."""

    takes_button = True

    def __init__(self, nav: Navigator, table: Table, role: Role, known_names: list[str]) -> None:
        super().__init__(nav)
        self._table, self._role = table, role
        last = self._table.timeline
        self._known = known_names
        self.seats = [Seat(self._known[0] if self._known else "")]
        self.bar_bonus, self.blue_bonus, self.guide = Setup.bar_bonus, Setup.blue_bonus, not self._known
        if last:
            setup = last.game.setup
            levels = last.computer
            self.seats = [
                Seat("" if s in levels else n, levels.get(s, "")) for s, n in enumerate(setup.players, 1)
            ]
            self.bar_bonus, self.blue_bonus = setup.bar_bonus, setup.blue_bonus

    def draw(self, c: Canvas) -> None:
        body = heading(c, _("New game"), self.nav.back)
        if c.upright:
            seats, side = body.split_top(300, Gap.WIDE)
        else:
            side, seats = body.split_right(290, Gap.SECTION)
        rows = seats._replace(h=min(seats.h, 340)).rows(4, Gap.NORMAL)
        for index, row in zip(range(len(self.seats)), rows, strict=False):
            self._seat(c, row, index)
        if len(self.seats) < 4:
            person, computer = rows[len(self.seats)].columns(2, Gap.NORMAL)
            button(c, "add-player", person, _("Add player"), self._add_player, icon="person")
            button(
                c,
                "add-computer",
                computer,
                _("Add computer"),
                lambda: self.seats.append(Seat(level="medium")),
                icon="robot",
            )
        start, options = side.split_bottom(Control.MAIN_HEIGHT, Gap.NORMAL)
        self._options(c, options)
        button(c, "start", start, _("Start"), self.press, icon="play", look="go", size=Font.TITLE)

    def press(self) -> None:
        levels = {number: seat.level for number, seat in enumerate(self.seats, 1) if seat.level}
        setup = Setup(tuple(map(self._name, range(len(self.seats)))), self.bar_bonus, self.blue_bonus)
        record = metadata.with_guide(metadata.new_record(setup, levels), self.guide)
        change_games(self.nav, self._table, self._role, record)

    def key(self, name: str) -> None:
        if name == "enter":
            self.press()
        else:
            super().key(name)

    def stamp(self) -> int:
        return len(self.seats)

    def _name(self, index: int) -> str:
        seat = self.seats[index]
        if seat.name:
            return seat.name
        if seat.level:
            return (
                _("Fox")
                if sum(bool(s.level) for s in self.seats) == 1
                else _("Fox {number}").format(number=index + 1)
            )
        return _("Player {number}").format(number=index + 1)

    def _seat(self, c: Canvas, row: Rect, index: int) -> None:
        seat = self.seats[index]
        if len(self.seats) > 1:
            remove, row = row.split_right(Control.HEIGHT, Gap.SNUG)
            button(c, f"remove:{index + 1}", remove, "", partial(self.seats.pop, index), icon="cross")
        if index:
            up, row = row.split_right(Control.HEIGHT, Gap.SNUG)
            button(c, f"earlier:{index + 1}", up, "", partial(self._move_up, index), icon="up")
        if seat.level:
            level, row = row.split_right(96, Gap.SNUG)
            label = _(LEVEL_NAMES.get(seat.level, LEVEL_NAMES["hard"]))
            button(c, f"level:{index + 1}", level, label, partial(self._next_level, seat), look="on")
        plate(c, f"name:{index + 1}", row, partial(self._rename, seat), label=self._name(index))
        sign, rest = row.inset(Gap.NORMAL, 0).split_left(26, Gap.NORMAL)
        c.icon(sign.cx, sign.cy, "robot" if seat.level else "person", IconSize.LARGE, theme.MUTED)
        pencil, rest = rest.split_right(18, Gap.SNUG)
        c.icon(pencil.cx, pencil.cy, "pencil", IconSize.SMALL, theme.MUTED)
        c.text(rest, self._name(index), Font.TITLE, bold=True, cut=True)

    def _options(self, c: Canvas, rect: Rect) -> None:
        rows = rect._replace(h=min(rect.h, 300)).rows(3, Gap.NORMAL)
        titles = (
            _("Guide me through the first round"),
            _("House rule: an action bar's bonus"),
            _("House rule: a bonus in blue"),
        )
        places = []
        for row, title in zip(rows, titles, strict=True):
            label, place = row.split_top(28)
            c.text(label, title, Font.BODY, theme.MUTED)
            places.append(place._replace(h=min(place.h, 52)))
        choice(
            c,
            "guide",
            places[0],
            [(True, _("Yes")), (False, _("No"))],
            self.guide,
            partial(setattr, self, "guide"),
        )
        slots = [(7, _("Slot 7 (usual)")), (6, _("Slot 6"))]
        choice(c, "bar-bonus", places[1], slots, self.bar_bonus, partial(setattr, self, "bar_bonus"))
        blue = [("free", _("Any number (usual)")), ("white", _("1–6 plus White"))]
        choice(c, "blue-bonus", places[2], blue, self.blue_bonus, partial(setattr, self, "blue_bonus"))

    def _add_player(self) -> None:
        self.seats.append(Seat())
        self._rename(self.seats[-1])

    def _rename(self, seat: Seat) -> None:
        offers = [name for name in self._known if all(name != other.name for other in self.seats)]

        def done(text: str) -> None:
            seat.name = text.strip()

        self.nav.push(
            KeyboardPage(
                self.nav,
                _("Name"),
                seat.name,
                done,
                limit=NAME_LIMIT,
                name=True,
                offers=offers,
                own_keys=self._role.is_box,
            )
        )

    def _move_up(self, index: int) -> None:
        self.seats.insert(index - 1, self.seats.pop(index))

    def _next_level(self, seat: Seat) -> None:
        levels = list(LEVEL_NAMES)
        seat.level = (
            levels[(levels.index(seat.level) + 1) % len(levels)] if seat.level in levels else levels[0]
        )
