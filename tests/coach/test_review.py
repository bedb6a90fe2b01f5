from dataclasses import replace
from itertools import takewhile
from statistics import fmean

import pytest

from benchmarks.exact import Solver
from companion.coach import MARGIN, Memo, assess, hints, playouts, retry, review
from companion.coach.playing import play_game
from companion.coach.search import Search
from companion.rules import Move, Record, parse_event, parse_record, turns
from companion.rules.effects import gain
from tests.coach.games import SOLO, TABLES, decisions, played, reviewed
from tests.rules.positions import many, play, sheet, start

OPENING = "clever-cubed 1\nplayer A\nthrow white=1 yellow=1 turquoise=2 blue=5 brown=3 pink=6\n"


@pytest.mark.slow
def test_luck_and_choice_lead_from_the_forecast_to_the_result():
    record = played("easy").record
    result = reviewed("easy")
    assert result.finished
    assert [(f.events, f.round) for f in result.forecasts] == list(
        enumerate(g.round for g in record.states())
    )
    assert result.forecasts[-1].expected == result.total == played("easy").totals[0]
    assert result.forecasts[0].expected + result.luck + result.choice == pytest.approx(result.total, abs=0.05)
    assert result.choice == pytest.approx(result.close_calls - sum(m.lost for m in result.mistakes))


def test_mistakes_are_the_players_moves_beside_legal_better_ones():
    record = played("easy", 2).record
    states, mistakes = list(record.states()), reviewed("easy", 2).mistakes
    assert len(mistakes) > 5
    assert [m.lost for m in mistakes] == sorted((m.lost for m in mistakes), reverse=True)
    for mistake in mistakes:
        assert (mistake.game, mistake.made) == (states[mistake.event], record.events[mistake.event])
        assert mistake.made != mistake.better in mistake.game.legal_moves(1)
        assert mistake.lost > MARGIN


@pytest.mark.slow
def test_the_coachs_own_game_is_all_luck():
    result = reviewed("hard")
    assert (result.mistakes, result.choice, result.accuracy) == ((), 0, 100)
    assert result.as_good == result.decisions > 40


@pytest.mark.slow
def test_accuracy_rises_with_the_level():
    random, easy, medium = (
        fmean(reviewed(level, n).accuracy for n in (1, 2)) for level in ("random", "easy", "medium")
    )
    assert 25 < random < 55 < easy < medium < 95


def test_the_best_choice_is_fully_accurate_however_poor_the_throw():
    def best_play(dice):
        record = parse_record(f"clever-cubed 1\nplayer A\nthrow {dice}")
        return review(replace(record, events=(*record.events, hints(record.game(), 1)[0].move)), 1)

    poor = best_play("white=6 yellow=5 turquoise=6 blue=6 brown=6 pink=6")
    rich = best_play("white=1 yellow=6 turquoise=6 blue=5 brown=6 pink=6")
    assert poor.luck < rich.luck - 3
    assert poor.accuracy == rich.accuracy == 100


@pytest.mark.slow
def test_highlights_are_best_moves_that_gave_up_points_and_were_really_played():
    record, highlights = played("hard").record, reviewed("hard").highlights
    assert 1 <= len(highlights) == len({each.comparison.reasons[0][:2] for each in highlights}) <= 3
    for each in highlights:
        run, other = each.comparison.run, each.comparison.other
        assert run.moves == record.events[each.event : each.event + len(run.moves)]
        assert gain(each.game, run.moves[0]).points < gain(each.game, other.moves[0]).points
        assert run.points < other.points
        assert each.gained > MARGIN


@pytest.mark.slow
@pytest.mark.parametrize("setup", [SOLO, TABLES[1]])
def test_what_is_told_as_played_is_the_records_own_run_with_its_points(setup):
    record, seat = played("easy", setup=setup).record, setup.seats[-1]
    states, mistakes = list(record.states()), reviewed("easy", setup=setup, seat=seat).mistakes
    for mistake in mistakes:
        run, later = mistake.comparison.other, enumerate(record.events[mistake.event :], mistake.event)
        own = [
            at for at, event in takewhile(lambda each: isinstance(each[1], Move), later) if event.seat == seat
        ]
        own = own[: next((n + 1 for n, at in enumerate(own) if record.events[at].kind == "done"), None)]
        assert run.moves == tuple(record.events[at] for at in own)
        assert mistake.played == len(own)
        assert run.points == states[own[-1] + 1].sheet(seat).total - mistake.game.sheet(seat).total
    assert max(mistake.played for mistake in mistakes) > 2


def test_a_certain_loss_is_told_in_full():
    game = replace(start(sheet(many("pink:half:{}", [1] * 11)), players=1), round=6, active=0)
    game = play(game, "throw pink=6 yellow=6 blue=6 white=6 brown=6 turquoise=6")
    assert assess(game, Move(1, "pass")).lost == 18
    assert assess(game, parse_event("1 pick pink pink:star:6")).lost == 0


@pytest.mark.slow
def test_a_gap_in_the_last_round_is_near_the_exact_one_whatever_the_net_says(monkeypatch):
    monkeypatch.setattr(playouts, "MOST_SETS", 6)
    game = replace(start(sheet(many("pink:half:{}", [1] * 8)), players=2), round=6, active=2)
    game = replace(game, players=game.players[::-1])
    game = play(game, "throw pink=6 yellow=6 blue=1 white=1 brown=1 turquoise=1")
    game = play(game, "2 pick yellow yellow:I:6", "throw pink=1")
    search, exact = Search(game, 2), Solver(2, 10**5)
    again, taken = (parse_event(f"2 {move}") for move in ("pass", "pick pink pink:star:1"))
    real = exact.value(game.play(again)) - exact.value(game.play(taken))
    line, other = search.line(again), search.line(taken)
    overrated = line._replace(expected=other.expected + real + 30)
    assert playouts.gap(game, overrated, other) == pytest.approx(real, abs=6)


@pytest.mark.slow
@pytest.mark.parametrize("setup", [SOLO, *TABLES[1:]])
def test_the_last_round_is_played_out_from_any_seat_and_the_same_each_time(setup, monkeypatch):
    record = played("easy", setup=setup).record
    game, move = next((g, m) for g, m in decisions(record) if g.round == setup.rounds and m.kind == "pick")
    search = Search(game, move.seat)
    best, passed = search.lines()[0], search.line(Move(move.seat, "pass"))
    monkeypatch.setattr(playouts, "MOST_SETS", 1)
    told = playouts.gap(game, best, passed)
    assert told != best.expected - passed.expected == pytest.approx(told, abs=50)
    assert setup != SOLO or playouts.gap(game, passed, best) == pytest.approx(-told)


@pytest.mark.slow
@pytest.mark.parametrize("setup", [SOLO, *TABLES[1:]])
@pytest.mark.parametrize("number", [1, 3, -1])
def test_earlier_rounds_are_played_on_only_for_a_seeming_mistake(setup, number, monkeypatch):
    record, wanted = played("easy", setup=setup).record, number % setup.rounds
    game, move = next((g, m) for g, m in decisions(record) if g.round == wanted and m.kind == "pick")
    search = Search(game, move.seat)
    best, passed = search.lines()[0], search.line(Move(move.seat, "pass"))
    monkeypatch.setattr(playouts, "MOST_SETS", 2)
    assert playouts.gap(game, best._replace(expected=passed.expected + 5), passed) == pytest.approx(5)
    overrated = best._replace(expected=passed.expected + 500)
    assert playouts.gap(game, overrated, passed) < 499
    assert playouts.gap(game, overrated, passed, hurried=True) == pytest.approx(500)


@pytest.mark.parametrize("seat", [1, 3])
def test_a_round_bonus_is_played_out_while_others_still_owe_theirs(seat, monkeypatch):
    monkeypatch.setattr(playouts, "MOST_SETS", 1)
    game = turns.start_round(start(players=4), 4)
    assert assess(game, parse_event(f"{seat} bonus any brown:12")).lost > 0


def test_a_memo_spares_the_work_on_earlier_events(monkeypatch):
    record, memo, searches = played("easy").record, Memo(), []
    begun = replace(record, events=record.events[:12])
    first, real = review(begun, 1, memo=memo), Search.lines
    monkeypatch.setattr(Search, "lines", lambda search: searches.append(search) or real(search))
    assert review(begun, 1, memo=memo) == first
    assert not searches
    longer = replace(record, events=record.events[:20])
    assert review(longer, 1, memo=memo) == review(longer, 1)


def test_another_try_is_judged_as_in_the_review():
    for mistake in reviewed("easy").mistakes[:4]:
        same, best = (
            retry(mistake.game, mistake.made, mistake.lost, m) for m in (mistake.made, mistake.better)
        )
        assert (same.lost, same.better, best.gained) == (mistake.lost, mistake.better, mistake.lost)


@pytest.mark.slow
def test_weak_play_is_not_put_down_to_luck():
    def like_bonuses(game, seat, rng):
        """A style that the net has never seen, and whose sheets it underrates."""
        moves = [move for move in game.legal_moves(seat) if move.mark] or game.legal_moves(seat)
        return max(moves, key=lambda move: appeal(game, move) + 3 * rng.random())

    def appeal(game, move):
        brown = game.sheet(1).brown
        skips = (
            move.mark
            and move.mark.area == "brown"
            and move.mark.place - (brown[-1].place if brown else 0) > 1
        )
        return 8 * len(game.play(move).player(1).earned) - 20 * bool(skips)

    reviews = [review(play_game(SOLO, like_bonuses, 1, n).record, 1) for n in range(6)]
    assert abs(fmean(result.luck for result in reviews)) < 35
    assert fmean(result.choice for result in reviews) < -120


def test_a_blunder_is_named_with_its_cost():
    result = review(parse_record(OPENING + "1 pick brown brown:12"), 1)
    (mistake,) = result.mistakes
    assert (mistake.event, str(mistake.made), result.finished) == (1, "1 pick brown brown:12", False)
    assert mistake.lost == pytest.approx(
        result.forecasts[1].expected - result.forecasts[2].expected, abs=0.05
    )
    assert mistake.lost > 50


def test_a_game_with_no_events():
    result = review(Record(SOLO), 1)
    assert (result.luck, result.choice, result.mistakes, len(result.forecasts)) == (0, 0, (), 1)
    assert (result.accuracy, result.decisions) == (100, 0)


@pytest.mark.slow
@pytest.mark.parametrize("setup", TABLES)
def test_each_seat_is_reviewed_alone_wherever_the_record_stops(setup):
    record = played("easy", setup=setup).record
    seat = setup.seats[-1]
    whole = reviewed("easy", setup=setup, seat=seat)
    assert whole.forecasts[-1].expected == record.game().sheet(seat).total
    assert {mistake.made.seat for mistake in whole.mistakes} == {seat}
    for mistake in whole.mistakes:
        after = replace(record, events=(*record.events[: mistake.event], *mistake.line)).game()
        assert {move.seat for move in mistake.line} == {seat}
        assert seat not in after.to_move
    for stop in (1, 2, 9, 30):
        part = review(replace(record, events=record.events[:stop]), seat)
        assert [f.expected for f in part.forecasts] == pytest.approx(
            [f.expected for f in whole.forecasts[: stop + 1]], abs=4
        )


def test_progress_counts_up_and_can_cancel():
    record, calls = parse_record(OPENING + "1 pass"), []
    review(record, 1, lambda done, total: calls.append((done, total)))
    assert calls == [(1, 3), (2, 3), (3, 3)]
    with pytest.raises(ZeroDivisionError):
        review(record, 1, lambda done, total: 1 / 0)


def test_an_absent_seat_is_refused():
    with pytest.raises(ValueError, match="no seat 2"):
        review(Record(SOLO), 2)
