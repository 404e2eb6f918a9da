"""A "CA" action played with scripted dice, with the counters of the worked examples.

A ship is written `"usn CA 3210 NW"`, and is named for its side and class unless a name follows.
"""

from decklog.domain.systems.ca import Ca
from decklog.domain.systems.ca.model import Phase, Turn
from tests.scripts import Played

CA = Ca()


class Action(Played):
    def __init__(self, *ships, **keys):
        listings = []
        for side, kind, at, facing, *name in map(str.split, ships):
            name = " ".join(name) or f"{side.upper()} {kind[:2]}"
            listings.append({"name": name, "side": side, "class": kind, "at": at, "facing": facing})
        super().__init__(CA, {"ships": listings} | keys)

    def __getitem__(self, name):
        return self.state[name]

    def phase(self, side, phase, turn=1):
        self.state = self.state.but(turn=Turn(turn, side, Phase(phase)), acted=(), aims=())
        return self

    def hurt(self, name, **hits):
        ship = self[name].but(**hits)
        limit, berth = self.state.top_speed(ship), self.state.berths[name]
        berth = berth.but(speed=min(berth.speed, limit), adrift=not limit)
        self.state = self.state.with_units(ship).with_berths(berth)
        return self

    def freak(self, name, die):
        return self.hurt(name, freaks=(self.state.scenario.tables.freaks[die - 1],))

    def fire(self, ship, target, second=""):
        return self.order("fire", ship=ship, target=target, **{"and": second})

    def torpedo(self, ship, target, second="", script="6", **fields):
        return self.order("torpedo", script, ship=ship, target=target, **{"and": second}, **fields)

    def attacks(self):
        """Each attack of the last order, as its strength, odds and result."""
        facts = (fact for fact in self.last.facts if fact.kind == "ca.attacked")
        return [f"{fact.strength} {fact.odds} {fact.result}".strip() for fact in facts]

    def place(self, name):
        berth = self.state.berths[name]
        return f"{berth.at} {berth.facing}"
