"""Trying a mistake again, on the game's own sheet and dice, and the coach's word on the new move."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial

from companion.coach import MARGIN, Highlight, Mistake
from companion.rules import Move
from companion.services.reviews import Exercise, Reviews, Task
from companion.table.practice import PracticeTable, Practising
from companion.table.role import Role
from companion.table.table import Table
from companion.text import words
from companion.text.i18n import _, ngettext
from companion.ui.navigation import Navigator, Page
from companion.ui.pages.dialog import Dialog
from companion.ui.pages.game.bar import prompts
from companion.ui.pages.game.bar.top_bar import draw_lines
from companion.ui.pages.game.layout import Layout, lay_out
from companion.ui.pages.game.panel import move_buttons, move_panel, overview
from companion.ui.pages.game.sheet.lit_sheet import LitSheet
from companion.ui.pages.game.state.view import GameView
from companion.ui.pages.review.decision import DecisionPage
from companion.ui.scene import theme
from companion.ui.scene.canvas import Act, Canvas
from companion.ui.scene.scale import Control, Font, Gap
from companion.ui.widgets.controls import button, empty_page, heading


class PracticePage(Page):
    """One exercise after another. `view_of` gives the view through which a table is played."""

    def __init__(
        self,
        nav: Navigator,
        reviews: Reviews,
        view_of: Callable[[Table, Role], GameView],
        exercises: Sequence[Exercise],
        index: int,
    ) -> None:
        super().__init__(nav)
        self._reviews, self._view_of, self.exercises = reviews, view_of, exercises
        self._judging: Task | None = None
        self._turn_to(index)

    @property
    def exercise(self) -> Exercise:
        return self.exercises[self.index]

    def draw(self, c: Canvas) -> None:
        fault = self._judging.fault if self._judging else None
        if fault or not self._allowed():
            body = heading(c, _("Try again"), self.nav.back)
            empty_page(
                c,
                body,
                "chart",
                _("The coach can't review this game") if fault else _("Finish the game first"),
                fault or "",
            )
            return
        view, layout = self.view, lay_out(c, len(self.view.game.players))
        self._sheet.draw(c, layout.sheet)
        overview.draw(self.nav, view, c, layout)
        move_panel.draw(self.nav, view, c, layout)
        c.layer()
        move_buttons.draw(self.nav, view, c, layout.buttons)
        c.layer()
        c.targets[:] = [target._replace(act=partial(self._act, target.act)) for target in c.targets]
        self._bar(c, layout)

    def stamp(self) -> Hashable:
        view = self.view
        return self.index, view.situation(), view.selection, view.hints.stamp, self._judging

    def closed(self) -> None:
        self._judging = None

    def _allowed(self) -> bool:
        return self._reviews.may_show(self.exercise.timeline)

    def _turn_to(self, index: int) -> None:
        self.index, self._judging = index, None
        exercise = self.exercise
        table = PracticeTable(exercise.timeline.until(exercise.event), self._judge)
        self.view = self._view_of(table, Practising(frozenset({exercise.made.seat})))
        self._sheet = LitSheet(self.nav, self.view)
        self._reviews.note_shown(exercise.timeline)

    def _act(self, act: Act) -> None:
        self.view.message = None
        act()

    def _judge(self, move: Move) -> None:
        def tell(verdict: Mistake | Highlight) -> None:
            if self._judging is task:
                self._turn_to(self.index)
                show = partial(self.nav.push, DecisionPage(self.nav, [verdict], 0, self._allowed))
                self.nav.push(VerdictPage(self.nav, self.exercise, verdict, show, self._next()))

        task = self._judging = self._reviews.retry(self.exercise, move, tell)

    def _next(self) -> Act | None:
        return partial(self._turn_to, self.index + 1) if self.index + 1 < len(self.exercises) else None

    def _bar(self, c: Canvas, layout: Layout) -> None:
        view, exercise = self.view, self.exercise
        back, row = layout.bar.split_left(Control.HEIGHT, Gap.NORMAL)
        button(c, "back", back, "", self.nav.back, icon="back")
        if len(self.exercises) > 1:
            skip, row = row.split_right(76, Gap.NORMAL)
            count = f"{self.index + 1}/{len(self.exercises)}"
            button(c, "skip", skip, count, self._next(), icon="last", size=Font.SMALL)
        if layout.lines:
            title = _("Round {number} again").format(number=exercise.game.round)
            c.text(row, title, Font.TITLE, bold=True)
        prompt = prompts.Prompt(_("The coach is thinking…")) if self._judging else prompts.prompt(view)
        remark = prompts.remark(view)
        if not remark.text:
            made = words.describe(exercise.game, exercise.made)
            is_clear = exercise.lost > MARGIN
            task = _("Find a better move than “{move}”") if is_clear else _("A close call: beat “{move}”")
            remark = prompts.Prompt(task.format(move=made), theme.WARN, True)
        draw_lines(c, layout.lines.inset(Gap.HAIR, 0) if layout.lines else row, prompt, remark)


class VerdictPage(Dialog):
    """How good the new move is, and why. `go_on` leads to the next exercise, if there is one."""

    def __init__(
        self, nav: Navigator, exercise: Exercise, verdict: Mistake | Highlight, show: Act, go_on: Act | None
    ) -> None:
        super().__init__(nav, "", "")
        self._exercise, self.verdict, self._show, self._go_on = exercise, verdict, show, go_on

    def draw(self, c: Canvas) -> None:
        """The verdict comes from a worker, so it is only here that the screen's language is spoken."""
        self.title, text = _worded(self._exercise, self.verdict)
        self.text = f"{text}\n{self.verdict.why}"
        again, show = (_("Try again"), None), (_("Show me"), self._show)
        onward = (_("Next"), self._go_on) if self._go_on else (_("Done"), self.nav.back)
        is_solved = isinstance(self.verdict, Highlight) or self.verdict.lost <= MARGIN / 2
        self.answers = (again, show, onward) if is_solved else (onward, show, again)
        super().draw(c)


def _worded(exercise: Exercise, verdict: Mistake | Highlight) -> tuple[str, str]:
    before = round(exercise.lost)
    if isinstance(verdict, Highlight):
        return _("The best move!"), _("That is about {count} points better than in the game.").format(
            count=before
        )
    now = round(verdict.lost)
    if verdict.made == exercise.made:
        return _("That is what you played"), _("It costs about {count} points.").format(count=before)
    text = ngettext(
        "This costs about {count} point, against {before} in the game.",
        "This costs about {count} points, against {before} in the game.",
        now,
    )
    if verdict.lost <= MARGIN / 2:
        title = _("Nearly the best")
    else:
        title = _("Better, but there is more") if now < before else _("No better")
    return title, text.format(count=now, before=before)
