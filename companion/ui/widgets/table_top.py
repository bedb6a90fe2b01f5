"""The rounds, the die fields and the platter."""

from functools import lru_cache
from typing import NamedTuple

from companion.rules import Die, Game, printed
from companion.rules.events import ROMAN
from companion.rules.state import Dice
from companion.text.i18n import _
from companion.ui.scene import fonts, theme
from companion.ui.scene.canvas import Canvas
from companion.ui.scene.scale import Control, Font, Gap
from companion.ui.scene.shapes import Rect
from companion.ui.widgets import art
from companion.ui.widgets.remembered import remembered_layer

_LARGEST_DIE = 52
_CAPTION = 22  # its height, where a place has room for it


class _Places(NamedTuple):
    fields: list[Rect]
    platter: Rect
    caption: float


def draw_rounds(c: Canvas, rect: Rect, game: Game) -> None:
    c.layer(_rounds(rect, game.setup.rounds, game.round))


@remembered_layer(16)
def _rounds(c: Canvas, rect: Rect, rounds: int, present: int) -> None:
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


def draw_places(c: Canvas, rect: Rect, game: Game, moved: tuple[Die, ...] = ()) -> None:
    """Draw where the real dice belong, as large as the room allows. Those that have just moved stand out."""
    draw_empty_places(c, rect, game.dice, moved)
    c.layer(_lying_dice(rect, game.dice, moved))


def draw_empty_places(c: Canvas, rect: Rect, lying: Dice, moved: tuple[Die, ...]) -> None:
    """Draw the die fields and the platter. Those that dice have just moved to get an arrow."""
    places = _lay_out(rect)
    for index, place in enumerate(places.fields):
        die = lying.fields[index] if index < len(lying.fields) else None
        passed = index < len(lying.fields) and not die
        c.layer(_place(place, ROMAN[index], places.caption, die in moved, passed=passed))
    is_empty, gets_dice = not lying.platter, any(die in moved for die in lying.platter)
    caption = places.caption if is_empty or places.caption == _CAPTION else 0
    c.layer(_place(places.platter, _("Platter"), caption, gets_dice, is_platter=True))


@lru_cache(maxsize=64)
def spots(rect: Rect, lying: Dice) -> dict[Die, Rect]:
    """Return the room of each die on the die fields and the platter."""
    places = _lay_out(rect)
    on_fields = zip(lying.fields, places.fields, strict=False)
    found = {die: place.split_top(places.caption - 2)[1] for die, place in on_fields if die}
    room = places.platter.split_top(_CAPTION - 2 if places.caption == _CAPTION else 0)[1]
    return found | dict(zip(lying.platter, share_out(room.inset(Gap.HAIR), len(lying.platter)), strict=True))


def share_out(rect: Rect, count: int) -> list[Rect]:
    """Return room for some dice, in one centred row or in two, whichever shows them larger."""
    if not count:
        return []
    half = -(-count // 2)
    rows = [count]
    if min(rect.w / half, rect.h / 2, _LARGEST_DIE) > min(rect.w / count, rect.h):
        rows = [half, count - half]
    width, height = min(rect.w / rows[0], _LARGEST_DIE + 14), min(rect.h / len(rows), _LARGEST_DIE + 14)
    lines = rect.centred(rect.w, height * len(rows)).rows(len(rows))
    return [
        spot
        for n, line in zip(rows, lines, strict=True)
        for spot in line.centred(n * width, height).columns(n)
    ]


def die_size(spot: Rect) -> float:
    """Return the size of a die in its room, which also holds a ring around it."""
    side = min(spot.w, spot.h)
    return art.even(min(_LARGEST_DIE, side * 0.83))


def ring_die(c: Canvas, spot: Rect, size: float, colour: str, line: float = 2) -> None:
    gap = line + 1 + size // 30
    c.box(spot.centred(size + 2 * gap, size + 2 * gap), colour, size * 0.22 + gap, line)


@lru_cache(maxsize=32)
def _lay_out(rect: Rect) -> _Places:
    if rect.w > 2 * rect.h:
        fields, platter = rect.split_left(rect.w * 0.5, Gap.TIGHT)
    else:
        fields, platter = rect.split_top(min((rect.h - Gap.TIGHT) / 2, rect.w / 3 + _CAPTION), Gap.TIGHT)
    return _Places(fields.columns(3, Gap.HAIR), platter, _CAPTION if fields.h >= 68 else 16)


@remembered_layer(128)
def _place(
    c: Canvas,
    rect: Rect,
    name: str,
    caption: float,
    gets_dice: bool,
    *,
    is_platter: bool = False,
    passed: bool = False,
) -> None:
    radius, ink = 16 if is_platter else Control.RADIUS - 2, theme.GO if gets_dice else theme.MUTED
    c.box(rect, theme.RAISED if is_platter else theme.CARD, radius)
    if gets_dice or is_platter:
        c.box(rect, ink, radius, 2 if gets_dice else 1)
    if caption:
        size = Font.BODY if caption == _CAPTION else Font.CAPTION
        icon = "arrow-down" if gets_dice and rect.w > 44 else "platter" if is_platter else None
        width, side, y = fonts.width(name, size, True), size - 2 if icon else 0, rect.y + caption / 2 + 2
        c.label(rect.cx + side * 0.65, y, name, size, ink)
        if icon:
            c.icon(rect.cx - width / 2 - side * 0.15, y - 2 * (icon == "platter"), icon, side, ink)
    if passed:
        c.box(Rect(rect.cx - 6, rect.cy + caption / 2 - 1, 12, 2), theme.MUTED, 1)


@remembered_layer(16)
def _lying_dice(c: Canvas, rect: Rect, lying: Dice, moved: tuple[Die, ...]) -> None:
    for die, spot in spots(rect, lying).items():
        size, stays = die_size(spot), bool(moved) and die not in moved
        art.die(
            c, spot.cx, spot.cy, art.even(size * 0.75) if stays else size, die, lying.number(die), dim=stays
        )
