import threading

from companion import coach
from companion.runtime.errors import BadInput
from companion.text import words
from companion.ui.pages.review.decision import signed
from tests.ui.reading import keys, phone, shown


def test_the_review_adds_up_and_shows_both_moves_of_each_decision(stage):
    game = stage.game(1)
    stage.tap("review")
    review, texts = stage.viewer.nav.page.reviews[1], stage.viewer.scene().texts
    labels = ("Expected", "Luck", "Choices")
    terms = [int(texts[texts.index(label) - 1].replace("−", "-")) for label in labels]
    assert sum(terms) == game.sheet(1).total
    assert terms[2] == round(review.choice)
    assert signed(-review.mistakes[0].lost) in texts
    stage.tap("decision:1")
    for mistake in review.mistakes:
        assert words.describe(mistake.game, mistake.made) in shown(stage)
        assert words.describe(mistake.game, mistake.better) in shown(stage)
        for size in ((360, 640), (800, 480)):
            stage.viewer.resize(*size)
            assert not stage.viewer.scene().clipped
        stage.viewer.key("right")


def test_a_phone_starts_with_its_own_seat_and_may_see_any(stage):
    stage.game(2)
    other = phone(stage, 2)
    other.tap("review")
    assert list(other.viewer.nav.page.reviews) == [2]
    other.tap("seat:1")
    assert f"= {stage.app.table.playing.game.sheet(1).total}" in shown(other)


def test_progress_is_shown_and_closing_stops_the_coach(stage, monkeypatch):
    go_on, reached = threading.Event(), []

    def slow(record, seat, progress):
        progress(10, 20)
        go_on.wait(20)
        progress(11, 20)
        reached.append("the end")

    monkeypatch.setattr(coach, "review", slow)
    stage.game(1)
    stage.viewer.tap("review", stage.viewer.scene().stamp)
    page = stage.viewer.nav.page
    stage.app.loop.run_until(lambda: page.progress == 0.5)
    assert "going through the game" in shown(stage)
    stage.viewer.nav.back()
    go_on.set()
    stage.app.loop.settle()
    assert not reached


def test_an_undo_on_the_table_takes_the_review_away(stage):
    stage.game(1)
    other = phone(stage, 1)
    other.tap("review", "decision:1")
    stage.tap("undo")
    assert "Finish the game first" in shown(other)
    other.tap("back")
    assert "would be a hint" in shown(other)
    assert keys(other) == ["back"]
    stage.tap("redo")
    assert keys(other, "decision:")


def test_a_coach_that_cannot_think_says_why(stage, monkeypatch):
    def damaged(record, seat, progress):
        raise BadInput("the weights are damaged")

    monkeypatch.setattr(coach, "review", damaged)
    stage.game(1)
    stage.tap("review")
    assert "the weights are damaged" in shown(stage)
