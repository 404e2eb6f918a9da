import pytest

from decklog import NotFound, Refused
from decklog.domain.systems.convoy.model import Phase
from tests.convoy.sea import Sea, merchant, ship


def moving(*convoy, **keys):
    return Sea.action(convoy, phase=Phase.MOVEMENT, **keys)


@pytest.mark.parametrize(("knots", "yards"), [(3, 500), (9, 1_500), (10, 1_667), ("7.5", 1_250)])
def test_a_ship_moves_an_inch_of_500_yards_for_every_3_knots_and_keeps_fractions(knots, yards):
    assert moving(merchant(knots=knots)).order("move")["Maidan"].at == (10_000 + yards, 10_000)


def test_a_ship_turns_up_to_90_degrees():
    assert moving().order("steer", ship="Maidan", turn=-90)["Maidan"].at == (10_000, 12_000)
    assert moving().order("steer", ship="Maidan", course=180)["Maidan"].at == (10_000, 8_000)
    for helm in ({"turn": 91}, {"course": 270}):
        with pytest.raises(Refused, match="turns up to 90°"):
            moving().order("steer", ship="Maidan", **helm)


def test_a_ship_may_go_slower_but_not_faster():
    assert moving().order("steer", ship="Maidan", knots=3)["Maidan"].at == (10_500, 10_000)
    with pytest.raises(Refused, match="Maidan can make only 12 knots"):
        moving().order("steer", ship="Maidan", knots="12.5")


def test_a_ship_moves_once_a_move():
    sea = moving().order("steer", ship="Maidan")
    with pytest.raises(Refused, match="already moved"):
        sea.order("steer", ship="Maidan")
    assert sea.order("move")["Maidan"].at == (12_000, 10_000)


def test_the_convoy_turns_together_at_its_slowest_ships_speed_and_the_damaged_lag():
    sea = moving(merchant(), merchant("Puck", 5_000, knots=9), merchant("Cetus", 2_000, knots=9))
    sea.hit("Cetus", "8C", "8C")
    sea.order("steer", ship="convoy", turn=90)
    assert [sea[name].at.y for name in ("Maidan", "Puck", "Cetus")] == [8_500, 8_500, 9_250]


def test_only_your_own_ships_take_your_orders():
    with pytest.raises(Refused, match="Raider is on the Axis side"):
        moving().order("steer", ship="Raider")
    with pytest.raises(NotFound, match=r'no ship called "Maiden"\. Did you mean "Maidan"'):
        moving().order("steer", ship="Maiden")


@pytest.mark.parametrize(
    ("kind", "reach"),
    [
        ("heavy-cruiser", 10_000),
        ("light-cruiser", 8_000),
        ("destroyer", 6_000),
        ("frigate", 4_000),
        ("carrier", 6_000),
        ("corvette", 4_000),
        ("sloop", 4_000),
        ("armed-merchant-cruiser", 8_000),
    ],
)
def test_gun_ranges_are_inclusive(kind, reach):
    def aim_at(yards):
        sea = Sea.action([ship("Ours", kind)], [ship("Raider", "frigate", 10_000 + yards)])
        return sea.order("aim", ship="Ours", target="Raider")

    assert aim_at(reach).state.fight.aims[0].yards == reach
    with pytest.raises(Refused, match=f"reach {reach:,}"):
        aim_at(reach + 1)


@pytest.mark.parametrize("kind", ["battleship", "battlecruiser"])
def test_capital_ships_reach_the_whole_table(kind):
    sea = Sea.action([ship("Ours", kind, 0, 0)], [ship("Raider", "frigate", 36_000, 24_000)])
    assert sea.order("aim", ship="Ours", target="Raider").state.fight.aims[0].yards == 43_267


def test_a_scenario_may_give_a_ship_another_class():
    sea = Sea.action([ship("Ours", "sloop", rated_as="destroyer")])
    assert sea.state.gun_range(sea["Ours"]) == 6_000


def duel(**keys):
    ours, theirs = ship("Ours", "frigate", turrets=2), ship("Raider", "frigate", 13_000, turrets=1)
    return Sea.action([ours], [theirs], **keys)


def test_both_sides_move_and_then_both_fire():
    sea, turns = duel(phase=Phase.MOVEMENT, side="axis"), []
    sea.order("steer", ship="Raider", knots=0)
    for kind, script in (("move", ""), ("move", ""), ("fire", ""), ("fire", "1, 1 1")):
        turns.append((sea.state.fight.move, sea.state.fight.phase, sea.state.fight.side))
        sea.order(kind, script)
    assert turns == [
        (1, "movement", "axis"),
        (1, "movement", "allies"),
        (1, "fire", "axis"),
        (1, "fire", "allies"),
    ]
    assert sea.state.fight.move == 2


def test_fire_is_simultaneous_so_a_ship_that_blows_up_still_fires_every_turret():
    sea = duel(side="axis").order("fire").order("fire", "3, AC, 2H, 3D, 3 1, 8C")
    assert not sea["Ours"].afloat
    assert sea["Raider"].damage.hull == 1


@pytest.mark.parametrize(("face", "hits"), [(1, 0), (2, 0), (3, 1), (4, 1), (5, 0), (6, 0)])
def test_the_ranging_die_hits_on_3_and_4(face, hits):
    sea = duel().order("fire", f"{face} 1" + ", 8C" * hits)
    assert sea["Raider"].damage.hull == hits
    assert sea.last.rules[0] == "convoy.ranging"


def test_there_is_one_die_for_each_working_turret():
    assert duel().order("fire", "3 4, 8C, 8C")["Raider"].damage.hull == 2
    sea = duel()
    sea.hit("Ours", "2C")
    assert sea.order("fire", "3, 8C")["Raider"].damage.hull == 1


def test_option_one_die_a_ship():
    assert duel(options={"one_die_a_ship": True}).order("fire", "3, 8C")["Raider"].damage.hull == 1


@pytest.mark.parametrize(("estimate", "hits"), [(2_749, 0), (2_750, 2), (3_250, 2), (3_251, 0)])
def test_option_an_estimate_hits_within_half_an_inch(estimate, hits):
    sea = duel(options={"estimate_range": True})
    assert sea.sheet("On the table")["Ours"]["Yards"] == ""
    sea.order("aim", ship="Ours", target="Raider", estimate=estimate)
    assert sea.order("fire", "8C," * hits)["Raider"].damage.hull == hits


def test_no_refusal_gives_away_a_range_that_is_to_be_estimated():
    sea = Sea.action([ship("Ours", "destroyer")], options={"estimate_range": True})
    with pytest.raises(Refused, match="Raider is too far from Ours"):
        sea.order("aim", ship="Ours", target="Raider", torpedoes=True)


def test_an_estimate_needs_its_option():
    with pytest.raises(Refused, match="dice find the range, so leave out the estimate"):
        duel().order("aim", ship="Ours", target="Raider", estimate=3_000)


def test_unaimed_guns_fire_at_the_nearest_enemy_unless_held():
    enemy = [ship("Far", "frigate", 13_000), ship("Near", "frigate", 12_000)]
    escort = [ship("Ours", "corvette")]
    assert Sea.action(escort, enemy).order("fire", "3, 8C")["Near"].damage.hull == 1
    aimed = Sea.action(escort, enemy).order("aim", ship="Ours", target="Far")
    assert aimed.order("fire", "3, 8C")["Far"].damage.hull == 1
    assert Sea.action(escort, enemy).order("fire", hold=True).last.rules == []


def test_no_card_is_turned_for_a_ship_that_has_already_gone_down():
    assert duel().order("fire", "3 3, AC, 2H, 3D").state.action is None


def ending(sea):
    return next(fact.why for fact in sea.last.facts if fact.kind == "convoy.action-ended")


def test_an_action_ends_when_a_side_is_gone():
    assert ending(duel().order("fire", "3 1, AC, 2H, 3D")) == "enemy-gone"
    escaping = moving(merchant(x=35_000, y=1_000)).order("move")
    assert ending(escaping) == "convoy-gone"
    assert escaping["Maidan"].afloat


def test_an_action_ends_when_a_side_breaks_off():
    assert ending(duel(phase=Phase.MOVEMENT, side="axis").order("break-off")) == "enemy-broke-off"


def test_the_convoy_breaks_off_only_from_an_enemy_that_cannot_catch_it():
    sea = moving()
    with pytest.raises(Refused, match="while Raider can reach it"):
        sea.order("break-off")
    sea.hit("Raider", "8C", "8C")
    assert ending(sea.order("break-off")) == "convoy-broke-off"


def test_an_action_ends_after_a_set_number_of_moves():
    sea = moving(house={"moves": 2}).order("move").order("move")
    assert sea.state.fight.move == 2
    assert ending(sea.order("move")) == "time"
