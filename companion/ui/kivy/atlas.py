"""One texture that holds every mask, so that a whole scene is drawn in one call."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from kivy.graphics.texture import Texture
from PIL import Image


class AtlasFull(Exception):
    """There is no room for another mask until the atlas is emptied."""


class Sprite(NamedTuple):
    """A mask's place in the texture, and the point in it by which it is positioned."""

    x: int
    y: int
    w: int
    h: int
    anchor_x: int
    anchor_y: int


class Atlas:
    """The one texture that holds every letter, icon and box drawn so far."""

    def __init__(self, side: int) -> None:
        self.side = side
        self.texture = Texture.create(size=(side, side), colorfmt="luminance")
        self._sprites: dict[Hashable, Sprite] = {}
        self._shelves: dict[int, tuple[int, int]] = {}  # by height: where the next mask goes
        self._top = 0

    @property
    def used(self) -> float:
        """The share of it that is taken."""
        return self._top / self.side

    def sprite(self, key: Hashable, make: Callable[[], tuple[Image.Image, int, int]]) -> Sprite:
        """Return a mask's place, drawing it first if it is new."""
        if key not in self._sprites:
            mask, anchor_x, anchor_y = make()
            mask = mask.crop((0, 0, min(mask.width, self.side - 2), min(mask.height, self.side - 2)))
            x, y = self._room(mask.width + 2, mask.height + 2)
            # A clear rim keeps neighbours from bleeding in.
            tile = mask.crop((-1, -1, mask.width + 1, mask.height + 1))
            self.texture.blit_buffer(tile.tobytes(), size=tile.size, pos=(x, y), colorfmt="luminance")
            self._sprites[key] = Sprite(x + 1, y + 1, mask.width, mask.height, anchor_x, anchor_y)
        return self._sprites[key]

    def empty(self) -> None:
        self._sprites.clear()
        self._shelves.clear()
        self._top = 0

    def _room(self, width: int, height: int) -> tuple[int, int]:
        height += -height % 4
        x, y = self._shelves.get(height, (self.side, 0))
        if x + width > self.side:
            if self._top + height > self.side:
                raise AtlasFull
            x, y = 0, self._top
            self._top += height
        self._shelves[height] = (x + width, y)
        return x, y
