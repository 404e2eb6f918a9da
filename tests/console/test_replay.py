from itertools import pairwise

import pytest
from bs4 import BeautifulSoup

from decklog.analysis.forecast import Forecast, Loss
from decklog.console.screens import what_if
from decklog.session.session import session_of
from tests.console.visitor import HOSTILE, Visitor


@pytest.fixture
def coronel(store):
    game = store.new("coronel", "game", seed=1)
    game.play(orders=30)
    return game


def replaying(store, seat="british", **parts):
    return Visitor(store, "game", seat, screen="replay", **parts)


def on_show(visitor):
    return int(visitor.page.select_one("[type=range]")["value"])


def marks(visitor):
    found = visitor.later("replay.marks").select("a")
    return {int(a["href"].rpartition("n=")[2]): a["class"][0] for a in found}


@pytest.mark.parametrize("by", ["entry", "order", "turn", "battle"])
def test_stepping_goes_to_the_end_and_back_by_the_same_stops(store, by):
    hx = store.new("hx84", "game", seed=3)
    hx.play(orders=3 if by == "entry" else 30)
    visitor, stops = replaying(store, "player", n=1), [1]
    while visitor.address["n"]:
        visitor.press("One step on", {"by": by})
        stops.append(on_show(visitor))
    for stop in reversed(stops[:-1]):
        visitor.press("One step back", {"by": by})
        assert on_show(visitor) == stop
    begins = {
        "entry": lambda line, before: True,
        "order": lambda line, before: line.kind == "order.given",
        "turn": lambda line, before: line.turn != before.turn,
        "battle": lambda line, before: line.chapter != before.chapter,
    }[by]
    ends = {before.n for before, line in pairwise(hx.log()) if begins(line, before)}
    assert stops == sorted({1, *ends, hx.head})


def test_the_slider_at_its_end_keeps_up_with_play(store, coronel):
    visitor = replaying(store, n=coronel.head)
    coronel.play(1)
    visitor.go()
    assert on_show(visitor) == coronel.head


def test_play_starts_over_from_the_end_and_stops_there(store, coronel):
    visitor = replaying(store)
    again = visitor.press("Play it through", {"by": "turn"}).again
    assert on_show(visitor) == 1
    while again:
        again = visitor.act("replay.run", {"by": "turn"} | again.values).again
    assert on_show(visitor) == coronel.head


def test_marks_are_stepped_to_and_leave_out_what_was_taken_back(store, coronel):
    umpire, before = coronel.seen_by("umpire"), coronel.head
    note = umpire.note(HOSTILE).n
    umpire.play()
    visitor = replaying(store, n=before)
    assert "loss" in marks(visitor).values()
    assert not visitor.later("replay.marks").select("img")
    visitor.press("One step on", {"by": "mark"})
    assert on_show(visitor) == note
    rewind = umpire.rewind(before, "Again").n
    later = {n: kind for n, kind in marks(visitor).items() if n > before}
    assert later == {note: "note", rewind: "correction"}


def test_a_click_shows_a_card_and_never_gives_an_order(store):
    game = store.new("coronel", "game", seed=1)
    visitor, head = replaying(store), game.head
    visitor.click((0, 0), on="Glasgow")
    assert "Flotation" in visitor.later("chart.card").text
    visitor.click((0, 0), on="Dresden")
    assert (visitor.address["unit"], visitor.address["order"], game.head) == ("Dresden", "", head)


def test_a_branch_has_a_name_suggested_and_opens(store, coronel):
    for name in ("game, what if", "game, what if (2)"):
        visitor = replaying(store, n=coronel.head - 20)
        assert visitor.later("what_if.forms").select_one("[name=name]")["value"] == name
        visitor.act("what_if.branch", {"name": name})
        assert str(visitor.address).endswith("&seat=british")
        assert (visitor.address["campaign"], visitor.address["server"]) == (name, "")
        assert store.open(name).about.parent.n <= coronel.head - 20
    assert "already" in replaying(store).act("what_if.branch", {"name": "game"}).refusal


def test_the_branch_of_a_campaign_from_another_store_opens_too(store, elsewhere):
    visitor = Visitor(store)
    game = elsewhere.new("coronel", "far", side="british")
    visitor.go(visitor.workspace.adopt(session_of(game)), screen="replay")
    visitor.act("what_if.branch", {"name": HOSTILE})
    assert visitor.words(".campaign") == [HOSTILE]


def test_a_forecast_in_batches_is_that_of_its_seed(store, coronel, monkeypatch):
    monkeypatch.setattr(what_if, "_BATCH", 0)
    visitor, at, told = replaying(store), coronel.head, []
    reply = visitor.act("what_if.forecast", {"games": "3"})
    coronel.play(2)
    while again := reply.again:
        told.append((again.text, again.stop))
        seed = again.values["progress"]["seed"]
        reply = visitor.act("what_if.forecast", {"games": "3"} | again.values)
    assert told == [(f"Forecasting: {n} of 3 games played.", "Cancel") for n in range(3)]
    whole = coronel.seen_by("british").forecast(3, at=at, seed=seed)
    assert reply.dialog == whole.document().body()


@pytest.mark.parametrize("games", ["", "0", "2001", "many"])
def test_a_forecast_needs_a_number_of_games(store, coronel, games):
    refusal = replaying(store).act("what_if.forecast", {"games": games}).refusal
    assert refusal == "The number of games is a whole number from 1 to 2,000."


def test_a_forecast_reads_as_a_player_would_say_it():
    outcomes = {"allies": 16, "usn": 3, "draw": 1}
    losses = {
        "tons sunk": Loss(164_940.1, 152_400, 177_480.2, 90_000, 200_000),
        "usn ships sunk": Loss(1.25, 1, 1.5, 0, 3),
    }
    intervals, titles = dict.fromkeys(outcomes, (0, 1)), {"allies": "Allies", "usn": "USN"}
    found = Forecast("It", 20, "s", outcomes, intervals, losses, titles=titles)
    text = BeautifulSoup(found.document().body(), "html.parser").text
    assert "the Allies won 16 (80%), the USN side won 3 (15%) and 1 was drawn (5%)." in text
    assert "Tons sunk: 165,000 on average, give or take 12,500." in text
    assert "USN ships sunk: 1.2 on average" in text
    assert "titles" not in found.data()


def test_a_question_is_answered_in_words_and_on_the_map(store, coronel):
    visitor = replaying(store)
    plain = visitor.reply.map.parts
    visitor.press("What a ship can fire at")
    visitor.type({"ship": "Monmouth"})
    answer = coronel.seen_by("british").at().ask("targets", ship="Monmouth")
    assert visitor.words(".orders .callout p") == list(answer.lines)
    assert visitor.reply.map.parts != plain
