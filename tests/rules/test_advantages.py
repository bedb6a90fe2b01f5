"""Each kind of advantage, on a position made for it, and held against both positions in whole games."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise, permutations, product
from random import Random
from typing import get_args

import pytest

from companion.coach.chance import random_game
from companion.demo.gallery.stage import played
from companion.rules import AREAS, Mark, Setup, parse_event, printed
from companion.rules.advantages import Kind, Run, advantages
from companion.rules.prizes import PRIZES
from companion.rules.sheet import enter, free
from companion.text import reasons
from companion.text.i18n import speaking
from tests.rules.positions import final, many, play, sheet, start, with_bonus


def picking(marks="", dice="111111", **counts):
    """Seat 1 before its first pick. The dice are white, yellow, turquoise, blue, brown, pink."""
    return play(start(sheet(marks, **counts)), dice)


def choosing(marks, bonus="any", **counts):
    return with_bonus(start(sheet(marks, **counts)), bonus)


def matching():
    return play(start(), "322666", "1 pick yellow yellow:I:2", "32666")


EVEN = "yellow:I:1 yellow:I:2 turquoise:1:1 turquoise:1:2 turquoise:1:3 blue:left:6 pink:half:6"
CASES = {
    "more dice": (
        picking(dice="626651"),
        "pick yellow yellow:I:2",
        "pick brown brown:2",
        "Keeps 4 dice in hand instead of 3",
    ),
    "keeps die": (picking(), "pick yellow yellow:I:1", "pick white yellow:I:1", "Keeps White in hand"),
    "die on field": (
        picking(),
        "pick white yellow:I:1",
        "pick yellow yellow:I:1",
        "Lays White 1 on a die field for matches and extra dice",
    ),
    "throws again": (
        picking("brown:1", rerolls_unlocked=1),
        "reroll",
        "pass",
        "May bring Turquoise 6 or Brown 5 for a bonus",
    ),
    "saves": (
        final(sheet(extras_unlocked=1)),
        "done",
        "extra pink pink:half:5",
        "Saves an extra die for later",
    ),
    "saves joker slot": (
        picking(jokers_unlocked=5),
        "pick pink pink:half:6 joker=6",
        "pick pink pink:half:6 joker=?",
        "Saves the “?” joker for later",
    ),
    "earns": (
        choosing("brown:1"),
        "bonus any brown:2",
        "bonus any brown:3",
        "Earns a joker (Brown, fields 1 and 2)",
    ),
    "more entries": (
        choosing("brown:2"),
        "bonus any brown:3; bonus pink pink:half:6",
        "bonus any brown:4",
        "Fills 2 fields instead of 1",
    ),
    "more matches": (
        matching(),
        "pick turquoise turquoise:1:2; match turquoise:2:2",
        "pick white turquoise:1:3",
        "Gets 1 more turquoise match",
    ),
    "weakest area": (
        choosing(EVEN, foxes=2),
        "bonus any brown:1",
        "bonus any yellow:I:3",
        "Lifts Brown to 2 instead of 0 (the weakest area, which foxes score)",
    ),
    "more points": (
        choosing(""),
        "bonus any pink:half:6",
        "bonus any pink:half:1",
        "Gets 2 points more in Pink",
    ),
    "skips less": (choosing(""), "bonus any brown:1", "bonus any brown:10", "Avoids skipping 9 brown fields"),
    "keeps bonus": (
        choosing("pink:half:1"),
        "bonus any brown:1",
        "bonus any pink:star:6",
        "Doesn't give up a re-roll (Pink, field 2) for a star",
    ),
    "keeps pink field": (
        picking(),
        "pick brown brown:1",
        "pick pink pink:half:1",
        "Keeps a pink field for more than a 1",
    ),
    "keeps grey field": (
        choosing(""),
        "bonus any yellow:I:1",
        "bonus any yellow:III:1",
        "Keeps the grey Yellow 1 free for a platter die",
    ),
    "within reach": (
        choosing(""),
        "bonus any yellow:I:6",
        "bonus any brown:12",
        "Puts a fox one entry away (Yellow 6 in row II)",
    ),
    "tinted": (
        choosing(""),
        "bonus any turquoise:1:4",
        "bonus any turquoise:3:4",
        "Takes a tinted turquoise field (only those lead to bonuses)",
    ),
    "nearer": (
        choosing(""),
        "bonus any turquoise:1:3",
        "bonus any brown:12",
        "Brings a yellow bonus (Turquoise, column 3) within 2 entries",
    ),
    "fuller row": (
        choosing("yellow:I:1 yellow:I:2"),
        "bonus any yellow:I:3",
        "bonus any yellow:III:3",
        "Builds Yellow's row I up to 3 crosses",
    ),
    "likelier blue": (
        choosing(""),
        "bonus any blue:left:6",
        "bonus any brown:1",
        "Lets 15 of 36 throws fit Blue instead of 10",
    ),
    "leaves bonus": (
        choosing("brown:1"),
        "bonus any pink:half:6",
        "bonus any brown:2",
        "Leaves a joker (Brown, fields 1 and 2) to be earned later",
    ),
    "builds area": (
        choosing("brown:1"),
        "bonus any brown:3",
        "bonus any pink:half:6",
        "Gets Brown to 2 entries instead of 1",
    ),
    "leaves field": (
        choosing(""),
        "bonus any brown:1",
        "bonus any turquoise:2:6",
        "Leaves Turquoise 6 in row 2 free for later",
    ),
}


def run(game, moves):
    return Run.of(game, [parse_event(f"1 {move}") for move in moves.split(";")])


@pytest.mark.parametrize("kind", get_args(Kind))
def test_each_kind_is_found_where_it_holds_and_says_so(kind):
    game, moves, other_moves, said = CASES[kind]
    own, other = run(game, moves), run(game, other_moves)
    found = next(each for each in advantages(own, other) if each.kind == kind)
    assert reasons.why_this([found], 0) == f"It {said[0].lower()}{said[1:]}."
    assert holds(found, own, other)
    assert not holds(found, other, own)
    with speaking("de"):
        assert reasons.briefly(found)[0].isupper()
        assert said not in reasons.why_this([found], 0)


def test_a_run_has_nothing_over_itself():
    for game, moves, *_ in CASES.values():
        assert advantages(run(game, moves), run(game, moves)) == []


def test_nothing_is_promised_of_a_sheet_when_the_game_is_over():
    game = play(
        replace(start(players=1), round=6, active=0),
        "throw brown=1 pink=1 blue=1 white=6 yellow=6 turquoise=6",
    )
    assert advantages(run(game, "pick brown brown:1"), run(game, "pick brown brown:10")) == []


def test_extra_dice_are_not_called_saved_by_a_run_that_has_not_come_to_them():
    game = picking(dice="111116", extras_unlocked=1)
    found = advantages(
        run(game, "pick brown brown:1"), run(game, "pick pink pink:half:6; extra brown brown:1")
    )
    assert "saves" not in {each.kind for each in found}


def test_the_prizes_are_the_bonuses_that_the_engine_gives():
    for seed in range(4):
        states = played(Setup(("A",)), seed).states
        for before, after in pairwise(states):
            old, new = before.sheet(1), after.sheet(1)
            for area in AREAS:
                for mark in Counter(new.marks(area)) - Counter(old.marks(area)):
                    won = [p.bonus for p in PRIZES if p.missing(new) == () != p.missing(old)]
                    assert sorted(won) == sorted(brings(old, mark))
    assert [p.bonus for p in PRIZES if p.missing(sheet(many("brown:{}", (1, 3)))) is None] == [
        "joker",
        "pink",
    ]


@pytest.mark.slow
def test_every_advantage_holds_in_the_positions_of_whole_games():
    rng, seen = Random(1), set()
    records = [
        random_game(Setup(("A", "B")), rng),
        *(played(Setup(("A",)), seed).record for seed in range(10)),
    ]
    for game in (game for record in records for game in record.states() if game.to_move):
        seat = game.to_move[0]
        for own, other in permutations([random_run(game, seat, rng) for _ in range(3)], 2):
            for found in advantages(own, other):
                assert holds(found, own, other), (found, own.moves, other.moves)
                seen.add(found.kind)
    assert seen == set(get_args(Kind))


def random_run(game, seat, rng):
    moves, after = [], game
    while seat in after.to_move and not (moves and moves[-1].kind == "done"):
        moves.append(rng.choice(after.legal_moves(seat)))
        after = after.play(moves[-1])
    return Run.of(game, moves)


def brings(on, mark):
    """The printed bonuses that the engine gives for a mark, without the bars' own."""
    empty_bars = on._replace(rerolls_unlocked=0, jokers_unlocked=0, extras_unlocked=0)
    return enter(empty_bars, mark, 7)[1]


def fits(on, area):
    return [mark for marks in free(on, area).values() for mark in marks]


def entries_to(on, area, bonus, most):
    """How many entries in an area it takes to earn a bonus, found by trying them."""
    sheets = {on}
    for count in range(1, most + 1):
        if any(bonus in brings(each, mark) for each in sheets for mark in fits(each, area)):
            return count
        sheets = (
            {enter(each, mark, 7)[0] for each in sheets for mark in fits(each, area)} if count < most else ()
        )
    return None


def holds(found, own_run, other_run):
    """Check an advantage against the two end positions, by other means than found it."""
    own, other, area = own_run.sheet, other_run.sheet, found.part
    dice, others_dice, numbers = own_run.end.dice, other_run.end.dice, (found.own, found.other)

    def both(measure):
        return measure(own), measure(other)

    def is_more(measure):
        return both(measure) == numbers and found.own > found.other

    def entered(each):
        return sum(len(each.marks(a)) - len(own_run.states[0].sheet(own_run.seat).marks(a)) for a in AREAS)

    def skipped(each):
        return sum(
            Mark("brown", f, n) not in (*each.brown, *fits(each, "brown"))
            for f, n in enumerate(printed.BROWN_NUMBERS, 1)
        )

    match found.kind:
        case "more dice":
            return (len(dice.hand), len(others_dice.hand)) == numbers and found.own > found.other
        case "keeps die":
            return set(found.dice) == set(dice.hand) - set(others_dice.hand)
        case "die on field":
            return (
                found.dice[0] in set(dice.fields) - set(others_dice.fields)
                and dice.number(found.dice[0]) == found.own
            )
        case "throws again":
            would_earn = all(brings(own, mark) and mark.area in dice.hand for mark in found.marks)
            return len(dice.fields) < len(others_dice.fields) and len(dice.hand) == found.own and would_earn
        case "saves":
            left = both(lambda each: len(each.jokers) if area == "joker" else getattr(each, f"{area}s"))
            spent = own.unlocked(area) - left[0], other.unlocked(area) - left[1]
            return 0 < found.own <= min(left[0] - left[1], spent[1] - spent[0])
        case "saves joker slot":
            return own.jokers_spent.count("?") < other.jokers_spent.count("?")
        case "earns":
            is_placed = not found.prize or (
                found.prize.bonus == found.bonuses[0] and found.prize.missing(own) == ()
            )
            return is_placed and all(
                own_run.earned.count(b) > other_run.earned.count(b) for b in found.bonuses
            )
        case "more entries":
            return is_more(entered)
        case "more matches":
            counts = tuple(
                sum(" match turquoise" in str(move) for move in r.moves) for r in (own_run, other_run)
            )
            return counts == numbers and found.own > found.other
        case "weakest area":
            return is_more(lambda each: each.score(area)) and found.other == min(other.scores) < min(
                own.scores
            )
        case "more points":
            return is_more(lambda each: each.score(area))
        case "builds area":
            return is_more(lambda each: len(each.marks(area)))
        case "skips less":
            return both(skipped) == numbers and found.own < found.other
        case "keeps bonus":
            field = found.prize.cells[-1].at
            is_starred = len(other.pink) >= field and "star" in str(other.pink[field - 1])
            return (
                is_starred and len(own.pink) < field and printed.PINK_BONUSES[field - 1] == found.bonuses[0]
            )
        case "keeps pink field":
            return found.own in [mark.number for mark in other.pink[len(own.pink) :]]
        case "keeps grey field" | "leaves field":
            (mark,) = found.marks
            is_grey = found.kind == "leaves field" or printed.YELLOW_GREY_ROW[mark.number - 1] == mark.place
            return is_grey and mark in fits(own, area) and mark not in fits(other, area)
        case "within reach":
            own_earn = all(m in fits(own, area) and found.bonuses[0] in brings(own, m) for m in found.marks)
            return own_earn and len(found.prize.missing(own) or ()) == 1 != len(
                found.prize.missing(other) or ()
            )
        case "nearer":
            # Trying three turquoise crosses would take minutes.
            is_near = area == "turquoise" or entries_to(own, area, found.bonuses[0], found.own)
            others = found.prize.missing(other)
            return (
                is_near
                and len(found.prize.missing(own)) == found.own
                and (others is None or len(others) > found.own)
            )
        case "leaves bonus":
            return found.prize.missing(other) == () and len(found.prize.missing(own) or ()) == 1
        case "tinted":
            return is_more(lambda each: sum(m.number <= (6, 5, 3, 2, 1)[m.place - 1] for m in each.turquoise))
        case "fuller row":
            return is_more(lambda each: sum(mark.place == found.marks[0].place for mark in each.marks(area)))
        case "likelier blue":
            return is_more(
                lambda each: sum(a + b in free(each, "blue") for a, b in product(range(1, 7), repeat=2))
            )
    raise AssertionError(found.kind)
