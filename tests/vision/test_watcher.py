from dataclasses import replace
from itertools import cycle

import cv2
import numpy as np
import pytest

from companion.services.virtual_tray import VirtualTray
from tests.vision.pictures import (
    EMPTY,
    NUMBERS,
    PROFILE,
    die_in,
    frames,
    kinds,
    lit,
    noisy,
    numbers,
    shifted,
    thrown,
    with_arm,
    without,
)
from vision.reader import Reader
from vision.reading import COLOURS, Trouble
from vision.watcher import AGREEING, Watcher


class CountingReader(Reader):
    reads = 0

    def read(self, picture, expect=None):
        self.reads += 1
        return super().read(picture, expect)


class Film:
    """Feeds a watcher at 15 frames a second, each with its own sensor noise."""

    def __init__(self, awaited=COLOURS, reader=None):
        self.watcher, self.count = Watcher(reader or CountingReader(PROFILE)), 0
        self.watcher.expect(awaited)

    def show(self, *pictures):
        sights = []
        for picture in pictures:
            self.count += 1
            sights.append(self.watcher.feed(noisy(picture, self.count), self.count / 15))
        return sights

    def rest(self, picture):
        return self.show(*[picture] * (AGREEING + 1))[-1]


def test_nothing_is_read_until_the_dice_lie_still():
    tray, film = VirtualTray(5, 0), Film()
    values = tray.throw(COLOURS)
    *rolling, landed = frames(tray, 6)
    assert not any(sight.still or sight.reading for sight in film.show(*rolling))
    assert film.watcher.reader.reads == 0
    sights = film.show(*[landed] * AGREEING)
    assert [sight.reading is not None for sight in sights] == [False] * (AGREEING - 1) + [True]
    assert (numbers(sights[-1].reading), sights[-1].reading.sure, sights[-1].unmoved) == (values, True, False)
    assert film.watcher.reader.reads == AGREEING


def test_a_still_tray_is_not_read_again_even_in_flickering_light():
    film = Film()
    sight, reads = film.rest(thrown()), film.watcher.reader.reads
    bands = [1 + 0.12 * np.sin(np.arange(480) / 25 + phase)[:, None, None] for phase in range(4)]
    flicker = [lit(thrown(), gain) for gain in (0.85, 1.1, 0.9, 1, *bands)]
    assert all(later is sight for later in film.show(*flicker))
    assert film.watcher.reader.reads == reads


def test_dice_that_settle_in_flickering_light_are_read():
    sight = Film().show(*(lit(thrown(), gain) for gain in (0.87, 1.1, 0.9, 1.08)))[-1]
    assert numbers(sight.reading) == NUMBERS


def test_a_frame_that_is_fed_again_is_not_fresh():
    watcher = Watcher(Reader(PROFILE))
    assert [watcher.feed(thrown(), 1.0).reading for _ in range(6)] == [None] * 6


def test_a_camera_may_refill_one_buffer():
    watcher, buffer = Watcher(Reader(PROFILE)), thrown().copy()
    assert [watcher.feed(buffer, at) for at in range(4)][-1].reading.sure
    buffer[:] = EMPTY
    assert watcher.feed(buffer, 5).reading is None


def test_a_still_tray_is_read_anew_for_other_dice():
    film = Film()
    film.rest(thrown())
    film.watcher.expect(["pink"])
    assert film.show(thrown())[0].reading is None
    assert numbers(film.rest(thrown()).reading) == {"pink": 4}


def test_switching_on_the_light_is_noticed():
    film = Film()
    assert kinds(film.rest(lit(thrown(), 0.1)).reading)[0] is Trouble.DARK
    assert film.rest(thrown()).reading.sure


@pytest.mark.parametrize("profile", [PROFILE, None], ids=["profile", "no profile"])
def test_a_passing_hand_that_takes_other_dice_is_no_throw(profile):
    film = Film(reader=Reader(profile))
    film.rest(thrown())
    film.watcher.taken()
    film.watcher.expect(["white", "pink"])
    assert film.rest(thrown()).unmoved
    passing = film.show(*(with_arm(thrown(), x) for x in range(60, 640, 70)))
    assert all(sight.unmoved for sight in passing)
    assert not any(sight.reading for sight in passing[-4:])  # it is over the awaited dice
    after = film.rest(shifted(without(thrown(), "brown"), 3, 2))
    assert (numbers(after.reading), after.unmoved) == ({"white": 3, "pink": 4}, True)


def test_a_resting_hand_is_named_and_is_no_throw():
    film, lone = Film(["pink"]), thrown(1, ("pink",))
    film.rest(lone)
    film.watcher.taken()
    covered = film.rest(with_arm(lone, die_in(lone, "pink").x))
    assert (kinds(covered.reading)[0], covered.unmoved) == (Trouble.HAND, True)
    assert film.rest(lone).unmoved


@pytest.mark.parametrize("profile", [PROFILE, None], ids=["profile", "no profile"])
@pytest.mark.parametrize(
    ("between", "seed"), [([], 4), ([EMPTY], 1)], ids=["elsewhere", "on the very same spot"]
)
def test_a_lone_die_that_repeats_its_number_was_thrown(between, seed, profile):
    film = Film(["blue"], Reader(profile))
    film.rest(thrown(1, ("blue",)))
    film.watcher.taken()
    film.show(*between)
    sight = film.rest(thrown(seed, ("blue",)))
    assert (numbers(sight.reading), sight.unmoved) == ({"blue": 1}, False)


def test_one_awaited_die_left_lying_counts_as_unmoved():
    film, first = Film(["white", "pink"]), thrown(1, ("white",))
    film.rest(first)
    film.watcher.taken()
    pink = thrown(4, ("pink",))
    sight = film.rest(np.where((pink != EMPTY).any(2, keepdims=True), pink, first))
    assert (sight.reading.sure, sight.unmoved) == (True, True)


def test_frames_that_disagree_make_the_die_doubtful():
    class Wavering(Reader):
        values = cycle([4, 5])

        def read(self, picture, expect=None):
            reading = super().read(picture, expect)
            return replace(reading, dice=(replace(reading.dice[0], value=next(self.values)),))

    reading = Film(["pink"], Wavering(PROFILE)).show(*[thrown()] * 8)[-1].reading
    assert kinds(reading) == [Trouble.DOUBTFUL_NUMBER]
    assert (reading.dice[0].sure, set(reading.dice[0].likely[:2])) == (False, {4, 5})


def test_in_a_large_noisy_picture_only_a_die_that_turns_is_movement():
    def picture(value, seed):
        tray = VirtualTray(1, 0)
        tray.throw(["pink"], {"pink": value})
        return noisy(cv2.resize(frames(tray)[-1], (1280, 960)), seed, strength=8)

    watcher = Watcher(Reader(PROFILE))
    sights = [watcher.feed(picture(value, n), n / 15) for n, value in enumerate((4, 4, 4, 4, 4, 5))]
    assert [sight.reading and numbers(sight.reading) for sight in sights[3:]] == [{"pink": 4}] * 2 + [None]
