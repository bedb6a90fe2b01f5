from contextlib import closing

import pytest

from tests.ui.web.party import Party


@pytest.fixture
def party(tmp_path):
    with closing(Party(tmp_path / "data")) as party:
        yield party
