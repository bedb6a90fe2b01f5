"""Whose sheet a screen shows."""

from collections.abc import Hashable
from functools import lru_cache

from companion.rules import Game, Move, outlook
from companion.rules.outlook import turn_of
from companion.table.role import Role
from companion.table.table import Table
from companion.table.throw.entry import ThrowEntry
from companion.ui.pages.game.state.hand_over import LastEntry
from companion.ui.pages.game.state.lapsing import Lapsing


class ShownSheet:
    """The sheet on one screen: the one that was asked for until the game moves on, else the one to act on.

    It follows from the table and from what was tapped. Looking at it changes nothing. Where all sheets lie
    side by side, each is `fixed` to its seat.
    """

    def __init__(self, table: Table, role: Role, throw: ThrowEntry, fixed: int | None = None) -> None:
        self.fixed = fixed
        self._table, self._role, self._throw = table, role, throw
        self._looked_at = Lapsing[int](
            lambda: (table.playing.id, turn_of(self._game), self._game.dice, len(table.state.undone))
        )
        self._last_mover = Lapsing[int](lambda: (table.playing.id, turn_of(self._game)))
        self._last_entry: LastEntry | None = None
        self._seats_given = lru_cache(maxsize=1)(lambda inputs: self._seats())  # a drawing asks fifty times

    @property
    def seat(self) -> int:
        """The seat whose sheet is shown."""
        return self.fixed or self._seats_given(self._inputs())[0]

    @property
    def next_seat(self) -> int | None:
        """The seat to act, for as long as the sheet of the player before is still shown."""
        return None if self.fixed else self._seats_given(self._inputs())[1]

    @property
    def looked_at(self) -> int | None:
        """The seat that was asked for, if any."""
        return self._looked_at.get()

    @property
    def playable(self) -> bool:
        """Whether this screen can move on it."""
        seat, next_seat = (self.fixed, None) if self.fixed else self._seats_given(self._inputs())
        timeline = self._table.state.playing
        return not next_seat and seat in timeline.game.to_move and self._role.may_move(timeline, seat)

    @property
    def die_hands_over(self) -> bool:
        """Whether a tap on a die can only be the next player's: they sit here, and the last is done."""
        next_seat = self.next_seat
        sits_here = bool(next_seat and self._table.shows(self._role, next_seat))
        return sits_here and self.seat not in self._game.to_move

    def situation(self) -> Hashable:
        """Return all that the moves on it depend on."""
        timeline, seat = self._table.state.playing, self.seat
        return timeline.id, seat, outlook.situation(timeline.game, seat)

    def look_at(self, seat: int | None) -> None:
        """Show a seat's sheet, or with None that of whoever has to act."""
        self._looked_at.set(None if seat in self._game.setup.paper else seat)
        self._last_entry = None

    def hand_over(self) -> None:
        """Leave the finished sheet for that of the player to act."""
        self._last_entry = None

    def follow(self, move: Move) -> None:
        """Stay with the player who is about to make a move on this screen."""
        timeline, held = self._table.playing, int(self._throw.held is not None)
        self._last_mover.set(move.seat)
        self._looked_at.set(None)
        self._last_entry = LastEntry(timeline.id, len(timeline.events), move, held)

    @property
    def _game(self) -> Game:
        return self._table.playing.game

    def _inputs(self) -> Hashable:
        table = self._table
        tapped = self._looked_at.kept, self._last_mover.kept, self._last_entry
        return (
            table.timeline,
            tapped,
            table.on_phones,
            self._role.seats,
            self._last_entry and self._throw.lifted,
        )

    def _seats(self) -> tuple[int, int | None]:
        seat, entry = self._seat_to_show(), self._last_entry
        if (
            entry is None
            or entry.move.seat == seat
            or self._throw.lifted
            or self._table.news.kind != "played"
        ):
            return seat, None
        mover = entry.move.seat
        # After a pass there is nothing to look at, unless the next tap might land on the wrong sheet.
        stays = entry.move.mark or mover in self._game.to_move or not self._table.shows(self._role, seat)
        is_fresh = self._role.plays(mover) and entry.is_fresh(self._table.playing)
        return (mover, seat) if stays and is_fresh else (seat, None)

    def _seat_to_show(self) -> int:
        timeline, game, news = self._table.playing, self._game, self._table.news
        if self.looked_at:
            return self.looked_at
        sheets = game.setup.sheet_seats
        here = [seat for seat in sheets if self._role.plays(seat)] or list(sheets)
        if news.kind == "undone" and news.timeline and (undone := news.timeline.seat_of(news.first)) in here:
            return undone
        last_mover = self._last_mover.get()
        if last_mover and last_mover in here and self._is_busy(last_mover):
            return last_mover

        def urgency(seat: int) -> tuple[bool, bool, bool, int]:
            return (
                seat in self._table.on_phones,
                not self._is_busy(seat),
                seat != last_mover,
                (seat - game.thrower) % len(game.players),
            )

        if people := [seat for seat in game.to_move if seat in here and seat not in timeline.computer]:
            return min(people, key=urgency)
        # A computer with its own dice is done in a moment, so its sheet would only flash by.
        if game.thrower in here and game.thrower not in timeline.throwing_computers:
            return game.thrower
        choosers = (
            timeline.seat_of(i) for i in reversed(range(len(timeline.events))) if timeline.is_choice(i)
        )
        first_person = min(here, key=lambda seat: seat in timeline.computer)
        return next((seat for seat in choosers if seat in here), first_person)

    def _is_busy(self, seat: int) -> bool:
        """Tell whether a seat has something that it must do, as against extra dice that it may take."""
        if seat not in self._game.to_move:
            return False
        player = self._game.player(seat)
        return bool(player.matches or player.choices) or player.step == "picking"
