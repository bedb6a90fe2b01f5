"""Buttons and the other parts that every page is made of."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal, TypeVar

from companion.scene import fonts, theme
from companion.scene.canvas import Act, Canvas
from companion.scene.shapes import Rect

Look = Literal["plain", "go", "on", "warn", "quiet"]
_Value = TypeVar("_Value")
_LOOKS: dict[Look, tuple[str, str]] = {
    "plain": (theme.RAISED, theme.TEXT),
    "go": (theme.GO, theme.INK),
    "on": (theme.LIT, theme.INK),
    "warn": (theme.WARN, theme.INK),
    "quiet": (theme.CARD, theme.MUTED),  # nothing to do here now; a tap may still say why
}


def plate(c: Canvas, key: str, rect: Rect, act: Act | None, look: Look = "plain", label: str = "") -> str:
    """Draw a button's ground, and return the colour for what goes on it."""
    ground, ink = _LOOKS[look if act else "quiet"]
    if act and c.tap(key, rect, act, label=label):
        ground = theme.mix(ground, ink, 0.12)
    c.box(rect, ground, min(10, rect.h / 4))
    return ink


def button(
    c: Canvas,
    key: str,
    rect: Rect,
    label: str,
    act: Act | None,
    *,
    icon: str | None = None,
    look: Look = "plain",
    size: float = 16,
    cut: bool = False,
) -> None:
    """Draw a button with a label, an icon or both. Without an act it is greyed out."""
    ink = plate(c, key, rect, act, look, label or key)
    inner = rect.inset(min(8, rect.w / 16), 2)
    if icon and not label:
        c.icon(rect.cx, rect.cy, icon, min(24, rect.h * 0.6, rect.w * 0.7), ink)
    elif icon:
        side = min(22, rect.h * 0.52)
        room = min(fonts.width(label, size, True) + 0.1, inner.w - side - 6)
        place, words = inner.centred(side + 6 + room, inner.h).split_left(side, 6)
        c.icon(place.cx, place.cy, icon, side, ink)
        c.paragraph(words, label, size, ink, bold=True, middle=True, cut=cut)
    elif cut:
        c.text(inner, label, size, ink, bold=True, align="centre", cut=True)
    else:
        c.paragraph(inner, label, size, ink, bold=True, align="centre", middle=True)


def tile(
    c: Canvas, key: str, rect: Rect, label: str, act: Act | None, icon: str, look: Look = "plain"
) -> None:
    """Draw a button with its icon above its label."""
    ink = plate(c, key, rect, act, look, label)
    large = rect.h >= 64
    block = rect.centred(rect.w - 4, min(rect.h - 4, 72))
    place, words = block.split_top(block.h * (0.5 if large else 0.6))
    c.icon(place.cx, place.cy + 1, icon, 28 if large else 19, ink)
    c.paragraph(words, label, 15 if large else 12, ink, bold=True, align="centre", middle=True)


def choice(
    c: Canvas,
    key: str,
    rect: Rect,
    options: Sequence[tuple[_Value, str]],
    chosen: _Value,
    choose: Callable[[_Value], object],
    size: float = 15,
) -> None:
    """Draw a row of options, one of which is on."""
    for place, (value, label) in zip(rect.columns(len(options), 4), options, strict=True):
        look: Look = "on" if value == chosen else "plain"
        button(c, f"{key}:{value}", place, label, partial(choose, value), look=look, size=size)


def heading(c: Canvas, title: str, back: Act | None, *, keep: float = 0, cut: bool = False) -> Rect:
    """Draw a page's title and its way back, and return the room below. `keep` is left free at the right."""
    bar, body = c.rect.inset(8, 6).split_top(44, 8)
    if back:
        place, bar = bar.split_left(56, 12)
        button(c, "back", place, "", back, icon="back")
    c.text(bar._replace(w=bar.w - keep), title, 22, bold=True, cut=cut)
    return body


def pager(c: Canvas, rect: Rect, page: int, pages: int, turn: Callable[[int], object]) -> None:
    """Draw the buttons that turn a long list's pages, which count from 0. Nothing scrolls."""
    if pages > 1:
        before, middle, after = rect.columns(3, 4)
        button(c, "page:before", before, "", partial(turn, page - 1) if page else None, icon="back")
        c.text(middle, f"{page + 1} / {pages}", 15, theme.MUTED, bold=True, align="centre")
        button(c, "page:after", after, "", partial(turn, page + 1) if page + 1 < pages else None, icon="next")
