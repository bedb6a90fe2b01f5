"""Why a die or a cell can't be used, for a player who has not yet put a whole move together."""

from companion.rules import legal, printed, refusals
from companion.rules.cells import Cell, filled, next_cell
from companion.rules.events import Choice, Die, Joker, Mark, Move, MoveKind
from companion.rules.game import Game
from companion.rules.refusals import IllegalMove


def against_move(game: Game, move: Move) -> IllegalMove | None:
    """Return the reason against a move, if it is illegal."""
    return None if move in game.legal_moves(move.seat) else refusals.refusal(game, move)


def against_die(game: Game, seat: int, die: Die) -> IllegalMove:
    """Return why a die that has no legal entry has none."""
    refusal = refusals.before_entry(game, Move(seat, _entry_kind(game, seat), die))
    return refusal or IllegalMove("{die} {number} fits nowhere", die=die, number=game.dice.number(die))


def against_cell(
    game: Game, seat: int, cell: Cell, die: Die | None, joker: Joker | None, bonus: Choice | None
) -> IllegalMove | None:
    """Return why a cell can't be filled by this die, joker or bonus. With no die, its colour's counts."""
    sheet, player, die = game.sheet(seat), game.player(seat), die or cell.area
    mark = _mark_in(game, cell, die)
    if cell.area in ("blue", "pink"):
        if cell != next_cell(sheet, mark):
            return _against_order(game, seat, cell)
    elif refusal := refusals.against_mark(sheet, mark):
        return refusal
    if player.matches:
        return against_move(game, Move(seat, "match", mark=mark))
    if player.choices:
        return against_move(game, Move(seat, "bonus", mark=mark, bonus=bonus or player.choices[0]))
    return against_move(game, Move(seat, _entry_kind(game, seat), die, mark, joker))


def _entry_kind(game: Game, seat: int) -> MoveKind:
    return "extra" if game.player(seat).step == "extras" else "pick"


def _mark_in(game: Game, cell: Cell, die: Die) -> Mark:
    if cell.area == "blue":
        return Mark("blue", cell.place, game.dice.number(die) + legal.blue_partner(game, die))
    if cell.area == "pink":
        return Mark("pink", cell.place, game.dice.number(die))
    if cell.area == "brown":
        return Mark("brown", cell.at, printed.BROWN_NUMBERS[cell.at - 1])
    return Mark(*cell)


def _against_order(game: Game, seat: int, cell: Cell) -> IllegalMove:
    sheet = game.sheet(seat)
    is_blue = cell.area == "blue"
    if cell in filled("blue", sheet.blue) if is_blue else cell.at <= len(sheet.pink):
        return IllegalMove("That field is already filled")
    if is_blue:
        return IllegalMove("Blue is filled from the middle outward")
    return IllegalMove("Pink is filled from the left")
