"""Setting up the camera, with the virtual tray in the place of a real one."""

from collections.abc import Iterator
from dataclasses import replace

from companion.gallery.stage import Stage
from companion.screens.set_up import SetUpPage
from companion.screens.set_up.naming import NamingPage
from companion.screens.set_up.progress import Progress
from companion.virtual_tray import VirtualTray
from hardware.camera import CameraError, CameraFault
from vision.reading import COLOURS, Picture


def shots(stage: Stage) -> Iterator[str]:
    app = stage.app
    stage.tap("set-up")
    yield "set-up-no-camera"
    app.lookout.present, app.lookout.fault = True, CameraError(CameraFault.MISSING, "")
    yield "set-up-fault"
    before, tray = app.settings, VirtualTray(3, frame_interval=0)
    app.lookout.fault, app.throwing.tray, app.settings = None, tray, replace(before, camera="virtual")
    yield "set-up-virtual"
    app.throwing.tray, app.settings = None, before
    if isinstance(page := stage.viewer.page, SetUpPage):
        yield from _steps(stage, page.progress, tray)


def _steps(stage: Stage, progress: Progress, tray: VirtualTray) -> Iterator[str]:
    def lay(colours: tuple[str, ...]) -> Picture:
        tray.throw(colours)
        return [tray.capture() for _frame in range(8)][-1].picture

    def tap(key: str, picture: Picture) -> None:
        stage.tap(key)
        show(stage, progress, picture)

    three, empty, five, six = (lay(COLOURS[:count]) for count in (3, 0, 5, 6))
    show(stage, progress, three // 6)
    yield "set-up-dark"
    show(stage, progress, three)
    yield "set-up-aim"
    tap("next", three)
    show(stage, progress, three)
    yield "set-up-not-empty"
    show(stage, progress, empty)
    yield "set-up-empty"
    tap("next", empty)
    show(stage, progress, five)
    yield "set-up-too-few"
    show(stage, progress, six)
    yield "set-up-dice"
    tap("name", six)
    if isinstance(page := stage.viewer.page, NamingPage):
        keys = [f"die:{page.names.index(colour)}" for colour in COLOURS[:-1]]
        stage.tap(*keys[:2])
        yield "set-up-names"
        stage.tap(*keys[2:], "next")
    stage.tap("side:top")
    yield "set-up-side"
    tap("next", lay(COLOURS))
    yield "set-up-try"


def show(stage: Stage, progress: Progress, picture: Picture) -> None:
    """Hold a picture before the set-up for two frames, so that it counts as still."""
    for _frame in range(2):
        progress.look(picture)
        stage.app.settle()
