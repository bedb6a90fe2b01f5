from contextlib import closing

import pytest

from companion.demo.gallery.stage import Stage
from companion.settings import Settings


@pytest.fixture(scope="session")
def touchscreen():
    """The real Kivy window, off-screen. A process has only one."""
    from companion.ui.kivy.start import open_window

    return open_window(Settings(), hidden=True)


@pytest.fixture
def stage(tmp_path):
    with closing(Stage(tmp_path / "data")) as stage:
        yield stage
