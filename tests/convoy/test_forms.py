"""What a player's screen is told about each order."""

from decklog.domain.systems.convoy.model import Phase
from tests.convoy.sea import CONVOY, Sea, merchant, ship


def labels(sea):
    return list(dict.fromkeys(offer.label for offer in CONVOY.offers(sea.state, "allies")))


def form(sea, kind, name):
    """The fields of the first offer of that kind for that ship, apart from the ship herself."""
    offer = next(
        offer
        for offer in CONVOY.offers(sea.state, "allies")
        if offer.order.kind == kind and name in (offer.order.ship, *offer.choices.get("ship", ()))
    )
    fields = CONVOY.order_form(sea.state, "allies", offer.but(order=offer.order.but(ship=name)))
    return {field.name: field for field in fields if field.name != "ship"}


def test_orders_are_labelled_in_words_with_the_usual_one_first():
    assert labels(Sea()) == ["Put to sea", "Change station"]
    moving = Sea.action(phase=Phase.MOVEMENT)
    assert labels(moving) == ["Finish moving", "Steer", "Hand over to the automaton"]


def test_steering_shows_her_present_course_and_speed():
    sea = Sea.action(phase=Phase.MOVEMENT)
    for name in ("Maidan", "convoy"):
        fields = form(sea, "steer", name)
        assert (fields["turn"].now, fields["turn"].words[-90]) == ("on 090°", "90° to port")
        assert fields["knots"].value == "12"


def test_a_ship_with_a_jammed_rudder_is_asked_only_for_her_speed():
    sea = Sea.action(phase=Phase.MOVEMENT)
    sea.hit("Maidan", "10C", "8C")
    assert {name: f.value for name, f in form(sea, "steer", "Maidan").items()} == {"knots": "9"}


def test_an_estimate_is_asked_for_only_under_its_option():
    fleets = [ship("Ours", "frigate")], [ship("Raider", "frigate", 13_000)]
    assert list(form(Sea.action(*fleets), "aim", "Ours")) == ["target"]
    fields = form(Sea.action(*fleets, options={"estimate_range": True}), "aim", "Ours")
    assert (fields["target"].choices, fields["estimate"].unit) == (["Raider"], "yards")


def test_a_damage_report_asks_only_about_what_she_has():
    sea = Sea.action([merchant(), ship("Onslow", "destroyer")], phase=Phase.OWN_TABLE)
    assert list(form(sea, "damage", "Maidan")) == ["hull", "engines"]
    assert list(form(sea, "damage", "Onslow")) == ["hull", "turrets_lost", "tubes", "engines"]
