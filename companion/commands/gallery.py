"""`gallery`: every screen as a picture."""

import argparse
import tempfile
from contextlib import closing
from pathlib import Path

from companion.commands.options import screen_size
from companion.runtime.errors import BadInput
from companion.text.i18n import LANGUAGES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="where the pictures go")
    parser.add_argument(
        "--size", type=screen_size, default=(800, 480), metavar="WxH", help="default: 800x480"
    )
    parser.add_argument("--language", choices=LANGUAGES, default="en")


def run(arguments: argparse.Namespace) -> int:
    from companion.demo.gallery import shots
    from companion.demo.gallery.stage import Stage
    from companion.ui.kivy.start import open_window

    try:
        arguments.folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as data, closing(Stage(Path(data), arguments.language)) as stage:
            screen = open_window(stage.app.settings.current, arguments.size, hidden=True)
            screen.show(stage.viewer, stage.app.loop, stage.app.settings)
            for name in shots(stage):
                if screen.viewer is not stage.viewer:  # a phone's, or the touchscreen's again
                    screen.show(stage.viewer, stage.app.loop, stage.app.settings)
                screen.screenshot(path := arguments.folder / f"{name}.png")
                print(path)
    except OSError as error:
        if not error.filename:
            raise
        raise BadInput(f"{error.filename}: {error.strerror}") from error
    return 0
