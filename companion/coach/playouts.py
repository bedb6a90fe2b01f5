"""Playing two lines on, with the same dice.

The net misjudges a weak sheet, since it can't see which long chain of bonuses the saved extra dice and jokers
will set off. Its later forecasts err less, but hold more luck. So several of them are averaged.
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
MOST_SETS = 8  # of six play-outs
_LATE = 2  # rounds left, from which two are played. Earlier the net errs little, and one is enough
_NET_ERROR = 15.0  # points, of its gap between two lines
_USUAL_SPREAD = 25.0  # of one play-out's gap
_EXACT_ENOUGH, _SHARE_ENOUGH = 3.0, 0.12  # a standard error in points, or as a share of the gap


def gap(game: Game, line: Line, other: Line, *, hurried: bool = False) -> float:
    """Return how many points a line is ahead of another.

    Both are played on until that is known well enough, or plainly within the margin. The net's figure counts
    with them, by its precision. Before the last round it takes a seeming mistake, and no hurry.
    """
    points = guess = line.expected - other.expected
    rounds_left = game.setup.rounds - game.round
    is_known = line.end == other.end or not (line.end.inputs or other.end.inputs)
    if is_known or (rounds_left and (hurried or guess <= MARGIN)):
        return guess
    runs, gaps = [Run.of(game, each.moves) for each in (line, other)], list[float]()
    rounds = 2 if rounds_left <= _LATE else 1
    has_ended = any(run.end.dice.final for run in runs)
    first = turns_left(game) - has_ended  # turns are counted down to 0
    counted = range(first, max(-1, first - rounds * max(2, len(game.players))), -1) if rounds_left else (0,)
    for number in range(MOST_SETS * len(NUMBERS)):
        own, others = (_forecasts(run.end, run.seat, number, counted[-1]) for run in runs)
        ahead = [own[turn] - others[turn] for turn in counted]
        gaps.append(fmean((fmean(ahead[:-1] or ahead), ahead[-1])))
        if len(gaps) % len(NUMBERS) == 0:
            # A few play-outs may agree by chance, so the usual spread counts as one more.
            spread = (pvariance(gaps) * len(gaps) + _USUAL_SPREAD**2) / len(gaps)
            weights = _NET_ERROR**-2, len(gaps) / spread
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


def _forecasts(game: Game, seat: int, number: int, last: int) -> dict[int, float]:
    """Play on from a throw up to a `last` turn. Return the total expected after each, by the turns left."""
    (which, throw), again, expected = divmod(number, len(NUMBERS)), 0, {}
    while turns_left(game) > last or not game.dice.final:
        game = turns.next_turn(game) if game.dice.final else game
        if not game.player(seat).choices:  # otherwise the round's gift comes first
            moment = which, turns_left(game), len(game.dice.fields), again
            game = _thrown(game, seat, _six_throws(*moment)[throw])
        line = Search(game, seat, BRISK).lines()[0]
        run = Run.of(game, line.moves)
        game, again = run.end, again + 1 if run.throws_anew else 0
        expected[turns_left(game)] = line.expected
    return expected if last else expected | {0: game.sheet(seat).total}


def _thrown(game: Game, seat: int, faces: _Faces) -> Game:
    """Other seats' turns are not played. They leave any three dice on the platter, with any numbers."""
    if game.thrower == seat:
        if game.to_move:  # the others may not have used the round's gift yet
            game = replace(game, players=tuple(player._replace(choices=()) for player in game.players))
        return game.play(Throw(tuple((die, face) for die, face in faces.items() if die in game.dice.hand)))
    fields = tuple(faces)[: len(ROMAN)]
    dice = Dice(tuple(faces[die] for die in DICE), (), fields, tuple(d for d in DICE if d not in fields))
    players = tuple(Player(player.sheet, "picking") for player in game.players)
    return replace(game, dice=dice, players=players)
