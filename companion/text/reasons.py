"""Why a move is good, in a player's words. Each advantage is a clause that goes on from "The move …"."""

from collections.abc import Sequence
from typing import assert_never

from companion.rules import LEFT, Bonus, Game, Mark, Move
from companion.rules.advantages import Advantage
from companion.rules.events import ROMAN
from companion.rules.prizes import Prize
from companion.text.i18n import N_, _, ngettext
from companion.text.words import bonus_name, colour_name, describe

_A_BONUS: dict[Bonus, str] = {
    "reroll": N_("a re-roll"),
    "joker": N_("a joker"),
    "extra": N_("an extra die"),
    "fox": N_("a fox"),
    "yellow": N_("a yellow bonus"),
    "turquoise": N_("a turquoise bonus"),
    "blue": N_("a blue bonus"),
    "brown": N_("a brown bonus"),
    "pink": N_("a pink bonus"),
    "any": N_("a free bonus"),
}
_DETAILED = ("throws again", "earns", "keeps bonus", "within reach", "nearer", "leaves bonus")
_FAINT_PRAISE = ("leaves bonus", "leaves field")
_NAMED = 2  # bonuses, or numbers to hope for
_NOTABLE = 5  # points


def why_better(move: Move, reasons: Sequence[Advantage], lead: int) -> str:
    """Say in one sentence why a move beats the one played. `lead` is how many more points it scores now."""
    subjects = {"reroll": _("A re-roll"), "pass": _("Passing"), "done": _("Ending the turn")}
    return _sentence(subjects.get(move.kind, _("The better move")), reasons, lead)


def why_good(reasons: Sequence[Advantage], lead: int) -> str:
    """Say in one sentence what a player's own move has over another."""
    return _sentence(_("Your move"), reasons, lead)


def why_this(reasons: Sequence[Advantage], lead: int) -> str:
    """Say in one sentence what a hint has over another."""
    return _sentence(_("It"), reasons, lead)


def why_second(reasons: Sequence[Advantage], drawbacks: Sequence[Advantage]) -> str:
    """Say the first thing that a hint has over the best one, and the first that it lacks."""
    reasons = [reason for reason in reasons if reason.kind not in _FAINT_PRAISE]
    own, best = (_clause(_plain(found[0])) if found else "" for found in (reasons, drawbacks))
    if own and best:
        return _("It {own}, but hint 1 {best}.").format(own=own, best=best)
    return _sentence(_("Hint 1"), drawbacks, 0) if best else why_this(reasons, 0)


def briefly(reason: Advantage) -> str:
    """Say one advantage as a short line of its own, without the details of where."""
    if reason.kind == "weakest area":
        return _("Lifts {area}, the weakest area").format(area=colour_name(reason.part))
    if reason.kind == "tinted":
        return _("Takes a tinted field")
    if reason.kind == "die on field":
        return _("Lays {die} on a die field").format(die=colour_name(reason.dice[0]))
    text = _clause(_plain(reason))
    return text[0].upper() + text[1:]


def told_apart(game: Game, move: Move, other: Move) -> str:
    """Describe a move, with the joker or bonus that it spends if another move would read the same."""
    text = describe(game, move)
    if move == other or text != describe(game, other):
        return text
    spent = bonus_name(move.bonus) if move.bonus else _("the “{slot}” joker").format(slot=move.joker)
    return f"{text} ({spent})"


def _plain(reason: Advantage) -> Advantage:
    return (
        reason._replace(bonuses=reason.bonuses[:1], prize=None, marks=())
        if reason.kind in _DETAILED
        else reason
    )


def _sentence(subject: str, reasons: Sequence[Advantage], lead: int) -> str:
    clauses = _clauses(reasons)
    if lead >= _NOTABLE and not any(r.kind == "more points" and r.own - r.other == lead for r in reasons):
        clauses.append(_("scores {points} points more").format(points=lead))
    *first, last = clauses or [_("has no single clear advantage")]
    said = f"{subject} " + (
        _("{one}, and {other}").format(one=", ".join(first), other=last) if first else last
    )
    if lead <= -_NOTABLE and reasons:
        return _("{reason}; that outweighs the {points} points given up now.").format(
            reason=said, points=-lead
        )
    return f"{said}."


def _clauses(reasons: Sequence[Advantage]) -> list[str]:
    """Two reasons with the same verb become one clause."""
    kinds = [reason.kind for reason in reasons]
    if kinds == ["earns", "earns"]:
        return [_("earns {bonus}").format(bonus=_listed([_bonuses(reason, 1) for reason in reasons]))]
    if kinds == ["saves", "saves"]:
        return [
            _("saves {actions} for later").format(actions=_listed([_saved(reason) for reason in reasons]))
        ]
    return [_clause(reason) for reason in reasons]


def _clause(reason: Advantage) -> str:
    return _template(reason).format(
        own=reason.own,
        other=reason.other,
        count=abs(reason.own - reason.other),
        area=colour_name(reason.part),
        dice=_listed([colour_name(die) for die in reason.dice]),
        bonus=_bonuses(reason, _NAMED),
        actions=_saved(reason),
        numbers=_numbers(reason.marks),
        needed=_needed(reason.marks) if reason.marks else "",
        row=_row(reason.marks[0]) if reason.marks else "",
    )


def _template(reason: Advantage) -> str:
    own, other, count = reason.own, reason.other, abs(reason.own - reason.other)
    match reason.kind:
        case "more dice" if not other:
            return ngettext(
                "keeps {own} die to throw instead of none", "keeps {own} dice to throw instead of none", own
            )
        case "more dice":
            return _("keeps {own} dice in hand instead of {other}")
        case "keeps die":
            return _("keeps {dice} in hand")
        case "die on field":
            return _("lays {dice} {own} on a die field for matches and extra dice")
        case "throws again" if reason.marks:
            return _("may bring {numbers} for a bonus")
        case "throws again":
            return ngettext("gives {own} die another chance", "gives all {own} dice another chance", own)
        case "saves":
            return _("saves {actions} for later")
        case "saves joker slot":
            return _("saves the “?” joker for later")
        case "earns":
            return _("earns {bonus}")
        case "more entries":
            return _("fills {own} fields instead of {other}")
        case "more matches":
            return ngettext("gets {count} more turquoise match", "gets {count} more turquoise matches", count)
        case "weakest area":
            return _("lifts {area} to {own} instead of {other} (the weakest area, which foxes score)")
        case "more points":
            return ngettext("gets {count} point more in {area}", "gets {count} points more in {area}", count)
        case "skips less":
            return ngettext("avoids skipping a brown field", "avoids skipping {count} brown fields", count)
        case "keeps bonus":
            return _("doesn't give up {bonus} for a star")
        case "keeps pink field":
            return _("keeps a pink field for more than a {own}")
        case "keeps grey field":
            return _("keeps the grey {numbers} free for a platter die")
        case "within reach" if reason.marks:
            return _("puts {bonus} one entry away ({needed})")
        case "within reach":
            return _("puts {bonus} one entry away")
        case "tinted":
            return _("takes a tinted turquoise field (only those lead to bonuses)")
        case "nearer":
            return _("brings {bonus} within {own} entries")
        case "leaves bonus":
            return _("leaves {bonus} to be earned later")
        case "fuller row":
            return _("builds {area}'s row {row} up to {own} crosses")
        case "likelier blue":
            return _("lets {own} of 36 throws fit Blue instead of {other}")
        case "builds area":
            return _("gets {area} to {own} entries instead of {other}")
        case "leaves field":
            return _("leaves {needed} free for later")
    assert_never(reason.kind)


def _bonuses(reason: Advantage, most: int) -> str:
    named = [_(_A_BONUS[bonus]) for bonus in reason.bonuses[:most]]
    if reason.prize and reason.kind != "within reach":
        named[0] += f" ({_place(reason.prize)})"
    return _listed(named)


def _saved(reason: Advantage) -> str:
    count = reason.own
    if reason.part == "joker":
        return _("a joker") if count == 1 else _("{count} jokers").format(count=count)
    if reason.part == "extra":
        return _("an extra die") if count == 1 else _("{count} extra dice").format(count=count)
    return _("a re-roll")


def _place(prize: Prize) -> str:
    first, last, area = prize.cells[0], prize.cells[-1], colour_name(prize.area)
    if prize.area == "blue":
        return _("Blue, left") if last.place == LEFT else _("Blue, right")
    if prize.area == "brown":
        return _("Brown, fields {first} and {last}").format(first=first.at, last=last.at)
    if prize.area == "pink":
        return _("Pink, field {field}").format(field=last.at)
    if first.at == last.at:
        return _("{area}, column {number}").format(area=area, number=last.at)
    return _("{area}, row {row}").format(area=area, row=last.place)


def _needed(marks: Sequence[Mark]) -> str:
    """Name the entry that one cell waits for."""
    mark = marks[0]
    if mark.area == "pink":
        return _("any Pink, halved")
    if mark.area in ("yellow", "turquoise"):
        return _("{number} in row {row}").format(number=_numbers(marks), row=_row(mark))
    if mark.area == "brown":
        return _("{number} in field {field}").format(number=_numbers(marks), field=mark.place)
    return _numbers(marks)


def _row(mark: Mark) -> str:
    return ROMAN[mark.place - 1] if mark.area == "yellow" else str(mark.place)


def _numbers(marks: Sequence[Mark]) -> str:
    named = [f"{colour_name(mark.area)} {mark.number}" for mark in marks[:_NAMED]]
    return _("{one} or {other}").format(one=named[0], other=named[1]) if named[1:] else "".join(named)


def _listed(words: Sequence[str]) -> str:
    if len(words) < 2:
        return "".join(words)
    return _("{one} and {other}").format(one=", ".join(words[:-1]), other=words[-1])
