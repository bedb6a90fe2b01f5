"""The line that says who does what next, and the guide's tips."""

from companion.rules import DICE, Game, legal
from companion.table.timeline import Timeline
from companion.text import words
from companion.text.i18n import _, ngettext
from companion.ui.pages.game.selection import Selection


def prompt(timeline: Timeline, seat: int, selection: Selection, playable: bool) -> tuple[str, str]:
    """Return who has to act and what they have to do, as seen from one seat's sheet."""
    game = timeline.game
    names = game.setup.players
    if game.awaited:
        thrower = game.thrower
        text = _throw(game)
        if thrower in timeline.computer or thrower in timeline.away:
            return _("For {name}").format(name=names[thrower - 1]), text
        return names[thrower - 1], text
    if playable:
        return names[seat - 1], _move(game, seat, selection)
    first = game.to_move[0]
    if game.to_move == (seat,) and first not in timeline.computer:
        return names[first - 1], _move(game, first, Selection())
    return ", ".join(names[other - 1] for other in game.to_move), _("Still to move")


def _throw(game: Game) -> str:
    if not game.active:
        return _("Throw all six for your passive turn")
    if game.awaited == DICE:
        return _("Throw all six dice")
    if len(game.awaited) > 3:
        return _("Throw the {count} dice shown").format(count=len(game.awaited))
    return _("Throw {dice}").format(dice=words.dice_names(game.awaited))


def _move(game: Game, seat: int, selection: Selection) -> str:
    player = game.player(seat)
    if player.matches:
        text = ngettext(
            "Match: cross another turquoise {number}",
            "Matches: cross {count} more turquoise {number}s",
            player.matches,
        )
        return text.format(count=player.matches, number=player.match_number)
    if player.choices:
        return ngettext(
            "Use your bonus on a lit field", "Use your bonuses on lit fields", len(player.choices)
        )
    if selection.die:
        return _("Tap a lit field")
    if selection.joker:
        return _("Tap the die for the joker")
    if player.step == "extras":
        return _("Tap an extra die ({count} left), or end the turn").format(count=player.sheet.extras)
    if seat == game.active:
        return _("Pick a die (throw {number} of 3)").format(number=len(game.dice.fields) + 1)
    if legal.pickable(game, seat) == game.dice.platter:
        return _("Pick a die from the platter")
    return _("No platter die fits: pick any die")


def tip(game: Game, seat: int, selection: Selection, *, typing: bool, virtual: bool) -> str:
    """Return what a new player needs to know right now."""
    player, dice = game.player(seat), game.dice
    if game.awaited and not game.active:
        return _(
            "Now you are passive. Throw all six: the three lowest go to the platter, and you get one of "
            "those."
        )
    if game.awaited and dice.fields:
        return _(
            "Your pick lies on its die field, and lower dice went to the platter. Throw the rest: you have "
            "three throws."
        )
    if game.awaited:
        if typing:
            return _(
                "Throw your six dice, tap each one's number in its row, and confirm. No dice at hand? Tap "
                "“Virtual”."
            )
        if virtual:
            return _(
                "Tap “Throw” to roll the virtual dice. Each die can fill a field in the area of its colour."
            )
        return _("Throw your six dice into the tray. When the numbers appear, press the button.")
    if player.matches:
        return _(
            "Another die with the same number lies beside this one, so you may cross that number once more."
        )
    if player.choices:
        return _(
            "You earned a “?”: a free entry in that colour. It can earn the next bonus. Tap any icon for "
            "its meaning."
        )
    if player.step == "extras":
        return _("An extra die (+1) lets you enter any of the six dice now. You can also keep it for later.")
    if selection.die:
        return _(
            "Lit fields show the points they bring. A ringed bonus would be yours. Undo takes any move back."
        )
    if seat != game.active:
        return _("Pick one die from the platter. In yellow it may use only the grey cells.")
    if dice.fields:
        return _("Spread out: each fox scores your weakest area. Tap an area's symbol to learn how it works.")
    return _(
        "Tap a die to see where it fits. White fits any area. Start low: every lower die is lost to the "
        "platter."
    )
