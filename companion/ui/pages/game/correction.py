"""Correcting a throw that is already recorded, however long ago."""

from collections.abc import Hashable
from functools import lru_cache, partial

from companion.rules import DICE, Event, Throw
from companion.services.camera.learning import Learning
from companion.table.correction import Correction, plan_correction
from companion.table.going_back import Correct, Propose, others_concerned
from companion.table.role import Role
from companion.table.table import Table
from companion.text.i18n import _, ngettext
from companion.ui import routes
from companion.ui.navigation import Navigator, Page
from companion.ui.pages.dialog import Dialog
from companion.ui.pages.game.consequences import draw_consequences
from companion.ui.pages.game.view import GameView
from companion.ui.scene import theme
from companion.ui.scene.canvas import Canvas
from companion.ui.scene.scale import Control, Font, Gap
from companion.ui.scene.shapes import Rect
from companion.ui.widgets import camera_view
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


class CorrectingPage(Page):
    """What the pages for a throw and for an entry share: the event, the preview, and its buttons."""

    def __init__(self, nav: Navigator, table: Table, role: Role, index: int) -> None:
        super().__init__(nav)
        self._table, self._role, self._index = table, role, index
        self._opened_on = table.playing
        self._game, self._event = self._opened_on.states[index], self._opened_on.events[index]
        self._plans = lru_cache(maxsize=2)(plan_correction)

    def stamp(self) -> Hashable:
        return self._table.timeline

    def _is_outdated(self, c: Canvas, body: Rect) -> bool:
        """Say so if the event is gone from the game, or no longer this screen's to correct."""
        timeline, count = self._table.timeline, self._index + 1
        is_there = (
            timeline
            and timeline.id == self._opened_on.id
            and timeline.events[:count] == self._opened_on.events[:count]
        )
        if timeline and is_there and self._role.may_correct(timeline, self._index):
            return False
        c.paragraph(body, _("This is no longer part of the game."), Font.LEAD, theme.MUTED)
        return True

    def _draw_preview(self, c: Canvas, rect: Rect, event: Event) -> None:
        timeline = self._table.playing
        plan, stopped = (self._plans(timeline, self._index, event, stop=stop) for stop in (False, True))
        go, rect = rect.split_bottom(Control.HEIGHT + Gap.NORMAL, Gap.SNUG)
        label = _("Ask the others") if others_concerned(self._role, plan) else _("Correct it")
        button(c, "correct", go, label, partial(self._apply, plan), icon="check", look="go", size=Font.LEAD)
        if plan.after.events != stopped.after.events:
            place, rect = rect.split_bottom(Control.HEIGHT, Gap.SNUG)
            label = _("Correct, and play on from there")
            button(c, "stop", place, label, partial(self._ask_to_drop, stopped))
        draw_consequences(c, rect, plan)

    def _ask_to_drop(self, plan: Correction) -> None:
        count = len(plan.misfits)
        text = ngettext("{count} later step is dropped.", "{count} later steps are dropped.", count).format(
            count=count
        )
        title = _("Go back to round {number}?").format(number=plan.after.game.round)
        self.nav.push(
            Dialog(self.nav, title, text, (_("Leave it"), None), (_("Drop them"), partial(self._apply, plan)))
        )

    def _apply(self, plan: Correction) -> None:
        self.nav.close_all()
        self._table.submit(self._role, Propose(plan) if others_concerned(self._role, plan) else Correct(plan))


class CorrectionPage(CorrectingPage):
    """The keys for a recorded throw, beside its picture, or what its correction would change."""

    def __init__(self, nav: Navigator, table: Table, role: Role, learning: Learning, index: int) -> None:
        super().__init__(nav, table, role, index)
        self._learning = learning
        self._read = dict(self._event.dice) if isinstance(self._event, Throw) else {}
        self._numbers = dict(self._read)

    def draw(self, c: Canvas) -> None:
        body = heading(c, _("Correct a misread throw"), self.nav.back)
        if self._is_outdated(c, body):
            return
        if c.upright:
            keys, side = body.split_top(len(self._read) * (Control.PHONE_KEY - 4), Gap.NORMAL)
        else:
            keys, side = body.split_left(420, Gap.WIDE)
        draw_keypad(
            c, keys, [die for die in DICE if die in self._read], self._numbers, self._numbers.__setitem__
        )
        if self._numbers != self._read:
            self._draw_preview(c, side, Throw(tuple(self._numbers.items())))
            return
        text = _(
            "Tap the number that the real die showed. You will see what that changes before anything happens."
        )
        used = c.paragraph(side, text, Font.LEAD, theme.MUTED)
        if sight := self._learning.sight_of(self._event):
            camera_view.draw_picture(c, side.split_top(used, Gap.NORMAL)[1], sight.picture, sight.reading)

    def stamp(self) -> Hashable:
        return super().stamp(), tuple(self._numbers.values())

    def _apply(self, plan: Correction) -> None:
        super()._apply(plan)
        self._learning.throw_corrected(self._event, self._numbers)
