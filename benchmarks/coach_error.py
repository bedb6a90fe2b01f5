"""How far the coach errs when it compares two moves, which is what `MARGIN` must cover. Needs a C compiler.

Each move of a pair is played on to the game's end many times, by the twin that trained the net.
"""

import argparse
from collections.abc import Iterator
from itertools import count, islice
from random import Random
from statistics import fmean
from typing import NamedTuple

from tqdm import tqdm

from companion.coach import MARGIN, net
from companion.coach.playing import at_level, play_game
from companion.coach.search import Line, Search
from companion.commands.options import whole_number
from companion.rules import Game, Setup
from training.coach.mirror import Mirror
from training.coach.twin import Floats, Twin

SOLO = Setup(("Coach",))
WIDEST = 2 * MARGIN  # a larger difference is not in doubt


class Pair(NamedTuple):
    """What a worse move loses: by the coach, and when played out, with that figure's variance."""

    claimed: float
    real: float
    variance: float


def pairs(twin: Twin, games: int, rng: Random) -> Iterator[Pair]:
    """Yield comparisons from games of medium strength, whose sheets are more like people's."""
    for number in count():
        record = play_game(SOLO, at_level("medium"), 7, number).record
        mirror = Mirror(twin, SOLO, 1)
        for game, event in zip(record.states(), record.events, strict=False):
            if len(game.legal_moves(1)) > 1 and rng.random() < 0.1:
                search = Search(game, 1)
                best = search.lines()[0]
                other = search.line(rng.choice(search.candidates()[:5]).move)
                if other.end != best.end and 0 < best.expected - other.expected < WIDEST:
                    seed = rng.getrandbits(24)
                    better, worse = (played_out(mirror, game, line, games, seed) for line in (best, other))
                    gaps = better - worse
                    yield Pair(best.expected - other.expected, float(gaps.mean()), float(gaps.var()) / games)
            mirror.follow(game, event)


def played_out(mirror: Mirror, game: Game, line: Line, games: int, seed: int) -> Floats:
    mirror = mirror.copy()
    for move in line.moves:
        mirror.follow(game, move)
        game = game.play(move)
    return mirror.roll_out(games, seed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=whole_number(20, 10**6), default=250)
    parser.add_argument("--games", type=whole_number(10, 10**6), default=250, help="after each move")
    arguments = parser.parse_args()
    twin = Twin()
    twin.load(net.WEIGHTS)
    found = islice(pairs(twin, arguments.games, Random(1)), arguments.pairs)
    measured = list(tqdm(found, total=arguments.pairs, disable=None, leave=False))
    noise = fmean(pair.variance for pair in measured)
    error = max(fmean((pair.claimed - pair.real) ** 2 for pair in measured) - noise, 0) ** 0.5
    print(f"Error of a difference: {error:.1f} points (rms, less the play-outs' {noise**0.5:.1f})")
    print(f"The margin, {MARGIN:g}, is {MARGIN / max(error, 0.01):.1f} times that")
    for low, high in ((0, MARGIN / 2), (MARGIN / 2, MARGIN), (MARGIN, WIDEST)):
        if band := [pair for pair in measured if low < pair.claimed <= high]:
            claimed, real = fmean(pair.claimed for pair in band), fmean(pair.real for pair in band)
            print(
                f"  claimed {low:g}-{high:g}: {len(band)} pairs, mean {claimed:.1f}, played out {real:.1f}; "
                f"the other move came out ahead in {sum(pair.real < 0 for pair in band)}"
            )


if __name__ == "__main__":
    main()
