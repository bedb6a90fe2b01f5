import pytest

from companion.coach import hints
from companion.coach.explaining import compare
from companion.rules import parse_event
from companion.rules.advantages import advantages
from companion.text import reasons
from tests.coach.games import decisions, played, reviewed
from tests.rules.positions import final, many, play, sheet, start, with_bonus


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
            "The better move avoids skipping 9 brown fields.",
        ),
        (
            final(sheet("yellow:I:2", extras_unlocked=1, jokers_unlocked=1)),
            "done",
            "extra yellow yellow:I:3 joker=3",
            "Ending the turn saves an extra die and a joker for later; that outweighs the 6 points",
        ),
        (
            with_bonus(start(sheet(many("turquoise:{}:4", [1]))), "turquoise"),
            "bonus turquoise turquoise:2:4",
            "bonus turquoise turquoise:3:4",
            "The better move earns a joker (Turquoise, column 4)",
        ),
    ],
)
def test_the_reason_is_what_matters_most(game, better, made, said):
    assert why(game, better, made).startswith(said)


@pytest.mark.slow
def test_every_mistake_has_reasons_that_its_two_runs_show():
    mistakes = [
        m for level in ("random", "easy", "medium") for n in (1, 2) for m in reviewed(level, n).mistakes
    ]
    for mistake in mistakes:
        comparison = mistake.comparison
        assert comparison.run.moves == mistake.line[: len(comparison.run.moves)]
        assert 1 <= len(comparison.reasons) <= 2
        assert set(comparison.reasons) <= set(advantages(comparison.run, comparison.other))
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
