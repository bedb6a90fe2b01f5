"""Ray-traced tables, with the sides and troubles that the virtual tray lacks, and the shared pictures."""

import math
import shutil
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.reader import Row, photos, rendered, trays
from benchmarks.reader_colours import with_profiles
from benchmarks.stills import pushed_trays, series, stills
from benchmarks.whole_games import ChangingTable
from tests.shared_data import SHARED, needs
from tests.vision.pictures import PROFILE, kinds, numbers
from training.reader import generate
from training.reader.tables import GameTable
from vision.calibration import CalibrationError, calibrate
from vision.files.photo import load_photo
from vision.reader import Reader
from vision.reading import COLOURS, Trouble

traced = pytest.mark.skipif(not shutil.which("cc"), reason="the ray tracer needs a C compiler")


@pytest.mark.slow
@traced
@pytest.mark.parametrize("seed", [500, 501])
def test_a_table_that_was_never_seen(seed):
    table = GameTable(seed)
    reader = Reader(calibrate(table.teach().picture, table.throw([]).picture))
    for count in (6, 3):
        shot = table.throw(COLOURS[-count:])
        reading = reader.read(shot.picture, COLOURS[-count:])
        assert (numbers(reading), reading.sure) == (shot.dice, True)
        assert all(
            math.dist((d.x, d.y), at) < 0.15 * d.size for d, at in zip(reading.dice, shot.places, strict=True)
        )
    for trouble in (Trouble.COCKED, Trouble.HAND):
        assert trouble in kinds(reader.read(table.throw(COLOURS, trouble.value).picture, COLOURS))


@pytest.mark.slow
@traced
@pytest.mark.parametrize("profile", [None, PROFILE], ids=["no profile", "another table's"])
def test_a_hand_is_named_on_an_unknown_table(profile):
    assert Trouble.HAND in kinds(Reader(profile).read(GameTable(500).throw(COLOURS, "hand").picture))


@pytest.mark.slow
@traced
def test_a_cocked_die_does_not_teach_how_flat_ones_lean():
    table = GameTable(1)
    cocked = table.throw(COLOURS, "cocked").picture
    profile, true = calibrate(cocked), calibrate(table.teach().picture)
    assert abs(profile.upright.lean(320 + 240j) - true.upright.lean(320 + 240j)) < 0.05
    assert Trouble.COCKED in kinds(Reader(profile).read(cocked, COLOURS))


@pytest.mark.slow
@traced
@pytest.mark.parametrize("colours", [COLOURS, COLOURS[:2], COLOURS[:1]], ids=len)
def test_a_cocked_die_is_doubted_in_the_first_throw(colours):
    for seed in (500, 501):
        assert Trouble.COCKED in kinds(
            Reader().read(GameTable(seed).throw(colours, "cocked").picture, colours)
        )


@pytest.mark.slow
@traced
def test_a_rim_that_a_moved_camera_shows_in_the_floors_place_is_no_hand():
    table = ChangingTable(70_012)
    reader, before = Reader(calibrate(table.teach().picture)), table.table
    for _ in range(6):
        table.table = before
        table.move_camera()
        assert Trouble.HAND not in kinds(reader.read(table.throw(COLOURS).picture, COLOURS))


@pytest.mark.slow
@traced
def test_a_die_on_another_is_never_taken_and_mostly_named():
    table = GameTable(500)
    reader = Reader(calibrate(table.teach().picture))
    pairs = [
        ("yellow", "blue"),
        ("pink", "white"),
        ("yellow", "turquoise"),
        ("pink", "brown"),
        ("brown", "blue"),
    ]
    readings = [reader.read(table.throw(pair, "stacked").picture, pair) for pair in pairs]
    assert not any(reading.sure for reading in readings)
    assert sum(Trouble.STACKED in kinds(reading) for reading in readings) >= 3


@pytest.mark.slow
@traced
@pytest.mark.parametrize("expect", [None, ("white", "pink", "blue", "yellow")], ids=["photo", "first throw"])
def test_a_die_that_peeps_out_below_another_is_noticed_with_no_profile(expect):
    table = GameTable(501)
    for _ in range(3):
        shot = table.throw(("white", "pink", "blue", "yellow"), "stacked")
        assert Trouble.STACKED in kinds(Reader().read(shot.picture, expect))


@pytest.mark.slow
@traced
def test_a_3_with_one_pip_in_shade_is_not_taken_for_a_2():
    table = rendered(5076, None)
    _, shot = table["shots"][13]
    assert shot.dice == {"pink": 3, "white": 3}
    reading = Reader(calibrate(table["teach"][0].picture, table["empty"])).read(shot.picture, list(shot.dice))
    pink = reading.dice[-1]
    assert 3 in (pink.likely[:1] if pink.sure else pink.likely)


@traced
def test_a_training_scene_depends_on_its_seed_alone():
    first, again, other = (generate.scene(np.random.default_rng(seed))[0] for seed in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).any()


def measured(cases):
    rows = defaultdict(Row)
    for case in cases:
        rows[case.row].measure(case, None)
    return rows


@pytest.mark.slow
@needs("trays")
def test_the_shared_trays():
    rows = measured(trays(SHARED / "trays"))
    throws = rows["trays, throws"]
    assert throws.ours.right >= 0.995 * throws.ours.dice
    assert throws.counts["taken"] >= 0.95 * throws.counts["pictures"]
    assert throws.counts["wrong"] == rows["trays, trouble"].counts["taken"] == 0


@pytest.mark.slow
@needs("trays")
def test_the_shared_troubles_are_doubted_with_no_profile():
    troubled = [case for case in trays(SHARED / "trays") if case.trouble]
    assert len(troubled) == 12
    assert not any(replace(case, reader=Reader()).read().sure for case in troubled)
    assert not any(Reader().read(case.picture).sure for case in troubled)


@pytest.mark.slow
@needs("colours")
def test_the_shared_colours():
    (row,) = measured(with_profiles(SHARED / "colours")).values()
    assert row.ours.right >= 0.99 * row.ours.dice
    assert row.counts["taken"] >= 0.85 * row.counts["pictures"]
    assert row.counts["wrong"] == 0


@needs("cases")
def test_dark_dice_with_red_pips_are_not_overlooked():
    reading = Reader().read(load_photo(SHARED / "cases" / "dark-dice.jpg"))
    assert sorted(die.value for die in reading.dice) == [1, 1, 3, 4, 6, 6]


@needs("cases")
def test_a_seventh_die_beside_the_tray_is_not_taught():
    with pytest.raises(CalibrationError, match="too-many-dice"):
        calibrate(load_photo(SHARED / "cases" / "seven-dice.png"))


@pytest.mark.slow
@needs("photos")
def test_the_shared_photos():
    for row in measured(photos(SHARED / "photos")).values():
        assert row.ours.right >= 0.997 * row.ours.dice
        assert row.counts["taken"] >= 0.95 * row.counts["pictures"]
        assert row.counts["wrong"] == 0


@pytest.mark.slow
@needs("trays")
def test_the_shared_trays_when_pushed():
    throws, troubles = measured(pushed_trays(SHARED / "trays")).values()
    assert throws.counts["taken"] >= 0.95 * throws.counts["pictures"]
    assert throws.counts["wrong"] == troubles.counts["taken"] == 0


@pytest.mark.slow
@needs("footage")
def test_the_shared_stills():
    (row,) = measured(stills(SHARED / "footage")).values()
    assert row.ours.right >= 0.997 * row.ours.dice
    assert row.counts["taken"] >= 0.95 * row.counts["pictures"]
    assert row.counts["wrong"] == 0


@pytest.mark.slow
@needs("footage")
@pytest.mark.parametrize("name", ["burak", "kingjacker"])
def test_a_shared_series_with_a_profile(name):
    (row,) = measured(series(SHARED / "footage", name, profiles=1)).values()
    assert row.counts["taken"] >= 0.95 * row.counts["pictures"]
    assert row.counts["wrong"] == 0


def after_cocked_throws(seed, counts):
    """Return a table's profile, and the last of some throws of so many dice, one of them cocked."""
    table = GameTable(seed)
    profile = calibrate(table.teach().picture, table.throw([]).picture)
    shots = [table.throw([COLOURS[n] for n in table.rng.permutation(6)[:many]], "cocked") for many in counts]
    return profile, shots[-1]


@pytest.mark.parametrize(("seed", "throws"), [(202, 5), (203, 2), (219, 5), (232, 1), (237, 5), (244, 6)])
def test_a_cocked_die_that_passes_a_first_look_is_doubted(seed, throws):
    """In the last throw, one view with the flat lean as a hint takes it for flat."""
    profile, shot = after_cocked_throws(seed, [2, 3, 4, 2, 3, 4][:throws])
    assert Trouble.COCKED in kinds(Reader(profile).read(shot.picture, list(shot.dice)))


@pytest.mark.parametrize(("seed", "throws"), [(9002, 2), (9028, 2), (9136, 2)])
def test_a_cocked_die_that_looks_flat_off_centre_is_doubted(seed, throws):
    profile, shot = after_cocked_throws(seed, [6] * throws)
    assert Trouble.COCKED in kinds(Reader(profile).read(shot.picture, COLOURS))


@pytest.mark.parametrize(("seed", "throws", "taught"), [(3027, 6, True), (3056, 6, True), (3040, 2, False)])
def test_a_cocked_die_that_looks_flat_but_for_its_place_is_doubted(seed, throws, taught):
    profile, shot = after_cocked_throws(seed, [2, 3, 4, 2, 3, 4][:throws])
    assert Trouble.COCKED in kinds(Reader(profile if taught else None).read(shot.picture, list(shot.dice)))


@pytest.mark.parametrize(("seed", "counts"), [(7000, [2, 3, 4, 5, 6, 2, 3, 4, 5]), (9145, [6] * 4)])
def test_a_die_on_its_edge_is_doubted(seed, counts):
    profile, shot = after_cocked_throws(seed, counts)
    assert Trouble.COCKED in kinds(Reader(profile).read(shot.picture, list(shot.dice)))
