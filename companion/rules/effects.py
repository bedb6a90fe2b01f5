"""What a move would bring, and what it would cost."""

from functools import lru_cache
from typing import NamedTuple

from companion.rules.events import ROMAN, Bonus, Die, Mark, Move
from companion.rules.game import Game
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


@lru_cache(maxsize=256)
def _gain(sheet: Sheet, mark: Mark, bar_bonus: int) -> Gain:
    after, bonuses = enter(sheet, mark, bar_bonus)
    return Gain(after.total - sheet.total, bonuses)
