"""The rules' words. The pictures are in `pictures`, under the same keys."""

from typing import NamedTuple

from companion.text.i18n import N_


class Chapter(NamedTuple):
    """One page of the rules. A chapter's further pages have no `icon`.

    Each point has a sign, which is an icon's name or a number, and a text for `explained`.
    """

    key: str
    title: str
    icon: str | None
    points: tuple[tuple[str, str], ...]


HOW_TO_PLAY = (
    Chapter(
        "idea",
        N_("The idea"),
        "die",
        (
            (
                "die",
                N_(
                    "Throw the dice, pick one, and enter it on your sheet. Each colour has its own area and"
                    " its own way of scoring. White fits any area."
                ),
            ),
            ("star", N_("Entries earn bonuses, and bonuses earn more entries. The highest total wins.")),
            (
                "clock",
                N_(
                    "In a round, everyone has one turn. One or two players play {rounds_for_one} rounds, "
                    "three play {rounds_for_three}, and four play {rounds_for_four}."
                ),
            ),
            ("plus", N_("Rounds 1 to {last_gift} each begin with a gift for everyone, as shown above.")),
        ),
    ),
    Chapter(
        "turn",
        N_("Your turn"),
        "play",
        (
            (
                "1",
                N_(
                    "You are the active player. Throw all six dice, pick one, enter it, and lay it on die "
                    "field I."
                ),
            ),
            (
                "2",
                N_(
                    "Every die that is lower than your pick goes to the silver platter. So a high pick "
                    "leaves you fewer dice."
                ),
            ),
            (
                "3",
                N_(
                    "Throw the rest and pick for field II, then once more for field III. What is left joins"
                    " the platter."
                ),
            ),
            (
                "next",
                N_(
                    "You may pass instead of picking, but that uses up the throw. With no dice left, your "
                    "picks are over."
                ),
            ),
        ),
    ),
    Chapter(
        "others",
        N_("The others' turns"),
        "platter",
        (
            (
                "platter",
                N_(
                    "When the active player has made the last pick, the passive players (everyone else) may"
                    " each enter one die from the platter."
                ),
            ),
            ("person", N_("The dice stay where they are. You all pick at once, and may pick the same die.")),
            (
                "question",
                N_("Only if nothing on the platter fits your sheet may you take a die from a die field."),
            ),
            ("extra", N_("Then anyone may spend extra dice, and the next player takes all six.")),
        ),
    ),
    Chapter(
        "solo",
        N_("Playing alone"),
        "person",
        (
            (
                "play",
                N_(
                    "Play {rounds_for_one} rounds. After each of your turns comes a passive one, as if "
                    "someone else had played."
                ),
            ),
            (
                "die",
                N_(
                    "Throw all six dice for it. The lowest three go to the platter, and you may enter one "
                    "of them."
                ),
            ),
            (
                "platter",
                N_("If equal dice compete for the platter, the one that landed nearer to it goes there."),
            ),
            ("crown", N_("Your total earns you a rank.")),
        ),
    ),
    Chapter(
        "yellow",
        N_("Yellow"),
        "yellow",
        (
            (
                "cross",
                N_(
                    "Cross the die's number: in row I with your first pick, in row II with your second, in "
                    "row III with your third."
                ),
            ),
            ("platter", N_("A die from the platter can be crossed only in a grey cell.")),
            ("star", N_("Two crosses above one another earn the bonus between them.")),
            (
                "chart",
                N_(
                    "Each row scores by its number of crosses, from {yellow_least} up to {yellow_most}. "
                    "Fuller rows pay best."
                ),
            ),
        ),
    ),
    Chapter(
        "turquoise",
        N_("Turquoise"),
        "turquoise",
        (
            ("cross", N_("Choose a row, and cross the number that your die shows.")),
            (
                "die",
                N_(
                    "Look at the dice that lie with it, on the die fields or on the platter. Each with the "
                    "same number is a match, and gives you one more cross of that number."
                ),
            ),
            ("star", N_("Fill the tinted cells of a row or a column to earn its bonus.")),
            (
                "chart",
                N_(
                    "Each row scores by its number of crosses, tinted or not, from {turquoise_least} up to "
                    "{turquoise_most}."
                ),
            ),
        ),
    ),
    Chapter(
        "blue",
        N_("Blue"),
        "blue",
        (
            (
                "plus",
                N_("Add the blue and the white die, whichever of them you pick and wherever the other lies."),
            ),
            (
                "swap",
                N_(
                    "Write the sum next to the last number of a side: one less to the left, one more to the"
                    " right. A {middle} also fits after any other number, and starts the count again."
                ),
            ),
            ("star", N_("Writing in a field earns the bonus below it.")),
            (
                "chart",
                N_(
                    "Each side scores the points above its outermost number. Every {rare} and {last_rare} "
                    "adds {rare_points} more."
                ),
            ),
        ),
    ),
    Chapter(
        "brown",
        N_("Brown"),
        "brown",
        (
            (
                "cross",
                N_(
                    "Work from left to right: your cross may go on any field further on that shows your "
                    "number."
                ),
            ),
            ("next", N_("Fields that you jump over are gone for good.")),
            ("star", N_("Two crosses side by side earn the bonus between them.")),
            ("chart", N_("The number of crosses gives the score, from {brown_least} up to {brown_most}.")),
        ),
    ),
    Chapter(
        "pink",
        N_("Pink"),
        "pink",
        (
            (
                "pencil",
                N_("Any number fits the next field. Each time, choose between the bonus and the points."),
            ),
            ("question", N_("For the bonus below the field, write half the number, rounded up.")),
            (
                "star",
                N_(
                    "For points, multiply the number as shown above the field, and go without the bonus. "
                    "The first field always takes half."
                ),
            ),
            ("chart", N_("Pink scores the sum of all that is written.")),
        ),
    ),
    Chapter(
        "bonuses",
        N_("Bonuses"),
        "star",
        (
            (
                "question",
                N_(
                    "A “?” is a free entry in the area of its colour, with a number of your choice. A white"
                    " “?” is for any area."
                ),
            ),
            (
                "clock",
                N_(
                    "Use it at once. It may earn the next bonus, and so on: long chains win games. With "
                    "several, you choose the order."
                ),
            ),
            ("cross", N_("A “?” that fits nowhere is lost.")),
            (
                "fox",
                N_(
                    "Foxes count at the end. Re-rolls, jokers and extra dice are actions, which you keep "
                    "until you need them."
                ),
            ),
        ),
    ),
    Chapter(
        "actions",
        N_("Actions"),
        "joker",
        (
            ("reroll", N_("Re-roll: in your own turn, throw the dice that you have just thrown once more.")),
            (
                "joker",
                N_(
                    "Joker: enter a die as the joker's number, or as any for a “?”. Leave the die as it "
                    "lies: which dice you lose depends on what it really shows."
                ),
            ),
            (
                "extra",
                N_(
                    "Extra die: at the end of anyone's turn, enter one more of the six dice, even one that "
                    "was used."
                ),
            ),
            (
                "star",
                N_(
                    "Spend as many as you like in a turn. Collecting {slots} of a kind earns the bonus at "
                    "the end of their bar."
                ),
            ),
        ),
    ),
    Chapter(
        "score",
        N_("The score"),
        "chart",
        (
            (
                "plus",
                N_(
                    "After the last turn, the five areas are added up. Actions that you have not spent are "
                    "worth nothing."
                ),
            ),
            (
                "fox",
                N_(
                    "Each fox scores as much as your weakest area. So leave no area behind: with an empty "
                    "one, foxes are worth nothing."
                ),
            ),
            (
                "crown",
                N_(
                    "The highest total wins. In a tie, the best single area decides; if that is equal too, "
                    "the win is shared."
                ),
            ),
        ),
    ),
    Chapter("ranks", N_("Solo ranks"), "crown", ()),
)
