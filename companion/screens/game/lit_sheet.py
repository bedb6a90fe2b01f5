"""The sheet in play: lit fields, what they would bring, the fresh entries and the hints."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from companion.rules import Move, areas
from companion.scene import theme
from companion.scene.canvas import Canvas
from companion.scene.shapes import SNAP, Rect, Target
from companion.screens import help_texts
from companion.screens.game import sheet_art
from companion.screens.game.geometry import Badge, Cell, SheetMap, filled, next_cell, sheet_map
from companion.screens.game.selection import Selection
from companion.screens.page import Dialog
from companion.table import words

if TYPE_CHECKING:
    from companion.screens.game.page import GamePage


class IdleTargets(NamedTuple):
    """The targets that only explain. They are most of a sheet's, and a page keeps them between drawings."""

    places: SheetMap
    cells: list[Target]
    helps: list[Target]
    badges: list[Target]


def draw(page: GamePage, c: Canvas, rect: Rect) -> Move | None:
    """Draw the shown seat's sheet, and return the move under the finger."""
    game, seat, selection = page.game, page.seat, page.selection
    sheet, places = game.sheet(seat), sheet_map(rect)
    cells = selection.cells(game, seat) if page.playable else {}
    # Until a die is chosen, its cells are only outlined: the second tap is the one that counts.
    lit = {cell: move for cell, move in cells.items() if selection.die or not move.die}
    touched = next((cell for cell in lit if cell.key == c.touched), None)
    sheet_art.draw_cells(c, places, sheet)
    fresh = _fresh(page)
    sheet_art.ring_cells(c, places, fresh)
    for cell in sorted(cells, key=lambda cell: cell == touched):
        move = cells[cell]
        if cell in lit and move.mark:
            number = areas.pink_written(cell.at, move.mark) if cell.area == "pink" else move.mark.number
            points = words.outcome(game, move)[0]
            sheet_art.light_cell(c, places.cells[cell], number, points, touched=cell == touched)
        else:
            c.box(places.cells[cell], theme.LIT, 6, 2)
    sheet_art.draw_bonuses(c, places, sheet, game.setup.bar_bonus)
    _ring_bonuses(page, c, places, [touched] if touched else list(lit), fresh)
    _number_hints(page, c, places)
    if page.idle is None or page.idle.places is not places:
        page.idle = _idle_targets(page, places)
    _help_targets(c, places, page.idle, cells)
    for (cell, place), unlit in zip(places.cells.items(), page.idle.cells, strict=True):
        if cell not in cells:
            c.targets.append(unlit)
        elif cell in lit:
            c.tap(cell.key, place, partial(page.play, cells[cell]))
        else:
            c.tap(cell.key, place, partial(page.select, Selection(cells[cell].die, selection.joker)))
    return lit[touched] if touched else None


def _fresh(page: GamePage) -> list[Cell]:
    timeline, seat = page.timeline, page.seat
    return [
        next_cell(timeline.states[index].sheet(seat), event.mark)
        for index in range(page.app.table.news.since, len(timeline.events))
        if isinstance(event := timeline.events[index], Move) and event.seat == seat and event.mark
    ]


def _ring_bonuses(page: GamePage, c: Canvas, places: SheetMap, lit: list[Cell], fresh: list[Cell]) -> None:
    """Ring the bonuses that a lit cell would earn, and those that the fresh entries have earned."""
    if not lit and not fresh:
        return
    sheet = page.game.sheet(page.seat)
    for badge in places.badges:
        area = next(iter(badge.needs)).area
        missing = badge.needs - filled(area, sheet.marks(area)).keys()
        if len(missing) == 1 and not missing.isdisjoint(lit):
            c.disc(badge.x, badge.y, places.badge_size * 1.22, theme.LIT, 2)
        elif not missing and not badge.needs.isdisjoint(fresh):
            c.disc(badge.x, badge.y, places.badge_size + 2, theme.GO)
            c.icon(badge.x, badge.y, "check", places.badge_size * 0.7, theme.INK)


def _number_hints(page: GamePage, c: Canvas, places: SheetMap) -> None:
    hints = page.app.advice.hints(page.seat) if page.hinted else None
    sheet = page.game.sheet(page.seat)
    ranks = {
        next_cell(sheet, h.move.mark): n for n, h in reversed(list(enumerate(hints or (), 1))) if h.move.mark
    }
    for cell, rank in ranks.items():
        rect = places.cells[cell]
        c.box(rect.inset(-2), theme.WARN, 8, 3)
        c.disc(rect.x + 1, rect.y - 1, 17, theme.WARN)
        c.label(rect.x + 1, rect.y - 1, str(rank), 12, theme.INK)


def _help_targets(c: Canvas, places: SheetMap, idle: IdleTargets, cells: dict[Cell, Move]) -> None:
    c.targets += idle.helps
    for badge, target in zip(places.badges, idle.badges, strict=True):
        # Beside a lit cell, the finger more likely meant the cell.
        if badge.needs.isdisjoint(cells) or all(
            places.cells[cell].distance(badge.x, badge.y) > SNAP + 2 for cell in badge.needs & cells.keys()
        ):
            c.targets.append(target)


def _idle_targets(page: GamePage, places: SheetMap) -> IdleTargets:
    def explain(cell: Cell) -> None:
        page.explain(partial(page.selection.why_not, page.game, page.seat, cell))

    def show(topic: str) -> None:
        page.viewer.open(Dialog(page.viewer, *help_texts.topic(topic, page.game.setup)))

    def name(badge: Badge) -> None:
        page.say(help_texts.bonus(badge.bonus))

    bars, foxes, total = sheet_art.footer_parts(places)
    footer = zip((*sheet_art.ACTIONS, "fox", "total"), (*bars, foxes, total), strict=True)
    topics, size = (*places.labels.items(), *footer), places.badge_size
    return IdleTargets(
        places,
        [Target(cell.key, rect, partial(explain, cell), False) for cell, rect in places.cells.items()],
        [Target(f"help:{topic}", rect, partial(show, topic), False) for topic, rect in topics],
        [
            Target(f"badge:{index}", Rect(b.x, b.y, 0, 0).centred(size, size), partial(name, b), False)
            for index, b in enumerate(places.badges)
        ],
    )
