"""Each test changes a good log in one way, and the audit must name the entry."""

from pathlib import Path

import pytest

import decklog
from tests.audit.forgery import Forgery

VECTOR = Path(__file__).parents[1] / "data" / "log-vector.jsonl"


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    folder = tmp_path_factory.mktemp("good")
    with decklog.connect(folder / "club.db") as store:
        hx = store.new("hx84", "hx", seed=3)
        hx.play(orders=60)
        hx.roll("d6", "A real die", dice="table")
        hx.answer(2)
        hx.note("All is well.")
        return hx.export(folder / "hx.jsonl")


@pytest.fixture
def log(export):
    return Forgery(export)


def test_an_independent_chain_gives_the_same_links(log):
    links = [entry["link"] for entry in log.entries]
    assert [entry["link"] for entry in log.relink().entries] == links
    assert log.problems() == {}


def test_one_die_changed_and_every_link_recomputed_fails_and_names_the_entry(log, run):
    roll = log.find("dice.rolled", rule="convoy.ranging")
    roll["event"]["faces"][0] = roll["event"]["faces"][0] % 6 + 1
    ran = run("verify", log.relink().save(), "--json")
    assert (ran.status, ran.json["ok"]) == (1, False)
    assert [problem["n"] for problem in ran.json["problems"]] == [roll["n"]]
    assert f"Entry {roll['n']}: It shows" in run("verify", "forged.jsonl").out


def test_a_changed_card(log):
    card = log.find("card.drawn")
    card["event"]["card"] = "AS" if card["event"]["card"] != "AS" else "2C"
    assert "its shares give" in log.relink().problems()[card["n"]]


def test_a_change_without_new_links(log):
    note = log.find("note.written")
    note["event"]["text"] = "All is lost."
    assert list(log.problems()) == [note["n"]]


def test_a_share_that_was_never_committed_to(log):
    roll = log.find("dice.rolled")
    roll["event"]["shares"][0]["share"] = "ab" * 32
    assert "not the one that the host had committed to" in log.relink().problems()[roll["n"]]


def test_a_fair_die_passed_off_as_typed(log):
    roll = log.find("dice.rolled")
    roll["event"] |= {"source": "table", "shares": []}
    assert "no answer comes before it" in log.relink().problems()[roll["n"]]


def test_a_typed_die_that_differs_from_its_answer(log):
    roll = log.find("dice.rolled", source="table")
    roll["event"] |= {"faces": [6], "result": "6"}
    assert "the answer typed in was 2" in log.relink().problems()[roll["n"]]


def test_a_result_that_the_dice_did_not_give(log):
    hit = log.find("convoy.chart-marked")
    hit["event"]["damage"] = {"hull": 3}
    assert 'gives a different "damage"' in log.relink().problems()[hit["n"]]


def test_a_fact_that_no_order_called_for(log):
    lost = log.add("convoy.lost", ship="Admiral Scheer", fate="sunk")
    assert log.relink().problems() == {lost["n"]: "No order called for this convoy.lost."}


def test_a_fact_tacked_on_to_an_order_or_to_the_set_up(export):
    for cause in (1, Forgery(export).find("dice.rolled", source="table")["event"]["cause"]):
        log = Forgery(export)
        lost = log.add("convoy.lost", ship="Admiral Scheer", fate="sunk", cause=cause)
        assert list(log.relink().problems()) == [lost["n"]]


def test_a_fact_that_the_game_cannot_apply(log):
    lost = log.add("convoy.lost", ship="Mary Celeste", fate="sunk")
    assert list(log.relink().problems()) == [lost["n"]]


def test_an_order_that_the_rules_refuse(log):
    order = next(e for e in log.entries if e["event"].get("order", {}).get("kind") == "steer")
    order["event"]["order"]["turn"] = 170
    assert "The rules refuse this order" in log.relink().problems()[order["n"]]


def test_an_order_cut_short_before_its_bad_news(log):
    card = log.find("card.drawn")
    del log.entries[card["n"] :]
    assert "cut short" in log.problems()[card["n"]]


def test_an_abandonment_does_not_excuse_a_forged_fact(log):
    hit = log.find("convoy.chart-marked")
    del log.entries[hit["n"] :]
    hit["event"]["damage"] = {"hull": 3}
    log.add("order.abandoned", reason="no reason", cause=hit["event"]["cause"])
    assert hit["n"] in log.relink().problems()


@pytest.mark.parametrize("version", [0, 99])
def test_a_version_of_the_rules_that_was_never_released(log, version):
    order = log.find("order.given")
    order["event"]["version"] = version
    assert f"version {version} of the convoy rules" in log.relink().problems()[order["n"]]


def test_a_missing_entry(log):
    del log.entries[9]
    assert list(log.problems()) == [10]


def test_a_sealed_entry_in_the_open_lane(log):
    note = log.find("note.written")
    log.seal(note)
    assert "everyone may read the open lane" in log.problems()[note["n"]]


def test_a_byte_moved_from_the_lane_to_the_digest(log):
    note = log.find("note.written")
    log.seal(note)
    note |= {"digest": note["digest"] + b"o".hex(), "lane": "pen"}
    assert list(log.problems()) == [note["n"]]


def test_a_lane_that_entry_one_does_not_have(log):
    note = log.add("note.written", "neutrals", by="umpire", text="Hello")
    assert "is not one of the campaign's" in log.relink().problems()[note["n"]]


def test_a_commitment_that_has_appeared_before(log):
    again = log.add(**log.find("keeper.joined")["event"])
    assert "has appeared before" in log.relink().problems()[again["n"]]


def test_a_sealed_entry_in_a_part_that_has_been_opened(secretive):
    red, blue, _ = secretive
    n = red.roll("d6", "Nerves", secret=True).n
    red.order("end")
    log = Forgery(blue.export("blue.jsonl"))
    log.seal(log.entries[n - 1])
    assert "opened its lane" in log.problems()[n]


def test_a_witness_signs_for_one_request_only():
    log = Forgery(VECTOR)
    log.entries[9]["event"]["purpose"] = log.entries[10]["event"]["purpose"] = "Something else"
    assert "wren did not sign" in log.relink().problems()[11]


def test_a_witnessed_throw_must_match_its_request():
    log = Forgery(VECTOR)
    log.entries[10]["event"]["purpose"] = "Something else"
    assert "witnesses were asked for" in log.relink().problems()[11]


def test_a_card_that_was_already_out_of_the_pack():
    log = Forgery(VECTOR)
    log.entries[4]["event"]["card"] = "2S"
    assert "already out of the pack" in log.relink().problems()[5]


@pytest.mark.parametrize(
    "text",
    [
        b"",
        b"\xff\x00\x01",
        b"name,tons\n",
        b"[1]\n",
        b'{"n": 1, "lane": "open", "link": 5}\n',
        b"[" * 99_999,
    ],
    ids=["empty", "binary", "csv", "array", "number", "nested"],
)
def test_what_is_not_a_log_fails_at_entry_one(text):
    Path("other").write_bytes(text)
    assert [problem.n for problem in decklog.verify("other").problems] == [1]


def test_a_key_given_twice(export):
    twice = export.read_bytes().replace(b'"text":', b'"text":"All is lost.","text":')
    Path("twice").write_bytes(twice)
    assert decklog.verify("twice").problems[0].why == "It gives the same key twice."


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_log_that_an_editor_has_saved_again_still_passes(export, encoding):
    Path("saved").write_bytes(export.read_text("utf-8").replace("\n", "\r\n\r\n").encode(encoding))
    assert decklog.verify("saved").ok


@pytest.mark.parametrize("lane", ["red", "red.notes"])
def test_an_open_result_cannot_hide_behind_a_sealed_order(secretive, lane):
    n = secretive[0].roll("2d6", "Morale").n
    log = Forgery(secretive[1].export("blue.jsonl"))
    log.entries[n - 2]["lane"] = lane
    log.seal(log.entries[n - 2])
    log.entries[n - 1]["event"]["result"] = "13"
    assert log.relink().problems() == {n: "No order called for this dice.rolled."}


def test_a_practice_seed_that_did_not_give_the_dice(log):
    log.entries[0]["event"]["seed"] = "4"
    assert "do not come from the practice seed" in log.relink().problems()[2]
