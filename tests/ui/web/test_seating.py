import json

import pytest

from companion.ui.web import addresses
from companion.ui.web.seating import WATCHING, Seating

PEOPLE = {1: "Ann", 2: "Ben", 3: "Ann"}


@pytest.fixture
def stored():
    return []


@pytest.fixture
def seating(stored):
    return Seating(None, stored.append)


def test_secret_and_seats_are_read_back(seating, stored):
    seating.sit("a", 3, PEOPLE)
    seating.sit("w", WATCHING, PEOPLE)
    again = Seating(stored[-1], stored.append)
    assert (again.secret, again.holders(PEOPLE), again.watches("w")) == (seating.secret, {3: "a"}, True)
    assert Seating(None, stored.append).secret != seating.secret


def test_namesakes_keep_their_own_seats_and_none_slides_into_a_freed_one(seating):
    seating.sit("third", 3, PEOPLE)
    seating.sit("first", 1, PEOPLE)
    assert seating.holders(PEOPLE) == {1: "first", 3: "third"}
    assert seating.holders({1: "Ann", 2: "Ann"}) == {1: "first", 2: "third"}
    seating.free(1, {1: "Ann"})
    assert seating.holders({1: "Ann"}) == {}


def test_a_seat_waits_for_the_game_that_was_put_aside(seating):
    seating.sit("ben", 2, PEOPLE)
    seating.sit("dev", 2, {1: "Cleo", 2: "Dev"})
    assert seating.holders(PEOPLE) == {2: "ben"}


def test_a_crowd_of_watchers_pushes_out_no_player_and_does_not_pile_up(seating, stored):
    seating.sit("ben", 2, PEOPLE)
    for number in range(300):
        seating.sit(str(number), WATCHING, PEOPLE)
    assert (seating.holders(PEOPLE), len(json.loads(stored[-1])["phones"])) == ({2: "ben"}, 101)


def test_a_newer_format_is_refused_and_left_alone(stored):
    seating = Seating('{"version": 2}', stored.append)
    seating.sit("a", 1, PEOPLE)
    seating.renew()
    assert (stored, seating.notice.startswith("A newer version")) == ([], True)


@pytest.mark.parametrize("text", ["", "[]", '{"version": 1}', '{"version": 1, "secret": "", "phones": {}}'])
def test_damage_gets_a_new_secret_and_a_notice(stored, text):
    seating = Seating(text, stored.append)
    assert (len(seating.secret), json.loads(stored[0])["secret"]) == (26, seating.secret)
    assert "scan the new code" in seating.notice


def test_the_address_is_wifis_before_a_cables_or_a_containers():
    found = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "192.0.2.1", "wlan0": "192.0.2.2"}
    assert addresses.best(found) == "192.0.2.2"
    assert addresses.best(found | {"wlan0": None}) == "192.0.2.1"
    assert addresses.best({"lo": "127.0.0.1", "eth0": "169.254.1.1"}) is None
    assert addresses.url("::1", 80, "s") == "http://[::1]:80/s/"


def test_an_interfaces_address_is_read_from_the_kernel(monkeypatch):
    monkeypatch.setattr("socket.if_nameindex", lambda: [(1, "lo"), (2, "no-such")])
    monkeypatch.setattr(addresses, "best", dict)
    assert addresses.own(addresses.EVERYWHERE) == {"lo": "127.0.0.1", "no-such": None}
