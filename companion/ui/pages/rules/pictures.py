"""The rules' pictures. The examples are scored by the engine, so they can't disagree with the game."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from companion.rules import AREAS, DICE, HALF, LEFT, RIGHT, STAR, Area, Die, Game, Mark, Setup, Sheet, printed
from companion.rules.state import Dice
from companion.text import words
from companion.text.i18n import N_, _
from companion.ui.scene import theme
from companion.ui.scene.canvas import Canvas
from companion.ui.scene.scale import Control, Font, Gap, IconSize
from companion.ui.scene.shapes import Rect
from companion.ui.sheet import sheet_art
from companion.ui.sheet.geometry import sheet_map
from companion.ui.widgets import art
from companion.ui.widgets.table_top import draw_places

Draw = Callable[[Canvas, Rect], object]


class Figure(NamedTuple):
    """A chapter's picture. On a lying screen it stands `beside` the text, or else above it."""

    draw: Draw
    height: float
    caption: str = ""
    beside: bool = False


def _marks(area: Area, *entries: tuple[int, int]) -> tuple[Mark, ...]:
    return tuple(Mark(area, place, number) for place, number in entries)


EXAMPLE = Sheet(
    yellow=_marks("yellow", (1, 2), (1, 4), (1, 5), (2, 2)),
    turquoise=_marks("turquoise", (1, 3), (1, 5), (2, 3), (3, 3)),
    blue=_marks("blue", (LEFT, 6), (LEFT, 5), (LEFT, 4), (RIGHT, 8), (RIGHT, 7)),
    brown=_marks("brown", (1, 1), (2, 5), (4, 4), (6, 6)),
    pink=_marks("pink", (HALF, 4), (HALF, 5), (STAR, 6)),
    foxes=2,
)
EXAMPLE_POINTS = {
    "three_crosses": printed.YELLOW_POINTS[3],
    "left": printed.BLUE_POINTS[3],
    "right": printed.BLUE_POINTS[2],
    "four_crosses": EXAMPLE.score("brown"),
}
_THROW = (4, 2, 6, 4, 1, 5)  # in the order of DICE


def _area(area: Area, c: Canvas, rect: Rect) -> None:
    """Lay a whole sheet out so that this area's card falls on the rectangle."""
    block = area in ("yellow", "turquoise")
    width = min(rect.w * 2, 800) if block else rect.w
    whole = Rect(0, 0, width, 46 + 380 * rect.h / (187 if block else 73 if area == "pink" else 62))
    card = sheet_map(whole).cards[area]
    places = sheet_map(whole._replace(x=rect.cx - card.cx, y=rect.cy - card.cy))
    sheet_art.draw_area(c, places, area, EXAMPLE.marks(area))


def _throw(c: Canvas, rect: Rect, picked: Die | None = None) -> None:
    for die, number, place in zip(DICE, _THROW, rect.columns(6), strict=True):
        size = min(44, place.w - 12)
        if die == picked:
            c.box(place.centred(size + 8, size + 8), theme.GO, size * 0.22 + 4, 2.5)
        art.die(c, place.cx, place.cy, size, die, number)


def _places(c: Canvas, rect: Rect, fields: tuple[Die, ...], platter: tuple[Die, ...]) -> None:
    game = replace(Game.start(Setup(("-",))), dice=Dice(_THROW, (), fields, platter))
    draw_places(c, rect.centred(min(rect.w, 230), 60), game)


def _before_and_after(c: Canvas, rect: Rect, before: Draw, after: Draw, icon: str | None = "next") -> None:
    if c.upright:
        first, second = rect.rows(2, Gap.WIDE)
    else:
        first, second = rect.centred(width := min(680, rect.w), rect.h).split_left(width - 320, 50)
    before(c, first)
    after(c, second)
    if icon and c.upright:
        c.icon(rect.cx, rect.cy - 3, "down", IconSize.NORMAL, theme.MUTED)
    elif icon:
        c.icon(first.right + 40, rect.cy, icon, IconSize.LARGE, theme.MUTED)


def _idea(c: Canvas, rect: Rect) -> None:
    def gifts(c: Canvas, rect: Rect) -> None:
        for number, (gift, place) in enumerate(
            zip(printed.ROUND_BONUSES, rect.columns(4, Gap.TIGHT), strict=False), 1
        ):
            c.box(place := place.centred(place.w, 60), theme.CARD, Control.RADIUS)
            title, sign = place.inset(Gap.TIGHT).split_top(20)
            c.text(title, _("Round {number}").format(number=number), Font.SMALL, theme.MUTED, align="centre")
            art.bonus(c, sign.cx, sign.cy, 28, gift or "any")

    _before_and_after(c, rect, _throw, gifts, None)


def _turn(c: Canvas, rect: Rect) -> None:
    after = partial(_places, fields=("blue",), platter=("yellow", "brown"))
    _before_and_after(c, rect, partial(_throw, picked="blue"), after)


def _others(c: Canvas, rect: Rect) -> None:
    _places(c, rect, ("blue", "pink", "turquoise"), ("white", "yellow", "brown"))


def _solo(c: Canvas, rect: Rect) -> None:
    _before_and_after(c, rect, _throw, _others)


def _bonuses(c: Canvas, rect: Rect) -> None:
    kinds = (*AREAS, "any", "fox", "reroll", "joker", "extra")
    for kind, place in zip(
        kinds, rect.grid(5, 2) if c.upright else rect.inset(40, 0).columns(10), strict=True
    ):
        art.bonus(c, place.cx, place.cy, 44, kind)


def _actions(c: Canvas, rect: Rect) -> None:
    for action, place in zip(
        sheet_art.ACTIONS, rect.rows(3, Gap.TIGHT) if c.upright else rect.columns(3, Gap.NORMAL), strict=True
    ):
        c.box(place := place.centred(place.w, min(place.h, 52)), theme.CARD, Control.RADIUS)
        head, *slots, tail = place.inset(Gap.SNUG, 0).columns(printed.BAR_SLOTS + 2, Gap.TIGHT)
        c.icon(head.cx, head.cy, action, IconSize.LARGE)
        for index, slot in enumerate(slots):
            c.box(slot.centred(slot.w, 26), theme.GO if index < 2 else theme.EDGE, 5, 0 if index < 2 else 1)
            if action == "joker":
                c.label(
                    slot.cx,
                    slot.cy,
                    printed.JOKER_SLOTS[index],
                    Font.SMALL,
                    theme.INK if index < 2 else theme.MUTED,
                )
        art.bonus(c, tail.cx, tail.cy, 23, printed.BAR_BONUSES[action])


def _score(c: Canvas, rect: Rect) -> None:
    c.box(rect := rect.centred(min(rect.w, 620), rect.h), theme.CARD, Control.RADIUS)
    total, rest = rect.inset(Gap.NORMAL).split_right(rect.w * 0.2)
    foxes, rest = rest.split_right(rect.w * 0.17)
    for area, points, place in zip(AREAS, EXAMPLE.scores, rest.columns(5), strict=True):
        art.symbol(c, place.cx, place.cy - 17, 22, area)
        c.label(place.cx, place.cy + 16, str(points), Font.TITLE, theme.TEXT)
    art.fox(c, foxes.cx, foxes.cy - 17, 28)
    c.label(foxes.cx, foxes.cy + 16, f"{EXAMPLE.foxes}×{min(EXAMPLE.scores)}", Font.TITLE, theme.FOX)
    c.label(total.cx, total.cy + 16, f"= {EXAMPLE.total}", Font.TITLE, theme.GO)


def draw_ranks(c: Canvas, rect: Rect) -> None:
    columns, rows = (1, 11) if c.upright else (2, 6)
    places = [row for column in rect.columns(columns, Gap.NORMAL) for row in column.rows(rows, Gap.TIGHT)]
    for rank, (least, place) in enumerate(zip(printed.RANKS, places, strict=False)):
        c.box(place, theme.CARD, Control.RADIUS)
        sign, rest = place.inset(Gap.NORMAL, 0).split_left(42, Gap.NORMAL)
        art.fox(c, sign.cx, sign.cy, 20 + 2 * rank)
        used = c.text(rest, _("from {points}").format(points=least), Font.BODY, theme.MUTED, align="right")
        c.text(rest._replace(w=rest.w - used - 8), words.rank_name(rank), Font.LEAD, bold=True)


FIGURES = {
    "idea": Figure(_idea, 70),
    "turn": Figure(
        _turn, 64, N_("Pick the blue 4, and the 2 and the 1 go to the platter. The white 4 stays.")
    ),
    "others": Figure(_others, 64, N_("Here the others choose from the 4, the 2 and the 1.")),
    "solo": Figure(_solo, 64, N_("Of the two 4s, the white one landed nearer the platter.")),
    "yellow": Figure(
        partial(_area, "yellow"),
        210,
        N_(
            "Three crosses in row I score {three_crosses}, and one in row II scores {yellow_least}."
            " The two 2s have earned a joker."
        ),
        True,
    ),
    "turquoise": Figure(
        partial(_area, "turquoise"),
        210,
        N_("A 3 with two matches made three crosses, and earned the bonus of its column."),
        True,
    ),
    "blue": Figure(
        partial(_area, "blue"),
        84,
        N_("The left side scores {left}, the right side {right}, and the 4 adds {rare_points}."),
    ),
    "brown": Figure(
        partial(_area, "brown"),
        84,
        N_("Four crosses score {four_crosses}. The first two have earned a joker."),
    ),
    "pink": Figure(partial(_area, "pink"), 96, N_("A 4 and a 5 were halved, and a 6 was doubled.")),
    "bonuses": Figure(_bonuses, 60),
    "actions": Figure(_actions, 56),
    "score": Figure(_score, 84, N_("Two foxes each score as much as turquoise, the weakest area.")),
}
DOUBLED_UPRIGHT = ("idea", "turn", "solo", "bonuses", "actions")  # these stack their parts on a narrow screen
