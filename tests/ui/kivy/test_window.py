from dataclasses import replace

import numpy as np
import pytest
from PIL import ImageChops

from companion.services.power import Power
from companion.ui.kivy.dimmer import Dimmer
from companion.ui.scene import fonts, theme
from companion.ui.scene.shapes import Picture, Rect
from tests.table.games import FIRST_THROW, lines, timeline


@pytest.fixture
def hand(touchscreen, stage):
    from companion.demo.hand import Hand

    stage.put(timeline(1, FIRST_THROW).record)
    touchscreen.show(stage.viewer, stage.app.loop, stage.app.settings)
    return Hand(touchscreen, stage.app.loop)


def pixel(hand, key):
    rect = hand.screen.viewer.scene().target(key).rect
    return "#" + bytes(hand.screen.picture().getpixel((round(rect.right - 5), round(rect.y + 10)))).hex()


def test_the_pixels_show_a_field_being_lit_and_then_crossed(hand):
    hand.tap("die:yellow")
    assert pixel(hand, "yellow:1:5") == theme.LIT
    hand.tap("yellow:1:5")
    assert pixel(hand, "yellow:1:5") == theme.COLOURS["yellow"]


def test_the_picture_after_many_taps_is_the_one_that_is_drawn_from_nothing(hand, stage):
    # Earlier tests may have filled the atlas so far that another scale would empty it.
    hand.screen._painter._empty_atlas(hand.screen._painter._atlas.side)
    for key in ("die:white", "die:yellow", "menu", "back", "yellow:1:5", "undo", "die:blue"):
        hand.tap(key)
    patched, screen = hand.screen.picture(), hand.screen
    # Another scale has all built anew, but from the same atlas: elsewhere in it, letters round otherwise.
    screen._painter.paint(replace(stage.viewer.scene(), width=900, layers=()), *patched.size)
    assert ImageChops.difference(screen.picture(), patched).getbbox() is None


def test_a_picture_that_has_gone_leaves_no_trace(hand, stage):
    before, scene = hand.screen.picture(), stage.viewer.scene()
    picture = (Picture(Rect(0, 0, 200, 200), np.full((8, 8, 3), 255, np.uint8)),)
    for at in (0, 3, len(scene.layers)):
        layers = (*scene.layers[:at], picture, *scene.layers[at:])
        hand.screen._painter.paint(replace(scene, layers=layers), *before.size)
        assert ImageChops.difference(hand.screen.picture(), before).getbbox() is None


def test_a_picture_covers_the_scene_in_its_own_colours(hand, stage):
    scene = stage.viewer.scene()
    picture = (Picture(Rect(0, 0, 200, 200), np.full((8, 8, 3), (30, 120, 210), np.uint8)),)
    stage.viewer._scene = replace(scene, layers=(*scene.layers, picture))
    assert hand.screen.picture().getpixel((100, 100)) == (210, 120, 30)


def test_an_idle_screen_draws_nothing(hand, stage):
    screen = hand.screen
    for _ in range(3):
        screen.step()
    before = screen.frames
    for _ in range(30):
        stage.app.loop.changed()
        screen.step(0.001)
    assert screen.frames == before
    hand.tap("die:yellow")
    assert screen.frames > before


def test_an_idle_screen_asks_for_touches_less_often_but_never_under_a_finger(hand, stage):
    now = [0.0]
    hand.screen.show(stage.viewer, stage.app.loop, stage.app.settings, Dimmer(None, lambda: now[0]))
    quick = hand.screen.poll
    now[0] = 5
    assert hand.screen.poll == 2 * quick
    hand.down(*hand.middle("die:yellow"))
    assert hand.screen.poll == quick
    now[0] = 10
    assert hand.screen.poll == quick
    hand.up()


def test_the_screen_dims_and_the_touch_that_wakes_it_makes_no_move(hand, stage):
    now = [0.0]
    stage.app.settings.current = replace(stage.app.settings.current, dim_after_minutes=5)
    hand.screen.show(stage.viewer, stage.app.loop, stage.app.settings, Dimmer(None, lambda: now[0]))
    bright = pixel(hand, "pass")
    now[0] = 301
    hand.screen.step()
    assert pixel(hand, "pass") < bright
    hand.tap("pass")
    assert (pixel(hand, "pass"), lines(stage.app.table.playing)) == (bright, [FIRST_THROW])
    hand.tap("pass")
    assert lines(stage.app.table.playing)[-1] == "1 pass"


def test_the_screens_own_loop_feeds_the_watchdog(hand, stage, monkeypatch):
    fed = []
    monkeypatch.setattr("hardware.system.Watchdog.feed", lambda watchdog: fed.append(True))
    Power(stage.app.loop, stage.app.worker, stage.app.store, stage.app.notices, stage.app.box.sticks.finish)
    assert not fed
    hand.screen.step()
    assert fed


def test_a_held_space_bar_is_one_press(hand, stage, monkeypatch):
    from kivy.core.window import Window

    presses = []
    monkeypatch.setattr(stage.app.throw, "press", lambda: presses.append(True))
    for repeats in (5, 1):
        for _ in range(repeats):
            Window.dispatch("on_key_down", 32, 44, " ", [])
            Window.dispatch("on_textinput", " ")
        Window.dispatch("on_key_up", 32, 44)
    assert len(presses) == 2


@pytest.mark.slow
def test_a_full_atlas_is_emptied_and_the_picture_stays_right(hand, stage):
    before = hand.screen.picture()
    stage.tap("menu", "new-game", "name:1")
    for start in range(0x4E00, 0x4E00 + 2400, 20):
        stage.viewer.nav.page.text = "".join(map(chr, range(start, start + 20)))
        stage.viewer.nav.redraw()
        hand.screen.refresh()
    stage.viewer.nav.close_all()
    # Letters start between pixels, so another place in the atlas may round a shade otherwise.
    assert ImageChops.difference(hand.screen.picture(), before).convert("L").getextrema()[1] <= 2


def test_a_name_in_another_script_is_drawn_with_real_letters():
    from companion.ui.scene import sprites

    masks = {sprites.letters(letter, 20, True)[0].tobytes() for letter in "骰子αש\U0010fffd"}
    assert len(masks) == 5


def test_a_fault_in_a_tap_does_not_end_the_game(hand, stage, monkeypatch, caplog):
    stage.app.loop.strict = False
    monkeypatch.setattr(stage.viewer.game, "choose_die", lambda die: 1 / 0)
    stage.viewer.nav.redraw()
    hand.tap("die:white")
    hand.tap("pass")
    assert "ZeroDivisionError" in caplog.text
    assert lines(stage.app.table.playing)[-1] == "1 pass"


def test_latin_words_are_set_from_kerned_letters_and_joined_scripts_stay_whole():
    (first, start), (second, at) = fonts.pieces("To", True)
    assert (first, second, start) == ("T", "o", 0)
    assert 0 < at < fonts.width("T", 1, True)
    assert fonts.pieces("سلام", True) == (("سلام", 0),)
