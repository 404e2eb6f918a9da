"""`approaches.torpedo`: torpedoes run in step 5, turn after turn."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta

from decklog.domain.boards.open_table import Point
from decklog.domain.boards.square_grid import Arc, arcs_of, distance, step
from decklog.domain.chance.dice import Roll
from decklog.domain.frozen import Frozen
from decklog.domain.kit.tables import by_lot
from decklog.domain.systems.approaches import damage
from decklog.domain.systems.approaches.facts import Launched, TorpedoesRan
from decklog.domain.systems.approaches.state import PERISCOPE, SeaTable, State, Torpedo, Vessel

RULE = "approaches.torpedo"
HIT = "hit"
RUN = 7


class Meeting(Frozen):
    """A torpedo meets a ship, `distance` from where it was launched."""

    distance: Annotated[int, Meta(ge=0, le=1_000)]
    end_on: bool = False
    periscope: bool = False
    evading: bool = False

    @property
    def needs(self) -> int:
        """A 1 always misses, and a 6 always hits."""
        return min(max(self.distance + self.end_on + self.periscope + 2 * self.evading, 2), 6)

    def roll(self) -> Roll[str]:
        return Roll(RULE, 1, 6, {1: "miss", self.needs: HIT})


def tubes_facing(vessel: Vessel, heading: int) -> list[Arc]:
    """Her loaded tubes that can send a torpedo that way. Ruling: none, from deep."""
    if vessel.markers > PERISCOPE:
        return []
    return [arc for arc in vessel.tubes if heading in arc.headings(vessel.heading)]


def aimed(vessel: Vessel, heading: int, state: State) -> Torpedo:
    """It is placed one square away."""
    attack, periscope = state.class_of(vessel).torpedo_attack, vessel.markers == PERISCOPE
    return Torpedo(vessel.name, vessel.at, step(vessel.at, heading), heading, attack, periscope)


def launch(name: str, heading: int, count: int, table: SeaTable) -> None:
    vessel = table.state[name]
    left = list(vessel.tubes)
    for arc in tubes_facing(vessel, heading)[:count]:
        left.remove(arc)
    salvo = (aimed(vessel, heading, table.state),) * count
    table.declare(Launched(vessel.but(tubes=tuple(left)), salvo))


def track(torpedo: Torpedo, state: State) -> Iterator[Point]:
    """This turn's squares. Ruling: a new one also tries the square in which it was placed."""
    for squares in range(not torpedo.fresh, RUN + 1):
        at = step(torpedo.at, torpedo.heading, squares)
        if not state.is_water(at):
            return
        yield at


def in_its_way(torpedo: Torpedo, at: Point, state: State) -> list[Vessel]:
    """Ruling: friends and sinking ships can be hit. Fast boats and submerged ones cannot, nor
    the vessel that has just launched it."""
    ships = (v for v in state.in_square(at) if not state.class_of(v).fast)
    return [ship for ship in ships if not (torpedo.fresh and ship.name == torpedo.firer)]


def meeting(torpedo: Torpedo, ship: Vessel) -> Meeting:
    end_on = bool(arcs_of(ship.at, ship.heading, torpedo.origin) & {Arc.FORE, Arc.REAR})
    return Meeting(distance(torpedo.origin, ship.at), end_on, torpedo.periscope, ship.evading)


def run_all(table: SeaTable) -> None:
    if table.state.torpedoes:
        after = []
        for torpedo in table.state.torpedoes:
            with table.thrown_by(table.state[torpedo.firer].side):
                after.append(_run(torpedo, table))
        table.declare(TorpedoesRan(tuple(filter(None, after))))


def _run(torpedo: Torpedo, table: SeaTable) -> Torpedo | None:
    """Ruling: a miss runs on, and stacked ships are tried in random order until one is hit."""
    squares, source = list(track(torpedo, table.state)), f"torpedo from {torpedo.firer}"
    for at in squares:
        names = [ship.name for ship in in_its_way(torpedo, at, table.state)]
        while names:
            name = by_lot(RULE, names, f"Next in the way of a {source}", table)
            names.remove(name)
            ship = table.state[name]
            if table.roll(meeting(torpedo, ship).roll(), f"A {source} at {name}") == HIT:
                if ship.afloat:
                    damage.hit(name, torpedo.attack, torpedo.firer, table)
                return None
    end = step(torpedo.at, torpedo.heading, RUN)
    return torpedo.but(at=end, fresh=False) if end in squares else None
