"""What the net is told about one seat's position. training/coach/native/features.h is its twin.

A position is 96 slots. Each holds the number of one input that is on, or 0. A change needs new weights.
"""

from collections.abc import Iterable
from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

from companion.rules import AREAS, LEFT, RIGHT, Die, Game, Mark, Sheet, areas, printed
from companion.rules.areas import Marks
from companion.rules.events import NUMBERS, Choice, Joker
from companion.rules.state import Dice

Inputs = tuple[int, ...]
_Slot = tuple[int, int | None]  # how many inputs it has, and which is on

HEADS = 12
INPUTS = 1546
# Where each group's inputs start.
_YELLOW, _TURQUOISE, _BLUE, _BROWN, _PINK, _FOXES = 1, 286, 692, 814, 943, 980
_ACTIONS, _OWED, _TIME, _HAND, _SPARE, _WHITE = 1053, 1121, 1151, 1270, 1390, 1540
_DICE: tuple[Die, ...] = (*AREAS, "white")
_CHOICES: tuple[Choice, ...] = (*AREAS, "any")
_PLATTER = 3  # after the die fields 0-2
_NO_HAND: Inputs = (0,) * 12
_NO_SPARE: Inputs = (0,) * 13
_recent = lru_cache(maxsize=512)


def forget() -> None:
    """Drop the inputs that were worked out for recent sheets and dice."""
    for part in (_yellow, _turquoise, _blue, _brown, _pink, _foxes, _actions, _owed, _hand, _spare):
        part.cache_clear()


class Phase(IntEnum):
    """How far a seat is in a turn. There is none for picking: the coach weighs each pick instead."""

    THROW_I = 0
    THROW_II = 1
    THROW_III = 2
    ACTIVE_FINAL = 3
    WAITING = 4
    PASSIVE_FINAL = 5
    DONE = 6


class Position(NamedTuple):
    """The net adds to `banked`, the five areas' points. At the end that is the total, with no `inputs`."""

    inputs: Inputs
    head: int
    banked: int
    phase: Phase


class _Area(NamedTuple):
    inputs: Inputs
    score: int


def position(game: Game, seat: int, done: bool = False) -> Position:
    """Return what a seat that is not picking sees; with `done`, as if it had just ended its turn."""
    player = game.players[seat - 1]
    sheet, dice = player.sheet, game.dice
    owes = bool(player.matches or player.choices)
    phase = Phase.DONE if done else _stage(game, seat, owes)
    time, head, last = _time(len(game.players), seat, game.round, game.active, phase)
    if last and phase == Phase.DONE:
        return Position((), head, sheet.total, phase)
    yellow, turquoise, blue = _yellow(sheet.yellow), _turquoise(sheet.turquoise), _blue(sheet.blue)
    brown, pink = _brown(sheet.brown), _pink(sheet.pink)
    scores = yellow.score, turquoise.score, blue.score, brown.score, pink.score
    house = game.setup.bar_bonus == 6, game.setup.blue_bonus == "white"
    needs_white = house[1] and ("blue" in player.choices or "any" in player.choices)
    hand, spare = _NO_HAND, _NO_SPARE
    if phase not in (Phase.THROW_I, Phase.WAITING, Phase.DONE):
        if dice.hand:
            hand = _hand(dice, sheet.blue)
        if sheet.extras or (owes and not dice.hand):
            spare = _spare(dice, player.extras_taken, sheet.yellow, sheet.blue, sheet.brown)
    inputs = (
        *yellow.inputs, *turquoise.inputs, *blue.inputs,
        _WHITE + dice.number("white") - 1 if needs_white else 0,
        *brown.inputs, *pink.inputs, *_foxes(sheet.foxes, scores),
        *_actions(
            (sheet.rerolls_unlocked, sheet.jokers_unlocked, sheet.extras_unlocked),
            sheet.rerolls, sheet.extras, sheet.jokers_spent,
        ),
        *_owed(player.choices, player.matches, player.match_number),
        *time, house[0] * (_HAND - 2), house[1] * (_HAND - 1), *hand, *spare,
    )  # fmt: skip
    return Position(inputs, head, sum(scores), phase)


def turns_left(game: Game) -> int:
    """Return how many turns follow this one."""
    each, turn = _turn(len(game.players), game.active)
    return (game.setup.rounds - game.round + 1) * each - turn - 1


def _stage(game: Game, seat: int, owes: bool) -> Phase:
    player = game.players[seat - 1]
    if player.step == "waiting":
        return Phase(len(game.dice.fields)) if seat == game.active else Phase.WAITING
    if player.step == "done" or not (owes or player.sheet.extras):
        return Phase.DONE
    return Phase.ACTIVE_FINAL if seat == game.active else Phase.PASSIVE_FINAL


def _on(start: int, slots: Iterable[_Slot]) -> Inputs:
    inputs = []
    for size, which in slots:
        inputs.append(0 if which is None else start + which)
        start += size
    return tuple(inputs)


def _points(points: int) -> list[_Slot]:
    """Coarse and fine, so that near scores share an input and the exact one is still known."""
    coarse, fine = divmod(min(points, 127), 8)
    return [(16, coarse), (8, fine)]


def _bits(marks: Marks, rows: int) -> tuple[list[int], list[int]]:
    """Return the crosses of each row and of each column."""
    across, down = [0] * rows, [0] * 6
    for _, row, number in marks:
        across[row - 1] |= 1 << number - 1
        down[number - 1] |= 1 << row - 1
    return across, down


@_recent
def _yellow(marks: Marks) -> _Area:
    rows, columns = _bits(marks, 3)
    score = areas.score("yellow", marks)
    slots: list[_Slot] = [slot for row in rows for slot in ((64, row), (7, row.bit_count()))]
    return _Area(_on(_YELLOW, [*slots, *((8, column or None) for column in columns), *_points(score)]), score)


@_recent
def _turquoise(marks: Marks) -> _Area:
    rows, columns = _bits(marks, 5)
    score = areas.score("turquoise", marks)
    slots: list[_Slot] = [(64, rows[0]), (64, rows[1])]
    for row, tinted in zip(rows, printed.TURQUOISE_TINTED, strict=True):
        plain = (row >> tinted).bit_count()
        slots.append(((tinted + 1) * (7 - tinted), plain * tinted + row.bit_count() or None))
    return _Area(
        _on(_TURQUOISE, [*slots, *((32, column or None) for column in columns), *_points(score)]), score
    )


@_recent
def _blue(marks: Marks) -> _Area:
    score = areas.score("blue", marks)
    slots: list[_Slot] = []
    for side in (LEFT, RIGHT):
        written = areas.in_place(marks, side)
        steps = abs(written[-1] - printed.BLUE_MIDDLE) if written else 0
        slots += [(7, len(written)), (42, len(written) * 6 + steps)]
    return _Area(_on(_BLUE, slots + _points(score)), score)


@_recent
def _brown(marks: Marks) -> _Area:
    last, count = marks[-1].place if marks else 0, len(marks)
    slots = [(13, last), (13, count), (91, last * (last + 1) // 2 + count), (12, last - count)]
    return _Area(_on(_BROWN, slots), areas.score("brown", marks))


@_recent
def _pink(marks: Marks) -> _Area:
    score = areas.score("pink", marks)
    return _Area(_on(_PINK, [(13, len(marks)), *_points(score)]), score)


@_recent
def _foxes(foxes: int, scores: tuple[int, ...]) -> Inputs:
    lowest = min(scores)
    points = min(foxes * lowest, 319)
    coarse, fine = divmod(points, 16) if points else (None, None)
    return _on(_FOXES, [(8, foxes), (5, scores.index(lowest)), *_points(lowest), (20, coarse), (16, fine)])


@_recent
def _actions(unlocked: tuple[int, int, int], rerolls: int, extras: int, spent: tuple[Joker, ...]) -> Inputs:
    jokers = Sheet(jokers_unlocked=unlocked[1], jokers_spent=spent).jokers
    numbered = sum(1 << int(slot) - 3 for slot in jokers if slot != "?")
    counts = [(8, count) for count in (*unlocked, rerolls, extras, len(jokers))]
    return _on(_ACTIONS, [*counts, (16, numbered or None), (4, jokers.count("?") or None)])


@_recent
def _owed(choices: tuple[Choice, ...], matches: int, number: int) -> Inputs:
    slots = [(2, int(choices.count(choice) > 1) if choice in choices else None) for choice in _CHOICES]
    return _on(_OWED, [*slots, (18, (number - 1) * 3 + min(matches, 3) - 1 if matches else None)])


def _turn(players: int, active: int) -> tuple[int, int]:
    """Return how many turns a round has, and how many of them are over."""
    return max(players, 2), active - 1 if active else 1


@cache
def _time(players: int, seat: int, number: int, active: int, phase: Phase) -> tuple[Inputs, int, bool]:
    """Also return the net's head for this part of the game, and whether it is the last turn."""
    each, turn = _turn(players, active)
    turns = each * printed.ROUNDS_BY_PLAYERS[players]
    left = turns - 1 - (number - 1) * each - turn
    own = left // each + (turn < seat - 1)
    head = max(0, HEADS - 1 - (left * HEADS + turns - 1) // turns)
    table = (players - 2) * 2 + (turn == each - 1) if players > 1 else None
    slots = [(7, int(phase)), (84, head * 7 + phase), (7, own), (13, left - own), (6, table)]
    return _on(_TIME, slots), head, left == 0


def _blue_takes(marks: Marks, number: int) -> int:
    return sum(mark.place for mark in areas.free_marks("blue", marks).get(number, ()))


@_recent
def _hand(dice: Dice, blue: Marks) -> Inputs:
    """The dice still to be thrown, and what the lying ones mean for blue's sum and for matches."""
    throw = len(dice.fields) - 1
    held = [die in dice.hand for die in _DICE]
    slots: list[_Slot] = [(64, sum(on << i for i, on in enumerate(held))), (12, throw * 6 + sum(held) - 1)]
    slots += [(2, throw if on else None) for on in held]
    if ("blue" in dice.hand) == ("white" in dice.hand):
        slots += [(6, None), (8, None)]
    else:
        lying = dice.number("white" if "blue" in dice.hand else "blue")
        fits = sum(_blue_takes(blue, lying + face) > 0 for face in NUMBERS)
        slots += [(6, lying - 1), (8, ("blue" in dice.hand) * 4 + fits)]
    can_match = "turquoise" in dice.hand or "white" in dice.hand
    first, second = (dice.number(die) if die and can_match else 0 for die in (*dice.fields, None)[:2])
    slots += [(6, first - 1 if first else None), (12, (first == second) * 6 + second - 1 if second else None)]
    return _on(_HAND, slots)


@_recent
def _spare(dice: Dice, taken: tuple[Die, ...], yellow: Marks, blue: Marks, brown: Marks) -> Inputs:
    """The dice that could be extra dice, and how well each would fit."""
    numbers = {die: dice.number(die) for die in _DICE}
    places = {d: dice.fields.index(d) if d in dice.fields else _PLATTER for d in _DICE if d not in dice.hand}
    spare = [die for die in places if die not in taken]
    slots: list[_Slot] = []
    for die in _DICE:
        rows = 4 if die in ("yellow", "white") else 1
        slots.append((6 * rows, places[die] % rows * 6 + numbers[die] - 1 if die in spare else None))
    total = numbers["blue"] + numbers["white"]
    known = "blue" in places and "white" in places and ("blue" in spare or "white" in spare)
    slots.append((44, _blue_takes(blue, total) * 11 + total - 2 if known else None))
    uses: tuple[tuple[Die, Die, Die], ...] = (("yellow", "brown", "turquoise"), ("white", "white", "white"))
    for in_yellow, in_brown, in_turquoise in uses:
        free = in_yellow in spare and _yellow_cell(places[in_yellow], numbers[in_yellow]) not in yellow
        equals = _equals(in_turquoise, numbers, places) if in_turquoise in spare else 0
        slots.append((1, 0 if free else None))
        slots.append((4, _skips(brown, numbers[in_brown]) if in_brown in spare else None))
        slots.append((12, (equals > 1) * 6 + numbers[in_turquoise] - 1 if equals else None))
    return _on(_SPARE, slots)


def _yellow_cell(place: int, number: int) -> Mark:
    return Mark("yellow", printed.YELLOW_GREY_ROW[number - 1] if place == _PLATTER else place + 1, number)


def _skips(brown: Marks, number: int) -> int:
    ahead = printed.BROWN_NUMBERS[brown[-1].place if brown else 0 :][:3]
    return ahead.index(number) if number in ahead else 3


def _equals(die: Die, numbers: dict[Die, int], places: dict[Die, int]) -> int:
    beside = (other for other, place in places.items() if (place == _PLATTER) == (places[die] == _PLATTER))
    return sum(other != die and numbers[other] == numbers[die] for other in beside)
