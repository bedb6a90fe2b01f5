"""Setting someone who has left the table to pass, and bringing them back."""

from functools import partial

from companion import facts
from companion.i18n import _
from companion.scene import theme
from companion.scene.canvas import Canvas
from companion.scene.controls import choice, heading
from companion.screens.page import Page


class PlayersPage(Page):
    def draw(self, c: Canvas) -> None:
        body = heading(c, _("Players"), self.viewer.back)
        timeline = self.app.table.timeline
        if timeline is None:
            return
        note, body = body.split_top(84 if c.upright else 50, 8)
        text = _(
            "Someone who is away passes every time. On their turn, throw all six dice once for them: the "
            "others then pick from the platter."
        )
        c.paragraph(note, text, 16, theme.MUTED)
        for seat, row in zip(
            timeline.game.setup.seats, body._replace(h=min(body.h, 320)).rows(4, 8), strict=False
        ):
            c.box(row, theme.CARD, 10)
            switch, name = row.inset(12, 10).split_right(min(280, row.w * 0.5), 8)
            c.text(name, timeline.game.setup.players[seat - 1], 20, bold=True, cut=True)
            last_one = seat not in timeline.away and len(timeline.away) == len(timeline.game.players) - 1
            if self.viewer.plays(seat) and not last_one:
                options = [(False, _("Playing")), (True, _("Away"))]
                choice(c, f"away:{seat}", switch, options, seat in timeline.away, partial(self._set, seat))
            else:
                c.text(
                    switch,
                    _("Away") if seat in timeline.away else _("Playing"),
                    16,
                    theme.MUTED,
                    align="centre",
                )

    def _set(self, seat: int, away: bool) -> None:
        others = set(self.app.table.playing.away) - {seat}
        self.app.table.note(lambda record: facts.with_away(record, others | {seat} if away else others))
