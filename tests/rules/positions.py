"""Short ways to set up a position and to ask about it."""

from dataclasses import replace

from companion.rules import DICE, Game, Setup, Sheet, parse_event

NAMES = ("Ann", "Bo", "Cy", "Di")


def sheet(marks="", **counts):
    """A sheet with these marks, without their bonuses."""
    entered = [parse_event(f"1 match {word}").mark for word in marks.split()]
    areas = {mark.area: tuple(m for m in entered if m.area == mark.area) for mark in entered}
    return Sheet(**areas, **counts)


def many(pattern, values):
    return "".join(pattern.format(value) + " " for value in values)


def start(*sheets, players=2, **rules):
    """A game before its first throw. Seats have these sheets or blank ones, with no round bonus."""
    game = Game.start(Setup(NAMES[:players], **rules))
    filled = [*sheets, *[Sheet()] * players]
    return replace(
        game, players=tuple(p._replace(sheet=s) for p, s in zip(game.players, filled, strict=False))
    )


def play(game, *lines):
    """Play record lines. Digits alone are a throw of the awaited dice: white, yellow, turquoise, blue, ..."""
    for line in lines:
        if line.isdigit():
            dice = [die for die in DICE if die in game.awaited]
            line = "throw " + " ".join(f"{die}={n}" for die, n in zip(dice, line, strict=True))
        game = game.play(parse_event(line))
    return game


def legal(game, beginning=""):
    """The legal moves that begin with these words, without them."""
    return {
        str(m).removeprefix(beginning).strip() for m in game.legal_moves() if str(m).startswith(beginning)
    }


def idle(game, until):
    """Throw ones and pass until something holds."""
    while not until(game):
        moves = game.legal_moves()
        game = game.play(moves[-1]) if moves else play(game, "1" * len(game.awaited))
    return game


def with_bonus(game, *choices):
    """The game with open "?"s for seat 1."""
    return replace(game, players=(game.players[0]._replace(choices=choices), *game.players[1:]))


def enter(marks, mark, bar_bonus=7, **counts):
    """Seat 1's state after one free entry on a sheet."""
    game = with_bonus(start(sheet(marks, **counts), bar_bonus=bar_bonus), "any")
    return play(game, f"1 bonus any {mark}").player(1)


def final(*sheets, players=2):
    """Final dice. Fields: I yellow 1, II brown 2, III turquoise 5. Platter: white 5, blue 3, pink 5."""
    picks = ("616666", "1 pick yellow yellow:I:1", "66626", "1 pick brown brown:5", "5535")
    return play(start(*sheets, players=players), *picks, "1 pick turquoise turquoise:5:5")
