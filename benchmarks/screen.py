"""Taps a game, and the time from a tap to its finished frame, over whole games.

The player lifts each chosen die out of the tray. With no window, the taps are also counted for typed solo
games, and for three players on each kind of screen.
"""

import argparse
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from contextlib import closing
from functools import partial
from itertools import count
from math import inf
from pathlib import Path
from random import Random
from typing import Any

from companion import metadata
from companion.app import App
from companion.coach import LEVELS, choose
from companion.coach.chance import fair_throw
from companion.commands.options import screen_size
from companion.demo.gallery.stage import Stage
from companion.demo.taps import keys_for, keys_for_typing
from companion.rules import Game, Move, Setup
from companion.rules.outlook import situation
from companion.table.changes.play import Play
from companion.table.role import Role
from companion.ui.kivy.start import open_window
from companion.ui.viewer import Viewer
from companion.wiring.viewer import new_viewer

_NAMES = ("Ann", "Ben", "Cy", "Di")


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


def typed_game(stage: Stage, level: str, rng: Random) -> tuple[int, int]:
    """Play a game with typed dice, and return its taps, and how many of those were keys."""
    stage.put(metadata.new_record(Setup(("Solo",))))
    view, taps = stage.viewer.game, []

    def tap(keys: Iterable[str]) -> None:
        for key in keys:
            taps.append(key)
            stage.tap(key)

    while not view.game.over:
        if view.game.awaited:
            tap(key for key in keys_for_typing(fair_throw(view.game, rng)) if key != "confirm")
            move = choose(view.foreseen or view.game, 1, level, rng)
            tap([f"die:{move.die}" if move.die else "confirm"])
            if move not in view.game.legal_moves():  # it was forced, and has played itself
                continue
        else:
            move = choose(view.game, 1, level, rng)
        tap(keys_for(stage.viewer, move))
    return len(taps), sum(key.startswith("key:") for key in taps)


def count_typed(games: int) -> None:
    with tempfile.TemporaryDirectory() as data, closing(Stage(Path(data))) as stage:
        for level in LEVELS:
            rng = Random(1)
            taps, keys = zip(*(typed_game(stage, level, rng) for _ in range(games)), strict=True)
            mean, typing = statistics.mean(taps), statistics.mean(keys)
            print(f"{level} play with typed dice: {mean:.1f} taps a game, {typing:.1f} of them keys")


_decisions: dict[Hashable, Move] = {}


def _decided(game: Game, seat: int) -> Move:
    """Return the same move on every screen, in whichever order the passive players go."""
    if (key := (seat, situation(game, seat))) not in _decisions:
        _decisions[key] = choose(game, seat, "medium", Random(len(_decisions)))
    return _decisions[key]


def game_of_three(stage: Stage, screens: dict[int, Viewer], seed: int) -> Counter[str]:
    """Play a game whose throws need no tap, and count its taps: "active", "passive" and "ending"."""
    stage.put(metadata.new_record(Setup(_NAMES[:3])))
    table, dice, taps = stage.app.table, Random(seed), Counter[str]()
    while not (game := table.playing.game).over:
        if game.awaited:
            stage.submit(Play(fair_throw(game, dice)))
            continue
        view = screens[1].game
        seats = sorted(game.to_move, key=lambda seat: seat != (view.next_seat or view.seat))
        moves = (_decided(game, seat) for seat in seats)
        move = next((move for move in moves if move.kind != "done"), Move(seats[0], "done"))
        stage.viewer, keys = screens[move.seat], keys_for(screens[move.seat], move)
        if move.kind == "done" and len(stage.viewer.game.ending) > 1:
            keys = iter(["end-turn"])
        part = "ending" if move.kind == "done" else "active" if move.seat == game.active else "passive"
        is_passive_pick = part == "passive" and move.kind == "pick" and not move.joker
        taps["picks"] += is_passive_pick
        for key in keys:
            stage.tap(key)
            taps.update([part, *["picking"] * is_passive_pick])
    return taps


def count_three(games: int) -> None:
    with tempfile.TemporaryDirectory() as data, closing(Stage(Path(data))) as stage:

        def screen(pixels: tuple[int, int], *seats: int) -> Viewer:
            viewer = new_viewer(stage.app, Role(frozenset(seats) or None), count().__next__)
            viewer.resize(*pixels)
            return viewer

        tables = {
            'one 7" screen': dict.fromkeys((1, 2, 3), screen((800, 480))),
            "one large screen": dict.fromkeys((1, 2, 3), screen((1366, 768))),
            "a phone each": {seat: screen((390, 664), seat) for seat in (1, 2, 3)},
        }
        for name, screens in tables.items():
            taps = sum((game_of_three(stage, screens, seed) for seed in range(games)), Counter[str]())
            parts = ", ".join(f"{taps[part] / games:.1f} {part}" for part in ("active", "passive", "ending"))
            print(
                f"three on {name}, taps a game: {parts}; {taps['picking'] / taps['picks']:.2f} a passive pick"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10, help="for each strength of play")
    parser.add_argument("--players", type=int, choices=range(1, 5), default=1, help="of the timed games")
    parser.add_argument("--size", type=screen_size, default=(800, 480), metavar="WxH", help="of the window")
    arguments = parser.parse_args()
    games = arguments.games
    own: list[float] = []
    drawing: list[float] = []
    commits: list[float] = []
    with tempfile.TemporaryDirectory() as data, closing(App(Path(data), seed=1, strict=True)) as app:
        screen = open_window(app.settings.current, arguments.size, hidden=True)
        from companion.demo.autoplay import Autoplay

        player = Autoplay(app, screen, seed=1)
        hand, animations = player.hand, screen.viewer.animations
        animations.clock = time.monotonic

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

        def wait_two_seconds() -> None:
            for _ in range(120):
                screen.step(1 / 60)

        hand.tap = tap  # type: ignore[method-assign]
        app.store.save = timed(app.store.save, commits, time.perf_counter)  # type: ignore[method-assign]
        wait_two_seconds()  # nobody taps sooner
        for level in LEVELS:
            player.choose = partial(_choose, level, Random(1))
            taps, totals = [], []
            for _ in range(games):
                player.start(list(_NAMES[: arguments.players]))
                wait_two_seconds()  # for the first throw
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
        while animations.due < inf:
            screen.step(1 / 60)
        frames = screen.frames
        player.wait(0.5)
        wait_two_seconds()
        print(f"frames drawn in two idle seconds: {screen.frames - frames}")
    if arguments.players == 1:
        count_typed(games)
        count_three(games)


def _choose(level: str, rng: Random, game: Game, seat: int) -> Move:
    return choose(game, seat, level, rng)


if __name__ == "__main__":
    main()
