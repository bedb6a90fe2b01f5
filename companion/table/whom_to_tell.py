"""Who has to be told of a change. No change decides that for itself: it follows from what is different."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Set

from companion.table.bulletin import Bulletin, Kind, merged
from companion.table.changes.base import Change, Maker, Proposal, TableState
from companion.table.role import BOX
from companion.table.timeline import Timeline

Phones = Mapping[str, Set[int]]  # the seats of each phone


def bulletins_after(
    change: Change, maker: Maker, before: TableState, after: TableState, phones: Phones
) -> tuple[Bulletin, ...]:
    """Return all that waits to be told once a change is made."""
    old, new, waiting = before.timeline, after.timeline, list(after.bulletins)
    news: list[Bulletin] = []
    if old and new and old.id == new.id:
        news += _about_sheets(change, maker, old, new)
        if after.proposal or change.cause == "corrected":  # they have tried again
            waiting = [each for each in waiting if each.kind not in ("refused", "withdrawn", "lapsed")]
        if before.proposal and not after.proposal and change.ends_proposal:
            news += _about_proposal(before.proposal, change.ends_proposal, maker, new.id)
    else:
        waiting = list(_after_changing_games(waiting, old, new, phones))
        if old and not old.game.over:
            others = (screen for screen in (BOX.screen, *phones) if screen != maker.screen)
            news += (
                Bulletin("put-aside" if new else "deleted", old.id, (maker.name,), screen=screen)
                for screen in others
            )
    return tuple(bulletin for bulletin in merged(waiting, news) if bulletin.is_true(new))


def _about_sheets(change: Change, maker: Maker, old: Timeline, new: Timeline) -> Iterator[Bulletin]:
    for seat in new.game.setup.sheet_seats:
        if seat in maker.seats or seat in new.computer:
            continue
        bulletin = Bulletin(change.cause, new.id, (maker.name,), seat, knew=old)
        if change.onward and seat in old.away and seat in new.away:  # its moves played themselves
            bulletin = bulletin._replace(kind="away", makers=())
        if bulletin.is_true(new):
            yield bulletin


def _about_proposal(proposal: Proposal, end: Kind, maker: Maker, game_id: str) -> Iterator[Bulletin]:
    """Tell all who made it or were asked that a correction has come to nothing."""
    kind: Kind = "withdrawn" if end == "refused" and maker.screen == proposal.maker.screen else end
    for seat in sorted((proposal.maker.seats | proposal.asked | proposal.agreed) - maker.seats):
        yield Bulletin(kind, game_id, (maker.name,), seat)


def _after_changing_games(
    waiting: list[Bulletin], old: Timeline | None, new: Timeline | None, phones: Phones
) -> Iterator[Bulletin]:
    """A seat's number means nothing in another game, so what waits for a seat goes to its player's screen."""
    for bulletin in waiting:
        if bulletin.knew and new and bulletin.game_id == new.id:
            yield bulletin._replace(screen=None, left_as=None)
        elif bulletin.screen in (BOX.screen, *phones):
            yield bulletin
        elif bulletin.knew and not bulletin.screen and new:
            screen = next((phone for phone, seats in phones.items() if bulletin.seat in seats), BOX.screen)
            yield bulletin._replace(screen=screen, left_as=old)
