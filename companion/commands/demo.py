"""`demo`: a whole game that plays itself."""

import argparse
import tempfile
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from companion.commands.options import whole_number
from companion.runtime.errors import BadInput
from hardware.screen import has_screen

_NAMES = ["North", "East", "South", "West"]
_PAUSE = 0.35  # seconds between taps, where someone can watch


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--players", type=whole_number(1, 4), default=1, metavar="N", help="1-4 (default: 1)")
    parser.add_argument("--seed", type=int, default=1, metavar="S", help="the same seed plays the same game")
    parser.add_argument("--data", type=Path, metavar="DIR", help="keep the game here (default: nowhere)")
    parser.add_argument("--screenshot", type=Path, metavar="FILE", help="save the last screen as a PNG")
    parser.add_argument("--hidden", action="store_true", help="play off-screen, at full speed")


def run(arguments: argparse.Namespace) -> int:
    picture: Path | None = arguments.screenshot
    if picture and (picture.is_dir() or not picture.parent.is_dir()):
        raise BadInput(f"{picture}: {'is a folder' if picture.is_dir() else 'its folder does not exist'}")
    from companion.app import App
    from companion.text.sheet import game_text
    from companion.ui.kivy.start import open_window

    hidden = arguments.hidden or not has_screen()
    with ExitStack() as stack:
        data = arguments.data or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        app = stack.enter_context(closing(App(data, seed=arguments.seed, strict=True)))
        screen = open_window(app.settings.current, hidden=hidden)
        screen.deaf = True
        from companion.demo.autoplay import Autoplay, Stopped

        autoplay = Autoplay(app, screen, arguments.seed, pause=0 if hidden else _PAUSE)
        with suppress(Stopped):
            autoplay.start(_NAMES[: arguments.players])
            autoplay.play()
            autoplay.wait(0 if hidden else 4)
        if app.table.timeline:
            print(
                f"{autoplay.presses} throws from pictures ({autoplay.asked} asked about, "
                f"{autoplay.misread} misread) and {autoplay.hand.taps} taps.\n"
            )
            print(game_text(app.table.timeline.game))
        if picture:
            try:
                screen.screenshot(picture)
            except OSError as error:
                raise BadInput(f"{picture}: {error.strerror or error}") from error
        if app.store.trouble:
            raise BadInput(f"{data}: the game was not stored. {app.store.trouble}")
    return 0
