from dataclasses import replace

import pytest

from benchmarks.stored_games import fill
from companion import metadata
from companion.demo.gallery.afterwards import store
from companion.demo.gallery.stage import Stage
from companion.storage.exchange import Exchange
from companion.ui import routes
from companion.ui.pages.archive.listing import draw_notes
from companion.ui.pages.archive.stepper import StepperPage
from companion.ui.scene.canvas import Canvas
from tests.ui.reading import keys, phone, shown


def test_a_game_that_was_put_aside_is_taken_up_where_it_was(stage):
    aside = store(stage, 1, events=40)
    stage.put(store(stage, 2, 2, events=20))
    stage.tap("menu", "games", "take-up:game-1")
    assert metadata.game_id(stage.app.table.playing.record) == "game-2"
    stage.tap("answer:1")
    assert stage.app.table.playing.record == aside
    assert not stage.viewer.nav.pages
    assert stage.app.store.count(False) == 2


def test_taking_up_a_game_that_went_on_meanwhile_loses_no_move(stage):
    aside = store(stage, 1, events=40)
    stage.put(store(stage, 2, events=20))
    other = phone(stage, 1)
    other.tap("menu", "games", "take-up:game-1")
    stage.put(later := store(stage, 1, events=50))
    other.tap("answer:0")  # it is told of the other game
    other.tap("take-up:game-1")  # its question was about the game before, and is gone
    assert stage.app.table.playing.record == later != aside


def test_deleting_asks_first_and_enter_keeps_the_game(stage):
    store(stage, 1)
    stage.tap("menu", "games", "delete:game-1")
    stage.viewer.key("enter")
    assert keys(stage, "game:") == ["game:game-1"]
    stage.tap("delete:game-1", "answer:0")
    assert stage.app.store.count() == 0
    assert "No game is finished yet" in shown(stage)


def test_a_phone_deletes_into_the_bin_and_restores_but_only_the_touchscreen_empties_it(stage):
    games, record = stage.app.store, store(stage, 1)
    stage.put(store(stage, 2, events=20))
    other = phone(stage, 1)
    other.tap("menu", "games", "delete:game-1", "answer:0", "bin")
    assert (games.count(True), keys(other, "empty-bin")) == (0, [])
    other.tap(*keys(other, "restore:"))
    assert (games.load("game-1"), games.binned()) == (record, [])
    other.tap("finished:True", "delete:game-1", "answer:0")
    stage.tap("menu", "games", "bin", "empty-bin")
    stage.viewer.key("enter")
    assert len(games.binned()) == 1
    stage.tap("empty-bin", "answer:0")
    assert "The bin is empty" in shown(stage)


def test_an_earlier_state_of_the_game_on_the_table_is_restored_onto_the_table(stage):
    games, earlier = stage.app.store, store(stage, 1, events=50)
    stage.put(now := store(stage, 1, events=20))
    games.keep_in_bin("game-1", earlier)
    other = phone(stage, 1)
    other.tap("menu", "games", "bin")
    assert (len(keys(other, "game:")), keys(other, "restore:")) == (1, [])
    stage.tap("menu", "games", "bin")
    stage.tap(*keys(stage, "restore:"), "answer:1")
    assert stage.app.table.playing.record == games.load("game-1") == earlier
    assert [games.load(each.id) for each in games.binned()] == [now]


def test_a_review_from_a_stale_page_marks_the_game(stage):
    store(stage, 1)
    stage.tap("menu", "games", "game:game-1")
    store(stage, 1, events=50)  # undone and put aside elsewhere
    stage.tap("review")
    assert metadata.reviewed(stage.app.store.load("game-1"))


def test_deleting_the_game_on_the_table_clears_it_but_a_phone_cannot(stage):
    stage.put(store(stage, 1, events=30))
    other = phone(stage, 1)
    other.tap("menu", "games")
    assert not keys(other, "delete:")
    stage.tap("menu", "games", "delete:game-1", "answer:0")
    assert stage.app.table.timeline is None
    assert stage.app.store.count() == 0
    shown(other)
    stage.app.loop.settle()
    assert not keys(other, "game:")


def test_a_game_that_another_screen_has_deleted_is_explained(stage):
    store(stage, 1)
    stage.tap("menu", "games")
    stage.app.store.delete("game-1")
    stage.tap("game:game-1")
    assert "can't be opened" in shown(stage)


def test_a_watcher_can_only_look_while_a_game_is_under_way(stage):
    store(stage, 1, events=30)
    stage.put(store(stage, 2, events=30))
    watcher = phone(stage)
    watcher.viewer.nav.open(routes.Games())
    stage.app.loop.settle()
    assert not keys(watcher, "delete:") + keys(watcher, "take-up:")
    watcher.tap("game:game-1")
    assert isinstance(watcher.viewer.nav.page, StepperPage)


def test_hints_virtual_dice_and_house_rules_are_marked(stage):
    store(stage, 1)
    stage.tap("menu", "games")
    assert not {"Hints", "Virtual dice", "House rules"} & set(stage.viewer.scene().texts)
    record = store(stage, 2, events=0, hints="1", dice="virtual")
    stage.app.store.save(replace(record, setup=replace(record.setup, bar_bonus=6)))
    stage.tap("finished:False")
    assert {"Hints", "Virtual dice", "House rules"} <= set(stage.viewer.scene().texts)


@pytest.mark.parametrize("large_print", [False, True])
def test_a_games_marks_have_whole_words_or_none_at_any_width(stage, large_print):
    record = store(stage, 1, events=0, dice="virtual")
    stage.app.store.save(replace(record, setup=replace(record.setup, bar_bonus=6)))
    [game], shown = stage.app.store.games(), set()
    for width in range(100, 600, 3):
        c = Canvas(width, 24, large_print=large_print)
        draw_notes(c, c.rect, "Today", game, hints=True)
        assert not c.clipped
        shown.add(tuple(c.scene().texts)[1:])
    assert shown == {(), ("Hints", "Virtual dice", "House rules")}


def test_the_pages_show_every_game_once_and_the_last_one_falls_back_when_emptied(stage):
    for number in range(13):
        store(stage, number, 2)
    stage.tap("menu", "games")
    listed = keys(stage, "game:")
    while keys(stage, "page:after"):
        stage.tap("page:after")
        listed += keys(stage, "game:")
    assert listed == [f"game:game-{number}" for number in reversed(range(13))]
    stage.tap("delete:game-0", "answer:0")
    assert "2 / 2" in shown(stage)


@pytest.mark.slow
def test_a_long_history_is_fetched_once_and_crossed_in_leaps(tmp_path, monkeypatch):
    fill(tmp_path, 1200)
    stage, fetched = Stage(tmp_path), []
    games = stage.app.store.games
    monkeypatch.setattr(stage.app.store, "games", lambda *a: fetched.append(games(*a)) or fetched[-1])
    stage.tap("menu", "games", *["leap:after"] * 10)
    assert "200 / 200" in shown(stage)
    assert keys(stage, "game:")[-1] == f"game:{games()[-1].id}"
    assert len(fetched) == 1
    stage.close()


def test_imports_do_not_bury_tonights_game(stage):
    tonight = store(stage, 9)
    imports = ({"id": "game-1", "date": "2001-01-01"}, {"id": "undated"})
    Exchange(stage.app.data).import_records([replace(tonight, facts=facts) for facts in imports])
    stage.tap("menu", "games")
    assert keys(stage, "game:") == ["game:game-9", "game:game-1", "game:undated"]
