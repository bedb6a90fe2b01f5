from itertools import permutations
from pathlib import Path
from random import Random

import pytest

from companion.coach import hints
from companion.coach.explaining import compare
from companion.rules import parse_event
from companion.rules.advantages import Run, advantages
from companion.storage.record_files import load_record
from companion.text import reasons
from tests.coach import claims
from tests.coach.games import TABLES, decisions, played, reviewed
from tests.rules.positions import final, many, play, sheet, start, with_bonus

# These stay as they are when the coach gets new weights.
STORED = sorted((Path(__file__).parents[1] / "rules/games").glob("*.txt"))


def why(game, better, made):
    comparison = compare(game, *([parse_event(f"1 {m}") for m in run.split(";")] for run in (better, made)))
    return reasons.why_better(comparison.run.moves[0], comparison.reasons, comparison.lead)


@pytest.mark.parametrize(
    ("game", "better", "made", "said"),
    [
        (
            play(start(), "111126"),
            "pick yellow yellow:I:1",
            "pick pink pink:half:6",
            "The better move keeps 5 dice to throw instead of none",
        ),
        (
            play(start(), "111111"),
            "pick brown brown:1",
            "pick brown brown:10",
            "The better move avoids skipping 9 brown fields, so ",
        ),
        (
            final(sheet("yellow:I:2", extras_unlocked=1, jokers_unlocked=1)),
            "done",
            "extra yellow yellow:I:3 joker=3",
            "Ending the turn saves an extra die, which earned no bonus here",
        ),
        (
            with_bonus(start(sheet(many("turquoise:{}:4", [1]))), "turquoise"),
            "bonus turquoise turquoise:2:4",
            "bonus turquoise turquoise:3:4",
            "The better move brings a joker (Turquoise, column 4)",
        ),
    ],
)
def test_the_reason_is_what_matters_most(game, better, made, said):
    assert why(game, better, made).startswith(said)


def random_run(game, seat, rng):
    moves, after = [], game
    while seat in after.to_move and not (moves and moves[-1].kind == "done"):
        legal = after.legal_moves(seat)
        kind = rng.choice(sorted({move.kind for move in legal}))
        moves.append(rng.choice([move for move in legal if move.kind == kind]))
        after = after.play(moves[-1])
    return Run.of(game, moves)


@pytest.mark.slow
def test_every_claim_in_thousands_of_reasons_is_true():
    rng, made, count = Random(1), set(), 0
    games = [
        played("easy"),
        played("medium"),
        played("medium", 2),
        played("random"),
        played("easy", 2),
        played("easy", setup=TABLES[1]),
    ]
    records = [*map(load_record, STORED), *(each.record for each in games)]
    for game, move in (decision for record in records for decision in decisions(record)):
        for run, other in permutations([random_run(game, move.seat, rng) for _ in range(2)]):
            comparison, found = compare(game, run.moves, other.moves), advantages(run, other)
            said = [reasons.why_this([each], 0) for each in found]
            if comparison.reasons:
                said.append(reasons.why_better(run.moves[0], comparison.reasons, comparison.lead))
            if found and (drawbacks := advantages(other, run)):
                said.append(reasons.why_second([rng.choice(found)], [rng.choice(drawbacks)]))
            made.update(*(claims.check(sentence, run, other) for sentence in said))
            count += len(said)
    game = with_bonus(start(sheet("yellow:I:1 turquoise:2:6")), "yellow", "any")  # too rare for chance
    twice, once = (
        Run.of(
            game, [parse_event("1 bonus yellow yellow:II:1"), parse_event(f"1 bonus any turquoise:{cell}")]
        )
        for cell in ("1:6", "5:1")
    )
    made.update(*(claims.check(reasons.why_this([each], 0), twice, once) for each in advantages(twice, once)))
    assert count > 3000
    assert made == set(claims.CLAIMS.values())


@pytest.mark.slow
def test_every_mistake_has_a_reason_that_is_true_of_what_was_played():
    mistakes = [m for level in ("easy", "medium") for n in range(1, 5) for m in reviewed(level, n).mistakes]
    for mistake in mistakes:
        comparison = mistake.comparison
        assert 1 <= len(comparison.reasons) <= 2
        assert comparison.run.moves == mistake.line[: len(comparison.run.moves)]
        assert claims.check(mistake.why, comparison.run, comparison.other)
    assert len({mistake.why for mistake in mistakes}) > 0.8 * len(mistakes) > 30


@pytest.mark.slow
def test_the_best_hint_is_set_against_the_second_and_the_others_against_the_best():
    for game, _made in list(decisions(played("medium").record))[::5]:
        best, *others = hints(game, 1)
        assert all(hint.comparison.other.moves[0] == best.move for hint in others)
        assert all(hint.comparison.run.moves == (hint.move, *hint.then) for hint in others)
        assert not others or (best.comparison.other.moves[0] == others[0].move and best.comparison.reasons)


def test_moves_that_would_read_alike_are_told_apart():
    game = play(start(sheet(jokers_unlocked=5)), "111111")
    six, any_number = (parse_event(f"1 pick pink pink:half:6 joker={slot}") for slot in "6?")
    assert reasons.told_apart(game, six, any_number).endswith("(the “6” joker)")
    assert reasons.told_apart(game, any_number, six).endswith("(the “?” joker)")
    assert "(" not in reasons.told_apart(game, six, parse_event("1 pass"))
