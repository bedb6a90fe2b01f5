"""`review`: let the coach go through a record."""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

from tqdm import tqdm

from companion.coach import MARGIN, Review, review
from companion.commands.options import whole_number
from companion.rules import Game, Move, Record
from companion.runtime.errors import BadInput
from companion.storage.record_files import load_record
from companion.text.names import is_text
from companion.text.words import describe, earnings

_SHOWN = 5  # mistakes; --json has all
_WIDTH, _HEIGHT = 60, 9  # of the plot


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("record", type=Path, metavar="RECORD")
    parser.add_argument("--seat", type=whole_number(1, 4), metavar="N", help="review only this seat")
    parser.add_argument("--json", action="store_true", help="print the review as a line of JSON")


def run(arguments: argparse.Namespace) -> int:
    record = load_record(arguments.record)
    if arguments.seat and arguments.seat not in record.setup.seats:
        raise BadInput(f"{arguments.record}: the game has no seat {arguments.seat}")
    seats = [arguments.seat] if arguments.seat else record.setup.seats
    with tqdm(total=len(seats) * (len(record.events) + 1), unit="event", disable=None, leave=False) as bar:

        def advance(_done: int, _total: int) -> None:
            bar.update()

        reviews = [review(record, seat, advance) for seat in seats]
    if arguments.json:
        players = [_data(record, each) for each in reviews]
        print(json.dumps({"over": reviews[0].finished, "margin": MARGIN, "players": players}))
    else:
        print("\n\n".join("\n".join(_text(record, each)) for each in reviews))
    return 0


def _data(record: Record, result: Review) -> dict[str, object]:
    return {
        "seat": result.seat,
        "name": record.setup.players[result.seat - 1],
        "total": result.total,
        "luck": _tenths(result.luck),
        "choice": _tenths(result.choice),
        "forecast": [{"round": f.round, "expected": _tenths(f.expected)} for f in result.forecasts],
        "mistakes": [
            {
                "event": mistake.event + 1,
                "round": mistake.game.round,
                "made": str(mistake.made),
                "better": str(mistake.better),
                "lost": _tenths(mistake.lost),
            }
            for mistake in result.mistakes
        ],
    }


def _tenths(points: float) -> float:
    return round(points, 1) + 0.0  # never -0.0


def _text(record: Record, result: Review) -> Iterator[str]:
    name = "".join(c if is_text(c) else ascii(c)[1:-1] for c in record.setup.players[result.seat - 1])
    start, end = round(result.forecasts[0].expected), round(result.forecasts[-1].expected)
    choice = round(result.choice)
    yield f"{name}: {result.total} points" + ("" if result.finished else " so far")
    yield ""
    yield from _plot(result)
    yield ""
    yield f"  The coach expects {start:>5}"
    yield f"  Luck              {end - start - choice:>+5}"
    yield f"  Choices           {choice:>+5}   ({round(-result.close_calls)} of it in close calls)"
    yield f"  {'Result' if result.finished else 'Forecast now':<18}{end:>5}"
    yield ""
    if not result.mistakes:
        yield f"  No decision cost more than the coach's margin of error, {MARGIN:g} points."
    for mistake in result.mistakes[:_SHOWN]:
        yield f"  Round {mistake.game.round}, event {mistake.event + 1}: {mistake.lost:.0f} points lost"
        yield f"    played  {_worded(mistake.game, mistake.made)}"
        yield f"    better  {_worded(mistake.game, mistake.better)}"
    if len(result.mistakes) > _SHOWN:
        yield f"  And {len(result.mistakes) - _SHOWN} more; --json lists them all."


def _worded(game: Game, move: Move) -> str:
    earned = earnings(game, move)
    return describe(game, move) + (f" ({earned})" if earned else "")


def _plot(result: Review) -> Iterator[str]:
    """Plot the forecast in ASCII, which any terminal and any bug report can hold."""
    last, width = len(result.forecasts) - 1, min(_WIDTH, len(result.forecasts))
    shown = [result.forecasts[round(column * last / max(width - 1, 1))] for column in range(width)]
    low, high = min(f.expected for f in shown), max(f.expected for f in shown)
    step = max((high - low) / (_HEIGHT - 1), 1)
    for row in range(round((high - low) / step), -1, -1):
        dots = "".join("*" if round((f.expected - low) / step) == row else " " for f in shown)
        yield f"  {low + row * step:>5.0f} |{dots}".rstrip()
    before = [0, *(f.round for f in shown)]
    yield "  round +" + "".join("-" if f.round == before[i] else str(f.round) for i, f in enumerate(shown))
