"""The changes that go back in a game: undo and redo, and corrections with the consent that they need."""

from dataclasses import dataclass, replace

from companion import metadata
from companion.table import news
from companion.table.changes.base import Change, Checkpoint, Maker, Proposal, TableState
from companion.table.correction import Correction
from companion.table.news import News
from companion.table.role import Role
from companion.table.undo import UndoPlan


@dataclass(frozen=True)
class Undo(Change):
    """A choice is taken back, as planned and shown."""

    plan: UndoPlan
    retraces = True
    cause = "undone"

    def allowed(self, role: Role, state: TableState) -> bool:
        plan, timeline = self.plan, state.playing
        return state.is_at(plan.before) and role.owns(timeline, plan.index) and role.may_undo(timeline)

    def applied(self, maker: Maker, state: TableState) -> TableState:
        timeline = self.plan.after.with_metadata(state.playing.record)
        is_later = state.checkpoint and self.plan.index >= len(state.checkpoint.events)
        checkpoint = state.checkpoint if is_later else None
        return replace(state, timeline=timeline, undone=(*state.undone, self.plan), checkpoint=checkpoint)

    def news(self, before: TableState, after: TableState, earlier: News) -> News:
        return news.of_undo(self.plan)


class Redo(Change):
    """What was undone last is brought back."""

    retraces = True

    def allowed(self, role: Role, state: TableState) -> bool:
        return bool(state.undone) and role.owns(state.undone[-1].before, state.undone[-1].index)

    def applied(self, maker: Maker, state: TableState) -> TableState:
        timeline = state.undone[-1].before.with_metadata(state.playing.record)
        return replace(state, timeline=timeline, undone=state.undone[:-1])

    def news(self, before: TableState, after: TableState, earlier: News) -> News:
        return news.of_play(before.undone[-1].before, before.undone[-1].index)


@dataclass(frozen=True)
class Correct(Change):
    """A throw or an entry is corrected, as planned and shown. A phone proposes what concerns other people."""

    plan: Correction
    cause = "corrected"

    def allowed(self, role: Role, state: TableState) -> bool:
        return _may_correct(role, state, self.plan) and not others_concerned(role, self.plan)

    def applied(self, maker: Maker, state: TableState) -> TableState:
        return _corrected(state, self.plan, maker)

    def news(self, before: TableState, after: TableState, earlier: News) -> News:
        return news.of_correction(self.plan, after.playing)

    def drops_moves(self, before: TableState) -> bool:
        return self.plan.drops_moves


@dataclass(frozen=True)
class Propose(Change):
    """A phone shows a correction to those whose moves it changes. It lapses if the game goes on."""

    plan: Correction
    onward = True

    def allowed(self, role: Role, state: TableState) -> bool:
        is_needed = bool(others_concerned(role, self.plan))
        return state.proposal is None and is_needed and _may_correct(role, state, self.plan)

    def applied(self, maker: Maker, state: TableState) -> TableState:
        asked = others_concerned(Role(maker.seats), self.plan)
        return replace(state, proposal=Proposal(self.plan, maker, asked))

    def news(self, before: TableState, after: TableState, earlier: News) -> News:
        return earlier


@dataclass(frozen=True)
class Agree(Change):
    """Some of those who were asked agree to a proposal. With the last of them, it is carried out."""

    seats: frozenset[int]
    ends_proposal = None
    cause = "corrected"

    def allowed(self, role: Role, state: TableState) -> bool:
        asked = state.proposal.asked if state.proposal else frozenset()
        return bool(self.seats) and self.seats <= asked and all(map(role.plays, self.seats))

    def applied(self, maker: Maker, state: TableState) -> TableState:
        assert state.proposal
        if asked := state.proposal.asked - self.seats:
            agreed = state.proposal.agreed | (self.seats & maker.seats)
            return replace(state, proposal=state.proposal._replace(asked=asked, agreed=agreed))
        return _corrected(state, state.proposal.plan, state.proposal.maker)

    def news(self, before: TableState, after: TableState, earlier: News) -> News:
        assert before.proposal
        return earlier if after.proposal else news.of_correction(before.proposal.plan, after.playing)

    def on_behalf_of(self, maker: Maker, before: TableState) -> Maker:
        """Whoever has agreed has seen it all, and is not told again."""
        assert before.proposal
        proposer, agreed = before.proposal.maker, before.proposal.agreed
        return proposer._replace(seats=proposer.seats | agreed | maker.seats)

    def drops_moves(self, before: TableState) -> bool:
        assert before.proposal
        return self.seats == before.proposal.asked and before.proposal.plan.drops_moves


class Refuse(Change):
    """A proposal is withdrawn by its maker, or turned down by any other player."""

    onward = True
    ends_proposal = "refused"

    def allowed(self, role: Role, state: TableState) -> bool:
        return state.proposal is not None and not role.watches

    def applied(self, maker: Maker, state: TableState) -> TableState:
        return replace(state, proposal=None)

    def news(self, before: TableState, after: TableState, earlier: News) -> News:
        return news.of_fresh_start(after.playing)._replace(kind="refused")


class Restore(Change):
    """A correction, or setting a seat to pass, is taken back with all that it changed."""

    cause = "undone"

    def allowed(self, role: Role, state: TableState) -> bool:
        checkpoint = state.open_checkpoint
        if checkpoint is None or role.watches:
            return False
        return role.is_box or role.screen == checkpoint.screen or checkpoint.away in (role.seats or ())

    def applied(self, maker: Maker, state: TableState) -> TableState:
        assert state.checkpoint
        now = state.playing
        record = metadata.with_away(now.record, set(now.away) - {state.checkpoint.away})
        timeline = state.checkpoint.before.with_metadata(record)
        return replace(state, timeline=timeline, undone=(), checkpoint=None)

    def news(self, before: TableState, after: TableState, earlier: News) -> News:
        assert before.checkpoint
        return news.of_fresh_start(after.playing)._replace(
            kind=None if before.checkpoint.away else "restored"
        )


def others_concerned(role: Role, plan: Correction) -> frozenset[int]:
    """Return the people whom a role must ask before a correction. The touchscreen is in sight of them all."""
    seats = {misfit.seat for misfit in plan.misfits}
    return frozenset(seat for seat in seats if not role.plays(seat) and not plan.before.needs_stand_in(seat))


def _may_correct(role: Role, state: TableState, plan: Correction) -> bool:
    return state.is_at(plan.before) and role.may_correct(state.playing, plan.index)


def _corrected(state: TableState, plan: Correction, maker: Maker) -> TableState:
    timeline = plan.after.with_metadata(state.playing.record)
    checkpoint = Checkpoint(state.playing, timeline.events, maker.screen)
    return TableState(timeline, checkpoint=checkpoint, bulletins=state.bulletins)
