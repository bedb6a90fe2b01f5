"""The sheet in play: lit fields, what they would bring or cost, the fresh entries and the hints."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

from companion.rules import Area, Move
from companion.rules.cells import Cell, filled, written
from companion.rules.effects import fields_lost, gain
from companion.text import help_texts
from companion.text.i18n import language
from companion.ui.navigation import Navigator
from companion.ui.pages.dialog import Dialog
from companion.ui.pages.game.layout import FRAME
from companion.ui.pages.game.panel.hint_list import draw_rank
from companion.ui.pages.game.sheet import chain
from companion.ui.pages.game.sheet.lit_fields import CROWD, LitFields, lights_of
from companion.ui.pages.game.sheet.loupe import draw_loupe
from companion.ui.pages.game.state.selection import Selection
from companion.ui.pages.game.state.view import GameView
from companion.ui.scene import theme
from companion.ui.scene.canvas import Canvas
from companion.ui.scene.scale import Control, Font
from companion.ui.scene.shapes import SNAP, Layer, Rect, Target, made
from companion.ui.sheet import sheet_art
from companion.ui.sheet.geometry import Badge, SheetMap, area_map, sheet_map
from companion.ui.widgets import art
from companion.ui.widgets.remembered import remembered_layer


class _IdleTargets(NamedTuple):
    """The targets that only explain, and the fields' loupes. They are kept between drawings."""

    places: SheetMap
    cells: dict[Cell, Target]
    loupes: dict[str, Callable[[Canvas], object]]
    helps: list[Target]
    badges: dict[Badge, Target]


class _Drawn(NamedTuple):
    """The sheet as it was last drawn."""

    drawn_from: object
    layers: tuple[Layer, ...]
    targets: list[Target]


class LitSheet:
    """The shown seat's sheet, with its targets. Their keys end in its `part` of the screen."""

    def __init__(self, nav: Navigator, view: GameView, part: str = "") -> None:
        self._nav, self._view, self.part = nav, view, part
        self._idle: _IdleTargets | None = None
        self._drawn: _Drawn | None = None

    def draw(self, c: Canvas, rect: Rect, area: Area | None = None, *, touchable: bool = True) -> None:
        """Draw the whole sheet, or one area alone."""
        view, places = self._view, area_map(rect, area) if area else sheet_map(rect)
        if self._idle is None or self._idle.places is not places:
            self._idle = _idle_targets(self._nav, view, places, self.part)
        foreseen = view.foreseen  # its outlines take over from the last chain
        links = () if foreseen else chain.traced(c, view.table.news, view.seat)
        # What the others do meanwhile is no reason to draw this sheet anew.
        in_play = view.stamp() if view.playable else (view.seat, view.game.setup, view.game.sheet(view.seat))
        drawn_from = places, in_play, foreseen, links, language()
        if self._drawn is None or self._drawn.drawn_from != drawn_from:
            lights = lights_of(view)
            if area:
                lights, links = lights.within(area), tuple(link for link in links if link.cell.area == area)
            layers = self._draw_layers(rect, places, lights, links)
            self._drawn = _Drawn(drawn_from, layers, self._targets(self._idle, lights))
        c.layer(*self._drawn.layers)
        if touchable:
            c.targets += self._drawn.targets
            c.overlays |= self._idle.loupes

    def _draw_layers(
        self, rect: Rect, places: SheetMap, lights: LitFields, links: tuple[chain.Link, ...]
    ) -> tuple[Layer, ...]:
        game, seat = self._view.game, self._view.seat
        frame = [_frame(rect.inset(-FRAME), seat)] if len(game.players) > 1 else []
        cells, bonuses = sheet_art.layers_of(places, game.sheet(seat), game.setup.bar_bonus, language())
        fields = _draw_fields(places, lights, outlines=not self._view.hints.shown)
        marks = self._draw_marks(places, lights, links)
        return *frame, *cells, chain.rings(places, links), fields, *bonuses, marks

    def _draw_marks(self, places: SheetMap, lights: LitFields, links: tuple[chain.Link, ...]) -> Layer:
        c = Canvas(0, 0)
        _ring_bonuses(c, places, lights, links)
        for cell, move in lights.lit.items():
            if lost := fields_lost(lights.game, move):
                _tag_loss(c, places.cells[cell], lost)
            if move == self._view.hints.tried:
                c.box(places.cells[cell].inset(-4), theme.WARN, Control.RADIUS, 3)
        if not lights.ranks:
            chain.number_links(c, places, links)
        for cell, rank in lights.ranks.items():
            rect = places.cells[cell]
            if rank == self._view.hints.shown:
                c.box(rect.inset(-4), theme.WARN, Control.RADIUS, 3)
            draw_rank(c, rect.x - 5 * places.low, places.tag_height(cell), rank)
        return c.shapes()

    def _targets(self, idle: _IdleTargets, lights: LitFields) -> list[Target]:
        view, places = self._view, idle.places
        cells = dict(idle.cells)
        for cell, move in lights.outlined.items():
            act = partial(self._choose, move, view.selection)
            cells[cell] = made(Target, (*cells[cell][:2], act, True, ""))
        for cell, move in lights.lit.items():
            cells[cell] = made(Target, (*cells[cell][:2], partial(view.play, move), True, ""))
        badges = dict(idle.badges)
        # Beside a field in play, the finger more likely meant the field.
        for cell in (*lights.lit, *lights.outlined):
            for badge in _badges_beside(places, cell):
                badges.pop(badge, None)
        return [*idle.helps, *badges.values(), *cells.values()]

    def _choose(self, move: Move, selection: Selection) -> None:
        if self._view.game.awaited:
            self._view.confirm(move.die)
        else:
            self._view.select(Selection(move.die, selection.joker))


@remembered_layer(16)
def _frame(c: Canvas, rect: Rect, seat: int) -> None:
    c.box(rect, theme.SEATS[seat - 1], Control.RADIUS + 3, FRAME)


@lru_cache(maxsize=512)
def _badges_beside(places: SheetMap, cell: Cell) -> list[Badge]:
    badges = places.badges_at.get(cell, ())
    return [badge for badge in badges if places.cells[cell].distance(badge.x, badge.y) <= SNAP + 2]


def _draw_fields(places: SheetMap, lights: LitFields, *, outlines: bool) -> Layer:
    c, game = Canvas(0, 0), lights.game
    is_crowded = len(lights.lit) > CROWD
    for cell, move in ((lights.outlined if outlines else {}) | lights.lit).items():
        rect, edge = places.cells[cell], theme.WARN if fields_lost(game, move) else theme.LIT
        if cell in lights.lit and move.mark and not is_crowded:
            number, points = written(cell, move.mark), gain(game, move).points
            sheet_art.light_cell(c, rect, number, points, cell=cell, edge=edge)
        else:
            sheet_art.outline_cell(c, rect, edge, 1.25 if is_crowded else 2)
    return c.shapes()


def _tag_loss(c: Canvas, rect: Rect, lost: int) -> None:
    """Say above a field of brown how many others it would jump over."""
    tag = Rect(rect.x, rect.y - 15, rect.w, 14)
    c.box(tag, theme.TABLE, 5)
    has_room = rect.w > 14 + 8 * len(str(lost))
    if has_room:
        c.icon(tag.cx - 4 * len(str(lost)), tag.cy - 1, "skip", 13, theme.WARN)
    c.label(tag.cx + 7 * has_room, tag.cy, str(lost), Font.CAPTION, theme.WARN)


def _ring_bonuses(c: Canvas, places: SheetMap, lights: LitFields, links: tuple[chain.Link, ...]) -> None:
    """Ring the bonuses that a lit field would earn, and show again those that the fresh entries have."""
    for cell, move in lights.lit.items():
        for badge in places.badges_at.get(cell, ()):
            marks = lights.game.sheet(move.seat).marks(cell.area)
            if len(badge.needs.difference(filled(cell.area, marks))) == 1:
                c.disc(badge.x, badge.y, places.badge_size * 1.22, theme.LIT, 2)
    for badge in (badge for link in links for badge in chain.earned_by(places, link)):
        c.disc(badge.x, badge.y, places.badge_size + 1, theme.TABLE)
        art.bonus(c, badge.x, badge.y, places.badge_size * 0.72, badge.bonus)
        c.disc(badge.x, badge.y, places.badge_size + 1, theme.GO, 2)


def _idle_targets(nav: Navigator, view: GameView, places: SheetMap, part: str) -> _IdleTargets:
    def show(topic: str) -> None:
        nav.push(Dialog(nav, *help_texts.topic(topic, view.game.setup)))

    def name(badge: Badge) -> None:
        view.say(help_texts.bonus(badge.bonus))

    def loupe(cell: Cell, c: Canvas) -> None:
        lights = lights_of(view)
        draw_loupe(c, places, cell, lights.game, lights.lit.get(cell) or lights.outlined.get(cell))

    topics, size = (*places.labels.items(), *sheet_art.footer_parts(places).items()), places.badge_size
    return _IdleTargets(
        places,
        {
            cell: Target(cell.key + part, rect, partial(view.explain_cell, cell), False)
            for cell, rect in places.cells.items()
        },
        {cell.key + part: partial(loupe, cell) for cell in places.cells},
        [Target(f"help:{topic}{part}", rect, partial(show, topic), False) for topic, rect in topics],
        {
            b: Target(f"badge:{n}{part}", Rect(b.x, b.y, 0, 0).centred(size, size), partial(name, b), False)
            for n, b in enumerate(places.badges)
        },
    )
