"""From spots to top faces: the networks look at each from several views, and the pip layouts check them."""

from __future__ import annotations

import cmath
import math
from collections.abc import Sequence
from dataclasses import replace

from vision import layouts, networks
from vision.faces import MAYBE_DIE, SURE_NUMBER, UNKNOWN, Face, Upright
from vision.finding import Spot
from vision.networks import CROP, CROP_EDGE
from vision.pyramid import Edges, Pyramid, along, dot

_WORTH_A_LOOK = 0.04
_STRAIGHT: Edges = (1, 1j)
_MIRROR: Edges = (-1, 1j)
_TWISTS: list[Edges] = [
    _STRAIGHT,
    (cmath.rect(1.08, 0.45), cmath.rect(1.08, 0.45) * 1j),
    (-cmath.rect(0.93, -0.45), cmath.rect(0.93, -0.45) * 1j),
]


def read_faces(pyramid: Pyramid, spots: Sequence[Spot], upright: Upright = UNKNOWN) -> list[Face]:
    """Return what may be top faces at these spots. The less plain a face is, the more views it gets."""
    done: list[Face] = []
    if upright is UNKNOWN:
        faces = _first_look(pyramid, spots, upright, "judge")
    else:
        done, faces = _quick_look(pyramid, spots, upright)
    faces = _with_pips(pyramid, _look_again(pyramid, faces, upright, [_MIRROR]))
    done += [face for face in faces if _plain(face, upright)]
    # The first view was off centre, so it no longer counts.
    doubtful = [
        replace(face, verdicts=face.verdicts[1:])
        for face in faces
        if not _plain(face, upright) and face.chance(networks.IS_DIE) > _WORTH_A_LOOK
    ]
    done += studied(pyramid, doubtful, upright)
    return _without_sides(apart([face for face in done if face.chance(networks.IS_DIE) > MAYBE_DIE]), upright)


def studied(pyramid: Pyramid, faces: list[Face], upright: Upright) -> list[Face]:
    """Measure faces again from several views, where exactness matters more than time."""
    faces = _look_again(pyramid, faces, upright, _TWISTS)
    if upright is not UNKNOWN:  # told how a flat die leans, the judge is apt to see just that
        untold = _look_again(pyramid, faces, upright, _TWISTS, tell=False)
        faces = [replace(face, lean=other.lean) for face, other in zip(faces, untold, strict=True)]
    return _with_pips(pyramid, faces)


def apart(faces: list[Face]) -> list[Face]:
    """Keep the best of the faces that claim one place. A big die's pip may look like a small die."""
    kept: list[Face] = []
    for face in sorted(faces, key=lambda f: -min(f.logit(networks.IS_DIE), 5) - math.log(f.size + 1)):
        free = all(face.distance(other) > 0.55 * max(face.size, other.size) for other in kept)
        if free and not _is_tray(face, faces):
            kept.append(face)
    return kept


def _is_tray(face: Face, faces: list[Face]) -> bool:
    """A square tray with dice in it can pass for a die, but no die has dice for pips."""
    inside = [f for f in faces if f.size < face.size / 3 and f.distance(face) < face.size / 2]
    dice = [f for f in inside if f.chance(networks.IS_DIE) > 0.95 and max(f.chances[1:]) > SURE_NUMBER]
    return any(die.distance(dice[0]) > die.size / 2 for die in dice)


def _first_look(pyramid: Pyramid, spots: Sequence[Spot], upright: Upright, network: str) -> list[Face]:
    faces = _judge(pyramid, [_view(spot.place, spot.size, upright) for spot in spots], upright, network)
    return apart([face for face in faces if face.chance(networks.IS_DIE) > _WORTH_A_LOOK and face.size > 4])


def _quick_look(pyramid: Pyramid, spots: Sequence[Spot], upright: Upright) -> tuple[list[Face], list[Face]]:
    """Return the faces that one view settles, and the others. Size and lean vouch for them too."""

    def clear(face: Face) -> bool:
        return max(face.chances) > 0.995 and face.chance(networks.IS_DIE) > 0.98 and _lies_flat(face, upright)

    faces = list(filter(clear, _first_look(pyramid, spots, upright, "skimmer")))
    spots = [spot for spot in spots if all(abs(spot.place - f.centre) > 0.4 * f.size for f in faces)]
    judged = _first_look(pyramid, spots, upright, "judge")
    fitted = _with_pips(pyramid, [*faces, *filter(clear, judged)])
    done = [face for face in fitted if face.sure and max(face.pips.fits) > 0.55]
    return done, [face for face in faces + judged if all(face.centre != other.centre for other in done)]


def _view(centre: complex, size: float, upright: Upright, twist: Edges = _STRAIGHT) -> tuple[complex, Edges]:
    turn = upright.turn(centre) * size
    return centre, (twist[0] * turn, twist[1] * turn)


def _judge(
    pyramid: Pyramid, views: Sequence[tuple[complex, Edges]], upright: Upright, network: str = "judge"
) -> list[Face]:
    """Each view is a centre and the edges of the face that is supposed to be there."""
    if not views:
        return []
    wider, side = CROP / CROP_EDGE, networks.CROPS[network]
    crops = [pyramid.cut(centre, (a * wider, b * wider), side) for centre, (a, b) in views]
    shown = networks.judge_input(crops, [_flat(*view, upright) for view in views])
    verdicts = networks.run(network, shown).reshape(len(views), -1).tolist()
    return [_face(*view, verdict) for view, verdict in zip(views, verdicts, strict=True)]


def _flat(centre: complex, frame: Edges, upright: Upright) -> complex | None:
    """Return how a flat die leans in a view, if that is known."""
    lean = upright.lean(centre) / abs(frame[0])
    return None if upright is UNKNOWN else complex(dot(lean, frame[0]), dot(lean, frame[1]))


def _face(centre: complex, frame: Edges, verdict: list[float]) -> Face:
    wide, high, shear = (min(0.8, max(-0.45, part)) for part in verdict[networks.STRETCH])
    stretched = along(frame, 1 + wide, shear), along(frame, shear, 1 + high)
    turn = cmath.rect(1, cmath.phase(complex(*verdict[networks.TURN])) / 4)
    edges = along(stretched, turn.real, turn.imag), along(stretched, -turn.imag, turn.real)
    lean = along(frame, *verdict[networks.LEAN]) / abs(frame[0])
    return Face(centre + along(frame, *verdict[networks.CENTRE]), edges, lean, [verdict])


def _look_again(
    pyramid: Pyramid, faces: list[Face], upright: Upright, twists: Sequence[Edges], tell: bool = True
) -> list[Face]:
    views = [_view(face.centre, face.size, upright, twist) for face in faces for twist in twists]
    seen, merged = iter(_judge(pyramid, views, upright if tell else UNKNOWN)), []
    for face in faces:
        looks = [next(seen) for _ in twists]
        centre, lean = sum(f.centre for f in looks) / len(looks), sum(f.lean for f in looks) / len(looks)
        merged.append(Face(centre, looks[0].edges, lean, [*face.verdicts, *(f.verdicts[0] for f in looks)]))
    return merged


def _without_sides(faces: list[Face], upright: Upright) -> list[Face]:
    """In a steep view, a flat die's side can pass for the top of a cocked one."""
    tops = [f for f in faces if f.sure and f.chance(networks.COCKED) < 0.3 and upright.tilt(f) < 0.25]

    def is_side(face: Face) -> bool:
        near = any(abs(top.centre + top.lean * top.size / 2 - face.centre) < 0.7 * top.size for top in tops)
        return near and (upright.tilt(face) > 0.6 or not face.sure)

    return [face for face in faces if face in tops or not is_side(face)]


def _plain(face: Face, upright: Upright) -> bool:
    return face.sure and not face.borderline and _lies_flat(face, upright)


def _lies_flat(face: Face, upright: Upright) -> bool:
    cocked, stacked = face.chance(networks.COCKED), face.chance(networks.STACKED)
    return cocked <= (0.15 if upright is UNKNOWN else 0.05) and upright.tilt(face) <= 0.2 and stacked <= 0.7


def _with_pips(pyramid: Pyramid, faces: list[Face]) -> list[Face]:
    squares = [pyramid.cut(face.centre, face.edges, layouts.SIDE) for face in faces]
    fitted = zip(faces, layouts.fit(squares), strict=True)
    return [Face(face.centre, face.edges, face.lean, face.verdicts, pips) for face, pips in fitted]
