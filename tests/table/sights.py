"""Sights of throws, with the numbers and places that a test chooses."""

from dataclasses import replace

from companion.demo.gallery.throwing import thrown
from companion.rules import DICE, parse_event
from tests.table.games import FIRST_THROW
from vision.reading import Reading, SeenDie

NUMBERS = dict(parse_event(FIRST_THROW).dice)
BACKDROP = thrown(DICE)


def sight(numbers=NUMBERS, *, unmoved=False, places=None):
    dice = [SeenDie(d, n, (places or DICE).index(d) * 80 + 60, 200, 50) for d, n in numbers.items()]
    return replace(BACKDROP, reading=Reading(tuple(dice)), unmoved=unmoved)
