"""Why one run of moves is better than another.

The rules list all that it has over the other. To tell which of that matters, the net values the two
positions with one part swapped at a time: the dice, one kind of action, one area, or the whole sheet.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from companion.coach.advice import Comparison
from companion.coach.features import Position, position
from companion.coach.search import values
from companion.rules import AREAS, Game, Move
from companion.rules.advantages import Advantage, Part, Run, advantages

_PARTS: tuple[Part, ...] = get_args(Part)
_SHEET_FIELDS: dict[Part, tuple[str, ...]] = {
    "chain": (*AREAS, "foxes"),
    "reroll": ("rerolls_unlocked", "rerolls_spent"),
    "joker": ("jokers_unlocked", "jokers_spent"),
    "extra": ("extras_unlocked", "extras_spent"),
    **{area: (area,) for area in AREAS},
}
_SECOND = 0.35  # a second reason must weigh this share of the first
_SPOILT = ("skips less", "keeps bonus")  # what the other run gives up for good is told first
_VAGUE = ("nearer", "leaves bonus", "more points", "builds area", "leaves field")  # and these if nothing else


def compare(game: Game, moves: Sequence[Move], other_moves: Sequence[Move]) -> Comparison:
    """Play two runs of one seat's moves, and say what the first has over the other."""
    run, other = Run.of(game, moves), Run.of(game, other_moves)
    return Comparison(run, other, reasons(run, other))


def reasons(run: Run, other: Run) -> tuple[Advantage, ...]:
    """Return the one or two advantages that count most for a run; none if nothing speaks for it."""
    worth, found = _worth(run, other), advantages(run, other)
    firsts = {
        each.part: each for each in reversed(found) if each.part in ("dice", "reroll", "joker", "extra")
    }
    weighed = [(worth[part], each) for part, each in firsts.items() if worth[part] > 0]
    # A sheet whose bonus has been earned promises that much less, which is nothing against the entries.
    harvest = worth["chain"] + sum(weight for weight, each in weighed if each.kind == "earns")
    weight = max(worth["chain"], harvest / 2)
    if weight > 0 or not weighed:
        weighed += zip((weight, weight / 2), _on_sheet(found, worth), strict=False)
    weighed.sort(key=lambda pair: -pair[0])
    chosen = [each for weight, each in weighed if weight >= min(weighed[0][0], _SECOND * weighed[0][0])]
    # Nothing else says what a re-roll is for.
    again = [each for each in found if each.kind == "throws again"]
    chosen = list(dict.fromkeys([*again, *chosen]))[:2]
    if not chosen or chosen[0].kind != "earns":
        return tuple(chosen)

    def when(earning: Advantage) -> int:
        return run.earned.index(earning.bonuses[0])

    # A bonus deep in a chain tells nobody what to do, so the one that sets the chain off is named with it.
    openers = [each for each in found if each[:2] == ("earns", "chain") and when(each) < when(chosen[0])]
    chosen = [*openers, *chosen][:2]
    return tuple(sorted(chosen, key=when) if chosen[-1].kind == "earns" else chosen)


def _on_sheet(found: list[Advantage], worth: dict[Part, float]) -> list[Advantage]:
    """Put the sheet's advantages in order, with one for each area that matters."""
    least = max(0, *(_SECOND * worth[area] for area in AREAS))
    by_area = [
        min(own, key=lambda each: each.kind in _VAGUE)
        for area in sorted(AREAS, key=lambda area: -worth[area])
        if worth[area] > least and (own := [each for each in found if each.part == area])
    ]
    chain = [each for each in found if each.part == "chain"]
    spoilt = [each for each in by_area if each.kind in _SPOILT]
    clear = [each for each in by_area if each.kind not in (*_SPOILT, *_VAGUE)]
    return [*spoilt, *chain[:1], *clear, *chain[1:]] or by_area


def _worth(run: Run, other: Run) -> dict[Part, float]:
    """Return the points that each part gains: the mean of giving it to the other run, and taking it away."""
    seen = [_mixed(one, two, part) for part in (None, *_PARTS) for one, two in ((run, other), (other, run))]
    own, others, *swapped = values(seen)
    return {
        part: (own - without + given - others) / 2
        for part, without, given in zip(_PARTS, swapped[::2], swapped[1::2], strict=True)
    }


def _mixed(run: Run, other: Run, part: Part | None) -> Position:
    """Return the position at a run's end, with one part taken from the other's."""
    fields = _SHEET_FIELDS.get(part, ()) if part else ()
    sheet = run.sheet._replace(**{field: getattr(other.sheet, field) for field in fields})
    game, seat = (other if part == "dice" else run).end, run.seat
    players = list(game.players)
    players[seat - 1] = players[seat - 1]._replace(sheet=sheet)
    return position(replace(game, players=tuple(players)), seat, done=game.dice.final)
