"""`read PHOTO...`: the dice in photos, by the reader that the game uses."""

import argparse
import json
import time
from dataclasses import replace
from pathlib import Path

from companion.cli import report
from companion.errors import BadInput
from companion.troubles import advice
from vision.drawing import draw
from vision.photo import PhotoError, open_photo, save_photo
from vision.profile import Profile, ProfileError
from vision.reader import Reader, warm_up
from vision.reading import COLOURS, Reading


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("photos", nargs="+", metavar="PHOTO")
    parser.add_argument("--json", action="store_true", help="print one line of JSON for each photo")
    parser.add_argument("--profile", type=Path, metavar="FILE", help="the tray's profile, from `calibrate`")
    parser.add_argument("--expect", type=_colours, metavar="DIE,...", help="the dice that should be there")
    parser.add_argument(
        "--draw", type=Path, metavar="DIR", help="save each photo with its reading drawn on it"
    )


def run(arguments: argparse.Namespace) -> int:
    """Read every photo that can be read. Each one that can't gets its line, and the status is 2."""
    try:
        reader = Reader(arguments.profile and Profile.load(arguments.profile))
    except ProfileError as error:
        raise BadInput(str(error)) from error
    status, used = 0, {_identity(Path(file)) for file in arguments.photos}
    for file in arguments.photos:
        try:
            photo = open_photo(file)
            warm_up()
            start = time.perf_counter()
            reading = reader.read(photo.picture, arguments.expect)
            ms = 1000 * (time.perf_counter() - start)
            print(
                (_as_json if arguments.json else _as_text)(file, _scaled(reading, photo.scale), ms),
                flush=True,
            )
            if arguments.draw:
                save_photo(_free_name(arguments.draw, Path(file).stem, used), draw(photo.picture, reading))
        except PhotoError as error:
            report(BadInput(str(error)))
            status = 2
    return status


def _colours(text: str) -> tuple[str, ...]:
    names = text.lower().replace(",", " ").split()
    for name in names or [text]:
        if name not in COLOURS:
            raise argparse.ArgumentTypeError(f"{name!r} is none of {', '.join(COLOURS)}")
        if names.count(name) > 1:
            raise argparse.ArgumentTypeError(f"there is only one {name} die")
    return tuple(names)


def _identity(path: Path) -> str:
    return str(path.parent.resolve() / path.name).casefold()


def _free_name(folder: Path, stem: str, used: set[str]) -> Path:
    """Never replace a photo that is being read, or the drawing of another with the same name."""
    path, number = folder / f"{stem}.jpg", 1
    while _identity(path) in used:
        number += 1
        path = folder / f"{stem}-{number}.jpg"
    used.add(_identity(path))
    return path


def _scaled(reading: Reading, scale: float) -> Reading:
    return replace(reading, dice=tuple(replace(d, x=d.x * scale, y=d.y * scale) for d in reading.dice))


def _as_json(file: str, reading: Reading, ms: float) -> str:
    dice = [
        {
            "colour": d.colour,
            "value": d.value,
            "x": round(d.x),
            "y": round(d.y),
            "sure": d.sure,
            "likely": d.likely,
        }
        for d in reading.dice
    ]
    problems = [advice(problem) for problem in reading.problems]
    troubles = [{"kind": problem.kind.value, "colour": problem.colour} for problem in reading.problems]
    line = {"file": file, "ms": round(ms, 1), "sure": reading.sure, "problems": problems, "dice": dice}
    return json.dumps(line | {"troubles": troubles})


def _as_text(file: str, reading: Reading, ms: float) -> str:
    dice = ", ".join(f"{d.colour or 'other'} {d.value}{'' if d.sure else '?'}" for d in reading.dice)
    lines = [f"{file}: {dice or 'no dice'} ({'sure' if reading.sure else 'not sure'}, {ms:.0f} ms)"]
    return "\n  ".join(dict.fromkeys(lines + [advice(problem) for problem in reading.problems]))
