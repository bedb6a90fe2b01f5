"""Runs the throw's state machine: it turns presses, taps and sights into triggers, and plays the throw."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from random import Random
from typing import Literal, Protocol

from companion import metadata
from companion.rules import DICE, Die, Game, Throw
from companion.rules.outlook import next_throw_is_passive
from companion.table import chance
from companion.table.changes.play import Play
from companion.table.role import BOX
from companion.table.table import Table
from companion.table.throw import ties
from companion.table.throw.lifting import Lifting
from companion.table.throw.offer import Answer, Offer, Status, by_colour, lie_alike, outdates
from companion.table.throw.paper import PaperTurn
from companion.table.throw.states import TRANSITIONS, State, Trigger
from companion.table.throw.typed import Occasion, TypedThrows, next_occasion
from companion.text.i18n import N_
from vision.reading import Problem, Reading, Sight, Trouble

_PRESS_LASTS = 20.0  # seconds: longer than any throw, and then nobody remembers having pressed
_VIRTUAL_ROLL = 3.0  # seconds that virtual dice get to come to rest in the picture
_OVERDUE_AFTER = 0.7  # seconds that a press waits in silence, so that its answer shows within one
_WORTH_WAITING = {Trouble.HAND, Trouble.NOT_STILL}  # these usually pass by themselves
_NO_PICTURE = N_("The camera is adjusting. Wait, or type the dice.")
_CAMERA_IN_USE = N_("The box is using the camera. Close that page to throw.")
_PRESS_WAITS = (State.PRESSED, State.OVERDUE, State.CHECKING)
_KEYS_OPEN = (State.TYPING, State.CHECKING)


class ThrowCamera(Protocol):
    """What a throw needs of the camera above the tray. See `TrayCamera`."""

    sight: Sight | None
    platter_side: str | None

    @property
    def working(self) -> bool: ...
    @property
    def is_virtual(self) -> bool: ...
    def expect(self, colours: Sequence[str]) -> None: ...
    def taken(self) -> None: ...
    def request_frame(self) -> float: ...
    def roll(self, colours: Sequence[str]) -> dict[str, int]: ...


@dataclass
class _Draft:
    """What has been gathered for one throw."""

    pressed_at: float = 0.0
    seen_at: float = 0.0  # the time of the latest frame
    rolled: dict[Die, int] = field(default_factory=dict)  # how the virtual dice fell
    answers: dict[Die, Answer] = field(default_factory=dict)
    waived: Sight | None = None
    typed: dict[Die, int] = field(default_factory=dict)
    retyping: Die | None = None  # the die that the keys are for, though it may have a number
    typed_over: Sight | None = None  # what the keys were filled in from
    confirmed: Throw | None = None
    virtual: bool = False  # the confirmed throw was; the camera may change while it is held


class ThrowEntry:
    """The next throw, from the moment its dice are known until the table gets it."""

    def __init__(
        self, table: Table, tray: ThrowCamera, rng: Random, typed: TypedThrows | None = None
    ) -> None:
        self.state = State.IDLE
        self.note: str | None = None  # the answer to a press, still to be translated
        self.on_read: Callable[[Throw, Sight], object] = lambda throw, sight: None  # a throw from a picture
        self.on_platter_side: Callable[[str], object] = lambda side: None
        self._table, self._tray, self._rng, self._typed = table, tray, rng, typed or TypedThrows()
        self.paper = PaperTurn(table, self._typed, self._paper_given)
        self._draft = _Draft()
        self._dice: tuple[Die, ...] = ()
        self._occasion = Occasion("", 0, ())
        self._camera_saw_last_throw = False
        self._lifting: Lifting | None = None
        self._tie_orders: dict[Hashable, list[Die]] = {}
        table.listeners.append(self._follow_table)
        self._follow_table(onward=False)

    @property
    def pressed(self) -> bool:
        """Whether a press is waiting for the dice to lie still."""
        return self.state in _PRESS_WAITS and self._tray.working

    @property
    def held(self) -> Throw | None:
        """The confirmed throw, while it waits for the others to finish."""
        return self._draft.confirmed

    @property
    def status(self) -> Status | Literal["typing"]:
        """What the screen shows: the keys, or how the camera's offer stands."""
        has_keys = self.state in _KEYS_OPEN or not (self._tray.working or self.is_virtual)
        return "typing" if has_keys else self.offer.status

    @property
    def is_virtual(self) -> bool:
        """Whether the dice are virtual ones. Their numbers are chance's alone, and can't be typed."""
        timeline = self._table.timeline
        return self._tray.is_virtual or bool(timeline and metadata.dice_source(timeline.record) == "virtual")

    @property
    def asks_platter_side(self) -> bool:
        """Whether the camera could settle a tie, if it knew where the platter lies."""
        if self._tray.platter_side or self.is_virtual or self.status != "ready":
            return False
        is_passive = next_throw_is_passive(self._table.playing.game)
        return (
            is_passive and len(self.offer.seen) == len(self._dice) and ties.decides_the_platter(self.numbers)
        )

    @property
    def numbers(self) -> dict[Die, int]:
        """The numbers that would be confirmed, as typed or as read."""
        return dict(self._draft.typed) if self.status == "typing" else self.offer.numbers

    @property
    def asked_die(self) -> Die | None:
        """The die whose number the keys ask for; None if they are closed, or every die has one."""
        if self.status != "typing":
            return None
        return self._draft.retyping or next((die for die in self._dice if die not in self._draft.typed), None)

    @property
    def proposed(self) -> Throw | None:
        """The throw that confirming would give, once all its dice are surely read or typed."""
        status, numbers = self.status, self.numbers
        if status not in ("ready", "typing") or self.asked_die or not self._dice or self.asks_platter_side:
            return None
        sight = self._draft.typed_over if status == "typing" else self._sight()
        return Throw(tuple((die, numbers[die]) for die in self._order(self._table.playing.game, sight)))

    @property
    def lifted(self) -> Die | None:
        """The die that the thrower has chosen by lifting it out of the tray, while the pick is open."""
        lifting = self._lifting
        return lifting.chosen if lifting and lifting.chosen and self._is_last_event(lifting.throw) else None

    @property
    def problem(self) -> Problem | None:
        return None if self.status == "typing" else self.offer.problem

    @property
    def offer(self) -> Offer:
        sight, draft = self._sight(), self._draft
        asked = self.state in (State.OVERDUE, State.ASKING)
        return Offer(
            self._dice, sight, self._is_unmoved(sight), draft.answers, asked, draft.waived is not None
        )

    def press(self) -> None:
        """Confirm the throw, as the next fresh frame shows it."""
        timeline = self._table.timeline
        if timeline is None or timeline.game.over or self.state in (State.OVERDUE, State.HELD):
            return
        self.note, typing = None, self.status == "typing"
        if timeline.game.awaits_paper:
            self.note = N_("No button needed. After the turn, tap its dice.")
        elif self.state is State.IDLE or (typing and not timeline.game.awaited):
            self.note = N_("No throw is due yet.")
        elif self._lacks_virtual_tray() and self._tray.working:
            self.note = _CAMERA_IN_USE
        elif typing and not (self._draft.typed_over and self._tray.working):
            self._take_typed()
        elif self._fire(Trigger.PRESS):
            self.roll_virtual_dice()
            self._draft.pressed_at = self._tray.request_frame()

    def confirm(self) -> None:
        """Confirm on the screen, where the player is looking at any typed numbers."""
        if self.status == "typing":
            self._take_typed()
        else:
            self.press()

    def roll_virtual_dice(self) -> dict[Die, int]:
        """Throw the virtual dice, once for each throw of the game, and return how they fell."""
        if (
            not self._tray.is_virtual
            or self._draft.rolled
            or self.state in (State.IDLE, State.HELD, *_KEYS_OPEN)
        ):
            return {}
        fallen = self._tray.roll(self._dice)
        self._draft.rolled = {die: fallen[die] for die in self._dice}
        return dict(self._draft.rolled)

    def answer(self, die: Die, number: int) -> None:
        """Settle a doubtful die. If the button was already pressed, the last answer takes the throw."""
        self._draft.answers[die] = Answer(number, self.offer.seen)
        self._take_if_settled()

    def place_platter(self, side: str) -> None:
        """Say on which side of the picture the platter lies."""
        self.on_platter_side(side)
        self._take_if_settled()

    def waive(self) -> None:
        """Use the numbers as they are read, in spite of a warning."""
        self._draft.waived = self._sight()
        self._fire(Trigger.ASK)
        self._take_if_settled()

    def open_keys(self, *, blank: bool = False) -> None:
        """Open the keys, with what the camera is sure of filled in unless they are to be `blank`."""
        offer, fresh = self.offer, self.status in ("ready", "doubt", "trouble")
        if self.state not in _KEYS_OPEN and self._fire(Trigger.TYPE) and fresh:
            self._draft.typed_over = offer.sight if offer.sight is self._tray.sight else None
            sure = {die: number for die, number in offer.numbers.items() if die not in offer.doubtful}
            self._draft.typed = {} if blank else sure

    def retype(self, die: Die | None = None) -> None:
        """Have the keys ask for a die's number: of this one, or else of the first that needs one."""
        self.open_keys()
        if self.state in _KEYS_OPEN and self._fire(Trigger.TYPE):
            self._draft.retyping = die or self.asked_die or self._dice[0]

    def close_keys(self) -> None:
        if self._fire(Trigger.CLOSE_KEYS):
            self._draft.typed, self._draft.typed_over, self._draft.retyping = {}, None, None
            self._keep_typed()

    def type(self, die: Die, number: int) -> None:
        """Give a die its number."""
        self.open_keys()
        if die in self._dice and self._fire(Trigger.TYPE):
            self.note = self._draft.retyping = None
            self._draft.typed.pop(die, None)  # so that `erase` finds it last
            self._draft.typed[die] = number
            self._keep_typed()

    def erase(self) -> None:
        """Take back the number that was typed last."""
        if self._draft.typed and self._fire(Trigger.TYPE):
            self.note = self._draft.retyping = None
            self._draft.typed.popitem()
            self._keep_typed()

    def drop_held(self) -> None:
        if self._fire(Trigger.RELEASE):
            self._keep_typed()

    def camera_changed(self) -> None:
        """Start afresh with another camera, which knows nothing of the dice that lie there."""
        self._camera_saw_last_throw, self._lifting = False, None
        if self.note == _CAMERA_IN_USE:
            self.note = None
        if self.state is not State.HELD:
            self._restart()

    def sight_changed(self, at: float) -> None:
        """Hear that the camera has reported on a frame of that time."""
        draft, live = self._draft, self._tray.sight
        draft.seen_at = at
        if not self.is_virtual:
            self.paper.see(live)
        if self.note == _NO_PICTURE and at >= draft.pressed_at:
            self.note = None
        if draft.waived and live and outdates(live, draft.waived, self._dice):
            draft.waived = None
        if draft.typed_over and not lie_alike(by_colour(draft.typed_over, self._dice), self.offer.seen):
            self.close_keys()  # they were filled in from a throw that is gone
        if self.state in _PRESS_WAITS:
            self._table.when_saved(partial(self._answer_press, at))
        if self._lifting and self._is_last_event(self._lifting.throw):
            self._lifting = self._lifting.after(live, self._table.playing.game)

    def _paper_given(self) -> None:
        self._camera_saw_last_throw = False
        self._tray.taken()

    def _is_last_event(self, throw: Throw) -> bool:
        timeline = self._table.timeline
        return bool(timeline and timeline.events and timeline.events[-1] is throw)

    def explain_silence(self, now: float) -> bool:
        """Answer a press that no frame has followed, as while the camera meters. Tell whether that is new."""
        draft = self._draft
        is_unanswered = self.pressed and not draft.rolled and draft.seen_at < draft.pressed_at
        if not is_unanswered or now - draft.pressed_at < _OVERDUE_AFTER or self.note == _NO_PICTURE:
            return False
        self.note = _NO_PICTURE
        return True

    def _fire(self, trigger: Trigger) -> bool:
        """Follow a transition, if the state has one for this trigger. Nothing else changes the state."""
        if trigger not in TRANSITIONS[self.state] or (trigger is Trigger.TYPE and self.is_virtual):
            return False
        self.state = TRANSITIONS[self.state][trigger]
        if trigger in (Trigger.THROW_DUE, Trigger.NONE_DUE, Trigger.TAKE, Trigger.RELEASE):
            self._draft = _Draft()
        return True

    def _restart(self) -> None:
        self._fire(Trigger.THROW_DUE if self._dice else Trigger.NONE_DUE)
        if (typed := self._typed.numbers.get(self._occasion)) and self._fire(Trigger.TYPE):
            self._draft.typed = dict(typed)

    def _keep_typed(self) -> None:
        """Numbers that the camera filled in are not kept: by then, other dice may lie in the tray."""
        self._typed.note(self._occasion, {} if self._draft.typed_over else self._draft.typed)

    def _lacks_virtual_tray(self) -> bool:
        """A page may borrow the real camera, but the dice under it are no throw of a virtual game."""
        return self.is_virtual and not self._tray.is_virtual

    def _sight(self) -> Sight | None:
        """Dice that won't lie still are shown only to an overdue press."""
        live = None if self.paper.is_next or self._lacks_virtual_tray() else self._tray.sight
        if live and self._draft.waived:
            return self._draft.waived
        if live and live.reading is None and self.state is State.OVERDUE:
            return live.provisional or replace(live, reading=Reading((), (Problem(Trouble.NOT_STILL),)))
        return live

    def _is_unmoved(self, sight: Sight | None) -> bool:
        if sight and sight.unmoved:
            return True
        if self._camera_saw_last_throw or self._draft.rolled or not self._dice:
            return False
        # After a restart or a typed throw, the last one may lie in the tray without the watcher knowing it.
        last = self._table.playing.game.dice
        return all(seen.value == last.number(die) for die, seen in by_colour(sight, self._dice).items())

    def _answer_press(self, at: float) -> None:
        waited, offer, virtual = at - self._draft.pressed_at, self.offer, self._draft.rolled
        if self.state not in _PRESS_WAITS or waited < 0:
            return
        unread = offer.sight is None or offer.sight.reading is None
        blocked = unread or any(problem.kind in _WORTH_WAITING for problem in offer.troubles)
        if virtual:  # their numbers are known, so a tray that seems unmoved or troubled holds nothing up
            if (blocked or offer.unmoved or not offer.seen) and waited < _VIRTUAL_ROLL:
                self._tray.request_frame()
            else:
                self._settle_press(offer)
        elif waited > _PRESS_LASTS:
            self._fire(Trigger.GIVE_UP)
            self.note = None
        elif blocked:
            self._tray.request_frame()
            if waited >= _OVERDUE_AFTER:
                self._explain_delay()
        else:
            self._settle_press(offer)

    def _explain_delay(self) -> None:
        if self.state is State.CHECKING:
            self._fire(Trigger.GIVE_UP)
            self.note = N_("The dice can't be checked. Tap “Confirm” to use these numbers.")
        elif self._fire(Trigger.DELAY) and not self._table.playing.game.awaited:
            self.note = N_("The next throw is held as soon as the dice lie still and clear.")

    def _settle_press(self, offer: Offer) -> None:
        self.note = None
        if self.state is State.CHECKING:
            self._take_typed()
        elif self._draft.rolled or self.proposed:
            self._take()
        elif self._table.playing.game.awaited:
            self._fire(Trigger.ASK)
        elif offer.status in ("doubt", "ready"):
            self._fire(Trigger.ASK)
            self.note = N_("The throw will be checked when it is due.")
        else:
            self._fire(Trigger.GIVE_UP)
            self.note = N_("No throw is due yet.")

    def _take_if_settled(self) -> None:
        if self.state is State.ASKING and self.proposed:
            self._take()

    def _take_typed(self) -> None:
        if self._dice and len(self._draft.typed) == len(self._dice):
            self._take()
        else:
            self.note = N_("Give every die its number first.")
            if self.state is State.CHECKING:
                self._fire(Trigger.GIVE_UP)

    def _take(self) -> None:
        timeline, typed = self._table.playing, self.status == "typing"
        numbers = self._draft.rolled or self.numbers
        sight = self._draft.typed_over if typed else self._sight()
        throw = Throw(tuple((die, numbers[die]) for die in self._order(timeline.game, sight)))
        if sight:
            self.on_read(throw, sight)
        self._fire(Trigger.TAKE)
        self._draft.confirmed, self._draft.virtual, self.note = throw, self._tray.is_virtual, None
        self._camera_saw_last_throw = self._tray.working and sight is not None
        self._lifting = Lifting(throw, frozenset(by_colour(sight, self._dice)))
        self._tray.taken()
        # Alone at the table, throwing again says plainly enough that the turn is over.
        if len(timeline.game.players) == 1 and (done := timeline.ending_moves([1])):
            self._table.submit(BOX, Play(*done))
        else:
            self._play_if_due()

    def _order(self, game: Game, sight: Sight | None) -> Sequence[Die]:
        if not next_throw_is_passive(game):
            return self._dice
        if self._tray.is_virtual:  # they land elsewhere after an undo, which must not settle a tie anew
            return chance.tie_order(game, self._draft.rolled or self.numbers)
        seen, side = by_colour(sight, self._dice), self._tray.platter_side
        if len(seen) < len(self._dice) or side is None:
            # Chance decides once a round, so that an undo gives no other way to settle a tie.
            occasion = self._table.playing.id, game.round
            if occasion not in self._tie_orders:
                self._tie_orders[occasion] = self._rng.sample(self._dice, len(self._dice))
            return self._tie_orders[occasion]
        return ties.nearest_first(seen, side)

    def _play_if_due(self) -> None:
        if (throw := self.held) and self._table.playing.game.awaited:
            play = Play(throw, virtual=self._draft.virtual)
            self.drop_held()
            self._table.submit(BOX, play)

    def _follow_table(self, onward: bool) -> None:
        timeline = self._table.timeline
        occasion = next_occasion(timeline) if timeline else Occasion("", 0, ())
        dice, is_same_throw = occasion.dice, occasion == self._occasion
        is_lost = self.held and not is_same_throw and self._occasion not in self._typed.numbers
        self._dice, self._occasion = dice, occasion
        if not onward and not self.held:  # the dice that lie there now say nothing about a pick made anew
            self._lifting = None
        self.note = N_("The held throw was dropped.") if is_lost else None
        if not is_same_throw:
            self._restart()
        self.paper.follow_table()
        if dice or self.paper.is_next:
            self._tray.expect(dice or DICE)
        self._play_if_due()
