"""The sheet as it looks: five areas, their bonuses, the action bars and the score."""

from collections.abc import Iterable, Sequence, Set
from functools import lru_cache

from companion.rules import HALF, LEFT, RIGHT, STAR, Area, Mark, Sheet, areas, printed
from companion.rules.cells import Cell, filled
from companion.rules.effects import weakest_areas
from companion.rules.events import ROMAN, Action
from companion.text.i18n import _, language
from companion.ui.scene import fonts, theme
from companion.ui.scene.canvas import Canvas
from companion.ui.scene.scale import Control, Font
from companion.ui.scene.shapes import Layer, Rect
from companion.ui.sheet.geometry import Badge, SheetMap, sheet_map
from companion.ui.widgets import art
from companion.ui.widgets.remembered import remembered_layer

_GREY = "#5f6678"
_NEXT = "#bdd0f5"  # the numbers that blue could take next
_RADIUS = 6
_CARD_TINT = 0.16
_CELL_TINTS = {"yellow": 0.36, "turquoise": 0.44, "blue": 0.38, "brown": 0.42, "pink": 0.38}
_WIDE_CELL = 36  # from this width on, two things fit side by side in a cell
_TALL_CELL = 30  # and from this height on, one above the other
ACTIONS: tuple[Action, ...] = ("reroll", "joker", "extra")


def draw_sheet(c: Canvas, rect: Rect, sheet: Sheet, bar_bonus: int, fresh: Iterable[Cell] = ()) -> SheetMap:
    """Draw a whole sheet to look at, with some entries ringed."""
    places = sheet_map(rect)
    cells, bonuses = layers_of(places, sheet, bar_bonus, language())
    c.layer(*cells)
    ring_cells(c, places, fresh)
    c.layer(*bonuses)
    return places


def draw_area(c: Canvas, places: SheetMap, area: Area, marks: tuple[Mark, ...]) -> None:
    """Draw one area alone, with its bonuses."""
    c.layer(*_area(places, area, marks))


@lru_cache(maxsize=16)
def layers_of(places: SheetMap, sheet: Sheet, bar_bonus: int, spoken: str) -> tuple[list[Layer], list[Layer]]:
    """Return a sheet's cells, and what lies above them, lit or not."""
    lowest = min(sheet.scores)
    drawn = [_area(places, area, sheet.marks(area)) for area in places.cards]
    cells = [layer for *below, _above in drawn for layer in below]
    bonuses = [above for *_below, above in drawn]
    if parts := footer_parts(places):
        for action in ACTIONS:
            slots = sheet.unlocked(action), _spent_slots(sheet, action)
            bonuses.append(_bar(parts[action], action, *slots, bar_bonus))
        bonuses.append(_score(places, sheet.foxes, lowest, sheet.total, spoken))
    return [*cells, _weakest(places, weakest_areas(sheet), lowest)], bonuses


def ring_cells(c: Canvas, places: SheetMap, cells: Iterable[Cell]) -> None:
    for cell in cells:
        c.box(places.cells[cell].inset(-2), theme.TABLE, _RADIUS + 2, 4.5)
        c.box(places.cells[cell].inset(-2), theme.GO, _RADIUS + 2, 2.5)


def light_cell(
    c: Canvas, rect: Rect, number: int, points: int, *, cell: Cell | None = None, edge: str = theme.LIT
) -> None:
    """Draw a cell that a tap would fill. Its number keeps the cell's own ground, beside the points."""
    wide = rect.w >= _WIDE_CELL
    c.box(rect.inset(-1), edge, _RADIUS + 1)
    inner, gain = rect.inset(1), f"+{points}"
    # Where only one fits, as in pink's low fields, the points matter more than the number.
    if not wide and (rect.h < _TALL_CELL or (cell and cell.area == "pink")):
        c.box(inner, _ground(cell) if cell else theme.RAISED, _RADIUS - 1)
        c.label(inner.cx, inner.cy - 1, gain, Font.CAPTION, theme.TEXT)
        return
    if wide:
        tag, own = inner.split_right(max(inner.w * 0.46, fonts.width(gain, Font.CAPTION, True)), 1)
    else:
        tag, own = inner.split_bottom(min(12, inner.h * 0.46))
    c.box(own, _ground(cell) if cell else theme.RAISED, _RADIUS - 1.5)
    size = Font.LEAD if min(own.w / len(str(number)), own.h - 4) > 14 else Font.CAPTION
    c.label(own.cx, own.cy, str(number), size, theme.TEXT)
    c.label(tag.cx, tag.cy + 0.5 * (not wide), gain, Font.CAPTION, theme.GAIN)


def outline_cell(c: Canvas, rect: Rect, colour: str, line: float) -> None:
    """Draw a cell that could be filled, and leave all that is printed on it in view."""
    c.box(rect, colour, _RADIUS, line)


@lru_cache(maxsize=32)
def footer_parts(places: SheetMap) -> dict[str, Rect]:
    """Return the places of the three actions' bars, the "fox" and the "total", if the sheet has room."""
    rect = places.footer
    if rect is None:
        return {}
    bars, score = rect.rows(2, 2) if places.narrow else rect.split_left(rect.w - 134, 3)
    foxes, total = score.split_left(score.w * 0.56)
    return {**dict(zip(ACTIONS, bars.columns(3, 3), strict=True)), "fox": foxes, "total": total}


def _tint(area: Area, share: float) -> str:
    return theme.mix(theme.TABLE, theme.COLOURS[area], share)


def _ground(cell: Cell) -> str:
    """Return the colour of a free cell."""
    if cell.area == "yellow" and printed.YELLOW_GREY_ROW[cell.at - 1] == cell.place:
        return _GREY
    if cell.area == "turquoise" and cell.at > printed.TURQUOISE_TINTED[cell.place - 1]:
        return _tint("turquoise", _CARD_TINT)
    return _tint(cell.area, 0.28 if cell[:2] == ("pink", STAR) else _CELL_TINTS[cell.area])


@remembered_layer(32)
def _weakest(c: Canvas, places: SheetMap, weakest: tuple[Area, ...], score: int) -> None:
    for rect in (places.labels[area] for area in weakest if area in places.labels):
        beside = rect.x + 32 + fonts.width(str(score), Font.BODY, True)
        x, y = (beside, rect.cy) if rect.w > rect.h else (rect.cx, rect.cy + rect.h * 0.31)
        art.fox(c, x, y, 14 if rect.w > rect.h else min(14, rect.h * 0.29))


@lru_cache(maxsize=96)
def _area(places: SheetMap, area: Area, marks: tuple[Mark, ...]) -> tuple[Layer, Layer, Layer]:
    """Return an area's card with its cells, its printed points, and its bonuses."""
    c, entries = Canvas(0, 0), filled(area, marks)
    c.box(places.cards[area], _tint(area, _CARD_TINT), Control.RADIUS)
    _label(c, places, area, areas.score(area, marks))
    c.layer(*[_cell(rect, cell, entries) for cell, rect in _cells_of(places, area)])
    sides = tuple(len(areas.in_place(marks, side)) for side in (LEFT, RIGHT)) if area == "blue" else ()
    points = _points(places, area, (len(marks),) if area == "brown" else sides)
    return c.shapes(), points, _badges(places, area, _spent_badges(places, area, entries.keys()))


@lru_cache(maxsize=32)
def _cells_of(places: SheetMap, area: Area) -> tuple[tuple[Cell, Rect], ...]:
    return tuple((cell, rect) for cell, rect in places.cells.items() if cell.area == area)


def _cell(rect: Rect, cell: Cell, entries: dict[Cell, Mark]) -> Layer:
    """An entry changes few cells, so each kind is kept by just what it shows."""
    area, place, at = cell
    if area == "pink":
        return _pink(rect, cell, entries.get(Cell(area, HALF, at)) or entries.get(Cell(area, STAR, at)))
    if cell in entries:
        return _written(rect, area, entries[cell].number) if area == "blue" else _crossed(rect, area)
    if area == "blue":
        is_next = at == 1 or Cell(area, place, at - 1) in entries
        return _blue(rect, cell, areas.blue_next(tuple(entries.values()), place) if is_next else ())
    if area == "brown":
        return _brown(rect, cell, bool(entries) and max(entries).at > at)
    return _yellow(rect, cell) if area == "yellow" else _turquoise(rect, cell)


def _label(c: Canvas, places: SheetMap, area: Area, score: int) -> None:
    rect, colour = places.labels[area], theme.COLOURS[area]
    if rect.w > rect.h:
        art.symbol(c, rect.x + 9, rect.cy, 15, area)
        c.text(rect.split_left(21)[1], str(score), Font.BODY, colour, bold=True)
    else:
        art.symbol(c, rect.cx, rect.cy - rect.h * 0.3, min(15, rect.h * 0.3), area)
        c.label(rect.cx, rect.cy, str(score), Font.SMALL if places.narrow else Font.LEAD, colour)


@remembered_layer(64)
def _points(c: Canvas, places: SheetMap, area: Area, reached: tuple[int, ...]) -> None:
    """Draw what is printed around an area's cells. `reached` counts the entries in each of its rows."""
    rect, colour = places.scales[area], theme.COLOURS[area]
    if area == "yellow" or area == "turquoise":
        points = printed.YELLOW_POINTS if area == "yellow" else printed.TURQUOISE_POINTS
        text = ("  " if places.narrow else " · ").join(map(str, points[1:]))
        pill = rect.split_right(fonts.width(text, Font.CAPTION) + 14)[0]
        c.box(pill.centred(pill.w, 15), theme.TABLE, 7.5)
        c.label(pill.cx, pill.cy, text, Font.CAPTION, theme.MUTED, False)
    elif area == "blue":
        for middle in places.middles:
            c.disc(middle.cx, middle.cy, min(middle.w, middle.h), colour, 2)
            c.label(middle.cx, middle.cy, str(printed.BLUE_MIDDLE), _type_size(middle), theme.TEXT)
        if places.rare_note:
            rare = printed.BLUE_RARE
            text = f"{rare[0]}–{rare[2]}, {rare[3]}–{rare[5]}: +{printed.BLUE_RARE_POINTS}"
            text = text.replace(" ", "") if places.narrow else text
            c.label(*places.rare_note, text, Font.CAPTION, theme.MUTED, False)
    steps = printed.BLUE_POINTS if area == "blue" else printed.BROWN_POINTS
    for cell, field in _cells_of(places, area) if reached else ():
        x, y, is_reached = field.cx, field.y - rect.h / 2 + 0.5, cell.at == reached[cell.place - 1]
        if is_reached:
            c.box(Rect(x - 11, y - 6, 22, 12), colour, 6)
        c.label(x, y, str(steps[cell.at]), Font.CAPTION, theme.INK if is_reached else theme.MUTED, is_reached)
    for row, name in enumerate(ROMAN if area == "yellow" else (), 1):
        first, size = places.cells[Cell(area, row, 1)], Font.SMALL if places.narrow else Font.BODY
        c.label((places.cards[area].x + first.x) / 2, first.cy, name, size, colour)


def _type_size(rect: Rect) -> float:
    return max(Font.CAPTION, round(min(Font.TITLE, rect.h * 0.58, rect.w * 0.58)))


@remembered_layer(192)
def _crossed(c: Canvas, rect: Rect, area: Area) -> None:
    c.box(rect, theme.COLOURS[area], _RADIUS)
    c.icon(rect.cx, rect.cy, "cross", min(rect.h, rect.w) * 0.74, theme.INK)


@remembered_layer(128)
def _written(c: Canvas, rect: Rect, area: Area, number: int) -> None:
    c.box(rect, theme.COLOURS[area], _RADIUS)
    c.label(rect.cx, rect.cy - 1, str(number), _type_size(rect), theme.INK)


def _open(c: Canvas, rect: Rect, ground: str, number: int) -> None:
    c.box(rect, ground, _RADIUS)
    c.label(rect.cx, rect.cy, str(number), _type_size(rect), theme.TEXT)


@remembered_layer(96)
def _yellow(c: Canvas, rect: Rect, cell: Cell) -> None:
    if printed.YELLOW_GREY_ROW[cell.at - 1] == cell.place:
        c.box(rect, _GREY, _RADIUS)
        c.label(rect.cx, rect.cy - 4, str(cell.at), max(Font.CAPTION, _type_size(rect) - 2), theme.TEXT)
        size = min(16, rect.h / 2)
        c.icon(rect.cx, rect.bottom - size * 0.56, "platter", size, theme.TEXT)
    else:
        _open(c, rect, _ground(cell), cell.at)


@remembered_layer(128)
def _turquoise(c: Canvas, rect: Rect, cell: Cell) -> None:
    if cell.at <= printed.TURQUOISE_TINTED[cell.place - 1]:
        _open(c, rect, _ground(cell), cell.at)
    else:
        c.box(rect, _tint("turquoise", 0.38), _RADIUS, 1)
        c.label(rect.cx, rect.cy, str(cell.at), _type_size(rect), theme.MUTED, False)


@remembered_layer(128)
def _blue(c: Canvas, rect: Rect, cell: Cell, fitting: Sequence[int]) -> None:
    c.box(rect, _ground(cell), _RADIUS)
    if rect.w < _WIDE_CELL and rect.h < _TALL_CELL:  # the 7 always fits, so it is the one to leave out
        fitting = [number for number in fitting if number != printed.BLUE_MIDDLE] or fitting
    apart = (len(fitting) - 1) * (min(9, rect.w / 4.4) if rect.w >= _WIDE_CELL else 5)
    drop = 0 if rect.w >= _WIDE_CELL else 1.4 * apart
    for number in fitting:
        if number == printed.BLUE_MIDDLE:  # ringed like the printed one, so that the two are no fraction
            c.disc(rect.cx + apart, rect.cy - 2 + drop, 15, _NEXT, 1)
            c.label(rect.cx + apart, rect.cy - 2 + drop, str(number), Font.CAPTION, _NEXT, False)
        else:
            c.label(rect.cx - apart, rect.cy - 2 - drop, str(number), Font.CAPTION, _NEXT, False)


@remembered_layer(96)
def _brown(c: Canvas, rect: Rect, cell: Cell, is_skipped: bool) -> None:
    if is_skipped:
        c.box(rect, _tint("brown", 0.3), _RADIUS, 1)
        c.box(rect.centred(10, 2), theme.EDGE, 1)
    else:
        _open(c, rect, _ground(cell), printed.BROWN_NUMBERS[cell.at - 1])


@remembered_layer(192)
def _pink(c: Canvas, rect: Rect, cell: Cell, mark: Mark | None) -> None:
    if cell.place == HALF:
        if mark:
            c.layer(_written(rect, "pink", areas.pink_written(cell.at, mark)))
        else:
            c.box(rect, _ground(cell), _RADIUS)
            c.label(rect.cx, rect.cy - 1, "½", Font.SMALL, theme.TEXT, False)
    elif not mark or mark.place == STAR:
        ink = theme.INK if mark else theme.TEXT
        c.box(rect, theme.COLOURS["pink"] if mark else _ground(cell), _RADIUS)
        wide = rect.w >= _WIDE_CELL
        c.icon(
            rect.cx - (11 if wide else 5),
            rect.cy,
            "star",
            13 if wide else 11,
            ink if mark else theme.COLOURS["pink"],
        )
        c.label(
            rect.cx + (7 if wide else 6),
            rect.cy,
            "×" * wide + str(printed.PINK_STARS[cell.at - 1]),
            Font.SMALL,
            ink,
        )


def _spent_badges(places: SheetMap, area: Area, entries: Set[Cell]) -> tuple[bool, ...]:
    """Tell of each bonus whether it is earned or out of reach."""
    passed = max((cell.at for cell in entries), default=0) if area in ("brown", "pink") else 0
    lacks = [badge.needs - entries for badge in _badges_of(places, area)]
    return tuple(not missing or min(missing).at <= passed for missing in lacks)


@remembered_layer(96)
def _badges(c: Canvas, places: SheetMap, area: Area, spent: tuple[bool, ...]) -> None:
    ground = _tint(area, _CARD_TINT) if area in ("blue", "brown", "pink") else None  # they overlap its cells
    for badge, is_spent in zip(_badges_of(places, area), spent, strict=True):
        c.layer(_badge(badge, places.badge_size, ground, is_spent))


@lru_cache(maxsize=32)
def _badges_of(places: SheetMap, area: Area) -> tuple[Badge, ...]:
    return tuple(badge for badge in places.badges if next(iter(badge.needs)).area == area)


@remembered_layer(384)
def _badge(c: Canvas, badge: Badge, size: float, ground: str | None, is_spent: bool) -> None:
    size *= 0.72 if is_spent else 1
    if ground:
        c.disc(badge.x, badge.y, size + 1, ground)
    art.bonus(c, badge.x, badge.y, size * 0.92, badge.bonus, spent=is_spent)


@remembered_layer(32)
def _score(c: Canvas, places: SheetMap, count: int, weakest: int, points: int, spoken: str) -> None:
    foxes, total = footer_parts(places)["fox"], footer_parts(places)["total"]
    c.box(foxes._replace(w=foxes.w + total.w), theme.CARD, 8)
    art.fox(c, foxes.x + 14, foxes.cy, min(21, foxes.h - 4))
    c.text(foxes.split_left(28)[1], f"{count}×{weakest}", Font.BODY, theme.FOX, bold=True)
    text = _("Total {points}").format(points=points) if places.narrow else str(points)
    c.text(total.inset(7, 0), text, Font.BODY if places.narrow else Font.TITLE, bold=True, align="right")


def _spent_slots(sheet: Sheet, action: Action) -> frozenset[int]:
    """Jokers are spent in any order, and of equal ones the first goes first."""
    if action != "joker":
        return frozenset(range(sheet.rerolls_spent if action == "reroll" else sheet.extras_spent))
    slots = printed.JOKER_SLOTS
    return frozenset(
        i for i, slot in enumerate(slots) if slots[:i].count(slot) < sheet.jokers_spent.count(slot)
    )


@remembered_layer(96)
def _bar(c: Canvas, card: Rect, action: Action, unlocked: int, spent: frozenset[int], bar_bonus: int) -> None:
    rect = card.inset(2, 0)
    c.box(card, theme.CARD, 8)
    head, rest = rect.split_left(min(20, rect.w * 0.14), 2)
    c.icon(head.cx, head.cy, action, head.w * 0.9)
    tail, rest = rest.split_right(min(18, rect.w * 0.13), 1)
    slots = rest.centred(rest.w, min(20, rect.h - 5)).columns(printed.BAR_SLOTS, 1.5)
    for index, slot in enumerate(slots):
        name = printed.JOKER_SLOTS[index] if action == "joker" else ""
        if index in spent:
            c.icon(slot.cx, slot.cy, "cross", slot.w * 0.9, theme.EDGE)
            continue
        c.box(slot, theme.GO if index < unlocked else theme.EDGE, 4, 0 if index < unlocked else 1)
        c.label(
            slot.cx,
            slot.cy,
            name,
            Font.CAPTION,
            theme.INK if index < unlocked else theme.MUTED,
            index < unlocked,
        )
    if bar_bonus < printed.BAR_SLOTS:
        c.box(
            Rect(slots[bar_bonus - 1].x, slots[0].bottom + 1, tail.cx - slots[bar_bonus - 1].x, 1.5),
            theme.FOX,
            0,
        )
    art.bonus(c, tail.cx, tail.cy, tail.w * 0.92, printed.BAR_BONUSES[action], spent=unlocked >= bar_bonus)
