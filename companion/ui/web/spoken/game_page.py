"""The outline of the game's page: only what can be done now, in the players' words, with gain and cost."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

from companion.rules import AREAS, DICE, Die, Game, Move
from companion.rules.effects import dice_lost, fields_lost, gain
from companion.text import words
from companion.text.i18n import _, ngettext
from companion.ui.pages.game.all_sheets.layout import part, scene_size
from companion.ui.pages.game.bar import prompts
from companion.ui.pages.game.bar.news_line import SEPARATOR, news_line
from companion.ui.pages.game.sheet.lit_fields import lights_of
from companion.ui.pages.game.state.selection import Selection
from companion.ui.pages.game.state.view import GameView
from companion.ui.parts import part_of
from companion.ui.scene import theme
from companion.ui.scene.shapes import Scene, Shape, Target
from companion.ui.web.spoken import any_page, dice, sheets
from companion.ui.web.spoken.outline import Outline, SpokenButton

# Offers by the first part of their keys, the likeliest next step first. Any other kind follows `_LEADING`.
_LEADING = ("field", "hint-row", "key", "face", "lay", "confirm", "die", "lit-tab", "hand-over", "end-turn")
_LAST = ("undo", "redo", "tab", "seat", "menu")
_DICE = {f"die:{die}": die for die in DICE}


def outline_of(scene: Scene, view: GameView) -> Outline:
    """Return the outline of the game's page. Of several sheets, it follows that of whoever acts first."""
    if not scene_size(view):
        return _outline_for(scene, view)
    own = part(view, view.seat)
    keys = {t.key.removesuffix(own): t for t in reversed(scene.targets) if part_of(t.key) in ("", own)}
    targets = tuple(target._replace(key=key) for key, target in reversed(keys.items()))
    outline = _outline_for(replace(scene, targets=targets), view.of_seat(view.seat))
    return outline._replace(offers=tuple(each._replace(key=keys[each.key].key) for each in outline.offers))


def _outline_for(scene: Scene, view: GameView) -> Outline:
    shapes, lit = list(chain.from_iterable(scene.layers)), lights_of(view).lit
    ranked: list[tuple[int, SpokenButton]] = []
    for target in scene.targets:
        if cell := any_page.CELLS.get(target.key):
            if cell in lit:
                ranked.append((0, SpokenButton(target.key, _field(view.game, lit[cell]))))
        elif (area := target.key.removeprefix("tab:")) in AREAS:  # large print shows one at a time
            ranked.append(_tab(target, sum(cell.area == area for cell in lit)))
        elif target.snaps and (offer := _offer(view, target, shapes)) and offer.name:
            ranked.append((_rank(target.key), offer))
    ranked.sort(key=lambda each: each[0])
    in_full = partial(_in_full, view.game)
    title, called = in_full(prompts.prompt(view).text), dice.called(view)
    news = _sentences(in_full(news_line(view.table.news)))
    remarks = [line for line in _sentences(in_full(prompts.remark(view).text)) if line not in news]
    remarks += _advice(scene, view, shapes)
    banners = [offer.name for _rank, offer in ranked if offer.key == "banner"]
    return Outline(
        title,
        tuple(dict.fromkeys((*remarks, *called, *dice.places(view.game), *news))),
        tuple(offer for _rank, offer in ranked),
        (*news, *called, title, *remarks, *banners),
        leads=bool(ranked) and ranked[0][0] < len(_LEADING),
        sections=sheets.sheet_sections(view.game, view.seat),
    )


def _tab(target: Target, lit: int) -> tuple[int, SpokenButton]:
    if not lit:
        return _rank(target.key), SpokenButton(target.key, target.label)
    text = ngettext("{area}: {count} lit field", "{area}: {count} lit fields", lit)
    return _LEADING.index("lit-tab"), SpokenButton(target.key, text.format(area=target.label, count=lit))


def _rank(key: str) -> int:
    kind = "hint-row" if key.startswith("hint:") else key.partition(":")[0]
    if kind in _LEADING:
        return _LEADING.index(kind)
    return len(_LEADING) + (1 + _LAST.index(kind) if kind in _LAST else 0)


def _offer(view: GameView, target: Target, shapes: Sequence[Shape]) -> SpokenButton | None:
    """Return None for a target that would only say why it does nothing."""
    key, game = target.key, view.game
    if key in _DICE:
        return SpokenButton(key, _die(view, _DICE[key]))
    if key.startswith("face:"):
        return SpokenButton(key, f"{words.colour_name(view.throw.offer.doubtful[0])} {target.label}")
    if key.startswith("hint:"):
        name = _("Hint {rank}: {move}").format(rank=key.removeprefix("hint:"), move=target.label)
        return SpokenButton(key, name, key == f"hint:{view.hints.shown}")
    if key.startswith("seat:"):
        seat = int(key.removeprefix("seat:"))
        if seat in game.setup.paper:
            return None
        return SpokenButton(
            key, sheets.sheet_name(game.setup.players[seat - 1], game.sheet(seat)), seat == view.seat
        )
    legal = game.legal_moves(view.seat) if view.playable else ()
    if key in ("reroll", "pass") and all(move.kind != key for move in legal):
        return None
    if key == "joker" and not any(move.joker for move in legal):
        return None
    if key == "confirm" and view.throw.asked_die:
        return None
    offer = any_page.offer_for(target, shapes)
    if key.startswith("pink-number:"):
        return offer._replace(name=_("Enter pink as {number}").format(number=key.partition(":")[2]))
    if key.startswith("slot:"):
        return offer._replace(name=_("Spend the joker “{slot}”").format(slot=key.partition(":")[2]))
    if key == "seven":
        return SpokenButton(key, _("Write 7 instead"), view.selection.seven)
    return offer


def _die(view: GameView, die: Die) -> str:
    """Return nothing for a die that can't be used, or is chosen already."""
    game, seat, selection = view.game, view.seat, view.selection
    if game.awaited:
        number = (view.throw.paper if game.awaits_paper else view.throw).numbers.get(die)
        if number and (game.awaits_paper or not view.throw.proposed):
            return _("Change {die} {number}").format(die=words.colour_name(die), number=number)
        if not (foreseen := view.foreseen):
            return ""
        game, selection = foreseen, Selection()
    elif not view.playable or die == selection.die:
        return ""
    moves = [move for move in selection._replace(die=die).moves(game, seat) if move.die]
    if not moves:
        return ""
    gains = [gain(game, move) for move in moves]
    most = max(each.points for each in gains)
    bonuses = dict.fromkeys(words.bonus_name(bonus) for each in gains for bonus in each.bonuses)
    name = f"{words.colour_name(die)} {game.dice.number(die)}"
    points = ngettext("up to {count} point", "up to {count} points", most).format(count=most)
    parts = [f"{name}: {points}"]
    if bonuses:
        parts.append(_("It can earn: {bonuses}").format(bonuses=", ".join(bonuses)))
    return ". ".join([*parts, *_costs(game, moves[0])])


def _field(game: Game, move: Move) -> str:
    parts = [f"{words.describe(game, move)}: {words.earnings(game, move)}"]
    if lost := fields_lost(game, move):
        parts.append(ngettext("Loses {count} field", "Loses {count} fields", lost).format(count=lost))
    if move.joker:
        parts.append(_("Spends the joker “{slot}”").format(slot=move.joker))
    return ". ".join([*parts, *_costs(game, move)])


def _costs(game: Game, move: Move) -> list[str]:
    if move.kind == "extra":
        left = game.sheet(move.seat).extras
        text = ngettext("It spends your last extra die", "It spends 1 of your {count} extra dice", left)
        return [text.format(count=left)]
    lost = dice_lost(game, move.seat, move.die)
    return [_("It costs you {dice}").format(dice=words.dice_names(lost))] if lost else []


def _advice(scene: Scene, view: GameView, shapes: Sequence[Shape]) -> list[str]:
    """Return the sentences on cards: the guide's tip, a hint's reasons, or a question about the tray."""
    if not (view.guided or view.hints.are_open or view.throw.asks_platter_side):
        return []
    lines = any_page.lines_beside([target for target in scene.targets if target.snaps], shapes)
    return [line for ground, line in lines if ground in (theme.CARD, theme.WARN) and _is_sentence(line)]


def _is_sentence(line: str) -> bool:
    return re.search(r"[^\W\d]{2,} [^\W\d]{2,}", line) is not None


def _in_full(game: Game, text: str) -> str:
    """A name that is shortened for the eye is read out whole."""
    for seat, name in enumerate(game.setup.players, 1):
        text = text.replace(words.short_name(game, seat), name)
    return text


def _sentences(line: str) -> list[str]:
    return line.split(SEPARATOR) if line else []
