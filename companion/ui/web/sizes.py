"""The size of a phone's scene. A unit is never less than a CSS pixel, so texts and keys keep their size."""

from companion.ui.scene.shapes import units_per_pixel

Size = tuple[int, int]
# The least that pages are laid out for. On a narrower screen they shrink, and on a lower one they scroll.
_LEAST_UPRIGHT, _LEAST_LYING = (360, 550), (640, 340)
_MOST_UPRIGHT, _MOST_LYING = (600, 1000), (1200, 720)
_WATCHED_UPRIGHT, _WATCHED_LYING = ((360, 640), _LEAST_UPRIGHT), ((900, 480), _LEAST_LYING)


def scene_size(width: float, height: float) -> Size:
    """Return the size of a scene for a page of some CSS pixels."""
    least, most = (_LEAST_LYING, _MOST_LYING) if width >= height else (_LEAST_UPRIGHT, _MOST_UPRIGHT)
    scale = max(min(1, units_per_pixel(width, height)), least[0] / width)
    return min(round(width * scale), most[0]), min(max(round(height * scale), least[1]), most[1])


def watched_size(width: float, height: float) -> Size:
    """Return one of a few sizes that fits on such a page, so that one drawing serves many watchers."""
    large, small = _WATCHED_LYING if width >= height else _WATCHED_UPRIGHT
    return large if large[0] <= width and large[1] <= height else small
