"""What the stored games say: each player's results, the best solo games, and whether the dice are fair."""

import heapq
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from companion.rules import Die, Record
from companion.storage.summary import Summary
from companion.text.i18n import _, ngettext

RECENT = 20  # games in a trend
TREND_GAMES = 6  # with fewer, a slope says nothing
LEAST_THROWS = 30  # five expected of each number, which the chi-square test needs
FALSE_ALARM = 0.05  # for all the dice together
# The non-centrality at which chi-square (5 degrees of freedom) is significant at 0.05 / 6 four times in five.
_DETECTABLE = 18.4

Verdict = Literal["few", "fair", "suspect"]


class Result(NamedTuple):
    """One seat's part in a finished game."""

    total: int
    hints: bool
    won: bool
    name: str
    game: Summary


class Results(NamedTuple):
    """A player's solo or group games. `recent` is oldest first; nobody wins a solo game."""

    games: int
    wins: int
    hinted: int
    mean: float
    best: Result
    best_unaided: Result | None
    recent: tuple[Result, ...]

    @property
    def trend(self) -> float | None:
        """Points gained per game over the recent ones, by least squares; None with too few games."""
        if len(self.recent) < TREND_GAMES:
            return None
        steps = [index - (len(self.recent) - 1) / 2 for index in range(len(self.recent))]
        rise = sum(step * result.total for step, result in zip(steps, self.recent, strict=True))
        return rise / sum(step**2 for step in steps)


class PlayerStats(NamedTuple):
    """A person's results. Solo and group games are apart, since their totals can't be compared."""

    name: str
    solo: Results | None
    group: Results | None


class Fairness(NamedTuple):
    """One real die.

    `p` is how often a fair die looks at least this uneven. `detectable` is how far one number's share must
    lie above a sixth for this many throws to show it four times in five: 0.5 is half as often again.
    """

    die: Die
    counts: tuple[int, ...]
    throws: int
    chi_square: float
    p: float
    verdict: Verdict
    detectable: float


def player_stats(games: Iterable[Summary]) -> list[PlayerStats]:
    """Return each person's results in games given latest first. The latest player comes first."""
    people: dict[str, tuple[list[Result], list[Result]]] = {}
    for result in _results(games):
        people.setdefault(result.name, ([], []))[len(result.game.players) > 1].append(result)
    return [PlayerStats(name, _summed(solo), _summed(group)) for name, (solo, group) in people.items()]


def best_solo_games(games: Sequence[Summary], count: int = 10) -> list[Result]:
    """Return people's highest solo totals in games given latest first. Of equals, the earlier leads."""
    solo = _results(game for game in reversed(games) if len(game.players) == 1)
    return heapq.nlargest(count, solo, key=_total)


def totals_by_round(record: Record) -> tuple[tuple[int, ...], ...]:
    """Return, for each seat, its total after each round that has ended."""
    ends, playing = [], 1
    for game in record.states():
        if game.round > playing or game.over:
            ends.append(game)
            playing = game.round
    return tuple(tuple(game.sheet(seat).total for game in ends) for seat in record.setup.seats)


def dice_fairness(face_counts: Mapping[Die, Sequence[int]]) -> list[Fairness]:
    """Test each die. Each gets a sixth of the allowed false alarms, or one fair set in four would fail."""
    return [_fairness(die, tuple(counts)) for die, counts in face_counts.items()]


def verdict_text(die: Fairness) -> str:
    """Say what a die's throws show."""
    if die.verdict == "few":
        missing = LEAST_THROWS - die.throws
        text = ngettext(
            "Too early to tell: {count} more throw.", "Too early to tell: {count} more throws.", missing
        )
        return text.format(count=missing)
    if die.verdict == "fair":
        return _("No sign of bias.")
    number = max(range(6), key=lambda face: abs(6 * die.counts[face] - die.throws))
    if 6 * die.counts[number] > die.throws:
        return _("Suspect: {number} comes up too often.").format(number=number + 1)
    return _("Suspect: {number} comes up too seldom.").format(number=number + 1)


def sample_text(dice: Sequence[Fairness]) -> str:
    """Say what so many throws can show, going by the least thrown die."""
    least = min(dice, key=lambda die: die.throws)
    if least.verdict == "few":
        text = _("A die needs {count} real throws before anything can be said. Virtual throws don't count.")
        return text.format(count=LEAST_THROWS)
    return _(
        "{count} throws reliably show only a number that comes up {percent}% too often; a smaller bias can"
        " hide. One fair set of dice in 20 has a suspect by chance. Virtual throws don't count."
    ).format(count=least.throws, percent=round(100 * least.detectable))


def _results(games: Iterable[Summary]) -> Iterable[Result]:
    return (
        Result(total, seat in game.hints, len(game.players) > 1 and seat in game.winners, name, game)
        for game in games
        if game.over
        for seat, (name, total) in enumerate(zip(game.players, game.totals, strict=True), 1)
        if seat not in game.computer
    )


def _total(result: Result) -> int:
    return result.total


def _summed(latest_first: list[Result]) -> Results | None:
    if not latest_first:
        return None
    results = latest_first[::-1]
    unaided = [result for result in results if not result.hints]
    return Results(
        games=len(results),
        wins=sum(result.won for result in results),
        hinted=len(results) - len(unaided),
        mean=sum(map(_total, results)) / len(results),
        best=max(results, key=_total),
        best_unaided=max(unaided, key=_total, default=None),
        recent=tuple(results[-RECENT:]),
    )


def _fairness(die: Die, counts: tuple[int, ...]) -> Fairness:
    throws = sum(counts)
    if not throws:
        return Fairness(die, counts, 0, 0.0, 1.0, "few", math.inf)
    chi_square = sum((count - throws / 6) ** 2 for count in counts) / (throws / 6)
    p = _chi_square_tail(chi_square)
    verdict: Verdict = "few" if throws < LEAST_THROWS else "suspect" if p < FALSE_ALARM / 6 else "fair"
    # One share of (1 + d) / 6, with the other five alike, has the non-centrality throws * d² / 5.
    return Fairness(die, counts, throws, chi_square, p, verdict, math.sqrt(5 * _DETECTABLE / throws))


def _chi_square_tail(x: float) -> float:
    """For five degrees of freedom it has a closed form."""
    return math.erfc(math.sqrt(x / 2)) + math.sqrt(2 * x / math.pi) * math.exp(-x / 2) * (1 + x / 3)
