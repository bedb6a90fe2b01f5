"""The changes that go back in a game: undo and redo, and corrections with the consent that they need."""

from dataclasses import dataclass, replace

from companion.table import news
from companion.table.bulletin import Bulletin
from companion.table.change import Change, Proposal, TableState
from companion.table.correction import Correction, Misfit, Played
from companion.table.news import News
from companion.table.role import Role
from companion.table.undo import UndoPlan


@dataclass(frozen=True)
class Undo(Change):
    """A choice is taken back, as planned and shown."""

    plan: UndoPlan
    retraces = True

    def allowed(self, role: Role, state: TableState) -> bool:
        plan, timeline = self.plan, state.playing
        return state.is_at(plan.before) and role.owns(timeline, plan.index) and role.may_undo(timeline)

    def applied(self, role: Role, state: TableState) -> TableState:
        return TableState(self.plan.after.with_metadata(state.playing.record), (*state.undone, self.plan))

    def news(self, before: TableState, after: TableState, earlier: News) -> News:
        return news.of_undo(self.plan)

    def bulletin(self, role: Role, before: TableState) -> Bulletin | None:
        old = self.plan.before
        lost = [
            Played(old.states[index], old.events[index]) for index in (self.plan.index, *self.plan.others)
        ]
        misfits = tuple(Misfit(each, None, each.seat) for each in lost)
        return Bulletin.of("undone", role.seats, old, frozenset(m.seat for m in misfits), misfits)


class Redo(Change):
    """What was undone last is brought back."""

    retraces = True

    def allowed(self, role: Role, state: TableState) -> bool:
        return bool(state.undone) and role.owns(state.undone[-1].before, state.undone[-1].index)

    def applied(self, role: Role, state: TableState) -> TableState:
        return TableState(state.undone[-1].before.with_metadata(state.playing.record), state.undone[:-1])

    def news(self, before: TableState, after: TableState, earlier: News) -> News:
        return news.of_play(before.undone[-1].before, before.undone[-1].index)


@dataclass(frozen=True)
class Correct(Change):
    """A throw or an entry is corrected, as planned and shown. A phone proposes what concerns other people."""

    plan: Correction

    def allowed(self, role: Role, state: TableState) -> bool:
        return _may_correct(role, state, self.plan) and not others_concerned(role, self.plan)

    def applied(self, role: Role, state: TableState) -> TableState:
        return _corrected(state, self.plan, role.seats)

    def news(self, before: TableState, after: TableState, earlier: News) -> News:
        return news.of_correction(self.plan, after.playing)

    def bulletin(self, role: Role, before: TableState) -> Bulletin | None:
        return _about_correction(self.plan, role.seats)


@dataclass(frozen=True)
class Propose(Change):
    """A phone shows a correction to those whose moves it changes. It lapses with the next event."""

    plan: Correction
    onward = True

    def allowed(self, role: Role, state: TableState) -> bool:
        is_needed = bool(others_concerned(role, self.plan))
        return state.proposal is None and is_needed and _may_correct(role, state, self.plan)

    def applied(self, role: Role, state: TableState) -> TableState:
        maker = role.seats or frozenset()
        return replace(state, proposal=Proposal(self.plan, maker, others_concerned(role, self.plan)))

    def news(self, before: TableState, after: TableState, earlier: News) -> News:
        return earlier


@dataclass(frozen=True)
class Agree(Change):
    """Some of those who were asked agree to a proposal. With the last of them, it is carried out."""

    seats: frozenset[int]
    settles_proposal = True

    def allowed(self, role: Role, state: TableState) -> bool:
        asked = state.proposal.asked if state.proposal else frozenset()
        return bool(self.seats) and self.seats <= asked and all(map(role.plays, self.seats))

    def applied(self, role: Role, state: TableState) -> TableState:
        assert state.proposal
        if asked := state.proposal.asked - self.seats:
            return replace(state, proposal=replace(state.proposal, asked=asked))
        return _corrected(state, state.proposal.plan, state.proposal.maker)

    def news(self, before: TableState, after: TableState, earlier: News) -> News:
        assert before.proposal
        return earlier if after.proposal else news.of_correction(before.proposal.plan, after.playing)

    def bulletin(self, role: Role, before: TableState) -> Bulletin | None:
        assert before.proposal
        is_last = self.seats == before.proposal.asked
        return _about_correction(before.proposal.plan, before.proposal.maker) if is_last else None


class Refuse(Change):
    """A proposal is turned down by one who was asked, or withdrawn by its maker."""

    onward = True

    def allowed(self, role: Role, state: TableState) -> bool:
        return state.proposal is not None and any(
            map(role.plays, state.proposal.asked | state.proposal.maker)
        )

    def applied(self, role: Role, state: TableState) -> TableState:
        return replace(state, proposal=None)

    def news(self, before: TableState, after: TableState, earlier: News) -> News:
        return earlier

    def bulletin(self, role: Role, before: TableState) -> Bulletin | None:
        assert before.proposal
        return Bulletin.of("refused", role.seats, before.playing, before.proposal.maker)


class Uncorrect(Change):
    """A correction is taken back, with all that it changed."""

    def allowed(self, role: Role, state: TableState) -> bool:
        return state.uncorrected is not None and (role.is_box or role.seats == state.corrected_by)

    def applied(self, role: Role, state: TableState) -> TableState:
        return TableState((state.uncorrected or state.playing).with_metadata(state.playing.record))


def others_concerned(role: Role, plan: Correction) -> frozenset[int]:
    """Return the people whom a role must ask before a correction. The touchscreen is in sight of them all."""
    seats = {misfit.seat for misfit in plan.misfits}
    return frozenset(seat for seat in seats if not role.plays(seat) and not plan.before.needs_stand_in(seat))


def _may_correct(role: Role, state: TableState, plan: Correction) -> bool:
    return state.is_at(plan.before) and role.may_correct(state.playing, plan.index)


def _corrected(state: TableState, plan: Correction, maker: frozenset[int] | None) -> TableState:
    return TableState(
        plan.after.with_metadata(state.playing.record), uncorrected=state.playing, corrected_by=maker
    )


def _about_correction(plan: Correction, maker: frozenset[int] | None) -> Bulletin:
    seats = frozenset({plan.before.seat_of(plan.index), *(misfit.seat for misfit in plan.misfits)})
    return Bulletin.of("corrected", maker, plan.before, seats, plan.misfits)._replace(correction=plan)
