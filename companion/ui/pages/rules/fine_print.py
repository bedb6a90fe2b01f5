"""The last chapters: the rulings, numbered as in the manual, the house rules, and whose game this is."""

from companion.text.i18n import N_
from companion.ui.pages.rules.chapters import Chapter

UNOFFICIAL = N_("An unofficial companion for Clever Cubed, neither made nor approved by its publisher.")


def _rulings(key: str, icon: str | None, first: int, *texts: str) -> Chapter:
    return Chapter(key, N_("Rulings"), icon, tuple((str(n), text) for n, text in enumerate(texts, first)))


FINE_PRINT = (
    _rulings(
        "rulings-turn",
        "list",
        1,
        N_("A pass sends no die to the platter."),
        N_(
            "Whether a platter die fits is judged without jokers. If none fits, you may use a joker on any "
            "of the six dice."
        ),
        N_(
            "A die that a passive player picks from a die field counts as a platter die, in yellow and in "
            "turquoise."
        ),
        N_("A passive player who passes may still spend extra dice."),
        N_("There is no closing phase: spend your last extra dice in the last turn."),
        N_(
            "In solo, of equal dice the one nearer the platter goes there. With typed or virtual dice, "
            "chance decides."
        ),
    ),
    _rulings(
        "rulings-areas",
        None,
        7,
        N_(
            "Matches are crossed before any “?” from the same entry. The white die has matches too when it "
            "is used in turquoise."
        ),
        N_("Two 7s never stand side by side in blue, and the printed 7 counts as one."),
        N_("A “?” in yellow may cross any free cell."),
        N_("A “?” in turquoise makes one cross and has no matches."),
        N_("A “?” in blue may write any sum that fits, up to 12."),
    ),
    _rulings(
        "rulings-actions",
        None,
        12,
        N_("A joker can't be spent on the number that the die already shows."),
        N_("In blue, a joker changes the die that you enter, and not its partner."),
        N_("In turquoise, the joker's number is matched against what the other dice really show."),
        N_(
            "You can take each die as an extra die once in a turn. In solo, the active and the passive turn"
            " count separately."
        ),
        N_(
            "An extra die follows the yellow and turquoise rules of the place where it lies, whoever takes "
            "it."
        ),
    ),
    Chapter(
        "house",
        N_("House rules"),
        "home",
        (
            (
                "swap",
                N_(
                    "On two points, published descriptions of the game disagree. You choose when you start "
                    "a game."
                ),
            ),
            (
                "reroll",
                N_(
                    "An action bar's bonus comes with slot {last_slot}, or by house rule with slot 6. The "
                    "bar has {slots} slots either way."
                ),
            ),
            (
                "blue",
                N_(
                    "A “?” in blue writes any number that fits. By house rule it stands for the blue die "
                    "instead: the sum is a number from 1 to 6 plus what the white die last showed."
                ),
            ),
        ),
    ),
    Chapter(
        "about",
        N_("About"),
        "book",
        (
            ("fox", UNOFFICIAL),
            (
                "book",
                N_(
                    "Clever Cubed (Clever hoch Drei) is by Wolfgang Warsch and is published by Schmidt "
                    "Spiele. These pages are no substitute for the rulebook in your box."
                ),
            ),
            (
                "list",
                N_(
                    "The rulings are what the companion does where its sources are silent or disagree. The "
                    "ranks' names and the pictures are its own."
                ),
            ),
            (
                "warning",
                N_(
                    "This sheet has never been compared with a complete printed one. If yours differs, "
                    "trust yours."
                ),
            ),
        ),
    ),
)
