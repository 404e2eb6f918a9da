"""Every loss in whole games is explained as the rules themselves brought it about."""

import gzip
from collections import Counter
from pathlib import Path
from random import Random

import pytest

from tests.contract.games import (
    LAST_LAP,
    WOLVES,
    play_at_random,
    seats_of,
    start,
    take_a_turn,
)
from tests.disputes.blame import HIT, LATE_TORPEDO, THROWS, check_every_loss

RELEASED = Path(__file__).parents[1] / "released" / "0.1.0"
WOLF_PACKS = {"enemy": WOLVES, "wolf_packs": "approaches", "start": LAST_LAP}
BEACHES = {"beaches": "Dover,New Romney"}

GAMES = [
    ("hx84", {}, 5, 15, {"waterline", "five hull hits", "magazine", "fire", "abandoned"}),
    ("hx84", WOLF_PACKS, 8, 4, {"wolf pack"}),
    ("western-approaches", {}, 2, 2, {"torpedo", "depth charges"}),
    ("e-boat-alley", {}, 1, 4, {"torpedo", "gunfire"}),
    ("coronel", {"options.die_chooses": True}, 5, 2, {"holed"}),
    ("guadalcanal", {}, 1, 7, {"outright", "five hits"}),
    ("hastings", BEACHES, 1, 4, {"by dice", "by a landing"}),
    ("schwein-lake", {}, 1, 4, {"yielded", "yielded at once"}),
]


def ways(checked):
    return {how for _, how in checked}


@pytest.mark.parametrize(("scenario", "settings", "seed", "least", "expected"), GAMES)
def test_every_loss_has_the_throws_that_the_rules_used(
    store, scenario, settings, seed, least, expected
):
    umpire = store.new(scenario, "game", seed=seed, settings=settings, side="umpire")
    umpire.play()
    checked = check_every_loss(umpire)
    assert checked.total() >= least
    assert ways(checked) >= expected


@pytest.mark.parametrize(
    ("game", "seed", "expected"),
    [
        ("hx84", 3, "abandoned"),
        ("western-approaches", 2, "rammed"),
        ("western-approaches", 1, LATE_TORPEDO),
        ("schwein-lake", 5, "sunk"),
        ("hastings", 1, "own table"),
    ],
)
def test_so_has_every_hit_in_random_play(tmp_path, game, seed, expected):
    store, seats = start(tmp_path, game, "game", seed)
    with store:
        play_at_random(seats, seed)
        assert expected in ways(check_every_loss(seats["umpire"], and_hit=True))


def test_so_has_every_hit_that_stands_after_rewinds_and_retypes(tmp_path):
    store, seats = start(tmp_path, "hx84 part-way with typed dice", "game", seed=2)
    umpire, random, stops, made = seats["umpire"], Random(2), [], Counter()
    with store:
        while not umpire.finished:
            take_a_turn(seats, random)
            if not umpire.waiting:
                stops.append(umpire.head)
            if stops[4:] and made["rewinds"] < 4 and random.random() < 0.03:
                umpire.rewind(random.choice(stops[-4:-1]), "a test")
                made["rewinds"] += 1
            last = next(umpire.log(umpire.head - 1))
            is_die = last.kind == "dice.rolled" and last.event["sides"] == 6
            if is_die and made["retypes"] < 4 and random.random() < 0.3:
                umpire.retype([7 - face for face in last.event["faces"]], entry=last.n)
                made["retypes"] += 1
        assert min(made["rewinds"], made["retypes"]) >= 2
        assert check_every_loss(umpire, and_hit=True).total() >= 10


def test_so_has_every_hit_in_the_logs_of_the_first_release(store):
    checked = Counter()
    for file in sorted(RELEASED.glob("*.jsonl.gz")):
        name = file.name.removesuffix(".jsonl.gz")
        if not name.startswith("journal"):
            Path(name).write_bytes(gzip.decompress(file.read_bytes()))
            store.import_log(name, name)
            checked += check_every_loss(store.open(name, "umpire"), and_hit=True)
    assert checked == {
        ("landing", HIT): 12,
        ("invasion", "own table"): 4,
        ("invasion", "by dice"): 2,
    }


@pytest.mark.parametrize("scenario", ["coronel", "e-boat-alley", "schwein-lake"])
def test_a_throw_lists_just_the_results_that_name_it_as_a_cause(store, scenario):
    umpire = store.new(scenario, "game", seed=2, side="umpire")
    umpire.play(orders=60)
    lines = list(umpire.log())
    results = [x for x in lines if x.weight and x.kind.startswith(f"{umpire.about.system}.")]
    causes = {x.n: {cause.n for cause in umpire.explain(x.n).chain} for x in results}
    listed = 0
    for throw in [x for x in lines if x.kind in THROWS][-25:]:
        sheet = umpire.explain(throw.n)
        expected = [f"Entry {x.n}: {x.text}" for x in results if throw.n in causes[x.n]]
        assert [*sheet.results, *sheet.later_results] == expected
        listed += len(expected)
    assert listed >= 5


def test_a_night_action_hides_the_enemys_aim_until_the_end(store):
    umpire = store.new("guadalcanal", "night", seed=1, side="umpire")
    umpire.play(orders=150)
    hit = next(x for x in umpire.log() if x.kind == "ca.struck" and not x.event.get("torpedo"))
    victim = seats_of(store, "night")[hit.event["ship"]["side"]]
    whole, theirs = umpire.explain(hit.n), victim.explain(hit.n)
    aims = [cause for cause in whole.chain if cause.kind == "ca.aimed"]
    assert aims
    assert theirs.chain == tuple(cause for cause in whole.chain if cause not in aims)
    assert (theirs.roll, theirs.partly_hidden, whole.partly_hidden) == (whole.roll, True, False)
    assert "a cause may be hidden from you" in repr(theirs)
    assert not any("the rules" in claim for claim in theirs.proved)
    umpire.play()
    assert (victim.explain(hit.n).chain, victim.explain(hit.n).partly_hidden) == (
        whole.chain,
        False,
    )
