"""What a correction keeps, and what it must never count."""

from pathlib import Path
from random import Random

import pytest

from companion import metadata
from companion.rules import Throw, parse_event, parse_record
from companion.storage.summary import face_counts
from companion.table.changes.undo_and_correct import Correct, Propose, Redo, Restore, Undo
from companion.table.correction import plan_correction
from companion.table.role import BOX, Role
from companion.table.timeline import Timeline
from companion.table.undo import plan_undo
from tests.shared_data import SHARED, needs
from tests.table import corrections
from tests.table.games import FINAL, FIRST_THROW, lines, timeline

BEN, CY = "2 pick pink pink:half:4", "3 pick yellow yellow:I:5"
LOW_THROW = "throw white=3 yellow=1 turquoise=2 blue=1 brown=6 pink=4"


def corrected(played, index, line):
    return plan_correction(played, index, parse_event(line))


@pytest.mark.parametrize(
    ("seed", "paper"), [*((seed, ()) for seed in range(len(corrections.TABLES))), (2, (1, 3))]
)
def test_no_correction_loses_a_turn_or_adds_a_real_die_even_on_top_of_others(seed, paper):
    rng, played = Random(seed), corrections.whole_game(seed, corrections.at_random, paper)
    for _ in range(8):
        plan = corrections.one_die_corrected(played, rng)
        assert corrections.faults(plan) == [], f"{played.record}{plan.index}: {plan.event}"
        played = plan.after


@needs("cases")
def test_a_finished_game_against_the_computer_keeps_all_its_turns():
    path = SHARED / "cases/corrected-computer-game.txt"
    played = Timeline.of(parse_record(path.read_bytes()))
    plan = corrected(played, lines(played).index("throw yellow=1 brown=5"), "throw yellow=1 brown=2")
    assert (plan.after.game.over, corrections.faults(plan)) == (True, [])


def test_a_bonus_entered_after_anothers_pick_stays_when_the_throwers_turn_gets_longer():
    played = Timeline.of(parse_record((Path(__file__).parent / "late-bonus.txt").read_bytes()))
    plan = corrected(played, lines(played).index("throw white=3 yellow=2"), "throw white=3 yellow=6")
    assert plan.after.game.sheet(2) == played.game.sheet(2)
    assert not plan.drops_moves
    assert [str(misfit.becomes.event) for misfit in plan.misfits] == ["throw yellow=6", "2 pass"]


def test_a_throw_that_fell_as_before_keeps_its_pick_though_the_player_has_left_since():
    first = "throw white=1 yellow=5 turquoise=1 blue=1 brown=1 pink=6"
    played = timeline(2, first, "1 pick yellow yellow:I:5", "throw pink=6", "1 pick pink pink:half:6")
    played = played.with_metadata(metadata.with_away(played.record, {1}))
    plan = corrected(played, 0, first.replace("white=1", "white=6"))
    assert "1 pick pink pink:half:6" in lines(plan.after)


def test_correcting_the_throwers_die_keeps_the_passive_picks():
    played = timeline(4, LOW_THROW, FINAL[1], BEN, "3 pick white brown:3")
    plan = corrected(played, 0, LOW_THROW.replace("brown=6", "brown=5"))
    assert lines(plan.after)[1:] == ["1 pick brown brown:2", *lines(played)[2:]]
    assert ([misfit.seat for misfit in plan.misfits], plan.after.game.to_move) == ([1], (4,))


def test_they_stay_too_where_the_throwers_die_now_fits_nowhere():
    throw = "throw white=2 yellow=5 turquoise=2 blue=6 brown=3 pink=4"
    played = timeline(4, throw, "1 pick blue blue:right:8", BEN, CY)
    plan = corrected(played, 0, throw.replace("white=2", "white=3"))
    assert ({BEN, CY} <= set(lines(plan.after)), plan.after.game.sheet(1).total) == (True, 0)


def test_a_thrower_on_whose_pick_nothing_rests_chooses_again():
    plan = corrected(timeline(2, LOW_THROW, FINAL[1]), 0, LOW_THROW.replace("brown=6", "brown=5"))
    assert (len(plan.after.events), plan.after.game.to_move) == (1, (1,))


def test_a_moved_entry_leaves_room_for_the_later_ones():
    later = ("throw white=1 yellow=1 turquoise=1 blue=1 brown=4 pink=1", "2 pick brown brown:4")
    played = timeline(2, *FINAL, "2 pick white brown:3", *later)
    plan = corrected(played, 0, FIRST_THROW.replace("white=3", "white=2"))
    assert later[1] in lines(plan.after)
    assert plan.after.events[3].die == "white"


def test_an_entry_that_another_die_can_make_stays_as_it_is():
    throw = "throw white=5 yellow=5 turquoise=2 blue=1 brown=6 pink=4"
    played = timeline(2, throw, FINAL[1], "2 pick yellow yellow:I:5", LOW_THROW)
    plan = corrected(played, 0, throw.replace("yellow=5", "yellow=4"))
    assert "2 pick white yellow:I:5" in lines(plan.after)
    assert (plan.after.game.sheet(2), len(plan.misfits)) == (played.game.sheet(2), 1)


def test_a_bonus_that_is_now_earned_later_makes_the_entry_that_its_player_chose():
    throw, bonus = "throw white=6 yellow=2 turquoise=1 blue=1 brown=1 pink=3", "1 bonus blue blue:right:8"
    low = "throw white=6 yellow=6 turquoise=6 blue=2 brown=2 pink=1"
    played = timeline(
        1,
        *(throw, "1 pick yellow yellow:I:2", "throw white=6 pink=4", "1 pick pink pink:half:4"),
        *("throw white=5", "1 pick white pink:half:5", low, "1 pick pink pink:half:1", bonus),
        *(throw, "1 pick pink pink:half:3", "throw white=1"),
    )
    plan = corrected(played, 0, throw.replace("pink=3", "pink=1"))
    assert lines(plan.after)[-3:] == ["1 pick pink pink:half:3", bonus, "throw white=1"]


def with_a_die_that_stays_in_hand():
    played = timeline(1, FIRST_THROW, "1 pick pink pink:half:4", "throw yellow=2 brown=1")
    return corrected(played, 0, FIRST_THROW.replace("white=3", "white=5"))


def test_a_die_that_was_never_thrown_is_marked_and_not_counted():
    plan = with_a_die_that_stays_in_hand()
    record = parse_record(str(plan.after.record))
    assert (record.facts["not-thrown"], sum(face_counts(record))) == ("3=white", 8)


def test_it_follows_a_second_correction_and_goes_with_the_first():
    after = with_a_die_that_stays_in_hand().after
    again = corrected(after, 0, FIRST_THROW.replace("white=3", "white=6")).after
    assert (lines(again)[-1], again.not_thrown) == ("throw yellow=2 brown=1 white=6", {2: ("white",)})
    assert corrected(after, 0, FIRST_THROW).after.record.facts.keys() == {"id", "date"}


def test_the_mark_goes_and_comes_with_its_throw(stage):
    plan, table = with_a_die_that_stays_in_hand(), stage.app.table
    stage.put(plan.before.record)
    stage.submit(Correct(plan))
    stage.submit(Restore())
    assert table.playing.record == plan.before.record
    stage.submit(Correct(plan))
    stage.submit(Undo(plan_undo(table.playing)))
    assert metadata.not_thrown(stage.app.store.load(table.playing.id)) == {}
    stage.submit(Redo())
    assert metadata.not_thrown(stage.app.store.load(table.playing.id)) == {2: ("white",)}


@pytest.mark.parametrize(
    ("said", "read"),
    [
        ("3=white+pink 12=blue", {2: ("white", "pink"), 11: ("blue",)}),
        ("3 = White, Pink", {2: ("white", "pink")}),
        ("yes", {}),
    ],
)
def test_the_mark_is_read_as_people_type_it(said, read):
    assert timeline(1, **{"not-thrown": said}).not_thrown == read


@pytest.mark.parametrize("told", [{"dice": "virtual"}, {"dice-source": "virtual"}])
def test_the_gate_corrects_no_virtual_throw_but_an_entry_made_with_one(stage, told):
    played = timeline(3, *FINAL, BEN, **told)
    stage.put(played.record)
    table, ann = stage.app.table, Role(frozenset({1}))
    plan = plan_correction(played, 0, Throw(tuple((dict(played.events[0].dice) | {"pink": 1}).items())))
    assert not any([table.allows(BOX, Correct(plan)), table.allows(ann, Propose(plan))])
    assert table.allows(BOX, Correct(corrected(played, 3, "2 pick white brown:3")))
