"""Sailing, marching, landing men, and joining troops together."""

from collections.abc import Callable
from itertools import count
from typing import Self

from decklog.domain import kit
from decklog.domain.boards.open_table import Point, turn_between
from decklog.domain.errors import Refused
from decklog.domain.printouts import PrintedTable, house
from decklog.domain.system import Name, OrderField, Rule, Telling, Weight
from decklog.domain.systems.landing.model import (
    INCH,
    LandingTable,
    State,
    Unit,
    inches,
    place,
    read_place,
)
from decklog.domain.systems.landing.scenario import Weapon
from decklog.domain.words import counted, find_name, twin_of

MOVED, LANDED = "moved", "landed"
CLOSE_TO_THE_WIND = 45

MOVEMENT = Rule(
    "Moving and landing",
    id="landing.move",
    house="A move is in a straight line. Troops that touch may join together.",
)


def can_move(unit: Unit) -> bool:
    return MOVED not in unit.done and (unit.ship or not unit.cannon)


def allowance(unit: Unit, bearing: int, state: State) -> int:
    """How far the unit may move on this bearing."""
    if not unit.ship:
        return 0 if unit.cannon else state.house.troop_move * INCH
    against = abs(turn_between(bearing, state.scenario.wind_from)) <= CLOSE_TO_THE_WIND
    return (state.house.into_the_wind if against else state.house.ship_move) * INCH


def obstacle(unit: Unit, to: Point, state: State) -> str | None:
    """Why it cannot go straight there, if it cannot."""
    most = allowance(unit, unit.at.bearing_to(to), state)
    if unit.at.range_to(to) > most:
        wind = " against the wind" if unit.ship and most != state.house.ship_move * INCH else ""
        far = inches(unit.at.range_to(to))
        return f"That is {far} inches, and {unit.name} moves {inches(most)}{wind}."
    if to != unit.at and not state.area.holds(to):
        return "That is off the table."
    if state.water.is_crossed(unit.at, to):
        return f"{unit.name} would {'run aground' if unit.ship else 'have to cross the water'}."
    return None


def best_move(unit: Unit, cost: Callable[[Point], int], state: State) -> Point:
    """The least costly of the places on a fan of bearings that it can reach."""
    places = (
        unit.at.moved(bearing, step - 2)
        for bearing in range(0, 360, 15)
        for step in range(INCH, allowance(unit, bearing, state) + 1, INCH)
    )
    costs = {at: cost(at) for at in (Point(round(x, -1), round(y, -1)) for x, y in places)}
    staying = cost(unit.at)
    better = sorted((at for at in costs if costs[at] < staying), key=costs.__getitem__)
    return next((at for at in better if not obstacle(unit, at, state)), unit.at)


class Move(kit.GameOrder, tag="move"):
    """Move to a place, in inches east and north, or towards a unit or the objective."""

    wording = "move {unit}"
    routine = True
    unit: Name
    to: Name

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        movers = [unit.name for unit in view.in_play(side) if can_move(unit)]
        goals = [view.scenario.objective.name, *kit.names(view.enemies(side))]
        yield cls.candidate(unit=kit.Legal(movers), to=kit.Legal(goals))

    def form(self, view: State, side: str) -> kit.Form:
        yield OrderField("to", "Towards")

    def check(self, view: State, side: str) -> Self:
        unit = view.own(self.unit, side)
        if not can_move(unit):
            why = "has moved in this turn" if MOVED in unit.done else "is a fixed battery"
            raise Refused(f"{unit.name} {why}.")
        at = read_place(self.to)
        if at is None:
            goals = {u.name: u.at for u in view.units} | {view.scenario.objective.name: view.goal}
            goal = goals[find_name(self.to, goals, "unit or objective")]
            at = best_move(unit, goal.range_to, view)
        if why_not := obstacle(unit, at, view):
            raise Refused(why_not)
        return self.but(unit=unit.name, to=place(at))

    def carry_out(self, side: str, table: LandingTable) -> None:
        if to := read_place(self.to):
            unit = table.state[self.unit]
            heading = unit.at.bearing_to(to) if to != unit.at else unit.heading
            table.declare(Moved(unit.but(at=to, heading=heading, done=(*unit.done, MOVED))))


class Moved(kit.UnitUpdate, tag="landing.moved"):
    unit: Unit

    def tell(self, before: State) -> Telling:
        verb = "sails" if self.unit.ship else "marches"
        return Telling(f"{self.unit.name} {verb} to {place(self.unit.at)}.")


def beach_beside(at: Point, state: State) -> Point | None:
    """Where men would step ashore from a ship here, if she touches the shore."""
    water = state.water
    for edge in water.nearest_edges(at):
        if at.range_to(edge) > 2 * INCH:
            break
        for bearing in (at.bearing_to(edge), *range(0, 360, 45)):
            ashore = edge.moved(bearing, INCH)
            if state.area.holds(ashore) and not water.holds(ashore):
                return ashore
    return None


def can_land(unit: Unit, state: State) -> bool:
    return unit.ship and LANDED not in unit.done and bool(beach_beside(unit.at, state))


def boatload(ship: Unit, state: State) -> int:
    return min(ship.men, state.house.men_landed * state.house.men_to_a_figure)


class PutAshore(kit.GameOrder, tag="land"):
    """Land men from a ship that touches the shore."""

    label = "Land men"
    wording = "land men from {unit}"
    routine = True
    unit: Name
    men: int | None = None

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        yield cls.candidate(unit=kit.names(view.in_play(side)))

    def form(self, view: State, side: str) -> kit.Form:
        most = boatload(view[self.unit], view)
        men = most if self.men is None else self.men
        yield OrderField("men", "Men to land", unit=f"of {most:,}", value=men, least=1, most=most)

    def check(self, view: State, side: str) -> Self:
        ship = view.own(self.unit, side)
        if not ship.ship:
            raise Refused(f"{ship.name} is not a ship.")
        if LANDED in ship.done:
            raise Refused(f"{ship.name} has landed men in this turn.")
        if not beach_beside(ship.at, view):
            raise Refused(f"{ship.name} is not touching the shore.")
        most = boatload(ship, view)
        # A whole boatload always passes: release 0.1.0 let an override make it less than 1.
        if self.men is not None and self.men != most and not 1 <= self.men <= most:
            raise Refused(
                f"{ship.name} can land from 1 to {most} men in this turn, not {self.men}."
            )
        return self.but(unit=ship.name, men=self.men or most)

    def carry_out(self, side: str, table: LandingTable) -> None:
        """They join any friendly troops on that beach, and neither move nor fire a second time."""
        state, ship = table.state, table.state[self.unit]
        at = beach_beside(ship.at, state)
        assert at, "the check has found a beach"
        men = self.men or boatload(ship, state)
        new = Unit(_party_name(ship, state), side, at, 0, heading=ship.heading)
        party = next(iter(comrades(new, state)), new)
        fired = (deed for deed in ship.done if deed in list(Weapon))
        party = party.but(men=party.men + men, done=(*party.done, MOVED, *fired))
        table.declare(Landed(ship.but(men=ship.men - men, done=(*ship.done, LANDED)), party))


def _party_name(ship: Unit, state: State) -> str:
    names = (f"Party {n} from {ship.name[:80]}" for n in count(1))
    return next(name for name in names if not twin_of(name, kit.names(state.units)))


class Landed(kit.UnitUpdate, tag="landing.landed"):
    ship: Unit
    party: Unit

    def tell(self, before: State) -> Telling:
        first = all(unit.ship for unit in before.in_play(self.ship.side))
        men = counted(before[self.ship.name].men - self.ship.men, "man")
        weight = Weight.NEWS if first else Weight.RESULT
        return Telling(f"{self.ship.name} lands {men}.", weight, mark="contact")


def comrades(unit: Unit, state: State) -> list[Unit]:
    """The troops that these troops touch, and so may join."""
    troops = [other for other in state.in_play(unit.side) if not (other.ship or other.cannon)]
    touching = (other for other in troops if other != unit and not unit.range_to(other))
    return [] if unit.ship or unit.cannon else list(touching)


class Join(kit.GameOrder, tag="join"):
    """Join troops to others of their side that they touch."""

    label = "Join other troops"
    wording = "join {unit} to {into}"
    routine = True
    unit: Name
    into: Name

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        for unit in view.in_play(side):
            yield cls.candidate(unit=unit.name, into=kit.Legal(kit.names(comrades(unit, view))))

    def form(self, view: State, side: str) -> kit.Form:
        yield OrderField("into", "Troops to join")

    def check(self, view: State, side: str) -> Self:
        unit, host = view.own(self.unit, side), view.own(self.into, side)
        if host not in comrades(unit, view):
            raise Refused("Only troops that touch can join, and not ships or batteries.")
        return self.but(unit=unit.name, into=host.name)

    def carry_out(self, side: str, table: LandingTable) -> None:
        """Whatever either has done in this turn, the two together have done."""
        unit, host = table.state[self.unit], table.state[self.into]
        together = host.but(men=host.men + unit.men, done=(*host.done, *unit.done))
        table.declare(Joined(together, unit.name))


class Joined(kit.GameFact, tag="landing.joined"):
    unit: Unit
    joiner: str

    def apply(self, state: State) -> State:
        return state.with_units(self.unit, state[self.joiner].but(men=0))

    def tell(self, before: State) -> str:
        men = counted(self.unit.men, "man")
        return f"{self.joiner} joins {self.unit.name}: {men}."


@kit.printed_with(MOVEMENT)
def _distances(view: State) -> kit.Passages:
    numbers = view.house
    rows = (
        ("A ship", numbers.ship_move),
        (f"A ship within {CLOSE_TO_THE_WIND}° of the wind’s eye", numbers.into_the_wind),
        ("Troops, unless they have cannon or have just landed", numbers.troop_move),
    )
    landed = counted(numbers.men_landed * numbers.men_to_a_figure, "man")
    yield house(f"The wind is from {view.scenario.wind_from}°.")
    yield PrintedTable.of(("Unit", "Inches"), rows)
    yield house(f"A ship that touches the shore lands up to {landed} in a turn.")
