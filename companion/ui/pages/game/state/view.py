"""What a tap does on the game's page."""

from collections.abc import Callable, Hashable
from functools import lru_cache

from companion import metadata
from companion.rules import Die, Game, Move, Throw, why_not
from companion.rules.cells import Cell
from companion.services.camera.tray_camera import TrayCamera
from companion.services.hints import Hints
from companion.table.changes.play import Play
from companion.table.role import Role
from companion.table.table import Table
from companion.table.throw.entry import ThrowEntry
from companion.table.timeline import Timeline
from companion.text import words
from companion.text.i18n import _
from companion.ui.pages.game.state.open_hints import OpenHints
from companion.ui.pages.game.state.selection import Selection
from companion.ui.pages.game.state.selector import Selector
from companion.ui.pages.game.state.shown_sheet import ShownSheet


class GameView:
    """One screen's way into the game on the table: the panels draw from it, and hand it their taps.

    Whose `sheet` is shown, what is selected and which `hints` are open is each decided by a part of its own.
    """

    def __init__(
        self,
        table: Table,
        role: Role,
        throw: ThrowEntry,
        camera: TrayCamera,
        hints: Hints,
        seat: int | None = None,
    ) -> None:
        self.table, self.role, self.throw, self.camera = table, role, throw, camera
        self.sheet = ShownSheet(table, role, throw, seat)
        self.hints = OpenHints(hints, role, self.sheet)
        self.message: str | None = None  # the answer to the last tap on the screen
        self.message_seat: int | None = None  # on whose sheet that was, where they lie side by side
        self.large_screen: Callable[[], tuple[float, float] | None] = lambda: None  # see `Viewer`
        self.selections = 0  # how many were made, also of what was selected already
        self.play_for: Callable[[int], object] | None = None  # a phone's way to take on one more seat
        self._selector = Selector(table, throw, self.sheet)
        self._hint_service, self._whole = hints, self
        self._of_seats: dict[int, GameView] = {}

    def of_seat(self, seat: int) -> "GameView":
        """Return the view of one of the sheets that lie side by side, with a selection of its own."""
        if seat not in self._of_seats:
            own = GameView(self.table, self.role, self.throw, self.camera, self._hint_service, seat)
            own._whole, self._of_seats[seat] = self, own
        return self._of_seats[seat]

    @property
    def answer(self) -> str | None:
        """The answer to the last tap, if that was meant for this view."""
        return self._whole.message if self.sheet.fixed in (None, self._whole.message_seat) else None

    @property
    def timeline(self) -> Timeline:
        return self.table.state.playing

    @property
    def game(self) -> Game:
        return self.table.state.playing.game

    @property
    def seat(self) -> int:
        return self.sheet.seat

    @property
    def next_seat(self) -> int | None:
        return self.sheet.next_seat

    @property
    def playable(self) -> bool:
        return self.sheet.playable

    @property
    def throws(self) -> bool:
        """Whether this screen may confirm, correct or type the throw."""
        return self.role.may_throw(self.timeline)

    @property
    def selection(self) -> Selection:
        return Selection() if self.hints.shown else self._selector.selection

    @property
    def foreseen(self) -> Game | None:
        """The game as it will be once the throw is confirmed, if the shown sheet's player then picks here."""
        game = self.game
        is_own = self.seat == game.thrower and self.role.may_move(self.timeline, self.seat)
        throw = self.throw.proposed if game.awaited and is_own else None
        return _after(game, throw) if throw and self.seat not in self.timeline.away else None

    @property
    def guided(self) -> bool:
        return self.game.round == 1 and metadata.guided(self.timeline.record)

    @property
    def ending(self) -> tuple[Move, ...]:
        """The moves that end the turn for all who have picked and whose sheet is on this screen."""
        here = [seat for seat in self.game.setup.seats if self.role.plays(seat)]
        if self.sheet.fixed:
            here = [seat for seat in here if seat == self.seat]
        elif self.role.is_box:
            here = [seat for seat in here if seat == self.seat or seat not in self.table.on_phones]
        return self.timeline.ending_moves(here)

    def situation(self) -> Hashable:
        return self.sheet.situation()

    def stamp(self) -> Hashable:
        """Return what gives the targets on the shown sheet and beside it their meaning."""
        return self.situation(), self.next_seat, self.selection, self.hints.stamp

    def select(self, selection: Selection) -> None:
        self.selections += 1
        self._selector.select(selection)
        self.hints.make_way()

    def type(self, die: Die, number: int) -> None:
        """Give an awaited die its number."""
        self.sheet.hand_over()
        self.throw.type(die, number)

    def confirm(self, die: Die | None = None) -> None:
        """Confirm the throw, and choose one of its dice with the same tap."""
        self._selector.select_once_thrown(die)
        self.throw.confirm()

    def choose_die(self, die: Die) -> None:
        if self.next_seat and not self.sheet.die_hands_over:
            self._say_whose_sheet()
            return
        if self.next_seat:
            self.sheet.hand_over()
            if self.game.player(self.seat).choices:
                return
        selection = self.selection._replace(die=die, pink=None, seven=False)
        with_joker = selection._replace(joker="cheapest")
        if self.playable and any(move.die for move in selection.moves(self.game, self.seat)):
            self.select(selection)
        elif self.playable and not selection.joker and with_joker.moves(self.game, self.seat):
            self.say(_("That die fits only with a joker"))
        else:
            self.explain(words.reason(why_not.against_die(self.game, self.seat, die)))

    def explain_cell(self, cell: Cell) -> None:
        """Say why a cell is not lit."""
        if self.next_seat:
            self._say_whose_sheet()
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
        if self.hints.hold_back(move):
            return
        self._selector.clear()
        self.hints.close()
        self.sheet.follow(move)
        self.table.submit(self.role, Play(move))

    def end_turn(self) -> None:
        moves, done = self.ending, Move(self.seat, "done")
        if moves and not (done in moves and self.hints.hold_back(done)):
            self.sheet.look_at(None)
            self.table.submit(self.role, Play(*moves))

    def toggle_hints(self) -> None:
        if self.hints.are_open:
            self.hints.close()
        elif self.playable:
            self._selector.select(None)
            self.hints.open()

    def say(self, message: str) -> None:
        self._whole.message, self._whole.message_seat = message, self.sheet.fixed

    def explain(self, reason: str) -> None:
        """Say why a tap does nothing."""
        is_own = self.role.may_move(self.timeline, self.seat)
        self.say(reason if is_own else _("This sheet is only to look at"))

    def _say_whose_sheet(self) -> None:
        self.say(_("This is still {name}'s sheet").format(name=words.short_name(self.game, self.seat)))


@lru_cache(maxsize=2)
def _after(game: Game, throw: Throw) -> Game:
    return game.play(throw)
