from companion.rules import DICE
from companion.storage.summary import face_counts
from tests.table.games import FINAL, FIRST_THROW, lines, timeline


def test_the_only_move_plays_itself_and_is_no_choice():
    played = timeline(2, *FINAL)
    assert lines(played)[-1] == "1 done"
    assert [played.is_choice(index) for index in range(3)] == [True, True, False]


def test_someone_away_passes_and_ends_the_turn():
    assert lines(timeline(2, *FINAL, away="2"))[2:] == ["1 done", "2 pass", "2 done"]


def test_one_throw_serves_for_the_whole_turn_of_someone_away():
    played = timeline(2, FIRST_THROW, away="1")
    assert lines(played) == [FIRST_THROW, "1 pass"] * 3 + ["1 done"]
    assert played.game.dice.platter == DICE
    assert sum(face_counts(played.record)) == 6
    assert [index for index in range(7) if played.is_choice(index)] == [0]


def test_a_computers_move_is_no_persons_choice_but_its_throw_is():
    played = timeline(2, *FINAL, computer="1=easy")
    assert [played.is_choice(index) for index in range(2)] == [True, False]
