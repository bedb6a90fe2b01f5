"""What the reader's networks are taught agrees with what the pictures show."""

import shutil
import sys

import numpy as np
import pytest

from training.reader import generate
from training.reader.crops import Crops, HardExampleSampler
from training.reader.samples import Scenes
from training.reader.swatches import Swatches
from vision import networks

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    if not shutil.which("cc"):
        pytest.skip("the ray tracer needs a C compiler")
    made = tmp_path_factory.mktemp("scenes")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", ["generate", str(made), "--scenes", "16", "--seed", "900"])
        generate.main()
    return made


@pytest.fixture
def scenes(folder):
    return Scenes(folder, np.random.default_rng(1))


def test_a_die_leans_as_the_classifier_is_told_unless_it_is_cocked(scenes):
    crops, misses = Crops(scenes, fast=True), {0: [], 1: []}
    for number in crops.dice.pick(400):
        _, flat, target = crops.of_die(number)
        misses[target[networks.COCKED]].append(abs(complex(*target[networks.LEAN]) - flat))
    assert np.median(misses[0]) < 0.1 < 0.3 < np.median(misses[1])


def test_the_classifier_also_learns_without_a_profile_and_from_what_is_no_die(scenes):
    crops = Crops(scenes, fast=False)
    others = [crops.of_other(number) for number in crops.others.pick(50)]
    assert {crop.flat is None for crop in others} == {True, False}
    assert not any(crop.target.any() for crop in others)


def test_a_swatch_mostly_shows_its_matt_colour(scenes):
    swatches = Swatches(scenes)
    pictures, matt = zip(*(swatches.any() for _ in range(200)), strict=True)
    medians = networks.colour_estimator_input(np.array(pictures))[1]
    wanted = np.log(np.array(matt) + networks.DARKEST)
    strongest = np.arange(len(wanted)), wanted[:, :3].argmax(1)  # shine hides the weak colours
    assert np.percentile(abs(medians - wanted)[strongest], 40) < 0.1  # a third are drawn for their shine


def test_hard_samples_are_drawn_more_often_unless_they_are_unfair():
    sampler = HardExampleSampler(np.random.default_rng(1), np.ones(3), fair=np.array([1, 1, 0]))
    sampler.rate(np.arange(3), np.array([0, 99, 99]))
    easy, hard, unfair = np.bincount(sampler.pick(20_000))
    assert 20 * easy < hard < 30 * easy
    assert unfair == pytest.approx(easy, rel=0.2)
