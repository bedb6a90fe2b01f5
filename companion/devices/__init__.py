"""Makes the camera, the button and the LED from the settings, and words their faults for a player."""

from companion.devices.cameras import make_camera
from companion.devices.faults import what_is_wrong, what_to_do
from companion.devices.pins import Pins

__all__ = ["Pins", "make_camera", "what_is_wrong", "what_to_do"]
