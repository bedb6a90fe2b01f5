"""Throws in real and rendered clips, through the game's live path: `python -m benchmarks.live_clips`."""

import argparse
import json
import os
import pickle
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # one core, and numpy reads this as it loads

import cv2
import numpy as np
from tqdm import trange

from training.reader.clips import Clip, Evening
from training.reader.webcam import RATE, decoded
from vision.calibration import CalibrationError, calibrate
from vision.live.throws import ThrowFinder
from vision.profile import Profile
from vision.reader import Reader, warm_up
from vision.reading import COLOURS, Reading
from vision.video import video_frames
from vision.watcher import Watcher

SHARED = Path(__file__).resolve().parents[2] / "shared"
SET_UPS = 4
DICE_PER_THROW = (6, 4, 2, 6, 5, 3, 6, 1, 6, 3)  # one table's throws, much as in a game
_LABEL_ERROR = 2  # frames by which the footage's labels may be off


def footage(folder: Path, verbose: bool) -> None:
    """Print, for each kind of camera, what `read` makes of the clips without a profile."""
    rows: dict[str, Counter[str]] = {}
    for clip in json.loads((folder / "clips.json").read_text()):
        throws, lines = ThrowFinder(Reader()), []
        for frame in video_frames(folder / clip["file"]):
            if (sight := throws.feed(frame.picture, frame.at)) and sight.reading:
                lines.append((frame.number, sight.reading))
                if verbose:
                    print(f"  {clip['file']}, frame {frame.number}: {_describe(sight.reading)}")
        rows.setdefault(clip["camera"], Counter()).update(_score(clip["throws"], lines))
    for camera, row in rows.items():
        print(
            f"footage, {camera}: {row['shown']} of {row['throws']} throws shown, {row['once']} once, "
            f"{row['sure']} sure; sure and wrong {row['wrong']}; lines for no throw {row['stray']}"
        )


def _score(throws: list[Any], lines: list[tuple[int, Reading]]) -> Counter[str]:
    """A doubted line that a sure one follows counts as once. A sure line outside every rest is wrong."""
    score, strays = Counter(throws=len(throws)), dict(lines)
    for throw in throws:
        rest = range(throw["first_still_frame"] - _LABEL_ERROR, throw["last_still_frame"] + _LABEL_ERROR + 1)
        own = [strays.pop(frame) for frame in rest if frame in strays]
        truth = sorted(die["value"] for die in throw["dice"])
        right = [reading for reading in own if sorted(die.value for die in reading.dice) == truth]
        score.update(
            shown=bool(right),
            once=bool(right) and (len(own) == 1 or [reading.sure for reading in own] == [False, True]),
            sure=any(reading.sure for reading in right),
            wrong=sum(reading.sure and reading not in right for reading in own),
        )
    score.update(stray=len(strays), wrong=sum(reading.sure for reading in strays.values()))
    return score


@dataclass
class Player:
    """Presses the button as soon as the game would take a throw, and notes what goes wrong."""

    counts: Counter[str] = field(default_factory=Counter)
    delays: list[float] = field(default_factory=list)
    _frame: int = 0

    def play(self, watcher: Watcher, clip: Clip) -> list[str]:
        """Watch one throw, and return its faults."""
        watcher.expect(list(clip.dice))
        faults, shown, taken, clock, rest = set(), None, False, 0.0, None
        for phase, jpeg in clip.frames:
            self._frame += 1
            at, picture, start = self._frame / RATE, decoded(jpeg), time.process_time()
            sight = watcher.feed(picture, at)
            clock = max(clock, at) + time.process_time() - start
            if phase == "resting" and rest is None:
                rest = at - 0.5 / RATE  # the dice stopped at some time since the last frame
            if shown and phase == "resting" and not sight.reading:
                faults.add("blinked")
            if not sight.reading or not sight.reading.dice:
                continue
            shown = sight if phase == "resting" else None
            if taken and not sight.unmoved:
                faults.add("counted again")
            elif sight.reading.sure and not sight.unmoved:
                if rest is None:
                    faults.add("sure while moving")
                if {die.colour: die.value for die in sight.reading.dice} != clip.dice:
                    faults.add("taken and wrong")
                self.delays.append(clock - (rest or at))
                watcher.taken()
                taken = True
            elif (
                not taken and phase == "resting" and clip.frames[-1][0] == "pushed" and at - (rest or at) > 1
            ):
                watcher.taken()  # the player has answered the question
                taken, faults = True, faults | {"asked"}
        if not taken:
            watcher.taken()
            faults.add("asked" if shown else "not shown")
        self.counts.update([*faults, "throws"])
        self.counts["taken once"] += not faults - {"blinked"}
        return [*faults, _describe(shown.reading)] if faults and shown and shown.reading else [*faults]

    def describe(self) -> str:
        counts, (*_, slow) = self.counts, statistics.quantiles(self.delays, n=20)
        faults = ("taken and wrong", "sure while moving", "counted again", "asked", "not shown", "blinked")
        return (
            f"own clips: taken, once, {counts['taken once']} of {counts['throws']}"
            f" = {counts['taken once'] / counts['throws']:.1%}; "
            + "; ".join(f"{fault} {counts[fault]}" for fault in faults)
            + f"\n    delay: median {1000 * statistics.median(self.delays):.0f} ms, 95% {1000 * slow:.0f} ms"
        )


def _describe(reading: Reading) -> str:
    numbers = " ".join(str(die.value) for die in reading.dice)
    return f"{numbers} ({', '.join(problem.kind.value for problem in reading.problems) or 'sure'})"


def _render(seed: int) -> tuple[list[tuple[bytes, bytes]], list[Clip]]:
    """A hand moves beside the tray in three throws of ten, and the tray is pushed after two."""
    evening, rng = Evening(seed), np.random.default_rng(seed)
    set_ups = [evening.set_up() for _ in range(SET_UPS)]
    return set_ups, [
        evening.throw([COLOURS[c] for c in rng.permutation(6)[:many]], beside=n % 3 == 1, pushed=n in (5, 7))
        for n, many in enumerate(DICE_PER_THROW)
    ]


def rendered(seed: int, keep: Path | None) -> tuple[Profile | None, list[Clip]]:
    """Return a table's profile and throws. A refused set-up is tried again with the dice laid anew."""
    file = keep and keep / f"evening-{seed}.pickle"
    set_ups, clips = pickle.loads(file.read_bytes()) if file and file.exists() else _render(seed)
    if file and not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(pickle.dumps((set_ups, clips)))
    for six, empty in set_ups:
        try:
            return calibrate(decoded(six), decoded(empty)), clips
        except CalibrationError as error:
            cause = error
    print(f"  table {seed} is left out: the set-up is refused {SET_UPS} times ({cause})")
    return None, clips


def _tables(first: int, keep: Path | None) -> Iterator[tuple[int, Profile, list[Clip]]]:
    for seed in count(first):
        profile, clips = rendered(seed, keep)
        if profile:
            yield seed, profile, clips


def own_clips(first: int, tables: int, keep: Path | None, verbose: bool) -> None:
    player, evenings = Player(), _tables(first, keep)
    for _ in trange(tables, leave=False, disable=None):
        seed, profile, clips = next(evenings)
        watcher = Watcher(Reader(profile))
        for n, clip in enumerate(clips):
            if (faults := player.play(watcher, clip)) and verbose:
                print(f"  table {seed}, throw {n}: {', '.join(faults)}", flush=True)
    print(player.describe())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=SHARED, help="the folder with footage/")
    parser.add_argument(
        "--tables", type=int, default=50, help="how many tables to render, of ten throws each"
    )
    parser.add_argument(
        "--first", type=int, default=9000, help="the first table's seed; tuning used those below 6000"
    )
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the renders here for the next run")
    parser.add_argument("--verbose", action="store_true", help="list the footage's lines, and each fault")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    warm_up()
    if (folder := arguments.shared / "footage").is_dir():
        footage(folder, arguments.verbose)
    else:
        print(f"skipped: {folder} is absent")
    if arguments.tables:
        own_clips(arguments.first, arguments.tables, arguments.keep, arguments.verbose)


if __name__ == "__main__":
    main()
