"""The first start."""

from collections.abc import Iterator

from companion.gallery.stage import Stage
from companion.screens.welcome import WelcomePage


def shots(stage: Stage) -> Iterator[str]:
    stage.viewer.open(WelcomePage(stage.viewer))
    yield "welcome-language"
    stage.tap("next")
    yield "welcome-up"
    stage.tap("next")
    yield "welcome-button"
    stage.app.press()
    yield "welcome-pressed"
    stage.tap("next")
    yield "welcome-camera"
