"""Setting out ships on the map, and what a click on it means."""

import pytest

from decklog import BadInput
from decklog.domain.boards.hex_grid import Hex
from decklog.domain.kit.hex_chart import HexChart
from decklog.session.scenarios import ScenarioDraft
from tests.ca.action import CA, Action
from tests.scripts import Played


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"at": ""}, "this is needed"),
        ({"at": "1010"}, "1010 already has a ship in it"),
        ({"at": "2020"}, "2020 is land"),
        ({"name": "helena"}, "there is already a ship called"),
        ({"side": "usn"}, "ijn has no ship"),
    ],
)
def test_each_side_needs_a_ship_and_each_ship_a_name_and_a_sea_hex_of_her_own(changes, message):
    ships = [
        {"name": "Helena", "side": "usn", "class": "CL", "at": "1010"},
        {"name": "Nagara", "side": "ijn", "class": "CL", "at": "1410"} | changes,
    ]
    with pytest.raises(BadInput, match=message):
        Played(CA, {"ships": ships, "sea": {"land": ["2020"]}})


def test_a_click_places_a_ship_before_play_and_moves_her_in_it():
    state = Action("usn CA 1020 N", "ijn DD 4830 N").phase("usn", "movement").state
    click = HexChart(state.scenario.sea).centre(Hex(10, 14))
    placed = ScenarioDraft(CA, state.scenario).placed("USN CA", click).scenario
    assert [ship.at for ship in placed.ships] == ["1014", "4830"]
    assert CA.check(state, "usn", CA.map_input.pointed(state, "usn", "USN CA", click)).to == "1014"
