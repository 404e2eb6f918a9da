import pytest

from decklog import BadInput, NotFound, Refused
from tests.invasion.realm import ALL_ARRIVE, Realm


def fleet_for(army, **keys):
    return Realm(army, **keys).order("embark", garrison="Home").last.facts[-1].fleet


def test_the_invader_declares_a_cause_and_every_garrison_is_disclosed():
    realm = Realm(defenders={"Capital": "30 heavy infantry"})
    assert realm.state.now.cause == "A claim"
    assert list(realm.sheet("Garrisons", 1)["Capital"].values()) == [
        *("defender", "Capital", "30 heavy infantry", "present", "capital, citadel")
    ]


@pytest.mark.parametrize(
    ("army", "ships"),
    [
        ("80 heavy infantry, 20 heavy cavalry", 6),
        ("20 missile infantry", 1),
        ("10 light cavalry", 1),
        ("5 heavy cavalry and 10 light infantry", 1),
        ("21 light infantry", 2),
    ],
)
def test_a_ship_carries_20_infantry_or_10_cavalry_and_the_fleet_has_no_spare_hulls(army, ships):
    assert fleet_for(army) == ships


def test_the_loads_of_several_garrisons_are_pooled_and_they_are_marked_absent():
    realm = Realm("10 heavy infantry").order("embark", garrison="Home")
    assert (
        realm.order("embark", garrison="Haven", troops="light infantry: 10").last.facts[-1].fleet
        == 1
    )
    now = {town: row["Now"] for town, row in realm.sheet("Garrisons", 1).items()}
    assert (now["Home"], now["Haven"]) == ("absent", "10 light infantry")
    with pytest.raises(Refused, match="The garrison of Home is absent"):
        realm.order("embark", garrison="Home")


def test_a_scenario_may_add_a_troop_type_with_its_own_load_and_speed():
    types = {"War elephants": {"miles": 10, "load": 10}}
    assert fleet_for("5 war elephants", troop_types=types) == 3
    realm = Realm("5 war elephants", troop_types=types).between()
    assert realm.order("march", column="Army", to="Far").meet(2).east("Army") == 20


def test_five_and_then_1_5_3_5_3_is_17_ships():
    realm = Realm("400 heavy infantry").order("embark", garrison="Home")
    assert realm.order("sail", "5, 1 5 3 5 3", beach="Beach").state.now.ships_arrived == 17
    assert realm.last.rules == ["invasion.arrival"] * 2


def test_no_more_ships_arrive_than_sailed():
    realm = Realm().order("embark", garrison="Home").order("sail", ALL_ARRIVE, beach="Beach")
    assert realm.state.now.ships_arrived == 6


def test_the_beach_is_on_record_before_any_die_is_thrown(store):
    campaign = store.new("hastings", "h", dice="table")
    campaign.order("declare", cause="A claim")
    campaign.order("embark", garrison="Rouen")
    assert campaign.order("sail", beach="Pevensey").waiting.kind == "dice"
    assert campaign.at().state["now"]["beach"] == "Pevensey"
    with pytest.raises(Refused, match="still waiting"):
        campaign.order("sail", beach="Dover")


def test_the_odds_are_exact_for_a_fleet_too_large_ever_to_arrive(run):
    odds = run("odds", "invasion.arrival", "ships=40", "--json").json
    assert (len(odds), odds["36"]) == (36, f"1/{6**7}")


@pytest.fixture
def offshore():
    """Three of six ships have arrived."""
    return Realm().order("embark", garrison="Home").order("sail", "1, 3", beach="Beach")


def test_he_chooses_who_lands_and_the_rest_stay_at_sea(offshore):
    offshore.order("land", troops="20 light cavalry, 20 heavy infantry", name="Vanguard")
    assert offshore["Vanguard"].troops == {"heavy-infantry": 20, "light-cavalry": 20}
    assert offshore.state.now.at_sea == {"heavy-infantry": 60}
    with pytest.raises(Refused, match="cannot be ordered while the invader discloses his route"):
        offshore.order("sail", beach="Beach")


def test_by_default_the_ships_are_filled_with_a_share_of_each_type(offshore):
    assert offshore.order("land")["Army"].troops == {"heavy-infantry": 40, "light-cavalry": 10}


@pytest.mark.parametrize(
    ("troops", "why"),
    [
        ("21 light cavalry", "That is 21 light cavalry, but only 20 are at sea"),
        ("1 heavy cavalry", "That is 1 heavy cavalry, but only 0 are at sea"),
        (
            "61 heavy infantry",
            "the room of 61 infantry, or 4 ships. Only 3 arrived, with room for 60",
        ),
    ],
)
def test_landing_more_than_sailed_or_than_the_ships_hold_is_refused_with_the_figures(
    offshore, troops, why
):
    with pytest.raises(Refused, match=why):
        offshore.order("land", troops=troops)


@pytest.mark.parametrize(
    "troops",
    [
        "lots",
        "-5 heavy infantry",
        "heavy infantry -5",
        "5 pikemen",
        "2.5 light cavalry",
        "5 light cavalry,",
    ],
)
def test_troops_that_make_no_sense_are_bad_input(offshore, troops):
    with pytest.raises(BadInput):
        offshore.order("land", troops=troops)


def test_a_misspelt_town_gets_a_suggestion_and_an_inland_one_the_nearest_beach():
    realm = Realm().order("embark", garrison="Home")
    with pytest.raises(NotFound, match='Did you mean "Beach"'):
        realm.order("sail", beach="Beech")
    with pytest.raises(Refused, match="The nearest beach is Ford"):
        realm.order("sail", beach="Cross")


def marched(realm):
    return realm.order("land").order("ready").order("ready")


@pytest.mark.parametrize("face", range(1, 7))
def test_reinforcements_arrive_on_4_to_6(offshore, face):
    marched(offshore).order("reinforce", str(face))
    assert offshore.state.now.stage == ("beach" if face >= 4 else "between")


def test_stage_three_is_repeated_at_any_beach_with_one_throw_a_meeting(offshore):
    marched(offshore).order("reinforce", "4").order("sail", "1, 1", beach="Ford").order("land")
    assert offshore.state.where(offshore["Army 2"]) == "at Ford"
    assert offshore.state.now.stage == "between"
    assert offshore.meet(1).order("reinforce", "6").state.now.stage == "beach"


def test_reinforcements_need_troops_at_sea_which_may_be_further_garrisons():
    realm = Realm().ashore().order("ready").order("ready")
    with pytest.raises(Refused, match="no troops at sea"):
        realm.order("reinforce")
    assert (
        realm.order("embark", garrison="Haven").order("reinforce", "5").state.now.stage == "beach"
    )
