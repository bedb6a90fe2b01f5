"""The game's page: whose sheet is shown, what is selected on it, and what a tap does."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from companion import facts
from companion.i18n import _
from companion.rules import DICE, Die, Game, Move
from companion.scene.canvas import Canvas
from companion.screens import undoing
from companion.screens.game import bar, lit_sheet, move_panel, overview, throw_panel
from companion.screens.game.layout import lay_out
from companion.screens.game.selection import Selection, first_selection, refused, why_not_die
from companion.screens.page import Page
from companion.table.advice import situation
from companion.table.timeline import Timeline, turn_of

if TYPE_CHECKING:
    from companion.screens.viewer import Viewer


class GamePage(Page):
    """`message` answers the last tap. A selection lasts only as long as the situation it was made in."""

    def __init__(self, viewer: Viewer) -> None:
        super().__init__(viewer)
        self.message: str | None = None
        self.idle: lit_sheet.IdleTargets | None = None
        self._shown: tuple[object, int] = (None, 1)
        self._looking: tuple[object, int] | None = None
        self._followed: tuple[object, int] | None = None
        self._selected: tuple[object, Selection] | None = None
        self._hinting: object = None
        self._sheet_hinted: object = None

    @property
    def timeline(self) -> Timeline:
        return self.app.table.playing

    @property
    def game(self) -> Game:
        return self.timeline.game

    @property
    def seat(self) -> int:
        """The seat whose sheet is shown: the one asked for, until the game moves on; else the one to act."""
        table = self.app.table
        grounds = table.timeline, self._looking, self._followed, table.on_phones, self.viewer.seats
        if grounds != self._shown[0]:  # one drawing asks some fifty times
            self._shown = grounds, self._choose_seat()
        return self._shown[1]

    def _choose_seat(self) -> int:
        game = self.game
        if self._looking and self._looking[0] == self._moment():
            return self._looking[1]
        if own := [seat for seat in self.viewer.seats or () if seat in game.setup.seats]:
            return own[0]
        people = [seat for seat in game.to_move if seat not in self.timeline.computer]
        if self._followed and self._followed[0] == turn_of(game) and self._busy(self._followed[1]):
            return self._followed[1]
        active = game.active or 1
        elsewhere = self.app.table.on_phones

        def urgency(seat: int) -> tuple[bool, bool, int]:
            return seat in elsewhere, not self._busy(seat), (seat - active) % len(game.players)

        return min(people, key=urgency, default=active)

    @property
    def playable(self) -> bool:
        """Whether this screen can move on the sheet that it shows."""
        seat = self.seat
        return seat in self.game.to_move and self.viewer.plays(seat) and seat not in self.timeline.computer

    @property
    def throws(self) -> bool:
        """Whether this screen may confirm, correct or type the throw."""
        thrower, timeline = self.game.active or 1, self.timeline
        stands_in = bool(self.viewer.seats) and (thrower in timeline.computer or thrower in timeline.away)
        return self.viewer.plays(thrower) or stands_in

    @property
    def selection(self) -> Selection:
        if self._selected and self._selected[0] == self._situation():
            return self._selected[1]
        return first_selection(self.game, self.seat) if self.playable else Selection()

    @property
    def hinting(self) -> bool:
        """Whether the list of hints is open."""
        return self._hinting == self._situation()

    @property
    def hinted(self) -> bool:
        """Whether this screen asked for hints in this situation."""
        return self._sheet_hinted == self._situation()

    @property
    def guided(self) -> bool:
        return self.game.round == 1 and "guide" in self.timeline.record.facts

    def draw(self, c: Canvas) -> None:
        banner = overview.banner_of(self)
        layout = lay_out(c.rect, len(self.game.players), tip=self.guided, banner=banner is not None)
        previewed = lit_sheet.draw(self, c, layout.sheet)
        overview.draw(self, c, layout, banner)
        if self.game.awaited:
            throw_panel.draw(self, c, layout)
        else:
            move_panel.draw(self, c, layout)
        c.layer(())
        bar.draw(self, c, layout.bar, previewed)

    def stamp(self) -> Hashable:
        throwing = self.app.throwing
        offer = None
        if self.game.awaited:
            stage = throwing.stage
            # Typing is its own step each time, and a press waits for whatever is rolling.
            offer = (
                stage == "typing"
                if stage in ("typing", "waiting", "rolling")
                else (stage, *throwing.numbers.items())
            )
        return self._situation(), self.selection, self.hinting, offer

    def look_at(self, seat: int) -> None:
        self._looking = (self._moment(), seat)

    @property
    def looked_at(self) -> int | None:
        """The seat that was asked for, if any."""
        return self._looking[1] if self._looking and self._looking[0] == self._moment() else None

    def select(self, selection: Selection) -> None:
        self._selected, self._hinting = (self._situation(), selection), None

    def choose_die(self, die: Die) -> None:
        selection = replace(self.selection, die=die, pink=None, seven=False)
        with_joker = replace(selection, joker="cheapest")
        if self.playable and any(move.die for move in selection.moves(self.game, self.seat)):
            self.select(selection)
        elif self.playable and not selection.joker and with_joker.moves(self.game, self.seat):
            self.say(_("That die fits only with a joker"))
        else:
            self.explain(partial(why_not_die, self.game, self.seat, die))

    def play(self, move: Move) -> None:
        """Make a move, or say why not."""
        if self.playable and move in self.game.legal_moves(move.seat):
            self._followed, self._looking = (turn_of(self.game), move.seat), None
            self.app.table.play(move)
        else:
            self.explain(lambda: refused(self.game, move) or "")

    @property
    def ending(self) -> tuple[Move, ...]:
        """The moves that end the turn for all who have picked and whose sheet is on this screen."""
        table = self.app.table
        here = [seat for seat in self.game.setup.seats if self.viewer.plays(seat)]
        if self.viewer.is_table:
            here = [seat for seat in here if seat == self.seat or seat not in table.on_phones]
        return table.may_end(here)

    def end_turn(self) -> None:
        if moves := self.ending:
            self._looking = None
            self.app.table.play(*moves)

    def ask_for_hint(self) -> None:
        if self.hinting:
            self._hinting = None
        elif self.playable:
            self.select(Selection())
            self._hinting = self._sheet_hinted = self._situation()
            self.app.advice.ask(self.seat)

    def end_guide(self) -> None:
        self.app.table.note(lambda record: facts.with_fact(record, "guide", ""))

    def say(self, message: str) -> None:
        self.message = message

    def explain(self, reason: Callable[[], str]) -> None:
        """Say why a tap does nothing."""
        if self.viewer.plays(self.seat) and self.seat not in self.timeline.computer:
            self.say(reason())
        else:
            self.say(_("This sheet is only to look at"))

    def press(self) -> None:
        if self.throws or self.viewer.is_table:
            self.app.throwing.press()

    def key(self, name: str) -> None:
        throwing = self.app.throwing
        if name == "escape":
            self.select(Selection())
            throwing.stop_typing()
        elif name == "undo":
            undoing.undo(self.viewer, self.looked_at)
        elif name == "redo":
            undoing.redo(self.viewer)
        elif name == "enter":
            self.press() if self.game.awaited else self.end_turn()
        elif name == "backspace" and throwing.typed:
            throwing.type(list(throwing.typed)[-1], None)

    def type(self, text: str) -> None:
        """Digits give the awaited dice their numbers in order; later they choose one of the six dice."""
        throwing = self.app.throwing
        for letter in text:
            if letter == " ":
                self.press()
            elif letter in "123456" and not self.game.awaited:
                self.choose_die(DICE[int(letter) - 1])
            elif letter in "123456" and self.throws:
                if throwing.typed is None:
                    throwing.start_typing()
                    throwing.typed = {}
                if open_dice := [die for die in self.game.awaited if die not in throwing.numbers]:
                    throwing.type(open_dice[0], int(letter))

    def _busy(self, seat: int) -> bool:
        """Whether a seat has something that it must do, as against extra dice that it may take."""
        if seat not in self.game.to_move:
            return False
        player = self.game.player(seat)
        return bool(player.matches or player.choices) or player.step == "picking"

    def _moment(self) -> object:
        game = self.game
        return self.timeline.record.facts.get("id"), turn_of(game), game.dice

    def _situation(self) -> Hashable:
        return self.timeline.record.facts.get("id"), self.seat, situation(self.game, self.seat)
