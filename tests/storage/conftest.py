import pytest

from companion.storage.store import GameStore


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
