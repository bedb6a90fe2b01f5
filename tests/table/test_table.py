import threading
from contextlib import closing

import pytest

from companion import facts
from companion.gallery.stage import Stage
from companion.rules import IllegalMove, parse_event
from companion.table.revisions import plan_undo
from tests.table.games import FINAL, FIRST_THROW, lines, timeline


def test_a_move_is_shown_only_once_it_is_saved_and_saving_has_its_own_thread(stage, monkeypatch):
    stage.put(timeline(1).record)
    table, library = stage.app.table, stage.app.library
    may_save, threads, save = threading.Event(), [], library.save

    def slow_save(*arguments):
        threads.append(threading.current_thread())
        may_save.wait(10)
        return save(*arguments)

    monkeypatch.setattr(library, "save", slow_save)
    table.play(parse_event(FIRST_THROW))
    table.when_ready(lambda: table.play(parse_event("1 pick pink pink:half:4")))
    stage.app.step(0.05)
    assert lines(table.playing) == []
    may_save.set()
    stage.app.settle()
    assert lines(table.playing) == [FIRST_THROW, "1 pick pink pink:half:4"]
    assert threading.current_thread() not in threads


def test_the_app_resumes_where_it_stopped(tmp_path):
    played = timeline(2, *FINAL)
    with closing(Stage(tmp_path)) as stage:
        stage.put(played.record)
    with closing(Stage(tmp_path)) as stage:
        assert stage.app.table.playing.record == played.record


def test_an_illegal_move_changes_nothing(stage):
    stage.put(timeline(1, FIRST_THROW).record)
    with pytest.raises(IllegalMove):
        stage.app.table.play(parse_event("1 pick pink pink:half:4"), parse_event("1 pass"))
    stage.app.settle()
    assert lines(stage.app.table.playing) == [FIRST_THROW]


def test_undo_and_redo_are_saved_and_a_new_move_ends_redo(stage):
    table, played = stage.app.table, timeline(2, *FINAL)
    stage.put(played.record)

    def stored():
        stage.app.settle()
        return stage.app.library.load(facts.game_id(played.record)).events

    table.undo(plan_undo(table.playing))
    assert stored() == played.events[:1]
    table.redo()
    assert stored() == played.events
    table.undo(plan_undo(table.playing))
    stage.app.settle()
    table.play(parse_event("1 pass"))
    assert table.undone is None


def test_a_new_game_puts_the_unfinished_one_aside(stage):
    stage.put(timeline(2, *FINAL).record)
    stage.put(timeline(1).record)
    assert [game.players for game in stage.app.library.games(False)] == [("Ann",), ("Ann", "Ben")]


def test_the_computer_moves_for_its_seat_and_undo_goes_back_past_it(stage):
    stage.put(timeline(2, FIRST_THROW, computer="2=hard").record)
    stage.tap("die:brown", "brown:1:6")
    assert stage.app.table.playing.game.active == 2
    assert "Ben: " in stage.app.table.news.text()
    stage.tap("undo")
    assert lines(stage.app.table.playing) == [FIRST_THROW]


def test_a_coach_that_fails_does_not_block_the_table(stage, monkeypatch, caplog):
    stage.app.inbox.strict = False
    monkeypatch.setattr("companion.coach.opponent.choose", lambda *arguments: 1 / 0)
    stage.put(timeline(2, *FINAL, computer="2=hard").record)
    assert (stage.app.table.playing.game.active, "ZeroDivisionError" in caplog.text) == (2, True)
