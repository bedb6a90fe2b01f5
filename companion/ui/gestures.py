"""From a finger's way over a scene to the target that it means."""

from collections.abc import Hashable
from math import hypot
from typing import NamedTuple

from companion.ui.scene.shapes import SNAP, Scene, Target

DOUBLE_TAP = 0.5  # seconds in which a second tap on the spot of a move is the same tap


class Touch(NamedTuple):
    """Where a finger is, in the scene's units, and when, in seconds."""

    x: float
    y: float
    at: float


class Gestures:
    """The finger on one screen. It means nothing if the situation changes under it, or if it taps twice."""

    def __init__(self) -> None:
        self._began_under: Hashable = None
        self._last_move: tuple[Touch, Target] | None = None

    def begin(self, scene: Scene, touch: Touch) -> None:
        self._began_under = None if self._is_double(touch) else scene.stamp

    def target(self, scene: Scene, touch: Touch) -> Target | None:
        """Return what the finger means where it is now."""
        return scene.target_at(touch.x, touch.y) if scene.stamp == self._began_under else None

    def end(self, scene: Scene, touch: Touch) -> Target | None:
        """Return what a finger that leaves here has tapped."""
        target, self._began_under = self.target(scene, touch), None
        return target

    def tapped(self, target: Target, touch: Touch, *, moved: bool) -> None:
        """Hear whether a tap made a move: a second one on its spot would land on whatever comes next."""
        self._last_move = (touch, target) if moved else None

    def _is_double(self, touch: Touch) -> bool:
        if self._last_move is None:
            return False
        first, target = self._last_move
        is_near = hypot(touch.x - first.x, touch.y - first.y) < SNAP
        return touch.at - first.at < DOUBLE_TAP and (is_near or not target.rect.distance(touch.x, touch.y))
