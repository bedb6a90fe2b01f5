"""The sheet in play: lit fields, what they would bring, the fresh entries and the hints."""

from functools import partial
from typing import NamedTuple

from companion.rules import Move
from companion.rules.cells import Cell, filled, next_cell, written
from companion.rules.effects import gain
from companion.text import help_texts
from companion.ui.navigation import Navigator
from companion.ui.pages.dialog import Dialog
from companion.ui.pages.game.selection import Selection
from companion.ui.pages.game.view import GameView
from companion.ui.scene import theme
from companion.ui.scene.canvas import Canvas
from companion.ui.scene.scale import Font
from companion.ui.scene.shapes import SNAP, Rect, Target
from companion.ui.sheet import sheet_art
from companion.ui.sheet.geometry import Badge, SheetMap, sheet_map


class _IdleTargets(NamedTuple):
    """The targets that only explain. They are most of a sheet's, and are kept between drawings."""

    places: SheetMap
    cells: list[Target]
    helps: list[Target]
    badges: list[Target]


class LitSheet:
    """The shown seat's sheet, with its targets."""

    def __init__(self, nav: Navigator, view: GameView) -> None:
        self._nav, self._view = nav, view
        self._idle: _IdleTargets | None = None

    def draw(self, c: Canvas, rect: Rect) -> Move | None:
        """Draw the shown seat's sheet, and return the move under the finger."""
        view = self._view
        game, seat, selection = view.game, view.seat, view.selection
        sheet, places = game.sheet(seat), sheet_map(rect)
        cells = selection.cells(game, seat) if view.playable else {}
        # Until a die is chosen, its cells are only outlined: the second tap is the one that counts.
        lit = {cell: move for cell, move in cells.items() if selection.die or not move.die}
        touched = next((cell for cell in lit if cell.key == c.touched), None)
        sheet_art.draw_cells(c, places, sheet)
        fresh = _fresh(view)
        sheet_art.ring_cells(c, places, fresh)
        for cell in sorted(cells, key=lambda cell: cell == touched):
            move = cells[cell]
            if cell in lit and move.mark:
                number = written(cell, move.mark)
                points = gain(game, move).points
                sheet_art.light_cell(c, places.cells[cell], number, points, touched=cell == touched)
            else:
                c.box(places.cells[cell], theme.LIT, 6, 2)
        sheet_art.draw_bonuses(c, places, sheet, game.setup.bar_bonus)
        _ring_bonuses(view, c, places, [touched] if touched else list(lit), fresh)
        _number_hints(view, c, places)
        if self._idle is None or self._idle.places is not places:
            self._idle = _idle_targets(self._nav, view, places)
        _help_targets(c, places, self._idle, cells)
        for (cell, place), unlit in zip(places.cells.items(), self._idle.cells, strict=True):
            if cell not in cells:
                c.targets.append(unlit)
            elif cell in lit:
                c.tap(cell.key, place, partial(view.play, cells[cell]))
            else:
                c.tap(cell.key, place, partial(view.select, Selection(cells[cell].die, selection.joker)))
        return lit[touched] if touched else None


def _fresh(view: GameView) -> list[Cell]:
    timeline, seat = view.timeline, view.seat
    first = view.table.news.fresh_from
    if first is None:
        return []
    return [
        next_cell(timeline.states[index].sheet(seat), event.mark)
        for index in range(first, len(timeline.events))
        if isinstance(event := timeline.events[index], Move) and event.seat == seat and event.mark
    ]


def _ring_bonuses(view: GameView, c: Canvas, places: SheetMap, lit: list[Cell], fresh: list[Cell]) -> None:
    """Ring the bonuses that a lit cell would earn, and those that the fresh entries have earned."""
    if not lit and not fresh:
        return
    sheet = view.game.sheet(view.seat)
    for badge in places.badges:
        area = next(iter(badge.needs)).area
        missing = badge.needs - filled(area, sheet.marks(area)).keys()
        if len(missing) == 1 and not missing.isdisjoint(lit):
            c.disc(badge.x, badge.y, places.badge_size * 1.22, theme.LIT, 2)
        elif not missing and not badge.needs.isdisjoint(fresh):
            c.disc(badge.x, badge.y, places.badge_size + 2, theme.GO)
            c.icon(badge.x, badge.y, "check", places.badge_size * 0.7, theme.INK)


def _number_hints(view: GameView, c: Canvas, places: SheetMap) -> None:
    sheet = view.game.sheet(view.seat)
    worst_first = reversed(list(enumerate(view.hints or (), 1)))
    ranks = {next_cell(sheet, hint.move.mark): rank for rank, hint in worst_first if hint.move.mark}
    for cell, rank in ranks.items():
        rect = places.cells[cell]
        c.box(rect.inset(-2), theme.WARN, 8, 3)
        c.disc(rect.x + 1, rect.y - 1, 17, theme.WARN)
        c.label(rect.x + 1, rect.y - 1, str(rank), Font.CAPTION, theme.INK)


def _help_targets(c: Canvas, places: SheetMap, idle: _IdleTargets, cells: dict[Cell, Move]) -> None:
    c.targets += idle.helps
    for badge, target in zip(places.badges, idle.badges, strict=True):
        # Beside a lit cell, the finger more likely meant the cell.
        if badge.needs.isdisjoint(cells) or all(
            places.cells[cell].distance(badge.x, badge.y) > SNAP + 2 for cell in badge.needs & cells.keys()
        ):
            c.targets.append(target)


def _idle_targets(nav: Navigator, view: GameView, places: SheetMap) -> _IdleTargets:
    def show(topic: str) -> None:
        nav.push(Dialog(nav, *help_texts.topic(topic, view.game.setup)))

    def name(badge: Badge) -> None:
        view.say(help_texts.bonus(badge.bonus))

    bars, foxes, total = sheet_art.footer_parts(places)
    footer = zip((*sheet_art.ACTIONS, "fox", "total"), (*bars, foxes, total), strict=True)
    topics, size = (*places.labels.items(), *footer), places.badge_size
    return _IdleTargets(
        places,
        [
            Target(cell.key, rect, partial(view.explain_cell, cell), False)
            for cell, rect in places.cells.items()
        ],
        [Target(f"help:{topic}", rect, partial(show, topic), False) for topic, rect in topics],
        [
            Target(f"badge:{index}", Rect(b.x, b.y, 0, 0).centred(size, size), partial(name, b), False)
            for index, b in enumerate(places.badges)
        ],
    )
