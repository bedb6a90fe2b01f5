"""The keys for a throw's numbers. Each is a die's face, and at least 9 mm wide and high."""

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

Give = Callable[[Die, int], object]
_LARGEST = 72


def draw_keys(
    c: Canvas, rect: Rect, die: Die, chosen: int | None, give: Give, *, faded: bool = False
) -> None:
    """Draw one die's six keys, in one row or in two."""
    colour = theme.COLOURS[die]
    places = rect.columns(6) if rect.w > 3 * rect.h else rect.grid(3, 2)
    for number, place in zip(NUMBERS, places, strict=True):
        label = f"{words.colour_name(die)} {number}"
        touched = c.tap(f"key:{die}:{number}", place, partial(give, die, number), label=label)
        key = place.inset(Gap.HAIR)
        pips = art.even(min(key.w, key.h) * 0.9)
        if touched or number == chosen:
            c.box(key, colour, Control.RADIUS)
            c.box(key.inset(-1), theme.LIT, Control.RADIUS + 1, 2.5)
            c.icon(key.cx, key.cy, f"pips{number}", pips, theme.INK)
        else:
            ground = theme.mix(theme.CARD, colour, 0.14 if faded else 0.3)
            c.box(key, ground, Control.RADIUS)
            c.icon(key.cx, key.cy, f"pips{number}", pips, theme.mix(ground, colour, 0.7 if faded else 1))


def draw_keypad(c: Canvas, rect: Rect, dice: Sequence[Die], numbers: Mapping[Die, int], give: Give) -> None:
    """Draw a row of keys for each die. Six dice need `6 * Control.KEY` each way."""
    c.box(rect, theme.CARD, Control.RADIUS)
    block = rect.centred(rect.w, min(rect.h, _LARGEST * len(dice)))
    for die, row in zip(dice, block.rows(len(dice)), strict=True):
        draw_keys(c, row, die, numbers.get(die), give, faded=die in numbers)
        art.badge(c, row.x + 7, row.y + 7, 18, die)
