import random
from collections import Counter

import pytest

from companion.services.virtual_tray import VirtualTray
from tests.vision.pictures import EMPTY, frames, numbers
from vision.reader import Reader
from vision.reading import COLOURS
from vision.watcher import Watcher


@pytest.mark.slow
def test_every_throw_is_read_right_and_sure():
    tray, rng = VirtualTray(7, 0), random.Random(7)
    watcher = Watcher(Reader(tray.profile()))
    for turn in range(36):
        colours = rng.sample(COLOURS, 6 - turn % 6)
        watcher.expect(colours)
        values = tray.throw(colours)
        for _ in range(9):
            frame = tray.capture()
            sight = watcher.feed(frame.picture, frame.at)
        assert (numbers(sight.reading), sight.reading.sure, sight.unmoved) == (values, True, False)
        watcher.taken()


def test_the_dice_are_fair_and_follow_the_seed():
    first, second = VirtualTray(1, 0), VirtualTray(1, 0)
    throws = [first.throw(COLOURS) for _ in range(1000)]
    counts = Counter(value for throw in throws for value in throw.values())
    assert sum((counts[value] - 1000) ** 2 / 1000 for value in range(1, 7)) < 20.5  # chi-squared, p = 0.001
    assert second.throw(reversed(COLOURS)) == throws[0]
    frames(second, 3)
    assert second.throw(COLOURS) == throws[1]


def test_a_still_tray_draws_nothing_and_can_be_cleared():
    tray = VirtualTray(1, 0)
    assert tray.throw(["pink"], {"pink": 2}) == {"pink": 2}
    *rolling, still, again = frames(tray)
    assert still is again
    assert len({picture.tobytes() for picture in (*rolling, still)}) == 6
    tray.clear()
    assert (tray.capture().picture == EMPTY).all()


def test_frames_keep_their_interval():
    tray = VirtualTray(frame_interval=0.02)
    first, second = tray.capture(), tray.capture()
    assert second.at - first.at >= 0.0199


@pytest.mark.parametrize(
    ("colours", "values"), [(["red"], None), (["pink"], {"pink": 7}), (["pink"], {"blue": 1})]
)
def test_impossible_throws_are_refused(colours, values):
    with pytest.raises(ValueError, match="can't throw"):
        VirtualTray().throw(colours, values)
