"""From candidates to top faces: the classifiers see each in a few views, and the pip layouts check them."""

from __future__ import annotations

import cmath
from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle
from typing import NamedTuple

from vision import networks
from vision.networks import CROP, CROP_EDGE
from vision.pips import glare, overlaps, patterns
from vision.pips.candidate import Candidate
from vision.pips.faces import UNKNOWN, Face, Upright
from vision.pyramid import Edges, Pyramid, along, dot

# Chances of being a die.
_WORTH_ANOTHER_VIEW = 0.04  # low, since a first view may be off centre
_WORTH_KEEPING = 0.25  # after all views. The reader decides what becomes of a doubtful face
_WORTH_RECOUNTING = 0.5
_NEARLY_SURE, _SURE_WHEN_CLEANED = 0.9, 0.985  # chances of a number, with its glare and without
# What one view must show to settle a face. This is far stricter than what four views must.
_CLEAR_NUMBER, _CLEAR_DIE, _CLEAR_FIT = 0.995, 0.98, 0.55
_CLEARLY_FLAT = 0.05, 0.02  # chances of being cocked: in a centred view, and in a second one
_CENTRED = 0.1  # in die edges
# Beyond these, a face gets all views before it is called cocked or stacked, or not.
_SUSPECT_COCKED, _SUSPECT_COCKED_WITH_PROFILE, _SUSPECT_STACKED = 0.15, 0.05, 0.7
_SUSPECT_TILT, _SUSPECT_TILT_UNHINTED = 0.13, 0.2  # as sines. A flat die's lean as a hint lessens the tilt
_CLAIMED = 0.4  # in die edges: a candidate this near a settled face is that face
_SMALLEST = 4  # pixels along an edge
_STRETCHES = (-0.45, 0.8)  # as shares of an edge: the classifier was shown no more

# The ways in which a view is turned, zoomed and mirrored, so that the views' errors differ.
_STRAIGHT: Edges = (1, 1j)
_MIRRORED: Edges = (-1, 1j)
_WIDER, _NARROWER = cmath.rect(1.08, 0.45), cmath.rect(0.93, -0.45)
_VARIATIONS: list[Edges] = [_STRAIGHT, (_WIDER, _WIDER * 1j), (-_NARROWER, _NARROWER * 1j)]
# For a number in doubt. They show the pips larger, and less of the sides and neighbours that mislead.
_CLOSE_UPS: list[Edges] = [
    ((-1) ** n * cmath.rect(zoom, turn), cmath.rect(zoom, turn) * 1j)
    for n, (zoom, turn) in enumerate(
        [(0.92, 0), (0.92, 0.45), (0.92, -0.45), (0.85, 0.22), (0.85, -0.22), (0.85, 0)]
    )
]


class _View(NamedTuple):
    """A crop to classify: the centre and the edges of the face that is supposed to be there."""

    centre: complex
    edges: Edges


def clear_faces(pyramid: Pyramid, candidates: Sequence[Candidate], upright: Upright) -> list[Face]:
    """Return the faces that the fast classifier finds beyond doubt. Their pips are not checked yet.

    A view that is off centre hides a tilt, so such a face gets a second one.
    """
    clear, unsure = [], []
    for face in _first_view(pyramid, candidates, upright, "fast_classifier"):
        is_centred = any(abs(each.place - face.centre) < _CENTRED * face.size for each in candidates)
        if is_centred and _is_clear(face, upright, _CLEARLY_FLAT[0]):
            clear.append(face)
        elif _lies_flat(face, upright):
            unsure.append(face.candidate)
    again = _first_view(pyramid, _unclaimed(unsure, clear), upright, "fast_classifier")
    return clear + [face for face in again if _is_clear(face, upright, _CLEARLY_FLAT[1])]


def read_faces(
    pyramid: Pyramid, candidates: Sequence[Candidate], upright: Upright = UNKNOWN, clear: Sequence[Face] = ()
) -> list[Face]:
    """Return what may be top faces at these places, and the `clear` ones. Doubtful ones get more views."""
    if upright is not UNKNOWN:  # the profile's lean vouches for a face too
        clear = _with_pips(pyramid, [*clear, *clear_faces(pyramid, _unclaimed(candidates, clear), upright)])
    faces = [face for face in clear if face.sure and face.pips.best_fit > _CLEAR_FIT]
    doubtful = [face for face in clear if face not in faces]
    doubtful += _first_view(pyramid, _unclaimed(candidates, clear), upright, "classifier")
    faces += _looked_at_again(pyramid, doubtful, upright) if doubtful else []
    faces = overlaps.without_sides(overlaps.without_duplicates(faces), upright)
    return [_recounted(pyramid, face, upright) if _is_worth_recounting(face) else face for face in faces]


def _looked_at_again(pyramid: Pyramid, faces: list[Face], upright: Upright) -> list[Face]:
    faces = measured_closely(pyramid, faces, upright, [_MIRRORED])
    plain = [face for face in faces if _is_plain(face, upright)]
    doubtful = [
        replace(face, outputs=face.outputs[1:])  # the first view was off centre, so it no longer counts
        for face in faces
        if face not in plain and face.chance(networks.IS_DIE) > _WORTH_ANOTHER_VIEW
    ]
    closer = measured_closely(pyramid, doubtful, upright)
    return plain + [face for face in closer if face.chance(networks.IS_DIE) > _WORTH_KEEPING]


def measured_closely(
    pyramid: Pyramid, faces: list[Face], upright: Upright, variations: Sequence[Edges] = _VARIATIONS
) -> list[Face]:
    """Measure faces again from more views, and fit their pips."""
    faces = _with_more_views(pyramid, faces, upright, variations)
    if upright is not UNKNOWN:  # given a flat die's lean as a hint, the classifier is apt to see just that
        unbiased = _with_more_views(pyramid, faces, upright, variations, hint=False)
        faces = [replace(face, lean=other.lean) for face, other in zip(faces, unbiased, strict=True)]
    return _with_pips(pyramid, faces)


def seen_afresh(pyramid: Pyramid, faces: Sequence[Face], upright: Upright) -> list[Face]:
    """Look at faces again from several views, in which the earlier ones have no say."""
    return _with_more_views(pyramid, [replace(face, outputs=[]) for face in faces], upright, _VARIATIONS)


def _is_worth_recounting(face: Face) -> bool:
    in_doubt = face.borderline or face.may_be_a_mark or not face.counted
    return in_doubt and face.chance(networks.IS_DIE) > _WORTH_RECOUNTING


def _recounted(pyramid: Pyramid, face: Face, upright: Upright) -> Face:
    """Add close-ups to a face's views. They show too little of its sides to tell its lean."""
    [closer] = _with_pips(pyramid, _with_more_views(pyramid, [face], upright, _CLOSE_UPS))
    large = pyramid.cut(closer.centre, closer.edges, patterns.LARGE_SIDE)
    closer = replace(closer, lean=face.lean, pips=patterns.without_glints(closer.pips, large))
    return closer if closer.counted and not closer.borderline else _confirmed_without_glare(pyramid, closer)


def _confirmed_without_glare(pyramid: Pyramid, face: Face) -> Face:
    """Glare may hide a pip, so the cleaned picture only confirms a number that is nearly sure without it."""
    value = face.value
    nearly_sure = face.chances[value - 1] > _NEARLY_SURE and face.pips.allows(value)
    if not nearly_sure or not (cleaned := glare.painted_out(pyramid, face)):
        return face
    picture, unread = cleaned
    [clean] = _with_pips(picture, _with_more_views(picture, [unread], UNKNOWN, _CLOSE_UPS))
    if clean.chances[value - 1] < _SURE_WHEN_CLEANED or not clean.pips.allows(value):
        return face
    outputs = [list(output) for output in face.outputs]
    for output, cleaner in zip(outputs, cycle(clean.outputs)):
        output[networks.VALUES] = cleaner[networks.VALUES]
    return replace(face, outputs=outputs, pips=replace(face.pips, fits=clean.pips.fits))


def _first_view(
    pyramid: Pyramid, candidates: Sequence[Candidate], upright: Upright, network: str
) -> list[Face]:
    if not candidates:
        return []
    views = [_view(candidate.place, candidate.size, upright) for candidate in candidates]
    faces = _classify(pyramid, views, upright, network)
    return overlaps.without_duplicates(
        [
            face
            for face in faces
            if face.chance(networks.IS_DIE) > _WORTH_ANOTHER_VIEW and face.size > _SMALLEST
        ]
    )


def _unclaimed(candidates: Sequence[Candidate], faces: Sequence[Face]) -> list[Candidate]:
    return [c for c in candidates if all(abs(c.place - face.centre) > _CLAIMED * face.size for face in faces)]


def _is_clear(face: Face, upright: Upright, most_cocked: float) -> bool:
    confident = max(face.chances) > _CLEAR_NUMBER and face.chance(networks.IS_DIE) > _CLEAR_DIE
    return confident and face.chance(networks.COCKED) <= most_cocked and _lies_flat(face, upright)


def _view(centre: complex, size: float, upright: Upright, variation: Edges = _STRAIGHT) -> _View:
    edge = upright.turn(centre) * size
    return _View(centre, (variation[0] * edge, variation[1] * edge))


def _classify(
    pyramid: Pyramid, views: Sequence[_View], upright: Upright, network: str = "classifier"
) -> list[Face]:
    if not views:
        return []
    span, side = CROP / CROP_EDGE, networks.CROPS[network]
    crops = [pyramid.cut(centre, (across * span, down * span), side) for centre, (across, down) in views]
    inputs = networks.classifier_input(crops, [_flat_lean(view, upright) for view in views])
    outputs = networks.run(network, inputs).reshape(len(views), -1).tolist()
    return list(map(_face, views, outputs))


def _flat_lean(view: _View, upright: Upright) -> complex | None:
    """Return how a flat die leans in a view, if that is known."""
    if upright is UNKNOWN:
        return None
    across, down = view.edges
    lean = upright.lean(view.centre) / abs(across)
    return complex(dot(lean, across), dot(lean, down))


def _face(view: _View, output: list[float]) -> Face:
    """Carry what the classifier has seen in a view over to the picture."""
    least, most = _STRETCHES
    wider, higher, shear = [min(most, max(least, part)) for part in output[networks.STRETCH]]
    stretched = along(view.edges, 1 + wider, shear), along(view.edges, shear, 1 + higher)
    turn = cmath.rect(1, cmath.phase(complex(*output[networks.TURN])) / 4)  # a square repeats four times
    edges = along(stretched, turn.real, turn.imag), along(stretched, -turn.imag, turn.real)
    lean = along(view.edges, *output[networks.LEAN]) / abs(view.edges[0])
    return Face(view.centre + along(view.edges, *output[networks.CENTRE]), edges, lean, [output])


def _with_more_views(
    pyramid: Pyramid, faces: list[Face], upright: Upright, variations: Sequence[Edges], hint: bool = True
) -> list[Face]:
    views = [_view(face.centre, face.size, upright, variation) for face in faces for variation in variations]
    results = iter(_classify(pyramid, views, upright if hint else UNKNOWN))
    merged = []
    for face in faces:
        seen = [next(results) for _ in variations]
        centre = sum(each.centre for each in seen) / len(seen)
        lean = sum(each.lean for each in seen) / len(seen)
        outputs = [*face.outputs, *(each.outputs[0] for each in seen)]
        merged.append(Face(centre, seen[0].edges, lean, outputs))
    return merged


def _is_plain(face: Face, upright: Upright) -> bool:
    return face.sure and not face.borderline and _lies_flat(face, upright, _SUSPECT_TILT_UNHINTED)


def _lies_flat(face: Face, upright: Upright, most_tilt: float = _SUSPECT_TILT) -> bool:
    most_cocked = _SUSPECT_COCKED if upright is UNKNOWN else _SUSPECT_COCKED_WITH_PROFILE
    return (
        face.chance(networks.COCKED) <= most_cocked
        and upright.tilt(face) <= most_tilt
        and face.chance(networks.STACKED) <= _SUSPECT_STACKED
    )


def _with_pips(pyramid: Pyramid, faces: list[Face]) -> list[Face]:
    squares = [pyramid.cut(face.centre, face.edges, patterns.SIDE) for face in faces]
    fitted = zip(faces, patterns.fit(squares), strict=True)
    return [Face(face.centre, face.edges, face.lean, face.outputs, pips) for face, pips in fitted]
