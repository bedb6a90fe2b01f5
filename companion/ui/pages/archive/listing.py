"""What the pages about stored games share: a game's date and marks, and opening one."""

from datetime import datetime

from companion.rules import Record, Setup
from companion.storage.store import GameStore, NoSuchGame
from companion.storage.summary import Summary
from companion.table.table import Table
from companion.text.i18n import _
from companion.ui import routes
from companion.ui.navigation import Navigator
from companion.ui.pages.dialog import Dialog
from companion.ui.scene import fonts, theme
from companion.ui.scene.canvas import Canvas
from companion.ui.scene.scale import Font, Gap, IconSize
from companion.ui.scene.shapes import Rect


def day(game: Summary) -> str:
    """Return the day on which a game began."""
    if not game.date:
        return _("No date")
    date = datetime.fromisoformat(game.date)
    return _("{year}-{month}-{day}").format(year=date.year, month=f"{date.month:02}", day=f"{date.day:02}")


def draw_notes(c: Canvas, rect: Rect, text: str, game: Summary, hints: bool) -> None:
    """Write a small line, followed by what sets a game apart. With little room, only the icons show."""
    has_house_rules = (game.bar_bonus, game.blue_bonus) != (Setup.bar_bonus, Setup.blue_bonus)
    marks = [
        (icon, word, colour)
        for holds, icon, word, colour in (
            (hints, "bulb", _("Hints"), theme.WARN),
            (game.virtual, "die", _("Virtual dice"), theme.MUTED),
            (has_house_rules, "home", _("House rules"), theme.MUTED),
        )
        if holds
    ]
    used = c.text(rect._replace(w=rect.w - 24 * len(marks)), text, Font.SMALL, theme.MUTED, cut=True)
    rect = rect.split_left(used, Gap.NORMAL)[1]
    size = c.at_least_large(Font.SMALL)
    needed = sum(18 + Gap.TIGHT + fonts.width(word, size) + Gap.NORMAL for _icon, word, _colour in marks)
    worded = needed <= rect.w
    for icon, word, colour in marks:
        sign, rect = rect.split_left(18, Gap.TIGHT)
        c.icon(sign.cx, sign.cy, icon, IconSize.SMALL, colour)
        if worded:
            rect = rect.split_left(c.text(rect, word, Font.SMALL, colour), Gap.NORMAL)[1]


def load(nav: Navigator, table: Table, store: GameStore, game_id: str) -> Record | None:
    """Return a listed game as it is now, or say why there is none."""
    if table.holds(game_id):
        return table.playing.record
    try:
        return store.load(game_id)
    except NoSuchGame as error:
        text = _("It was deleted meanwhile, or it is damaged. ({cause})").format(cause=error)
        nav.push(Dialog(nav, _("This game can't be opened"), text))
        return None


def step_through(nav: Navigator, table: Table, store: GameStore, game_id: str) -> None:
    """Open a listed game in the stepper."""
    if record := load(nav, table, store, game_id):
        nav.open(routes.Stepper(record))
