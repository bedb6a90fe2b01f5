"""Whether a review's mistakes and costs are true. Ends with status 1 if a target is missed.

The hard computer plays on from the move made and from the coach's, up to the next throw. From there the twin
that trained the net plays both to the game's end many times, on the same dice. Those are not a review's dice.
It needs a C compiler.
"""

import argparse
import sys
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from random import Random
from statistics import fmean
from time import process_time
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from companion.coach import choose, net, review
from companion.coach.playing import at_level, play_game
from companion.coach.search import Search
from companion.commands.options import whole_number
from companion.rules import Game, Move, Record, Setup
from companion.storage.record_files import load_record
from training.coach.mirror import Mirror
from training.coach.twin import Twin

SHARED = Path(__file__).parents[2] / "shared" / "games"
LARGE = 25  # points
BATCH, MOST, ERROR = 30, 300, 2.5  # play-outs go on in batches until their standard error is this small


class Cost(NamedTuple):
    """What a move loses against the coach's: as a review tells it, if it does, and when played out."""

    source: str
    rounds_left: int
    told: float | None
    real: float
    error: float

    def is_near(self, errors: int) -> bool:
        """Tell whether the told cost is within 5 points or a fifth, beyond some standard errors."""
        return abs((self.told or 0) - self.real) <= max(5, self.real / 5) + errors * self.error


def played_out(
    mirror: Mirror, game: Game, moves: Sequence[Move], seed: int, least: float
) -> tuple[float, float]:
    """Return how far the first move is ahead, with the error. Stop once it is plainly below `least`."""
    better, made = mirrors = mirror.copy(), mirror.copy()
    for each, move in zip(mirrors, moves, strict=True):
        each.follow(game, move)
        state = game.play(move)
        while move.seat in state.to_move:  # the twin searches less, and might take another way to the throw
            following = choose(state, move.seat, "hard", Random(0))
            each.follow(state, following)
            state = state.play(following)
    gaps = np.zeros(0)
    for dice in count(seed * MOST):
        gaps = np.append(gaps, better.roll_out(BATCH, dice) - made.roll_out(BATCH, dice))
        mean, error = float(gaps.mean()), float(gaps.std(ddof=1)) / len(gaps) ** 0.5
        if error < ERROR or len(gaps) >= MOST or mean + 2 * error < least:
            break
    return mean, error


def costs(twin: Twin, source: str, record: Record, seat: int, seconds: list[float]) -> Iterator[Cost]:
    """Yield the cost of each of a seat's moves that is not the coach's, and note the review's time."""
    began, mistakes = process_time(), {each.event: each for each in review(record, seat).mistakes}
    seconds.append(process_time() - began)
    mirror = Mirror(twin, record.setup, seat)
    for index, (game, event) in enumerate(zip(record.states(), record.events, strict=False)):
        if isinstance(event, Move) and event.seat == seat:
            named = mistakes.get(index)
            better = named.better if named else Search(game, seat).lines()[0].moves[0]
            if better != event:
                seed = 1000 * len(seconds) + index
                real = played_out(mirror, game, (better, event), seed, -np.inf if named else LARGE)
                yield Cost(source, game.setup.rounds - game.round, named.lost if named else None, *real)
        mirror.follow(game, event)


def sheets(games: int, seed: int, folder: Path) -> Iterator[tuple[str, Record, int]]:
    """Yield an easy game, a medium one and one seat of a stored one in turn. Those go by their numbers."""
    paths = sorted(folder.glob("*.txt"), key=lambda path: (path.stem[-2:], path.stem))
    if not paths:
        print(f"There are no games in {folder}, so only the computer's are measured.")
    for number in range(games):
        for level in ("easy", "medium"):
            yield (
                level,
                play_game(Setup(("A",)), at_level(level), seed, 2 * number + (level == "easy")).record,
                1,
            )
        for record in map(load_record, paths[number : number + 1]):
            yield "stored", record, number // 4 % len(record.setup.players) + 1


def show(name: str, found: Sequence[Cost]) -> tuple[float, float, float]:
    """Print and return the shares of false mistakes, of true costs, and of large losses that are named."""
    named, large = [each for each in found if each.told], [each for each in found if each.real > LARGE]
    if not (named and large):
        return 0, 1, 1
    false, caught = sum(each.real <= 0 for each in named), sum(bool(each.told) for each in large)
    near, nearer = (fmean(each.is_near(errors) for each in named) for errors in (2, 1))
    misses = [(each.told or 0) - each.real for each in named]
    error = max(0, fmean(miss**2 for miss in misses) - fmean(each.error**2 for each in named)) ** 0.5
    print(
        f"{name:<15}{len(named):>6}{false:>6} {false / len(named):5.1%}{near:>8.0%}{nearer:>8.0%}"
        f"{fmean(misses):>+7.1f}{error:>6.1f}{caught:>7} of {len(large):<4}{caught / len(large):4.0%}"
    )
    return false / len(named), near, caught / len(large)


def report(found: Sequence[Cost]) -> bool:
    print(f"{'named':>21}    are none  near, 2  1 error   bias   rms   over {LARGE}, and named")
    for source in dict.fromkeys(each.source for each in found):
        show(source, [each for each in found if each.source == source])
    show("earlier rounds", [each for each in found if each.rounds_left > 1])
    show("last but one", [each for each in found if each.rounds_left == 1])
    last_false, last_near, _caught = show("last round", [each for each in found if not each.rounds_left])
    false, near, caught = show("all", found)
    targets = {
        "at most 2% of the mistakes are none, in the last round": last_false <= 0.02,
        "and over all rounds": false <= 0.02,
        "90% of the costs are near, in the last round": last_near >= 0.9,
        "and over all the rounds": near >= 0.9,
        f"90% of the losses over {LARGE} are named": caught >= 0.9,
    }
    for target, met in targets.items():
        print(f"{'met' if met else 'MISSED':<7}{target}")
    return all(targets.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=whole_number(1, 300), default=16, help="of each kind")
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--records", type=Path, default=SHARED, metavar="DIR", help="the stored games")
    arguments = parser.parse_args()
    twin, seconds = Twin(), list[float]()
    twin.load(net.WEIGHTS)
    chosen = list(sheets(arguments.games, arguments.seed, arguments.records))
    found = [cost for each in tqdm(chosen, disable=None, leave=False) for cost in costs(twin, *each, seconds)]
    print(f"{len(seconds)} reviews took {fmean(seconds):.1f} s on average, and {max(seconds):.1f} s at most")
    return 0 if report(found) else 1


if __name__ == "__main__":
    sys.exit(main())
