"""An invasion of a small flat country, played with scripted dice.

Home                                 North (60, 40)
                                       |
Beach (0, 0) -- Ford (30, 0) -- Cross (60, 0) -- Capital (120, 0) -- Far (300, 0)

                Moor (30, -24), on no road
"""

import datetime

from decklog.domain.boards.land import MILE
from decklog.domain.boards.survey import Highway, Survey, surveyed
from decklog.domain.systems.invasion import Invasion
from tests.scripts import Played

INVASION = Invasion()
TOWNS = {
    "Home": (-100, 40),
    "Haven": (-100, 0),
    "Beach": (0, 0),
    "Ford": (30, 0),
    "Cross": (60, 0),
    "Capital": (120, 0),
    "Far": (300, 0),
    "North": (60, 40),
    "Moor": (30, -24),
}
ROADS = ("Beach Ford", "Ford Cross", "Cross Capital", "Capital Far", "Cross North")
ISLANDS = ((-110, -10, -90, 50), (-1, -40, 320, 50))
ALL_ARRIVE = "6, 6 6 6 6 6 6"
FIRST_MET = "2026-01-01"


def land(towns=TOWNS, roads=ROADS, islands=ISLANDS):
    def scaled(*numbers):
        return tuple(number * MILE for number in numbers)

    coast = [[[scaled(w, s), scaled(e, s), scaled(e, n), scaled(w, n)]] for w, s, e, n in islands]
    highways = [Highway(*road.split(), None, "test") for road in roads]
    return surveyed(
        Survey({name: scaled(*at) for name, at in towns.items()}, highways, coast=coast)
    )


LAND = land()


class Realm(Played):
    def __init__(self, army="80 heavy infantry, 20 light cavalry", defenders=None, **keys):
        held = {"North": "10 light infantry"} if defenders is None else defenders
        garrisons = [
            {"side": "invader", "town": "Home", "troops": army},
            {"side": "invader", "town": "Haven", "troops": "20 light infantry"},
            *(
                {"side": "defender", "town": town, "troops": troops, "citadel": town == "Capital"}
                for town, troops in held.items()
            ),
        ]
        usual = {
            "map": LAND,
            "capital": "Capital",
            "beaches": ["Beach", "Ford"],
            "garrisons": garrisons,
        }
        super().__init__(INVASION, usual | keys)
        if "start" not in keys:
            self.order("declare", cause="A claim", date=FIRST_MET)

    def __getitem__(self, name):
        return next(force for force in self.state.forces if force.name == name)

    def ashore(self):
        return (
            self.order("embark", garrison="Home")
            .order("sail", ALL_ARRIVE, beach="Beach")
            .order("land")
        )

    def between(self):
        """The army is on the beach, and the first meeting is over."""
        return self.ashore().order("ready").order("ready").order("adjourn")

    def meet(self, days, script="", **terms):
        date = (
            datetime.date.fromisoformat(self.state.now.date) + datetime.timedelta(days)
        ).isoformat()
        self.order("meet", side="invader", date=date, **terms)
        return self.order("meet", script, side="defender")

    def after(self, days, script=""):
        """Meets after so many days, and adjourns again."""
        return self.meet(days, script).order("adjourn")

    def east(self, name):
        """Miles east of the beach."""
        return (self[name].position.at.x - self.state.at("Beach").at.x) / MILE
