"""A deadline for each move, and the umpire's going on without a side that has missed it."""

from datetime import UTC, datetime, timedelta

import pytest
import time_machine

import decklog
from decklog import BadInput, Refused
from tests.audit.forgery import Forgery

NOON = datetime(2031, 3, 1, 12, tzinfo=UTC)
DAY = timedelta(days=1)


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(NOON, tick=False) as clock:
        yield clock


def test_the_umpire_goes_on_only_after_the_deadline_and_every_seat_sees_it(war, clock):
    war.set_deadline("2 days")
    war.seen_by("fezia").order("done")
    clock.shift(2 * DAY - timedelta(seconds=1))
    with pytest.raises(Refused, match="It is 3 March 2031 at 12:00 UTC"):
        war.go_on()
    clock.shift(1)
    turn, n = war.at().turn, war.go_on().n
    for seat in (None, "fezia", "rusland", "umpire"):
        seen = war.seen_by(seat)
        assert next(iter(seen.log(n, n))).text == (
            "Rusland missed the deadline, so the umpire gave its order: finish giving orders."
        )
        assert seen.deadline.due == dict.fromkeys(("fezia", "rusland"), NOON + 4 * DAY)
        audit = decklog.verify(str(seen.export("log.jsonl")))
        assert audit.ok
        assert f"At entry {n}, the umpire went on without rusland" in str(audit.remarks)
    assert war.at().turn == turn + 1
    with pytest.raises(Refused, match="has not passed"):
        war.go_on()
    assert war.report("war.html")


def test_marches_go_on_as_if_each_side_had_finished(store, war, clock):
    twin = store.new("fezia", "twin", seed=1, settings={"automaton": ""})
    march = next(o.order for o in war.seen_by("fezia").orders() if o.order.kind == "march")
    for game in (war, twin):
        game.seen_by("fezia").order(march)
    war.set_deadline("1d")
    clock.shift(DAY)
    war.go_on()
    for side in ("fezia", "rusland"):
        twin.seen_by(side).order("done")
    assert war.seen_by("umpire").at().state == twin.seen_by("umpire").at().state


def test_each_sides_time_runs_from_when_it_was_first_awaited(store, clock):
    ijn = store.new("guadalcanal", "night", side="ijn")
    ijn.set_deadline("36h")
    clock.shift(DAY)
    plotted = ijn.order("plot", at="2020", turn=4).head
    ijn.roll("d6", "To gain time", dice="table")
    ijn.answer(3)
    ijn.order("done")
    assert ijn.deadline.due == {"usn": NOON + 2.5 * DAY}
    ijn.undo()
    assert ijn.deadline.due == {"ijn": NOON + 1.5 * DAY}
    ijn.set_deadline("2 days")
    assert ijn.deadline.due == {"ijn": NOON + 2 * DAY}
    ijn.seen_by("umpire").rewind(plotted, "Again")
    assert ijn.deadline.due == {"ijn": NOON + 3 * DAY}
    ijn.set_deadline(None)
    assert (ijn.deadline, ijn.verify().ok) == (None, True)


@pytest.mark.parametrize("scenario", ["coronel", "java-sea", "schwein-lake", "western-approaches"])
def test_a_battle_goes_on_by_its_own_order_to_end_a_step(store, clock, scenario):
    game = store.new(scenario, "battle", seed=1, settings={"automaton": ""})
    game.play(orders=20)
    game.set_deadline("1 hour")
    for _ in range(3):
        clock.shift(DAY)
        assert "missed the deadline" in game.go_on().lines[0].text
    assert (game.verify().ok, game.seen_by("umpire").verify().ok) == (True, True)


@pytest.mark.parametrize(
    ("scenario", "seat", "why"),
    [
        ("hastings", None, "invasion rules have no order that only ends a step"),
        ("guadalcanal", "umpire", "standing orders cannot. First plot your submarine"),
        ("guadalcanal", "usn", "standing orders cannot. The umpire may"),
    ],
)
def test_a_step_with_no_standing_order_is_refused_and_says_why(store, clock, scenario, seat, why):
    game = store.new(scenario, "game", side=seat, settings={"automaton": ""})
    head = game.set_deadline("1 week").head
    clock.shift(7 * DAY)
    with pytest.raises(Refused, match=why):
        game.go_on()
    assert game.head == head


@pytest.mark.parametrize("flaw", ["too soon", "no deadline", "another order"])
def test_the_audit_faults_a_false_claim_of_a_missed_deadline(war, clock, flaw):
    war.set_deadline("1 day")
    war.seen_by("fezia").order("done")
    clock.shift(DAY)
    n = war.go_on().n
    log = Forgery(war.export("log.jsonl"))
    if flaw == "another order":
        log.find("order.given", overdue=True)["event"]["order"] = {"kind": "begin"}
    else:
        log.find("deadline.set")["event"]["seconds"] = 86_401 if flaw == "too soon" else 0
    assert "deadline" in log.relink().problems()[n]


@pytest.mark.parametrize(
    "length", ["", "3", "soon", "0 days", "-1h", "1.5 days", "53 weeks", "2 months"]
)
def test_a_bad_length_is_refused(store, length):
    with pytest.raises(BadInput, match=r"length of time|365 days"):
        store.new("coronel", "c").set_deadline(length)


def test_the_notification_has_the_deadline_and_reaches_the_side_that_missed_it(war, chat, clock):
    war.add_notification(chat.url)
    war.set_deadline("1 day")
    clock.shift(DAY)
    war.go_on()
    assert [chat.next().json["content"] for _ in range(2)] == [
        f"war: your move, Fezia and Rusland. The deadline is {day} March 2031 at 12:00 UTC."
        for day in (2, 3)
    ]


def test_the_command_sets_shows_and_goes_on(war, run, clock):
    assert "has no deadline" in run("deadline", "war", "--go-on").err
    assert "each side has 3 days" in run("deadline", "war", "3 days").out
    assert "The deadline is 4 March 2031" in run("show", "war", "--as", "fezia").out
    clock.shift(3 * DAY)
    assert run("deadline", "war", "--json").json["overdue"] == ["fezia", "rusland"]
    assert "Fezia missed the deadline" in run("deadline", "war", "--go-on").out
    assert "no longer a deadline" in run("deadline", "war", "off").out


def test_over_http_and_by_file_it_is_for_the_umpire_alone(war, start, clock):
    clock.move_to(datetime(2001, 1, 1, tzinfo=UTC))  # The server has the true time.
    war.set_deadline("1 day")
    server, route = start(), f"/campaigns/{war.about.id}"
    side, umpire = (server.http(war.invite(seat)) for seat in ("fezia", "umpire"))
    assert side.get(f"{route}/deadline").json()["overdue"] == ["fezia", "rusland"]
    assert side.post(f"{route}/go-on", json={}).status_code == 403
    assert side.post(f"{route}/deadline", json={"seconds": 5}).status_code == 403
    with pytest.raises(Refused, match="host or the umpire"):
        war.seen_by("fezia").by_post("fezia.orders").go_on()
    assert [umpire.post(f"{route}/go-on", json={}).status_code for _ in range(2)] == [200, 422]
    assert umpire.post(f"{route}/deadline", json={"seconds": 0}).status_code == 400
    umpire.post(f"{route}/deadline", json={"seconds": None})
    assert side.get(f"{route}/deadline").json() is None


def test_a_die_of_an_overdue_order_may_be_retyped(store, clock):
    game = store.new("coronel", "c", dice="table", side="umpire", settings={"automaton": ""})
    game.set_deadline("1 day")
    while not game.waiting:
        clock.shift(DAY)
        game.go_on()
    clock.shift(DAY)
    with pytest.raises(Refused, match="must be answered first"):
        game.go_on()
    game.answer(3)
    again = game.retype(4, reason="Misread")
    assert any("missed the deadline" in line.text for line in again.lines)
    assert game.verify().ok


@pytest.mark.parametrize("scenario", ["java-sea", "guadalcanal"])
def test_one_command_carries_a_side_until_another_acts_or_the_turn_ends(store, clock, scenario):
    game = store.new(scenario, "game", seed=1, settings={"automaton": ""})
    game.play(orders=6)
    game.set_deadline("1 day")
    for _ in range(2):
        clock.shift(DAY)
        lines = [line for line in game.go_on().lines if "missed the deadline" in line.text]
    assert (len(lines), game.at().turn) == (4, 2)
    assert game.deadline.due == {"usn": NOON + 3 * DAY}
    with pytest.raises(Refused, match="has not passed"):
        game.go_on()
    assert (game.verify().ok, game.seen_by("umpire").verify().ok) == (True, True)


def test_the_audit_faults_a_side_that_was_carried_into_the_next_turn(store, clock):
    game = store.new("guadalcanal", "game", side="umpire", seed=1, settings={"automaton": ""})
    game.play(orders=6)
    game.set_deadline("1 day")
    for _ in range(2):
        clock.shift(DAY)
        game.go_on()
    n = game.seen_by("usn").order("done").n
    log = Forgery(game.export("log.jsonl"))
    next(e for e in log.entries if e["n"] == n)["event"]["overdue"] = True
    assert "had not missed a deadline" in log.relink().problems()[n]


def test_show_gives_the_reason_in_place_of_a_command_that_would_be_refused(store, run, clock):
    store.new("guadalcanal", "night", settings={"automaton": ""}).set_deadline("1 day")
    clock.shift(DAY)
    shown = " ".join(run("show", "night", "--as", "usn").out.split())
    assert ("--go-on" in shown, "Taking that seat shows its secrets." in shown) == (False, True)
