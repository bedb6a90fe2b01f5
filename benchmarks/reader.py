"""The reader's accuracy and speed beside the blob baseline: `python -m benchmarks.reader`."""

import argparse
import importlib.util
import json
import os
import pickle
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # one core, and numpy reads this as it loads

import cv2
from tqdm import trange

from training.reader.tables import GameTable
from vision.calibration import CalibrationError, calibrate
from vision.files.photo import load_photo
from vision.profile import Profile
from vision.reader import Reader, warm_up
from vision.reading import COLOURS, Picture, Reading

SHARED = Path(__file__).resolve().parents[2] / "shared"
TROUBLES = ("cocked", "stacked", "hand")
SET_UPS = 4
Baseline = Callable[[Picture], list[int]]


@dataclass(frozen=True)
class Case:
    """A picture with its truth. The dice that have a colour are awaited."""

    row: str
    name: str
    picture: Picture
    dice: Sequence[tuple[str | None, int]]
    reader: Reader
    trouble: str | None = None

    def read(self) -> Reading:
        return self.reader.read(self.picture, [colour for colour, _ in self.dice if colour] or None)

    def seen(self, reading: Reading) -> list[tuple[str | None, int]]:
        by_colour = any(colour for colour, _ in self.dice)
        return [(die.colour if by_colour else None, die.value) for die in reading.dice]


@dataclass
class Score:
    """The dice that one method got right, and its time.

    Dice right is the multiset intersection over the larger of the labelled and found counts.
    """

    right: int = 0
    dice: int = 0
    seconds: float = 0

    def add(self, truth: Sequence[object], seen: Sequence[object], seconds: float) -> bool:
        """Count one picture, and say whether all its dice were right."""
        common, most = (Counter(truth) & Counter(seen)).total(), max(len(truth), len(seen))
        self.right += common
        self.dice += most
        self.seconds += seconds
        return common == most

    def __str__(self) -> str:
        return f"{self.right}/{self.dice} = {self.right / self.dice:.2%}"


@dataclass
class Row:
    """One line of the report: the scores of one kind of picture."""

    ours: Score = field(default_factory=Score)
    baseline: Score = field(default_factory=Score)
    counts: Counter[str] = field(default_factory=Counter)

    def measure(self, case: Case, baseline: Baseline | None) -> str | None:
        """Score one picture, and say what went wrong, if anything did."""
        start = time.process_time()
        reading = case.read()
        dice_right = self.ours.add(case.dice, case.seen(reading), time.process_time() - start)
        right = dice_right and not case.trouble
        if baseline and not case.trouble:
            start = time.process_time()
            self.baseline.add([n for _, n in case.dice], baseline(case.picture), time.process_time() - start)
        kinds = [problem.kind.value for problem in reading.problems]
        self.counts.update(
            pictures=1, taken=reading.sure, wrong=reading.sure and not right, named=case.trouble in kinds
        )
        self.counts.update(cocked="cocked" in kinds, new_view=reading.new_view)
        if case.trouble in kinds or (right and reading.sure):
            return None
        return f"{case.name}: {'right' if right else 'wrong'}, {', '.join(kinds) or 'TAKEN'}"

    def describe(self, troubled: bool) -> str:
        pictures, taken, wrong, named = (int(self.counts[k]) for k in ("pictures", "taken", "wrong", "named"))
        if troubled:
            return f"taken {taken}/{pictures}; the trouble is named in {named}"
        text = f"dice right {self.ours}; taken {taken}/{pictures} = {taken / pictures:.1%}"
        text += f"; taken and wrong {wrong}; called cocked {self.counts['cocked']}"
        text += f"; {1000 * self.ours.seconds / pictures:.1f} ms"
        if self.baseline.dice:
            text += f"\n    baseline: {self.baseline}; {1000 * self.baseline.seconds / pictures:.1f} ms"
            text += f"; our time is {self.ours.seconds / self.baseline.seconds:.2f}× that"
        return text


def photos(folder: Path) -> Iterator[Case]:
    for label in json.loads((folder / "labels.json").read_text()):
        dice = [(None, die["value"]) for die in label["dice"]]
        row = f"photos, {label['view']} view"
        yield Case(row, label["file"], load_photo(folder / label["file"]), dice, Reader())


def trays(folder: Path) -> Iterator[Case]:
    for labels in sorted(folder.glob("*/labels.json")):
        table = labels.parent
        reader = Reader(calibrate(load_photo(table / "teach.jpg"), load_photo(table / "empty.jpg")))
        for label in json.loads(labels.read_text()):
            if label["file"] not in ("teach.jpg", "empty.jpg"):
                dice = [(die["colour"], die["value"]) for die in label["dice"]]
                row = "trays, trouble" if label["trouble"] else "trays, throws"
                name = f"{table.name}/{label['file']}"
                yield Case(row, name, load_photo(table / label["file"]), dice, reader, label["trouble"])


def _render(seed: int) -> dict[str, Any]:
    """Render a table's set-up, 100 dice in 23 throws, and a throw with each trouble."""
    table = GameTable(seed)

    def some(many: int) -> list[str]:
        return [COLOURS[n] for n in table.rng.permutation(6)[:many]]

    shots = [(None, table.throw(some(many))) for many in [6] * 10 + [5, 4, 3, 2, 1] * 2 + [4, 3, 3]]
    troubled = [(trouble, table.throw(some(5), trouble)) for trouble in TROUBLES]
    return {
        "empty": table.throw([]).picture,
        "teach": [table.teach() for _ in range(SET_UPS)],
        "shots": shots + troubled,
    }


def rendered(seed: int, keep: Path | None) -> dict[str, Any]:
    file = keep and keep / f"table-{seed}.pickle"
    if file and file.exists():
        return dict(pickle.loads(file.read_bytes()))
    table = _render(seed)
    if file:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(pickle.dumps(table))
    return table


def renders(first: int, tables: int, keep: Path | None) -> Iterator[Case]:
    """A refused set-up is tried again with the dice laid anew, as a player would, and then left out."""
    seeds, refusals = count(first), Counter[int]()
    for _ in trange(tables, leave=False, disable=None):
        for seed in seeds:
            table = rendered(seed, keep)
            if profile := _set_up(table, seed, refusals):
                break
        for n, (trouble, shot) in enumerate(table["shots"]):
            row, name = f"own renders, {trouble or 'throws'}", f"table {seed}, picture {n}"
            yield Case(row, name, shot.picture, list(shot.dice.items()), Reader(profile), trouble)
    if tables:
        tried = next(seeds) - first
        print(f"set-up: {tried} tables, {len(refusals)} refused at first, {tried - tables} left out")


def cocked_dice(first: int, tables: int) -> Iterator[Case]:
    """Ten throws of two to six dice on each table, one of them cocked: a rare miss needs many to show."""
    for seed in trange(first, first + tables, leave=False, disable=None):
        table = GameTable(seed)
        profile = _set_up({"teach": [table.teach()], "empty": table.throw([]).picture}, seed, Counter())
        for number in range(10 if profile else 0):
            shot = table.throw([COLOURS[n] for n in table.rng.permutation(6)[: 2 + number % 5]], "cocked")
            name, dice = f"table {seed}, throw {number}", list(shot.dice.items())
            yield Case("more cocked dice", name, shot.picture, dice, Reader(profile), "cocked")


def also_without_profile(cases: Iterable[Case]) -> Iterator[Case]:
    """Read each trouble as a game's first throw too, and as a photo of which nothing is known."""
    for case in cases:
        yield case
        if case.trouble:
            first = replace(case, row=f"{case.row}, no profile", name=f"{case.name}, first", reader=Reader())
            yield first
            dice = [(None, number) for _, number in case.dice]
            yield replace(first, row=f"{first.row}, none awaited", name=f"{case.name}, photo", dice=dice)


def _set_up(table: dict[str, Any], seed: int, refusals: Counter[int]) -> Profile | None:
    for teach in table["teach"]:
        try:
            return calibrate(teach.picture, table["empty"])
        except CalibrationError as error:
            refusals[seed] += 1
            print(f"  table {seed}: the set-up is refused: {error}")
    return None


def load_baseline(file: Path) -> Baseline | None:
    spec = importlib.util.spec_from_file_location("blob_baseline", file) if file.exists() else None
    if spec is None or spec.loader is None:
        print(f"no baseline: {file} is absent")
        return None
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return lambda picture: list(module.read(picture))


def report(cases: Iterable[Case], baseline: Baseline | None, verbose: bool) -> None:
    """Measure the cases, and print a line for each of their rows."""
    rows: dict[tuple[str, bool], Row] = {}
    for case in cases:
        fault = rows.setdefault((case.row, bool(case.trouble)), Row()).measure(case, baseline)
        if fault and verbose:
            print(" ", fault)
    for (name, troubled), row in rows.items():
        print(f"{name}: {row.describe(troubled)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--shared", type=Path, default=SHARED, help="the folder with photos/, trays/ and examples/"
    )
    parser.add_argument("--tables", type=int, default=40, help="how many tables to render, of 100 dice each")
    parser.add_argument(
        "--first", type=int, default=6000, help="the first table's seed; tuning used those below 6000"
    )
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the renders here for the next run")
    parser.add_argument(
        "--verbose", action="store_true", help="list the pictures that were misread or asked about"
    )
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    warm_up()
    baseline, sources = load_baseline(arguments.shared / "examples" / "blob_baseline.py"), []
    for source in (photos, trays):
        if (folder := arguments.shared / source.__name__).is_dir():
            sources.append(source(folder))
        else:
            print(f"skipped: {folder} is absent")
    sources.append(renders(arguments.first, arguments.tables, arguments.keep))
    for cases in (*sources, cocked_dice(arguments.first + 2000, arguments.tables)):
        report(also_without_profile(cases), baseline, arguments.verbose)


if __name__ == "__main__":
    main()
