"""A roster with no starting places is deployed for the player."""

from itertools import product
from pathlib import Path

import pytest

from decklog import Advice, BadInput
from decklog.domain.boards.hex_grid import Hex
from decklog.domain.boards.open_table import Point
from decklog.importers.scenarios import load
from decklog.session.scenarios import ScenarioDraft
from decklog.systems import installed
from tests.importers.saving import saved

FLEETS = {
    "coronel": (["tons", "knots"], ["british", 9000, 24], ["german", 9000, 24]),
    "guadalcanal": (["class"], ["usn", "DD"], ["ijn", "DD"]),
    "java-sea": (["class"], ["usn", "DD"], ["ijn", "DD"]),
    "e-boat-alley": (["class"], ["allies", "coaster"], ["axis", "s-boot"]),
    "schwein-lake": ([], ["british"], ["french"]),
    "journal": ([], ["red"], ["blue"]),
}


def fleets(scenario, each=6):
    headings, *sides = FLEETS[scenario]
    rows = [[f"Unit {side[0]} {n}", *side] for side in sides for n in range(each)]
    return saved("r.csv", [["name", "side", *headings], *rows])


def deployed(scenario, roster=None, **settings):
    return load(scenario, installed(), roster or fleets(scenario), settings)[1]


@pytest.mark.parametrize("scenario", FLEETS)
def test_the_player_is_told_and_the_game_can_be_played(store, scenario):
    with pytest.warns(Advice, match="deployed those with no starting place.*column headed At"):
        campaign = store.new(scenario, "c", roster=fleets(scenario, 2), seed=1, side="umpire")
    if campaign.about.has_automaton:
        campaign.play(5)
    assert campaign.verify().ok


@pytest.mark.parametrize(
    ("scenario", "each"), [("coronel", 6), ("guadalcanal", 6), ("java-sea", 60)]
)
def test_fleets_start_apart_and_heading_for_each_other(scenario, each):
    ships = deployed(scenario, fleets(scenario, each)).ships
    ours, theirs = ([Hex.named(s.at) for s in half] for half in (ships[:each], ships[each:]))
    assert min(a.range_to(b) for a, b in product(ours, theirs)) >= 12
    assert ours[0].ahead(ships[0].facing).range_to(theirs[0]) < ours[0].range_to(theirs[0])


def test_a_side_that_is_to_leave_by_an_edge_must_pass_the_enemy():
    ships = deployed("java-sea").ships
    assert (ships[0].side, ships[0].at < ships[-1].at) == ("usn", True)


def test_no_ship_is_deployed_on_a_lake():
    land = ["0101-0920", "1101-1220", "1001-1008", "1012-1020"]
    ships = deployed("coronel", **{"sea.land": land}).ships
    assert min(Hex.named(ship.at).column for ship in ships) == 13


def test_a_sea_that_is_too_small_is_refused():
    with pytest.raises(BadInput, match="too few hexes"):
        deployed("coronel", **{"sea.land": ["0101-2520", "2601-2615"]})


def test_a_place_or_a_facing_that_is_given_is_kept_and_the_rest_form_on_it():
    Path("r.csv").write_text(
        "name,side,class,at,facing\nA,usn,DD,0505,\nB,usn,DD,,S\nC,ijn,DD,,\n", "utf-8"
    )
    a, b, c = deployed("guadalcanal", Path("r.csv")).ships
    ranges = [Hex.named("0505").range_to(Hex.named(ship.at)) for ship in (a, b, c)]
    assert (ranges[:2], ranges[2] > 24, b.facing) == ([0, 1], True, "S")


def test_a_convoy_has_a_square_for_each_vessel_and_its_attackers_have_none():
    vessels = deployed("e-boat-alley").vessels
    squares = [vessel.at for vessel in vessels if vessel.side == "allies"]
    assert (len(set(squares)), max(east for east, _ in squares)) == (len(squares), 5)
    assert {vessel.at for vessel in vessels if vessel.side == "axis"} == {None}


def test_a_landing_has_one_side_afloat_and_the_other_ashore():
    units = ScenarioDraft.of("schwein-lake", fleets("schwein-lake")).game.state.units
    assert [unit.ship for unit in units[:12]] == [True] * 6 + [False] * 6


def test_a_journal_takes_its_sides_from_the_roster_and_gives_each_an_edge():
    scenario = deployed("journal", fleets("journal", 2))
    assert scenario.sides == ("red", "blue")
    assert [counter.at for counter in scenario.counters] == ["A4", "A5", "L4", "L5"]


def test_a_deployed_unit_may_be_moved_before_the_start():
    draft = ScenarioDraft.of("journal", fleets("journal", 1)).placed("Unit red 0", Point(0, 0))
    assert draft.scenario.counters[0].at == "A8"
