"""Confetti, for a new best."""

from math import sin
from random import Random

from companion.rules import AREAS
from companion.ui.scene import theme
from companion.ui.scene.canvas import Canvas
from companion.ui.scene.scale import IconSize

_PIECES = 48
_rng = Random(3)
# Each piece's place across the screen, its delay, and the phase of its flutter.
_FLIGHTS = [(_rng.random(), 0.45 * _rng.random(), 6 * _rng.random()) for _ in range(_PIECES)]


def draw_confetti(c: Canvas, progress: float) -> None:
    """Draw the areas' shapes falling through the screen. At 0 and at 1 there are none."""
    c.layer()
    for number, (across, delay, phase) in enumerate(_FLIGHTS):
        fallen, area = (progress - delay) / 0.55, AREAS[number % len(AREAS)]
        if 0 < fallen < 1:
            x = across * c.rect.w + 14 * sin(phase + 7 * fallen)
            c.icon(x, fallen * c.rect.h, area, IconSize.LARGE, theme.COLOURS[area])
