from itertools import combinations
from random import Random

import pytest

from decklog import Refused
from decklog.analysis.preview import glance_at
from decklog.domain.boards.open_table import Point
from decklog.domain.systems.landing.rules.fighting import Fire
from decklog.domain.systems.landing.rules.movement import PutAshore
from decklog.session.scenarios import ScenarioDraft
from decklog.session.undo import undoable
from tests.mouse import choices, give, play_at_random, press, turn_of

BADGER = {"side": "british", "name": "Badger", "at": [66, 30], "cannon": 1}
PICKET = {"side": "french", "name": "Picket", "at": [78, 30], "men": 1}


@pytest.fixture
def lake(store):
    def begin(*units):
        return store.new("schwein-lake", "lake", settings={"units": units}, side="british")

    return begin


@pytest.mark.parametrize(("at", "is_afloat"), [([66, 30], True), ([77, 30], False)])
def test_the_shaded_reach_stops_at_the_shore(lake, at, is_afloat):
    turn = turn_of(lake(BADGER | {"at": at, "cannon": 0}, PICKET))
    [edge] = turn.unit_prompt("Badger").marks[0].rings
    water = turn.view.game.state.water
    assert {water.holds(point) for point in edge} == {is_afloat}
    assert min(point.range_to(water.nearest_edges(point)[0]) for point in edge) <= 10


def test_a_click_on_dry_land_sails_her_close_in_and_another_lands_her_men(lake):
    british, shore = lake(BADGER, PICKET), Point(7_700, 2_800)
    give(british, turn_of(british).pointed("Badger", shore))
    assert undoable(british._session) == "move Badger"
    assert turn_of(british).ready == ["Badger"]
    assert turn_of(british).pointed("Badger", shore) == PutAshore("Badger")


def test_boarding_is_offered_within_reach_and_leaves_the_ships_touching(lake):
    near, far = (PICKET | {"name": n, "at": [x, 30]} for n, x in (("Near", 72), ("Far", 40)))
    british = lake(BADGER, near, far)
    assert "Board Far" not in choices(british, "Badger")
    press(british, "Board Near", "Badger")
    state = turn_of(british).view.game.state
    assert state["Badger"].range_to(state["Near"]) == 0


def test_the_chance_of_harm_counts_a_target_that_is_wiped_out(lake):
    view = turn_of(lake(BADGER, PICKET)).view
    assert glance_at(view, "british", Fire("Badger", "Picket"), "Picket") == "33.3% to harm"


def test_ships_that_all_advance_stay_far_enough_apart_to_be_clicked(store):
    british = store.new("schwein-lake", "lake", side="british")
    for _ in range(3):
        press(british, "All advance")
        british.order("done")
        store.open("lake", "french").order("done")
    ships = turn_of(british).view.game.state.in_play("british")
    assert min(ship.at.x for ship in ships) > 4_000
    assert min(a.at.range_to(b.at) for a, b in combinations(ships, 2)) >= 500


def test_a_ship_is_set_out_afloat():
    draft = ScenarioDraft.of("schwein-lake")
    assert draft.placed("Heron", Point(5_800, 800)).game.state["Heron"].ship
    with pytest.raises(Refused, match="Heron must start on the table, afloat"):
        draft.placed("Heron", Point(9_000, 6_800))


def test_the_referee_accepts_all_that_is_offered(store):
    units = [BADGER, PICKET | {"men": 20}, PICKET | {"name": "Mouette", "at": [60, 40], "men": 30}]
    umpire = store.new("schwein-lake", "lake", settings={"units": units}, seed=1, side="umpire")
    assert play_at_random(umpire, Random(1), 70) >= {"move", "fire", "land", "done"}
