"""What a legal event does to the game."""

from dataclasses import replace
from typing import TypeVar

from companion.rules import legal, printed
from companion.rules.events import AREAS, DICE, ROMAN, Choice, Die, Move, Throw
from companion.rules.sheet import Sheet, credit, enter, free
from companion.rules.state import Dice, GameState, Player, Step

_Game = TypeVar("_Game", bound=GameState)
_ON_PAPER = Player(step="done")


def start_round(game: _Game, number: int) -> _Game:
    """Give every player the round's bonus."""
    gift, players = printed.ROUND_BONUSES[number - 1], []
    for seat, player in enumerate(game.players, 1):
        sheet, earned = credit(player.sheet, (gift,) if gift else (), game.setup.bar_bonus)
        players.append(
            _ON_PAPER if seat in game.setup.paper else _settled(game, Player(sheet, earned=earned))
        )
    return replace(game, round=number, active=1, dice=Dice(game.dice.numbers), players=tuple(players))


def after_throw(game: _Game, throw: Throw) -> _Game:
    """Return the game after the awaited throw."""
    thrown = dict(throw.dice)
    numbers = tuple(thrown.get(die, old) for die, old in zip(DICE, game.dice.numbers, strict=True))
    if throw.fields:
        dice = Dice(numbers, (), throw.fields, tuple(die for die in DICE if die not in throw.fields))
        return _seated(game, game.active, _ON_PAPER, dice)
    if game.active:
        dice = game.dice._replace(numbers=numbers, thrown=True)
    else:
        lowest = sorted(thrown, key=thrown.__getitem__)[:3]  # stable: the nearer of two equals goes first
        dice = Dice(numbers, (), tuple(d for d in thrown if d not in lowest), _in_order(lowest))
    return _seated(game, game.thrower, game.player(game.thrower)._replace(step="picking"), dice)


def after_move(game: _Game, move: Move) -> _Game:
    """Return the game after a legal move."""
    dice, step = game.dice, game.player(move.seat).step
    if move.kind == "reroll":
        step, dice = "waiting", dice._replace(thrown=False)
    elif move.kind in ("pick", "pass"):
        dice = _moved(dice, move.die) if move.seat == game.active else dice
        step = "extras" if dice.final else "waiting"
    elif move.kind == "done":
        step = "done"
    game = _seated(game, move.seat, _player_after(game, move, step), dice)
    is_over = step == "done" and all(player.step == "done" for player in game.players)
    return next_turn(game) if is_over else game


def after_score(game: _Game, move: Move) -> _Game:
    """Return the game with the points of a sheet on paper. They replace any that were given before."""
    sheet = Sheet(given=move.points[:-1], foxes=move.points[-1])
    return _seated(game, move.seat, _ON_PAPER._replace(sheet=sheet), game.dice)


def _player_after(game: GameState, move: Move, step: Step) -> Player:
    """Spend what a move costs, and make its entry."""
    sheet, _, choices, matches, number, taken, _, _ = game.player(move.seat)
    if move.joker:
        sheet = sheet._replace(jokers_spent=tuple(sorted((*sheet.jokers_spent, move.joker))))
    if move.kind == "reroll":
        sheet = sheet._replace(rerolls_spent=sheet.rerolls_spent + 1)
    elif move.kind == "extra" and move.die:
        sheet, taken = sheet._replace(extras_spent=sheet.extras_spent + 1), _in_order([*taken, move.die])
    elif move.kind == "match":
        matches = matches - 1 if move.mark else 0
    elif move.bonus:
        used = choices.index(move.bonus)
        choices = choices[:used] + choices[used + 1 :]
    if move.die and move.mark and move.mark.area == "turquoise":
        dice, number = game.dice, move.mark.number
        beside = dice.fields if legal.origin(game, move.seat, move.kind, move.die) else dice.platter
        matches = sum(dice.number(die) == number for die in beside if die and die != move.die)
    sheet, earned = enter(sheet, move.mark, game.setup.bar_bonus) if move.mark else (sheet, ())
    return _settled(game, Player(sheet, step, choices, matches, number, taken, earned))


def _settled(game: GameState, player: Player) -> Player:
    """Open the "?"s just earned, and drop the matches and "?"s that have nowhere to go."""
    sheet, step, choices, matches, number, taken, earned, _ = player
    if not (choices or number or earned):
        return player
    choices += tuple(b for b in earned if b == "any" or b in AREAS)
    matches = matches if matches and number in free(sheet, "turquoise") else 0
    lost: tuple[Choice, ...] = ()
    if not matches and not any(any(legal.choice_marks(game, sheet, choice)) for choice in choices):
        choices, lost = (), choices
    return Player(sheet, step, choices, matches, number if matches else 0, taken, earned, lost)


def _moved(dice: Dice, picked: Die | None) -> Dice:
    fields = (*dice.fields, picked)
    least = dice.number(picked) if picked else 0
    kept = tuple(die for die in dice.hand if die != picked and dice.number(die) >= least)
    hand = kept if len(fields) < len(ROMAN) else ()
    return Dice(dice.numbers, hand, fields, tuple(d for d in DICE if d not in hand and d not in fields))


def _seated(game: _Game, seat: int, player: Player, dice: Dice) -> _Game:
    players = [*game.players[: seat - 1], player, *game.players[seat:]]
    if dice.final and not game.dice.final:
        players = [other._replace(step="picking") if other.step == "waiting" else other for other in players]
    return type(game)(game.setup, game.round, game.active, dice, tuple(players))


def next_turn(game: _Game) -> _Game:
    """Return the game at the start of the next turn. After the last, it stays as it is."""
    if len(game.players) == 1 and game.active:
        active = 0
    elif 0 < game.active < len(game.players):
        active = game.active + 1
    else:
        return start_round(game, game.round + 1) if game.round < game.setup.rounds else game
    players = tuple(
        _ON_PAPER if seat in game.setup.paper else Player(player.sheet)
        for seat, player in enumerate(game.players, 1)
    )
    return replace(game, active=active, dice=Dice(game.dice.numbers), players=players)


def _in_order(dice: list[Die]) -> tuple[Die, ...]:
    return tuple(die for die in DICE if die in dice)
