"""Taps a game, and the time from a tap to its finished frame, over whole solo games with the camera."""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from companion.app import App
from companion.coach import LEVELS, choose
from companion.rules import Game, Move
from companion.ui.kivy.start import open_window


def timed(job: Callable[..., Any], into: list[float], clock: Callable[[], float]) -> Callable[..., Any]:
    def run(*arguments: Any) -> Any:
        start = clock()
        result = job(*arguments)
        into.append(1000 * (clock() - start))
        return result

    return run


def spread(times: list[float]) -> str:
    late = statistics.quantiles(times, n=20)[-1]
    return f"median {statistics.median(times):.1f} ms, 95th percentile {late:.1f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10, help="for each strength of play")
    games = parser.parse_args().games
    own: list[float] = []
    drawing: list[float] = []
    commits: list[float] = []
    with tempfile.TemporaryDirectory() as data, closing(App(Path(data), seed=1, strict=True)) as app:
        screen = open_window(app.settings.current, hidden=True)
        from companion.demo.autoplay import Autoplay

        player = Autoplay(app, screen, seed=1)
        hand = player.hand

        def touch_and_lift(point: tuple[float, float]) -> None:
            hand.down(*point)
            screen.refresh()
            hand.up()
            app.loop.settle()
            screen.refresh()

        def tap(key: str) -> None:
            # The screen's thread alone is counted: not the commit, and not the software that plays the GPU.
            timed(touch_and_lift, own, time.thread_time)(hand.middle(key))
            timed(screen.step, drawing, time.perf_counter)()

        hand.tap = tap  # type: ignore[method-assign]
        app.store.save = timed(app.store.save, commits, time.perf_counter)  # type: ignore[method-assign]
        for level in LEVELS:
            player.choose = partial(_choose, level, Random(1))
            taps, totals = [], []
            for _ in range(games):
                player.start(["Solo"])
                before = hand.taps
                totals.append(player.play().sheet(1).total)
                taps.append(hand.taps - before)
            points = statistics.mean(totals)
            print(f"{level} play ({points:.0f} points): {statistics.mean(taps):.1f} taps a game")
        print(f"{player.presses} throws: {player.asked} asked about, {player.misread} misread")
        print(f"touch and release to the finished frame, our own work: {spread(own)} ({len(own)} taps)")
        print(f"drawing that frame with Mesa's software renderer: {spread(drawing)}")
        print(f"the commit, on its own thread: {spread(commits)}")
        screen.step()
        frames = screen.frames
        player.wait(0.5)
        for _ in range(120):
            screen.step(1 / 60)
        print(f"frames drawn in two idle seconds: {screen.frames - frames}")


def _choose(level: str, rng: Random, game: Game, seat: int) -> Move:
    return choose(game, seat, level, rng)


if __name__ == "__main__":
    main()
