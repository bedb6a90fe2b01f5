"""What has just happened, in a line. It is worded when shown, since each screen has its own language."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

from companion.i18n import _, language
from companion.rules import DICE, Die, Game, Move, Throw, printed
from companion.rules.events import ROMAN
from companion.table import words
from companion.table.revisions import Undo
from companion.table.timeline import Timeline, turn_of


@dataclass(frozen=True)
class News:
    """The events from `since` on are fresh, and the dice in `moved` have just changed their place."""

    since: int = 1_000_000
    moved: tuple[Die, ...] = ()
    text: Callable[[], str] = str
    told_from: int = 0


def of_play(timeline: Timeline, first: int, earlier: News | None = None) -> News:
    """Tell of the events from one on. A chain of bonuses stays lit from the pick that began it."""
    event, since = timeline.events[first], first
    if earlier and isinstance(event, Move) and earlier.since < first:
        if not timeline.is_choice(first):  # the computer answers at once: what it answers to must stay
            since, first = earlier.since, min(first, earlier.told_from)
        elif event.kind in ("match", "bonus"):
            since = earlier.since
    before, after = timeline.states[since], timeline.game
    moved = _moved(before, after) if turn_of(before) == turn_of(after) else ()
    worded = cache(lambda spoken: _played(timeline, first))  # every phone shows it
    return News(since, moved, lambda: worded(language()), first)


def of_undo(timeline: Timeline, plan: Undo) -> News:
    """Tell what was undone, and how to lay the dice back."""
    before, after = timeline.game, plan.after.game
    moved = _moved(before, after) if any(after.dice.numbers) else ()

    def text() -> str:
        undone = _("Undone: {move}").format(move=told(timeline, plan.index))
        if not moved:
            return undone
        return " · ".join([undone, _("Lay the ringed dice back as shown")])

    return News(moved=moved, text=text)


def of_correction(timeline: Timeline) -> News:
    """Tell that a throw was corrected."""
    return News(len(timeline.events), (), lambda: _("The throw is corrected."), len(timeline.events))


def told(timeline: Timeline, index: int, *, named: bool = True) -> str:
    """Describe an event, with the player's name if there are several."""
    game = timeline.states[index]
    text = words.describe(game, timeline.events[index])
    return (
        f"{_short_name(game, timeline.seat_of(index))}: {text}" if named and len(game.players) > 1 else text
    )


def _short_name(game: Game, seat: int) -> str:
    """A long name would leave no room for the move."""
    name = game.setup.players[seat - 1]
    return name if len(name) <= 10 else name[:8].rstrip() + "…"


def _moved(before: Game, after: Game) -> tuple[Die, ...]:
    return tuple(die for die in DICE if _place(before, die) != _place(after, die))


def _place(game: Game, die: Die) -> int:
    dice = game.dice
    return dice.fields.index(die) + 1 if die in dice.fields else -1 if die in dice.platter else 0


def _played(timeline: Timeline, first: int) -> str:
    return " · ".join(
        part for index in range(first, len(timeline.events)) for part in _parts(timeline, index, first)
    )


def _parts(timeline: Timeline, index: int, first: int) -> Iterator[str]:
    event, before, after = timeline.events[index], timeline.states[index], timeline.states[index + 1]
    if isinstance(event, Throw):
        if not before.active:
            yield _("To the platter: {dice}").format(dice=words.dice_names(after.dice.platter))
        return
    earlier = timeline.events[index - 1] if index > first else None
    named = not (isinstance(earlier, Move) and earlier.seat == event.seat and earlier.mark)
    if event.kind == "pass" and len(before.legal_moves(event.seat)) == 1:
        yield _("Nothing fits for {name}: pass").format(name=_short_name(before, event.seat))
    elif event.mark:
        yield f"{told(timeline, index, named=named)} ({words.earnings(before, event)})"
    elif event.kind != "done" and not (event.seat in timeline.away and not after.dice.final):
        yield told(timeline, index, named=named)
    if event.kind in ("pick", "pass") and event.seat == before.active:
        if event.die and event.seat in timeline.computer:
            field = ROMAN[len(before.dice.fields)]
            yield _("{die} to die field {field}").format(die=words.colour_name(event.die), field=field)
        if gone := [die for die in after.dice.platter if die not in before.dice.platter]:
            text = (
                _("The rest go to the platter") if after.dice.final else _("Lower, so to the platter: {dice}")
            )
            yield text.format(dice=words.dice_names(gone))
    if event.mark:
        for bonus in after.player(event.seat).lost:
            yield _("No room, so lost: {bonus}").format(bonus=words.bonus_name(bonus))
    if after.round != before.round and (gift := printed.ROUND_BONUSES[after.round - 1]):
        yield _("Round {number} brings: {bonus}").format(number=after.round, bonus=words.bonus_name(gift))
