"""A convoy game played with scripted dice."""

from decklog.domain.boards.open_table import Point
from decklog.domain.chance.table import Table
from decklog.domain.schema import conform
from decklog.domain.systems.convoy import Convoy
from decklog.domain.systems.convoy.model import Action, Phase, Voyage, launch, yards_at
from decklog.domain.systems.convoy.rules import clocks, damage
from decklog.domain.systems.convoy.scenario import ALLIES, AXIS, Listing
from tests.scripts import Called, Played

CONVOY = Convoy()
MAIDAN = {"name": "Maidan", "tons": 7908, "knots": 12}


def ship(name, kind, x=10_000, y=10_000, heading=90, **fit):
    return {"name": name, "class": kind, "at": (x, y), "heading": heading, **fit}


def merchant(name="Maidan", x=10_000, y=10_000, **fit):
    return ship(name, "merchant", x, y, **{"tons": 7908, "knots": 12, **fit})


class Sea(Played):
    def __init__(self, ships=(MAIDAN,), **keys):
        super().__init__(CONVOY, {"ships": list(ships), **keys})

    @classmethod
    def action(cls, convoy=None, enemy=None, phase=Phase.FIRE, side=ALLIES, **keys):
        """Move 1 of an action in Clubs 1. By default the enemy is far out of range."""
        convoy = list(convoy or [merchant()])
        if not any(each["class"] == "merchant" for each in convoy):
            convoy.append(merchant("Straggler", 500, 500))
        enemy = enemy or [ship("Raider", "frigate", 35_000, 23_000, heading=180)]
        sea = cls(map(_listing, convoy), **keys)
        classes = sea.state.scenario.classes
        raiders = (launch(conform(_listing(each), Listing), AXIS, classes) for each in enemy)
        state = sea.state.with_units(*raiders)
        for each in (*convoy, *enemy):
            placed = state.ships[each["name"]]
            if placed.type.is_surface_ship:
                at, pace = Point(*each["at"]), yards_at(placed.knots)
                state = state.with_units(placed.but(at=at, heading=each["heading"], pace=pace))
        sea.state = state.but(
            voyage=Voyage("Clubs", len(state.merchants()), ("Clubs 1",)),
            action=Action("the enemy", 0, phase, side, move=1),
        )
        return sea

    def __getitem__(self, name):
        return self.state.ships[name]

    def rule(self, rule, script=""):
        """Runs one rule, and gives what it returns."""
        self.last = Called(script)
        table = Table(self.state, CONVOY.evolve, self.last)
        result = rule(table)
        self.state = table.state
        assert list(self.last.left) == []
        return result

    def hit(self, name, *scripts):
        """One hit for each script. Gives the ship afterwards."""
        for script in scripts:
            self.rule(lambda table: damage.take_hit(name, "Raider", table), script)
        return self[name]

    def tick(self, *scripts):
        """Ends the move and begins the next, once for each script."""
        for script in scripts or [""]:
            self.rule(lambda table: clocks.end_of_move(table.state.fight.move, table), script)
            self.turn_to(self.state.fight.phase, move=self.state.fight.move + 1)
        return self

    def turn_to(self, phase, side=ALLIES, **changes):
        action = self.state.fight.but(phase=phase, side=side, steered=(), **changes)
        self.state = self.state.but(action=action)
        return self

    def steam(self, squares):
        """Advances with no contact."""
        for _ in range(squares):
            self.order("advance", "6 6")
        return self


def _listing(placed):
    return {key: value for key, value in placed.items() if key not in ("at", "heading")}
