import pytest

from decklog import Refused
from decklog.domain.systems.convoy.model import Damage, Phase
from tests.convoy.sea import Sea, ship


def between(yards=4_000):
    """Onslow steams east, with one enemy on each beam."""
    enemy = [
        ship("Port", "heavy-cruiser", y=10_000 + yards),
        ship("Starboard", "heavy-cruiser", y=10_000 - yards),
    ]
    return Sea.action([ship("Onslow", "destroyer")], enemy)


def launch(sea, target, script):
    sea.turn_to(Phase.FIRE).order("aim", ship="Onslow", target=target, torpedoes=True)
    return sea.order("fire", script, hold=True)[target]


def test_a_ship_throws_the_ranging_die_first():
    assert launch(between(), "Port", "5").damage == Damage()


@pytest.mark.parametrize("rank", range(2, 8))
def test_cards_below_eight_run_deep(rank):
    assert launch(between(), "Port", f"3, {rank}H").damage == Damage()


@pytest.mark.parametrize(
    ("cards", "damage"),
    [
        ("8H", Damage(hull=1)),
        ("9H", Damage(hull=1)),
        ("10H", Damage(rudder=0)),
        ("JH, 2C", Damage(engines=True, stopped_until=3)),
        ("QH, 2D", Damage(fire="controllable", fire_since=1)),
        ("KH, 2C", Damage(sinks_after=3)),
        ("AH, 2C, 3C", Damage(near_magazine=1)),
    ],
)
def test_eight_to_ace_hit_and_that_one_card_gives_the_damage(cards, damage):
    assert launch(between(), "Port", f"4, {cards}").damage == damage


def test_torpedoes_reach_4000_yards():
    with pytest.raises(Refused, match="4,001 yards from Onslow, whose torpedoes reach 4,000"):
        launch(between(4_001), "Port", "")


def test_each_side_has_one_salvo_for_each_action():
    sea = between()
    launch(sea, "Port", "1")
    with pytest.raises(Refused, match="already fired her port tubes"):
        launch(sea, "Port", "")
    launch(sea, "Starboard", "1")
    assert len(sea["Onslow"].salvos_fired) == 2
    assert sea.turn_to(Phase.MOVEMENT, "axis").order("break-off")["Onslow"].salvos_fired == ()


def test_destroyed_tubes_do_not_fire():
    sea = between()
    sea.hit("Onslow", "6C")
    with pytest.raises(Refused, match="no torpedo tubes that can fire"):
        launch(sea, "Port", "")
