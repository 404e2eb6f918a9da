"""The bundled naval war, `fezia`."""

import re

import msgspec
import pytest

import decklog
from decklog.domain.scene import Region, Unit
from decklog.domain.systems.war import ground
from decklog.domain.systems.war.board import board_of
from decklog.domain.systems.war.model import State
from decklog.importers.bundled import copy_out


@pytest.fixture
def store(tmp_path):
    with decklog.connect(tmp_path / "club.db") as store:
        yield store


def state_of(war):
    return msgspec.convert(war.seen_by("umpire").at().state, State)


def test_a_copy_is_the_same_war(store, tmp_path):
    copies = copy_out("fezia", tmp_path / "mine")
    assert sum(path.stat().st_size for path in copies) < 100_000
    assert state_of(store.new(copies[-1], "mine", seed=1)) == state_of(
        store.new("fezia", "ours", seed=1)
    )


def test_its_ports_are_on_land_and_its_seas_are_not(store):
    war = store.new("fezia", "war", side="umpire")
    scenario = state_of(war).scenario
    board = board_of(scenario)
    [land] = (s for s in board.ground if isinstance(s, Region) and s.style == "land")
    rings = [ground.ground_of([(ring,)]) for ring in land.rings]
    for place in scenario.places:
        at = board.points[place.name]
        spot = ground.ground_of([((at, at.moved(0, 9), at.moved(90, 9)),)])
        is_dry = sum(ring.intersects(spot) for ring in rings) % 2 == 1
        assert is_dry == ("sea" not in place.tags), place.name


def test_a_ships_strength_is_the_flotation_that_portable_gives_her_tons(store):
    state = state_of(store.new("fezia", "war"))
    ships = [(u.full, state.particulars(u)) for r in state.realms.values() for u in r.units()]
    ships += [(kind.strength, kind.ship) for kind in state.scenario.unit_types.values()]
    for strength, ship in ships:
        assert strength == 2 + (ship.tons + 750) // 1_500, ship


@pytest.mark.parametrize(
    ("side", "force", "port"),
    [("fezia", "Imperial Squadron", "Kronovsk"), ("rusland", "Battle Fleet", "Zeytin")],
)
def test_neither_navy_can_pass_the_others_minefields(store, side, force, port):
    war = store.new("fezia", "war", seed=1, side=side)
    with pytest.raises(decklog.Refused, match="no open way"):
        war.order("march", force=force, to=port)


def one_turn_with_rusland_at(place, store, seed, *forces):
    """Rusland's log, after a turn in which no one moves."""
    war = store.new("fezia", f"war{seed}", seed=seed, side="umpire")
    for force in forces:
        war.order("decree", side="rusland", force=force, move_to=place, reason="A raid")
    for side in ("fezia", "rusland"):
        war.seen_by(side).order("done")
    return "\n".join(line.text for line in war.seen_by("rusland").log())


def test_a_raid_costs_prestige_and_pays_prize_money_once_however_many_squadrons_make_it(store):
    raiders = "Cruiser Division", "Battle Fleet"
    logs = [one_turn_with_rusland_at("The Fig Run", store, n, *raiders) for n in range(3)]
    assert [log.count("Shipping for The Fig Run (") for log in logs] == [1, 1, 1]
    assert any("Fezia gave up 2 in prestige (A steamer is taken)" in log for log in logs)
    assert any("Rusland gained 15 in treasury (A steamer is taken)" in log for log in logs)


def test_a_squadron_on_its_own_trade_raids_nothing(store):
    assert "Shipping" not in one_turn_with_rusland_at("The Grain Track", store, 1, "Battle Fleet")


def test_a_blockade_may_shame_the_enemy_or_meet_a_mine(store):
    logs = [one_turn_with_rusland_at("Liman Roads", store, n, "Battle Fleet") for n in range(6)]
    assert any("Fezia gave up 2 in prestige (The smoke" in log for log in logs)
    assert any(re.search(r"lost [123] at Liman Roads, to “A mine”", log) for log in logs)


def test_a_navy_that_stays_in_port_loses(store):
    war = store.new("fezia", "war", seed=1, settings={"automaton": "rusland", "victory.turns": 4})
    for _ in range(4):
        war.seen_by("fezia").order("done")
    assert state_of(war).outcome == "rusland"


def test_a_short_war_is_fought_in_portable_with_repairs_and_new_ships_and_passes_its_audit(store):
    war = store.new("fezia", "war", seed=1, side="umpire", settings={"victory.turns": 6})
    war.play()
    log = "\n".join(line.text for line in war.log())
    assert war.finished
    assert log.count("is fought under the portable rules") >= 2
    assert "the dice for the battle" not in log.lower()
    for words in ("finished repairs", "began work on", "Shipping for", "’s gunnery"):
        assert words in log
    assert war.verify().ok


def test_its_fleets_are_drawn_as_ships(store):
    scene = store.new("fezia", "drawn", side="umpire").at().scene
    signs = {shape.silhouette for shape in scene.units if isinstance(shape, Unit)}
    assert signs
    assert signs <= {"warship", "cruiser", "capital-ship"}
