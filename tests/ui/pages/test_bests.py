from dataclasses import replace

import pytest

from companion.demo.gallery.afterwards import store
from companion.rules import Throw
from companion.table.timeline import Timeline
from companion.ui.pages.archive.bests import trend_text
from tests.ui.reading import keys, phone, shown


def test_the_best_with_hints_is_marked_and_the_best_without_is_beside_it(stage):
    totals = {n: Timeline.of(store(stage, n)).game.sheet(1).total for n in range(3)}
    first, second, _ = sorted(totals, key=totals.get, reverse=True)
    store(stage, first, hints="1")
    stage.tap("menu", "bests")
    texts = stage.viewer.scene().texts
    assert texts[texts.index("Best") + 1] == str(totals[first])
    assert texts[texts.index("Best without hints") + 1] == str(totals[second])
    stage.tap("view:top")
    assert stage.viewer.scene().texts.count("Hints") == 1
    stage.tap("top:2")
    assert stage.viewer.nav.page.timeline.record.facts["id"] == f"game-{second}"


def test_a_watching_phone_reaches_every_person_but_no_computer(stage):
    record = store(stage, 0, 4, computer="4=easy")
    others = replace(record.setup, players=("A", "B", "C", "D"))
    stage.app.store.save(replace(record, setup=others, facts={"id": "other", "date": "2026-01-01"}))
    watcher = phone(stage)
    watcher.tap("menu", "bests")
    names = []
    while True:
        names += [watcher.viewer.scene().target(key).label for key in keys(watcher, "person:")]
        if not keys(watcher, "names:after"):
            break
        watcher.tap("names:after")
    assert names == [*others.players, *record.setup.players[:3]]
    watcher.tap("view:top")
    assert "No solo game" in shown(watcher)


@pytest.mark.parametrize(
    ("totals", "said"),
    [
        ((200, 210, 220), "needs 6 games"),
        ((200, 212, 218, 233, 240, 249), "Rising by about 10 points"),
        ((249, 240, 233, 218, 212, 200), "Falling by about 10 points"),
        ((200, 290, 180, 280, 210, 270), "No clear trend"),
        ((200,) * 6, "No clear trend"),
    ],
)
def test_only_a_trend_beyond_the_swing_of_luck_is_called_one(totals, said):
    assert said in trend_text(totals)


def test_fair_dice_count_real_throws_only(stage):
    store(stage, 0, dice="virtual")
    stage.tap("menu", "fairness")
    assert "No real throws yet" in shown(stage)
    record = store(stage, 1)
    white = sum("white" in dict(event.dice) for event in record.events if isinstance(event, Throw))
    stage.tap("back", "fairness")
    texts = stage.viewer.scene().texts
    assert texts[texts.index("White") - 1] == f"{white} throws"
    assert "Too early to tell" in shown(stage)
    assert "Virtual throws don't count" in shown(stage)
