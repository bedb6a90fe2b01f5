"""A correction from a phone, which those whose moves it changes see first."""

from functools import partial

from companion.table.going_back import Agree, Refuse
from companion.table.role import Role
from companion.table.table import Table
from companion.text.i18n import _
from companion.ui.navigation import Navigator, Page
from companion.ui.pages.game.consequences import draw_change, draw_consequences
from companion.ui.scene.canvas import Canvas
from companion.ui.scene.scale import Control, Font, Gap
from companion.ui.widgets.controls import button, heading


class ProposalPage(Page):
    """The question whether a correction may be made. Its maker sees for whom it waits."""

    def __init__(self, nav: Navigator, table: Table, role: Role) -> None:
        super().__init__(nav)
        self._table, self._role = table, role

    def draw(self, c: Canvas) -> None:
        proposal = self._table.state.proposal
        if proposal is None:
            return
        names, is_maker = self._table.people, self._role.seats == proposal.maker
        if is_maker:
            title = _("Waiting for {names}").format(
                names=", ".join(names[seat] for seat in sorted(proposal.asked))
            )
        else:
            title = _("{name} wants to correct this").format(name=names[min(proposal.maker)])
        body = draw_change(c, heading(c, title, None, cut=True), proposal.plan)
        row, body = body.split_bottom(Control.MAIN_HEIGHT, Gap.NORMAL)
        own = [seat for seat in proposal.asked if self._role.plays(seat)]
        draw_consequences(c, body, proposal.plan, own)
        if is_maker:
            button(c, "refuse", row, _("Withdraw it"), partial(self._answer, False), size=Font.LEAD)
            return
        no, yes = row.columns(2, Gap.NORMAL)
        button(c, "refuse", no, _("Leave it as it is"), partial(self._answer, False), size=Font.LEAD)
        button(
            c, "agree", yes, _("Agree"), partial(self._answer, True), icon="check", look="go", size=Font.LEAD
        )

    def stamp(self) -> object:
        proposal = self._table.state.proposal
        return proposal and id(proposal.plan)

    def key(self, name: str) -> None:
        if name in ("enter", "escape"):
            self._answer(name == "enter")

    def _answer(self, agreed: bool) -> None:
        if proposal := self._table.state.proposal:
            own = frozenset(seat for seat in proposal.asked if self._role.plays(seat))
            self._table.submit(self._role, Agree(own) if agreed else Refuse())
