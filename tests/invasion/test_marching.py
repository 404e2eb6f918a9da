import pytest

from decklog import Refused
from tests.invasion.realm import Realm


def marching(army="80 heavy infantry", to="Far", keys=None, **order):
    return Realm(army, **(keys or {})).between().order("march", column="Army", to=to, **order)


def miles_a_day(realm):
    return [(row.road + row.across) / 100 for row in realm.state.now.proof if row.name == "Army"]


@pytest.mark.parametrize(
    ("kind", "miles"),
    [
        ("heavy infantry", 12),
        ("light infantry", 18),
        ("missile infantry", 18),
        ("heavy cavalry", 24),
        ("light cavalry", 30),
    ],
)
def test_miles_a_day_with_every_third_day_at_half_speed(kind, miles):
    assert miles_a_day(marching(f"10 {kind}").meet(6)) == [miles, miles, miles / 2] * 2


@pytest.mark.parametrize(("kind", "miles"), [("heavy infantry", 72), ("light cavalry", 180)])
def test_in_seven_days_heavy_infantry_cover_72_miles_and_light_cavalry_180(kind, miles):
    assert marching(f"10 {kind}").meet(7).east("Army") == miles


def test_the_count_carries_across_meetings():
    assert miles_a_day(marching().after(2).meet(2)) == [6, 12]


def test_a_days_halt_resets_the_count():
    realm = marching().after(2).order("halt", column="Army").after(1)
    assert miles_a_day(realm.order("march", column="Army", to="Far").meet(3)) == [12, 12, 6]


def test_a_column_may_rest_before_it_sets_out():
    realm = marching().after(2).order("march", column="Army", to="Far", wait=2).meet(4)
    assert [(row.day, row.road) for row in realm.state.now.proof] == [(5, 1_200), (6, 1_200)]


def test_a_column_moves_at_its_slowest_type_and_may_split():
    realm = marching("80 heavy infantry, 20 light cavalry")
    realm.order("split", column="Army", troops="20 light cavalry", name="Horse")
    realm.order("march", column="Horse", to="Far").meet(1)
    assert (realm.east("Army"), realm.east("Horse")) == (12, 30)
    assert miles_a_day(marching("1 heavy infantry, 99 light cavalry").meet(1)) == [12]


@pytest.mark.parametrize(
    ("parent", "names"),
    [
        ("Army 2", {"Army 2", "Army 3", "Army 4"}),
        ("Levy of 1066", {"Levy of 1066", "Levy of 1066 2", "Levy of 1066 3"}),
    ],
)
def test_the_parts_of_a_part_are_numbered_in_one_series(parent, names):
    realm = marching("80 heavy infantry")
    realm.order("split", column="Army", troops="40 heavy infantry", name=parent)
    for _ in range(2):
        realm.order("split", column=parent, troops="10 heavy infantry")
    assert {f.name for f in realm.state.of("invader") if not f.garrison} == {"Army", *names}


def test_on_merging_a_column_keeps_the_more_tired_count():
    realm = Realm("20 light infantry, 20 light cavalry").between()
    realm.order("split", column="Army", troops="20 light cavalry", name="Horse")
    for name in ("Army", "Horse"):
        realm.order("march", column=name, to="Ford")
    realm.after(1)
    with pytest.raises(Refused, match="Army and Horse are 12 miles apart"):
        realm.order("merge", column="Army", into="Horse")
    assert (realm.after(1)["Army"].tired, realm["Horse"].tired) == (2, 0)
    realm.order("merge", column="Army", into="Horse")
    assert (realm["Horse"].tired, sum(realm["Horse"].troops.values())) == (2, 40)


def test_a_forced_march_goes_at_full_speed_on_the_slow_day_and_loses_d6_per_cent_of_each_type():
    realm = marching("200 heavy infantry, 50 light cavalry", forced=True).meet(3, "4")
    assert (miles_a_day(realm), realm.last.rules) == ([12, 12, 12], ["invasion.forced-march"])
    assert realm.state.now.lost == {"invader": {"heavy-infantry": 8, "light-cavalry": 2}}


def test_a_forced_march_that_gains_nothing_costs_nothing():
    assert marching(to="Ford", forced=True).meet(5).last.rules == []


def test_by_roads_open_country_is_at_half_speed_and_a_slow_day_there_is_still_half():
    assert miles_a_day(marching(to="Moor", keys={}).meet(4)) == [6, 6, 6, 6]


def test_by_the_straight_line_all_ground_is_alike():
    realm = marching(to="Moor", keys={"measure": "airline"}).meet(9)
    assert miles_a_day(realm) == [12, 12, 6, 8.42]


def test_no_one_marches_over_the_sea():
    with pytest.raises(Refused, match="the sea is in the way"):
        marching(to="Home")


def test_marching_too_far_is_refused_with_the_figures():
    with pytest.raises(
        Refused, match=r"120 miles, and takes Army 12 days\. In 7 it can cover 72 miles"
    ):
        marching(to="Capital", days=7)
    assert marching(to="Capital", days=12)["Army"].route


def test_a_column_between_towns_may_turn_back_along_its_road():
    realm = marching().after(1).order("march", column="Army", to="Beach").meet(5)
    assert (miles_a_day(realm), realm.state.where(realm["Army"])) == ([12], "at Beach")


def test_the_defender_calls_up_any_garrison_and_it_is_marked_absent():
    realm = Realm(defenders={"North": "10 light infantry", "Far": "10 light cavalry"}).ashore()
    realm.order("ready").order("march", column="Far", to="Capital").order("ready")
    now = {town: row["Now"] for town, row in realm.sheet("Garrisons", 1).items()}
    assert (now["Far"], now["North"], realm.state.now.day) == ("absent", "present", 7)


def test_the_route_and_the_miles_are_in_the_facts():
    realm = marching(to="Cross")
    assert [step.length for step in realm.last.facts[-1].column.route] == [3_000, 3_000]
    days = [fact for fact in realm.meet(2).last.facts if fact.kind == "invasion.day-marched"]
    assert [day.moves[0].proof.road for day in days] == [1_200, 1_200]
