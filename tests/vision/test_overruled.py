"""Profiles that are made although the set-up complained."""

import shutil

import cv2
import numpy as np
import pytest

from tests.vision.pictures import (
    EMPTY,
    NUMBERS,
    around,
    die_in,
    kinds,
    lit,
    mirroring_a_lamp,
    numbers,
    shifted,
    thrown,
    two_white_dice,
)
from training.reader.tables import GameTable
from vision.calibration import CalibrationError, calibrate, learn
from vision.profile import Profile
from vision.reader import Reader
from vision.reading import COLOURS, Flaw, Trouble


def small(picture, zoom=0.3):
    return cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)


def with_green_die(picture):
    picture = picture.copy()
    green = thrown()[around(die_in(thrown(), "pink"), 0.55)][..., [1, 2, 1]]
    picture[210 : 210 + green.shape[0], 290 : 290 + green.shape[1]] = green
    return picture


def refusal(*pictures, overruled=()):
    with pytest.raises(CalibrationError) as error:
        calibrate(*pictures, overruled=overruled)
    return error.value.cause


@pytest.mark.parametrize(
    ("pictures", "cause"),
    [
        (lambda: [with_green_die(thrown())], Flaw.TOO_MANY_DICE),
        (lambda: [mirroring_a_lamp()], Flaw.GLARE),
        (lambda: [mirroring_a_lamp(radius=36)], Flaw.GLARE),
        (lambda: [small(thrown())], Flaw.TOO_SMALL),
        (lambda: [thrown(), thrown(2)], Flaw.NOT_EMPTY),
        (lambda: [thrown(), thrown()], Flaw.NOT_EMPTY),
        (lambda: [thrown(), EMPTY[:300]], Flaw.OTHER_VIEW),
        (lambda: [thrown(), shifted(EMPTY, 80, 60)], Flaw.OTHER_VIEW),
    ],
)
def test_an_overruled_flaw_gives_a_profile_that_reads_and_can_be_saved(pictures, cause, tmp_path):
    assert refusal(*pictures(), overruled=set(Flaw) - {cause}) is cause
    calibrate(*pictures(), overruled=[cause]).save(tmp_path / "profile.json")
    assert numbers(Reader(Profile.load(tmp_path / "profile.json")).read(thrown(3), COLOURS)) == NUMBERS


def test_a_blurred_picture_is_still_doubted_in_play():
    six, later = (cv2.GaussianBlur(thrown(seed), (0, 0), 3.5) for seed in (1, 2))
    assert refusal(six) is Flaw.BLURRED
    assert Trouble.BLURRED in kinds(Reader(calibrate(six, overruled=set(Flaw))).read(later, COLOURS))


def test_a_dim_room_is_dark_in_play_only_if_it_gets_dimmer():
    assert refusal(lit(thrown(), 0.16)) is Flaw.DARK
    reader = Reader(calibrate(lit(thrown(), 0.16), overruled=set(Flaw)))
    reading = reader.read(lit(thrown(2), 0.16), COLOURS)
    assert numbers(reading) == NUMBERS
    assert Trouble.DARK not in kinds(reading)
    assert Trouble.DARK in kinds(reader.read(lit(thrown(2), 0.08), COLOURS))


def test_what_the_empty_tray_shows_too_is_not_taught():
    profile = calibrate(with_green_die(thrown()), with_green_die(EMPTY), overruled=[Flaw.NOT_EMPTY])
    assert numbers(Reader(profile).read(with_green_die(thrown()), COLOURS)) == NUMBERS


def test_dice_that_look_alike_are_always_asked_about():
    picture = two_white_dice()
    profile = calibrate(picture, overruled=[Flaw.ALIKE])
    twin = die_in(thrown(), "pink")
    picture[around(twin, 0.7)] = lit(picture[around(twin, 0.7)], (0.75, 0.85, 0.95))
    for taught in (profile, learn(profile, picture, twin, "pink")):
        reading = Reader(taught).read(picture, COLOURS)
        assert {problem.colour for problem in reading.problems} == {"white", "pink"}


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("cc"), reason="the ray tracer needs a C compiler")
def test_a_cocked_die_does_not_teach_how_flat_ones_lean():
    table = GameTable(1)
    cocked = table.throw(COLOURS, "cocked").picture
    assert refusal(cocked) is Flaw.NOT_FLAT
    profile, true = calibrate(cocked, overruled=[Flaw.NOT_FLAT]), calibrate(table.teach().picture)
    assert abs(profile.upright.lean(320 + 240j) - true.upright.lean(320 + 240j)) < 0.05
    assert Trouble.COCKED in kinds(Reader(profile).read(cocked, COLOURS))


@pytest.mark.parametrize("picture", [lambda: thrown(1, COLOURS[:5]), lambda: np.zeros_like(EMPTY)])
def test_nothing_makes_a_profile_of_fewer_than_six_dice(picture):
    assert refusal(picture(), overruled=set(Flaw)) is Flaw.TOO_FEW_DICE
