"""Undo and redo: buttons that name what they do, and a question where others would lose a move."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from companion.i18n import _
from companion.rules import Throw
from companion.scene.canvas import Act, Canvas
from companion.scene.controls import plate
from companion.scene.shapes import Rect
from companion.screens.page import Dialog
from companion.table.news import told
from companion.table.revisions import last_choice, plan_undo
from companion.table.timeline import Timeline, turn_of

if TYPE_CHECKING:
    from companion.screens.viewer import Viewer


def draw_buttons(viewer: Viewer, c: Canvas, row: Rect, looked_at: int | None, width: float) -> Rect:
    """Draw the buttons at the right of a row, and return the rest of it."""
    if viewer.seats == frozenset():
        return row
    what, undone = _undo_caption(viewer, looked_at), redo_caption(viewer)
    # Undo keeps its place when redo appears, so that it can be tapped again and again.
    place, row = row.split_right(width, 4)
    _button(c, "undo", place, _("Undo"), what, partial(undo, viewer, looked_at) if what else None)
    if undone:
        if c.upright:  # the row has no room to spare
            place = Rect(place.x, place.bottom + 2, place.w, 24)
        else:
            place, row = row.split_right(width - 30, 4)
        _button(c, "redo", place, _("Redo"), undone, partial(redo, viewer))
    return row._replace(w=row.w - 2)


def undo(viewer: Viewer, looked_at: int | None = None) -> None:
    table = viewer.app.table
    timeline = table.playing
    if _corrected(viewer):
        table.uncorrect()
        return
    plan = plan_undo(timeline, _whose(viewer, looked_at)) if _may_undo(viewer) else None
    if plan is None:
        return

    def go_on() -> None:
        if table.timeline and table.timeline.events == timeline.events:
            table.undo(plan)
        else:  # someone has moved meanwhile, so the list may be another
            undo(viewer, looked_at)

    if not plan.others:
        table.undo(plan)
        return
    lines = [
        _("These moves depend on it, and are undone too:"),
        *(told(timeline, i) for i in plan.others[:8]),
    ]
    if len(plan.others) > 8:
        lines.append(_("and {count} more").format(count=len(plan.others) - 8))
    title = _("Undo {move}?").format(move=told(timeline, plan.index))
    viewer.open(Dialog(viewer, title, "\n".join(lines), (_("Leave it"), None), (_("Undo them all"), go_on)))


def redo(viewer: Viewer) -> None:
    if redo_caption(viewer):
        viewer.app.table.redo()


def _corrected(viewer: Viewer) -> bool:
    return viewer.app.table.uncorrected is not None and viewer.game_page.throws


def _whose(viewer: Viewer, looked_at: int | None) -> int | None:
    if viewer.seats:
        return min(viewer.seats)
    timeline = viewer.app.table.playing
    index = last_choice(timeline, looked_at) if looked_at else None
    return (
        looked_at if index is not None and turn_of(timeline.states[index]) == turn_of(timeline.game) else None
    )


def _may_undo(viewer: Viewer) -> bool:
    """A phone goes back no further than its own last move before the present turn's first throw."""
    if viewer.seats is None:
        return True
    timeline = viewer.app.table.playing
    index = last_choice(timeline, min(viewer.seats)) if viewer.seats else None
    if index is None:
        return False
    later = {turn_of(state) for state in timeline.states[index : len(timeline.events)]}
    return len(later) == 1


def _undo_caption(viewer: Viewer, looked_at: int | None) -> str:
    if _corrected(viewer):
        return _("The correction")
    timeline = viewer.app.table.playing
    index = last_choice(timeline, _whose(viewer, looked_at)) if _may_undo(viewer) else None
    return "" if index is None else _caption(viewer, timeline, index)


def redo_caption(viewer: Viewer) -> str | None:
    undone = viewer.app.table.undone
    return _caption(viewer, *undone) if undone and viewer.plays(undone[0].seat_of(undone[1])) else None


def _caption(viewer: Viewer, timeline: Timeline, index: int) -> str:
    """A throw's six numbers would not fit on a button, and a phone's owner needs no name."""
    thrown = isinstance(timeline.events[index], Throw)
    return _("The throw") if thrown else told(timeline, index, named=not viewer.seats)


def _button(c: Canvas, key: str, rect: Rect, verb: str, move: str, act: Act | None) -> None:
    ink = plate(c, key, rect, act, label=f"{verb}: {move}" if move else verb)
    move = move if rect.h > 30 else ""
    top, below = rect.inset(6, 2).split_top((rect.h - 4) * (0.52 if move else 1))
    sign, word = top.split_left(16, 4)
    c.icon(sign.cx, sign.cy, key, 16, ink)
    c.text(word, verb, 14, ink, bold=True)
    c.text(below, move, 11, ink, cut=True)
