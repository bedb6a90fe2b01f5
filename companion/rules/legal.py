"""The legal moves of one seat."""

from collections.abc import Iterator

from companion.rules import printed
from companion.rules.events import AREAS, DICE, NUMBERS, Area, Choice, Die, Joker, Mark, Move, MoveKind
from companion.rules.sheet import Sheet, free
from companion.rules.state import GameState

PLATTER = 0  # where a die is entered from; otherwise its die field, 1-3


def moves(game: GameState, seat: int) -> Iterator[Move]:
    """Yield each legal move of a seat once."""
    player = game.player(seat)
    if player.matches:
        for mark in free(player.sheet, "turquoise")[player.match_number]:
            yield Move(seat, "match", mark=mark)
        yield Move(seat, "match")
    elif player.choices:
        for choice in dict.fromkeys(player.choices):
            for mark in choice_marks(game, player.sheet, choice):
                yield Move(seat, "bonus", mark=mark, bonus=choice)
    elif player.step == "picking":
        yield from _entries(game, seat, "pick", pickable(game, seat))
        if seat == game.active and player.sheet.rerolls:
            yield Move(seat, "reroll")
        yield Move(seat, "pass")
    elif player.step == "extras":
        if player.sheet.extras:
            yield from _entries(game, seat, "extra", tuple(d for d in DICE if d not in player.extras_taken))
        yield Move(seat, "done")


def pickable(game: GameState, seat: int) -> tuple[Die, ...]:
    """Return the dice among which a seat picks."""
    dice, sheet = game.dice, game.player(seat).sheet
    if seat == game.active:
        return dice.hand
    fits = any(any(die_marks(game, sheet, die, dice.number(die), PLATTER)) for die in dice.platter)
    return dice.platter if fits else DICE


def origin(game: GameState, seat: int, kind: MoveKind, die: Die) -> int:
    """Return the die field that counts for an entry, or `PLATTER`."""
    fields = game.dice.fields
    if kind == "pick":
        return len(fields) + 1 if seat == game.active else PLATTER
    return fields.index(die) + 1 if die in fields else PLATTER


def blue_partner(game: GameState, die: Die) -> int:
    """Return the number that is added to the white or the blue die in blue."""
    return game.dice.number("white" if die == "blue" else "blue")


def die_marks(game: GameState, sheet: Sheet, die: Die, number: int, place: int) -> Iterator[Mark]:
    """Yield the marks that a die could make if it showed a number."""
    for area in AREAS if die == "white" else (die,):
        if area == "blue":
            yield from free(sheet, area).get(number + blue_partner(game, die), ())
        elif area == "yellow":
            row = place or printed.YELLOW_GREY_ROW[number - 1]
            yield from (mark for mark in free(sheet, area).get(number, ()) if mark.place == row)
        else:
            yield from free(sheet, area).get(number, ())


def choice_marks(game: GameState, sheet: Sheet, choice: Choice) -> Iterator[Mark]:
    """Yield the marks that a "?" could make."""
    open_areas: tuple[Area, ...] = AREAS if choice == "any" else (choice,)
    for area in open_areas:
        needs_white = area == "blue" and game.setup.blue_bonus == "white"
        for number, marks in free(sheet, area).items():
            if not needs_white or number - game.dice.number("white") in NUMBERS:
                yield from marks


def joker_numbers(slot: Joker | None, real: int) -> tuple[int, ...]:
    """Return the numbers as which a die can be entered with a joker slot, or without one."""
    if slot is None:
        return (real,)
    return tuple(number for number in (NUMBERS if slot == "?" else (int(slot),)) if number != real)


def _entries(game: GameState, seat: int, kind: MoveKind, dice: tuple[Die, ...]) -> Iterator[Move]:
    sheet = game.player(seat).sheet
    lying = [(die, game.dice.number(die), origin(game, seat, kind, die)) for die in dice]
    marks: dict[tuple[Die, int], tuple[Mark, ...]] = {}  # several jokers give the same number
    for slot in (None, *dict.fromkeys(sheet.jokers)):
        for die, real, place in lying:
            for number in joker_numbers(slot, real):
                if (die, number) not in marks:
                    marks[die, number] = tuple(die_marks(game, sheet, die, number, place))
                for mark in marks[die, number]:
                    yield Move(seat, kind, die, mark, slot)
