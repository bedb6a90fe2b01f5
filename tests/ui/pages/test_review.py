import json
import re
import threading
from dataclasses import replace

import pytest

from companion import coach, metadata
from companion.cli import main
from companion.demo.gallery.afterwards import store
from companion.rules import Setup
from companion.runtime.errors import BadInput
from companion.table.changes.play import Play
from companion.table.timeline import Timeline
from companion.text import words
from companion.text.verdicts import signed
from companion.ui import routes
from tests.ui.layout_flaws import flaws
from tests.ui.reading import fit, keys, phone, shown

pytestmark = pytest.mark.usefixtures("remembered_reviews")


def test_the_review_leads_with_accuracy_the_own_average_and_the_next_rank(stage):
    others = [Timeline.of(store(stage, number)).game.sheet(1).total for number in (1, 2)]
    stage.app.store.save(replace(store(stage, 3), setup=Setup(("Someone else",))))
    store(stage, 4, players=2)
    total = stage.game(1).sheet(1).total
    stage.tap("review")
    review, texts = stage.viewer.nav.page.reviews[1], stage.viewer.scene().texts
    assert texts[1:3] == [str(review.accuracy), "Accuracy"]
    mean = round(sum(others) / 2)
    assert f"{abs(total - mean)} {'above' if total > mean else 'below'} your average of {mean}" in texts
    assert f"{180 - total} points short of “Curious Cub”" in texts
    assert str(round(review.forecasts[0].expected)) not in shown(stage)


@pytest.mark.parametrize("size", [(800, 480), (360, 550)])
@pytest.mark.slow
def test_every_mistake_is_listed_and_opens(stage, size):
    fit(stage, size)
    stage.game(1)
    stage.tap("review")
    mistakes, listed = stage.viewer.nav.page.reviews[1].mistakes, keys(stage, "decision:")
    assert len(listed) < len(mistakes)
    while keys(stage, "page:after"):
        stage.tap("page:after")
        listed += keys(stage, "decision:")
    assert listed == [f"decision:{rank + 1}" for rank in range(len(mistakes))]
    stage.tap(listed[-1])
    assert mistakes[-1].why in shown(stage)


@pytest.mark.slow
def test_the_page_and_the_command_give_the_same_figures(stage, tmp_path, capsys):
    stage.game(1)
    (tmp_path / "game.txt").write_text(str(stage.app.table.playing.record), encoding="utf-8")
    main(["review", str(tmp_path / "game.txt"), "--json"])
    (player,) = json.loads(capsys.readouterr().out)["players"]
    main(["review", str(tmp_path / "game.txt")])
    out, costs = capsys.readouterr().out, [str(round(mistake["lost"])) for mistake in player["mistakes"]]
    stage.tap("review")
    assert f"{player['accuracy']} Accuracy" in shown(stage)
    assert f"Accuracy {player['accuracy']} " in out
    assert (
        re.findall(r"cost about (\d+)", shown(stage))[:4]
        == re.findall(r"(\d+) points lost", out)[:4]
        == costs[:4]
    )
    stage.tap("course")
    for label, key in (("Luck", "luck"), ("Choices", "choice")):
        assert f"{signed(player[key])} {label}" in shown(stage)
        assert int(re.search(rf"{label} +(\S+)", out)[1]) == round(player[key])


@pytest.mark.slow
@pytest.mark.parametrize(("language", "size"), [("en", (800, 480)), ("de", (360, 640))])
def test_every_line_can_be_stepped_through_beside_what_was_played(stage, language, size):
    stage.set(language=language)
    fit(stage, size)
    stage.game(1)
    stage.tap("review", "decision:1")
    page = stage.viewer.nav.page
    assert max(len(mistake.line) for mistake in page.decisions) > 2
    for index, mistake in enumerate(page.decisions):
        assert (page.index, page.step) == (index, 0)
        run, other = mistake.comparison.run, mistake.comparison.other
        if language == "en":
            assert mistake.why in shown(stage)
            assert words.describe(mistake.game, mistake.made) in shown(stage)
        assert not list(flaws(stage.viewer.scene()))
        for game, move in zip(run.states, run.moves, strict=False):
            assert language != "en" or move.kind == "done" or words.describe(game, move) in shown(stage)
            assert not stage.viewer.scene().clipped
            stage.tap(*keys(stage, "step:after"))
        while keys(stage, "step:after"):
            stage.tap("step:after")
        for key, followed in (("run:better", run), ("run:worse", other)):
            stage.tap(key)
            assert any(
                re.fullmatch(rf"(\w+ )?{followed.sheet.total}", text) for text in stage.viewer.scene().texts
            )
        stage.viewer.key("right")


@pytest.mark.slow
def test_a_card_says_played_only_of_points_that_were_scored(stage):
    stage.game(1)
    stage.tap("review", "decision:1")
    page, timeline = stage.viewer.nav.page, stage.app.table.playing
    mistake = next(each for each in page.decisions if len(each.comparison.other.moves) > 2)
    stage.tap(*["page:after"] * page.decisions.index(mistake))
    before, after = (timeline.states[mistake.event + n].sheet(1).total for n in (0, mistake.played))
    assert f"{signed(after - before)} Played 1/" in shown(stage)
    page.decisions = [coach.assess(mistake.game, mistake.made)] * len(page.decisions)
    stage.app.loop.changed()
    assert "Played" not in shown(stage)
    assert "At best" in shown(stage)
    assert not list(flaws(stage.viewer.scene()))


@pytest.mark.slow
def test_a_game_that_goes_on_after_its_review_is_hinted_for_every_seat(stage):
    stage.game(2)
    phone(stage).tap("review")
    record = stage.app.store.load(stage.app.table.playing.id)
    stage.tap("undo", "redo")
    assert stage.app.store.games()[0].hints == ()
    stage.put(record)  # as after a restart
    stage.tap("undo")
    play_to_the_end(stage)
    assert stage.app.store.games(True)[0].hints == (1, 2)
    stage.tap("rematch", "start")
    assert not metadata.hints(stage.app.table.playing.record)
    assert not metadata.reviewed(stage.app.table.playing.record)


@pytest.mark.slow
def test_an_undo_without_a_review_and_a_review_of_another_game_mark_nothing(stage):
    other = store(stage, 0)
    stage.game(1)
    stage.viewer.nav.open(routes.Review(other))
    stage.app.loop.settle()
    stage.tap("back", "undo")
    play_to_the_end(stage)
    assert [game.hints for game in stage.app.store.games(True)] == [(), ()]


def play_to_the_end(stage):
    while not (game := stage.app.table.playing.game).over:
        stage.submit(Play(game.legal_moves()[0]))


@pytest.mark.slow
def test_a_phone_starts_with_its_own_seat_and_may_see_any(stage):
    stage.game(2)
    other = phone(stage, 2)
    other.tap("review")
    assert list(other.viewer.nav.page.reviews) == [2]
    other.tap("seat:1")
    assert f"{stage.app.table.playing.game.sheet(1).total} Points" in shown(other)


@pytest.mark.slow
def test_a_review_shows_progress_holds_up_no_hint_and_stops_on_closing(stage, monkeypatch):
    go_on, reached = threading.Event(), []

    def slow(record, seat, progress, memo):
        progress(10, 20)
        go_on.wait(20)
        progress(11, 20)
        reached.append("the end")

    monkeypatch.setattr(coach, "review", slow)
    stage.game(1)
    stage.viewer.tap("review", stage.viewer.scene().stamp)
    page = stage.viewer.nav.page
    stage.app.loop.run_until(lambda: page.task.progress == 0.5 and not stage.app.table.saving)
    hinted = []
    stage.app.coach_worker.do(lambda: "a hint", hinted.append)
    stage.app.loop.run_until(lambda: hinted, 5)
    assert "going through the game" in shown(stage)
    stage.viewer.nav.back()
    go_on.set()
    stage.app.loop.settle()
    assert not reached


@pytest.mark.slow
def test_an_undo_on_the_table_takes_the_review_away(stage):
    stage.game(1)
    other = phone(stage)
    other.tap("review", "decision:1")
    stage.tap("undo")
    assert "Finish the game first" in shown(other)
    other.tap("back")
    assert "would be a hint" in shown(other)
    assert keys(other) == ["back"]
    stage.tap("redo")
    assert keys(other, "decision:")


@pytest.mark.slow
def test_a_coach_that_cannot_think_says_why(stage, monkeypatch):
    def damaged(record, seat, progress, memo):
        raise BadInput("the weights are damaged")

    monkeypatch.setattr(coach, "review", damaged)
    stage.game(1)
    stage.tap("review")
    assert "the weights are damaged" in shown(stage)
