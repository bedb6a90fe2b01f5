"""All sheets side by side. The dice lie below them: once for the thrower, and then for each who picks."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from companion.rules import Setup
from companion.text.i18n import language
from companion.ui import routes
from companion.ui.navigation import Navigator
from companion.ui.pages.game.all_sheets import watched
from companion.ui.pages.game.all_sheets.layout import Column, lay_out, part
from companion.ui.pages.game.bar import prompts
from companion.ui.pages.game.bar.top_bar import draw_lines
from companion.ui.pages.game.bar.undo import UndoButtons
from companion.ui.pages.game.messages import guide
from companion.ui.pages.game.messages.banner import Banner, draw_banner
from companion.ui.pages.game.panel import computer_turn, dice_panel, move_buttons, overview
from companion.ui.pages.game.sheet.lit_sheet import LitSheet
from companion.ui.pages.game.state.view import GameView
from companion.ui.parts import PartedStamp, part_of
from companion.ui.scene import theme
from companion.ui.scene.canvas import Canvas
from companion.ui.scene.scale import Control, Font, Gap, IconSize
from companion.ui.scene.shapes import Rect, Target, made
from companion.ui.widgets.controls import button
from companion.ui.widgets.names import draw_name
from companion.ui.widgets.remembered import remembered

_UNDO, _ROUNDS, _BANNER, _END_TURN = 150, 200, 220, 150  # widths


class AllSheets:
    """The game's page with a column for each sheet. Each player's taps and fingers are their own."""

    def __init__(self, nav: Navigator, view: GameView, undo: UndoButtons) -> None:
        self._nav, self._view, self._undo = nav, view, undo
        self._sheets: dict[int, LitSheet] = {}
        self._kept: dict[int, tuple[object, Canvas]] = {}  # each seat's controls, and their sources

    def draw(self, c: Canvas, banner: Banner | None) -> None:
        nav, view = self._nav, self._view
        seats, movers, thrower = view.game.setup.sheet_seats, self._movers(), view.of_seat(view.game.thrower)
        is_computers = computer_turn.is_on(view.timeline)
        tip = (
            computer_turn.height(c)
            if is_computers
            else guide.height(c) * view.guided * (not view.role.watches)
        )
        places = lay_out(c.rect, len(seats), tip, watched=view.role.watches)
        if is_computers:
            computer_turn.draw(nav, c, places.tip, view.timeline)
        elif tip:
            guide.draw(view.of_seat(movers[0]) if movers else thrower, c, places.tip)
        for seat, column in zip(seats, places.columns, strict=True):
            self._column(c, column, seat, moves=seat in movers, all_move=bool(movers))
        has_dice = not movers and (thrower.throws if view.game.awaited else thrower.playable)
        if has_dice:
            with _as_on_a_phone(c, "" if view.game.awaited else part(view, thrower.seat)):
                dice_panel.draw(nav, thrower, c, places.panel)
        elif not movers:
            watched.draw(view, c, places.strip, seats)
        c.layer()
        self._bar(c, places.bar, banner, movers)

    def stamp(self, offer: Hashable) -> Hashable:
        """Return the page's stamp, given that of the throw on offer."""
        view = self._view
        own = filter(view.role.plays, view.game.setup.sheet_seats)
        return PartedStamp(tuple((part(view, seat), (view.of_seat(seat).stamp(), offer)) for seat in own))

    def _movers(self) -> list[int]:
        """Return the seats that are played here, at the times when everyone may move at once."""
        view, dice = self._view, self._view.game.dice
        at_once = dice.final or not (dice.thrown or dice.fields)  # the latter for a round's "?"
        return [seat for seat in view.game.to_move if at_once and view.of_seat(seat).playable]

    def _column(self, c: Canvas, column: Column, seat: int, *, moves: bool, all_move: bool) -> None:
        view, own = self._view.of_seat(seat), part(self._view, seat)
        if seat not in self._sheets or self._sheets[seat].part != own:
            self._sheets[seat] = LitSheet(self._nav, view, own)
        self._sheets[seat].draw(c, column.sheet, touchable=view.role.plays(seat))
        _draw_head(view, c, column.head)
        if moves:
            self._controls(c, column, view, own)
        elif all_move and own:
            with _as_on_a_phone(c, own):
                self._undo.draw_own(c, column.panel.table.centred(1.5 * _UNDO, Control.HEIGHT), seat)

    def _controls(self, c: Canvas, column: Column, view: GameView, own: str) -> None:
        """Draw one player's lines, dice and buttons. They are kept while only the others move."""
        touched = c.touched if part_of(c.touched) == own else None
        said = view.answer, view.hints.verdict, view.table.news.moved, language()
        drawn_from, kept = (column, own, view.stamp(), said, touched), self._kept.get(view.seat)
        if kept is None or kept[0] != drawn_from:
            apart = Canvas(c.rect.w, c.rect.h, touched)
            with _as_on_a_phone(apart, own):
                remark = prompts.own_remark(view) or prompts.Prompt("")
                draw_lines(apart, column.lines.inset(Gap.HAIR, 0), prompts.prompt(view), remark)
                dice_panel.draw(self._nav, view, apart, column.panel)
            kept = self._kept[view.seat] = drawn_from, apart
        if view.hints.are_open and (cover := kept[1].scene().target("cover" + own)):
            c.targets[:] = [each for each in c.targets if cover.rect.distance(each.rect.cx, each.rect.cy)]
        c.add(kept[1])

    def _bar(self, c: Canvas, row: Rect, banner: Banner | None, movers: list[int]) -> None:
        nav, view, game = self._nav, self._view, self._view.game
        menu, row = row.split_left(Control.HEIGHT, Gap.NORMAL)
        button(c, "menu", menu, "", nav.to(routes.Menu()), icon="menu")
        row = self._undo.draw(c, row, _UNDO)
        row = move_buttons.draw_misread(nav, view, c, row)
        if len(view.ending) > 1 and len(view.ending) == len(movers):
            place, row = row.split_right(_END_TURN, Gap.TIGHT)
            move_buttons.draw_end_turn(view, c, place)
        if banner:
            place, row = row.split_right(_BANNER, Gap.NORMAL)
            draw_banner(nav, c, place, banner)
        else:
            place, row = row.split_right(_ROUNDS + 2 * Gap.NORMAL)
            overview.draw_rounds(nav, view, c, place.centred(_ROUNDS, 20))
        c.layer()
        thrower = view.of_seat(game.thrower)
        if movers or not (game.awaited or game.to_move == (game.thrower,)):
            prompt, remark = prompts.still_to_move(game), prompts.table_remark(view)
        else:
            prompt, remark = prompts.prompt(thrower, named=True), prompts.remark(thrower)
        if view.message and view.message_seat not in movers:
            remark = prompts.Prompt(view.message, theme.WARN, True)
        c.tap("status", row, nav.to(routes.Log()), snaps=False)
        draw_lines(c, row, prompt, remark)


@contextmanager
def _as_on_a_phone(c: Canvas, own: str) -> Iterator[None]:
    """Have panels lay themselves out as on an upright screen, and put their targets into a part."""
    targets, overlays, upright, touched = c.targets, c.overlays, c.upright, c.touched
    c.targets, c.overlays, c.upright = [], {}, True
    c.touched = touched.removesuffix(own) if touched and part_of(touched) == own else None
    yield
    targets += [made(Target, (each.key + own, *each[1:])) for each in c.targets]
    overlays |= {key + own: overlay for key, overlay in c.overlays.items()}
    c.targets, c.overlays, c.upright, c.touched = targets, overlays, upright, touched


def _draw_head(view: GameView, c: Canvas, rect: Rect) -> None:
    game, seat, size = view.game, view.seat, Font.DISPLAY if view.role.watches else Font.TITLE
    state = seat in view.timeline.to_act, overview.state_icon(view, seat)
    remembered(c, _head, rect, game.setup, seat, game.sheet(seat).total, size, *state)


def _head(
    c: Canvas, rect: Rect, setup: Setup, seat: int, total: int, size: float, acts: bool, icon: str | None
) -> None:
    """The head of whoever has to act is filled with their colour."""
    colour, rest = theme.SEATS[seat - 1], rect.inset(Gap.WIDE, 0)
    ink = theme.INK if acts else colour
    c.box(rect, colour if acts else theme.CARD, Control.RADIUS)
    width = c.text(rest, str(total), size, ink, bold=True, align="right")
    sign, name = rest._replace(w=rest.w - width - Gap.NORMAL).split_right(IconSize.LARGE, Gap.TIGHT)
    if icon:
        c.icon(sign.cx, sign.cy, icon, IconSize.NORMAL, ink)
    draw_name(c, name, setup, seat, size, ink)
