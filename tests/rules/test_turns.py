"""Rounds, and the active, passive and solo turns."""

import pytest

from companion.rules import DICE, Game, Setup, Sheet
from tests.rules.positions import NAMES, final, idle, legal, play, sheet, start

# Nothing on the platter of `final` (white 5, blue 3, pink 5) fits on this sheet.
BLOCKED = (
    "yellow:I:5 brown:8 blue:right:8 "
    + "pink:half:1 " * 12
    + " ".join(f"turquoise:{row}:5" for row in "12345")
)


@pytest.mark.parametrize(
    ("players", "rounds", "turns"), [(1, 6, [1, 0]), (2, 6, [1, 2]), (3, 5, [1, 2, 3]), (4, 4, [1, 2, 3, 4])]
)
def test_everyone_is_active_once_a_round_in_seat_order(players, rounds, turns):
    seen = {}
    idle(start(players=players), lambda game: seen.setdefault((game.round, game.active)) or game.over)
    assert list(seen) == [(number, seat) for number in range(1, rounds + 1) for seat in turns]


def test_everyone_gets_the_rounds_bonus():
    game, bars = Game.start(Setup(NAMES[:2])), []
    for number in range(1, 7):
        game = idle(game, lambda game, number=number: game.round == number)
        (same,) = {(p.sheet.rerolls, p.sheet.extras, len(p.sheet.jokers), p.choices) for p in game.players}
        bars.append(same)
    assert bars == [(1, 0, 0, ()), (1, 1, 0, ()), (1, 1, 1, ()), (1, 1, 1, ("any",)), *[(1, 1, 1, ())] * 2]


def test_round_four_waits_until_everyone_has_used_the_bonus():
    game = idle(start(), lambda game: game.round == 4)
    assert (game.to_move, game.awaited) == ((1, 2), ())
    game = play(game, "2 bonus any brown:1")
    assert (game.to_move, game.awaited) == ((1,), ())
    assert play(game, "1 bonus any pink:half:6").awaited == DICE


def test_a_pick_sends_lower_dice_to_the_platter_and_equal_ones_stay():
    game = play(start(), "123345", "1 pick turquoise turquoise:1:3")
    assert (game.dice.fields, game.dice.platter) == (("turquoise",), ("white", "yellow"))
    assert game.awaited == ("blue", "brown", "pink")
    assert play(game, "666").dice.numbers == (1, 2, 3, 6, 6, 6)


def test_a_pass_uses_up_the_throw_and_moves_no_die():
    game = play(start(), "123456", "1 pass")
    assert (game.dice.fields, game.dice.platter, game.awaited) == ((None,), (), DICE)


def test_a_reroll_is_of_the_same_dice_for_the_same_field_and_repeatable():
    game = play(start(Sheet(rerolls_unlocked=2)), "161166", "1 pick pink pink:half:6", "11", "1 reroll")
    assert game.awaited == ("yellow", "brown")
    game = play(game, "22", "1 reroll", "33")
    assert legal(game, "1 pick yellow") == {"yellow:II:3"}
    assert "reroll" not in legal(game, "1 ")


def test_what_a_pick_earned_is_settled_before_the_next_throw():
    game = play(start(sheet("yellow:II:3")), "333333", "1 pick yellow yellow:I:3")
    assert (game.awaited, {move.kind for move in game.legal_moves()}) == ((), {"bonus"})
    assert len(play(game, "1 bonus pink pink:half:6").awaited) == 5


@pytest.mark.parametrize(("last", "platter"), [("1 pass", DICE), ("1 pick white pink:half:1", DICE[1:])])
def test_after_the_third_throw_the_hand_goes_to_the_platter(last, platter):
    game = play(start(), "111111", "1 pass", "111111", "1 pass", "166666", last)
    assert (game.dice.platter, game.dice.final, game.awaited) == (platter, True, ())


def test_an_empty_hand_ends_the_throwing_early():
    game = play(start(), "111116", "1 pick pink pink:half:6")
    assert (game.dice.final, game.to_move, legal(game, "1 ")) == (True, (1, 2), {"done"})


def test_passive_players_wait_for_the_final_dice_but_not_for_the_active_players_bonus():
    game = play(start(sheet("yellow:II:3"), players=3), "131111")
    assert game.to_move == (1,)
    game = play(game, "1 pick yellow yellow:I:3")
    assert (game.player(1).choices, game.to_move) == (("pink",), (1, 2, 3))


def test_passive_players_pick_from_the_platter_and_may_take_the_same_die():
    game = final(Sheet(), Sheet(rerolls_unlocked=1), players=3)
    assert {move.die or move.kind for move in game.legal_moves(2)} == {"white", "blue", "pink", "pass"}
    one_way = play(game, "3 pick pink pink:half:5", "2 pick pink pink:half:5")
    assert one_way == play(game, "2 pick pink pink:half:5", "3 pick pink pink:half:5")
    assert (one_way.dice, legal(one_way, "2 ")) == (game.dice, {"done"})


def test_where_no_platter_die_fits_the_die_fields_count_as_platter():
    assert legal(final(Sheet(), sheet(BLOCKED)), "2 ") == {
        "pick yellow yellow:III:1",
        "pick brown brown:9",
        "pass",
    }


def test_a_die_taken_from_the_die_fields_matches_platter_dice():
    marks = "brown:12 " + "pink:half:1 " * 12 + "yellow:II:4"
    picks = (
        "444444",
        "1 pick white pink:half:4",
        "44444",
        "1 pass",
        "44444",
        "1 pick turquoise turquoise:5:4",
    )
    game = play(start(Sheet(), sheet(marks + " blue:right:8")), *picks)
    assert play(game, "2 pick turquoise turquoise:5:4").player(2).matches == 4


def test_nobody_must_spend_a_joker_first_but_may_on_any_die():
    moves = legal(final(Sheet(), sheet(BLOCKED, jokers_unlocked=1)), "2 pick")
    assert {"brown brown:9", "white brown:12 joker=3", "yellow yellow:II:3 joker=3"} <= moves


def test_the_turn_ends_when_everyone_is_done():
    game = play(final(players=3), "1 done", "3 pass", "3 done", "2 pass")
    assert (game.active, game.awaited) == (1, ())
    game = play(game, "2 done")
    assert (game.active, game.awaited, game.dice.fields, game.dice.platter) == (2, DICE, (), ())


def test_the_game_ends_with_the_last_turn_and_unused_actions_lapse():
    game = idle(start(players=1), lambda game: game.over)
    assert (game.sheet(1).extras, len(game.sheet(1).jokers)) == (1, 1)
    assert (game.legal_moves(), game.awaited, game.winners) == ((), (), (1,))
    assert game.sheet(1).total == sum(game.sheet(1).scores)


def solo_passive(throw, **counts):
    return play(idle(start(Sheet(**counts), players=1), lambda game: not game.active), throw)


def test_solos_three_lowest_go_to_the_platter_and_the_rest_fill_the_fields_nearest_first():
    game = solo_passive("throw pink=6 white=1 brown=4 blue=2 yellow=5 turquoise=3", rerolls_unlocked=1)
    assert (game.dice.platter, game.dice.fields) == (
        ("white", "turquoise", "blue"),
        ("pink", "brown", "yellow"),
    )
    assert {move.die or move.kind for move in game.legal_moves()} == {"white", "turquoise", "pass"}


def test_in_solo_the_nearer_of_equal_dice_goes_to_the_platter():
    game = solo_passive("throw pink=3 brown=3 white=3 blue=3 yellow=3 turquoise=1")
    assert (game.dice.platter, game.dice.fields) == (
        ("turquoise", "brown", "pink"),
        ("white", "blue", "yellow"),
    )
