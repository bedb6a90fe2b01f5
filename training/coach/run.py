"""A training run: self-play in stretches, each ending in a checkpoint and a point of the learning curve."""

import zipfile
import zlib
from pathlib import Path
from typing import Never

import numpy as np
from tqdm import tqdm

from common.atomic import replacing
from companion.runtime.errors import BadInput
from training.coach.schedule import Schedule, refining_at, settings_at
from training.coach.twin import Tally, Twin

CHECKPOINT_VERSION = 1
_COLUMNS = "games,mean,sd,error,foxes,yellow,turquoise,blue,brown,pink"
STRETCHES = 50
GAMES_A_CALL = 1000  # between two looks at the schedule, and at Ctrl-C


def train(twin: Twin, folder: Path, games: int, seed: int, start: Path | None = None) -> float:
    """Train from nothing or from weights, or go on from a checkpoint. Return the last mean score."""
    checkpoint = folder / "checkpoint.npz"
    curve = _resume(twin, checkpoint, games, seed) if checkpoint.exists() else _begin(twin, seed, start)
    schedule = refining_at if start else settings_at
    played = int(curve[-1][0]) if curve else 0
    stretch = max(games // STRETCHES, GAMES_A_CALL)
    with tqdm(total=games, initial=played, unit="game", disable=None) as bar:
        while played < games:
            end = min(games, played + stretch)
            tally = _play(twin, range(played, end), games, seed, schedule, bar)
            played = end
            curve.append(_point(played, tally))
            bar.set_postfix(mean=f"{curve[-1][1]:.0f}")
            _save(checkpoint, twin, games, seed, curve)
            np.savetxt(folder / "curve.csv", curve, "%.7g", ",", header=_COLUMNS, comments="")
            twin.export(folder / "weights.npz")
    return curve[-1][1]


def _play(twin: Twin, numbers: range, games: int, seed: int, schedule: Schedule, bar: "tqdm[Never]") -> Tally:
    rng = np.random.default_rng([seed, numbers.start])
    twin.library.forget_games()  # they are not in the checkpoint, and a resumed run should end the same
    if 0 < numbers.start < 0.7 * games:
        _revive(twin, rng)
    sums = np.zeros(len(Tally._fields))
    for played in numbers[::GAMES_A_CALL]:
        count, dice = min(GAMES_A_CALL, numbers.stop - played), int(rng.integers(2**63))
        settings = schedule(played, games)
        # Fill the memory first, unless that would take a short run's whole stretch.
        if played == numbers.start and len(numbers) >= 5 * GAMES_A_CALL:
            settings = settings._replace(reuse=0)
        sums += twin.self_play(count, dice, settings)
        bar.update(count)
    return Tally(*sums)


def _begin(twin: Twin, seed: int, start: Path | None) -> list[list[float]]:
    rng = np.random.default_rng(seed)
    if start:
        twin.load(start)
        twin.state[2] = 1e-2
        twin.layers(2).second[-1, ~twin.layers().first.any(axis=0)] = 0  # the units that the weights lack
        _revive(twin, rng)
        return []
    twin.state[:] = 0
    first, second, bias, third = twin.layers()
    first[1:] = rng.normal(0, 0.03, first[1:].shape)  # input 0 stands for an empty slot
    second[-1] = rng.normal(0, twin.wide**-0.5, second[-1].shape)
    bias[-1] = 0.1
    third[-1] = rng.normal(0, 0.1, twin.narrow)
    twin.state[2] = 1e-2
    return []


def _revive(twin: Twin, rng: np.random.Generator) -> None:
    """Give the wide units that are never on a new start, as copies of busy ones with no say yet."""
    use = twin.layers(2).second[-1].max(axis=1)
    dead, alive = np.flatnonzero(use < 1e-4), np.flatnonzero(use >= 1e-4)
    if len(alive):
        first, second, *_ = twin.layers()
        first[1:, dead] = 0.5 * first[1:, rng.choice(alive, len(dead))]
        first[1:, dead] += rng.normal(0, 0.02, (twin.inputs - 1, len(dead)))
        second[:, dead] = 0
        twin.layers(2).first[:, dead] = 1e-3
        twin.layers(2).second[:, dead] = 1e-1


def _point(played: int, tally: Tally) -> list[float]:
    games = max(tally.games, 1)
    mean = tally.points / games
    sd = max(tally.squares / games - mean**2, 0) ** 0.5
    error = (tally.loss / max(tally.batches, 1)) ** 0.5
    return [played, mean, sd, error, *(points / games for points in tally[5:])]


def _save(path: Path, twin: Twin, games: int, seed: int, curve: list[list[float]]) -> None:
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez(file, version=CHECKPOINT_VERSION, run=[games, seed], curve=curve, state=twin.state)


def _resume(twin: Twin, path: Path, games: int, seed: int) -> list[list[float]]:
    try:
        with path.open("rb") as file, np.load(file) as saved:
            if saved["version"] != CHECKPOINT_VERSION:
                raise BadInput(
                    f"{path}: a checkpoint of version {saved['version']}, not {CHECKPOINT_VERSION}"
                )
            if list(saved["run"]) != [games, seed]:
                begun = "--games {} --seed {}".format(*saved["run"])
                raise BadInput(f"{path}: this run began with {begun}; give those, or another folder")
            twin.state[:] = saved["state"]
            return list(saved["curve"].tolist())
    except (ValueError, KeyError, EOFError, TypeError, zipfile.BadZipFile, zlib.error) as error:
        raise BadInput(f"{path}: not a checkpoint of this net") from error
