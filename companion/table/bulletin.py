"""What one player's change did to the others, who must be told."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, NamedTuple

from companion.table.correction import Correction, Misfit
from companion.table.timeline import Timeline

Kind = Literal["undone", "corrected", "replaced", "refused", "lapsed", "away"]


class Bulletin(NamedTuple):
    """A message for the screens of some seats, or with None for all. Its maker's own screen is spared it."""

    kind: Kind
    maker: frozenset[int] | None  # the seats of the phone that made the change; None for the box
    maker_name: str
    seats: frozenset[int] | None
    misfits: tuple[Misfit, ...] = ()
    correction: Correction | None = None

    @staticmethod
    def of(
        kind: Kind,
        maker: frozenset[int] | None,
        timeline: Timeline,
        seats: frozenset[int] | None,
        misfits: Iterable[Misfit] = (),
    ) -> Bulletin:
        name = timeline.game.setup.players[min(maker) - 1] if maker else ""
        return Bulletin(kind, maker, name, seats, tuple(misfits))
