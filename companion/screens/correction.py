"""Correcting a throw that is already recorded, however long ago."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from companion.i18n import _, ngettext
from companion.rules import DICE, Move, Throw
from companion.scene import theme
from companion.scene.canvas import Canvas
from companion.scene.controls import button, heading
from companion.scene.shapes import Rect
from companion.screens.keypad import draw_keypad
from companion.screens.page import Page
from companion.table import words
from companion.table.news import told
from companion.table.revisions import Correction, Misfit, plan_correction
from companion.table.timeline import Timeline, turn_of

if TYPE_CHECKING:
    from companion.screens.viewer import Viewer


def may_correct(viewer: Viewer, index: int) -> bool:
    """A phone corrects only its own throws of this turn; the touchscreen any."""
    timeline = viewer.app.table.playing
    if timeline.is_forced(index):
        return False
    this_turn = turn_of(timeline.states[index]) == turn_of(timeline.game)
    return viewer.is_table or (this_turn and viewer.game_page.throws)


def open_last_throw(viewer: Viewer) -> None:
    timeline = viewer.app.table.playing
    throws = [
        i for i, event in enumerate(timeline.events) if isinstance(event, Throw) and not timeline.is_forced(i)
    ]
    if throws and may_correct(viewer, throws[-1]):
        viewer.open(CorrectionPage(viewer, throws[-1]))
    else:
        viewer.game_page.say(_("There is no throw to correct here"))


class CorrectionPage(Page):
    def __init__(self, viewer: Viewer, index: int) -> None:
        super().__init__(viewer)
        self._index, self._opened_on = index, self.app.table.playing
        throw = self._opened_on.events[index]
        self._read = dict(throw.dice) if isinstance(throw, Throw) else {}
        self._numbers = dict(self._read)
        self._planned: tuple[object, Correction] | None = None

    def draw(self, c: Canvas) -> None:
        body = heading(c, _("Correct a misread throw"), self.viewer.back)
        timeline = self.app.table.timeline
        if not timeline or timeline.states[: self._index + 2] != self._opened_on.states[: self._index + 2]:
            c.paragraph(body, _("This throw is no longer part of the game."), 17, theme.MUTED)
            return
        keys, side = body.split_top(320, 10) if c.upright else body.split_left(400, 14)
        draw_keypad(
            c, keys, [die for die in DICE if die in self._read], self._numbers, self._numbers.__setitem__
        )
        if self._numbers == self._read:
            c.paragraph(
                side,
                _(
                    "Tap the number that the real die showed. You will see what that changes before "
                    "anything happens."
                ),
                17,
                theme.MUTED,
            )
        else:
            self._consequences(c, side, timeline, self._plan(timeline))

    def stamp(self) -> object:
        return self.app.table.timeline

    def _plan(self, timeline: Timeline) -> Correction:
        throw = Throw(tuple(self._numbers.items()))
        if not self._planned or self._planned[0] != (timeline, throw):
            self._planned = ((timeline, throw), plan_correction(timeline, self._index, throw))
        return self._planned[1]

    def _consequences(self, c: Canvas, rect: Rect, timeline: Timeline, plan: Correction) -> None:
        go, rect = rect.split_bottom(52, 6)
        keeps = plan.after.events != plan.stopped.events
        button(
            c,
            "correct",
            go,
            _("Correct it"),
            partial(self._apply, plan.after),
            icon="check",
            look="go",
            size=18,
        )
        if keeps:
            stop, rect = rect.split_bottom(44, 6)
            button(
                c,
                "stop",
                stop,
                _("Correct, and drop all from the first change on"),
                partial(self._apply, plan.stopped),
                size=15,
            )
        head, rect = rect.split_top(40, 2)
        if plan.misfits:
            changes = ngettext(
                "This changes {count} later step:", "This changes {count} later steps:", len(plan.misfits)
            )
            c.paragraph(head, changes.format(count=len(plan.misfits)), 16, theme.WARN, bold=True, middle=True)
        else:
            c.paragraph(head, _("Everything since then stays as it is."), 16, theme.GO, bold=True)
        rows = rect.rows(max(1, int(rect.h // 40)), 2)
        shown = plan.misfits if len(plan.misfits) <= len(rows) else plan.misfits[: len(rows) - 1]
        for misfit, row in zip(shown, rows, strict=False):
            old, new = row.rows(2)
            c.text(old, _subject(timeline, misfit), 14, bold=True, cut=True)
            c.text(new, _fate(timeline, misfit), 13, theme.MUTED, cut=True)
        if more := len(plan.misfits) - len(shown):
            c.text(rows[-1], _("and {count} more").format(count=more), 14, theme.WARN, bold=True)

    def _apply(self, timeline: Timeline) -> None:
        self.viewer.close_pages()
        self.app.throwing.corrected(self._opened_on.events[self._index], self._numbers)
        self.app.table.correct(timeline)


def _subject(timeline: Timeline, misfit: Misfit) -> str:
    if not (misfit.added and isinstance(misfit.becomes, Move)):
        return told(timeline, misfit.index)
    game = timeline.states[misfit.index]
    return f"{game.setup.players[misfit.becomes.seat - 1]}: {words.describe(game, misfit.becomes)}"


def _fate(timeline: Timeline, misfit: Misfit) -> str:
    if misfit.added:
        return _("is added, so that the later moves can stay")
    if misfit.becomes is None:
        return _("no longer fits, and is dropped")
    return _("becomes {move}").format(move=words.describe(timeline.states[misfit.index], misfit.becomes))
