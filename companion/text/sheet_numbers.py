"""The sheet's numbers for the texts that explain it, so that those can't disagree with the engine."""

from companion.rules import printed
from companion.text.i18n import N_, _

_COUNTS = {3: N_("three"), 4: N_("four"), 5: N_("five"), 6: N_("six"), 7: N_("seven")}


def explained(text: str, **others: object) -> str:
    """Translate a text about the rules, and fill in the numbers that it names."""
    rounds, gifts = printed.ROUNDS_BY_PLAYERS, sum(gift is not None for gift in printed.ROUND_BONUSES)
    *rare, last_rare = printed.BLUE_RARE
    return _(text).format(
        yellow_least=printed.YELLOW_POINTS[1],
        yellow_most=printed.YELLOW_POINTS[-1],
        turquoise_rows=_word(len(printed.TURQUOISE_TINTED)),
        turquoise_least=printed.TURQUOISE_POINTS[1],
        turquoise_most=printed.TURQUOISE_POINTS[-1],
        middle=printed.BLUE_MIDDLE,
        rare=", ".join(map(str, rare)),
        last_rare=last_rare,
        rare_points=printed.BLUE_RARE_POINTS,
        brown_least=printed.BROWN_POINTS[1],
        brown_most=printed.BROWN_POINTS[-1],
        last_slot=printed.BAR_SLOTS,
        slots=_word(printed.BAR_SLOTS),
        last_gift=gifts,
        gifts=_word(gifts),
        rounds_for_one=_word(rounds[1]),
        rounds_for_three=_word(rounds[3]),
        rounds_for_four=_word(rounds[4]),
        **others,
    )


def _word(count: int) -> str:
    return _(_COUNTS[count])
