"""Options that several commands share."""

import argparse
from collections.abc import Callable
from pathlib import Path

import platformdirs


def add_data_option(parser: argparse.ArgumentParser) -> None:
    """Add `--data DIR`: the folder of the games, the settings and the tray's profile."""
    parser.add_argument(
        "--data",
        type=Path,
        default=platformdirs.user_data_path("clever-companion", appauthor=False),
        metavar="DIR",
        help="where games, settings and the profile live (default: %(default)s)",
    )


def whole_number(least: int, most: int) -> Callable[[str], int]:
    """Return an argparse type for a number in a range."""

    def parse(text: str) -> int:
        try:
            if least <= int(text) <= most:
                return int(text)
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {least} to {most}")

    return parse


def screen_size(text: str) -> tuple[int, int]:
    """Read a size like 800x480, as an argparse type."""
    width, _, height = text.lower().replace("×", "x").partition("x")
    try:
        return whole_number(240, 4096)(width), whole_number(240, 4096)(height)
    except argparse.ArgumentTypeError:
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a size like 800x480, from 240 to 4096 a side"
        ) from None
