"""The rounds, the die fields and the platter."""

from functools import lru_cache

from companion.rules import Die, Game, printed
from companion.rules.events import ROMAN
from companion.rules.state import Dice
from companion.text.i18n import _
from companion.ui.scene import theme
from companion.ui.scene.canvas import Canvas
from companion.ui.scene.scale import Font, Gap, IconSize
from companion.ui.scene.shapes import Layer, Rect
from companion.ui.widgets import art


def draw_rounds(c: Canvas, rect: Rect, game: Game) -> None:
    c.layer(_rounds(rect, game.setup.rounds, game.round))


@lru_cache(maxsize=16)
def _rounds(rect: Rect, rounds: int, present: int) -> Layer:
    c = Canvas(0, 0)
    gifts = printed.ROUND_BONUSES[:rounds]
    widths = [1.55 if gift else 1 for gift in gifts]
    unit = (rect.w - 2 * (len(gifts) - 1)) / sum(widths)
    for number, (gift, share) in enumerate(zip(gifts, widths, strict=True), 1):
        pill, rect = rect.split_left(unit * share, Gap.HAIR)
        now = number == present
        c.box(pill, theme.LIT if now else theme.CARD, pill.h / 2)
        c.label(
            pill.cx - (Gap.NORMAL if gift else 0),
            pill.cy,
            str(number),
            Font.CAPTION,
            theme.INK if now else theme.MUTED,
        )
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

    fields, platter = rect.split_left(rect.w * 0.52, Gap.TIGHT)
    for index, place in enumerate(fields.columns(3, Gap.HAIR)):
        c.box(place, theme.CARD, 7)
        c.label(place.cx, place.y + 9, ROMAN[index], Font.CAPTION, theme.MUTED)
        if index < len(lying.fields):
            if die := lying.fields[index]:
                lay(place.cx + 0.5, place.cy + 8, min(26, place.w - 7), die)
            else:
                c.box(Rect(place.cx - 6, place.cy + 7, 12, 2), theme.MUTED, 1)
    c.box(platter, theme.RAISED, 14)
    c.box(platter, theme.MUTED, 14, 1)
    dice = lying.platter
    if not dice:
        c.icon(platter.cx, platter.cy - 12, "platter", IconSize.LARGE, theme.MUTED)
        c.text(
            Rect(platter.x + 3, platter.cy + 4, platter.w - 6, 16),
            caption,
            Font.CAPTION,
            theme.MUTED,
            align="centre",
        )
    spots = platter.inset(Gap.TIGHT, Gap.HAIR).grid(3, 1 if len(dice) <= 3 else 2)
    for die, spot in zip(dice, spots, strict=False):
        lay(spot.cx + 1, spot.cy + 0.5, min(spot.w - 6, spot.h - 5), die)
    return c.shapes()
