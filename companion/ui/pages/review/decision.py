"""One decision on the sheet as it was: two runs of moves side by side, to step through, and the reason."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from companion.coach import Highlight, Mistake
from companion.rules import Move
from companion.rules.advantages import Run
from companion.rules.cells import Cell, next_cell, written
from companion.rules.effects import gain
from companion.text import reasons, verdicts, words
from companion.text.i18n import _, language, ngettext
from companion.ui.navigation import Navigator, Page
from companion.ui.scene import theme
from companion.ui.scene.canvas import Act, Canvas
from companion.ui.scene.scale import Control, Font, Gap
from companion.ui.scene.shapes import Rect
from companion.ui.sheet import sheet_art
from companion.ui.sheet.geometry import sheet_map
from companion.ui.widgets import moment
from companion.ui.widgets.controls import button, empty_page, heading, tile
from companion.ui.widgets.table_top import draw_places

_REASON, _UPRIGHT_REASON, _DICE, _HAND, _UPRIGHT_CARDS, _TILES = 60, 80, 54, 38, 82, 48  # heights


class _Layout(NamedTuple):
    back: Rect
    title: Rect
    reason: Rect
    sheet: Rect
    places: Rect
    hand: Rect
    cards: list[Rect]
    buttons: Rect


class DecisionPage(Page):
    """One of some mistakes or highlights after another.

    `allowed` tells whether they may still be shown, and `retry` opens one as an exercise. At `step` 0 the
    sheet shows both first moves; after that it follows the run that is chosen.
    """

    def __init__(
        self,
        nav: Navigator,
        decisions: Sequence[Mistake | Highlight],
        index: int,
        allowed: Callable[[], bool],
        retry: Callable[[int], object] | None = None,
    ) -> None:
        super().__init__(nav)
        self.decisions, self._allowed, self._retry = decisions, allowed, retry
        self._turn_to(index)

    def draw(self, c: Canvas) -> None:
        if not self._allowed():
            empty_page(c, heading(c, _("Review"), self.nav.back), "chart", _("Finish the game first"))
            return
        decision = self.decisions[self.index]
        run = decision.comparison.run if self.follows_better else decision.comparison.other
        layout = _lay_out(c, has_hand=bool(decision.game.dice.hand))
        button(c, "back", layout.back, "", self.nav.back, icon="back")
        self._title(c, layout.title)
        c.paragraph(layout.reason, decision.why, Font.BODY, bold=not c.upright, middle=True)
        self._sheet(c, layout.sheet, run)
        state = run.states[self._moves_made(run)]
        draw_places(c, layout.places, state)
        moment.draw_hand(c, layout.hand, state)
        for card, better in zip(layout.cards, (False, True), strict=True):
            self._card(c, card, better=better)
        self._buttons(c, layout.buttons)

    def stamp(self) -> object:
        return self.index

    def key(self, name: str) -> None:
        if name not in ("left", "right"):
            super().key(name)
        elif act := self._stepping(1 if name == "right" else -1) or self._turning(
            1 if name == "right" else -1
        ):
            act()

    def _turn_to(self, index: int) -> None:
        self.index, self.step, self.follows_better = index, 0, True

    def _turning(self, way: int) -> Act | None:
        return (
            partial(self._turn_to, self.index + way) if 0 <= self.index + way < len(self.decisions) else None
        )

    def _stepping(self, way: int) -> Act | None:
        comparison = self.decisions[self.index].comparison
        last = max(len(_steps(comparison.run)), len(_steps(comparison.other)))
        return partial(setattr, self, "step", self.step + way) if 0 <= self.step + way <= last else None

    def _moves_made(self, run: Run) -> int:
        return min(self.step, len(_steps(run)))

    def _title(self, c: Canvas, rect: Rect) -> None:
        decision = self.decisions[self.index]
        if len(self.decisions) > 1:
            before, rect = rect.split_left(Control.HEIGHT, Gap.HAIR)
            after, rect = rect.split_right(Control.HEIGHT, Gap.HAIR)
            button(c, "page:before", before, "", self._turning(-1), icon="up")
            button(c, "page:after", after, "", self._turning(1), icon="down")
        top, below = rect.rows(2)
        when = _("Round {number}").format(number=decision.game.round)
        count = f" · {self.index + 1}/{len(self.decisions)}" * (len(self.decisions) > 1)
        c.text(top, when + count, Font.SMALL, theme.MUTED, align="centre")
        points = decision.gained if isinstance(decision, Highlight) else -decision.lost
        text = _("{points} in the end").format(points=verdicts.signed(points))
        c.text(below, text, Font.BODY, theme.GO if points >= 0 else theme.WARN, bold=True, align="centre")

    def _sheet(self, c: Canvas, rect: Rect, followed: Run) -> None:
        comparison, made = self.decisions[self.index].comparison, self._moves_made(followed)
        game, places = followed.states[made], sheet_map(rect)
        sheet = game.sheet(followed.seat)
        cells, bonuses = sheet_art.layers_of(places, sheet, game.setup.bar_bonus, language())
        c.layer(*cells)
        sheet_art.ring_cells(c, places, _cells(followed)[: sum(bool(m.mark) for m in followed.moves[:made])])
        signs = []
        for run, better in ((comparison.other, False), (comparison.run, True)):
            move = run.moves[made] if made < len(run.moves) and (run is followed or not self.step) else None
            if move and move.mark:
                cell = next_cell(sheet, move.mark)
                place = places.cells[cell]
                c.box(place.inset(-4), theme.GO if better else theme.WARN, Control.RADIUS)
                number, points = written(cell, move.mark), gain(game, move).points
                sheet_art.light_cell(c, place, number, points, cell=cell)
                signs.append((place.right + 4 if better else place.x - 4, place.y - 2, better))
        c.layer(*bonuses)
        for x, y, better in signs:
            draw_sign(c, min(x, rect.right - 8), y, 20, better=better)

    def _card(self, c: Canvas, rect: Rect, *, better: bool) -> None:
        decision = self.decisions[self.index]
        run, other = decision.comparison.run, decision.comparison.other
        run, other = (run, other) if better else (other, run)
        colour, steps, made = theme.GO if better else theme.WARN, _steps(run), self._moves_made(run)
        name, is_followed = self._name(run, better=better), better == self.follows_better
        c.tap(
            "run:better" if better else "run:worse",
            rect,
            partial(setattr, self, "follows_better", better),
            label=name,
        )
        c.box(rect, theme.RAISED if is_followed else theme.CARD, Control.RADIUS)
        c.box(rect, colour, Control.RADIUS, 3 if is_followed else 1)
        head, rest = rect.inset(Gap.NORMAL, Gap.TIGHT).split_top(22)
        sign, head = head.split_left(18, Gap.TIGHT)
        draw_sign(c, sign.cx, sign.cy, 18, better=better)
        used = (
            c.text(head, verdicts.signed(run.points), Font.BODY, bold=True, align="right")
            if run.points
            else 0
        )
        count = f" {min(made + 1, len(steps))}/{len(steps)}" * (len(steps) > 1)
        c.text(head._replace(w=head.w - used - Gap.TIGHT), name + count, Font.BODY, colour, bold=True)
        if made == len(steps):
            c.paragraph(rest, _outcome(run), Font.SMALL, middle=True)
            return
        game, move = run.states[made], steps[made]
        text = words.describe(game, move) if made else reasons.told_apart(game, move, other.moves[0])
        if bonuses := gain(game, move).bonuses:
            text += "\n+ " + ", ".join(map(words.bonus_name, bonuses))
        c.paragraph(rest, text, Font.SMALL, bold=True, middle=True)

    def _name(self, run: Run, *, better: bool) -> str:
        decision = self.decisions[self.index]
        if better != isinstance(decision, Highlight):
            return _("Better") if better else _("Instead")
        return _("Played") if decision.played >= len(_steps(run)) else _("At best")

    def _buttons(self, c: Canvas, rect: Rect) -> None:
        places = rect.columns(3 if self._retry else 2, Gap.TIGHT)
        tile(c, "step:before", places[0], _("Step"), self._stepping(-1), "back")
        tile(c, "step:after", places[1], _("Step"), self._stepping(1), "next")
        if self._retry:
            tile(c, "retry", places[2], _("Try again"), partial(self._retry, self.index), "reroll", "go")


def draw_sign(c: Canvas, x: float, y: float, size: float, *, better: bool) -> None:
    """Draw what tells the better move from the worse."""
    c.disc(x, y, size, theme.GO if better else theme.WARN)
    c.icon(x, y, "check" if better else "arrow-down", size * 0.66, theme.INK)


def _steps(run: Run) -> tuple[Move, ...]:
    """Return the moves that are worth a step. Ending the turn is one only where it is the decision."""
    return tuple(move for index, move in enumerate(run.moves) if move.kind != "done" or not index)


def _cells(run: Run) -> list[Cell]:
    steps = zip(run.states, run.moves, strict=False)
    return [next_cell(game.sheet(run.seat), move.mark) for game, move in steps if move.mark]


def _outcome(run: Run) -> str:
    points, hand = run.sheet.total, len(run.end.dice.hand)
    total = ngettext("{count} point on the sheet.", "{count} points on the sheet.", points).format(
        count=points
    )
    if not hand or run.end.active != run.seat:
        return total
    return f"{total} " + ngettext("{count} die to throw.", "{count} dice to throw.", hand).format(count=hand)


def _lay_out(c: Canvas, *, has_hand: bool) -> _Layout:
    c.lengthen(640 if c.upright else 440)
    room = c.rect.inset(Gap.TIGHT)
    if c.upright:
        bar, room = room.split_top(Control.HEIGHT, Gap.HAIR)
        back, title = bar.split_left(Control.BACK_WIDTH, Gap.SECTION)
        reason, room = room.split_top(_UPRIGHT_REASON, Gap.HAIR)
        buttons, room = room.split_bottom(_TILES, Gap.TIGHT)
        cards, room = room.split_bottom(_UPRIGHT_CARDS, Gap.TIGHT)
        dice, sheet = room.split_bottom(_DICE, Gap.TIGHT)
        places, hand = dice.columns(2, Gap.TIGHT)
        places = places if has_hand else dice.centred(dice.w * 0.6, dice.h)
        reason, both = reason.inset(Gap.TIGHT, 0), cards.columns(2, Gap.TIGHT)
        return _Layout(back, title, reason, sheet, places, hand, both, buttons)
    bar, room = room.split_top(_REASON, Gap.HAIR)
    back, reason = bar.split_left(Control.BACK_WIDTH, Gap.NORMAL)
    panel, sheet = room.split_right(moment.panel_width(c), Gap.TIGHT)
    title, panel = panel.split_top(Control.HEIGHT, Gap.TIGHT)
    places, panel = panel.split_top(_DICE, Gap.TIGHT)
    hand, panel = panel.split_top(_HAND * has_hand, Gap.TIGHT * has_hand)
    buttons, cards = panel.split_bottom(_TILES, Gap.TIGHT)
    back = back.centred(back.w, Control.HEIGHT)
    return _Layout(back, title, reason, sheet, places, hand, cards.rows(2, Gap.TIGHT), buttons)
