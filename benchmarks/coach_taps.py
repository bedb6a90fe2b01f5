"""What a review costs the players who go on tapping meanwhile, and what its reasons cost a hint."""

import tempfile
import time
from contextlib import closing
from itertools import cycle
from pathlib import Path
from statistics import median, quantiles

from benchmarks.coach import SOLO
from companion.coach import hints, search
from companion.coach.explaining import reasons
from companion.coach.playing import at_level, play_game
from companion.demo.gallery.stage import Stage
from companion.rules import DICE, Record

ROUNDS, TAPS = 20, 20
PAUSE = 0.01  # seconds between taps


def tap_times(stage: Stage) -> list[float]:
    """Choose one die after another, and return the milliseconds from each tap to its finished scene."""
    times, viewer = [], stage.viewer
    for _tap, die in zip(range(TAPS), cycle(DICE)):
        time.sleep(PAUSE)
        began = time.perf_counter()
        viewer.tap(f"die:{die}", viewer.stamp)
        viewer.scene()
        times.append(1000 * (time.perf_counter() - began))
    return times


def show_taps(record: Record) -> None:
    alone, beside = [], []
    with tempfile.TemporaryDirectory() as data, closing(Stage(Path(data))) as stage:
        stage.game(1, lambda game: game.round == 4 and len(game.dice.hand) == 6 and game.dice.thrown)
        tap_times(stage)  # fills the caches
        for _round in range(ROUNDS):  # in turns, so that other load on the machine meets both alike
            alone += tap_times(stage)
            task = stage.app.reviews.review(record, 1, lambda review: None)
            beside += tap_times(stage)
            task.cancel()
            stage.app.loop.settle()
    for name, times in (("alone", alone), ("during a review", beside)):
        late = quantiles(times, n=20)[-1]
        print(f"A tap {name}: median {median(times):.1f} ms, 95th percentile {late:.1f} ms")


def show_hints(record: Record) -> None:
    whole = explaining = 0.0
    for game in (game for game in record.states() if game.to_move):
        search.forget()
        began = time.process_time()
        found = hints(game, 1)
        whole += time.process_time() - began
        began = time.process_time()
        for hint in found:
            if hint.comparison:
                reasons(hint.comparison.run, hint.comparison.other)
            if hint.comparison and hint is not found[0]:
                reasons(hint.comparison.other, hint.comparison.run)
        explaining += time.process_time() - began
    print(f"The reasons take {explaining / whole:.0%} of a hint's time")


def main() -> None:
    record = play_game(SOLO, at_level("medium"), 1, 1).record
    show_taps(record)
    show_hints(record)


if __name__ == "__main__":
    main()
