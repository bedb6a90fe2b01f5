"""What one run of moves has over another from the same position. These are facts; the coach weighs them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Literal, NamedTuple

from companion.rules import areas, legal, printed
from companion.rules.cells import Cell, next_cell
from companion.rules.events import AREAS, LEFT, NUMBERS, RIGHT, ROMAN, Action, Area, Bonus, Die, Mark, Move
from companion.rules.game import Game
from companion.rules.outlook import upcoming
from companion.rules.prizes import PRIZES, Prize
from companion.rules.sheet import Sheet, free

# What of a position an advantage lies in. "chain" is the sheet as a whole.
Part = Literal["dice", "chain", Action, Area]
Kind = Literal[
    "more dice", "keeps die", "throws again", "die on field",
    "saves", "saves joker slot", "earns",
    "more entries", "more matches", "weakest area", "more points",
    "skips less", "keeps bonus", "keeps pink field", "keeps grey field",
    "within reach", "tinted", "nearer", "fuller row", "likelier blue", "leaves bonus", "builds area",
    "leaves field",
]  # fmt: skip
_ACTIONS: tuple[Action, ...] = ("reroll", "joker", "extra")
_NEAR = 3  # entries to a bonus
_FULL_ROW = 3  # crosses
_LOW = 3  # a die's number
_CLEARLY = 3  # points, or throws in 36


class Advantage(NamedTuple):
    """One thing that a run has over the other. Mostly `own` is its count of something, against `other`."""

    kind: Kind
    part: Part
    own: int = 0
    other: int = 0
    bonuses: tuple[Bonus, ...] = ()
    prize: Prize | None = None  # where the first of the bonuses is printed
    dice: tuple[Die, ...] = ()
    marks: tuple[Mark, ...] = ()


class Run(NamedTuple):
    """One seat's moves within a turn, with the state before and after each."""

    moves: tuple[Move, ...]
    states: tuple[Game, ...]

    @staticmethod
    def of(game: Game, moves: Sequence[Move]) -> "Run":
        """Play some moves. "Done" ends them, and leaves the state as it is, so the next turn stays out."""
        states = [game]
        for move in moves:
            states.append(states[-1] if move.kind == "done" else states[-1].play(move))
            if move.kind == "done":
                break
        return Run(tuple(moves[: len(states) - 1]), tuple(states))

    @property
    def seat(self) -> int:
        return self.moves[0].seat

    @property
    def end(self) -> Game:
        return self.states[-1]

    @property
    def sheet(self) -> Sheet:
        """The seat's sheet at the end."""
        return self.end.sheet(self.seat)

    @property
    def points(self) -> int:
        """What the run adds to the total."""
        return self.sheet.total - self.states[0].sheet(self.seat).total

    @property
    def earned(self) -> tuple[Bonus, ...]:
        """The bonuses, in the order in which they came."""
        steps = zip(self.moves, self.states[1:], strict=True)
        return tuple(bonus for move, after in steps if move.mark for bonus in after.player(self.seat).earned)


def advantages(run: Run, other: Run) -> list[Advantage]:
    """Return all that a run has over another. Within a part, the most telling come first."""
    found = [*_dice(run, other), *_actions(run, other), *_harvest(run, other)]
    if upcoming(run.end):  # otherwise the game is over, and nothing is to come of the sheet
        found = [*_spared(run.sheet, other.sheet), *found, *_prospects(run.sheet, other.sheet)]
    for area in AREAS:
        if (own := run.sheet.score(area)) > (others := other.sheet.score(area)):
            found.append(Advantage("more points", area, own, others))
        if (own := len(run.sheet.marks(area))) > (others := len(other.sheet.marks(area))):
            found.append(Advantage("builds area", area, own, others))
    if upcoming(run.end):
        left = (
            mark
            for mark in (*other.sheet.yellow, *other.sheet.turquoise)
            if mark not in run.sheet.marks(mark.area)
        )
        found += [Advantage("leaves field", mark.area, marks=(mark,)) for mark in left]
    return found


def _dice(run: Run, other: Run) -> Iterator[Advantage]:
    own, others = run.end.dice, other.end.dice
    if run.moves[0].kind == "reroll" != other.moves[0].kind:
        yield Advantage("throws again", "dice", len(own.hand), marks=_hoped_for(run.states[0], run.seat))
    elif len(own.fields) == len(others.fields) < len(ROMAN):
        if len(own.hand) > len(others.hand):
            yield Advantage("more dice", "dice", len(own.hand), len(others.hand))
        if kept := tuple(die for die in own.hand if die not in others.hand):
            yield Advantage("keeps die", "dice", dice=kept)
        if (die := run.moves[0].die) and die in own.fields and die not in others.fields and own.hand:
            yield Advantage("die on field", "dice", own.number(die), len(own.fields), dice=(die,))


def _hoped_for(game: Game, seat: int) -> tuple[Mark, ...]:
    """Return the entries that would earn a bonus, if a coloured die in hand showed another number."""
    sheet, hoped = game.sheet(seat), {}
    for die, number in product(game.dice.hand, NUMBERS):
        if die not in ("white", "blue", "pink") and number != game.dice.number(
            die
        ):  # those need no one number
            for mark in legal.die_marks(game, sheet, die, number, len(game.dice.fields) + 1):
                if areas.earned(sheet.marks(mark.area), mark):
                    hoped[die, number] = mark
    return tuple(hoped.values())


def _actions(run: Run, other: Run) -> Iterator[Advantage]:
    # While one run still has a throw to come, it has not had to decide on extra dice yet.
    level = run.end.dice.final == other.end.dice.final
    spent, others_spent = _spent(run, with_extras=True), _spent(other, with_extras=level)
    for action in _ACTIONS:
        left = _left(run.sheet, action) - _left(other.sheet, action)
        if left > 0 and spent[action] < others_spent[action]:
            yield Advantage("saves", action, min(left, others_spent[action] - spent[action]))
        is_left = left > 0 or (left == 0 and action != "extra")  # an extra die that is spent is in the chain
        if is_left and run.sheet.unlocked(action) > other.sheet.unlocked(action):
            yield _earns(run, other, action, [action])
    own, others = (each.sheet.jokers_spent.count("?") for each in (run, other))
    if level and own < others:
        yield Advantage("saves joker slot", "joker", own, others)


def _spent(run: Run, *, with_extras: bool) -> Counter[str]:
    moves = [move for move in run.moves if with_extras or move.kind != "extra"]
    return Counter([*(move.kind for move in moves), *("joker" for move in moves if move.joker)])


def _left(sheet: Sheet, action: Action) -> int:
    return {"reroll": sheet.rerolls, "joker": len(sheet.jokers), "extra": sheet.extras}[action]


def _earns(run: Run, other: Run, part: Part, bonuses: list[Bonus]) -> Advantage:
    """Name some bonuses, with the printed place of the first. One from an action bar has none."""
    sheets = (state.sheet(run.seat) for state in run.states)
    wanted = [p for p in PRIZES if p.bonus == bonuses[0] and p.missing(other.sheet) != ()]
    first = next((prize for sheet in sheets for prize in wanted if prize.missing(sheet) == ()), None)
    return Advantage("earns", part, bonuses=tuple(bonuses), prize=first)


def _harvest(run: Run, other: Run) -> Iterator[Advantage]:
    """Yield what is on the sheet already."""
    more = Counter(run.earned) - Counter(other.earned)
    entries, others_entries = (sum(bool(move.mark) for move in each.moves) for each in (run, other))

    def shows(bonus: Bonus) -> bool:
        """Tell whether a bonus has left more on the sheet. Actions that are still to be spent have not."""
        if bonus in AREAS:
            return len(run.sheet.marks(bonus)) > len(other.sheet.marks(bonus))
        is_entry = bonus == "any" or (bonus == "extra" and run.sheet.extras <= other.sheet.extras)
        return bonus == "fox" or (is_entry and entries > others_entries)

    if bonuses := list(filter(shows, more)):  # the first sets the chain off
        yield _earns(
            run, other, "chain", [bonuses[0], *sorted(bonuses[1:], key=lambda bonus: bonus != "fox")]
        )
    if entries > others_entries:
        matches, others = (
            sum(m.kind == "match" and bool(m.mark) for m in each.moves) for each in (run, other)
        )
        if matches > others:
            yield Advantage("more matches", "chain", matches, others)
        if others_entries:
            yield Advantage("more entries", "chain", entries, others_entries)
    weakest = min(AREAS, key=other.sheet.score)
    rise = min(run.sheet.scores) - other.sheet.score(weakest)
    if (rise > 0 and run.sheet.foxes > 1) or (rise >= _CLEARLY and (run.sheet.foxes or upcoming(run.end))):
        yield Advantage("weakest area", weakest, run.sheet.score(weakest), other.sheet.score(weakest))


def _spared(sheet: Sheet, other: Sheet) -> Iterator[Advantage]:
    """Yield what the other run gives up for good."""
    own, others = (each.brown[-1].place - len(each.brown) if each.brown else 0 for each in (sheet, other))
    if own < others:
        yield Advantage("skips less", "brown", own, others)
    for prize in PRIZES:
        if prize.area == "pink" and prize.missing(other) is None and prize.missing(sheet):
            yield Advantage("keeps bonus", "pink", bonuses=(prize.bonus,), prize=prize)


def _prospects(sheet: Sheet, other: Sheet) -> Iterator[Advantage]:
    """Yield what is easier to get from here on."""
    open_prizes = [
        (prize, missing, prize.missing(other)) for prize in PRIZES if (missing := prize.missing(sheet))
    ]
    for prize, missing, others in sorted(open_prizes, key=lambda found: len(found[1])):
        if others is None or len(missing) < len(others):
            if len(missing) == 1 and (marks := _marks_for(sheet, missing[0])):
                yield Advantage("within reach", prize.area, bonuses=(prize.bonus,), prize=prize, marks=marks)
            elif prize.area != "brown" and 1 < len(missing) <= _NEAR:
                yield Advantage("nearer", prize.area, len(missing), bonuses=(prize.bonus,), prize=prize)
    (tinted, plain), (others_tinted, others_plain) = _tinted(sheet), _tinted(other)
    if tinted > others_tinted and plain < others_plain:
        yield Advantage("tinted", "turquoise", tinted, others_tinted)
    for area in ("yellow", "turquoise"):
        rows, others_rows = (Counter(mark.place for mark in each.marks(area)) for each in (sheet, other))
        if sheet.score(area) > other.score(area):
            row = max(rows - others_rows, key=rows.__getitem__)
            if rows[row] >= _FULL_ROW:
                marks = tuple(mark for mark in sheet.marks(area) if mark.place == row)
                yield Advantage("fuller row", area, rows[row], others_rows[row], marks=marks)
    if (own := _blue_throws(sheet)) >= (others_throws := _blue_throws(other)) + _CLEARLY:
        yield Advantage("likelier blue", "blue", own, others_throws)
    if taken := [mark.number for mark in other.pink[len(sheet.pink) :] if mark.number <= _LOW]:
        yield Advantage("keeps pink field", "pink", min(taken))
    for mark in other.yellow:
        if mark not in sheet.yellow and mark.place == printed.YELLOW_GREY_ROW[mark.number - 1]:
            yield Advantage("keeps grey field", "yellow", marks=(mark,))
    for prize, missing, others in open_prizes:
        if others == () and len(missing) == 1:
            yield Advantage("leaves bonus", prize.area, bonuses=(prize.bonus,), prize=prize)


def _tinted(sheet: Sheet) -> tuple[int, int]:
    """Return how many turquoise crosses are on tinted fields, and how many on plain ones."""
    count = sum(mark.number <= printed.TURQUOISE_TINTED[mark.place - 1] for mark in sheet.turquoise)
    return count, len(sheet.turquoise) - count


def _marks_for(sheet: Sheet, cell: Cell) -> tuple[Mark, ...]:
    """Return the marks that could fill a cell next."""
    return tuple(m for marks in free(sheet, cell.area).values() for m in marks if next_cell(sheet, m) == cell)


def _blue_throws(sheet: Sheet) -> int:
    """Return how many of the 36 throws of blue and white fit into blue."""
    fitting = {*areas.blue_next(sheet.blue, LEFT), *areas.blue_next(sheet.blue, RIGHT)}
    return sum(blue + white in fitting for blue, white in product(NUMBERS, NUMBERS))
