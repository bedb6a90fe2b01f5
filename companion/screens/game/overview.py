"""How the game stands: the players, the rounds, the die fields and the platter, and any warning."""

from __future__ import annotations

from functools import lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple

from companion import devices
from companion.i18n import _
from companion.rules import Die, Game, printed
from companion.rules.events import ROMAN
from companion.rules.state import Dice
from companion.scene import art, theme
from companion.scene.canvas import Act, Canvas
from companion.scene.controls import button, plate
from companion.scene.shapes import Layer, Rect
from companion.screens import help_texts
from companion.screens.game import prompts
from companion.screens.game.layout import Layout
from companion.screens.page import Dialog
from companion.table import words

if TYPE_CHECKING:
    from companion.screens.game.page import GamePage


class Banner(NamedTuple):
    text: str
    title: str
    detail: str
    answers: tuple[tuple[str, Act | None], ...] = ()


def banner_of(page: GamePage) -> Banner | None:
    """Return the most pressing thing that stays on the screen until it is mended."""
    app = page.app
    if app.throwing.held and not page.game.awaited:
        detail = _("This throw counts as soon as everyone has finished:\n{dice}")
        dice = ", ".join(f"{words.colour_name(die)} {number}" for die, number in app.throwing.held.dice)
        drop = ((_("Drop the throw"), app.throwing.drop_held),) if page.viewer.is_table else ()
        return Banner(
            _("The next throw is held."), _("Held throw"), detail.format(dice=dice), (*drop, (_("OK"), None))
        )
    if app.library.trouble:
        return Banner(_("The game is not being saved."), _("Saving"), _(app.library.trouble))
    for fault in (app.lookout.fault, *(app.pins.faults if app.pins else ())):
        if fault:
            wrong = devices.what_is_wrong(fault)
            return Banner(wrong, wrong, devices.what_to_do(fault) + "\n" + _("The game goes on meanwhile."))
    return None


def draw(page: GamePage, c: Canvas, layout: Layout, banner: Banner | None) -> None:
    def show(title: str, text: str, *answers: tuple[str, Act | None]) -> None:
        page.viewer.open(Dialog(page.viewer, title, text, *answers))

    game = page.game
    if banner:
        ink = plate(
            c, "banner", layout.banner, partial(show, banner.title, banner.detail, *banner.answers), "warn"
        )
        sign, words_place = layout.banner.inset(5, 1).split_left(18, 4)
        c.icon(sign.cx, sign.cy, "clock" if page.app.throwing.held else "warning", 17, ink)
        c.paragraph(words_place, banner.text, 13, ink, bold=True, middle=True)
    if page.guided:
        _tip(page, c, layout.tip)
    _tabs(page, c, layout.tabs)
    draw_rounds(c, layout.rounds, game)
    c.tap("help:rounds", layout.rounds, lambda: show(*help_texts.topic("rounds", game.setup)), snaps=False)
    draw_places(c, layout.places, game, page.app.table.news.moved)
    c.tap("help:places", layout.places, lambda: show(*help_texts.topic("places", game.setup)), snaps=False)
    c.layer(())


def draw_rounds(c: Canvas, rect: Rect, game: Game) -> None:
    c.layer(_rounds(rect, game.setup.rounds, game.round))


@lru_cache(maxsize=16)
def _rounds(rect: Rect, rounds: int, present: int) -> Layer:
    c = Canvas(0, 0)
    gifts = printed.ROUND_BONUSES[:rounds]
    widths = [1.55 if gift else 1 for gift in gifts]
    unit = (rect.w - 2 * (len(gifts) - 1)) / sum(widths)
    for number, (gift, share) in enumerate(zip(gifts, widths, strict=True), 1):
        pill, rect = rect.split_left(unit * share, 2)
        now = number == present
        c.box(pill, theme.LIT if now else theme.CARD, pill.h / 2)
        c.label(pill.cx - (8 if gift else 0), pill.cy, str(number), 12, theme.INK if now else theme.MUTED)
        if gift:
            c.disc(pill.cx + 7, pill.cy, 18, theme.CARD)
            art.bonus(c, pill.cx + 7, pill.cy, 17, gift, spent=number < present)
    return c.shapes()


def draw_places(c: Canvas, rect: Rect, game: Game, moved: tuple[Die, ...] = ()) -> None:
    """Draw where the real dice belong, and ring those that have just moved."""
    c.layer(_places(rect, game.dice, moved, _("Platter")))


@lru_cache(maxsize=16)
def _places(rect: Rect, lying: Dice, moved: tuple[Die, ...], caption: str) -> Layer:
    c = Canvas(0, 0)

    def lay(x: float, y: float, size: float, die: Die) -> None:
        if die in moved:
            c.box(Rect(x, y, 0, 0).inset(-size / 2 - 2.5), theme.GO, size * 0.22 + 2.5, 1.5)
        art.die(c, x, y, size, die, lying.number(die))

    fields, platter = rect.split_left(rect.w * 0.52, 3)
    for index, place in enumerate(fields.columns(3, 2)):
        c.box(place, theme.CARD, 7)
        c.label(place.cx, place.y + 9, ROMAN[index], 11, theme.MUTED)
        if index < len(lying.fields):
            if die := lying.fields[index]:
                lay(place.cx + 0.5, place.cy + 8, min(26, place.w - 7), die)
            else:
                c.box(Rect(place.cx - 6, place.cy + 7, 12, 2), theme.MUTED, 1)
    c.box(platter, theme.RAISED, 14)
    c.box(platter, theme.MUTED, 14, 1)
    dice = lying.platter
    if not dice:
        c.icon(platter.cx, platter.cy - 12, "platter", 24, theme.MUTED)
        c.text(
            Rect(platter.x + 3, platter.cy + 4, platter.w - 6, 16),
            caption,
            12,
            theme.MUTED,
            align="centre",
        )
    spots = platter.inset(3, 2).grid(3, 1 if len(dice) <= 3 else 2)
    for die, spot in zip(dice, spots, strict=False):
        lay(spot.cx + 1, spot.cy + 0.5, min(spot.w - 6, spot.h - 5), die)
    return c.shapes()


def _tip(page: GamePage, c: Canvas, rect: Rect) -> None:
    throwing = page.app.throwing
    c.box(rect, theme.WARN, 10)
    close, rest = rect.inset(4).split_right(40, 4)
    face, words_place = rest.split_left(34, 4)
    c.disc(face.cx, face.cy, 34, theme.INK)
    art.fox(c, face.cx, face.cy + 1, 23)
    text = prompts.tip(
        page.game, page.seat, page.selection, typing=throwing.stage == "typing", virtual=bool(throwing.tray)
    )
    c.paragraph(words_place, text, 15, theme.INK, bold=True, middle=True)
    if page.viewer.seats != frozenset():
        button(c, "end-guide", close.centred(40, 40), "", page.end_guide, icon="cross", look="warn")


def _tabs(page: GamePage, c: Canvas, rect: Rect) -> None:
    game, timeline = page.game, page.timeline
    count = len(game.players)
    tabs = rect.grid(2, 2, 3) if rect.h > 50 else rect.columns(count, 3)
    to_act = game.to_move or (game.active or 1,)
    for seat, tab in zip(game.setup.seats, tabs, strict=False):
        name = game.setup.players[seat - 1]
        ink = plate(
            c, f"seat:{seat}", tab, partial(page.look_at, seat), "on" if seat == page.seat else "plain", name
        )
        sign, rest = tab.inset(8 if count == 1 else 4, 0).split_left(18, 3)
        if seat in to_act:
            c.disc(sign.cx, sign.cy, 18, theme.GO)
            c.disc(sign.cx, sign.cy, 18, theme.INK, 1)
            c.icon(sign.cx, sign.cy, "die" if seat == game.active else "play", 12, theme.INK)
        else:
            icon = (
                "robot"
                if seat in timeline.computer
                else "phone"
                if seat in page.app.table.on_phones
                else "person"
            )
            icon = "check" if game.player(seat).step == "done" else "clock" if seat in timeline.away else icon
            c.icon(sign.cx, sign.cy, icon, 14, ink)
        points = c.text(rest, str(game.sheet(seat).total), 13, ink, align="right")
        c.text(rest._replace(w=rest.w - points - 2), name, 15 if count == 1 else 13, ink, bold=True, cut=True)
