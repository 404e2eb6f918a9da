"""A Western Approaches battle played with scripted dice.

Names that start with U, S or He are attackers. Both sides have a vessel far away that never acts,
so that one activation does not end the turn.
"""

from decklog.domain.boards.open_table import Point
from decklog.domain.chance.table import Table
from decklog.domain.systems.approaches import Approaches
from decklog.domain.systems.approaches.model import Card, Hidden, Phase, Turn, Vessel
from tests.scripts import Called, Played

APPROACHES = Approaches()


def vessel(name, kind, x, y, heading=90, speed=3, **more):
    return {
        "name": name,
        "type": kind,
        "at": Point(x, y),
        "heading": heading,
        "speed": speed,
        **more,
    }


def under(card, x, y, name=None, kind="submarine", submerged=True):
    return Card(card, Point(x, y)), name, kind, submerged


def side_of(name):
    return "axis" if name.startswith(("U-", "S-", "He ")) else "allies"


class Board(Played):
    def __init__(self, *vessels, cards=(), side=None, spotting=20, step=Phase.ACTIVATION, **keys):
        far = [vessel("Far", "trawler", 0, 23, speed=0), vessel("S-far", "s-boot", 35, 0, speed=0)]
        every = [*vessels, *far, vessel("Cargo", "freighter", 0, 0, speed=2)]
        listed = [(v["name"], v["type"]) for v in every] + [(n, k) for _, n, k, _ in cards if n]
        listings = [
            {"name": name, "class": kind, "side": side_of(name)}
            | ({"at": [i, 1]} if side_of(name) == "allies" else {})
            for i, (name, kind) in enumerate(listed)
        ]
        super().__init__(APPROACHES, {"vessels": listings} | keys)
        classes = self.state.scenario.classes
        self.state = self.state.but(
            vessels=tuple(
                Vessel(side=side_of(v["name"]), **{"tubes": classes[v["type"]].tubes} | v)
                for v in every
            ),
            cards=tuple(card for card, *_ in cards),
            hidden=tuple(Hidden(name, card.letter, deep) for card, name, _, deep in cards if name),
            turn=Turn(1, step, side or side_of(every[0]["name"]), spotting),
        )

    def __getitem__(self, name):
        return self.state[name]

    def again(self, side="allies"):
        """A fresh activation, as in a later turn."""
        self.state = self.state.then(side=side, acted=(), active=None, lurked=0)
        return self

    def rule(self, rule, script=""):
        self.last = Called(script)
        table = Table(self.state, APPROACHES.evolve, self.last)
        rule(table)
        self.state = table.state
        assert list(self.last.left) == []
        return self
