from contextlib import closing

import pytest

from companion.demo.gallery.stage import Stage
from companion.settings import Settings
from companion.storage.store import GameStore


@pytest.fixture(scope="session")
def touchscreen():
    """The real Kivy window, off-screen. A process has only one."""
    from companion.ui.kivy.start import open_window

    return open_window(Settings(), hidden=True)


@pytest.fixture
def stage(tmp_path):
    with closing(Stage(tmp_path / "data")) as stage:
        yield stage


@pytest.fixture
def opened(tmp_path):
    """Opens the library in `tmp_path`, and closes it after the test."""
    libraries = []

    def open_library(folder=tmp_path):
        libraries.append(GameStore(folder))
        return libraries[-1]

    yield open_library
    for library in libraries:
        library.close()
