"""What the reader takes from a corrected throw."""

from collections.abc import Mapping

from companion.rules import Die
from vision.reading import Reading, SeenDie, Trouble


def lessons(reading: Reading, numbers: Mapping[Die, int]) -> list[tuple[SeenDie, Die]]:
    """Return the dice whose true colour a correction gives away.

    Players correct numbers, not colours. But if yellow is given the number of the one die that was taken for
    another colour and corrected too, that die was the yellow one.
    """
    true: dict[str | None, int] = dict(numbers.items())
    wrong = [seen for seen in reading.dice if true.get(seen.colour) != seen.value]
    right = {seen.colour: seen for seen in reading.dice if seen not in wrong}
    doubted = {problem.colour for problem in reading.problems if problem.kind is Trouble.DOUBTFUL_COLOUR}
    found = []
    for die, number in numbers.items():
        if list(numbers.values()).count(number) > 1:
            continue  # the number does not tell which die is meant
        fitting = [seen for seen in wrong if seen.value == number]
        if die not in right and len(fitting) == 1:
            found.append((fitting[0], die))
        elif die in right and die in doubted:
            found.append((right[die], die))
    return found
