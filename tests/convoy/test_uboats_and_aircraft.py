import pytest

from decklog.domain.systems.convoy.rules.raids import attack_with_aircraft, attack_with_boats
from tests.convoy.sea import Sea, merchant, ship

DEEP = "2C"


def stalked(*escorts):
    return Sea.action([merchant(), *escorts], [ship("U-99", "u-boat")])


def attack(sea, script):
    sea.rule(attack_with_boats, script)
    return sea


def test_the_torpedo_goes_straight_to_the_card_with_no_ranging_die():
    sea = attack(stalked(), "8C")
    assert sea["Maidan"].damage.hull == 1
    assert sea.last.rules == ["convoy.uboat-torpedo"]


def test_a_low_card_runs_deep_even_under_a_merchantman():
    assert attack(stalked(), "7C")["Maidan"].damage.hull == 0


def test_the_target_is_picked_evenly_among_ships_afloat():
    sea = stalked(merchant("Wreck"), merchant("Puck"), ship("Cruiser", "light-cruiser"))
    sea.hit("Wreck", "AC, 2H, 3H")
    for face, name in ((1, "Maidan"), (2, "Puck")):
        assert attack(sea, f"{face}, 8C")[name].damage.hull == 1
    with pytest.raises(ValueError, match="is 1d3"):
        attack(sea, "4")


def test_the_boat_fires_from_within_4000_yards():
    sea = attack(stalked(), DEEP)
    assert 0 < sea["U-99"].range_to(sea["Maidan"]) <= 4_000


@pytest.mark.parametrize(
    ("hunter", "hunts"),
    [
        (ship("Hunter", "corvette", 14_000), True),
        (ship("Hunter", "corvette", 14_001), False),
        (ship("Hunter", "destroyer", depth_charges=False), True),
        (ship("Hunter", "light-cruiser"), False),
    ],
)
def test_a_ship_hunts_with_torpedoes_or_depth_charges_within_4000_yards_of_the_target(
    hunter, hunts
):
    sea = attack(stalked(hunter), f"1, {DEEP}" + ", 1 1" * hunts)
    assert ("convoy.hunt" in sea.last.rules) == hunts


@pytest.mark.parametrize(
    ("hunt", "driven_off"),
    [("3 3", False), ("3 4, 6S", False), ("3 4, 7S", True), ("6 6, AS", True)],
)
def test_seven_or_more_detects_her_and_then_seven_to_ace_drives_her_off(hunt, driven_off):
    sea = attack(stalked(ship("Hunter", "corvette")), f"1, {DEEP}, {hunt}")
    assert sea["U-99"].withdrawn == driven_off
    assert sea.state.tally.allies_points == 0


def test_the_boat_fires_first_so_a_hunter_that_she_sinks_does_not_hunt():
    assert not attack(stalked(ship("Hunter", "corvette")), "2, AC, 2H, 3H")["U-99"].withdrawn


def test_each_hunter_tries_once_until_one_succeeds():
    hunters = [ship(name, "corvette") for name in "ABC"]
    assert not attack(stalked(*hunters), f"1, {DEEP}, 1 1, 1 1, 6 6, 2C")["U-99"].withdrawn
    assert attack(stalked(*hunters), f"1, {DEEP}, 1 1, 6 6, KC").last.facts[-1].by == "B"


def test_a_boat_leaves_after_three_attacks():
    sea = stalked()
    assert [attack(sea, DEEP)["U-99"].withdrawn for _ in range(3)] == [False, False, True]


def bombed(script, *convoy, planes=1, **keys):
    enemy = [ship(f"Condor {n + 1}", "aircraft") for n in range(planes)]
    sea = Sea.action(convoy, enemy, **keys)
    sea.rule(attack_with_aircraft, script)
    return sea


@pytest.mark.parametrize(("script", "hull"), [("2", 0), ("3, 2C", 1), ("4, 9C", 1), ("5", 0)])
def test_a_pass_throws_the_ranging_die_and_a_hit_goes_to_the_damage_table(script, hull):
    assert bombed(script)["Maidan"].damage.hull == hull


def test_aa_guns_drive_an_aircraft_off_on_seven_or_more_for_a_point():
    sea = bombed("3 4", merchant(aa=True))
    assert (sea.last.rules, sea.state.tally.allies_points) == (["convoy.aircraft"], 1)
    sea = bombed("3 3, 3, 8C", merchant(aa=True))
    assert (sea["Maidan"].damage.hull, sea.state.tally.allies_points) == (1, 0)


def test_only_her_own_aa_guns_protect_her():
    sea = bombed("1, 3, 8C", merchant(), ship("Flak", "light-cruiser", 10_200))
    assert sea["Maidan"].damage.hull == 1


def test_aa_guns_are_silent_while_she_has_no_guns():
    sea = bombed("1 1, 3, QC, 2H, 3, 8C", merchant(aa=True), planes=2)
    assert sea["Maidan"].damage.hull == 1


def test_each_aircraft_makes_one_pass_unless_the_scenario_gives_more():
    assert bombed("1, 1", planes=2).state.in_play("axis") == []
    assert len(bombed("1, 1", planes=2, house={"aircraft_passes": 2}).state.in_play("axis")) == 2
