"""From a finger's way over a scene to the target that it means."""

from collections.abc import Hashable
from math import hypot
from typing import NamedTuple

from companion.ui.scene.shapes import Scene, Target

DOUBLE_TAP = 0.5  # seconds in which a second tap may be the same tap again
_BOUNCE = 0.2  # the same for the keys that type a throw
_FINGER = 32  # how far apart the two may land, in the scene's units: 6 mm


class Touch(NamedTuple):
    """Where a finger is, in the scene's units, and when, in seconds."""

    x: float
    y: float
    at: float


class _Tap(NamedTuple):
    touch: Touch
    target: Target
    scene: Scene
    moved: bool


class Gestures:
    """The finger on one screen. It means nothing if the situation changes under it, or if it taps twice."""

    def __init__(self) -> None:
        self._began_under: Hashable = None
        self._last: _Tap | None = None

    def begin(self, scene: Scene, touch: Touch) -> None:
        self._began_under = None if self.is_double(scene, touch) else scene.stamp

    def target(self, scene: Scene, touch: Touch) -> Target | None:
        """Return what the finger means where it is now."""
        return scene.target_at(touch.x, touch.y) if scene.stamp == self._began_under else None

    def end(self, scene: Scene, touch: Touch) -> Target | None:
        """Return what a finger that leaves here has tapped."""
        target, self._began_under = self.target(scene, touch), None
        return target

    def tapped(self, scene: Scene, target: Target, touch: Touch, *, moved: bool) -> None:
        """Hear of a tap, and whether it made a move. The same button is then another move."""
        self._last = _Tap(touch, target, scene, moved)

    def is_double(self, scene: Scene, touch: Touch) -> bool:
        """Tell whether a touch follows a tap so closely that it would hit what that tap has put there."""
        last = self._last
        if last is None or touch.at - last.touch.at >= DOUBLE_TAP:
            return False
        on_same_target = not last.target.rect.distance(touch.x, touch.y)
        if not on_same_target and hypot(touch.x - last.touch.x, touch.y - last.touch.y) > _FINGER:
            return False
        then, now = (each.target_at(touch.x, touch.y) for each in (last.scene, scene))
        if then and now and _is_key(then) and _is_key(now):  # the next die may well show the same number
            return touch.at - last.touch.at < _BOUNCE
        is_as_before = then and now and then.key == now.key and last.scene.page is scene.page
        return last.moved or not is_as_before


def _is_key(target: Target) -> bool:
    return target.key.startswith("key:")
