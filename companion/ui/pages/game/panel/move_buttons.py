"""The buttons while someone moves. One that gives something up looks so, and says what."""

from collections.abc import Sequence
from functools import partial

from companion.rules import Move
from companion.rules.effects import extras_lost, fitting_dice
from companion.text.i18n import _, ngettext
from companion.ui.navigation import Navigator
from companion.ui.pages.game.corrections.throw import last_throw, open_last_throw
from companion.ui.pages.game.panel.first_hint import ask_for_hint
from companion.ui.pages.game.panel.hint_list import draw_rank
from companion.ui.pages.game.state.selection import Selection
from companion.ui.pages.game.state.view import GameView
from companion.ui.scene import theme
from companion.ui.scene.canvas import Act, Canvas
from companion.ui.scene.scale import Control, Font, Gap, IconSize
from companion.ui.scene.shapes import Rect
from companion.ui.widgets.controls import Look, button, plate, tile
from companion.ui.widgets.names import draw_name
from companion.ui.widgets.remembered import remembered_button

_HINT_WIDTH, _MISREAD_WIDTH = 40, 54


def draw(nav: Navigator, view: GameView, c: Canvas, rect: Rect) -> None:
    if view.next_seat:
        _hand_over(view, c, view.next_seat, rect)
        return
    actions, lower = _halves(c, rect)
    _actions(view, c, actions)
    if view.selection.joker and len(set(view.game.sheet(view.seat).jokers)) > 1:
        _joker_slots(view, c, lower)
        return
    rest = lower if view.sheet.fixed else draw_misread(nav, view, c, lower)  # then it is in the bar
    hint, main = rest.split_right(_HINT_WIDTH, Gap.TIGHT)
    draw_main(view, c, main)
    ask = partial(ask_for_hint, nav, view) if view.playable else None
    remembered_button(c, tile, "hint", hint, _("Hint"), ask, "bulb", "on" if view.hints.are_open else "plain")


def draw_misread(nav: Navigator, view: GameView, c: Canvas, rect: Rect) -> Rect:
    """Draw the way to correct the last throw in a corner, if there is one, and return the rest of its row."""
    if last_throw(view) is None:
        return rect
    place, rest = rect.split_bottom(min(rect.h, Control.HEIGHT))[0].split_right(_MISREAD_WIDTH, Gap.TIGHT)
    remembered_button(c, tile, "correct", place, _("Misread"), partial(open_last_throw, nav, view), "pencil")
    return rest


def _halves(c: Canvas, rect: Rect) -> Sequence[Rect]:
    return rect.split_left(rect.w * 0.4, Gap.TIGHT) if c.upright else rect.rows(2, Gap.TIGHT)


def _hand_over(view: GameView, c: Canvas, seat: int, rect: Rect) -> None:
    """The buttons would act on a sheet that is not shown, so they wait for the next player's."""
    if any(move.seat == seat for move in view.ending):
        rect, ending = _halves(c, rect)
        draw_end_turn(view, c, ending)
    name = view.game.setup.players[seat - 1]
    c.tap("hand-over", rect, view.sheet.hand_over, label=name)
    c.box(rect, theme.SEATS[seat - 1], Control.RADIUS)
    arrow, rest = rect.inset(Gap.NORMAL, 0).split_right(IconSize.NORMAL)
    draw_name(c, rest, view.game.setup, seat, Font.TITLE)
    c.icon(arrow.cx, arrow.cy, "next", IconSize.NORMAL, theme.INK)


def _actions(view: GameView, c: Canvas, rect: Rect) -> None:
    game, seat = view.game, view.seat
    sheet, legal = game.sheet(seat), game.legal_moves(seat) if view.playable else ()
    left, right = rect.columns(2, Gap.TIGHT)
    done, reroll = Move(seat, "done"), Move(seat, "reroll")
    if done in legal and len(view.ending) > 1:
        look: Look = "costly" if extras_lost(game, seat) else "plain"
        button(c, "done", left, _("Only I am done"), partial(view.play, done), look=look, size=Font.SMALL)
        _mark_hint(view, c, left, done)
    else:
        look = "plain" if reroll in legal else "quiet"
        remembered_button(
            c, _action, "reroll", left, _("Re-roll"), partial(view.play, reroll), sheet.rerolls, look
        )
        _mark_hint(view, c, left, reroll)
    look = "on" if view.selection.joker else "plain" if any(move.joker for move in legal) else "quiet"
    remembered_button(
        c, _action, "joker", right, _("Joker"), partial(_toggle_joker, view), len(sheet.jokers), look
    )


def _joker_slots(view: GameView, c: Canvas, rect: Rect) -> None:
    selection, slots = view.selection, list(dict.fromkeys(view.game.sheet(view.seat).jokers))
    for slot, place in zip(slots, rect.columns(len(slots), Gap.TIGHT), strict=True):
        is_on = selection.joker == slot
        choose = partial(view.select, selection._replace(joker="cheapest" if is_on else slot))
        tile(c, f"slot:{slot}", place, slot, choose, "joker", "on" if is_on else "plain")


def draw_main(view: GameView, c: Canvas, rect: Rect) -> None:
    """Draw the button that enters nothing: skip, end the turn or pass."""
    game, seat = view.game, view.seat
    legal = game.legal_moves(seat) if view.playable else ()
    if (move := Move(seat, "match")) in legal:
        remembered_button(c, _worded, "no-match", rect, _("Skip"), partial(view.play, move), "costly")
    elif (move := Move(seat, "done")) in legal:
        draw_end_turn(view, c, rect)
        if len(view.ending) > 1:
            return
    elif (move := Move(seat, "pass")) in legal and (count := len(fitting_dice(game, seat))):
        cost = ngettext("{count} die fits", "{count} dice fit", count).format(count=count)
        remembered_button(c, _costly, "pass", rect, _("Pass"), partial(view.play, move), cost)
    else:
        look = "plain" if move in legal else "quiet"
        remembered_button(c, _worded, "pass", rect, _("Pass"), partial(view.play, move), look)
    _mark_hint(view, c, rect, move)


def draw_end_turn(view: GameView, c: Canvas, rect: Rect) -> None:
    """Draw the button that ends the turn for all of this view who have picked."""
    ending = view.ending
    if lost := sum(extras_lost(view.game, move.seat) for move in ending):
        cost = ngettext("{count} die lapses", "{count} dice lapse", lost).format(count=lost)
        remembered_button(c, _costly, "end-turn", rect, _("Finish"), view.end_turn, cost)
    else:
        label = _("End turn for all") if len(ending) > 1 else _("End turn")
        remembered_button(c, _worded, "end-turn", rect, label, view.end_turn, "go")


def _worded(c: Canvas, key: str, rect: Rect, label: str, act: Act, look: Look) -> None:
    button(c, key, rect, label, act, look=look)


def _costly(c: Canvas, key: str, rect: Rect, label: str, act: Act, cost: str) -> None:
    ink = plate(c, key, rect, act, "costly", label)
    top, below = rect.inset(Gap.TIGHT).split_top(22)
    c.text(top, label, Font.BODY, ink, bold=True, align="centre")
    c.text(below, cost, Font.CAPTION, ink, align="centre")


def _mark_hint(view: GameView, c: Canvas, rect: Rect, move: Move) -> None:
    for rank, hint in enumerate(view.hints.ready or (), 1):
        if hint.move == move:
            if rank == view.hints.shown:
                c.box(rect.inset(-2), theme.WARN, Control.RADIUS + 2, 3)
            draw_rank(c, rect.x + 5, rect.y + 3, rank)


def _action(c: Canvas, key: str, rect: Rect, label: str, act: Act, count: int, look: Look) -> None:
    ink = plate(c, key, rect, act, look, label)
    top, caption = rect.centred(rect.w - 6, min(rect.h - 4, 44)).split_top(23)
    c.icon(top.cx - 11, top.cy + 1, key, IconSize.NORMAL, ink)
    c.label(top.cx + 13, top.cy + 1, f"×{count}", Font.BODY, ink)
    c.text(caption, label, Font.SMALL, ink, bold=True, align="centre")


def _toggle_joker(view: GameView) -> None:
    game, seat, selection = view.game, view.seat, view.selection
    wild = selection._replace(joker="cheapest")
    if selection.joker:
        plain = Selection(selection.die)
        view.select(plain if plain.moves(game, seat) else Selection())
    elif view.playable and wild.moves(game, seat):
        view.select(wild)
    elif view.playable and Selection(joker="cheapest").moves(game, seat):
        view.select(Selection(joker="cheapest"))
    elif game.sheet(seat).jokers:
        view.explain(_("No joker is of use now"))
    else:
        view.explain(_("You have no joker"))
