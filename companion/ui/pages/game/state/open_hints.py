"""Which of the coach's hints a screen has open, and which move of its own it sets against them."""

from collections.abc import Hashable
from typing import NamedTuple

from companion.coach import Hint, Mistake
from companion.rules import Move
from companion.services.hints import Consultation, Hints
from companion.table.role import Role
from companion.ui.pages.game.state.lapsing import Lapsing
from companion.ui.pages.game.state.shown_sheet import ShownSheet

OWN = 0  # shown in the place of a hint's rank, while the player chooses a move of their own


class _Asked(NamedTuple):
    consultation: Consultation
    shown: int | None
    tried: Move | None = None


class OpenHints:
    """The hints for the shown sheet. They close when its situation changes."""

    def __init__(self, service: Hints, role: Role, sheet: ShownSheet) -> None:
        self._service, self._role, self._sheet = service, role, sheet
        self._kept = Lapsing[_Asked](sheet.situation)

    @property
    def shown(self) -> int | None:
        """The rank of the hint that is shown, or `OWN`, while the hints are open."""
        return asked.shown if (asked := self._asked) else None

    @property
    def are_open(self) -> bool:
        return self.shown is not None

    @property
    def ready(self) -> tuple[Hint, ...] | None:
        """The hints that this screen asked for in this situation, once the coach has them."""
        return asked.consultation.hints if (asked := self._asked) else None

    @property
    def tried(self) -> Move | None:
        """The player's own move that is set against the best. Another tap makes it."""
        return asked.tried if (asked := self._asked) else None

    @property
    def verdict(self) -> Mistake | None:
        """What the coach makes of the move that is tried, once it knows."""
        asked = self._asked
        return asked.consultation.verdicts.get(asked.tried) if asked and asked.tried else None

    @property
    def stamp(self) -> Hashable:
        """All that the meaning of a tap depends on."""
        return (asked := self._asked) and (asked.shown, asked.consultation.hints, asked.tried)

    def open(self) -> None:
        """Ask the coach, and show the best hint."""
        self._kept.set(_Asked(self._service.ask(self._role, self._sheet.seat), 1))

    def show(self, rank: int | None) -> None:
        if asked := self._asked:
            self._kept.set(_Asked(asked.consultation, rank))

    def make_way(self) -> None:
        """Let the player's own choice light the sheet. Open hints stay open."""
        if self.are_open:
            self.show(OWN)

    def hold_back(self, move: Move) -> bool:
        """Have a move weighed instead of made, if the hints are open and it is new to them. Say whether."""
        asked = self._asked
        if not asked or not self.are_open or move in (self.tried, *(hint.move for hint in self.ready or ())):
            return False
        self._kept.set(_Asked(asked.consultation, OWN, move))
        self._service.weigh(asked.consultation, move)
        return True

    def close(self) -> None:
        self.show(None)

    @property
    def _asked(self) -> _Asked | None:
        asked = self._kept.get()
        return asked if asked and self._service.holds(asked.consultation) else None
