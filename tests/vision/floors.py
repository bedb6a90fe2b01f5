"""Ray-traced trays with plain floors, lit as the build guide says, as scenes for the cameras' stand-ins."""

from functools import cache

import numpy as np

from training.reader import scenes
from training.reader.tables import GameTable

# Reflectances, in blue, green and red.
FLOORS = {
    "black": (0.025, 0.025, 0.025),
    "dark green": (0.025, 0.065, 0.012),
    "grey": (0.2, 0.2, 0.2),
    "white": (0.8, 0.8, 0.8),
}
_HEADROOM = 0.8  # for glints, which are brighter than any matt thing


class PlainTable(GameTable):
    """The floor fills the picture, which is the worst for automatic exposure. The light does not drift."""

    def __init__(self, floor, seed):
        super().__init__(seed)
        stage = self.table.stage
        weave = 0.9 + 0.2 * self.table.grain[..., None]
        self.table.floor = self.table.surround = weave * np.array(FLOORS[floor])
        self.table.shutter = np.ones_like(self.table.shutter)
        stage["rim_colour"], stage["ambient"], stage["sheen"], stage["lamps"] = FLOORS[floor], 0.5, 0, 0
        stage["lamps"][0] = ((-45, 25, 55), (0.7, 0.7, 0.7), 0.3)
        self.sensor = scenes.Sensor(blur=0.5, noise=0.002, gamma=2.2, shoulder=0, sharpening=0, quality=98)
        self.gain = np.full(3, _HEADROOM / scenes.brightness(self.table))

    def _shoot(self, throw, colours, others, drift):
        return super()._shoot(throw, colours, others, np.ones(3))


@cache
def shots(floor, seed=1):
    """Return the empty tray, and two throws of all six dice."""
    table = PlainTable(floor, seed)
    return table.throw(()), table.teach(), table.teach()
