"""The rules' contents, and every chapter."""

from collections.abc import Iterator

from companion.demo.gallery.stage import Stage
from companion.ui.pages.rules.page import CHAPTERS


def shots(stage: Stage) -> Iterator[str]:
    stage.tap("rules")
    yield "rules"
    for index, chapter in enumerate(CHAPTERS):
        stage.tap("page:after" if index else f"chapter:{chapter.key}")
        yield f"rules-{chapter.key}"
