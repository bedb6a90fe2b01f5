from random import Random

import pytest

from companion.gallery.afterwards import store
from companion.screens import menu
from tests.screens.reading import keys, phone

PAGES = (
    ("history", "HistoryPage"),
    ("bests", "BestsPage"),
    ("fairness", "FairnessPage"),
    ("rules", "RulesPage"),
)


@pytest.mark.parametrize("seats", [(1,), ()], ids=["player", "watcher"])
def test_no_tap_crashes_while_games_come_and_go(stage, seats):
    rng, other, table = Random(1), phone(stage, *seats), stage.app.table
    records = [store(stage, n, 1 + n % 2, events=None if n % 3 else 30) for n in range(6)]
    pages = set()
    for _ in range(250):
        if rng.random() < 0.15:
            record = rng.choice(records)
            gone = rng.random() < 0.5
            table.clear() if gone else table.take_up(record)
            if gone:
                stage.app.library.delete(record.facts["id"])
            other.viewer.resize(*rng.choice([(360, 640), (844, 390)]))
            stage.app.settle()
        if not other.viewer.pages or rng.random() < 0.05:
            other.viewer.close_pages()
            menu.opener(other.viewer, *rng.choice(PAGES))()
        if rng.random() < 0.8:  # otherwise the tap is on a page that was still loading
            stage.app.settle()
        shown = other.viewer.scene()
        stage.app.settle()
        before = table.timeline, stage.app.library.count()
        other.viewer.tap(rng.choice([target.key for target in shown.targets]), shown.stamp)
        stage.app.settle()
        pages.add(type(other.viewer.page).__name__)
        assert keys(other)
        assert not other.viewer.scene().clipped
        assert seats or before == (table.timeline, stage.app.library.count())
    assert {"StepperPage", "HistoryPage", "BestsPage"} <= pages
