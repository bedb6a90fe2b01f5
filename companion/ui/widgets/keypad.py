"""The keys for typing a throw: a row of six faces for each die, so one tap a die."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from companion.rules import Die
from companion.rules.events import NUMBERS
from companion.text import words
from companion.ui.scene import theme
from companion.ui.scene.canvas import Canvas
from companion.ui.scene.scale import Control, Gap
from companion.ui.scene.shapes import Rect
from companion.ui.widgets import art


def draw_keypad(
    c: Canvas, rect: Rect, dice: Sequence[Die], numbers: Mapping[Die, int], give: Callable[[Die, int], object]
) -> None:
    c.box(rect, theme.CARD, Control.RADIUS)
    inner = rect.inset(Gap.HAIR)
    height = min(inner.h / len(dice), max(52, inner.w / 7))
    for die, row in zip(dice, inner.centred(inner.w, height * len(dice)).rows(len(dice)), strict=True):
        sign, keys = row.split_left(max(16, row.w / 16))
        art.symbol(c, sign.cx, sign.cy, sign.w * 0.75, die)
        colour = theme.COLOURS[die]
        for number, place in zip(NUMBERS, keys.columns(6), strict=True):
            label = f"{words.colour_name(die)} {number}"
            touched = c.tap(f"key:{die}:{number}", place, partial(give, die, number), label=label)
            size = min(place.w, place.h) - 3
            if touched or numbers.get(die) == number:
                c.box(place.centred(size + 5, size + 5), theme.LIT, size * 0.22 + 2.5)
                art.face(c, place.cx, place.cy, size, colour, number)
            else:
                ground = theme.mix(theme.CARD, colour, 0.12 if die in numbers else 0.3)
                pips = theme.mix(ground, colour, 0.6) if die in numbers else colour
                c.box(place.centred(size, size), ground, size * 0.22)
                c.icon(place.cx, place.cy, f"pips{number}", size * 0.92, pips)
