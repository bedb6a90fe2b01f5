"""The coach's strength, speed and honesty. Ends with status 1 if a target is missed."""

import argparse
import json
import sys
from collections.abc import Iterator, Sequence
from random import Random
from statistics import correlation, fmean, stdev

from tqdm import tqdm

from benchmarks.exact import Solver, TooLarge
from companion.coach import choose, net, review, strong_play
from companion.coach.features import turns_left
from companion.coach.playing import Played, Player, at_level, at_random, play_game
from companion.coach.reviewing import forecast
from companion.commands.options import whole_number
from companion.rules import Game, Move, Record, Setup, parse_record

SOLO = Setup(("Coach",))
TABLES = {
    "solo, bar-bonus 6": Setup(("A",), bar_bonus=6),
    "solo, blue-bonus white": Setup(("A",), blue_bonus="white"),
    "2 players": Setup(("A", "B")),
    "3 players": Setup(("A", "B", "C")),
    "4 players": Setup(("A", "B", "C", "D")),
    "4 players, both rules": Setup(("A", "B", "C", "D"), 6, "white"),
}
EXACT_STATES = 5000


def greedily(game: Game, seat: int, rng: Random) -> Move:
    """Play the move that adds the most points at once."""
    return max(game.legal_moves(seat), key=lambda move: (game.play(move).sheet(seat).total, rng.random()))


def play(setup: Setup, player: Player, games: int, seed: int) -> list[Played]:
    """Play games, and check that each one's text replays to the same end."""
    played = [play_game(setup, player, seed, n + 1) for n in tqdm(range(games), disable=None, leave=False)]
    for each in played:
        end = parse_record(str(each.record)).game()
        if not end.over or tuple(player.sheet.total for player in end.players) != each.totals:
            raise AssertionError(f"this record does not replay:\n{each.record}")
    return played


def spread(numbers: Sequence[float], sign: str = "") -> str:
    """Word a mean with its standard error."""
    return f"{fmean(numbers):{sign}6.1f} ± {stdev(numbers) / len(numbers) ** 0.5:.1f}"


def milliseconds(played: list[Played]) -> list[float]:
    return sorted(1000 * seconds for each in played for seconds in each.seconds)


def show_strength(name: str, played: list[Played]) -> None:
    totals, times = [each.totals[0] for each in played], milliseconds(played)
    print(
        f"  {name:<7}{len(played):>5} games {spread(totals)}  sd {stdev(totals):4.1f}  ms a move: mean "
        f"{fmean(times):.2f}, 99% under {times[len(times) * 99 // 100]:.1f}, worst {times[-1]:.0f}"
    )


def round_starts(record: Record) -> Iterator[Game]:
    number = 0
    for game in record.states():
        if game.round > number:
            number = game.round
            yield game


def forecast_errors(played: list[Played]) -> list[float]:
    """Print and return each round's mean forecast minus the mean outcome."""
    starts = [[(forecast(g, 1), each.totals[0]) for g in round_starts(each.record)] for each in played]
    means = []
    for number, pairs in enumerate(zip(*starts, strict=True), 1):
        errors = [expected - total for expected, total in sorted(pairs, key=lambda pair: pair[0])]
        third = len(errors) // 3
        ends = f"; lowest third {fmean(errors[:third]):+.1f}, highest {fmean(errors[-third:]):+.1f}"
        print(f"  round {number}: {spread(errors, '+')}{ends if number > 1 else ''}")
        means.append(fmean(errors))
    return means


def last_turn_loss(record: Record, seat: int) -> float | None:
    """Return the coach's loss from the earliest position of the last turn that can be solved, if any can."""
    exact = Solver(seat, EXACT_STATES)
    earliest = None
    for game in reversed([g for g in record.states() if not turns_left(g) and seat in g.to_move]):
        try:
            exact.value(game)
        except TooLarge:
            break
        if len(game.legal_moves(seat)) > 1:
            earliest = game
    if earliest is None:
        return None
    coach = Solver(seat, 10 * EXACT_STATES, lambda game, seat: [choose(game, seat, "hard", Random(0))])
    return exact.value(earliest) - coach.value(earliest)


def show_losses(name: str, played: list[Played], seat: int) -> float:
    found = (last_turn_loss(each.record, seat) for each in tqdm(played, disable=None, leave=False))
    losses = [loss for loss in found if loss is not None]
    print(f"  {name:<34}{len(losses):>4} positions: mean {fmean(losses):.2f}, worst {max(losses):.1f}")
    return fmean(losses)


def show_tables(seats: int, seed: int) -> dict[str, list[Played]]:
    tables = {}
    for name, setup in TABLES.items():
        tables[name] = played = play(setup, at_level("hard"), max(2, seats // len(setup.players)), seed)
        expected = fmean(forecast(Game.start(setup), seat) for seat in setup.seats)
        totals = spread([fmean(each.totals) for each in played])
        times = fmean(milliseconds(played))
        print(f"  {name:<23}{len(played):>4} games {totals}  forecast {expected:.0f}  {times:.1f} ms a move")
    return tables


def show_areas(played: list[Played]) -> None:
    sheets = [player.sheet for each in played for player in each.record.game().players]
    columns = zip(*((*sheet.scores, sheet.total - sum(sheet.scores)) for sheet in sheets), strict=True)
    print(f"  {len(played[0].totals)}: {tuple(round(fmean(column)) for column in columns)}")


def show_reviews(name: str, played: list[Played]) -> None:
    reviews = [review(each.record, 1) for each in played]
    luck, accuracy = [each.luck for each in reviews], [each.accuracy for each in reviews]
    together = f"{correlation(luck, accuracy):+.2f}" if len(set(accuracy)) > 1 else "none"
    print(f"  {name:<16}{len(luck):>4} games {spread(luck, '+')}  {spread(accuracy)}  {together}")


def write_strong_play(played: list[Played]) -> None:
    found = strong_play.tally([each.record for each in played])
    rounds = ",\n".join(json.dumps(counts, sort_keys=True) for counts in found.rounds)
    strong_play.FILE.write_text(f'{{"games": {found.games}, "rounds": [\n{rounds}\n]}}\n', encoding="utf-8")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--games", type=whole_number(20, 10**6), default=1000, help="of the full-strength coach"
    )
    parser.add_argument("--seed", type=int, default=2026)
    parser.add_argument("--strong-play", action="store_true", help="renew the page on strong play")
    arguments = parser.parse_args()
    games, seed = arguments.games, arguments.seed
    net.shipped()  # loading is not part of a move
    print("Solo, default rules (mean ± standard error; every record is replayed)")
    players = {
        "random": at_random,
        "greedy": greedily,
        "easy": at_level("easy"),
        "medium": at_level("medium"),
    }
    solo = {name: play(SOLO, player, games // 5, seed) for name, player in players.items()}
    solo["hard"] = hard = play(SOLO, at_level("hard"), games, seed)
    for name, played in solo.items():
        show_strength(name, played)
    if arguments.strong_play:
        write_strong_play(hard)
    print("Forecast at each round's start, minus the outcome")
    errors = forecast_errors(hard)
    print("Hard in every seat")
    tables = show_tables(games // 30, seed)
    print("Mean points in the five areas and for foxes, by the number of players")
    for played in (hard, *(tables[f"{count} players"] for count in (2, 3, 4))):
        show_areas(played)
    print(f"Points lost against the exact answer, in last turns of up to {EXACT_STATES:,} states")
    losses = [
        show_losses("solo, the coach's sheets", hard[: games // 20], 1),
        show_losses("solo, medium's sheets", solo["medium"][: games // 20], 1),
        show_losses("2 players, active, throws to come", tables["2 players"], 2),
    ]
    print("In reviews: luck, which should be 0 with fair dice; accuracy; and their correlation")
    reviewed = {name: solo[name][: max(2, games // 50)] for name in ("greedy", "easy", "medium")}
    reviewed["easy, 3 players"] = play(TABLES["3 players"], at_level("easy"), max(2, games // 50), seed)
    for name, played in reviewed.items():
        show_reviews(name, played)
    targets = {
        "a mean of at least 370": fmean(each.totals[0] for each in hard) >= 370,
        "at most 20 ms a move": fmean(milliseconds(hard)) <= 20,
        f"at most 2 MB of weights ({net.WEIGHTS.stat().st_size:,} bytes)": net.WEIGHTS.stat().st_size <= 2e6,
        "forecasts within 10 points": max(map(abs, errors)) <= 10,
        "under 1 point lost in last turns": max(losses) < 1,
    }
    for target, met in targets.items():
        print(f"{'met' if met else 'MISSED':<7}{target}")
    return 0 if all(targets.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
