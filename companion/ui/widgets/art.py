"""Dice, foxes and bonus icons."""

from companion.ui.scene import theme
from companion.ui.scene.canvas import Canvas
from companion.ui.scene.shapes import Rect

# Where a "?" sits well in each colour's shape, below the middle, as a share of the size.
_QUESTION_DROP = {"yellow": 0.1, "blue": 0.07, "pink": -0.03}


def die(
    c: Canvas, x: float, y: float, size: float, colour: str, number: int | None, *, dim: bool = False
) -> None:
    """Draw a die, with its colour's symbol at the corner. One that is yet to be thrown is blank."""
    body = theme.mix(theme.CARD, theme.COLOURS[colour], 0.58) if dim else theme.COLOURS[colour]
    face(c, x, y, size, body, number)
    side = max(12, size * 0.36)
    corner = size / 2 - side * 0.08
    badge(c, x - corner, y - corner, side, colour)


def badge(c: Canvas, x: float, y: float, size: float, colour: str) -> None:
    """Draw a colour's symbol on a dark disc."""
    c.disc(x, y, size, theme.TABLE)
    symbol(c, x, y, size * 0.68, colour)


def even(size: float) -> float:
    """Round a die's size down to one of a few, since each new size has its pips drawn anew."""
    return size // 4 * 4 if size >= 32 else size // 2 * 2


def face(
    c: Canvas, x: float, y: float, size: float, body: str, number: int | None, pips: str = theme.INK
) -> None:
    """Draw a die's body and pips."""
    rect = Rect(x - size / 2, y - size / 2, size, size)
    lip = max(1.5, size * 0.06)
    c.box(rect, theme.mix(body, "#000000", 0.3), size * 0.22)
    c.box(rect._replace(h=size - lip), body, size * 0.22)
    if number:
        c.icon(x, y - lip / 2, f"pips{number}", size * 0.96, pips)


def symbol(c: Canvas, x: float, y: float, size: float, colour: str) -> None:
    """Draw a colour's symbol in that colour."""
    c.icon(x, y, _shape(colour), size, theme.COLOURS[colour])


def fox(c: Canvas, x: float, y: float, size: float, fur: str = theme.FOX) -> None:
    c.icon(x, y, "fox", size, fur)
    c.icon(x, y, "fox-cheeks", size, theme.TEXT if fur == theme.FOX else theme.mix(fur, theme.TEXT, 0.25))
    c.icon(x, y, "fox-face", size, theme.INK)


def bonus(c: Canvas, x: float, y: float, size: float, kind: str, *, spent: bool = False) -> None:
    """Draw a bonus. One that is earned or out of reach is `spent`: it fades into the ground."""
    if kind == "fox":
        fox(c, x, y, size, theme.EDGE if spent else theme.FOX)
    elif kind in theme.COLOURS:
        c.icon(x, y, _shape(kind), size, theme.EDGE if spent else theme.COLOURS[kind])
        c.icon(x, y + size * _QUESTION_DROP.get(kind, 0), "question", size * 0.54, theme.INK)
    else:
        c.disc(x, y, size * 0.96, theme.TABLE)
        c.disc(x, y, size * 0.96, theme.EDGE if spent else theme.MUTED, max(1, size / 18))
        c.icon(x, y, kind, size * 0.64, theme.EDGE if spent else theme.TEXT)


def _shape(colour: str) -> str:
    return "white" if colour == "any" else colour
