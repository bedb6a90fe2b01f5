import pytest

from companion.ui.pages.keyboard import KeyboardPage
from companion.ui.scene import fonts

PERSIAN = "علی\u200cرضا"
KEPT = ["Jean\u00a0Luc", "山田\u3000太郎", PERSIAN, "👩\u200d🚀", "A\U0001fae9"]


@pytest.mark.parametrize(
    ("written", "name"),
    [*zip(KEPT, KEPT, strict=True), ("A\n\x00\u2028\ud83d\u202eB", "AB"), ("\u200d\u00a0\u200b", "")],
)
def test_a_name_from_a_phone_loses_only_what_would_break_its_line(stage, written, name):
    names = []
    page = KeyboardPage(stage.viewer.nav, "Name", "", names.append, name=True, own_keys=False)
    stage.viewer.nav.push(page)
    page.rewrite(written)
    stage.tap("ok")
    assert names == [name]


def test_a_joiner_does_not_split_a_word_between_fonts():
    assert [run for _, run in fonts.runs(PERSIAN, False)] == [PERSIAN]
