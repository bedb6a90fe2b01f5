"""`play`: the app."""

import argparse
import signal
from contextlib import closing

from companion.commands.options import add_data_option, screen_size
from companion.errors import BadInput
from hardware.screen import Backlight, has_screen


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_option(parser)
    parser.add_argument("--fullscreen", action="store_true", help="fill the screen, as on the Pi")
    parser.add_argument(
        "--size", type=screen_size, default=(1024, 600), metavar="WxH", help="the window's size"
    )


def run(arguments: argparse.Namespace) -> int:
    if not has_screen():
        raise BadInput(
            "there is no screen; `clever-companion demo` plays a game without one, "
            "and `clever-companion serve` runs a table for phones"
        )
    from companion import journal
    from companion.app import App
    from companion.screens.viewer import Viewer
    from companion.ui.dimmer import Dimmer
    from companion.ui.start import open_window

    journal.start()
    with closing(App(arguments.data)) as app:
        screen = open_window(app.settings, arguments.size, fullscreen=arguments.fullscreen)
        signal.signal(signal.SIGTERM, lambda number, frame: setattr(app, "running", False))
        viewer = Viewer(app)
        if app.is_new():
            from companion.screens.welcome import WelcomePage

            viewer.open(WelcomePage(viewer))
        screen.show(viewer, Dimmer(Backlight()) if arguments.fullscreen else None)
        app.connect()
        from companion.web.phones import Phones

        Phones.of(app)
        screen.run()
    return 0
