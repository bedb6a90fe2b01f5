"""What is selected on the shown sheet."""

from companion.rules import Die, Throw
from companion.table.table import Table
from companion.table.throw.entry import ThrowEntry
from companion.ui.pages.game.state.lapsing import Lapsing
from companion.ui.pages.game.state.selection import Selection, first_selection
from companion.ui.pages.game.state.shown_sheet import ShownSheet


class Selector:
    """The keeper of one screen's selection, which lapses when the shown sheet's situation changes."""

    def __init__(self, table: Table, throw: ThrowEntry, sheet: ShownSheet) -> None:
        self._table, self._throw, self._sheet = table, throw, sheet
        self._tapped = Lapsing[Selection](sheet.situation)
        self._confirmed_by: tuple[Throw, Die] | None = None
        self._known: tuple[object, Selection] | None = None

    @property
    def selection(self) -> Selection:
        """What was tapped; failing that, the die that was lifted, or else the only one that fits."""
        if not self._sheet.playable:
            return Selection()
        sources = (
            self._table.timeline,
            self._sheet.seat,
            self._tapped.kept,
            self._confirmed_by,
            self._throw.lifted,
        )
        if self._known is None or self._known[0] != sources:  # a drawing asks a dozen times
            self._known = sources, self._worked_out()
        return self._known[1]

    def _worked_out(self) -> Selection:
        tapped, game, seat = self._tapped.get(), self._table.playing.game, self._sheet.seat
        if tapped and tapped.die:
            return tapped
        if seat == game.thrower and (die := self._confirming_die() or self._throw.lifted):
            selection = (tapped or Selection())._replace(die=die)
            if selection.moves(game, seat):
                return selection
        return tapped or first_selection(game, seat)

    def select(self, selection: Selection | None) -> None:
        self._tapped.set(selection)

    def select_once_thrown(self, die: Die | None) -> None:
        """Have a die selected as soon as the throw that is now proposed counts."""
        throw = self._throw.proposed
        self._confirmed_by = (throw, die) if throw and die else None

    def clear(self) -> None:
        """Forget all that was tapped, so that no undo brings it back."""
        self._tapped.set(None)
        self._confirmed_by = None

    def _confirming_die(self) -> Die | None:
        if self._confirmed_by and self._table.playing.events[-1:] == self._confirmed_by[:1]:
            return self._confirmed_by[1]
        return None
