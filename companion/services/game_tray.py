"""The virtual tray of the game on the table."""

from collections.abc import Iterable, Mapping

from companion.services.virtual_tray import VirtualTray
from companion.table.table import Table


class GameTray(VirtualTray):
    """A virtual tray whose dice fall as the game's own chance has it, so that an undone throw comes again."""

    def __init__(self, table: Table) -> None:
        super().__init__()
        self._table = table

    def throw(self, colours: Iterable[str], values: Mapping[str, int] | None = None) -> dict[str, int]:
        wanted, timeline = list(colours), self._table.timeline
        fallen = timeline.virtual_numbers.items() if timeline else ()
        return super().throw(wanted, values or {die: number for die, number in fallen if die in wanted})
