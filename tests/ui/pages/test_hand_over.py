"""Between two players at one screen."""

import pytest

from companion.ui.scene import theme
from companion.ui.scene.shapes import Box, Icon
from tests.table.games import FINAL, lines, timeline
from tests.table.sights import NUMBERS, sight
from tests.ui.reading import keys, phone, shapes, shown

ANOTHER = {**NUMBERS, "white": 1}


def frame(stage):
    """Return the seat whose colour frames the sheet."""
    (colour,) = (box.colour for box in shapes(stage, Box) if min(box.rect.w, box.rect.h) > 300 and box.line)
    return theme.SEATS.index(colour) + 1


def pick(stage, players):
    stage.put(timeline(players, *FINAL).record)
    stage.tap("die:pink", "pink:1:1")


def test_the_finished_sheet_stays_with_its_entry_ringed_and_the_next_player_is_named(stage):
    pick(stage, 3)
    field = stage.viewer.scene().target("pink:1:1").rect
    assert frame(stage) == 2
    assert any(box.colour == theme.GO and box.rect == field.inset(-2) for box in shapes(stage, Box))
    assert "Cy: Tap a die or your name" in shown(stage)
    assert {icon.name for icon in shapes(stage, Icon)} >= set(theme.SEAT_SIGNS[:3])


@pytest.mark.parametrize(("key", "die"), [("die:yellow", "yellow"), ("seat:3", None), ("hand-over", None)])
def test_the_next_player_takes_over_with_a_die_or_their_name(stage, key, die):
    pick(stage, 3)
    stage.tap(key)
    assert (frame(stage), stage.viewer.game.selection.die) == (3, die)


def test_no_tap_on_the_finished_sheet_moves_for_anyone(stage):
    pick(stage, 3)
    before = stage.app.table.playing
    assert not {"pass", "joker", "hint"} & set(keys(stage))
    stage.tap("yellow:1:5", "yellow:1:5")
    assert (stage.app.table.playing, frame(stage)) == (before, 2)
    assert "This is still Ben's sheet" in shown(stage)


def test_a_reading_leaves_the_finished_sheet_and_confirming_it_does_not(stage):
    pick(stage, 4)
    stage.tap("seat:4", "pass", "die:pink", "pink:1:1")
    stage.see(sight(ANOTHER))
    assert frame(stage) == 3
    stage.app.button.on_press()
    stage.see(sight(ANOTHER))
    assert frame(stage) == 2


def test_the_first_typed_die_takes_over(stage):
    pick(stage, 3)
    stage.tap("die:pink", "pink:1:1")
    assert frame(stage) == 3
    stage.tap("key:white:2")
    assert frame(stage) == 2


def test_a_throw_that_was_held_does_not_take_the_last_players_sheet_away(stage):
    pick(stage, 3)
    stage.app.camera.present = True
    stage.app.button.on_press()
    stage.see(sight(ANOTHER))
    stage.tap("die:pink", "pink:1:1")
    assert (lines(stage.app.table.playing)[-1].split()[0], frame(stage)) == ("throw", 3)


def test_undo_gives_the_sheet_back_to_its_player(stage):
    pick(stage, 3)
    stage.tap("undo")
    assert (frame(stage), stage.viewer.game.playable) == (2, True)


def test_a_phone_keeps_its_own_sheet(stage):
    stage.put(timeline(3, *FINAL).record)
    ben = phone(stage, 2)
    ben.tap("die:pink", "pink:1:1")
    assert (frame(ben), ben.viewer.game.next_seat) == (2, None)
