import time
from dataclasses import replace

import pytest

from companion import metadata
from companion.demo.gallery.throwing import restless, troubled
from companion.rules import DICE, Throw
from companion.services.virtual_tray import VirtualTray
from companion.table.throw import ties
from companion.wiring.viewer import new_viewer
from hardware.camera import CameraError, CameraFault
from hardware.feed import Pace
from tests.table.games import FINAL, FIRST_THROW, lines, timeline
from tests.table.sights import NUMBERS, sight
from tests.ui.reading import shown
from tests.vision.pictures import with_arm
from vision.reading import Problem, SeenDie, Trouble


def press(stage, *sights):
    stage.app.camera.present = True
    stage.app.button.on_press()
    for seen in sights:
        stage.see(seen)
    return lines(stage.app.table.playing)


@pytest.fixture
def solo(stage):
    stage.put(timeline(1).record)
    return stage


def test_a_reading_counts_only_with_a_press(solo):
    solo.see(sight())
    assert lines(solo.app.table.playing) == []
    assert press(solo, sight()) == [FIRST_THROW]


def test_a_press_never_takes_a_frame_from_before_it(solo):
    solo.see(sight())
    press(solo)
    solo.app.camera.report(sight(), 0.0)
    solo.app.loop.settle()
    assert lines(solo.app.table.playing) == []
    assert solo.app.throw.pressed


def test_a_press_waits_for_rolling_dice_and_for_a_hand(solo):
    assert press(solo, replace(sight(), still=False, reading=None), troubled(sight(), Trouble.HAND)) == []
    solo.see(sight())
    assert lines(solo.app.table.playing) == [FIRST_THROW]


NOT_STILL = "The picture isn't still. Take your hands away, and steady the camera."
BLOCKED = {
    "restless": restless(sight()),
    "restless and unread": replace(sight(), still=False, reading=None),
    "restless and unmoved": restless(sight(unmoved=True)),
    "a hand": troubled(sight(), Trouble.HAND),
    "a hand over old dice": troubled(sight(unmoved=True), Trouble.HAND),
    "a hand over all dice": troubled(sight({}, unmoved=True), Trouble.HAND),
}


@pytest.mark.parametrize("blocked", BLOCKED.values(), ids=BLOCKED)
def test_within_a_second_a_press_has_a_reason_and_a_way_on(solo, blocked):
    press(solo, blocked)
    solo.see(blocked, later=0.8)
    assert solo.app.throw.status in ("trouble", "unmoved")
    if solo.viewer.scene().target("waive"):
        solo.tap("waive")
    else:
        solo.tap("type", *(f"key:{die}:{number}" for die, number in NUMBERS.items()), "confirm")
    assert lines(solo.app.table.playing) == [FIRST_THROW]


def test_a_press_that_was_told_why_it_waits_still_takes_the_throw(solo):
    press(solo, restless(sight(ALL_TWOS)))
    assert NOT_STILL not in solo.viewer.scene().texts
    solo.see(restless(sight(ALL_TWOS)), later=0.8)
    solo.app.button.on_press()
    assert (NOT_STILL in solo.viewer.scene().texts, lines(solo.app.table.playing)) == (True, [])
    solo.see(sight(), later=2)
    assert lines(solo.app.table.playing) == [FIRST_THROW]


def test_a_press_is_answered_while_the_camera_sends_no_pictures_and_counts_when_they_come(solo):
    press(solo)
    assert [solo.app.throw.explain_silence(time.monotonic() + later) for later in (-1, 0.8)] == [False, True]
    solo.app.loop.changed()
    assert "The camera is adjusting." in " ".join(solo.viewer.scene().texts)
    assert solo.viewer.scene().target("type")
    solo.see(sight(), later=2)
    assert (lines(solo.app.table.playing), solo.app.throw.note) == ([FIRST_THROW], None)


def test_without_a_press_restless_dice_are_not_offered(solo):
    solo.see(restless(sight()), later=5)
    assert (solo.app.throw.status, solo.app.throw.numbers) == ("rolling", {})


@pytest.mark.parametrize(("meanwhile", "holds"), [(NUMBERS, True), (dict.fromkeys(DICE, 2), False)])
def test_an_overruled_complaint_stays_so_until_the_dice_lie_otherwise(solo, meanwhile, holds):
    lacking = {die: number for die, number in NUMBERS.items() if die != "pink"}
    press(solo)
    solo.see(restless(sight(lacking)), later=0.8)
    solo.tap("waive")
    solo.see(restless(sight(meanwhile)), later=1)
    assert solo.app.throw.status == ("doubt" if holds else "rolling")
    if holds:
        solo.tap("face:4")
        assert lines(solo.app.table.playing) == [FIRST_THROW]


def test_corrected_numbers_are_confirmed_by_touch_where_the_tray_cannot_be_checked(solo):
    solo.see(sight())
    solo.tap("type", "die:blue", "key:blue:6")
    press(solo)
    solo.see(restless(sight()), later=0.8)
    assert "The dice can't be checked. Tap “Confirm” to use these numbers." in solo.viewer.scene().texts
    solo.tap("confirm")
    assert lines(solo.app.table.playing) == [FIRST_THROW.replace("blue=1", "blue=6")]


def test_an_early_press_is_told_that_it_waits(stage):
    stage.put(timeline(2, *FINAL).record)
    press(stage)
    stage.see(restless(sight(ALL_TWOS)), later=0.8)
    assert "The next throw is held as soon as the dice lie still and clear." in stage.viewer.scene().texts
    stage.see(sight(ALL_TWOS), later=1)
    assert (dict(stage.app.throw.held.dice), stage.app.throw.note) == (ALL_TWOS, None)


def test_a_double_press_confirms_one_throw(solo):
    press(solo, sight())
    solo.tap("pass")
    assert press(solo, sight(unmoved=True)) == [FIRST_THROW, "1 pass"]
    assert "At least one of these dice has not been thrown again." in solo.viewer.scene().texts
    solo.tap("waive")
    assert lines(solo.app.table.playing) == [FIRST_THROW, "1 pass", FIRST_THROW]


def test_after_a_restart_the_old_dice_in_the_tray_are_not_taken(stage):
    stage.put(timeline(1, FIRST_THROW, "1 pass").record)
    assert len(press(stage, sight())) == 2
    assert stage.app.throw.status == "unmoved"


def test_dice_that_were_typed_while_the_camera_was_out_are_not_taken_again(solo):
    press(solo, sight({**NUMBERS, "white": 1}))
    solo.tap("pass")
    solo.app.camera.fault = CameraError(CameraFault.UNPLUGGED, "gone")
    solo.viewer.type("352164 ")
    solo.app.loop.settle()
    solo.tap("pass")
    solo.app.camera.fault = None
    assert (len(press(solo, sight())), solo.app.throw.status) == (4, "unmoved")


def test_a_press_while_picking_does_nothing_later(solo):
    press(solo, sight())
    press(solo, sight())
    assert "No throw is due yet." in solo.viewer.scene().texts
    solo.tap("pass")
    solo.see(sight({**NUMBERS, "white": 1}))
    assert lines(solo.app.table.playing) == [FIRST_THROW, "1 pass"]


@pytest.mark.parametrize("kind", list(Trouble))
@pytest.mark.parametrize("colour", [None, "pink"])
def test_no_trouble_is_taken_without_asking(solo, kind, colour):
    assert press(solo, troubled(sight(), kind, colour)) == []
    assert solo.app.throw.problem == Problem(kind, colour)


def test_one_tap_settles_a_doubtful_die(solo):
    press(solo, troubled(sight(), Trouble.DOUBTFUL_NUMBER, "pink"))
    solo.tap("face:5")
    assert lines(solo.app.table.playing) == [FIRST_THROW.replace("pink=4", "pink=5")]


def test_an_answer_lapses_when_its_die_is_thrown_again(solo):
    solo.see(troubled(sight(), Trouble.COCKED, "pink"))
    solo.tap("face:5")
    again = sight({**NUMBERS, "pink": 2})
    assert press(solo, again) == [FIRST_THROW.replace("pink=4", "pink=2")]


def test_a_wrong_reading_is_corrected_by_touch(solo):
    solo.see(sight())
    solo.tap("type", "die:blue", "key:blue:6", "confirm")
    assert lines(solo.app.table.playing) == [FIRST_THROW.replace("blue=1", "blue=6")]


def test_six_taps_and_a_confirmation_type_a_throw(solo):
    solo.tap(*(f"key:{die}:{number}" for die, number in list(NUMBERS.items())[:5]), "confirm")
    assert "Give every die its number first." in solo.viewer.scene().texts
    solo.tap("key:pink:4", "confirm")
    assert lines(solo.app.table.playing) == [FIRST_THROW]


def test_a_keyboard_types_a_throw(solo):
    solo.viewer.type("35216")
    solo.viewer.type("1")
    solo.viewer.key("backspace")
    solo.viewer.type("4 ")
    solo.app.loop.settle()
    assert lines(solo.app.table.playing) == [FIRST_THROW]


def test_a_throw_while_others_pick_is_held_visibly_and_then_counts(stage):
    stage.put(timeline(2, *FINAL).record)
    numbers = {**NUMBERS, "white": 1}
    assert len(press(stage, sight(numbers))) == 3
    assert "The next throw is held." in stage.viewer.scene().texts
    stage.tap("pass")
    assert dict(stage.app.table.playing.events[-1].dice) == numbers


def test_undo_drops_a_held_throw(stage):
    stage.put(timeline(2, *FINAL).record)
    press(stage, sight({**NUMBERS, "white": 1}))
    stage.tap("undo")
    assert stage.app.throw.held is None
    assert "The held throw was dropped." in stage.viewer.scene().texts


def test_in_solo_the_next_throw_ends_the_turn(stage):
    stage.game(1, lambda game: game.active and game.player(1).step == "extras" and not game.player(1).choices)
    before = len(stage.app.table.playing.events)
    assert press(stage, sight())[before] == "1 done"
    assert stage.app.table.playing.game.active == 0


ALL_TWOS = dict.fromkeys(DICE, 2)


def test_in_solos_passive_throw_the_dice_nearest_the_platter_go_there(stage):
    stage.put(timeline(1, *FINAL).record)
    assert press(stage, sight(ALL_TWOS))[-1] == "1 done"
    assert "On which side of this picture is the platter?" in shown(stage)
    stage.tap("side:right")
    dice = stage.app.table.playing.game.dice
    assert (dice.platter, dice.fields) == (("blue", "brown", "pink"), ("turquoise", "yellow", "white"))


@pytest.mark.parametrize(
    ("side", "numbers", "asks"),
    [(None, (1, 1, 2, 3, 3, 3), False), (None, (1, 2, 3, 3, 5, 6), True), ("top", (2,) * 6, False)],
)
def test_the_platters_side_is_asked_only_while_unknown_and_a_tie_needs_it(stage, side, numbers, asks):
    stage.put(timeline(1, *FINAL).record)
    stage.app.camera.platter_side = side
    played = press(stage, sight(dict(zip(DICE, numbers, strict=True))))
    assert (played[-1] == "1 done", stage.app.throw.asks_platter_side) == (asks, asks)


def test_dice_are_ordered_from_the_platters_side():
    seen = {
        die: SeenDie(die, 1, x, y, 5) for die, x, y in (("white", 10, 90), ("blue", 50, 10), ("pink", 90, 50))
    }
    nearest = [ties.nearest_first(seen, side)[0] for side in ("left", "top", "right", "bottom")]
    assert nearest == ["white", "blue", "pink", "white"]


def test_chance_settles_a_tie_of_typed_dice_and_an_undo_does_not_ask_it_again(stage):
    def platter():
        stage.viewer.type("122256 ")
        stage.app.loop.settle()
        return stage.app.table.playing.game.dice.platter

    platters = set()
    for _ in range(12):
        stage.put(timeline(1, *FINAL).record)
        platters.add(first := platter())
        stage.tap("undo")
        assert platter() == first
    assert platters == {
        ("white", "yellow", "turquoise"),
        ("white", "yellow", "blue"),
        ("white", "turquoise", "blue"),
    }


class Unpluggable(VirtualTray):
    plugged = True

    def capture(self):
        if not self.plugged:
            raise CameraError(CameraFault.UNPLUGGED, "gone")
        return super().capture()


def test_through_the_real_reader_an_early_press_a_lone_repeat_and_an_unplugged_camera(solo):
    app, camera = solo.app, Unpluggable(1, frame_interval=0)
    app.camera.start(camera, camera.profile(), pace=Pace(frame=0.005, first_retry=0.02))

    def pressed():
        app.button.on_press()
        app.loop.run_until(lambda: not app.throw.pressed)
        app.loop.settle()
        return lines(app.table.playing)

    def throw(**numbers):
        camera.throw(numbers, numbers)
        app.loop.run_until(lambda: app.throw.status == "ready")

    throw(**NUMBERS)
    assert pressed() == [FIRST_THROW]
    solo.tap("die:yellow", "yellow:1:5")
    assert (len(pressed()), app.throw.status) == (2, "unmoved")
    throw(brown=6)
    assert pressed()[-1] == "throw brown=6"
    solo.tap("pass")
    camera.plugged = False
    app.loop.run_until(lambda: app.camera.fault)
    assert "The camera was unplugged." in solo.viewer.scene().texts
    assert solo.viewer.scene().target("key:brown:1")
    camera.plugged = True
    throw(brown=2)
    assert pressed()[-1] == "throw brown=2"
    assert not metadata.virtual(app.table.playing.record)


class WithHand(VirtualTray):
    """An arm lies across the tray, beside the dice or over them."""

    def capture(self):
        frame = super().capture()
        return replace(frame, picture=with_arm(frame.picture, 320))


def test_through_the_real_reader_a_press_under_a_resting_hand_is_answered(solo):
    app, camera = solo.app, WithHand(1, frame_interval=0)
    app.camera.start(camera, camera.profile(), pace=Pace(frame=0.02))
    app.loop.run_until(lambda: app.camera.sight and app.camera.sight.reading)
    app.camera.taken()
    app.loop.run_until(lambda: app.camera.sight)
    assert app.throw.status == "waiting"
    app.button.on_press()
    app.loop.run_until(lambda: app.throw.status == "trouble")
    assert app.throw.problem == Problem(Trouble.HAND)


def test_virtual_dice_are_thrown_by_a_tap_and_mark_the_game(solo):
    solo.app.camera.start_virtual(VirtualTray(1, frame_interval=0), None)
    solo.app.loop.changed()
    solo.tap("confirm")
    solo.app.loop.run_until(lambda: solo.app.table.playing.events)
    assert metadata.virtual(solo.app.table.playing.record)


def test_virtual_dice_cannot_be_typed_or_called_misread_and_a_doubt_asks_nothing(solo):
    app, tray = solo.app, VirtualTray(1, frame_interval=0)
    app.camera.present, app.camera.virtual_tray = True, tray
    solo.viewer.type("666666")
    assert (app.throw.numbers, solo.viewer.scene().target("type")) == ({}, None)
    fallen = app.throw.roll_virtual_dice()
    press(solo, troubled(sight(ALL_TWOS), Trouble.DOUBTFUL_NUMBER, "pink"))
    assert dict(app.table.playing.events[0].dice) == fallen != ALL_TWOS
    solo.tap("pass")
    assert not solo.viewer.scene().target("correct")


@pytest.mark.parametrize("virtual", [False, True])
def test_a_held_throw_stays_real_or_virtual_when_the_camera_changes(stage, virtual):
    app, tray = stage.app, VirtualTray(1, frame_interval=0)
    stage.put(timeline(2, *FINAL).record)
    app.camera.virtual_tray = tray if virtual else None
    press(stage, sight(ALL_TWOS))
    held = app.throw.held
    app.camera.stop()
    app.camera.virtual_tray = None if virtual else tray
    stage.tap("pass")
    assert app.table.playing.events[-1] is held
    assert metadata.virtual(app.table.playing.record) == virtual


def test_a_game_with_virtual_dice_takes_no_real_ones_while_a_page_has_the_camera(stage):
    stage.app.dice.camera_is_needed = lambda: True
    stage.put(metadata.with_dice_source(timeline(1).record, "virtual"))
    stage.app.throw.press()  # before the camera has started
    stage.see(sight())
    assert press(stage, sight()) == []
    assert "The box is using the camera. Close that page to throw." in stage.viewer.scene().texts
    stage.app.camera.stop()
    assert stage.app.throw.note is None


def test_virtual_dice_count_though_the_tray_seems_unmoved(solo):
    app = solo.app
    app.camera.present, app.camera.virtual_tray = True, VirtualTray(1, frame_interval=0)
    fallen, lying = app.throw.roll_virtual_dice(), replace(sight(ALL_TWOS), unmoved=True)
    press(solo, lying)
    assert not app.table.playing.events
    solo.see(lying, later=4)
    assert dict(app.table.playing.events[0].dice) == fallen


@pytest.mark.parametrize("keep", [False, True])
def test_a_corrected_throws_picture_is_kept_only_if_asked(solo, keep):
    solo.set(keep_corrections=keep)
    solo.see(sight())
    solo.tap("type", "die:blue", "key:blue:2", "confirm")
    assert (solo.app.data / "corrections").is_dir() == keep


def test_a_double_tap_on_confirm_does_not_hit_the_button_that_takes_its_place(solo):
    viewer = new_viewer(solo.app, clock=lambda: 0.0)
    solo.see(sight())
    rect = viewer.scene().target("confirm").rect
    for _ in range(2):
        viewer.touch(rect.x + 2, rect.cy)
        viewer.lift(rect.x + 2, rect.cy)
        solo.see(sight())
    assert lines(solo.app.table.playing) == [FIRST_THROW]


def test_keys_that_were_filled_in_from_a_throw_close_when_it_is_thrown_anew(solo):
    solo.see(sight())
    solo.tap("type")
    assert press(solo, sight(ALL_TWOS)) == [str(Throw(tuple(ALL_TWOS.items())))]


def test_the_button_confirms_a_corrected_reading(solo):
    solo.see(sight())
    solo.tap("type", "die:blue", "key:blue:6")
    assert press(solo, sight()) == [FIRST_THROW.replace("blue=1", "blue=6")]


def test_a_waiting_press_does_not_confirm_numbers_that_are_typed_after_it(solo):
    solo.see(sight())
    solo.tap("type", "die:blue")
    press(solo)
    solo.tap("key:blue:6")
    solo.see(sight())
    assert lines(solo.app.table.playing) == []


def test_the_keys_are_not_filled_in_from_unmoved_dice(solo):
    press(solo, sight(unmoved=True))
    solo.tap("type")
    assert solo.app.throw.numbers == {}


def test_the_answer_for_a_die_out_of_sight_lapses_with_the_throw(solo):
    solo.see(troubled(sight(), Trouble.MISSING, "brown"))
    solo.tap("face:6")
    assert press(solo, troubled(sight(ALL_TWOS), Trouble.MISSING, "brown")) == []


def test_a_press_is_forgotten_after_a_while(solo):
    press(solo)
    solo.app.camera.report(sight(), time.monotonic() + 60)
    solo.app.loop.settle()
    assert lines(solo.app.table.playing) == []


def test_a_passive_players_undo_keeps_the_held_throw(stage):
    stage.put(timeline(3, *FINAL, "2 pass").record)
    press(stage, sight(ALL_TWOS))
    stage.tap("undo", "pass", "pass")
    assert dict(stage.app.table.playing.events[-1].dice) == ALL_TWOS


def test_the_button_works_while_help_is_open(solo):
    solo.tap("help:rounds")
    assert (press(solo, sight()), solo.viewer.nav.pages) == ([FIRST_THROW], [])
