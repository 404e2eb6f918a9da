from decklog.domain.schema import plain
from decklog.domain.systems.convoy.model import Damage
from tests.convoy.sea import Sea, ship


def test_a_merchantmans_chart():
    sea = Sea.action()
    sea.hit("Maidan", "8C", "JC, 4D", "KC, 6D", "QC, 2H")
    assert sea.tick("", "2D").sheet("Merchantmen")["Maidan"] == {
        "Name": "Maidan",
        "Station": "11",
        "Speed": "0 of 12",
        "Tons": "7,908",
        "Hull": "■□□□□",
        "Fire": "■■□□□ major",
        "Stopped": "2 moves",
        "Sinks in": "4 moves",
        "Other": "engines damaged",
    }


def test_a_warships_chart_has_her_real_number_of_turrets_and_her_sinking_clock():
    sea = Sea.action([ship("Agincourt", "carrier", turrets=7, torpedoes=True)])
    sea.hit("Agincourt", "2C", "6C", "7C, 3D", "10C", "JC, 2D", "KC, 9D", "AC, 2C, 3C")
    assert sea.sheet("Escorts")["Agincourt"] == {
        "Name": "Agincourt",
        "Type": "carrier",
        "Station": "port bow",
        "Speed": "0 of 27",
        "Turrets": "■□□□□□□",
        "Hull": "□□□□□",
        "Fire": "□□□□□",
        "Port tubes": "ready",
        "Starboard tubes": "ready",
        "Rudder": "jammed amidships",
        "Magazine": "1 near miss",
        "Flight deck": "out",
        "Conning tower": "3 moves",
        "Stopped": "2 moves",
        "Sinks in": "9 moves",
        "Other": "engines damaged",
    }


def test_the_plot_gives_places_in_inches_and_the_nearest_enemy():
    sea = Sea.action(enemy=[ship("Raider", "frigate", 13_000, 14_000, heading=5)])
    assert list(sea.sheet("On the table")["Raider"].values()) == [
        *("Raider", "26", "28", "005°", "Maidan", "217°", "5,000")
    ]


def test_an_unhurt_ship_is_written_alike_however_she_came_by_her_blank_chart(store):
    ship = next(iter(store.new("hx84", "hx").at()._game.state.ships.values()))
    assert plain(ship) == plain(ship.but(damage=Damage()))
