"""What goes on in the tray from frame to frame, apart from the camera's own doing."""

from __future__ import annotations

from vision.floor import Floor
from vision.motion import Glance
from vision.profile import Profile
from vision.reading import Picture


def is_still(picture: Picture, before: Picture, profile: Profile | None) -> bool:
    """Whether nothing has moved between two pictures. With a profile, only the tray counts."""
    if picture.shape != before.shape:
        return False
    now, then = Glance(picture, 0, profile), Glance(before, 0, profile)
    floor = Floor(then, (), profile)
    return not now.lit_otherwise(then) and not any(map(floor.holds, now.movements_since(then)))
