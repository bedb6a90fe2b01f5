"""A game at one moment. Playing an event gives a new one."""

from dataclasses import dataclass, field
from functools import cached_property

from companion.rules import legal, refusals, turns
from companion.rules.events import Die, Event, Move, Throw
from companion.rules.sheet import Sheet
from companion.rules.state import Dice, Player, Setup


@dataclass(frozen=True)
class Game:
    """A game at one moment. Begin with `Game.start`.

    `active` is the active player's seat, or 0 in solo's passive turn.
    """

    setup: Setup
    round: int
    active: int
    dice: Dice
    players: tuple[Player, ...]
    _legal: dict[int, tuple[Move, ...]] = field(default_factory=dict, init=False, repr=False, compare=False)

    @classmethod
    def start(cls, setup: Setup) -> "Game":
        """Return the game before its first throw."""
        return turns.start_round(cls(setup, 0, 1, Dice(), (Player(),) * len(setup.players)), 1)

    def player(self, seat: int) -> Player:
        """Return the state of a seat, 1-4."""
        if not 1 <= seat <= len(self.players):
            raise IndexError(f"there is no seat {seat}")
        return self.players[seat - 1]

    def sheet(self, seat: int) -> Sheet:
        """Return the sheet of a seat, 1-4."""
        return self.player(seat).sheet

    @property
    def thrower(self) -> int:
        """The seat that throws in this turn: the active one, and in solo's passive turn the only one."""
        return self.active or 1

    @property
    def over(self) -> bool:
        """Whether the last turn has ended."""
        return all(player.step == "done" for player in self.players)

    @cached_property
    def to_move(self) -> tuple[int, ...]:
        """The seats that have a move."""
        return tuple(
            seat
            for seat, player in enumerate(self.players, 1)
            if player.matches or player.choices or player.step in ("picking", "extras")
        )

    @property
    def awaited(self) -> tuple[Die, ...]:
        """The dice to be thrown now; none while any seat has a move."""
        return () if self.to_move else self.dice.hand

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats with the highest total, then the best single area; none until the game is over."""
        if not self.over:
            return ()
        results = [(player.sheet.total, max(player.sheet.scores)) for player in self.players]
        return tuple(seat for seat, result in enumerate(results, 1) if result == max(results))

    def legal_moves(self, seat: int | None = None) -> tuple[Move, ...]:
        """Return the legal moves of one seat, or of all."""
        if seat is None:
            return tuple(move for seat in self.to_move for move in self.legal_moves(seat))
        if seat not in self._legal:
            self._legal[seat] = tuple(legal.moves(self, seat))
        return self._legal[seat]

    def play(self, event: Event) -> "Game":
        """Return the game after an event, or raise `IllegalMove` with the reason."""
        if isinstance(event, Throw):
            refusals.check_throw(self, event)
            return turns.after_throw(self, event)
        if event.seat not in self.setup.seats or event not in self.legal_moves(event.seat):
            raise refusals.refusal(self, event)
        return turns.after_move(self, event)
