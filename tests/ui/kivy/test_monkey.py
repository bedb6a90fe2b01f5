from collections import Counter
from contextlib import closing
from copy import copy
from itertools import islice
from random import Random
from types import SimpleNamespace

import pytest

from companion import metadata
from companion.app import App
from companion.coach.chance import fair_throw
from companion.demo.taps import keys_for
from companion.rules import Setup
from companion.services.virtual_tray import VirtualTray
from companion.table.changes.play import TakeUp
from companion.table.role import BOX
from companion.wiring.phones import admit_phones
from companion.wiring.viewer import new_viewer
from hardware.network import Network

STEPS, TRIES = 20_000, 4
KEYS = ("escape", "enter", "backspace", "left", "right", "undo", "redo")


def keys_for_retyping(viewer, throw):
    """Yield the targets that type and confirm a throw, whatever the camera or the keys have so far."""
    entry = viewer.game.throw
    for die, number in throw.dice:
        if entry.status != "typing" or entry.numbers.get(die) != number or entry.asked_die == die:
            if not entry.asked_die:
                yield "type"
            if entry.asked_die != die:
                yield f"die:{die}"
            yield f"key:{die}:{number}"
    yield "confirm"


def point(rng, scene):
    """Mostly on something that can be tapped, or the monkey would hardly ever finish a turn."""
    targets = [target for target in scene.targets if target.snaps]
    if rng.random() < 0.25 or not targets:
        return rng.uniform(0, scene.width), rng.uniform(0, scene.height)
    rect = rng.choice(targets).rect
    return rng.uniform(rect.x, rect.right), rng.uniform(rect.y, rect.bottom)


def meddle(rng, hand, viewer):
    roll = rng.random()
    if roll < 0.1:
        viewer.press()
    elif roll < 0.13:
        viewer.key(rng.choice(KEYS))
    elif roll < 0.16:
        viewer.type(rng.choice(["6", "123456", "352164 ", "[b]骰", "\t\0", "{x}%s"]))
    else:
        hand.down(*point(rng, viewer.scene()))
        if roll > 0.98:  # a second finger, while the first is still down
            other = copy(hand)
            other.down(*point(rng, viewer.scene()))
            other.up()
            hand.taps = other.taps
        hand.up()


def carry_on(rng, hand, app, viewer, events):
    """From wherever the monkey has left things, a player gets back to the game and on with it, by touch."""
    table = app.table

    def settle():
        app.loop.settle()
        app.loop.step()  # as the window does; the game gets its own dice back once a camera's page is closed
        app.loop.settle()

    def tap(*keys):
        for key in keys:
            hand.down(*hand.middle(key))
            hand.up()
            settle()

    def tap_while_offered(before, keys):
        for key in keys:
            if table.playing is not before or not viewer.scene().target(key):
                return
            tap(key)

    def keys_for_a_turn_on_paper():
        while offered := [t.key for t in viewer.scene().targets if t.key.startswith(("key:", "lay:"))]:
            yield offered[0]

    def close_pages():
        settle()
        for _ in range(30):
            if viewer.scene().target("beside"):
                hand.down(1, 1)
                hand.up()
                settle()
            elif viewer.scene().target("back"):
                tap("back")
        assert not viewer.nav.pages

    def try_to_move_on(before, move):
        if viewer.scene().target("tab:dice"):  # the monkey has found large print
            viewer.game.sheet.hand_over()
            tap("tab:dice")
        if before.game.awaits_paper:
            tap_while_offered(before, islice(keys_for_a_turn_on_paper(), 12))
        elif before.game.awaited and app.throw.is_virtual:
            app.loop.run_until(lambda: app.camera.is_virtual)
            tap_while_offered(before, ["confirm"] * (not app.throw.pressed))
            app.loop.run_until(lambda: table.playing is not before or not app.throw.pressed)
            app.loop.settle()
        elif before.game.awaited:
            tap_while_offered(before, keys_for_retyping(viewer, fair_throw(before.game, rng)))
        else:
            viewer.key("escape")
            tap_while_offered(before, keys_for(viewer, move))

    for _ in range(events):
        close_pages()
        if not table.timeline or table.timeline.game.over:
            tap(*["menu"] * bool(table.timeline), "new-game", "start")
        if not table.people:  # the monkey has seated computers alone, and they have played to the end
            table.submit(BOX, TakeUp(metadata.new_record(Setup(("A", "B")))))
            app.loop.settle()
        before = table.playing
        move = None if before.game.awaited else rng.choice(before.game.legal_moves())
        # What the monkey left may take a try: rolling dice close the keys, a tray that is only just starting
        # forgets a tap, and hints on a sheet that was not shown weigh the move instead of making it.
        for _ in range(TRIES):
            close_pages()  # a message may have come meanwhile
            if table.playing is before:
                try_to_move_on(before, move)
        assert table.playing is not before, " ".join(target.key for target in viewer.scene().targets)


@pytest.mark.slow
def test_20000_random_taps_and_presses_neither_crash_nor_get_stuck(touchscreen, tmp_path, monkeypatch):
    from companion.demo.hand import Hand

    # The monkey gets everywhere, so nothing that it can switch on may reach beyond this test.
    monkeypatch.setattr(
        "companion.services.game_dice.make_camera",
        lambda settings, data: VirtualTray(1) if settings.camera == "usb" else None,
    )
    monkeypatch.setattr("hardware.system.shut_down", lambda: None)
    # Virtual throws follow from a game's id.
    monkeypatch.setattr(metadata, "os", SimpleNamespace(urandom=Random(2).randbytes))
    rng, pages, clipped = Random(1), Counter(), set()
    with closing(App(tmp_path, seed=1, strict=True)) as app:
        admit_phones(app, "127.0.0.1", network=Network(f"unix:path={tmp_path}/no-bus"))
        hand = Hand(touchscreen, app.loop)
        viewer = new_viewer(app, clock=hand.clock)
        touchscreen.show(viewer, app.loop, app.settings)
        for step in range(1, STEPS + 1):
            meddle(rng, hand, viewer)
            pages[type(viewer.nav.page).__name__] += 1
            clipped.update(viewer.scene().clipped)
            if rng.random() < 0.8:  # otherwise the next tap meets a move that is still being saved
                app.loop.settle()
            app.loop.step() if step % 20 else touchscreen.step()
            if step % 100 == 0:
                carry_on(rng, hand, app, viewer, 12)
        assert app.store.load(app.store.current()) == app.table.playing.record
        assert app.store.count(True) > 0
    assert not clipped
    assert len(pages) >= 15, pages
    assert pages["GamePage"] > STEPS / 5, pages
