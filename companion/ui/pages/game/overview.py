"""How the game stands: the players, the rounds, the die fields and the platter, and the guide's tip."""

from functools import partial

from companion.table.changes import EndGuide
from companion.text import help_texts
from companion.ui.navigation import Navigator
from companion.ui.pages.dialog import Dialog
from companion.ui.pages.game import prompts
from companion.ui.pages.game.layout import Layout
from companion.ui.pages.game.view import GameView
from companion.ui.scene import theme
from companion.ui.scene.canvas import Canvas
from companion.ui.scene.scale import Control, Font, Gap, IconSize
from companion.ui.scene.shapes import Rect
from companion.ui.widgets import art
from companion.ui.widgets.controls import button, plate
from companion.ui.widgets.table_top import draw_places, draw_rounds


def draw(nav: Navigator, view: GameView, c: Canvas, layout: Layout) -> None:
    game = view.game

    def explain(topic: str) -> None:
        nav.push(Dialog(nav, *help_texts.topic(topic, game.setup)))

    if view.guided:
        _tip(view, c, layout.tip)
    _tabs(view, c, layout.tabs)
    draw_rounds(c, layout.rounds, game)
    c.tap("help:rounds", layout.rounds, partial(explain, "rounds"), snaps=False)
    draw_places(c, layout.places, game, view.table.news.moved)
    c.tap("help:places", layout.places, partial(explain, "places"), snaps=False)
    c.layer(())


def _tip(view: GameView, c: Canvas, rect: Rect) -> None:
    c.box(rect, theme.WARN, Control.RADIUS)
    close, rest = rect.inset(Gap.TIGHT).split_right(40, Gap.TIGHT)
    face, words_place = rest.split_left(34, Gap.TIGHT)
    c.disc(face.cx, face.cy, 34, theme.INK)
    art.fox(c, face.cx, face.cy + 1, 23)
    text = prompts.tip(
        view.game,
        view.seat,
        view.selection,
        typing=view.throw.status == "typing",
        virtual=view.camera.is_virtual,
    )
    c.paragraph(words_place, text, Font.BODY, theme.INK, bold=True, middle=True)
    if not view.role.watches:
        end = partial(view.table.submit, view.role, EndGuide())
        button(c, "end-guide", close.centred(40, 40), "", end, icon="cross", look="warn")


def _tabs(view: GameView, c: Canvas, rect: Rect) -> None:
    game = view.game
    count = len(game.players)
    tabs = rect.grid(2, 2, Gap.TIGHT) if rect.h > 50 else rect.columns(count, Gap.TIGHT)
    to_act = game.to_move or (game.thrower,)
    for seat, tab in zip(game.setup.seats, tabs, strict=False):
        name = game.setup.players[seat - 1]
        ink = plate(
            c, f"seat:{seat}", tab, partial(view.look_at, seat), "on" if seat == view.seat else "plain", name
        )
        sign, rest = tab.inset(Gap.NORMAL if count == 1 else Gap.TIGHT, 0).split_left(18, Gap.TIGHT)
        if seat in to_act:
            c.disc(sign.cx, sign.cy, 18, theme.GO)
            c.disc(sign.cx, sign.cy, 18, theme.INK, 1)
            c.icon(sign.cx, sign.cy, "die" if seat == game.active else "play", IconSize.TINY, theme.INK)
        else:
            c.icon(sign.cx, sign.cy, _resting_icon(view, seat), IconSize.SMALL, ink)
        points = c.text(rest, str(game.sheet(seat).total), Font.SMALL, ink, align="right")
        c.text(
            rest._replace(w=rest.w - points - 2),
            name,
            Font.BODY if count == 1 else Font.SMALL,
            ink,
            bold=True,
            cut=True,
        )


def _resting_icon(view: GameView, seat: int) -> str:
    if view.game.player(seat).step == "done":
        return "check"
    if seat in view.timeline.away:
        return "clock"
    if seat in view.timeline.computer:
        return "robot"
    return "phone" if seat in view.table.on_phones else "person"
