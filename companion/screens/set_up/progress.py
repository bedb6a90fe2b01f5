"""How far the set-up has come. It reads the pictures itself, so the game's profile holds until the end."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import hypot, inf
from typing import TYPE_CHECKING

from companion.app import App
from companion.screens.set_up.exposure import ExposureSearch
from companion.screens.set_up.judging import STEPS, Complaint, Step, Verdict, complaint, judge
from vision.reading import COLOURS, Aim, Flaw, Picture, Problem, Trouble

if TYPE_CHECKING:
    from companion.virtual_tray import VirtualTray
    from vision.profile import Profile

_SHOW_EVERY = 0.1  # seconds between the pictures that are shown
_REST = 0.3  # seconds between verdicts on a still tray
_FLICKER_LASTS = 2.0  # seconds: now and then, two pictures show the bands in the same place
_PATIENCE = 0.7  # seconds of movement before it is named, so that a press has its answer within one


class Progress:
    """The state of one set-up.

    `six` is the verdict that made the profile. `then` waits for a good picture from after a press.
    With a `practice` tray, the pictures are its own and the set-up handles the dice itself.
    """

    def __init__(self, app: App, changed: Callable[[], object], practice: VirtualTray | None = None) -> None:
        self.practice = practice
        self.step: Step = "aim"
        self.verdict: Verdict | None = None
        self.then: Callable[[], object] | None = None
        self.live: Picture | None = None
        self.empty: Picture | None = None
        self.six: Verdict | None = None
        self.profile: Profile | None = None
        self.side = app.lookout.profile.platter_side if app.lookout.profile else "left"
        self.exposure = ExposureSearch(app.lookout)
        self._app, self._changed = app, changed
        self._flickered_at = -inf
        self._overruled: frozenset[Complaint] = frozenset()
        self._busy = self._closed = self._handled_dice = False
        self._shown_at = self._judged_at = self._since = 0.0
        self._before: Picture | None = None
        self._asking = object()  # a verdict that was asked for before a press or a step is dropped
        self.go_to("aim")
        app.lookout.on_picture = self._offer
        app.lookout.adjust()

    @property
    def thrown(self) -> bool:
        """Whether the dice in sight lie otherwise than they did for the profile."""
        now, then = (verdict.reading if verdict else None for verdict in (self.verdict, self.six))
        if not now or not then:
            return False
        return any(all(hypot(a.x - b.x, a.y - b.y) > a.size / 3 for b in then.dice) for a in now.dice)

    @property
    def impossible(self) -> bool:
        """Whether no profile can be made, whatever the player overrules."""
        wrong = self.verdict.wrong if self.verdict else ()
        return Flaw.TOO_FEW_DICE in wrong or (Flaw.TOO_SMALL in wrong and Flaw.TOO_SMALL in self._overruled)

    @property
    def may_overrule(self) -> bool:
        """Whether a complaint is in the way. At the aiming and at a still trial throw it is only advice."""
        if self.verdict is None or not self.verdict.wrong or self.step == "aim":
            return False
        return self.step != "try" or not self.verdict.still

    def go_to(self, step: Step) -> None:
        """Go to any step. On the way back, what was overruled is checked again."""
        if STEPS.index(step) <= STEPS.index(self.step):
            self._overruled = frozenset()
        self.step = step
        self.verdict = self.then = None
        self._look_anew()
        self.exposure.renew()
        self._handled_dice |= step != "aim"
        if self.practice and step != "side":
            self.practice.throw(() if step == "empty" else COLOURS)

    def overrule(self) -> None:
        """Ignore the present complaints for the rest of the set-up."""
        if self.verdict:
            self._overruled |= {complaint(wrong) for wrong in self.verdict.wrong}
            self.verdict = None
            self._look_anew()

    def go_on(self) -> None:
        self.go_to(STEPS[STEPS.index(self.step) + 1])

    def take(self, then: Callable[[], object]) -> None:
        """Keep the next still picture and go on, unless something is wrong with it."""
        if self.step == "aim":
            self._app.lookout.adjust()  # no picture comes while it focuses, so the dice stay in until then
        self.then = then
        self._look_anew()

    def look(self, picture: Picture) -> None:
        """Show a picture, and have it judged unless another is being judged."""
        self._show(picture)
        if not self._busy and self.step != "side":
            job = partial(judge, self.step, picture, self._before, self.empty, self.profile, self._overruled)
            self._busy, self._before = True, picture
            self._app.worker.do(job, partial(self._hear, self._asking), self._failed)

    def finish(self) -> None:
        if self.profile and not self.practice:
            self._app.use_profile(replace(self.profile, platter_side=self.side))

    def close(self) -> None:
        self._closed, self._app.lookout.on_picture = True, None
        self._app.lookout.expose_as_set_up()
        if self._handled_dice and not self.practice:
            self._app.lookout.taken()  # the dice that were shown are no throw of the game

    def _look_anew(self) -> None:
        self._before = None
        self._moving_since = inf
        self._since, self._asking = time.monotonic(), object()

    def _offer(self, picture: Picture) -> None:
        """This runs on the camera's thread."""
        now = time.monotonic()
        if self.practice:
            picture = self.practice.capture().picture
        if now - self._shown_at >= _SHOW_EVERY:
            self._shown_at = now
            kept = picture.copy() if picture.flags.writeable else picture  # a camera may refill its buffer
            self._app.inbox.post(partial(self._see, kept, now), quiet=True)

    def _see(self, picture: Picture, at: float) -> None:
        if self._closed or at < self._since:
            return
        settled = self.verdict and self.verdict.still and not self.then
        if settled and (picture is self._before or at - self._judged_at < _REST):
            self._show(picture)
        else:
            self._judged_at = at
            self.look(picture)

    def _show(self, picture: Picture) -> None:
        if picture is not self.live:
            self.live = picture
            self._changed()

    def _hear(self, asking: object, verdict: Verdict) -> None:
        self._busy = False
        if self._closed or asking is not self._asking:
            return
        if not self.practice and self.exposure.follow(verdict):
            self._look_anew()
            return
        now = time.monotonic()
        self._moving_since = inf if verdict.still else min(self._moving_since, now)
        restless = now - self._moving_since >= _PATIENCE
        if restless:
            self.exposure.under_way = False  # it needs a still picture
        if restless and self.step != "aim":
            verdict = replace(verdict, wrong=(Problem(Trouble.NOT_STILL),))
        self.verdict = self._with_flicker(verdict)
        if not self.then or not (verdict.still or restless):
            return
        then, self.then = self.then, None
        if verdict.wrong and self.step != "aim":  # its advice is no more than that
            return
        if self.step == "empty":
            self.empty = verdict.picture
        elif self.step == "dice":
            self.six, self.profile = verdict, verdict.profile
        then()

    def _with_flicker(self, verdict: Verdict) -> Verdict:
        if Aim.FLICKER in verdict.wrong:
            self._flickered_at = time.monotonic()
        elif self.step == "aim" and time.monotonic() - self._flickered_at < _FLICKER_LASTS:
            return replace(verdict, wrong=(*verdict.wrong, Aim.FLICKER))
        return verdict

    def _failed(self, error: Exception) -> None:
        self._busy, self.then = False, None
        raise error
