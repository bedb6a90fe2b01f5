"""The entries that one pick has led to, link by link."""

from functools import lru_cache
from typing import NamedTuple

from companion.rules import Move
from companion.rules.cells import Cell, filled, next_cell
from companion.table.news import News
from companion.ui.scene import theme
from companion.ui.scene.canvas import Canvas
from companion.ui.scene.scale import Font
from companion.ui.sheet import sheet_art
from companion.ui.sheet.geometry import Badge, SheetMap
from companion.ui.widgets.remembered import remembered_layer

_A_LINK = 0.45  # seconds


class Link(NamedTuple):
    """A fresh entry, and which of the game's events it is."""

    at: int
    move: Move
    cell: Cell
    filled: frozenset[Cell]  # the cells of its area, once it is made


@lru_cache(maxsize=8)
def links(news: News, seat: int) -> tuple[Link, ...]:
    """Return a seat's fresh entries, in the order in which they were made."""
    timeline, first = news.timeline, news.fresh_from
    if timeline is None or first is None:
        return ()
    chain = []
    for at in range(first, len(timeline.events)):
        if isinstance(move := timeline.events[at], Move) and move.seat == seat and move.mark:
            before, after = (game.sheet(seat) for game in timeline.states[at : at + 2])
            cells = filled(move.mark.area, after.marks(move.mark.area))
            chain.append(Link(at, move, next_cell(before, move.mark), frozenset(cells)))
    return tuple(chain)


def traced(c: Canvas, news: News, seat: int) -> tuple[Link, ...]:
    """Return the links to show by now. Of several that came at once, one follows the other."""
    chain = links(news, seat)
    waiting = max(0, sum(link.at >= news.first for link in chain) - 1)
    if not waiting or news.timeline is None:
        return chain
    return chain[: len(chain) - waiting + c.step((news.timeline.id, chain), waiting, _A_LINK)]


@remembered_layer(8)
def rings(c: Canvas, places: SheetMap, chain: tuple[Link, ...]) -> None:
    """Return a ring around each link, and a line to it from the bonus that paid for it."""
    sheet_art.ring_cells(c, places, [link.cell for link in chain])
    for badge, link in _payments(places, chain):
        rect = places.cells[link.cell]
        end = min(max(badge.x, rect.x), rect.right), min(max(badge.y, rect.y), rect.bottom)
        c.line([(badge.x, badge.y), end], theme.TABLE, 5)
        c.line([(badge.x, badge.y), end], theme.GO, 2)


def number_links(c: Canvas, places: SheetMap, chain: tuple[Link, ...]) -> None:
    """Number the links, if there are several."""
    for number, link in enumerate(chain if len(chain) > 1 else (), 1):
        x, y = places.cells[link.cell].x + 1, places.tag_height(link.cell)
        c.disc(x, y, 16, theme.GO)
        c.label(x, y, str(number), Font.CAPTION, theme.INK)


def _payments(places: SheetMap, chain: tuple[Link, ...]) -> list[tuple[Badge, Link]]:
    """A "?" from the round or from an action's bar has no badge, and so no line."""
    found: list[tuple[Badge, Link]] = []
    for count, link in enumerate(chain):
        earned = (badge for earlier in chain[:count] for badge in earned_by(places, earlier))
        unspent = (badge for badge in earned if all(badge != spent for spent, _link in found))
        if badge := next((badge for badge in unspent if badge.bonus == link.move.bonus), None):
            found.append((badge, link))
    return found


def earned_by(places: SheetMap, link: Link) -> list[Badge]:
    """Return the printed bonuses that an entry has earned."""
    return [badge for badge in places.badges_at.get(link.cell, ()) if badge.needs <= link.filled]
