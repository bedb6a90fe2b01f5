"""From dice in the tray, or typed numbers, to the one `Throw` that the engine gets."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from math import hypot
from random import Random
from typing import TYPE_CHECKING, Literal

from companion.i18n import N_
from companion.rules import DICE, Die, Event, Game, Throw
from companion.table.lookout import Lookout
from companion.table.table import Table
from companion.table.timeline import turn_of
from vision.reading import Problem, Reading, SeenDie, Sight, Trouble

if TYPE_CHECKING:
    from companion.virtual_tray import VirtualTray

Stage = Literal["typing", "waiting", "rolling", "unmoved", "trouble", "doubt", "ready"]
_PRESS_LASTS = 20.0  # seconds: longer than any throw, and then nobody remembers having pressed
_PATIENCE = 0.7  # seconds that a press waits in silence, so that its answer shows within one
_WORTH_WAITING = {Trouble.HAND, Trouble.NOT_STILL}  # these usually pass by themselves


def upcoming(game: Game) -> tuple[Die, ...]:
    """Return the dice of the next throw, as soon as it is certain which they are."""
    if not game.dice.final:
        return () if game.dice.thrown else game.dice.hand
    last_seat = len(game.players) if len(game.players) > 1 else 0
    return () if (game.round, game.active) == (game.setup.rounds, last_seat) else DICE


class Throwing:
    """`held` is a throw that waits for the others to finish. `note` answers a press, still to be translated.

    `on_corrected` hears of each throw whose numbers the player changed or settled.
    """

    def __init__(self, table: Table, lookout: Lookout, rng: Random) -> None:
        self.tray: VirtualTray | None = None
        self.held: Throw | None = None
        self.note: str | None = None
        self.typed: dict[Die, int] | None = None
        self.on_corrected: Callable[[Sight, Mapping[Die, int]], object] = lambda sight, numbers: None
        self._table, self._lookout, self._rng = table, lookout, rng
        self._pressed_at: float | None = None
        self._seen_at = 0.0
        self._asked = False  # a press met something that needs an answer
        self._answers: dict[Die, tuple[dict[Die, SeenDie], int]] = {}
        self._waived: Sight | None = None
        self._typed_over: Sight | None = None
        self._last_read: tuple[Throw, Sight] | None = None
        self._shaken = self._watched = False
        self._dice: tuple[Die, ...] = ()
        self._moment: object = None
        lookout.on_sight = self._seen
        table.listeners.append(self._follow)
        self._follow(onward=False)

    @property
    def pressed(self) -> bool:
        """Whether a press is waiting for the dice to lie still."""
        return self._pressed_at is not None and self._lookout.working

    @property
    def sight(self) -> Sight | None:
        """What the numbers on offer come from. Dice that won't lie still are shown to an overdue press."""
        live = self._lookout.sight
        if live and self._waived:
            return self._waived
        if live and live.reading is None and self._overdue:
            return live.provisional or replace(live, reading=Reading((), (Problem(Trouble.NOT_STILL),)))
        return live

    @property
    def stage(self) -> Stage:
        sight, asked = self.sight, self._asked or self._overdue
        if self.typed is not None or not self._lookout.working:
            return "typing"
        if sight is None or sight.reading is None:
            return "rolling" if sight and not sight.unmoved else "waiting"
        if not self._waived:
            if self._unmoved and self._seen_dice:
                return "unmoved" if asked else "waiting"
            if not self._seen_dice and not asked and (self._unmoved or not self._troubles):
                return "waiting"
            if self._troubles or not self._seen_dice:
                return "trouble"
        return "doubt" if self.doubtful else "ready"

    @property
    def problem(self) -> Problem | None:
        """What stands in the way of the throw."""
        stage = self.stage
        if stage == "trouble":
            return next(iter(self._troubles), Problem(Trouble.MISSING))
        if stage != "doubt" or not self._reading:
            return None
        die = self.doubtful[0]
        vague = Problem(Trouble.DOUBTFUL_NUMBER if self.seen(die) else Trouble.MISSING, die)
        return next((problem for problem in self._reading.problems if problem.colour == die), vague)

    @property
    def doubtful(self) -> list[Die]:
        """The dice whose numbers the player has yet to settle."""
        named = {problem.colour for problem in self._reading.problems} if self._reading else set()
        unsure = (die for die in self._dice if die in named or not ((seen := self.seen(die)) and seen.sure))
        return [die for die in unsure if self._answer(die) is None]

    @property
    def numbers(self) -> dict[Die, int]:
        """The numbers that are on offer."""
        stage = self.stage
        if stage in ("typing", "waiting", "rolling"):
            return dict(self.typed or {})
        read = {die: seen.value for die, seen in self._seen_dice.items()}
        return read | {die: answer for die in self._dice if (answer := self._answer(die))}

    def seen(self, die: Die) -> SeenDie | None:
        """Return a die as the camera sees it."""
        return self._seen_dice.get(die)

    def change_camera(self, tray: VirtualTray | None) -> None:
        """Hear of another camera, which is `tray` if it is the virtual one."""
        self.tray, self._watched = tray, False
        self._reset()

    def shake(self) -> dict[Die, int]:
        """Throw the virtual dice, once for each throw of the game, and return how they fell."""
        if not self.tray or self._shaken or self.held or not self._dice:
            return {}
        self._shaken = True
        fallen = self.tray.throw(self._dice)
        return {die: fallen[die] for die in self._dice}

    def press(self) -> None:
        """Confirm the throw, as the next fresh frame shows it."""
        game = self._table.timeline.game if self._table.timeline else None
        if self._overdue:
            return  # the first press still waits, and its reason stays on the screen
        self.note = None
        if game is None or game.over or self.held:
            return
        if not self._dice or (self.stage == "typing" and not game.awaited):
            self.note = N_("No throw is due yet.")
        elif self.stage != "typing":
            self.shake()
            self._pressed_at = self._lookout.ask()
        elif self._typed_over and self._lookout.working:  # the dice may have been thrown anew meanwhile
            self._pressed_at = self._lookout.ask()
        else:
            self._take_typed()

    def confirm(self) -> None:
        """Confirm on the screen, where the player is looking at any typed numbers."""
        self._take_typed() if self.stage == "typing" else self.press()

    def start_typing(self) -> None:
        """Open the keys, with what the camera is sure of filled in."""
        if self.typed is None:
            doubtful, fresh = self.doubtful, self.stage in ("ready", "doubt", "trouble")
            self._typed_over = self.sight if fresh and self.sight is self._lookout.sight else None
            self.typed = {
                die: number for die, number in self.numbers.items() if fresh and die not in doubtful
            }
            self._pressed_at = None

    def stop_typing(self) -> None:
        self.typed = self._typed_over = None

    def type(self, die: Die, number: int | None) -> None:
        """Give a die its number, or take it away."""
        self.start_typing()
        if self.typed is not None and die in self._dice:
            self.note = self._pressed_at = None  # a waiting press was meant for other numbers
            self.typed.pop(die, None)
            self.typed.update({die: number} if number else {})

    def answer(self, die: Die, number: int) -> None:
        """Settle a doubtful die. If the button was already pressed, the last answer takes the throw."""
        self._answers[die] = (self._seen_dice, number)
        if self._asked and self.stage == "ready":
            self._take()

    def waive(self) -> None:
        """Use the numbers as they are read, in spite of a warning."""
        self._waived = self.sight
        self._pressed_at, self._asked = None, True
        if self.stage == "ready":
            self._take()

    def corrected(self, throw: Event, numbers: Mapping[Die, int]) -> None:
        """Hear that a recorded throw was misread. Only the latest one's picture is still at hand."""
        if self._last_read and self._last_read[0] == throw:
            self.on_corrected(self._last_read[1], numbers)

    def drop_held(self) -> None:
        self.held = None

    @property
    def _overdue(self) -> bool:
        """Whether a press has waited so long for real dice that it is owed the reason."""
        if self._pressed_at is None or self._shaken or not self._lookout.working:
            return False
        return self._seen_at - self._pressed_at >= _PATIENCE

    @property
    def _reading(self) -> Reading | None:
        return sight.reading if (sight := self.sight) else None

    @property
    def _seen_dice(self) -> dict[Die, SeenDie]:
        return _by_colour(self._reading, self._dice)

    @property
    def _troubles(self) -> list[Problem]:
        return [p for p in self._reading.problems if p.colour not in self._dice] if self._reading else []

    @property
    def _unmoved(self) -> bool:
        if (sight := self.sight) and sight.unmoved:
            return True
        # After a restart or a typed throw, the last one may lie in the tray without the watcher knowing it.
        dice = self._table.playing.game.dice
        return not (self._watched or self._shaken) and all(
            seen.value == dice.number(die) for die, seen in self._seen_dice.items()
        )

    def _answer(self, die: Die) -> int | None:
        """An answer holds while its die lies as it did; for a die out of sight, while the others do."""
        if die not in self._answers:
            return None
        (then, number), now = self._answers[die], self._seen_dice
        if (die in then) != (die in now):
            return None
        return number if _lie_alike({die: then[die]} if die in then else then, now) else None

    def _seen(self, at: float) -> None:
        self._seen_at = at
        if self._waived and self._lookout.sight and _outdates(self._lookout.sight, self._waived, self._dice):
            self._waived = None
        if self._typed_over and not _lie_alike(
            _by_colour(self._typed_over.reading, self._dice), self._seen_dice
        ):
            self.stop_typing()  # the keys were filled in from a throw that is gone
        if self._pressed_at is not None and at - self._pressed_at > _PRESS_LASTS and not self._shaken:
            self._pressed_at = self.note = None
        if self._pressed_at is not None:
            self._table.when_ready(partial(self._answer_press, at))

    def _answer_press(self, at: float) -> None:
        if self._pressed_at is None or at < self._pressed_at:
            return
        if self._reading is None or any(problem.kind in _WORTH_WAITING for problem in self._troubles):
            self._keep_waiting()
            return
        if self._shaken and (self._unmoved or not self._seen_dice):  # the virtual dice have yet to roll
            return
        self._pressed_at, self._asked, self.note = None, True, None
        if self.stage == "typing":
            self._take_typed()
        elif self.stage == "ready":
            self._take()
        elif not self._table.playing.game.awaited:
            self._asked = self.stage == "doubt"
            self.note = (
                N_("The throw will be checked when it is due.") if self._asked else N_("No throw is due yet.")
            )

    def _keep_waiting(self) -> None:
        """Wait for rolling dice or a hand. Where the stage can't show an overdue press why, a note does."""
        self._lookout.ask()
        if self._overdue and self.stage == "typing":
            self._pressed_at = None
            self.note = N_("The dice can't be checked. Tap “Confirm” to use these numbers.")
        elif self._overdue and not self._table.playing.game.awaited:
            self.note = N_("The next throw is held as soon as the dice lie still and clear.")

    def _take_typed(self) -> None:
        if len(self.numbers) == len(self._dice):
            self._take()
        else:
            self.note = N_("Give every die its number first.")

    def _take(self) -> None:
        numbers = self.numbers
        sight = self._typed_over if self.stage == "typing" else self.sight
        seen = _by_colour(sight.reading if sight else None, self._dice)
        if sight and (self.stage == "typing" or self._answers):
            self.on_corrected(sight, numbers)
        game, order = self._table.playing.game, list(self._dice)
        if len(game.players) == 1 and (not game.active) == bool(game.awaited):
            order = self._nearest_first(seen)
        self.held = Throw(tuple((die, numbers[die]) for die in order))
        self._watched = self._lookout.working and sight is not None
        self._last_read = (self.held, sight) if sight else None
        self._lookout.taken()
        self._reset()
        # Alone at the table, throwing again says plainly enough that the turn is over.
        if len(game.players) == 1 and (done := self._table.may_end([1])):
            self._table.play(*done)
        else:
            self._follow(onward=True)

    def _nearest_first(self, seen: dict[Die, SeenDie]) -> list[Die]:
        if len(seen) < len(self._dice):
            return self._rng.sample(self._dice, len(self._dice))
        from vision.profile import nearest_first

        side = self._lookout.profile.platter_side if self._lookout.profile else "left"
        ranked = [die.colour for die in nearest_first(list(seen.values()), side)]
        return sorted(self._dice, key=ranked.index)

    def _follow(self, onward: bool) -> None:
        """Keep step with the table."""
        game = self._table.timeline.game if self._table.timeline else None
        dice = upcoming(game) if game else ()
        moment = game and (self._table.playing.record.facts.get("id"), turn_of(game), game.dice[1:])
        self.note = None
        if dice != self._dice or not (onward or moment == self._moment):
            self.note = N_("The held throw was dropped.") if self.held else None
            self.held = None
            self._reset()
        self._dice, self._moment = dice, moment
        if dice:
            self._lookout.expect(dice)
        if self.held and game and game.awaited:
            throw, self.held = self.held, None
            self._table.play(throw, virtual=self.tray is not None)

    def _reset(self) -> None:
        self.typed = self._typed_over = self._waived = self._pressed_at = None
        self._asked = self._shaken = False
        self._answers = {}


def _outdates(live: Sight, waived: Sight, dice: tuple[Die, ...]) -> bool:
    """Tell whether the camera now has a settled reading of its own, or sees the dice lie otherwise."""
    if live.reading is not None:
        return live.reading is not waived.reading
    provisional = live.provisional.reading if live.provisional else None
    return not _lie_alike(_by_colour(waived.reading, dice), _by_colour(provisional, dice))


def _lie_alike(then: dict[Die, SeenDie], now: dict[Die, SeenDie]) -> bool:
    """Tell whether the dice that are in both readings have kept their numbers and places."""
    pairs = ((then[die], now[die]) for die in then.keys() & now.keys())
    return all(a.value == b.value and hypot(a.x - b.x, a.y - b.y) < b.size / 4 for a, b in pairs)


def _by_colour(reading: Reading | None, dice: tuple[Die, ...]) -> dict[Die, SeenDie]:
    seen = {die.colour: die for die in reading.dice} if reading else {}
    return {die: seen[die] for die in dice if die in seen}
