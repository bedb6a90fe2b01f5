"""What a move would bring, and what it would cost."""

from collections.abc import Set
from functools import lru_cache
from typing import NamedTuple

from companion.rules.events import AREAS, ROMAN, Area, Bonus, Die, Mark, Move
from companion.rules.game import Game
from companion.rules.outlook import upcoming
from companion.rules.sheet import Sheet, enter


class Gain(NamedTuple):
    """What an entry earns at once."""

    points: int = 0
    bonuses: tuple[Bonus, ...] = ()


def gain(game: Game, move: Move) -> Gain:
    """Return what a legal move earns at once."""
    return _gain(game.sheet(move.seat), move.mark, game.setup.bar_bonus) if move.mark else Gain()


def dice_lost(game: Game, seat: int, die: Die | None) -> tuple[Die, ...]:
    """Return the dice that picking one would send to the platter, and so lose to this turn's later picks."""
    dice = game.dice
    is_active_pick = seat == game.active and game.player(seat).step == "picking"
    is_last_pick = len(dice.fields) == len(ROMAN) - 1
    if not die or not is_active_pick or is_last_pick:
        return ()
    return tuple(other for other in dice.hand if dice.number(other) < dice.number(die))


def fields_lost(game: Game, move: Move) -> int:
    """Return how many fields of brown an entry would jump over."""
    if move.mark is None or move.mark.area != "brown":
        return 0
    crossed = game.sheet(move.seat).brown
    return move.mark.place - 1 - (crossed[-1].place if crossed else 0)


def extras_lost(game: Game, seat: int) -> int:
    """Return how many extra dice a seat would let lapse by ending its turn, if that is the game's last."""
    if not game.dice.final or upcoming(game):
        return 0
    usable = {move.die for move in game.legal_moves(seat) if move.kind == "extra"}
    return min(game.sheet(seat).extras, len(usable))


def fitting_dice(game: Game, seat: int) -> set[Die]:
    """Return the dice that a seat could pick as they lie, and that a pass would give up."""
    return {
        move.die for move in game.legal_moves(seat) if move.kind == "pick" and move.die and not move.joker
    }


def picks_that_remove(game: Game, gone: Set[Die]) -> list[Die]:
    """Return the thrower's picks after which these dice, and perhaps more, would have left the tray."""
    dice = game.dice
    usable = {move.die for move in game.legal_moves(game.thrower) if move.kind == "pick"}
    if dice.final:  # solo's passive throw: several dice that go are on their way to the platter
        return [die for die in gone if die in usable and len(gone) == 1]
    if len(dice.fields) == len(ROMAN) - 1:  # all the rest goes to the platter
        return [die for die in gone if die in usable]
    return [die for die in gone if die in usable and gone <= {die, *dice_lost(game, game.thrower, die)}]


def weakest_areas(sheet: Sheet) -> tuple[Area, ...]:
    """Return the areas whose points the foxes count; none while all five are level."""
    scores = sheet.scores
    return tuple(
        area for area, score in zip(AREAS, scores, strict=True) if score == min(scores) < max(scores)
    )


@lru_cache(maxsize=256)
def _gain(sheet: Sheet, mark: Mark, bar_bonus: int) -> Gain:
    after, bonuses = enter(sheet, mark, bar_bonus)
    return Gain(after.total - sheet.total, bonuses)
