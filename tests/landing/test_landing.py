"""The water is the table's southern half, the wind is from the west, and the fort is at 48, 60."""

import pytest

from decklog import BadInput, Refused
from decklog.domain.battles import Engagement, Setting, UnitCondition, UnitRecord
from decklog.domain.systems.landing import Landing
from tests.scripts import Played

LANDING = Landing()


def unit(name, x, y, men=30, cannon=0):
    side = "red" if name.startswith("R") else "blue"
    return {"name": name, "side": side, "at": [x, y], "men": men, "cannon": cannon}


class Shore(Played):
    def __init__(self, *units, **keys):
        water = [[0, 0], [96, 0], [96, 36], [0, 36]]
        usual = {
            "sides": ["blue", "red"],
            "water": water,
            "objective": {"name": "Fort", "at": [48, 60]},
        }
        super().__init__(LANDING, usual | {"units": [*units, unit("Reserve", 95, 71, 1)]} | keys)

    def __getitem__(self, name):
        return self.state[name]


def test_the_table_is_six_feet_by_eight_and_a_ship_has_thirty_men():
    shore = Shore({"name": "Brig", "side": "blue", "at": [20, 20]})
    assert (shore.state.area, shore["Brig"].men, shore["Brig"].ship) == ((9_600, 7_200), 30, True)


@pytest.mark.parametrize(
    ("y", "furthest", "too_far", "why"),
    [
        (20, "32,20", "32.1,20", "Brig moves 12."),
        (20, "14,20", "13.9,20", "Brig moves 6 against the wind"),
        (50, "20,56", "20,56.1", "Brig moves 6."),
        (30, "20,35.9", "20,36.1", "would run aground"),
        (40, "20,36.1", "20,35", "have to cross the water"),
        (5, "20,0.1", "20,-1", "off the table"),
    ],
)
def test_ships_move_12_or_6_against_the_wind_and_troops_6(y, furthest, too_far, why):
    shore = Shore(unit("Brig", 20, y))
    with pytest.raises(Refused, match=why):
        shore.order("move", unit="Brig", to=too_far)
    shore.order("move", unit="Brig", to=furthest)
    with pytest.raises(Refused, match="has moved in this turn"):
        shore.order("move", unit="Brig", to=furthest)


def test_a_ship_cannot_jump_a_headland():
    water = [[0, 0], [96, 0], [96, 36], [26, 36], [25, 10], [24, 36], [0, 36]]
    with pytest.raises(Refused, match="run aground"):
        Shore(unit("Brig", 20, 30), water=water).order("move", unit="Brig", to="30,30")


def test_a_move_towards_something_goes_as_far_as_it_can():
    shore = Shore(unit("Brig", 48, 30)).order("move", unit="Brig", to="fort")
    assert 3_400 <= shore["Brig"].at.y < 3_600


@pytest.mark.parametrize(("weapon", "reach"), [("cannon", 24), ("muskets", 12), ("grenades", 3)])
def test_ranges(weapon, reach):
    def fire(gap):
        shore = Shore(unit("Blue", 10, 50, 5, cannon=1), unit("Red", 12 + gap, 50))
        return shore.order("fire", "1", unit="Blue", target="Red", weapon=weapon)

    assert fire(reach).last.rules == [f"landing.{weapon}"]
    with pytest.raises(Refused, match=f"the range is {reach}"):
        fire(reach + 1)


def test_a_cannon_hit_on_five_kills_d3_and_holes_her_and_three_holes_sink_her():
    shore = Shore(unit("Brig", 20, 20, cannon=3), unit("Red", 40, 20))
    red = shore.order("fire", "4 5 6, 3 1", unit="Brig", target="Red")["Red"]
    assert (red.men, red.holes, red.sunk) == (26, 2, False)
    with pytest.raises(Refused, match="no cannon left to use"):
        shore.order("fire", unit="Brig", target="Red", weapon="cannon")
    red = (
        shore.order("done")
        .order("done")
        .order("fire", "1 1 5, 1", unit="Brig", target="Red")["Red"]
    )
    assert (red.men, red.sunk) == (0, True)


def test_muskets_throw_a_die_for_five_men_and_kill_on_five():
    shore = Shore(unit("Blue", 10, 50, 24), unit("Red", 20, 50))
    assert shore.order("fire", "1 4 5 6", unit="Blue", target="Red")["Red"].men == 28


def test_grenades_throw_a_die_for_ten_men_and_kill_two_on_four_in_place_of_muskets():
    shore = Shore(unit("Blue", 10, 50), unit("Red", 14, 50))
    assert (
        shore.order("fire", "3 4 6", unit="Blue", target="Red", weapon="grenades")["Red"].men == 26
    )
    with pytest.raises(Refused, match="no muskets left"):
        shore.order("fire", unit="Blue", target="Red", weapon="muskets")


def test_touching_units_fight_until_one_has_less_than_half_the_others_men_and_yields():
    shore = Shore(unit("Blue", 10, 50, 15), unit("Red", 12, 50, 10))
    shore.order("done", "4 5 6, 4 3, 1 1, 1, 4 1, 1")
    assert [fact.kind for fact in shore.last.facts[:4]] == ["landing.fought"] * 3 + [
        "landing.yielded"
    ]
    assert (shore["Blue"].men, shore.state.men("red")) == (14, 1)


def test_a_boarded_ship_changes_hands():
    shore = Shore(unit("Brig", 20, 20), unit("Red", 24, 20, 14)).order("done")
    assert (shore["Red"].side, shore["Red"].men, shore["Brig"].men) == ("blue", 15, 15)


def test_a_prize_is_not_retaken_in_the_turn_that_she_is_taken():
    shore = Shore(unit("Brig", 20, 20), unit("Red", 24, 20, 14), unit("Raider", 28, 20, 40))
    assert (shore.order("done")["Red"].side, shore["Red"].men) == ("blue", 15)
    assert (shore.order("done")["Red"].side, shore["Red"].men) == ("red", 20)
    assert (shore["Brig"].side, shore["Brig"].men) == ("blue", 15)


def test_a_ship_touching_the_shore_lands_15_men_a_move():
    with pytest.raises(Refused, match="not touching the shore"):
        Shore(unit("Brig", 20, 33)).order("land", unit="Brig")
    shore = Shore(unit("Brig", 20, 34, 40))
    with pytest.raises(Refused, match="from 1 to 15 men in this turn, not 16"):
        shore.order("land", unit="Brig", men=16)
    assert shore.order("land", unit="Brig")["Party 1 from Brig"].men == 15
    with pytest.raises(Refused, match="has landed men in this turn"):
        shore.order("land", unit="Brig")
    shore.order("done").order("done").order("land", unit="Brig")
    assert (shore["Party 1 from Brig"].men, shore["Brig"].men) == (30, 10)


def test_troops_that_touch_may_join_but_gain_no_second_move():
    shore = Shore(unit("A", 10, 50), unit("B", 17, 50)).order("move", unit="A", to="15,50")
    assert shore.order("join", unit="A", into="B")["B"].men == 60
    with pytest.raises(Refused, match="has moved"):
        shore.order("move", unit="B", to="Fort")


@pytest.mark.parametrize(("blue", "outcome"), [(11, "blue"), (10, "draw"), (9, "red")])
def test_the_side_with_more_men_at_the_objective_when_time_is_up_wins(blue, outcome):
    shore = Shore(
        unit("Blue", 42, 60, blue),
        unit("Late", 41, 60),
        unit("Red", 50, 60, 10),
        house={"moves": 1},
    )
    assert LANDING.score(shore.order("done").state).outcome is None
    assert LANDING.score(shore.order("done").state).outcome == outcome


@pytest.mark.parametrize("men", [1, 31, 240, 7_000])
def test_another_campaigns_forces_go_in_and_come_out_whole(men):
    forces = (
        UnitRecord("a", "invader", "horse", men),
        UnitRecord("b", "invader", "foot", 7),
        UnitRecord("c", "defender", "foot", 50),
    )
    setting = Setting("A landing", "Dover", attacker="invader", options={"gunpowder": False})
    scenario = LANDING.prepare(
        LANDING.stage(Engagement("landing", setting, {"defender": "d", "invader": "i"}, forces))
    )
    state = LANDING.blank(scenario)
    assert {(u.side, u.ship) for u in state.units} == {("invader", True), ("defender", False)}
    back = LANDING.aftermath(state).units
    assert [unit.but(condition=UnitCondition()) for unit in back] == list(forces)


def test_the_automaton_lands_and_takes_an_empty_objective():
    shore = Shore(unit("Brig", 10, 10))
    while shore.game.to_move():
        order = shore.decision() if shore.state.side == "blue" else LANDING.orders[-1]()
        shore.order(order.kind, **{key: getattr(order, key) for key in order.__struct_fields__})
    assert shore.state.at_the_objective("blue") == 30


@pytest.mark.parametrize(
    ("keys", "why"),
    [
        (
            {"objective": {"name": "Fort", "at": [5, 5]}},
            "objective.at: it must be on the table, and on dry land",
        ),
        ({"objective": {"name": "Brig", "at": [5, 50]}}, r"units\[1\].name"),
        ({"width": 50}, r"units\[2\].at: this is off the table"),
        ({"sides": ["blue", "green"]}, 'no side called "red"'),
    ],
)
def test_a_broken_scenario_names_its_field(keys, why):
    with pytest.raises(BadInput, match=why):
        Shore(unit("Brig", 20, 20), **keys)


def test_men_who_have_fired_from_the_ship_do_not_fire_again_ashore():
    shore = Shore(unit("Brig", 20, 35, 5), unit("Red", 20, 46)).order(
        "fire", "1", unit="Brig", target="Red"
    )
    with pytest.raises(Refused, match="no weapon left"):
        shore.order("land", unit="Brig").order("fire", unit="Party 1 from Brig", target="Red")


def forms_of(shore, name):
    """The fields that each of a unit's buttons asks for, besides the unit."""
    found = {}
    for offer in LANDING.offers(shore.state, "blue"):
        if name in (getattr(offer.order, "unit", ""), *offer.choices.get("unit", ())):
            own = offer.but(order=offer.order.but(unit=name))
            found[offer.label] = LANDING.order_form(shore.state, "blue", own)[1:]
    return found


def test_each_unit_is_offered_only_what_it_can_do_in_words():
    shore = Shore(
        unit("Brig", 20, 35, 10, cannon=1),
        unit("Guns", 40, 50, cannon=2),
        unit("A", 60, 50),
        unit("B", 62, 50),
        unit("Red", 20, 40),
    )
    brig = forms_of(shore, "Brig")
    assert list(brig) == ["Move", "Fire cannon", "Throw grenades", "Fire muskets", "Land men"]
    [to], [men] = brig["Move"], brig["Land men"]
    assert (to.label, to.choices[0]) == ("Towards", "Fort")
    assert (men.value, men.least, men.most) == (10, 1, 10)
    assert list(forms_of(shore, "Guns")) == ["Fire cannon"]
    assert forms_of(shore, "A")["Join other troops"][0].choices == ["B"]
    assert list(LANDING.offers(shore.state, "blue"))[-1].label == "End the turn"
