"""What a player's screen is told of each order: its label, and the fields that apply now."""

import pytest

from decklog import Refused
from tests.ca.action import CA, Action

ENEMIES = ("usn CA 1410 N", "usn CL 1411 N")


def offers(action):
    return list(CA.offers(action.state, action.game.to_move()[0]))


def form(action, kind, ship=None):
    """Each field of the offer of that kind, by its label."""
    named = (o for o in offers(action) if ship in (None, getattr(o.order, "ship", "")))
    offer = next(o for o in named if o.order.kind == kind)
    fields = CA.order_form(action.state, action.game.to_move()[0], offer)
    return {field.label: field for field in fields}


@pytest.mark.parametrize(
    ("phase", "labels"),
    [
        ("submarine plot", ["Plot the submarine"]),
        ("PT boat", ["Send the PT boat", "Pass"]),
        ("gunnery", ["Declare fire", "Finish declaring fire"]),
        ("torpedo", ["Fire torpedoes", "Finish firing torpedoes"]),
        ("movement", ["Move", "Steer together", "Finish moving"]),
        ("speed", ["Change speed", "Finish the player-turn"]),
    ],
)
def test_each_phase_labels_its_orders(phase, labels):
    action = Action("ijn DD 1010 N", *ENEMIES).phase("ijn", phase)
    assert [offer.label for offer in offers(action)] == labels


def test_an_order_out_of_its_phase_is_refused_with_those_that_are_open():
    action = Action("ijn DD 1010 N", *ENEMIES).phase("ijn", "movement")
    with pytest.raises(Refused, match=r"ordered in the movement phase\. Order move, steer"):
        action.fire("IJN DD", "USN CA")


def test_only_a_ship_that_can_split_her_fire_is_asked_for_a_second_target():
    action = Action("ijn CA-2 1010 N", "ijn DD 1012 N", *ENEMIES).phase("ijn", "gunnery")
    assert form(action, "fire", "IJN CA")["Split her fire with"].choices == ["USN CA", "USN CL"]
    assert list(form(action, "fire", "IJN DD")) == ["Ship", "Target"]
    assert list(form(action.freak("IJN CA", 2), "fire", "IJN CA")) == ["Ship", "Target"]


def test_a_spread_is_asked_for_if_there_is_one_and_the_side_only_when_dead_in_the_water():
    apart = Action("ijn CA-2 1010 N", "usn CA 1409 N", "usn CL 1411 N").phase("ijn", "torpedo")
    assert list(form(apart, "torpedo")) == ["Ship", "Target"]
    fields = form(apart.hurt("IJN CA", p=3), "torpedo")
    assert fields["From the tubes to"].choices == ["port", "starboard"]
    adjacent = Action("ijn CA-2 1010 N", *ENEMIES).phase("ijn", "torpedo")
    assert form(adjacent, "torpedo")["Spread with"].choices == ["USN CL"]


def test_a_move_asks_only_for_what_she_can_change():
    action = Action("ijn DD 1020 N", *ENEMIES).phase("ijn", "movement")
    fields = form(action, "move")
    assert (fields["To hex"].now, fields["End facing"].now) == ("1020", "N")
    assert "1013" in fields["To hex"].choices
    assert form(action.freak("IJN DD", 3), "move")["To hex"].choices == ["1013"]
    assert list(form(action, "move")) == ["Ship", "To hex"]
    assert list(form(action.hurt("IJN DD", p=3), "move")) == ["Ship"]


def test_a_change_of_speed_shows_the_present_one():
    speed = form(Action("ijn DD 1020 N", *ENEMIES).phase("ijn", "speed"), "speed")["New speed"]
    assert (speed.now, speed.choices, speed.unit) == ("7", [6, 5], "hexes")
