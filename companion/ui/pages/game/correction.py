"""Correcting a throw that is already recorded, however long ago."""

from functools import partial

from companion.rules import DICE, Move, Throw
from companion.services.camera.learning import Learning
from companion.table.changes import Correct
from companion.table.revisions import Correction, Misfit, plan_correction
from companion.table.role import Role
from companion.table.table import Table
from companion.table.timeline import Timeline
from companion.text import words
from companion.text.i18n import _, ngettext
from companion.ui import routes
from companion.ui.navigation import Navigator, Page
from companion.ui.pages.game.view import GameView
from companion.ui.scene import theme
from companion.ui.scene.canvas import Canvas
from companion.ui.scene.scale import Control, Font, Gap
from companion.ui.scene.shapes import Rect
from companion.ui.widgets.controls import button, heading
from companion.ui.widgets.keypad import draw_keypad


def open_last_throw(nav: Navigator, view: GameView) -> None:
    timeline = view.timeline
    throws = [
        i for i, event in enumerate(timeline.events) if isinstance(event, Throw) and not timeline.is_forced(i)
    ]
    if throws and view.role.may_correct(timeline, throws[-1]):
        nav.open(routes.Correction(throws[-1]))
    else:
        view.say(_("There is no throw to correct here"))


class CorrectionPage(Page):
    """The keys for a recorded throw, beside what its correction would change."""

    def __init__(self, nav: Navigator, table: Table, role: Role, learning: Learning, index: int) -> None:
        super().__init__(nav)
        self._table, self._role, self._learning = table, role, learning
        self._index, self._opened_on = index, self._table.playing
        throw = self._opened_on.events[index]
        self._read = dict(throw.dice) if isinstance(throw, Throw) else {}
        self._numbers = dict(self._read)
        self._planned: tuple[object, Correction] | None = None

    def draw(self, c: Canvas) -> None:
        body = heading(c, _("Correct a misread throw"), self.nav.back)
        timeline = self._table.timeline
        if not timeline or timeline.states[: self._index + 2] != self._opened_on.states[: self._index + 2]:
            c.paragraph(body, _("This throw is no longer part of the game."), Font.LEAD, theme.MUTED)
            return
        keys, side = body.split_top(320, Gap.NORMAL) if c.upright else body.split_left(400, Gap.WIDE)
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
                Font.LEAD,
                theme.MUTED,
            )
        else:
            self._consequences(c, side, timeline, self._plan(timeline))

    def stamp(self) -> object:
        return self._table.timeline

    def _plan(self, timeline: Timeline) -> Correction:
        throw = Throw(tuple(self._numbers.items()))
        if not self._planned or self._planned[0] != (timeline, throw):
            self._planned = ((timeline, throw), plan_correction(timeline, self._index, throw))
        return self._planned[1]

    def _consequences(self, c: Canvas, rect: Rect, timeline: Timeline, plan: Correction) -> None:
        go, rect = rect.split_bottom(52, Gap.SNUG)
        keeps = plan.after.events != plan.stopped.events
        button(
            c,
            "correct",
            go,
            _("Correct it"),
            partial(self._apply, plan.after),
            icon="check",
            look="go",
            size=Font.LEAD,
        )
        if keeps:
            stop, rect = rect.split_bottom(Control.HEIGHT, Gap.SNUG)
            button(
                c,
                "stop",
                stop,
                _("Correct, and drop all from the first change on"),
                partial(self._apply, plan.stopped),
                size=Font.BODY,
            )
        head, rect = rect.split_top(40, Gap.HAIR)
        if plan.misfits:
            changes = ngettext(
                "This changes {count} later step:", "This changes {count} later steps:", len(plan.misfits)
            )
            c.paragraph(
                head, changes.format(count=len(plan.misfits)), Font.BODY, theme.WARN, bold=True, middle=True
            )
        else:
            c.paragraph(head, _("Everything since then stays as it is."), Font.BODY, theme.GO, bold=True)
        rows = rect.rows(max(1, int(rect.h // 40)), Gap.HAIR)
        shown = plan.misfits if len(plan.misfits) <= len(rows) else plan.misfits[: len(rows) - 1]
        for misfit, row in zip(shown, rows, strict=False):
            old, new = row.rows(2)
            c.text(old, _subject(timeline, misfit), Font.SMALL, bold=True, cut=True)
            c.text(new, _fate(timeline, misfit), Font.SMALL, theme.MUTED, cut=True)
        if more := len(plan.misfits) - len(shown):
            c.text(rows[-1], _("and {count} more").format(count=more), Font.SMALL, theme.WARN, bold=True)

    def _apply(self, timeline: Timeline) -> None:
        self.nav.close_all()
        self._table.submit(self._role, Correct(self._table.playing, self._index, timeline))
        self._learning.throw_corrected(self._opened_on.events[self._index], self._numbers)


def _subject(timeline: Timeline, misfit: Misfit) -> str:
    if not (misfit.added and isinstance(misfit.becomes, Move)):
        return words.told(timeline.states[misfit.index], timeline.events[misfit.index])
    game = timeline.states[misfit.index]
    return f"{game.setup.players[misfit.becomes.seat - 1]}: {words.describe(game, misfit.becomes)}"


def _fate(timeline: Timeline, misfit: Misfit) -> str:
    if misfit.added:
        return _("is added, so that the later moves can stay")
    if misfit.becomes is None:
        return _("no longer fits, and is dropped")
    return _("becomes {move}").format(move=words.describe(timeline.states[misfit.index], misfit.becomes))
