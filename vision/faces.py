"""Top faces: the judge network looks at each spot from several views, and the pip layouts check it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from vision import finding, layouts, networks
from vision.finding import Spot
from vision.networks import CROP, CROP_EDGE, Array

# Thresholds on the judge's chances. docs/reader.md has the error rates behind them.
SURE_NUMBER, SURE_DIE, MAYBE_DIE = 0.97, 0.9, 0.25
_WORTH_A_LOOK = 0.04
_LAYOUT_WEIGHT = 8  # what a perfect fit of the pips is worth, in logits
_MIRROR = np.diag([-1.0, 1.0])
_EDGES = np.array(
    [(t, side)[::order] for t in np.linspace(-0.27, 0.27, 7) for side in (-0.465, 0.465) for order in (1, -1)]
)


@dataclass(frozen=True, eq=False)
class Face:
    """`axes` are its edges in pixels. `lean` points from it to the bottom face, in edges: 0 is from above."""

    centre: Array
    axes: Array
    lean: Array
    logits: Array  # a row of the judge's outputs for each view
    pips: layouts.Pips = layouts.UNSEEN

    @cached_property
    def size(self) -> float:
        return math.sqrt(abs(self.axes[0, 0] * self.axes[1, 1] - self.axes[0, 1] * self.axes[1, 0]))

    @cached_property
    def chances(self) -> Array:
        """The chance of each number from 1 to 6, over all views."""
        logits = self.logits[:, networks.VALUES]
        odds = np.exp(logits - logits.max(1, keepdims=True))
        return np.asarray((odds / odds.sum(1, keepdims=True)).sum(0) / len(odds))

    @cached_property
    def _flags(self) -> list[float]:
        return list(networks.sigmoid(self.logits[:, :4].mean(0)).tolist())

    def chance(self, flag: int) -> float:
        """The chance of one of the judge's flags, such as `networks.COCKED`."""
        return self._flags[flag]

    @cached_property
    def likely(self) -> tuple[int, ...]:
        """The three likeliest numbers, by both methods together."""
        scores = np.log(self.chances + 1e-4) + _LAYOUT_WEIGHT * np.array(self.pips.fits or 0)
        return tuple((np.argsort(-scores)[:3] + 1).tolist())

    @property
    def value(self) -> int:
        return self.likely[0]

    @cached_property
    def believable(self) -> bool:
        """Whether this is more likely a die than not, by both methods together."""
        judged = self.logits[:, networks.IS_DIE].mean() - 2 * self.chance(networks.COVERED)
        return bool(
            (self.sure and not self.may_be_a_mark)
            or judged + _LAYOUT_WEIGHT * min(0, max(self.pips.fits) - 0.7) > 0
        )

    @cached_property
    def sure(self) -> bool:
        """Whether both methods read the same number, and the judge has no doubt."""
        confident = self.chances[self.value - 1] >= SURE_NUMBER and self.chance(networks.IS_DIE) >= SURE_DIE
        return bool(confident and self.pips.allows(self.value) and self.chance(networks.COVERED) < 0.8)

    @property
    def may_be_a_mark(self) -> bool:
        """Whether this may be a letter or a stain that passes for a single pip."""
        return self.value == 1 and self.chance(networks.IS_DIE) < 0.99 and max(self.pips.fits) < 0.65

    def flank(self, picture: Array) -> layouts.Colour:
        """Return the colour of the die's edges and sides, which a lamp mirrored in its top leaves alone."""
        edges = _EDGES @ self.axes.T
        facing = edges @ self.lean > -0.1 * self.size * math.hypot(*self.lean)
        places = (self.centre + edges[facing] + 0.4 * self.size * self.lean).round().astype(int)
        x, y = places.clip(0, np.array(picture.shape[1::-1]) - 1).T
        blue, green, red = (np.sort(picture[y, x], axis=0)[len(x) // 2] / 255).tolist()
        return blue, green, red

    def distance(self, other: Face) -> float:
        """How far apart two faces' centres are, in pixels."""
        return math.dist(self.centre, other.centre)


def cut(picture: Array, centre: Array, axes: Array, side: int) -> Array:
    """Return the parallelogram with these edges around a centre, as a square picture."""
    fine = min(4, int(math.hypot(*axes[:, 0]) / side + 0.3) or 1)  # several samples a pixel, against aliasing
    step = axes / (side * fine)
    matrix = np.column_stack([step, centre - step.sum(1) * (side * fine - 1) / 2])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    square = cv2.warpAffine(picture, matrix, (side * fine,) * 2, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return square if fine == 1 else cv2.resize(square, (side, side), interpolation=cv2.INTER_AREA)


def _turned(angle: float) -> Array:
    return np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])


def _judge(picture: Array, views: Sequence[tuple[Array, Array]]) -> list[Face]:
    """Each view is a centre and the edges of the face that is supposed to be there."""
    if not views:
        return []
    crops = np.array([cut(picture, centre, axes * CROP / CROP_EDGE, CROP) for centre, axes in views])
    verdicts = networks.run("judge", networks.judge_input(crops)).reshape(len(views), -1)
    faces = []
    for (centre, frame), verdict in zip(views, verdicts, strict=True):
        wide, high, shear = verdict[networks.STRETCH].clip(-0.45, 0.8).tolist()
        cos, sin = verdict[networks.TURN]
        axes = frame @ np.array([[1 + wide, shear], [shear, 1 + high]]) @ _turned(math.atan2(sin, cos) / 4)
        lean = frame @ verdict[networks.LEAN] / math.hypot(*frame[:, 0])
        faces.append(Face(centre + frame @ verdict[networks.CENTRE], axes, lean, verdict[None]))
    return faces


def _apart(faces: list[Face]) -> list[Face]:
    """Keep the best of the faces that claim one place. A big die's pip may look like a small die."""
    kept: list[Face] = []
    for face in sorted(
        faces, key=lambda f: -min(f.logits[:, networks.IS_DIE].mean(), 5) - math.log(f.size + 1)
    ):
        if all(face.distance(other) > 0.55 * max(face.size, other.size) for other in kept):
            kept.append(face)
    return kept


def _look_again(picture: Array, faces: list[Face], upright: Upright, twists: Sequence[Array]) -> list[Face]:
    views = [(f.centre, upright(f.centre) @ twist * f.size) for f in faces for twist in twists]
    seen, merged = iter(_judge(picture, views)), []
    for face in faces:
        looks = [next(seen) for _ in twists]
        centre, lean = (np.mean(parts, 0) for parts in zip(*((f.centre, f.lean) for f in looks), strict=True))
        merged.append(Face(centre, looks[0].axes, lean, np.vstack([face.logits, *(f.logits for f in looks)])))
    return merged


@dataclass(frozen=True)
class Upright:
    """How a flat die leans at each place: `middle + slope × (place − centre)`. The default knows nothing."""

    centre: tuple[float, float] = (0, 0)
    middle: tuple[float, float] = (0, 0)
    slope: float = 0

    def lean(self, place: Array) -> Array:
        return np.asarray(self.middle + self.slope * (place - self.centre))

    def tilt(self, face: Face) -> float:
        """Return roughly the sine of the angle between this face and a flat one. 0 if nothing is known."""
        if self is UNKNOWN:
            return 0
        flat = self.lean(face.centre)
        return math.dist(face.lean, flat) / math.sqrt(1 + 0.5 * float(flat @ flat))

    def __call__(self, place: Array) -> Array:
        """Return the turn that shows a die's sides below its top, as the judge learnt steep views."""
        x, y = self.lean(place)
        return _turned(-math.atan2(x, y) if math.hypot(x, y) > 0.3 else 0)


UNKNOWN = Upright()
_TWISTS = [np.eye(2), _turned(0.45) * 1.08, _turned(-0.45) @ _MIRROR * 0.93]


def read_faces(picture: Array, spots: Sequence[Spot], upright: Upright = UNKNOWN) -> list[Face]:
    """Return what may be top faces at these spots. The less plain a face is, the more views it gets."""
    places = [np.array([spot.x, spot.y]) for spot in spots]
    first = _judge(picture, [(at, upright(at) * spot.size) for at, spot in zip(places, spots, strict=True)])
    faces = _apart([face for face in first if face.chance(networks.IS_DIE) > _WORTH_A_LOOK and face.size > 4])
    done = []
    if upright is not UNKNOWN:  # then size and lean vouch for a face too, and one clear view is enough
        done = [f for f in _with_pips(picture, [f for f in faces if _clear(f)]) if _plain(f, upright, 0.5)]
        faces = [face for face in faces if all(face.centre is not other.centre for other in done)]
    faces = _with_pips(picture, _look_again(picture, faces, upright, [_MIRROR]))
    done += [face for face in faces if _plain(face, upright)]
    # The first view was off centre, so it no longer counts.
    doubtful = [
        replace(face, logits=face.logits[1:])
        for face in faces
        if not _plain(face, upright) and face.chance(networks.IS_DIE) > _WORTH_A_LOOK
    ]
    done += _with_pips(picture, _look_again(picture, doubtful, upright, _TWISTS))
    return _without_sides(
        _apart([face for face in done if face.chance(networks.IS_DIE) > MAYBE_DIE]), upright
    )


def _without_sides(faces: list[Face], upright: Upright) -> list[Face]:
    """In a steep view, a flat die's side can pass for the top of a cocked one."""
    tops = [
        face
        for face in faces
        if face.sure and face.chance(networks.COCKED) < 0.3 and upright.tilt(face) < 0.25
    ]

    def is_side(face: Face) -> bool:
        near = any(
            math.dist(face.centre, top.centre + top.lean * top.size / 2) < 0.7 * top.size for top in tops
        )
        return near and face not in tops and (upright.tilt(face) > 0.6 or not face.sure)

    return [face for face in faces if not is_side(face)]


def studied(picture: Array, faces: list[Face], upright: Upright) -> list[Face]:
    """Measure faces again from several views, where exactness matters more than time."""
    return _with_pips(picture, _look_again(picture, faces, upright, _TWISTS))


def _clear(face: Face) -> bool:
    return bool(face.chances.max() > 0.999 and face.chance(networks.IS_DIE) > 0.98)


def _plain(face: Face, upright: Upright, least_fit: float = 0) -> bool:
    odd = (
        face.chance(networks.COCKED) > 0.15
        or face.chance(networks.STACKED) > 0.7
        or upright.tilt(face) > 0.17
    )
    return face.sure and max(face.pips.fits) > least_fit and not odd


def _with_pips(picture: Array, faces: list[Face]) -> list[Face]:
    squares = [cut(picture, face.centre, face.axes, layouts.SIDE) for face in faces]
    return [replace(face, pips=pips) for face, pips in zip(faces, layouts.fit(squares), strict=True)]


@dataclass(frozen=True, eq=False)
class Sweep:
    """`disputed` says that the finder is sure of a die where the judge sees none."""

    faces: list[Face]
    hand: Array
    disputed: bool


def find_faces(picture: Array) -> Sweep:
    """Find dice of any size, with nothing known of the table."""
    height, width = picture.shape[:2]
    zoom = min(0.6, 560 / math.sqrt(width * height))
    levels = [finding.search(picture, zoom)]
    while min(width, height) * zoom / 2 ** len(levels) >= 40:
        levels.append(finding.search(picture, zoom / 2 ** len(levels)))
    faces = read_faces(picture, _distinct([spot for level in levels for spot in level.spots]))
    # A large photo may hold dice too small for that. Looking closer is slow, so it needs a reason.
    while zoom < 0.35 and zoom**2 * width * height < 1.5e6 and _usual_size(faces) * zoom < 11:
        zoom *= 2
        levels.insert(0, finding.search(picture, zoom))
        finer = [face for face in read_faces(picture, levels[0].spots) if face.believable]
        dice = [face for face in finer if face.sure and face.value > 1]  # no die has dice for pips
        faces = _apart([f for f in faces if sum(f.distance(die) < f.size / 2 for die in dice) < 2] + finer)
    size = _usual_size(faces) or min(width, height) / 10
    nearest = min(levels, key=lambda level: abs(math.log(size * level.hand.shape[1] / width / 4)))
    strong = (spot for spot in nearest.spots if spot.heat > 0.65 and 0.7 < spot.size / size < 1.4)
    disputed = any(all(math.dist((s.x, s.y), f.centre) > f.size for f in faces) for s in strong)
    return Sweep(faces, nearest.hand, disputed)


def _usual_size(faces: list[Face]) -> float:
    sizes = [face.size for face in faces if face.sure]
    return float(np.median(sizes)) if len(sizes) > 1 else 0  # one alone may be a tray seen from afar


def _distinct(spots: list[Spot]) -> list[Spot]:
    kept: list[Spot] = []
    for spot in sorted(spots, key=lambda spot: -spot.heat):
        twins = (other for other in kept if 0.7 < other.size / spot.size < 1.43)
        if all(math.hypot(spot.x - other.x, spot.y - other.y) > 0.35 * spot.size for other in twins):
            kept.append(spot)
    return kept[: finding.MOST_SPOTS]
