import sqlite3
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import icepool
import pytest

import decklog
from decklog import Refused
from tests.audit.forgery import Forgery

DATA = Path(__file__).parents[1] / "data"
d6 = icepool.d6


@pytest.mark.parametrize(
    ("notation", "die"),
    [
        ("2d6+1", 2 @ d6 + 1),
        ("4d6kh3", d6.highest(4, 3)),
        ("2d6kl", d6.lowest(2)),
        ("3d6x10-2", (3 @ d6) * 10 - 2),
        ("d66", d6 * 10 + d6),
        ("d%", icepool.d100),
        ("20d10", 20 @ icepool.d10),
    ],
)
def test_the_odds_of_a_free_roll_agree_with_icepool(store, notation, die):
    game = store.new("journal", "j")
    odds = game.explain(game.roll(notation, "Anything").n).odds
    assert odds == {str(total): die.probability(total) for total in die.outcomes()}


@pytest.mark.parametrize("notation", ["d1000000", "300d20", "1000d1000000", "900d1000kh3"])
def test_a_huge_roll_still_has_a_sheet(store, notation):
    game = store.new("journal", "j")
    sheet = game.explain(game.roll(notation, "Anything").n)
    assert (len(sheet.odds) <= 3, sheet.sound, sheet.data()["rule"]) == (True, True, "journal.roll")


def test_no_rule_is_said_to_have_called_for_a_free_roll(store):
    game = store.new("journal", "j")
    sheet = game.explain(game.roll("d6", "Anything").n)
    assert (len(sheet.proved), "rules" in " ".join(sheet.proved)) == (2, False)


def test_a_card_has_the_odds_of_the_pack_as_it_was(store):
    game = store.new("journal", "j")
    first, second = game.draw("One"), game.draw("Two")
    odds = game.explain(second.n).odds
    assert (first.card in odds, odds[second.card]) == (False, Fraction(1, 51))


def test_the_sheets_odds_are_those_of_the_rule(store):
    wolves = store.new("western-approaches", "w", seed=1)
    wolves.play()
    roll = next(x for x in wolves.rolls(rule="damage") if x.event.get("reading") == "difference")
    attack, defence = (abs(modifier["value"]) for modifier in roll.event["modifiers"])
    expected = decklog.odds("approaches.damage", attack=attack, defence=defence)
    assert wolves.explain(roll.n).odds == expected


def test_a_result_leads_back_to_its_roll_with_the_row_marked_and_what_changed(store, run):
    game = store.new("komandorski", "k", seed=1, dice="table")
    game.order("fire", ship="Salt Lake City", target="Nachi")
    game.order("done")
    struck = next(x.n for x in game.answer(1).lines if x.kind == "ca.struck")
    sheet = run("explain", "k", struck, "--json").json
    assert (sheet["rule"], sheet["odds"]) == ("ca.attack", {"P": "1/6", "W": "1/6", "none": "2/3"})
    assert [row["scores"] for row in sheet["table"] if row["hits"]] == ["1"]
    assert {"of": "Nachi", "what": "Speed", "before": "6", "after": "4"} in sheet["changes"]
    assert {c["origin"] for c in sheet["citations"]} == {"published", "parent", "ruling", "house"}


def test_a_battle_shows_what_it_cost_each_force_even_one_that_is_wiped_out(store):
    umpire = store.new(
        "hastings", "h", seed=11, settings={"beaches": "Dover,New Romney"}, side="umpire"
    )
    umpire.play()
    _, battle, *_ = (x for x in umpire.log() if x.kind == "invasion.battle-fought")
    troops = {c.of: c.after for c in umpire.explain(battle.n).changes if c.what == "Troops"}
    forces = {f"{force['name']} ({force['side']})": force for force in battle.event["forces"]}
    wiped_out = {name for name, force in forces.items() if not force["troops"]}
    assert {name for name, after in troops.items() if after == "—"} == wiped_out != set()
    assert "Army (invader)" in troops


def test_the_other_player_gets_the_same_sheet_from_an_export_with_no_store(store, run, tmp_path):
    game = store.new("hx84", "hx")
    game.play(orders=3)
    n = game.rolls(rule="contact")[0].n
    game.export("hx.jsonl")
    theirs = run("--store", tmp_path / "none" / "no.db", "explain", "hx.jsonl", n)
    assert (theirs.out, (tmp_path / "none").exists()) == (run("explain", "hx", n).out, False)
    assert "SHA-256(share)" in theirs.out


def test_a_die_changed_in_the_store_fails_on_its_sheet(store, run):
    game = store.new("journal", "j", seed=1)
    roll = game.roll("d100", "Anything")
    store.close()
    with sqlite3.connect(store.path) as database:
        database.execute(
            "UPDATE stored_events SET state = CAST(replace(CAST(state AS TEXT), ?, ?) AS BLOB)",
            (f'"faces":[{roll.total}]', f'"faces":[{roll.total % 100 + 1}]'),
        )
    database.close()
    ran = run("explain", "j", roll.n)
    assert (ran.status, ran.out.count("THIS FAILS"), "Established:" in ran.out) == (1, 3, False)
    assert run("explain", "j", roll.n, "--json").json["proved"] == []


def test_a_sealed_roll_is_not_explained_found_or_counted(secretive):
    red, blue, _ = secretive
    n = red.roll("d6", "Ambush?", secret=True).n
    with pytest.raises(Refused, match="only red may read it"):
        blue.explain(n)
    assert (blue.rolls(), blue.luck().size, red.luck().size) == ([], 0, 1)


def test_rolls_are_found_by_ship_rule_side_turn_and_date(store):
    game = store.new("coronel", "c", seed=1)
    game.play()
    found = game.rolls(ship="good hope", rule="hit", side="German", turn=3)
    assert found
    assert all("at Good Hope" in x.text and x.turn == 3 for x in found)
    assert game.rolls(ship="Good", date=found[0].time[:10]) == game.rolls(ship="Good Hope")
    assert game.rolls(date="1914-11-01") == game.rolls(ship="Hop") == []


def test_users_text_stays_text_on_the_page(store):
    game = store.new("journal", "j")
    n = game.roll("d6", "<script>alert(1)</script>").n
    game.dispute(n, "<img src=x>")
    page = game.explain(n).save("sheet.html").read_text()
    assert ("<script" in page, "<img" in page, "&lt;img src=x&gt;" in page) == (False, False, True)


def test_two_exports_are_compared(secretive, run):
    red, blue, _ = secretive
    red.roll("d6", "Ambush?", secret=True)
    blue.export("early.jsonl")
    n = red.roll("d6", "Fog?").n
    log = Forgery(red.export("late.jsonl"))
    assert "The second goes on for 2 more" in run("compare", "early.jsonl", "late.jsonl").out
    log.entries[n - 1]["event"]["purpose"] = "Rain?"
    for forged in (log.save("changed.jsonl"), log.relink().save("relinked.jsonl")):
        ran = run("compare", "fog", forged)
        assert (ran.status, f"part at entry {n}" in ran.out, '"Rain?"' in ran.out) == (
            1,
            True,
            True,
        )


def alone(*words):
    """With no site packages, so that it cannot import Decklog."""
    command = [sys.executable, "-I", "-S", "verifier.py", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("scenario", [each.name for each in decklog.scenarios()])
def test_the_verifier_runs_alone_on_every_bundled_scenario(store, run, scenario):
    game = store.new(scenario, "game", side="umpire")
    game.roll("2d6", "One")
    game.draw("Two")
    game.play(orders=40)
    run("verifier")
    assert alone(game.export("log"), game.receipt()).stdout.startswith(f"Passes: {game.head} ")


def test_the_verifier_accepts_the_reference_vector_and_not_a_false_receipt(run):
    run("verifier")
    receipt = (DATA / "log-vector.receipt").read_text().strip()
    assert alone(DATA / "log-vector.jsonl", receipt).returncode == 0
    false = receipt[:-4] + "0000"
    assert "its signature is false" in alone(DATA / "log-vector.jsonl", false).stdout
