"""A phone's scene, and how the game's page makes do with a small one."""

from itertools import product

import pytest

from companion.ui.web.sizes import scene_size, watched_size
from tests.ui.reading import fit, keys, phone, shown

UPRIGHT = list(product(range(360, 820, 23), range(830, 1200, 61))) + list(
    product((360, 375), (520, 553, 640))
)
LYING = list(product(range(640, 1400, 47), range(280, 630, 29)))


@pytest.mark.parametrize("fitted", [scene_size, watched_size])
def test_a_scene_never_has_to_shrink_and_scrolls_only_on_the_lowest_screens(fitted):
    for width, height in UPRIGHT + LYING:
        scene = fitted(width, height)
        assert scene[0] <= width
        assert scene[1] <= max(height, 340 if width > height else 550)


@pytest.mark.parametrize("size", [(360, 550), (360, 640), (640, 360), (844, 340)])
@pytest.mark.parametrize("players", [1, 4])
def test_the_whole_sheet_and_the_rounds_are_in_view_without_scrolling(stage, size, players):
    stage.game(players, lambda game: game.round == 3 and game.active == 1 and game.dice.thrown)
    own = phone(stage, 1)
    fit(own, size)
    assert (own.viewer.scene().width, own.viewer.scene().height) == size
    assert {"help:rounds", "help:pink", "help:joker", "help:total"} <= set(keys(own))


def test_the_keys_of_a_correction_give_way_to_its_preview_and_come_back(stage):
    game = stage.game(1, lambda game: game.round == 2 and game.dice.thrown and len(game.dice.hand) == 6)
    own = phone(stage, 1)
    numbers = {die: game.dice.number(die) % 6 + 1 for die in ("white", "pink")}
    own.tap("correct", f"key:white:{numbers['white']}")
    assert not keys(own, "key:")
    assert "Every later move stays" in shown(own)
    own.tap("keys", f"key:pink:{numbers['pink']}", "correct")
    assert {die: stage.app.table.playing.game.dice.number(die) for die in numbers} == numbers
