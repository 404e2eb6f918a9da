from decklog.domain.schema import plain
from decklog.domain.systems.convoy.model import Phase
from tests.convoy.sea import CONVOY, Sea, merchant, ship
from tests.convoy.test_chart import FORKED


def manoeuvre(sea):
    """The automaton steers every ship of the side to move."""
    while (order := plain(sea.decision()))["kind"] == "steer":
        sea.order(order.pop("kind"), **order)
    return sea


def raiding(*enemy, convoy=None):
    return Sea.action(convoy, enemy, Phase.MOVEMENT, "axis")


def test_it_sails_the_safest_track_and_takes_the_safer_fork():
    assert Sea().decision().track == "Night"
    assert CONVOY.choose(Sea(**FORKED).state, "allies", "", ["Main 2", "North 1"]) == "North 1"


def test_a_raider_closes_until_her_guns_bear_and_no_further():
    sea = raiding(ship("Scheer", "heavy-cruiser", 30_000, heading=270))
    ranges = []
    for _ in range(6):
        manoeuvre(sea.turn_to(Phase.MOVEMENT, "axis"))
        ranges.append(sea["Scheer"].range_to(sea["Maidan"]))
    assert ranges[:2] == [15_000, 10_000]
    assert all(6_000 < yards <= 10_000 for yards in ranges[2:])


def test_a_badly_hurt_raider_runs_and_the_last_one_breaks_off():
    sea = raiding(ship("Hurt", "destroyer", 15_000, heading=0), ship("Fit", "frigate", 20_000))
    sea.hit("Hurt", "8C", "8C", "8C")
    assert manoeuvre(sea)["Hurt"].range_to(sea["Maidan"]) > 6_000
    sea.hit("Fit", "2C", "2C")
    assert sea.turn_to(Phase.MOVEMENT, "axis").decision().kind == "break-off"


def test_a_raider_finishes_off_a_damaged_ship_but_wastes_nothing_on_a_doomed_one():
    convoy = [merchant("Big", tons=16_000), merchant("Hurt", y=9_000), merchant("Holed", y=8_000)]
    sea = Sea.action(convoy, [ship("Scheer", "heavy-cruiser", 17_000)], side="axis")
    assert sea.decision().target == "Big"
    sea.hit("Hurt", "8C")
    sea.hit("Holed", "8C", "8C", "KC, 5D")
    assert sea.decision().target == "Hurt"


def test_a_raider_answers_an_escort_that_can_hit_her():
    convoy = [merchant(), ship("Onslow", "destroyer", 12_000)]
    sea = Sea.action(convoy, [ship("Scheer", "heavy-cruiser", 17_000)], side="axis")
    assert sea.decision().target == "Onslow"


def test_the_convoy_turns_away_and_its_escort_goes_between():
    convoy = [merchant(), ship("Onslow", "destroyer", 11_000)]
    sea = manoeuvre(Sea.action(convoy, [ship("Scheer", "heavy-cruiser", y=22_000)], Phase.MOVEMENT))
    assert sea["Maidan"].heading == 135
    assert sea["Maidan"].at.y < 13_000 < sea["Onslow"].at.y < sea["Scheer"].at.y


def test_against_u_boats_an_escort_closes_to_where_she_can_hunt():
    convoy = [merchant(), ship("Onslow", "destroyer", y=18_000)]
    sea = manoeuvre(Sea.action(convoy, [ship("U-47", "u-boat")], Phase.MOVEMENT))
    assert sea["Onslow"].range_to(sea["Maidan"]) <= 4_000


def test_a_destroyer_uses_her_torpedoes():
    sea = Sea.action([ship("Onslow", "destroyer")], [ship("Scheer", "heavy-cruiser", y=13_000)])
    assert sea.order("aim", ship="Onslow", target="Scheer").decision().torpedoes


def in_contact(store, **settings):
    hx = store.new("hx84", "hx", seed=3, settings=settings)
    hx.order("sail")
    while hx.at().state["action"] is None:
        hx.order("advance")
    return hx


def test_in_solo_play_it_runs_the_enemy_and_stops_when_the_player_has_a_decision(store):
    hx = in_contact(store)
    givers = [line.event for line in hx.order("fight").lines if line.kind == "order.given"]
    assert {(given["by"], given.get("automaton")) for given in givers[1:]} == {("axis", True)}
    assert hx.at().to_move == ("allies",)


def test_an_action_that_is_handed_over_is_fought_to_its_end_and_no_further(store):
    hx = in_contact(store)
    assert hx.order("hand-over").lines[-1].kind == "convoy.action-ended"
    assert [offer.order.kind for offer in hx.orders()] == ["advance", "station"]


def test_a_second_player_may_take_the_enemy(store):
    hx = in_contact(store, automaton="[]")
    hx.order("fight")
    assert hx.at().to_move == ("axis",)
    assert store.open("hx", "allies").orders() == []
