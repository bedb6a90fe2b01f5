"""Beside the sheet while a throw is awaited: the camera's reading, its questions, or the keys."""

from functools import partial

from companion.rules import DICE, Die
from companion.rules.events import NUMBERS
from companion.services.live_settings import LiveSettings
from companion.text import words
from companion.text.i18n import _
from companion.ui import routes
from companion.ui.navigation import Navigator
from companion.ui.pages.game.correction import open_last_throw
from companion.ui.pages.game.layout import Layout
from companion.ui.pages.game.view import GameView
from companion.ui.scene import theme
from companion.ui.scene.canvas import Canvas
from companion.ui.scene.scale import Control, Font, Gap
from companion.ui.scene.shapes import Rect
from companion.ui.widgets import art, camera_view
from companion.ui.widgets.controls import Look, Tile, button, tile
from companion.ui.widgets.keypad import draw_keypad


class ThrowPanel:
    """The panel for giving a throw."""

    def __init__(self, nav: Navigator, view: GameView, settings: LiveSettings) -> None:
        self._nav, self._view, self._settings = nav, view, settings

    def draw(self, c: Canvas, layout: Layout) -> None:
        view, throw = self._view, self._view.throw
        row, spare = layout.buttons.split_bottom(46, Gap.TIGHT)
        # Lying, the free row of buttons is right below the dice; upright, it is beside them.
        room = layout.dice if c.upright else layout.dice._replace(h=spare.bottom - layout.dice.y)
        status = throw.status
        if not view.throws:
            self._reading(c, room)
            return
        if status == "typing":
            draw_keypad(c, room, view.game.awaited, throw.numbers, throw.type)
        elif status == "doubt":
            self._question(c, room, throw.offer.doubtful[0])
        else:
            self._reading(c, room)
        self._buttons(c, layout.buttons.split_bottom(min(70, layout.buttons.h))[0] if c.upright else row)

    def _reading(self, c: Canvas, rect: Rect) -> None:
        view, throw, camera = self._view, self._view.throw, self._view.camera
        c.box(rect, theme.CARD, Control.RADIUS)
        sight = throw.offer.sight
        still_picture = sight.picture if sight and sight.reading else None
        picture = camera.picture if view.role.is_box else still_picture
        if camera.working:
            frame, rect = rect.split_top(min(rect.h * 0.56, rect.w * 0.75))
            if picture is not None:
                shown = sight.reading if sight and throw.status not in ("waiting", "rolling") else None
                camera_view.draw_picture(c, frame.inset(Gap.TIGHT), picture, shown)
                c.tap("picture", frame, self._nav.to(routes.Camera()), snaps=False)
        numbers, moved = throw.numbers, view.table.news.moved
        for die, place in zip(
            DICE, rect.inset(Gap.HAIR).centred(rect.w - 4, min(rect.h - 4, 140)).grid(3, 2), strict=True
        ):
            size = min(place.w - 12, place.h - 7)
            if die not in view.game.awaited:
                c.box(place.centred(size * 0.7, size * 0.7), theme.RAISED, size * 0.15, 1.5)
                continue
            if die in moved:
                c.box(place.centred(size + 6, size + 6), theme.GO, size * 0.22 + 3, 2)
            art.die(c, place.cx, place.cy, size, die, numbers.get(die))
            if view.throws:
                c.tap(f"die:{die}", place, throw.open_keys, label=words.colour_name(die))

    def _question(self, c: Canvas, rect: Rect, die: Die) -> None:
        throw = self._view.throw
        sight, seen = throw.offer.sight, throw.offer.seen.get(die)
        c.box(rect, theme.CARD, Control.RADIUS)
        c.box(rect, theme.WARN, Control.RADIUS, 2)
        head, faces = rect.inset(Gap.SNUG).split_top(min(88, rect.h * 0.38), Gap.TIGHT)
        if seen and sight:
            close_up, head = head.split_left(head.h, Gap.SNUG)
            c.picture(close_up, camera_view.crop(sight, seen))
        question = _("What does {die} show?").format(die=words.colour_name(die))
        c.paragraph(head, question, Font.BODY, bold=True, middle=True, align="left" if seen else "centre")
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

    def _buttons(self, c: Canvas, row: Rect) -> None:
        view, throw = self._view, self._view.throw
        status = throw.status
        tiles = self._tiles()
        side, main = row.split_left((0, 62, 108)[len(tiles)], 3 * bool(tiles))
        for entry, place in zip(tiles, side.columns(len(tiles), Gap.TIGHT), strict=True):
            tile(c, entry.key, place, entry.label, entry.act, entry.icon)
        if status in ("trouble", "unmoved") and throw.numbers:
            button(c, "waive", main, _("Use them anyway"), throw.waive, look="warn", size=Font.BODY)
        elif status == "trouble":
            button(c, "type", main, _("Type the numbers"), throw.open_keys, look="warn", size=Font.BODY)
        elif throw.pressed:
            button(c, "confirm", main, _("Reading…"), None)
        else:
            complete = len(throw.numbers) == len(view.game.awaited) and status != "doubt"
            virtual = view.camera.is_virtual and status in ("waiting", "rolling")
            look: Look = "go" if complete or virtual else "plain"
            label, icon = (_("Throw"), "die") if virtual else (_("Confirm"), "check")
            button(c, "confirm", main, label, throw.confirm, icon=icon if main.w > 120 else None, look=look)

    def _tiles(self) -> list[Tile]:
        """Return the other ways to give a throw, and the way to correct the last one."""
        view, throw, box = self._view, self._view.throw, self._view.role.is_box
        typing, switch = throw.status == "typing", partial(self._settings.change, "camera")
        if typing and view.camera.is_virtual:
            back = Tile("camera", _("Virtual"), "die", throw.close_keys)
            return [back, Tile("real", _("Real"), "keys", partial(switch, "auto"))] if box else [back]
        tiles = []
        if not typing:
            if throw.numbers or throw.status != "trouble":  # else typing has the main button
                tiles.append(Tile("type", _("Type"), "keys", throw.open_keys))
        elif view.camera.working:
            tiles.append(Tile("camera", _("Camera"), "camera", throw.close_keys))
        elif box and not view.camera.present and not throw.numbers and not view.game.dice.fields:
            tiles.append(Tile("virtual", _("Virtual"), "die", partial(switch, "virtual")))
        if view.timeline.events and not throw.numbers:
            tiles.append(Tile("correct", _("Misread"), "pencil", partial(open_last_throw, self._nav, view)))
        return tiles
