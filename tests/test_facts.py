from dataclasses import replace
from datetime import datetime

import pytest

from companion import facts
from companion.rules import Record, Setup, parse_record

THREE = Record(Setup(("Ann", "Bo", "Cy")))


def test_facts_survive_the_record():
    record = facts.with_hint(facts.with_hint(facts.with_virtual(THREE), 3), 1)
    record = facts.with_computer(facts.with_away(record, [2]), {3: "easy", 2: "hard"})
    assert record.facts == {"dice": "virtual", "hints": "1 3", "away": "2", "computer": "2=hard 3=easy"}
    read = parse_record(str(record))
    assert (facts.virtual(read), facts.hints(read), facts.away(read)) == (True, (1, 3), (2,))
    assert facts.computer(read) == {2: "hard", 3: "easy"}
    assert "away" not in facts.with_away(read, []).facts


def test_facts_as_people_type_them():
    typed = {"dice": "Virtual", "hints": "3,1", "computer": "2 = Hard,\t3", "date": "2025-03-01 19:30"}
    record = replace(THREE, facts=typed)
    assert (facts.virtual(record), facts.hints(record)) == (True, (1, 3))
    assert (facts.computer(record), facts.date(record)) == ({2: "hard", 3: ""}, datetime(2025, 3, 1, 19, 30))


@pytest.mark.parametrize("value", ["", "soon", "0 4 -1 12", "²", "==", "9" * 5000, "2025-13-45"])
def test_nonsense_says_nothing(value):
    record = replace(THREE, facts=dict.fromkeys(("date", "dice", "hints", "away", "computer"), value))
    assert (facts.date(record), facts.virtual(record)) == (None, False)
    assert (facts.hints(record), facts.away(record), facts.computer(record)) == ((), (), {})


def test_ids():
    new = replace(THREE, facts=facts.new_facts())
    assert facts.game_id(new) == new.facts["id"] != facts.new_facts()["id"]
    assert facts.date(new).tzinfo
    # Stored games rest on this value: another would let an imported record in twice.
    assert facts.game_id(THREE) == "9e9039cf63e259b2"
    assert facts.game_id(replace(THREE, facts={"date": "2025-03-01"})) != facts.game_id(THREE)
