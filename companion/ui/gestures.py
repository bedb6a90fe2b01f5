"""From each finger's way over a scene to the target that it means."""

from collections.abc import Hashable
from math import hypot
from typing import NamedTuple

from companion.ui.parts import holds_for, part_of
from companion.ui.scene.shapes import Scene, Target

DOUBLE_TAP = 0.5  # seconds in which a second tap may be the same tap again
_BOUNCE = 0.2  # the same for the keys that type a throw
_FINGER = 32  # how far apart the two may land, in the scene's units: 6 mm


class Touch(NamedTuple):
    """Where a finger is, in the scene's units, and when, in seconds."""

    x: float
    y: float
    at: float
    finger: Hashable = None


class _Tap(NamedTuple):
    touch: Touch
    target: Target
    scene: Scene
    moved: bool


class Gestures:
    """The fingers on one screen. One means nothing if the situation changes under it, or if it taps twice.

    In each part of the screen the latest finger counts, so a resting palm blocks nothing.
    """

    def __init__(self) -> None:
        self._down: dict[Hashable, tuple[str, Hashable]] = {}  # by finger: the part and stamp that it met
        self._last: dict[str, _Tap] = {}  # by part
        self._found: tuple[object, Target | None] = None, None

    def begin(self, scene: Scene, touch: Touch) -> None:
        target = self._under(scene, touch)
        part = part_of(target.key if target else None)
        self._down = {finger: met for finger, met in self._down.items() if met[0] != part}
        self._down[touch.finger] = part, None if self.is_double(scene, touch) else scene.stamp

    def part(self, touch: Touch) -> str | None:
        """Return the part on which a finger came down, unless it no longer counts."""
        return self._down[touch.finger][0] if touch.finger in self._down else None

    def target(self, scene: Scene, touch: Touch) -> Target | None:
        """Return what a finger means where it is now. On a neighbour's part, that is nothing."""
        part, began_under = self._down.get(touch.finger, ("", None))
        target = self._under(scene, touch) if holds_for(part, began_under, scene.stamp) else None
        return target if target and part_of(target.key) == part else None

    def end(self, scene: Scene, touch: Touch) -> Target | None:
        """Return what a finger that leaves here has tapped."""
        target = self.target(scene, touch)
        self._down.pop(touch.finger, None)
        return target

    def tapped(self, scene: Scene, target: Target, touch: Touch, *, moved: bool) -> None:
        """Hear of a tap, and whether it made a move. The same button is then another move."""
        self._last[part_of(target.key)] = _Tap(touch, target, scene, moved)

    def is_double(self, scene: Scene, touch: Touch) -> bool:
        """Tell whether a touch follows a tap so closely that it would hit what that tap has put there."""
        return any(_repeats(last, scene, touch) for last in self._last.values())

    def _under(self, scene: Scene, touch: Touch) -> Target | None:
        """A tap asks three times, and four sheets have many targets."""
        if (asked := (touch.x, touch.y, scene.targets)) != self._found[0]:
            self._found = asked, scene.target_at(touch.x, touch.y)
        return self._found[1]


def _repeats(last: _Tap, scene: Scene, touch: Touch) -> bool:
    if touch.at - last.touch.at >= DOUBLE_TAP:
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
