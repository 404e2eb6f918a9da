"""What a player's screen is told about each order."""

import pytest

from decklog.domain.errors import BadInput
from decklog.domain.systems.invasion.rules.forms import filled
from tests.invasion.realm import INVASION, Realm


def forms_of(realm, side, column=None):
    """Each button's label and its fields by name, for one column or else for the whole side."""
    found = {}
    for offer in INVASION.offers(realm.state, side):
        columns = offer.choices.get("column", [getattr(offer.order, "column", None)])
        if column in columns:
            own = offer.but(order=offer.order.but(column=column)) if column else offer
            found[offer.label] = {f.name: f for f in INVASION.order_form(realm.state, side, own)}
    return found


def test_a_garrison_at_home_can_only_embark():
    realm = Realm()
    forms = forms_of(realm, "invader")
    assert list(forms) == ["Embark", "Concede"]
    assert forms["Embark"]["garrison"].choices == ["Haven", "Home"]
    assert forms["Embark"]["troops light-infantry"].value == 20
    assert forms_of(realm.ashore(), "invader", "Haven") == {}


def test_a_march_shows_where_the_column_is_bound_and_only_towns_that_it_can_reach():
    realm = Realm().ashore().order("march", column="Army", to="Cross", wait=2)
    march = forms_of(realm, "invader", "Army")["March"]
    assert (march["to"].now, march["wait"].unit) == ("Cross", "days")
    assert "Capital" in march["to"].choices
    assert "Home" not in [*march["to"].choices, *march["via 0"].choices]
    assert list(forms_of(realm, "invader")) == ["Finish giving routes", "Concede"]


def test_every_column_may_split_unless_it_is_one_man_and_may_join_only_those_beside_it():
    realm = Realm().ashore()
    assert list(forms_of(realm, "invader", "Army")) == ["March", "Halt", "Split off a column"]
    realm.order("split", column="Army", troops="1 light cavalry", name="Scout")
    scout = forms_of(realm, "invader", "Scout")
    assert list(scout) == ["March", "Halt", "Join another force"]
    assert scout["Join another force"]["into"].choices == ["Army"]


def test_the_way_to_fight_is_asked_for_only_on_a_beach():
    opposed = Realm(defenders={"Beach": "10 light infantry"}).ashore()
    assert forms_of(opposed, "invader")["Fight it out here"]["by"].choices == ["dice", "landing"]
    inland = Realm().ashore().order("march", column="Army", to="North")
    assert forms_of(inland.order("ready").order("ready"), "invader")["Fight it out here"] == {}


def test_a_proposed_meeting_is_shown_to_the_other_side():
    realm = Realm().between().order("meet", side="invader", date="2026-02-01", cap=9)
    meet = forms_of(realm, "defender")["Meet again"]
    assert (meet["date"].control, meet["cap"].value, meet["cap"].unit) == ("date", 9, "days")


def test_a_box_of_troops_that_is_cleared_is_refused_by_name():
    assert forms_of(Realm(), "invader")["Embark"]["troops light-infantry"].required
    with pytest.raises(BadInput, match="Fill in the light infantry"):
        filled({"light-infantry": 20}, {"troops light-infantry": ""})
