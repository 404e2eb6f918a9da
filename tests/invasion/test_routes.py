import math
from itertools import pairwise, permutations

import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

import decklog
from decklog.domain.boards.land import MILE, MapPosition
from decklog.domain.boards.marching import Marches
from decklog.domain.systems.invasion.rules.columns import Gait
from decklog.session.moment import answer
from tests.invasion.realm import TOWNS, Realm, land

INLAND = [town for town in TOWNS if town not in ("Home", "Haven")]
gaits = st.builds(Gait, st.sampled_from([1_200, 1_800, 3_000]), st.integers(0, 2), st.booleans())


def ask(realm, question, **keys):
    return answer(realm.game, question, keys).data


def test_the_route_command(run):
    by_road = run(
        "route",
        "hastings",
        "Dover",
        "London",
        "--troops",
        "light-cavalry",
        "--measure",
        "roads",
        "--json",
    ).json
    assert (by_road["via"], by_road["days"], round(by_road["miles"])) == (
        ["Canterbury", "Rochester"],
        3,
        69,
    )
    assert "by Canterbury and Rochester" in run("route", "hastings", "dover", "london").out
    misspelt = run("route", "hastings", "Dover", "Lundon")
    assert (misspelt.status, misspelt.err) == (
        2,
        'There is no town called "Lundon". Did you mean "London"?\n',
    )
    assert "the sea is in the way" in run("route", "hastings", "Rouen", "London").err


def test_the_airline_agrees_with_the_great_circle():
    (lat1, lon1), (lat2, lon2) = (
        map(math.radians, at) for at in ((53.9576, -1.0827), (51.5085, -0.1257))
    )
    arc = math.acos(
        math.sin(lat1) * math.sin(lat2) + math.cos(lat1) * math.cos(lat2) * math.cos(lon1 - lon2)
    )
    found = decklog.ask("hastings", "route", from_="York", to="London", measure="airline").data
    assert (found["miles"], found["via"]) == (pytest.approx(arc * 3958.8, abs=0.1), [])


def test_an_airline_goes_round_an_estuary():
    found = decklog.ask("hastings", "route", from_="Sandwich", to="Colchester", measure="airline")
    assert found.data["via"] == ["London"]


def test_no_open_country_leg_crosses_the_sea(store):
    drawn = store.new("hastings", "h").at().state["scenario"]["map"]
    ground = shapely.MultiPolygon([(outline, lakes) for outline, *lakes in drawn["shore"]])
    legs = [
        (drawn["places"][a][0], drawn["places"][b][0])
        for a, b, _, road in drawn["legs"]
        if not road
    ]
    assert len(legs) > 300
    assert all(ground.covers(shapely.LineString(leg)) for leg in legs)


def test_a_route_may_go_by_way_of_chosen_towns():
    found = ask(Realm(), "route", from_="Beach", to="Capital", via="North")
    assert (found["miles"], found["via"]) == (200, ["Ford", "Cross", "North", "Cross"])


def test_the_fastest_route_depends_on_where_the_slow_day_falls():
    towns = {"A": (0, 0), "B": (3, 4), "C": (6, 0)}
    country = land(towns, ["A B", "B C"], ())
    start = MapPosition(country.places[0].at, 0)

    def length(tired):
        return (
            Marches(country, airline=False)
            .fastest(start, [2], Gait(1_200, tired).across_country)
            .length
        )

    assert (length(0), length(2)) == (10 * MILE, 6 * MILE)


@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(st.integers(0, 60), st.integers(0, 60)), min_size=5, max_size=5, unique=True
    ),
    gaits,
)
def test_no_order_of_towns_beats_the_route_that_is_found(points, gait):
    country = land(dict(zip("ABCDE", points, strict=True)), ["A B", "B C", "D E"], ())
    roads = {frozenset(pair) for pair in ((0, 1), (1, 2), (3, 4))}

    def progress(path):
        so_far = 0
        for a, b in pairwise(path):
            length = country.places[a].at.range_to(country.places[b].at)
            so_far = so_far + length if {a, b} in roads else gait.across_country(so_far, length)
        return so_far

    best = min(progress((0, *by, 4)) for n in range(4) for by in permutations((1, 2, 3), n))
    found = Marches(country, airline=False).fastest(
        MapPosition(country.places[0].at, 0), [4], gait.across_country
    )
    assert found.progress == pytest.approx(best, abs=2)


@settings(max_examples=40)
@given(
    st.sampled_from(INLAND),
    st.sampled_from(INLAND),
    st.sampled_from(["heavy infantry", "light cavalry"]),
    st.integers(0, 4),
)
def test_a_march_takes_the_days_that_were_promised(first, second, kind, days):
    realm = Realm(f"10 {kind}", {}, house={"meetings": 9}, capital="Far").between()
    realm.order("march", column="Army", to=first).after(days)
    promised = realm.order("march", column="Army", to=second).last.facts[-1].days
    assert len(realm.meet(99).state.now.proof) == promised
    assert realm.state.where(realm["Army"]) == f"at {second}"
    assert all(row.used <= row.allowance for row in realm.state.now.proof)


def test_reach_lists_the_towns_that_routes_get_to_in_time():
    realm = Realm()
    days = {town: ask(realm, "route", from_="Beach", to=town)["days"] for town in INLAND[1:]}
    reached = ask(realm, "reach", from_="Beach", days=7)
    assert reached["miles"] == 72
    assert (
        {town["name"]: town["days"] for town in reached["towns"]}
        == {town: n for town, n in days.items() if n <= 7}
        == {"Ford": 3, "Cross": 6, "Moor": 7}
    )


def test_where_and_when_two_columns_would_meet_is_where_and_when_they_do():
    realm = Realm().between()
    foreseen = ask(
        realm,
        "meeting",
        invader="Army",
        defender="North",
        invader_to="Capital",
        defender_to="Beach",
    )
    realm.order("march", column="Army", to="Capital")
    realm.order("march", side="defender", column="North", to="Beach").meet(20)
    assert foreseen == {
        "meet": True,
        "days": realm.state.now.proof[-1].day,
        "invader": realm.state.where(realm["Army"]),
        "defender": realm.state.where(realm["North"]),
    }


def test_a_system_without_a_map_says_so(run):
    assert (
        run("route", "hx84", "Halifax", "Liverpool").err
        == "The convoy rules have no map to ask about.\n"
    )
