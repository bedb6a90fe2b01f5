"""Bonuses, the three actions, and the house rules."""

import pytest

from companion.rules import Sheet
from tests.rules.positions import enter, final, idle, legal, many, play, sheet, start, with_bonus

FULL_PINK = "pink:half:1 " * 12


def test_actions_and_foxes_are_credited_at_once():
    assert enter("brown:11", "brown:12").sheet.foxes == 1
    game = play(start(sheet("yellow:II:1")), "111111", "1 pick yellow yellow:I:1", "11111")
    assert "reroll" in legal(game, "1 ")


def test_a_bonus_takes_any_number_under_the_areas_rules():
    assert legal(with_bonus(start(), "pink")) == {f"1 bonus pink pink:half:{n}" for n in range(1, 7)}
    assert legal(with_bonus(start(sheet("brown:11")), "brown")) == {"1 bonus brown brown:12"}


def test_yellow_and_any_take_every_free_cell():
    assert len(legal(with_bonus(start(sheet("yellow:I:1")), "yellow"))) == 17
    assert len(legal(with_bonus(start(), "any"))) == 18 + 30 + 2 + 12 + 6


def test_a_turquoise_bonus_has_no_matches():
    game = play(with_bonus(final(), "turquoise"), "1 bonus turquoise turquoise:4:5")
    assert legal(game, "1 ") == {"done"}


def test_a_blue_bonus_may_be_above_six():
    game = with_bonus(start(sheet(many("blue:right:{}", (8, 9, 10, 11)))), "blue")
    assert legal(game, "1 bonus blue blue:") == {"left:6", "right:12", "right:7"}


def test_bonuses_chain():
    game = with_bonus(start(sheet("brown:2 pink:half:1 pink:half:1")), "brown")
    game = play(game, "1 bonus brown brown:3", "1 bonus pink pink:half:6", "1 bonus blue blue:left:6")
    assert (game.sheet(1).scores, game.to_move) == ((0, 0, 3, 5, 5), ())


def test_the_player_chooses_the_order_of_open_bonuses():
    game = play(with_bonus(start(sheet("yellow:I:3 yellow:III:3")), "any"), "1 bonus any yellow:II:3")
    assert {move.bonus for move in game.legal_moves()} == {"pink", "blue"}
    assert {move.bonus for move in play(game, "1 bonus blue blue:left:6").legal_moves()} == {"pink"}


def test_bonuses_are_lost_only_when_none_has_an_entry():
    game = with_bonus(start(sheet("yellow:I:3 yellow:III:3 " + FULL_PINK)), "any")
    game = play(game, "1 bonus any yellow:II:3")
    assert (game.player(1).choices, game.player(1).lost) == (("pink", "blue"), ())
    game = play(game, "1 bonus blue blue:left:6")
    assert (game.player(1).choices, game.player(1).lost, game.to_move) == ((), ("pink",), ())


@pytest.mark.parametrize("bar_bonus", [7, 6])
@pytest.mark.parametrize(
    ("action", "field", "reward"), [("reroll", 4, "fox"), ("joker", 1, "pink"), ("extra", 7, "brown")]
)
def test_a_bar_has_seven_slots_and_one_bonus(bar_bonus, action, field, reward):
    after = [
        enter(f"brown:{field}", f"brown:{field + 1}", bar_bonus, **{f"{action}s_unlocked": before})
        for before in range(8)
    ]
    assert [player.sheet.unlocked(action) for player in after] == [1, 2, 3, 4, 5, 6, 7, 7]
    assert [slot for slot, player in enumerate(after, 1) if reward in player.earned] == [bar_bonus]


def test_joker_slots():
    assert Sheet(jokers_unlocked=7).jokers == ("3", "4", "5", "6", "?", "?", "?")
    assert Sheet(jokers_unlocked=2).jokers == ("3", "4")


def test_a_joker_must_change_the_number_and_a_free_one_may_stand_in_for_a_numbered_one():
    moves = legal(play(start(Sheet(jokers_unlocked=5)), "111114"), "1 pick pink pink:half:")
    assert moves == {"4", "3 joker=3", "5 joker=5", "6 joker=6", *(f"{n} joker=?" for n in "12356")}


def test_jokers_are_spent_in_any_order_and_the_die_is_not_turned():
    game = play(start(Sheet(jokers_unlocked=4)), "134562", "1 pick pink pink:half:6 joker=6")
    assert (game.sheet(1).jokers, game.sheet(1).total) == (("3", "4", "5"), 3)
    assert (game.dice.number("pink"), game.dice.platter) == (2, ("white",))


def test_in_blue_a_joker_changes_only_the_picked_die():
    game = play(start(Sheet(jokers_unlocked=1)), "511611")
    assert (legal(game, "1 pick blue"), legal(game, "1 pick white blue")) == ({"blue:right:8 joker=3"}, set())


def test_matches_compare_the_jokers_number_with_real_ones():
    game = play(start(Sheet(jokers_unlocked=2)), "333333", "1 pick pink pink:half:4 joker=4", "44444")
    assert play(game, "1 pick turquoise turquoise:5:3 joker=3").player(1).matches == 1
    assert play(game, "1 pick turquoise turquoise:5:4").player(1).matches == 0


def test_an_extra_die_is_any_of_the_six_each_once_a_turn():
    game = final(Sheet(extras_unlocked=2, jokers_unlocked=1))
    dice = {"white", "yellow", "turquoise", "blue", "brown", "pink", None}
    assert {move.die for move in game.legal_moves(1)} == dice
    game = play(game, "1 extra pink pink:half:3 joker=3")
    assert {move.die for move in game.legal_moves(1)} == dice - {"pink", "yellow"}  # yellow I:1 is crossed
    assert legal(play(game, "1 extra turquoise turquoise:4:5"), "1 ") == {"done"}


@pytest.mark.parametrize("first", ["2 pass", "2 pick pink pink:half:5"])
def test_a_passive_player_takes_extra_dice_after_the_pick_or_pass(first):
    game = play(final(*[Sheet(extras_unlocked=1)] * 2), "1 extra pink pink:half:5")
    assert legal(game, "2 extra") == set()
    assert "pink:half:5" in legal(play(game, first), "2 extra pink")


def test_for_an_extra_die_its_place_decides():
    game = play(final(*[Sheet(extras_unlocked=1)] * 2), "2 pass")
    assert legal(game, "2 extra yellow") == {"yellow:I:1"}  # on die field I, though its grey cell is in III
    assert play(game, "2 extra turquoise turquoise:4:5").player(2).matches == 0
    assert play(game, "1 extra white turquoise:4:5").player(1).matches == 1
    game = play(start(Sheet(extras_unlocked=1)), "111116", "1 pick pink pink:half:6")
    assert legal(game, "1 extra yellow") == {"yellow:III:1"}


def test_solos_two_turns_may_each_take_the_same_extra_die():
    game = play(final(Sheet(extras_unlocked=2), players=1), "1 extra pink pink:half:5", "1 done")
    assert "pink:half:6" in legal(play(game, "123456", "1 pass"), "1 extra pink")


def test_the_last_turn_has_its_extra_dice():
    game = idle(start(), lambda game: (game.round, game.active, game.dice.final) == (6, 2, True))
    assert play(game, "2 done", "1 pass", "1 extra brown brown:1", "1 done").over


@pytest.mark.parametrize("choice", ["blue", "any"])
@pytest.mark.parametrize(("white", "fitting"), [(1, "left:6"), (2, "left:6 right:8"), (6, "right:8")])
def test_the_house_rule_adds_white_to_a_blue_bonus(choice, white, fitting):
    game = with_bonus(play(start(blue_bonus="white"), f"{white}11111", "1 pass"), choice)
    assert legal(game, f"1 bonus {choice} blue:") == set(fitting.split())


def test_under_the_house_rule_white_keeps_its_number_into_round_four():
    game = idle(start(blue_bonus="white"), lambda game: game.round == 4)
    assert legal(game, "1 bonus any blue:") == {"left:6"}  # white was last a 1
