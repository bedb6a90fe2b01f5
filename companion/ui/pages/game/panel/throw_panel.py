"""Beside the sheet while a throw is awaited: where the dice go, their reading, a question, or the keys."""

from functools import partial

from companion.rules import Die
from companion.rules.events import NUMBERS
from companion.text import words
from companion.text.i18n import _, ngettext
from companion.ui import routes
from companion.ui.navigation import Navigator
from companion.ui.pages.game.corrections.throw import last_throw, open_last_throw
from companion.ui.pages.game.layout import Layout
from companion.ui.pages.game.panel import overview
from companion.ui.pages.game.panel.hand import lay_out_hand
from companion.ui.pages.game.state.view import GameView
from companion.ui.scene import theme
from companion.ui.scene.canvas import Act, Canvas
from companion.ui.scene.scale import Control, Font, Gap
from companion.ui.scene.shapes import Rect
from companion.ui.widgets import art, camera_view
from companion.ui.widgets.controls import Look, Tile, button, tile
from companion.ui.widgets.keypad import draw_keys
from companion.ui.widgets.remembered import remembered, remembered_button
from companion.ui.widgets.table_top import die_size, ring_die, share_out
from vision.reading import Sight

_STRIP = 46  # the least height of the dice to be thrown
_LEAST_PLACES = 58  # the height of the die fields and the platter above the keys
_ROOM_TO_ASK, _LYING_ROOM_TO_ASK = 124, 180  # the heights of a question about a die
_ROOM_FOR_SIDES = 200


class ThrowPanel:
    """The panel for giving a throw."""

    def __init__(self, nav: Navigator, view: GameView) -> None:
        self._nav, self._view = nav, view

    def draw(self, c: Canvas, layout: Layout) -> None:
        view, throw = self._view, self._view.throw
        if view.throws and (die := throw.asked_die):
            layout = layout.with_one_row()
            self._keys(c, layout, die)
        elif view.throws and throw.asks_platter_side and (sight := throw.offer.sight):
            layout = layout.with_one_row()
            self._platter_question(c, layout.room_for(c, _ROOM_FOR_SIDES), sight)
        elif view.throws and throw.status == "doubt" and not throw.is_virtual:
            layout = layout.with_one_row()
            room = layout.room_for(c, _ROOM_TO_ASK if c.upright else _LYING_ROOM_TO_ASK)
            self._question(c, room, throw.offer.doubtful[0])
        elif view.game.dice.fields and not (throw.numbers or throw.pressed or throw.problem):
            self._where_dice_go(c, layout.table)
        else:
            self._reading(c, layout)
        if view.throws:
            c.layer()
            self._buttons(c, layout.buttons)

    def _where_dice_go(self, c: Canvas, rect: Rect) -> None:
        hand, places = rect.split_bottom(_STRIP if c.upright else min(rect.h / 3, 110), Gap.TIGHT)
        overview.draw_places(self._nav, self._view, c, places)
        c.box(hand, theme.CARD, Control.RADIUS)
        caption, hand = hand.split_left(84) if c.upright else hand.split_top(24)
        c.text(caption, _("Throw"), Font.BODY, bold=True, align="centre")
        self._in_a_row(c, hand)

    def _keys(self, c: Canvas, layout: Layout, die: Die) -> None:
        """The keys ask for one die after the other, and so leave the sheet in view."""
        view, has_places = self._view, bool(self._view.game.dice.fields)
        height, strip = (Control.KEY, _STRIP - Gap.SNUG) if c.upright else (2 * Control.KEY, _STRIP)
        rect = layout.room_for(c, height + strip + Gap.HAIR + _LEAST_PLACES * has_places)
        keys, hand = rect.split_bottom(height, Gap.HAIR)
        if has_places:
            hand, places = hand.split_bottom(strip, Gap.TIGHT)
            overview.draw_places(self._nav, view, c, places)
        c.box(hand, theme.CARD, Control.RADIUS)
        self._in_a_row(c, hand)
        c.layer()
        draw_keys(c, keys, die, view.throw.numbers.get(die), view.type)

    def _reading(self, c: Canvas, layout: Layout) -> None:
        view, throw, camera = self._view, self._view.throw, self._view.camera
        frame, hand = layout.beside_hand()
        sight = throw.offer.sight
        still_picture = sight.picture if sight and sight.reading else None
        picture = camera.picture if view.role.is_box else still_picture
        # Until something rolls, the picture would show only the last throw.
        if camera.working and picture is not None and (throw.status != "waiting" or throw.pressed):
            shown = sight.reading if sight and throw.status not in ("waiting", "rolling") else None
            camera_view.draw_picture(c, frame, picture, shown)
            c.tap("picture", frame, self._nav.to(routes.Camera()), snaps=False)
        else:
            overview.draw_places(self._nav, view, c, frame)
        self._dice(c, lay_out_hand(c, hand, view.game.awaited))

    def _in_a_row(self, c: Canvas, rect: Rect) -> None:
        dice = self._view.game.awaited
        self._dice(c, dict(zip(dice, share_out(rect.inset(Gap.HAIR, 0), len(dice)), strict=True)))

    def _dice(self, c: Canvas, spots: dict[Die, Rect]) -> None:
        """A tap on a die confirms a throw that is complete, and otherwise has the keys ask for that die."""
        view, throw = self._view, self._view.throw
        numbers, asked, is_complete = throw.numbers, throw.asked_die, throw.proposed is not None
        for die, spot in spots.items():
            size, act = die_size(spot), partial(view.confirm if is_complete else throw.retype, die)
            if view.throws and (c.tap(f"die:{die}", spot, act, label=words.colour_name(die)) or die == asked):
                ring_die(c, spot, size, theme.LIT)
            elif die in view.table.news.moved:  # laid back by an undo
                ring_die(c, spot, size, theme.GO)
        remembered(c, _draw_dice, *((die, spot, numbers.get(die)) for die, spot in spots.items()))

    def _question(self, c: Canvas, rect: Rect, die: Die) -> None:
        throw = self._view.throw
        sight, seen = throw.offer.sight, throw.offer.seen.get(die)
        c.box(rect, theme.CARD, Control.RADIUS)
        c.box(rect, theme.WARN, Control.RADIUS, 2)
        inner = rect.inset(Gap.SNUG)
        head, faces = inner.split_left(176, Gap.TIGHT) if c.upright else inner.split_top(76, Gap.TIGHT)
        if seen and sight:
            close_up, head = head.split_left(76, Gap.SNUG)
            c.picture(close_up, camera_view.crop(sight, seen))
        c.paragraph(head, f"{words.colour_name(die)}?", Font.TITLE, bold=True, middle=True)
        likely = seen.likely[:2] or (seen.value,) if seen else ()
        others = [number for number in NUMBERS if number not in likely]
        if likely:
            top, faces = faces.split_top(faces.h * 0.58, Gap.HAIR)
            places = [*top.columns(len(likely)), *faces.columns(len(others))]
        else:
            places = faces.grid(3, 2)
        for number, place in zip((*likely, *others), places, strict=True):
            touched = c.tap(f"face:{number}", place, partial(throw.answer, die, number), label=str(number))
            size = min(place.w, place.h) - 6
            art.face(c, place.cx, place.cy, size, theme.GO if touched else theme.COLOURS[die], number)

    def _platter_question(self, c: Canvas, rect: Rect, sight: Sight) -> None:
        c.box(rect, theme.CARD, Control.RADIUS)
        c.box(rect, theme.WARN, Control.RADIUS, 2)
        inner = camera_view.draw_sides(c, rect.inset(Gap.SNUG), None, self._view.throw.place_platter)
        camera_view.draw_picture(c, inner, sight.picture, None)

    def _buttons(self, c: Canvas, rect: Rect) -> None:
        view, throw = self._view, self._view.throw
        status, tiles = throw.status, self._tiles()
        is_tall = rect.h > Control.MAIN_HEIGHT
        side, main = rect.split_left(min(len(tiles), 1 if is_tall else 2) * 56, Gap.TIGHT * bool(tiles))
        places = side.rows(len(tiles), Gap.TIGHT) if is_tall else side.columns(len(tiles), Gap.TIGHT)
        for entry, place in zip(tiles, places, strict=True):
            remembered_button(c, tile, entry.key, place, entry.label, entry.act, entry.icon)
        is_stuck = status in ("trouble", "unmoved") and not throw.is_virtual
        if is_stuck and throw.numbers:
            label = ngettext("Use it anyway", "Use them anyway", len(view.game.awaited))
            button(c, "waive", main, label, throw.waive, look="warn", size=Font.BODY)
        elif is_stuck and status == "trouble":
            label = ngettext("Type the number", "Type the numbers", len(view.game.awaited))
            button(c, "type", main, label, throw.retype, look="warn", size=Font.BODY)
        elif throw.pressed:
            button(c, "confirm", main, _("Reading…"), None)
        else:
            complete = throw.proposed is not None
            virtual = throw.is_virtual and status in ("waiting", "rolling")
            look: Look = "go" if complete or virtual else "plain"
            label, icon = (_("Throw"), "die") if virtual else (_("Confirm"), "check")
            remembered_button(c, _main_button, "confirm", main, label, view.confirm, icon, look)

    def _tiles(self) -> list[Tile]:
        """Return the other ways to give a throw, and the way to correct the last one."""
        view, throw = self._view, self._view.throw
        tiles: list[Tile] = []
        if throw.is_virtual:
            return tiles
        if throw.status == "typing" and not throw.asked_die:
            tiles.append(Tile("type", _("Change"), "keys", throw.retype))
        elif throw.status != "typing" and (throw.numbers or throw.status != "trouble"):
            tiles.append(Tile("type", _("Type"), "keys", throw.retype))
        if throw.status == "typing" and view.camera.working:
            tiles.append(Tile("camera", _("Camera"), "camera", throw.close_keys))
        if last_throw(view) is not None and not throw.numbers and not view.sheet.fixed:
            tiles.append(Tile("correct", _("Misread"), "pencil", partial(open_last_throw, self._nav, view)))
        return tiles


def _draw_dice(c: Canvas, *dice: tuple[Die, Rect, int | None]) -> None:
    for die, spot, number in dice:
        art.die(c, spot.cx, spot.cy, die_size(spot), die, number)


def _main_button(c: Canvas, key: str, rect: Rect, label: str, act: Act, icon: str, look: Look) -> None:
    button(c, key, rect, label, act, icon=icon if rect.w > 150 else None, look=look)
