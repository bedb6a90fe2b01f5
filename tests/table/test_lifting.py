"""A throw is shorter for two things: a tap on a die confirms it, and lifting a die chooses it."""

from dataclasses import replace

import pytest

from companion.demo.gallery.throwing import restless, troubled
from companion.services.virtual_tray import VirtualTray
from companion.ui.scene import theme
from hardware.feed import Pace
from tests.table.games import FINAL, FIRST_THROW, lines, timeline
from tests.table.sights import NUMBERS, sight
from tests.ui.reading import edge
from vision.reading import Problem, Reading, Trouble


def without(*gone, numbers=NUMBERS):
    """Return the sight of a taken throw, from which some dice have gone."""
    left = tuple(die for die in sight(numbers).reading.dice if die.colour not in gone)
    missing = tuple(Problem(Trouble.MISSING, die) for die in gone)
    return replace(sight(unmoved=True), reading=Reading(left, missing), left_over=left)


def confirm(stage, *earlier, numbers=NUMBERS):
    stage.put(timeline(1, *earlier).record)
    stage.see(sight(numbers))
    stage.app.button.on_press()
    stage.see(sight(numbers))


def chosen(stage, *sights):
    for each in sights:
        stage.see(each)
    return stage.viewer.game.selection.die


@pytest.mark.parametrize(
    ("gone", "die"),
    [
        (["pink"], "pink"),
        (["pink", "blue", "turquoise", "white"], "pink"),  # with those that it sends to the platter
        (["blue"], None),  # it fits nowhere
        ([], None),
        (list(NUMBERS), None),  # scooped up
    ],
)
def test_the_one_pick_that_explains_what_left_is_chosen_and_nothing_is_entered(stage, gone, die):
    confirm(stage)
    assert (chosen(stage, without(*gone)), lines(stage.app.table.playing)) == (die, [FIRST_THROW])


def test_two_equal_dice_that_leave_together_choose_neither(stage):
    numbers = {**NUMBERS, "yellow": 4}
    confirm(stage, numbers=numbers)
    assert chosen(stage, without("pink", numbers=numbers)) == "pink"
    assert chosen(stage, without("pink", "yellow", numbers=numbers)) is None


def test_at_the_third_pick_any_die_may_be_on_its_way_to_the_platter(stage):
    ones = "throw " + " ".join(f"{die}=1" for die in NUMBERS)
    confirm(stage, ones, "1 pass", ones, "1 pass")
    assert chosen(stage, without("pink")) == "pink"
    assert chosen(stage, without("pink", "white")) is None


def test_in_solos_passive_turn_only_a_platter_die_alone_is_chosen(stage):
    numbers = {**NUMBERS, "white": 2}
    confirm(stage, *FINAL, numbers=numbers)
    assert chosen(stage, without("pink", numbers=numbers)) is None
    assert chosen(stage, without("turquoise", numbers=numbers)) == "turquoise"
    assert chosen(stage, without("turquoise", "white", "blue", numbers=numbers)) is None


def test_a_hand_changes_nothing_and_a_die_that_is_put_back_is_let_go(stage):
    confirm(stage)
    assert chosen(stage, troubled(without("brown"), Trouble.HAND)) is None
    assert chosen(stage, without("pink"), restless(without("brown"))) == "pink"
    assert chosen(stage, without()) is None


@pytest.mark.parametrize(("brown", "die"), [(6, "pink"), (NUMBERS["pink"], None)])
def test_a_doubted_colour_matters_only_if_a_die_with_that_number_has_gone(stage, brown, die):
    numbers = {**NUMBERS, "brown": brown}
    confirm(stage, numbers=numbers)
    seen = without("pink", numbers=numbers)
    problems = (*seen.reading.problems, Problem(Trouble.DOUBTFUL_COLOUR, "brown"))
    assert chosen(stage, replace(seen, reading=replace(seen.reading, problems=problems))) == die


def test_a_die_that_the_camera_never_saw_is_not_taken_for_lifted(stage):
    stage.put(timeline(1).record)
    stage.see(troubled(sight(), Trouble.MISSING, "brown"))
    stage.tap("face:6")
    stage.app.button.on_press()
    stage.see(troubled(sight(), Trouble.MISSING, "brown"))
    assert (lines(stage.app.table.playing), chosen(stage, without("brown"))) == ([FIRST_THROW], None)


def test_lifting_before_the_throw_is_confirmed_does_nothing(stage):
    stage.put(timeline(1).record)
    assert (chosen(stage, sight(), without("pink")), lines(stage.app.table.playing)) == (None, [])


def test_a_tap_overrules_lifting(stage):
    confirm(stage)
    stage.see(without("pink"))
    stage.tap("die:white")
    assert chosen(stage, without("pink", "yellow")) == "white"


def test_a_joker_that_was_tapped_stays_for_the_die_that_is_lifted(stage):
    stage.game(1, lambda game: game.active and len(game.awaited) == 6 and "?" in game.sheet(1).jokers)
    stage.see(sight())
    stage.app.button.on_press()
    stage.see(sight())
    stage.tap("joker")
    assert (chosen(stage, without("yellow")), stage.viewer.game.selection.joker) == ("yellow", "cheapest")


def test_after_an_undo_the_lifted_die_is_not_chosen_again(stage):
    confirm(stage)
    stage.see(without("pink"))
    stage.tap("pink:1:1", "undo")
    assert (chosen(stage, without("pink")), lines(stage.app.table.playing)) == (None, [FIRST_THROW])


def test_through_the_real_reader_a_lifted_die_needs_one_tap(stage):
    app, tray = stage.app, VirtualTray(1, frame_interval=0)
    stage.put(timeline(1).record)
    app.camera.start(tray, tray.profile(), pace=Pace(frame=0.005))
    tray.throw(NUMBERS, NUMBERS)
    app.loop.run_until(lambda: app.throw.status == "ready")
    app.button.on_press()
    app.loop.run_until(lambda: app.table.playing.events)
    tray.lift(["yellow", "blue"])
    app.loop.run_until(lambda: app.throw.lifted)
    stage.tap("yellow:1:5")
    assert lines(app.table.playing) == [FIRST_THROW, "1 pick yellow yellow:I:5"]


@pytest.mark.parametrize("key", ["die:yellow", "yellow:1:5"])
@pytest.mark.parametrize("typed", [False, True])
def test_fields_are_outlined_before_confirming_and_a_tap_confirms_and_chooses(stage, key, typed):
    stage.put(timeline(1).record)
    assert edge(stage, "yellow:1:5") is None
    stage.tap(*(f"key:{die}:{number}" for die, number in NUMBERS.items())) if typed else stage.see(sight())
    assert (edge(stage, "yellow:1:5"), edge(stage, "yellow:1:4")) == (theme.LIT, None)
    assert lines(stage.app.table.playing) == []
    stage.tap(key)
    if not typed:
        stage.see(sight())
    assert (lines(stage.app.table.playing), chosen(stage)) == ([FIRST_THROW], "yellow")


def test_a_doubtful_throw_outlines_nothing(stage):
    stage.put(timeline(1).record)
    stage.see(troubled(sight(), Trouble.DOUBTFUL_NUMBER, "pink"))
    assert edge(stage, "yellow:1:5") is None
