"""How many random solo games the engine plays in a second of one core."""

import statistics
import time
from random import Random

from companion.coach.chance import random_game
from companion.rules import Setup

GAMES = 1000


def main() -> None:
    rng = Random(1)
    start = time.process_time()
    records = [random_game(Setup(("Solo",)), rng) for _ in range(GAMES)]
    seconds = time.process_time() - start
    mean = statistics.mean(record.game().sheet(1).total for record in records)
    print(f"{GAMES / seconds:.0f} random solo games a second (target: 100), with a mean score of {mean:.1f}")


if __name__ == "__main__":
    main()
