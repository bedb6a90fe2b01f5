"""Friends on paper, on the touchscreen and on phones."""

import json
from contextlib import closing
from dataclasses import replace
from random import Random

import pytest

from companion import metadata
from companion.cli import main
from companion.coach.chance import fair_throw
from companion.coach.opponent import choose
from companion.demo.gallery.paper import put
from companion.demo.gallery.throwing import troubled
from companion.demo.taps import keys_for, keys_for_typing
from companion.rules import DICE, Move, Setup, Throw, parse_event
from companion.services.virtual_tray import VirtualTray
from companion.storage import statistics
from companion.storage.summary import face_counts
from companion.table.changes.play import GivePoints, Play, SetAway
from companion.table.correction import plan_correction
from companion.table.role import BOX
from companion.wiring.viewer import new_viewer
from tests.table.sights import NUMBERS, sight
from tests.ui.gathering import Gathering
from tests.ui.reading import keys, phone, shown
from vision.reading import Trouble

TURN = parse_event("dice white=3 yellow=5 turquoise=2 blue=1 brown=6 pink=4 I=blue III=brown")
POINTS = (38, 41, 30, 44, 52, 2)
ELSEWHERE = DICE[::-1]


def on_paper_first(stage):
    stage.put(metadata.new_record(Setup(("Ann", "Ben", "Cy"), paper=(1, 3))))
    return stage.app.table


def point_keys(seat, points):
    return [f"points:{seat}", *(key for n in points for key in (*(f"digit:{d}" for d in str(n)), "go-on"))]


@pytest.mark.slow
def test_one_player_with_two_on_paper_in_the_real_window(touchscreen, stage, tmp_path):
    from companion.demo.hand import Hand

    app, rng = stage.app, Random(1)
    hand = Hand(touchscreen, app.loop)
    touchscreen.show(viewer := new_viewer(app, clock=hand.clock), app.loop, app.settings)
    hand.tap("new-game")
    for seat, name in ((2, "Ben"), (3, "Cy")):
        hand.tap("add-player")
        viewer.type(name)
        hand.tap("ok")
        hand.tap(f"paper:{seat}")
    hand.tap("start")
    taps = []
    while not (game := app.table.playing.game).over:
        assert (viewer.game.seat, viewer.game.next_seat) == (1, None)
        before = hand.taps
        throw = fair_throw(game, rng) if game.awaited else None
        for key in keys_for_typing(throw) if throw else keys_for(viewer, choose(game, 1, "easy", rng)):
            hand.tap(key)
        if game.awaits_paper:
            taps.append(hand.taps - before)
            assert throw in app.table.playing.events
    assert taps == [9] * 10
    for key in (*point_keys(2, POINTS), *point_keys(3, (126, 105, 68, 90, 129, 6))):
        hand.tap(key)
    assert {"Cy wins!", "265", "926", "1.", "2.", "3."} <= set(viewer.scene().texts)
    assert app.store.load(app.store.current()).game().winners == (3,)
    hand.tap("review")
    assert any("behind the winner" in text for text in viewer.scene().texts)
    assert not viewer.scene().target("seat:2")


@pytest.mark.slow
def test_the_real_reader_follows_a_turn_through_its_throws(stage):
    table, tray = on_paper_first(stage), VirtualTray(4, frame_interval=0.004)
    stage.app.dice.stand_aside()
    stage.app.camera.start(tray, tray.profile())
    numbers = {}
    for hand in (DICE, ("yellow", "brown", "pink"), ("brown",)):
        tray.lift(DICE)
        fallen = tray.throw(hand, {die: numbers.get(die, DICE.index(die)) % 6 + 1 for die in hand})
        numbers |= fallen
        for _ in range(1200):
            if stage.app.throw.paper.numbers == numbers:
                break
            stage.app.loop.step(0.05)
    stage.tap("lay:blue", "lay:pink", "lay:brown")
    assert table.playing.events[0] == Throw(
        tuple((die, numbers[die]) for die in DICE), ("blue", "pink", "brown")
    )


def test_the_camera_keeps_each_dies_last_number_and_leaves_three_taps(stage):
    table = on_paper_first(stage)
    stage.see(sight(NUMBERS | {"yellow": 1, "brown": 2}))
    stage.see(sight({"yellow": 5, "brown": 3}, places=ELSEWHERE))
    stage.see(sight({"brown": 6}))
    stage.see(sight({}))
    assert "Ann: Which die lies on field I?" in shown(stage)
    stage.tap("lay:blue")
    stage.see(sight(dict.fromkeys(DICE, 1)))  # somebody is quick to throw again
    stage.tap("lay:none", "lay:brown")
    assert (table.playing.events, stage.viewer.game.seat) == ((TURN,), 2)


def test_dice_that_are_left_from_the_turn_before_are_not_taken(stage):
    on_paper_first(stage)
    stage.see(sight({"yellow": 5, "brown": 3}))
    stage.see(sight(unmoved=True))
    assert stage.app.throw.paper.numbers == {}


@pytest.mark.parametrize("trouble", [("COCKED", "brown"), ("HAND", None)])
def test_a_die_that_was_thrown_again_but_not_surely_read_is_asked_for(stage, trouble):
    on_paper_first(stage)
    stage.see(sight())
    stage.see(troubled(sight(), Trouble.HAND))
    assert stage.app.throw.paper.numbers == NUMBERS
    stage.see(troubled(sight({"brown": 6}, places=ELSEWHERE), Trouble[trouble[0]], trouble[1]))
    assert "What does Brown show?" in shown(stage)


def test_a_typed_number_overrules_the_camera_until_that_die_is_thrown_again(stage):
    on_paper_first(stage)
    stage.see(sight())
    stage.tap("type", "die:pink", "key:pink:1")
    stage.see(sight())
    assert stage.app.throw.paper.numbers["pink"] == 1
    stage.see(sight({"pink": 6}, places=ELSEWHERE))
    assert stage.app.throw.paper.numbers["pink"] == 6


def test_the_camera_follows_a_turn_that_begins_while_the_others_still_pick(stage):
    put(stage, lambda game: game.active == 2 and game.to_move)
    stage.see(sight())
    stage.tap("pass")
    assert keys(stage, "lay:")
    assert stage.app.throw.paper.numbers == NUMBERS


def test_undo_keeps_the_numbers_and_a_keyboard_can_do_it_all(stage):
    table = on_paper_first(stage)
    stage.viewer.type("352165")
    stage.viewer.key("backspace")
    stage.viewer.type("4401")
    stage.app.loop.settle()
    assert table.playing.events == (TURN._replace(fields=("blue", None, "white")),)
    stage.tap("undo", "lay:blue", "lay:pink", "erase", "lay:none", "lay:brown")
    assert table.playing.events == (TURN,)


def test_digits_beyond_the_last_field_give_no_second_turn(stage):
    table = on_paper_first(stage)
    stage.viewer.type("352164" + "123456")
    stage.app.loop.settle()
    assert [event.fields for event in table.playing.events] == [("white", "yellow", "turquoise")]


def test_the_button_gets_an_answer(stage):
    on_paper_first(stage)
    stage.viewer.press()
    assert "No button needed" in shown(stage)
    stage.tap("key:white:3")
    assert "What does Yellow show?" in shown(stage)


def test_a_correction_of_numbers_and_fields_keeps_the_pick(stage):
    table = on_paper_first(stage)
    stage.submit(Play(TURN, parse_event("2 pick pink pink:half:4")))
    stage.tap("correct", "key:pink:5", "field:II", "lay:brown", "correct")
    assert [str(event) for event in table.playing.events[:2]] == [
        "dice white=3 yellow=5 turquoise=2 blue=1 brown=6 pink=5 I=blue II=brown",
        "2 pick pink pink:half:5",
    ]


def test_a_correction_of_a_finished_game_keeps_the_turns_and_points_on_paper(stage):
    put(stage, lambda game: game.over)
    stage.submit(GivePoints(2, POINTS))
    before = stage.app.table.playing
    after = plan_correction(before, 0, Throw(tuple((die, 7 - n) for die, n in before.events[0].dice))).after
    turns = [[e for e in each.events if isinstance(e, Throw) and e.fields] for each in (before, after)]
    assert (turns[1], len(turns[0]), after.game.sheet(2).total) == (turns[0], 10, 265)


@pytest.mark.slow
def test_points_can_be_changed_and_undone_and_a_review_before_them_is_no_hint(stage, remembered_reviews):
    put(stage, lambda game: game.over, reviewed="yes")
    table = stage.app.table
    stage.tap(*point_keys(2, POINTS))
    assert "The points on paper are missing Ben" in shown(stage)
    stage.tap("points:2", "part:brown", "digit:4", "digit:5")
    assert "Brown: 45 seems impossible" in shown(stage)
    stage.tap("go-on")
    assert (table.playing.game.sheet(2).total, stage.app.store.binned()) == (266, [])
    stage.tap("undo")
    assert (table.playing.game.sheet(2).total, metadata.hints(table.playing.record)) == (265, ())


def test_phones_have_no_seat_on_paper_and_any_player_gives_its_dice(tmp_path):
    with closing(Gathering(tmp_path, screenless=True)) as gathering:
        table = on_paper_first(gathering.stage)
        ben = gathering.join("ben")
        assert keys(ben, "sit:") == ["sit:2"]
        ben.tap("sit:2", "key:white:3", "key:yellow:5")
        assert not table.out_of_reach
        assert not table.allows(BOX, SetAway(1, True))
        assert not keys(gathering.join("tv", "watch"), "key:")
        gathering.restart()
        ben, table = gathering.phones["ben"], gathering.table
        ben.tap(*list(keys_for_typing(TURN))[2:], "undo")
        assert table.playing.events == ()
        ben.tap("redo")
        assert table.playing.events == (TURN,)


@pytest.mark.slow
def test_a_phone_gives_the_points_and_a_watcher_does_not(stage):
    put(stage, lambda game: game.over)
    player = phone(stage, 1)
    player.tap(*point_keys(3, POINTS))
    assert stage.app.table.playing.game.unscored == (2,)
    assert not keys(phone(stage), "points:")
    player.tap("undo")
    assert stage.app.table.playing.game.unscored == (2, 3)


@pytest.mark.slow
def test_statistics_count_given_points_and_no_dice_of_a_turn_on_paper(stage):
    put(stage, lambda game: game.over)
    stage.submit(GivePoints(3, POINTS))
    record = stage.app.table.playing.record
    zoe, ben = statistics.player_stats(stage.app.store.games(True))
    assert (ben.name, ben.results[3].mean, zoe.results[3].wins) == ("Ben", 265, 0)
    assert [rival.name for rival in statistics.head_to_head(zoe.results[3])] == ["Ben"]
    thrown = [event for event in record.events if isinstance(event, Throw) and not event.fields]
    assert sum(face_counts(record)) == sum(len(throw.dice) for throw in thrown)


@pytest.mark.slow
def test_a_game_that_left_the_table_without_its_points_can_get_them_later(stage):
    put(stage, lambda game: game.over)
    game_id = stage.app.table.playing.id
    stage.tap("rematch", "start")
    assert stage.app.table.playing.game.setup.paper == (2, 3)
    stage.tap("menu", "games", "finished:True", f"game:{game_id}")
    while "step:before" in keys(stage):
        assert stage.viewer.nav.page.seat == 1
        stage.tap("round:before")
    stage.tap("back", f"take-up:{game_id}", "answer:1", *point_keys(2, POINTS))
    assert stage.app.store.load(game_id).game().sheet(2).total == 265


def test_a_new_game_keeps_one_sheet_in_the_app_and_real_dice(stage):
    stage.tap("new-game", "dice:virtual", "add-player", "ok", "paper:1")
    assert "paper:2" not in keys(stage)
    stage.tap("add-computer", "start")
    record = stage.app.table.playing.record
    assert (record.setup.paper, metadata.dice_source(record), metadata.throwing_computers(record)) == (
        (1,),
        "typed",
        (),
    )
    stage.tap("menu", "new-game", "remove:3", "remove:2", "start")
    assert stage.app.table.playing.game.setup.paper == ()


def test_the_commands_take_such_a_game(stage, tmp_path, capsys):
    put(stage, lambda game: game.over)
    record = stage.app.table.playing.record
    path, data = tmp_path / "game.txt", ["--data", str(tmp_path / "other")]
    path.write_text(str(replace(record, events=(*record.events, Move(3, "score", points=POINTS)))), "utf-8")
    assert main(["replay", str(path), "--json"]) == 0
    players = json.loads(capsys.readouterr().out)["players"]
    assert [(each.get("paper"), each["total"]) for each in players[1:]] == [(True, None), (True, 265)]
    assert main(["replay", str(path)]) == 0
    assert "the points of Maximiliane-Charlotte have not been given" in capsys.readouterr().out
    assert main(["review", str(path), "--seat", "2"]) == 2
    assert (
        main(["games", "import", str(path), *data])
        == main(["games", "export", "--out", str(tmp_path / "out"), *data])
        == 0
    )
    assert [each.read_bytes() for each in (tmp_path / "out").iterdir()] == [path.read_bytes()]
