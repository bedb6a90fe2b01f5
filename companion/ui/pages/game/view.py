"""The game as one screen sees it: whose sheet is shown, what is selected on it, and what a tap does."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import lru_cache
from typing import Generic, TypeVar

from companion.coach import Hint
from companion.rules import Die, Game, Move, Throw, outlook, why_not
from companion.rules.cells import Cell
from companion.rules.outlook import turn_of
from companion.services.camera.tray_camera import TrayCamera
from companion.services.hints import Hints
from companion.storage import metadata
from companion.table.changes import Play
from companion.table.role import Role
from companion.table.table import Table
from companion.table.throw.entry import ThrowEntry
from companion.table.timeline import Timeline
from companion.text import words
from companion.text.i18n import _
from companion.ui.pages.game.hand_over import LastEntry
from companion.ui.pages.game.selection import Selection, first_selection

_Value = TypeVar("_Value")


class _While(Generic[_Value]):
    """A value that lapses once the game has moved on, as a function of the game tells."""

    def __init__(self, moment: Callable[[], Hashable]) -> None:
        self._moment = moment
        self.kept: tuple[Hashable, _Value] | None = None

    def get(self) -> _Value | None:
        return self.kept[1] if self.kept and self.kept[0] == self._moment() else None

    def set(self, value: _Value | None) -> None:
        self.kept = None if value is None else (self._moment(), value)


class GameView:
    """One screen's view of the game on the table. The game's page draws it, panel by panel."""

    def __init__(self, table: Table, role: Role, throw: ThrowEntry, camera: TrayCamera, hints: Hints) -> None:
        self.table, self.role, self.throw, self.camera = table, role, throw, camera
        self.message: str | None = None  # the answer to the last tap
        self._hints = hints
        self._looked_at = _While[int](
            lambda: (self.timeline.id, turn_of(self.game), self.game.dice, len(table.state.undone))
        )
        self._last_mover = _While[int](lambda: turn_of(self.game))
        self._selection = _While[Selection](self.situation)
        self._shown_hint = _While[int](self.situation)
        self._hints_asked = _While[bool](self.situation)
        self._last_entry: LastEntry | None = None
        self._confirmed_by: tuple[Throw, Die] | None = None  # the die whose tap confirmed a throw
        self._seats: tuple[int, int | None] = 1, None
        self._seats_chosen_from: object = None

    @property
    def timeline(self) -> Timeline:
        return self.table.playing

    @property
    def game(self) -> Game:
        return self.table.playing.game

    @property
    def seat(self) -> int:
        """The seat whose sheet is shown: the one asked for, until the game moves on; else the one to act."""
        return self._shown_and_next()[0]

    @property
    def next_seat(self) -> int | None:
        """The seat to act, for as long as the finished sheet of the player before is still shown."""
        return self._shown_and_next()[1]

    @property
    def looked_at(self) -> int | None:
        """The seat that was asked for, if any."""
        return self._looked_at.get()

    @property
    def playable(self) -> bool:
        """Whether this screen can move on the sheet that it shows."""
        seat, next_seat = self._shown_and_next()
        return not next_seat and seat in self.game.to_move and self.role.may_move(self.timeline, seat)

    @property
    def throws(self) -> bool:
        """Whether this screen may confirm, correct or type the throw."""
        return self.role.may_throw(self.timeline)

    @property
    def selection(self) -> Selection:
        """What was tapped; failing that, the die that was lifted, or else the only one that fits."""
        tapped = self._selection.get()
        if not self.playable or self.hinting:
            return Selection()
        if tapped and tapped.die:
            return tapped
        game, seat = self.game, self.seat
        if seat == game.thrower and (die := self._confirming_die() or self.throw.lifted):
            selection = replace(tapped or Selection(), die=die)
            if selection.moves(game, seat):
                return selection
        return tapped or first_selection(game, seat)

    @property
    def foreseen(self) -> Game | None:
        """The game as it will be once the throw is confirmed, if the shown sheet's player then picks here."""
        game = self.game
        is_own = self.seat == game.thrower and self.role.may_move(self.timeline, self.seat)
        throw = self.throw.proposed if game.awaited and is_own else None
        return _after(game, throw) if throw and self.seat not in self.timeline.away else None

    @property
    def shown_hint(self) -> int | None:
        """The rank of the hint that is shown, while the list of hints is open."""
        return self._shown_hint.get()

    @property
    def hinting(self) -> bool:
        """Whether the list of hints is open."""
        return self.shown_hint is not None

    @property
    def hints(self) -> tuple[Hint, ...] | None:
        """The hints that this screen asked for in this situation, once they are ready."""
        return self._hints.get(self.seat) if self._hints_asked.get() else None

    @property
    def guided(self) -> bool:
        return self.game.round == 1 and metadata.guided(self.timeline.record)

    @property
    def ending(self) -> tuple[Move, ...]:
        """The moves that end the turn for all who have picked and whose sheet is on this screen."""
        here = [seat for seat in self.game.setup.seats if self.role.plays(seat)]
        if self.role.is_box:
            here = [seat for seat in here if seat == self.seat or seat not in self.table.on_phones]
        return self.timeline.ending_moves(here)

    def situation(self) -> Hashable:
        """Return all that the moves on the shown sheet depend on."""
        return self.timeline.id, self.seat, outlook.situation(self.game, self.seat)

    def look_at(self, seat: int) -> None:
        self._looked_at.set(seat)
        self._last_entry = None

    def hand_over(self) -> None:
        """Leave the finished sheet for that of the player to act."""
        self._last_entry = None

    def select(self, selection: Selection) -> None:
        self._selection.set(selection)
        self._shown_hint.set(None)

    def type(self, die: Die, number: int) -> None:
        """Give an awaited die its number."""
        self.hand_over()
        self.throw.type(die, number)

    def confirm(self, die: Die | None = None) -> None:
        """Confirm the throw, and choose one of its dice with the same tap."""
        throw = self.throw.proposed
        self._confirmed_by = (throw, die) if throw and die else None
        self.throw.confirm()

    def choose_die(self, die: Die) -> None:
        if self.next_seat:
            self.hand_over()
            if self.game.player(self.seat).choices:
                return
        selection = replace(self.selection, die=die, pink=None, seven=False)
        with_joker = replace(selection, joker="cheapest")
        if self.playable and any(move.die for move in selection.moves(self.game, self.seat)):
            self.select(selection)
        elif self.playable and not selection.joker and with_joker.moves(self.game, self.seat):
            self.say(_("That die fits only with a joker"))
        else:
            self.explain(words.reason(why_not.against_die(self.game, self.seat, die)))

    def explain_cell(self, cell: Cell) -> None:
        """Say why a cell is not lit."""
        if self.next_seat:
            self.say(_("This is still {name}'s sheet").format(name=words.short_name(self.game, self.seat)))
            return
        selection = self.selection
        joker = self.game.sheet(self.seat).jokers[-1] if selection.joker == "cheapest" else selection.joker
        refusal = why_not.against_cell(self.game, self.seat, cell, selection.die, joker, selection.bonus)
        self.explain(words.reason(refusal) if refusal else _("Choose the die first"))

    def play(self, move: Move) -> None:
        """Make a move, or say why not."""
        refusal = why_not.against_move(self.game, move)
        if refusal or not self.playable:
            self.explain(words.reason(refusal) if refusal else "")
            return
        self._last_mover.set(move.seat)
        self._selection.set(None)  # or an undo would bring it back
        self._shown_hint.set(None)
        self._looked_at.set(None)
        self._confirmed_by, held = None, int(self.throw.held is not None)
        self._last_entry = (
            LastEntry(self.timeline.id, len(self.timeline.events), move, held) if move.mark else None
        )
        self.table.submit(self.role, Play(move))

    def end_turn(self) -> None:
        if moves := self.ending:
            self._looked_at.set(None)
            self.hand_over()
            self.table.submit(self.role, Play(*moves))

    def toggle_hints(self) -> None:
        if self.hinting:
            self._shown_hint.set(None)
        elif self.playable:
            self._selection.set(None)
            self._shown_hint.set(1)
            self._hints_asked.set(True)
            self._hints.ask(self.role, self.seat)

    def show_hint(self, rank: int) -> None:
        self._shown_hint.set(rank)

    def say(self, message: str) -> None:
        self.message = message

    def explain(self, reason: str) -> None:
        """Say why a tap does nothing."""
        is_own = self.role.may_move(self.timeline, self.seat)
        self.say(reason if is_own else _("This sheet is only to look at"))

    def _confirming_die(self) -> Die | None:
        if self._confirmed_by and self.timeline.events[-1:] == self._confirmed_by[:1]:
            return self._confirmed_by[1]
        return None

    def _shown_and_next(self) -> tuple[int, int | None]:
        table = self.table
        if self._last_entry and not table.saving and self.throw.lifted:
            self.hand_over()
        chosen = self._looked_at.kept, self._last_mover.kept, self._last_entry
        grounds = table.timeline, chosen, table.on_phones, self.role.seats
        if grounds != self._seats_chosen_from:  # one drawing asks some fifty times
            seat, entry = self._choose_seat(), self._last_entry
            if entry and entry.move.seat != seat and self._keeps_in_view(entry):
                self._seats = entry.move.seat, seat
            else:
                self._seats = seat, None
            self._seats_chosen_from = grounds
        return self._seats

    def _keeps_in_view(self, entry: LastEntry) -> bool:
        return self.role.is_box and self.table.news.kind == "played" and entry.is_fresh(self.timeline)

    def _choose_seat(self) -> int:
        game, last_mover = self.game, self._last_mover.get()
        if self.looked_at:
            return self.looked_at
        if own := [seat for seat in self.role.seats or () if seat in game.setup.seats]:
            return own[0]
        news = self.table.news
        if news.kind == "undone" and news.timeline:
            return news.timeline.seat_of(news.first)
        if last_mover and self._is_busy(last_mover):
            return last_mover

        def urgency(seat: int) -> tuple[bool, bool, bool, int]:
            return (
                seat in self.table.on_phones,
                not self._is_busy(seat),
                seat != last_mover,
                (seat - game.thrower) % len(game.players),
            )

        people = [seat for seat in game.to_move if seat not in self.timeline.computer]
        # A computer with its own dice is done in a moment, so its sheet would only flash by.
        stays = game.thrower in self.timeline.throwing_computers and self._seats[0] in game.setup.seats
        return min(people, key=urgency, default=self._seats[0] if stays else game.thrower)

    def _is_busy(self, seat: int) -> bool:
        """Tell whether a seat has something that it must do, as against extra dice that it may take."""
        if seat not in self.game.to_move:
            return False
        player = self.game.player(seat)
        return bool(player.matches or player.choices) or player.step == "picking"


@lru_cache(maxsize=2)
def _after(game: Game, throw: Throw) -> Game:
    return game.play(throw)
