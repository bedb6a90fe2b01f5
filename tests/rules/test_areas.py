"""The five areas and the score. Every expected number is written out here, not taken from the engine."""

from dataclasses import replace

import pytest

from companion.rules import Sheet
from tests.rules.positions import enter, final, idle, legal, many, play, sheet, start, with_bonus

SIX = (1, 2, 3, 4, 5, 6)
LEFT = ("blue:left:6", "blue:left:5", "blue:left:7", "blue:left:6", "blue:left:5", "blue:left:7")
RIGHT = ("blue:right:8", "blue:right:9", "blue:right:7", "blue:right:8", "blue:right:9", "blue:right:7")


def bonus(marks, mark):
    return " ".join(enter(marks, mark).earned) or "-"


def open_marks(marks, area):
    return legal(with_bonus(start(sheet(marks)), area), f"1 bonus {area} {area}:")


def test_a_coloured_die_goes_to_its_area_and_white_to_any():
    game = play(start(), "333333")
    areas = {(move.die, move.mark.area) for move in game.legal_moves() if move.mark}
    colours = ("yellow", "turquoise", "blue", "brown", "pink")
    assert areas == {(die, colour) for colour in colours for die in (colour, "white")}


def test_a_field_takes_one_entry():
    game = play(start(sheet("yellow:I:3 turquoise:2:3")), "333333")
    assert legal(game, "1 pick yellow") == set()
    assert legal(game, "1 pick turquoise turquoise:") == {"1:3", "3:3", "4:3", "5:3"}


@pytest.mark.parametrize(("passes", "row"), [(0, "I"), (1, "II"), (2, "III")])
@pytest.mark.parametrize("number", SIX)
def test_yellow_takes_the_row_of_the_die_field(passes, row, number):
    game = play(start(), *["111111", "1 pass"] * passes, str(number) * 6)
    assert legal(game, "1 pick yellow") == {f"yellow:{row}:{number}"}


@pytest.mark.parametrize("cell", ["III:1", "III:2", "II:3", "II:4", "I:5", "I:6"])
def test_a_platter_die_takes_the_grey_cell(cell):
    game = play(start(), *[cell[-1] * 6, "1 pass"] * 3)
    assert legal(game, "2 pick yellow") == {f"yellow:{cell}"}


@pytest.mark.parametrize(
    ("rows", "bonuses"),
    [
        (("I", "II"), "reroll joker pink extra turquoise fox"),
        (("II", "III"), "joker turquoise blue brown yellow extra"),
        (("I", "III"), "- - - - - -"),
    ],
)
def test_yellow_bonuses_lie_between_rows(rows, bonuses):
    for first, second in (rows, rows[::-1]):
        assert [bonus(f"yellow:{first}:{n}", f"yellow:{second}:{n}") for n in SIX] == bonuses.split()


def test_yellows_middle_row_can_earn_two_bonuses():
    assert bonus("yellow:I:1 yellow:III:1", "yellow:II:1") == "reroll joker"


def test_yellow_and_turquoise_score_by_row():
    assert [sheet(many("yellow:II:{}", SIX[:n])).total for n in SIX] == [2, 6, 12, 20, 30, 42]
    assert [sheet(many("turquoise:5:{}", SIX[:n])).total for n in SIX] == [1, 3, 6, 10, 15, 21]
    assert sheet("yellow:I:1 yellow:I:2 yellow:III:1 turquoise:1:1 turquoise:2:1").scores == (8, 2, 0, 0, 0)


def test_turquoise_bonuses_need_just_the_tinted_cells():
    rows = [
        bonus(many(f"turquoise:{row}:{{}}", SIX[1:tinted]), f"turquoise:{row}:1")
        for row, tinted in enumerate((6, 5, 3, 2, 1), 1)
    ]
    assert rows == ["fox", "extra", "brown", "turquoise", "-"]
    columns = [
        bonus(many(f"turquoise:{{}}:{number}", SIX[1:tinted]), f"turquoise:1:{number}")
        for number, tinted in enumerate((5, 4, 3, 2, 2, 1), 1)
    ]
    assert columns == ["brown", "pink", "yellow", "joker", "blue", "reroll"]


def test_a_plain_turquoise_cell_neither_completes_nor_repeats_a_bonus():
    assert bonus("turquoise:4:3", "turquoise:4:1") == "-"
    assert bonus("turquoise:4:1 turquoise:4:2 turquoise:1:6", "turquoise:4:6") == "-"


THIRD_FOUR = ("444444", "1 pick yellow yellow:I:4", "44444", "1 pick pink pink:half:4", "4444")


def test_dice_in_hand_are_no_matches():
    assert play(start(), "444444", "1 pick turquoise turquoise:5:4").player(1).matches == 0


@pytest.mark.parametrize("die", ["turquoise", "white"])
def test_each_equal_die_on_the_die_fields_is_a_match(die):
    game = play(start(), *THIRD_FOUR, f"1 pick {die} turquoise:5:4")
    assert legal(game, "1 ") == {"match none", *(f"match turquoise:{row}:4" for row in "1234")}
    assert play(game, "1 match turquoise:4:4").player(1).matches == 1
    assert legal(play(game, "1 match turquoise:4:4", "1 match turquoise:3:4"), "1 ") == {"done"}


def test_a_platter_die_matches_platter_dice_only():
    assert play(final(), "2 pick white turquoise:5:5").player(2).matches == 1  # pink, but not turquoise


def test_matches_can_be_given_up():
    game = play(start(), *THIRD_FOUR, "1 pick turquoise turquoise:5:4", "1 match none")
    assert (legal(game, "1 "), len(game.sheet(1).turquoise)) == ({"done"}, 1)


def test_a_full_column_offers_no_match():
    game = play(start(sheet(many("turquoise:{}:4", "1234"))), *THIRD_FOUR, "1 pick white turquoise:5:4")
    assert legal(game, "1 ") == {"done"}


def test_matches_come_before_the_bonus_that_the_entry_earned():
    game = play(final(Sheet(), sheet("turquoise:1:5")), "2 pick white turquoise:2:5")
    assert {move.kind for move in game.legal_moves(2)} == {"match"}
    assert legal(play(game, "2 match none"), "2 ") == {"bonus blue blue:left:6", "bonus blue blue:right:8"}


@pytest.mark.parametrize("die", ["blue", "white"])
def test_blue_is_blue_plus_white(die):
    assert legal(play(start(), "511311"), f"1 pick {die} blue") == {":right:8"}
    assert legal(play(start(), "211411"), f"1 pick {die} blue") == {":left:6"}


@pytest.mark.parametrize("pick", ["white pink:half:2", "pink pink:half:3"], ids=["die field", "platter"])
def test_white_counts_for_blue_wherever_it_lies(pick):
    game = play(start(), "211613", f"1 pick {pick}")
    assert legal(play(game, "4" * len(game.awaited)), "1 pick blue") == {"blue:left:6"}


@pytest.mark.parametrize(
    ("marks", "fitting"),
    [
        ("", "left:6 right:8"),
        ("blue:left:6 blue:right:8", "left:5 left:7 right:9 right:7"),
        ("blue:left:6 blue:left:7 blue:right:8 blue:right:7", "left:6 right:8"),
        (many("blue:left:{}", "65432") + many("blue:right:{}", range(8, 13)), "left:7 right:7"),
        (" ".join(LEFT), "right:8"),
    ],
)
def test_blue_steps_outward_and_a_seven_may_follow_any_other_number(marks, fitting):
    assert open_marks(marks, "blue") == set(fitting.split())


@pytest.mark.parametrize(
    ("side", "bonuses"), [(LEFT, "- joker yellow - pink extra"), (RIGHT, "- reroll brown - turquoise fox")]
)
def test_blue_bonuses_and_points(side, bonuses):
    assert [bonus(" ".join(side[:n]), side[n]) for n in range(6)] == bonuses.split()
    assert [sheet(" ".join(side[:n])).total for n in SIX] == [3, 6, 9, 13, 17, 22]


def test_low_and_high_blue_numbers_score_four_more():
    assert [sheet(many("blue:left:{}", "65432"[:n])).total for n in range(2, 6)] == [6, 13, 21, 29]
    assert [sheet(many("blue:right:{}", range(8, n + 1))).total for n in (9, 10, 11, 12)] == [6, 13, 21, 29]
    assert sheet("blue:left:6 blue:right:8").total == 6


def test_browns_numbers():
    fields = [legal(play(start(), f"1111{number}1"), "1 pick brown brown:") for number in SIX]
    assert fields == [{"1", "10"}, {"5", "9"}, {"3", "12"}, {"4", "7"}, {"2", "8"}, {"6", "11"}]


def test_skipped_brown_fields_are_lost():
    assert open_marks("brown:2 brown:9", "brown") == {"10", "11", "12"}


def test_brown_bonuses_need_both_neighbours():
    bonuses = [bonus(f"brown:{field}", f"brown:{field + 1}") for field in range(1, 12)]
    assert " ".join(bonuses) == "joker pink - reroll turquoise - extra blue - yellow fox"
    assert bonus("brown:1", "brown:3") == "-"


def test_brown_scores_by_the_count_of_crosses():
    points = [sheet(many("brown:{}", range(13 - count, 13))).total for count in range(1, 13)]
    assert points == [2, 5, 9, 14, 20, 27, 35, 44, 54, 65, 77, 90]


def test_pink_halves_round_up():
    assert [sheet(f"pink:half:{number}").total for number in SIX] == [1, 1, 2, 2, 3, 3]


def test_pink_starts_with_a_half_and_has_twelve_fields():
    assert legal(play(start(), "111115"), "1 pick pink") == {"pink:half:5"}
    assert legal(play(start(sheet("pink:half:1")), "111115"), "1 pick pink") == {"pink:half:5", "pink:star:5"}
    assert legal(play(start(sheet("pink:half:1 " * 12)), "111115"), "1 pick pink") == set()


def test_pink_stars_multiply_and_earn_nothing():
    starred = [enter("pink:half:1 " * filled, "pink:star:5") for filled in range(1, 12)]
    written = [player.sheet.total - filled for filled, player in enumerate(starred, 1)]
    assert written == [5, 10, 10, 5, 10, 10, 5, 15, 10, 10, 15]
    assert {player.earned for player in starred} == {()}


def test_pink_halves_earn_the_bonuses():
    bonuses = " ".join(bonus("pink:half:1 " * filled, "pink:half:1") for filled in range(12))
    assert bonuses == "- reroll blue extra joker yellow brown reroll fox blue turquoise any"


def test_each_fox_scores_the_lowest_area():
    marks = "yellow:I:1 turquoise:1:1 turquoise:1:2 blue:left:6 brown:1 brown:2 "
    assert sheet(marks, foxes=3).total == 13
    assert sheet(marks + "pink:half:6", foxes=3).total == 16 + 3 * 2


@pytest.mark.parametrize(
    ("marks", "winners"),
    [
        (("pink:half:6", "yellow:I:1 brown:1"), (2,)),
        (("pink:half:6", "yellow:I:1 turquoise:1:1"), (1,)),
        (("pink:half:6", "blue:left:6"), (1, 2)),
    ],
    ids=["total", "best area", "shared"],
)
def test_who_wins(marks, winners):
    game = idle(start(), lambda game: game.over)
    players = tuple(p._replace(sheet=sheet(m)) for p, m in zip(game.players, marks, strict=True))
    assert replace(game, players=players).winners == winners
    assert start(*map(sheet, marks)).winners == ()


def test_ranks():
    def rank(total):  # five areas of which the lowest is 1 make 9, and each fox adds 1
        return sheet("yellow:I:1 turquoise:1:1 blue:left:6 brown:1 pink:half:1", foxes=total - 9).rank

    starts = [total for total in range(10, 600) if rank(total) != rank(total - 1)]
    assert starts == [180, 210, 240, 270, 300, 330, 360, 390, 420, 450]
    assert (Sheet().rank, rank(599)) == (0, 10)
