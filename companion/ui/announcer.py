"""Brings up on one screen what it must not miss: the box's notices, and what other players have done."""

from functools import partial

from companion.services.notices import Notices
from companion.table.bulletin import Bulletin
from companion.table.changes import SetAway
from companion.table.role import Role
from companion.table.table import Table
from companion.text import words
from companion.text.i18n import _
from companion.ui.navigation import Navigator
from companion.ui.pages.dialog import Dialog
from companion.ui.pages.game.consequences import change_line, misfit_lines
from companion.ui.pages.game.proposal import ProposalPage

_NOTICES_AT_ONCE = 4
_MOST_LISTED = 6  # moves in one message


class Announcer:
    """The opener of the dialogs that nobody on this screen asked for."""

    def __init__(self, nav: Navigator, table: Table, role: Role, notices: Notices) -> None:
        self._nav, self._table, self._role, self._notices = nav, table, role, notices
        self._heard = table.bulletins_so_far
        self._known_away: set[tuple[str, int]] = set()  # with the game's id

    def catch_up(self) -> None:
        """Open whatever is due. A phone that was out of reach gets its share when it is back."""
        self._follow_proposal()
        if self._role.is_box and (notices := self._notices.take(_NOTICES_AT_ONCE)):
            self._nav.push(Dialog(self._nav, _("Please note"), "\n".join(notices)))
        bulletins, self._heard = self._table.bulletins_since(self._heard), self._table.bulletins_so_far
        for bulletin in reversed(bulletins):  # so that the oldest lies on top
            if bulletin.kind == "away" and self._table.concerns(self._role, bulletin):
                self._tell_away(min(bulletin.seats or ()), bulletin.maker_name or _("The touchscreen"))
            elif self._table.concerns(self._role, bulletin):
                self._nav.push(Dialog(self._nav, *self._worded(bulletin)))
        self._follow_away({seat for each in bulletins if each.kind == "away" for seat in each.seats or ()})

    def _follow_away(self, just_told: set[int]) -> None:
        """A bulletin does not outlast a restart, but a phone must still learn that its seat passes."""
        timeline = self._table.timeline
        if timeline and self._role.seats:
            away = {(timeline.id, seat) for seat in timeline.away if seat in self._role.seats}
            for _game, seat in away - self._known_away:
                if seat not in just_told:
                    self._tell_away(seat, None)
            self._known_away = away

    def _tell_away(self, seat: int, maker: str | None) -> None:
        timeline = self._table.timeline
        if timeline is None or seat not in timeline.game.setup.seats:
            return
        name = timeline.game.setup.players[seat - 1]
        if maker is None:
            text = _("{name} is set to pass.").format(name=name)
        else:
            text = _("{maker} set {name} to pass.").format(maker=maker, name=name)
        text += " " + _("The log shows what happened meanwhile.")
        come_back = partial(self._table.submit, self._role, SetAway(seat, False))
        is_away = seat in timeline.away and not timeline.game.over
        answers = [(_("Keep passing"), None), (_("Join in again"), come_back)] if is_away else []
        self._nav.push(Dialog(self._nav, _("While you were gone"), text, *answers))

    def _follow_proposal(self) -> None:
        proposal, role = self._table.state.proposal, self._role
        involved = proposal and (role.seats == proposal.maker or any(map(role.plays, proposal.asked)))
        is_open = any(isinstance(page, ProposalPage) for page in self._nav.pages)
        if involved and not is_open:
            self._nav.push(ProposalPage(self._nav, self._table, role))
        elif is_open and not involved:
            self._nav.close_all()

    def _worded(self, bulletin: Bulletin) -> tuple[str, str]:
        name = bulletin.maker_name or _("The touchscreen")
        if bulletin.kind == "replaced":
            text = _("The game that you were playing is put aside. You can take it up again under “Games”.")
            return _("{name} has changed games").format(name=name), text
        if bulletin.kind == "refused":
            return _("Nothing was corrected"), _("{name} did not agree.").format(name=name)
        if bulletin.kind == "lapsed":
            return _("Nothing was corrected"), _("The game moved on before everyone had agreed. Try again.")
        own = [misfit for misfit in bulletin.misfits if self._table.shows(self._role, misfit.seat)]
        if bulletin.correction:
            lines = [
                change_line(bulletin.correction),
                *(" ".join(misfit_lines(m)) for m in own[:_MOST_LISTED]),
            ]
        else:
            undone = (words.told(*misfit.was) for misfit in own[:_MOST_LISTED] if misfit.was)
            lines = [_("Undone: {move}").format(move=move) for move in undone]
        if more := len(own[_MOST_LISTED:]):
            lines.append(_("and {count} more").format(count=more))
        if self._table.timeline and {misfit.seat for misfit in own if not misfit.becomes} & set(
            self._table.playing.game.to_move
        ):
            lines.append(_("It is your move again."))
        title = _("{name} took a move back") if bulletin.kind == "undone" else _("{name} made a correction")
        return title.format(name=name), "\n".join(lines)
