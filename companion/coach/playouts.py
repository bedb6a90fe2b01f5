"""Playing two lines out to the game's end on the same dice.

In the last two rounds the net misjudges a weak sheet, since it can't see which long chain of bonuses
the saved extra dice and jokers will set off. Few throws are left by then, so they can simply be tried.
"""

from dataclasses import replace
from functools import lru_cache
from random import Random
from statistics import fmean, pvariance

from companion.coach.advice import MARGIN
from companion.coach.features import turns_left
from companion.coach.search import BRISK, Line, Search
from companion.rules import Game, Throw, turns
from companion.rules.advantages import Run
from companion.rules.events import DICE, NUMBERS, ROMAN, Die
from companion.rules.state import Dice, Player

_Faces = dict[Die, int]  # all six dice, in the order in which they fell
MOST_SETS = 8  # of six play-outs in the last round. Those from the round before are twice as long
_NET_ERRORS = 15.0, 10.0  # points, of the net's gap between two lines: in the last round, and the one before
_USUAL_SPREAD = 25.0  # of one play-out's gap
_EXACT_ENOUGH, _SHARE_ENOUGH = 3.0, 0.12  # a standard error in points, or as a share of the gap


def gap(game: Game, line: Line, other: Line) -> float:
    """Return how many points a line is ahead of another.

    In the last two rounds, both are played out until that is known well enough, or plainly within the margin.
    The net's figure counts with them, by its precision. Before the last, only a seeming mistake is worth it.
    """
    points = guess = line.expected - other.expected
    rounds_left = game.setup.rounds - game.round
    is_known = line.end == other.end or not (line.end.inputs or other.end.inputs)
    if is_known or rounds_left > 1 or (rounds_left and guess <= MARGIN):
        return guess
    runs, gaps = [Run.of(game, each.moves) for each in (line, other)], list[float]()
    for number in range(MOST_SETS // (1 + rounds_left) * len(NUMBERS)):
        own, others = (_played_out(run.end, run.seat, number) for run in runs)
        gaps.append(own - others)
        if len(gaps) % len(NUMBERS) == 0:
            # A few play-outs may agree by chance, so the usual spread counts as one more.
            spread = (pvariance(gaps) * len(gaps) + _USUAL_SPREAD**2) / len(gaps)
            weights = _NET_ERRORS[rounds_left] ** -2, len(gaps) / spread
            points, error = fmean((guess, fmean(gaps)), weights), sum(weights) ** -0.5
            if error < max(_EXACT_ENOUGH, _SHARE_ENOUGH * points) or points + error < MARGIN:
                break
    return points


@lru_cache(maxsize=256)
def _six_throws(*moment: int) -> list[_Faces]:
    """Each die shows each number once, which steadies their mean. A review comes out the same each time."""
    rng = Random(str(moment))
    numbers = {die: rng.sample(NUMBERS, len(NUMBERS)) for die in DICE}
    return [{die: numbers[die][n] for die in rng.sample(DICE, len(DICE))} for n in range(len(NUMBERS))]


def _played_out(game: Game, seat: int, number: int) -> float:
    """Return a seat's total, from a state in which it has no more to do before the next throw."""
    (which, throw), again = divmod(number, len(NUMBERS)), 0
    while turns_left(game) or not game.dice.final:
        game = turns.next_turn(game) if game.dice.final else game
        if not game.player(seat).choices:  # otherwise the round's gift comes first
            moment = which, turns_left(game), len(game.dice.fields), again
            game = _thrown(game, seat, _six_throws(*moment)[throw])
        run = Run.of(game, Search(game, seat, BRISK).lines()[0].moves)
        game, again = run.end, again + 1 if run.throws_anew else 0
    return game.sheet(seat).total


def _thrown(game: Game, seat: int, faces: _Faces) -> Game:
    """Other seats' turns are not played. They leave any three dice on the platter, with any numbers."""
    if game.thrower == seat:
        if game.to_move:  # of four players, the others may not have used the last round's gift yet
            game = replace(game, players=tuple(player._replace(choices=()) for player in game.players))
        return game.play(Throw(tuple((die, face) for die, face in faces.items() if die in game.dice.hand)))
    fields = tuple(faces)[: len(ROMAN)]
    dice = Dice(tuple(faces[die] for die in DICE), (), fields, tuple(d for d in DICE if d not in fields))
    players = tuple(Player(player.sheet, "picking") for player in game.players)
    return replace(game, dice=dice, players=players)
