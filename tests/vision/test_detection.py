from functools import partial

import cv2
import numpy as np
import pytest

from tests.vision.pictures import (
    EMPTY,
    NUMBERS,
    PROFILE,
    around,
    die_in,
    lit,
    mirroring_a_lamp,
    numbers,
    thrown,
    two_white_dice,
)
from vision import networks
from vision.finding import detection, plain_dice
from vision.finding.survey import in_tray
from vision.pyramid import Pyramid
from vision.reader import Reader
from vision.reading import COLOURS
from vision.tray.empty_tray import TrayDifference

ZOOM = 14 / PROFILE.die_size


@pytest.fixture
def pixels(monkeypatch):
    """How many pixels each network has been shown."""
    shown, run = dict.fromkeys(networks.INPUTS, 0), networks.run

    def counting(name, batch):
        shown[name] += batch[..., 0].size
        return run(name, batch)

    monkeypatch.setattr(networks, "run", counting)
    return shown


@pytest.mark.parametrize("span", [20, 70, 150, 290])
@pytest.mark.parametrize("turn", [1, 1j, 0.6 - 0.8j])
def test_a_cut_is_centred_at_every_level_of_the_pyramid(span, turn):
    ramp = np.dstack(np.meshgrid(np.arange(901.0), np.arange(675.0))).astype(np.float32)
    square = Pyramid(ramp).cut(410.3 + 333.6j, (span * turn, span * turn * 1j), 21)
    assert square[10, 10] == pytest.approx((410.3, 333.6), abs=0.3)
    assert complex(*(square[10, 20] - square[10, 0])) == pytest.approx(span * turn * 20 / 21, abs=0.6)


@pytest.mark.parametrize("seed", range(1, 5))
def test_searching_only_what_has_changed_finds_the_same_dice_for_less(seed, pixels):
    pyramid = Pyramid(thrown(seed))
    everywhere, whole = detection.search(pyramid, ZOOM, 0.4).candidates, pixels["detector"]
    within = detection.search(pyramid, ZOOM, 0.4, TrayDifference(PROFILE.tray, pyramid).places()).candidates
    assert len(everywhere) == len(within) == 6
    assert all(any(candidate.is_like(other) for other in within) for candidate in everywhere)
    assert pixels["detector"] - whole < 0.6 * whole


def test_an_unchanged_tray_is_not_searched(pixels):
    pyramid = Pyramid(EMPTY)
    assert (
        detection.search(pyramid, ZOOM, within=TrayDifference(PROFILE.tray, pyramid).places()).candidates
        == []
    )
    assert pixels["detector"] == 0


def test_plain_dice_are_read_without_the_detector(pixels):
    assert numbers(Reader(PROFILE).read(thrown(), COLOURS)) == NUMBERS
    assert pixels["detector"] == 0


@pytest.mark.parametrize("gain", [1, 0.6, (0.7, 0.9, 1)])
def test_six_plain_colours_are_named_without_the_colour_estimator(pixels, gain):
    reading = Reader(PROFILE).read(lit(thrown(), gain), COLOURS)
    assert (numbers(reading), reading.sure) == (NUMBERS, True)
    assert pixels["colour_estimator"] == 0


@pytest.mark.parametrize(
    ("picture", "expect"),
    [
        (partial(thrown, 1, COLOURS[:5]), COLOURS[:5]),
        (two_white_dice, COLOURS),
        (partial(mirroring_a_lamp, (235, 225, 245)), COLOURS),
        (partial(mirroring_a_lamp, (40, 170, 40)), COLOURS),
    ],
    ids=["five dice", "one colour twice", "glare", "a green die"],
)
def test_any_other_throw_goes_to_the_colour_estimator(pixels, picture, expect):
    shown, before = picture(), pixels["colour_estimator"]
    Reader(PROFILE).read(shown, expect)
    assert pixels["colour_estimator"] > before


@pytest.mark.parametrize("shade", [0.15, 0.4])
def test_a_dark_die_beside_the_awaited_ones_does_not_pass_for_a_shadow(shade):
    picture, white = thrown().copy(), around(die_in(thrown(), "white"), 0.7)
    is_die = np.abs(picture[white].astype(int) - EMPTY[white]).max(2, keepdims=True) > 40
    picture[white] = np.where(is_die, lit(255 - picture[white], shade), picture[white])
    change = TrayDifference(PROFILE.tray, Pyramid(picture))
    others = [face for face in in_tray(Pyramid(thrown()), PROFILE, 6).faces if min(face.pips.body) < 0.6]
    assert len(others) == 5
    assert plain_dice.unexplained(change, others, awaited=5).any()


@pytest.mark.parametrize("expect", [None, COLOURS])
def test_dice_too_faint_to_count_as_a_change_are_still_read(monkeypatch, expect):
    monkeypatch.setattr(plain_dice, "candidates", lambda change, profile: [])
    monkeypatch.setattr(TrayDifference, "places", lambda change: np.zeros_like(change.strength, np.uint8))
    assert numbers(Reader(PROFILE).read(thrown(), expect)) == NUMBERS


@pytest.mark.parametrize("large", [0.7, 1, 1.2, 1.6])
def test_dice_of_half_the_others_size_are_not_overlooked(large):
    picture = np.full((960, 1700, 3), (34, 30, 28), np.uint8)
    for zoom, left, seed in ((large, 0, 1), (large / 2, 1100, 2)):
        tray = cv2.resize(thrown(seed), None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        picture[: len(tray), left : left + tray.shape[1]] = tray
    assert sorted(die.value for die in Reader().read(picture).dice) == sorted([*NUMBERS.values()] * 2)
