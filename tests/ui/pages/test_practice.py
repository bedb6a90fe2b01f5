from types import SimpleNamespace

import pytest

from companion import coach, metadata
from companion.coach import Highlight, habits
from companion.demo.gallery.afterwards import store
from companion.demo.taps import keys_for
from companion.rules import Move
from companion.text.habits import name
from companion.ui.pages.review.page import ReviewPage
from tests.ui.reading import keys, phone, shown

pytestmark = pytest.mark.usefixtures("remembered_reviews")


def make(stage, move):
    """Make a move by tapping, as in the game."""
    view = stage.viewer.nav.page.view
    for key in keys_for(SimpleNamespace(game=view, appearance=stage.viewer.appearance), move):
        stage.tap(key)
    return stage.viewer.nav.page.verdict


def stored(stage):
    games = stage.app.store.games()
    return games, [str(stage.app.store.load(game.id)) for game in games], stage.app.store.current()


@pytest.mark.slow
def test_each_mistake_can_be_played_anew_and_nothing_stored_changes(stage):
    stage.game(1)
    stage.tap("review")
    mistakes, before, on_table = (
        stage.viewer.nav.page.reviews[1].mistakes,
        stored(stage),
        stage.app.table.state,
    )
    stage.tap("practise")
    for mistake in mistakes:
        assert stage.viewer.nav.page.view.game == mistake.game
        assert not keys(stage, "correct") + keys(stage, "undo")
        assert make(stage, mistake.made).lost == mistake.lost
        assert "That is what you played" in shown(stage)
        stage.tap("answer:2")
        assert isinstance(make(stage, mistake.better), Highlight)
        assert f"about {round(mistake.lost)} points better" in shown(stage)
        stage.tap("answer:2")
    assert isinstance(stage.viewer.nav.page, ReviewPage)
    assert (stored(stage), stage.app.table.state) == (before, on_table)


@pytest.mark.slow
def test_a_watcher_may_try_a_mistake_see_the_line_and_ask_for_a_hint(stage):
    stage.game(1)
    watcher = phone(stage)
    watcher.tap("review")
    mistakes = watcher.viewer.nav.page.reviews[1].mistakes
    index = next(n for n, m in enumerate(mistakes) if m.made.kind == m.better.kind == "pick")
    watcher.tap("decision:1", *["page:after"] * index, "retry")
    verdict = make(watcher, Move(1, "pass"))
    assert f"about {round(verdict.lost)} points, against {round(mistakes[index].lost)}" in shown(watcher)
    watcher.tap("answer:1")
    assert verdict.why in shown(watcher)
    watcher.tap("back", "hint")
    assert watcher.viewer.nav.page.view.hints.ready[0].move == mistakes[index].better
    assert not metadata.hints(stage.app.table.playing.record)


@pytest.mark.slow
def test_a_habit_is_practised_on_ones_own_positions_beside_a_running_game(stage):
    records = {f"game-{number}": store(stage, number) for number in range(2)}
    stage.game(1, lambda game: game.round == 2)
    before = stored(stage)
    stage.tap("menu", "bests", "view:habits")
    key = keys(stage, "practise:")[0]
    habit = key.removeprefix("practise:")
    showing = {
        (game_id, slip.event): slip.lost
        for game_id, record in records.items()
        for slip in habits.slips(coach.review(record, 1, None))
        if habit in slip.habits
    }
    assert f"−{sum(showing.values()) / 2:.0f} points a game {name(habit)}" in shown(stage)
    assert f"{len(showing)} times in the last 2 games" in shown(stage)
    stage.tap(key)
    exercises = stage.viewer.nav.page.exercises
    assert [showing[each.timeline.id, each.event] for each in exercises] == sorted(
        (lost for lost in showing.values() if lost > coach.MARGIN), reverse=True
    )[:10]
    assert make(stage, exercises[0].made).lost == exercises[0].lost
    assert stored(stage) == before


def test_practising_the_game_on_the_table_counts_as_its_review(stage):
    stage.game(1)
    other = phone(stage, 1)
    other.tap("menu", "bests", "view:habits")
    assert not metadata.reviewed(stage.app.table.playing.record)
    other.tap(keys(other, "practise:")[0])
    assert metadata.reviewed(stage.app.table.playing.record)
    stage.tap("undo")
    assert "Finish the game first" in shown(other)
