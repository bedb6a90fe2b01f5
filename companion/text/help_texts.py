"""The help that a tap on an area, a bar or an icon brings up."""

from companion.rules import Bonus, Setup
from companion.text import words
from companion.text.i18n import N_, _
from companion.text.sheet_numbers import explained

TOPICS = {
    "yellow": (
        N_("Yellow"),
        N_(
            "Cross the die's number. Your first, second and third pick use rows I, II and III. A "
            "die from the platter may use only the grey cells.\nTwo crosses above one another earn "
            "the bonus between them. Each row scores by its number of crosses, from {yellow_least} "
            "up to {yellow_most}."
        ),
    ),
    "turquoise": (
        N_("Turquoise"),
        N_(
            "Any of the {turquoise_rows} rows takes the die's number. For each other die with that "
            "number in the same place (the die fields, or the platter) you may cross it once more: "
            "a match.\nFill the tinted cells of a row or a column to earn its bonus. Each row "
            "scores by its number of crosses, from {turquoise_least} up to {turquoise_most}."
        ),
    ),
    "blue": (
        N_("Blue"),
        N_(
            "Write the sum of the blue and the white die, whichever of them you pick. Count down by"
            " one to the left of the {middle}, and up by one to the right. After any other number, "
            "a {middle} starts the count again.\nEach side scores the points above its outermost "
            "number. Every {rare} and {last_rare} adds {rare_points} more."
        ),
    ),
    "brown": (
        N_("Brown"),
        N_(
            "Work from left to right: the die may cross any field further on with its number. "
            "Fields that you jump over are gone.\nTwo crosses side by side earn the bonus between "
            "them. The number of crosses gives the score, from {brown_least} up to {brown_most}."
        ),
    ),
    "pink": (
        N_("Pink"),
        N_(
            "Any number fits the next field. Tap the field to write half the number, rounded up, and earn "
            "its bonus. Or tap the star above it to multiply the number and go without the bonus.\nPink "
            "scores the sum of all that is written."
        ),
    ),
    "reroll": (
        N_("Re-roll"),
        N_("As the active player, throw the dice that you have just thrown once more, instead of picking."),
    ),
    "joker": (
        N_("Joker"),
        N_(
            "Enter a die as another number: the one on the joker, or any for a “?”. Tap Joker, the die, and "
            "a lit field. The die itself is not turned, so what it really shows still sends dice to the "
            "platter."
        ),
    ),
    "extra": (
        N_("Extra die"),
        N_(
            "At the end of any turn, enter one more of the six dice, even one that was already used. Each "
            "die can be your extra die once in a turn."
        ),
    ),
    "fox": (
        N_("Foxes"),
        N_(
            "Each fox scores as much as your weakest area, which has a fox beside its points. While an "
            "area is empty, foxes are worth nothing."
        ),
    ),
    "total": (
        N_("Total"),
        N_("The five areas and the foxes. The highest total wins; in a tie, the best single area decides."),
    ),
    "rounds": (
        N_("Rounds"),
        N_(
            "In each round every player is active once. The first {gifts} rounds start with a gift "
            "for everyone: a re-roll, an extra die, a joker, and a free entry in any area."
        ),
    ),
    "places": (
        N_("Die fields and platter"),
        N_(
            "This is where the real dice belong. The active player puts each pick on die field I, II or III. "
            "Lower dice go to the platter, and after the third pick all the rest.\nThen everyone else picks "
            "one die from the platter. An arrow marks where dice have just gone."
        ),
    ),
}
_BONUSES = {
    "reroll": N_("Re-roll: lets you repeat one throw."),
    "joker": N_("Joker: lets you enter a die as another number."),
    "extra": N_("Extra die: one more die at the end of a turn."),
    "fox": N_("Fox: scores as much as your weakest area."),
    "any": N_("A free entry in any area, made at once."),
}


def topic(name: str, setup: Setup) -> tuple[str, str]:
    """Return a topic's title and text."""
    title, text = map(explained, TOPICS[name])
    if name in ("reroll", "joker", "extra"):
        bar = _(
            "Filled slots are yours to spend, now or later. Unlocking slot {slot} earns the bonus at the "
            "bar's end."
        )
        text += "\n" + bar.format(slot=setup.bar_bonus)
    return title, text


def bonus(kind: Bonus) -> str:
    """Say in a line what a bonus is."""
    if kind in _BONUSES:
        return _(_BONUSES[kind])
    return _("A free entry in {area}, made at once.").format(area=words.colour_name(kind))
