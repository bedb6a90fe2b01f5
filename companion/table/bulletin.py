"""What players have yet to be told about the others' changes."""

from collections.abc import Container, Iterable
from typing import Literal, NamedTuple

from companion.table.correction import Misfit
from companion.table.differences import differences
from companion.table.timeline import Timeline

Cause = Literal["undone", "corrected", "away", "changed"]  # how a sheet was changed
Kind = Literal[Cause, "put-aside", "deleted", "refused", "withdrawn", "lapsed", "seat-taken"]
_KEPT_FROM_OTHER_GAMES = 8  # bulletins about sheets; each holds two whole records


class Bulletin(NamedTuple):
    """A message that waits until it is read, or is no longer true.

    It is for a `screen`, or without one for whichever screen shows the `seat`. One about a sheet holds the
    game as its player last `knew` it, and tells how that differs from the game now. So many changes make one
    message, and changes that cancel out make none.
    """

    kind: Kind
    game_id: str
    makers: tuple[str, ...] = ()  # by name; the touchscreen has none
    seat: int = 0
    screen: str | None = None
    knew: Timeline | None = None
    left_as: Timeline | None = None  # the game, if it has left the table since

    def is_for(self, screen: str, seats: Container[int]) -> bool:
        """Tell whether it is for a screen that shows these seats."""
        return self.screen == screen if self.screen else self.seat in seats

    def changes(self, on_table: Timeline | None) -> tuple[Misfit, ...]:
        """Return how the sheet differs from what its player knew."""
        now = self.left_as or on_table
        return differences(self.knew, now, self.seat) if self.knew and now else ()

    def is_set_to_pass(self, on_table: Timeline | None) -> bool:
        """Tell whether its seat has been set to pass since, and still is."""
        now = self.left_as or on_table
        return bool(self.knew and now and self.seat in now.away and self.seat not in self.knew.away)

    def is_true(self, on_table: Timeline | None) -> bool:
        """Tell whether it is still worth telling."""
        if self.knew:
            return bool(self.changes(on_table)) or self.is_set_to_pass(on_table)
        is_on_table = on_table is not None and on_table.id == self.game_id
        return is_on_table != (self.kind in ("put-aside", "deleted"))


def merged(waiting: Iterable[Bulletin], new: Iterable[Bulletin]) -> list[Bulletin]:
    """Add bulletins to those that wait. A seat has one about its sheet, a screen one of each other kind."""
    by_subject: dict[object, Bulletin] = {}
    for bulletin in (*waiting, *new):
        about = bulletin.game_id if bulletin.knew else bulletin.kind
        subject = about, bulletin.seat, bulletin.screen
        if (first := by_subject.get(subject)) and first.knew:
            makers = tuple(dict.fromkeys((*first.makers, *bulletin.makers)))
            kind: Kind = first.kind if first.kind == bulletin.kind else "changed"
            bulletin = first._replace(kind=kind, makers=makers)
        by_subject[subject] = bulletin
    of_other_games = [bulletin for bulletin in by_subject.values() if bulletin.left_as]
    return [each for each in by_subject.values() if each not in of_other_games[:-_KEPT_FROM_OTHER_GAMES]]
