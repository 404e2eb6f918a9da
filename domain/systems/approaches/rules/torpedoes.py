"""Torpedoes: their launch, and their run at the end of every turn."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, Self

from decklog.domain import kit
from decklog.domain.boards.open_table import Point
from decklog.domain.boards.square_grid import HEADINGS, Arc, arcs_of, distance, heading_of, step
from decklog.domain.causes import Causes, PastEvent
from decklog.domain.chance.dice import Roll
from decklog.domain.chance.table import Source, bare_table
from decklog.domain.errors import Refused
from decklog.domain.frozen import Frozen
from decklog.domain.map_input import Outlook
from decklog.domain.system import Name, OrderField, Rule, Telling, Weight
from decklog.domain.systems.approaches import chart
from decklog.domain.systems.approaches.model import (
    ASDIC,
    DEEP,
    PERISCOPE,
    SeaTable,
    State,
    Torpedo,
    Vessel,
    direction_of,
    read_direction,
)
from decklog.domain.systems.approaches.rules import activations, damage, seeing
from decklog.domain.words import counted, listed

Past = PastEvent[State]

HIT, MISS = "hit", "miss"
TUBES = "tubes"
RUN = 7
END_ON, FROM_PERISCOPE, EVADING = 1, 1, 2

TORPEDO = Rule(
    "Torpedoes",
    id="approaches.torpedo",
    published=f"Place it one square away, in its arc. It runs {RUN} squares at the end of each "
    f"turn. It hits if a d6 reaches the distance from its launch, plus {END_ON} against bow or "
    f"stern, {FROM_PERISCOPE} from periscope depth, and {EVADING} if she is evading. A 1 always "
    "misses, and a 6 hits. MTBs are immune.",
    ruling="None is fired from deep. A miss runs on, and may hit friends. Stacked ships are tried "
    "in random order. No fast or submerged boat is hit.",
    failures=(MISS,),
)


class Meeting(Frozen):
    """A torpedo meets a ship, `distance` from where it was launched."""

    distance: damage.Number
    end_on: bool = False
    periscope: bool = False
    evading: bool = False

    @property
    def needs(self) -> int:
        rows = ((END_ON, self.end_on), (FROM_PERISCOPE, self.periscope), (EVADING, self.evading))
        score = self.distance + sum(more for more, applies in rows if applies)
        return min(max(score, 2), 6)

    def roll(self) -> Roll[str]:
        return Roll(TORPEDO.id, 1, 6, {1: MISS, self.needs: HIT})


def tubes_facing(vessel: Vessel, heading: int) -> list[Arc]:
    """Her loaded tubes that can send a torpedo that way."""
    if vessel.markers > PERISCOPE:
        return []
    return [arc for arc in vessel.tubes if heading in arc.headings(vessel.heading)]


def headings(vessel: Vessel, state: State) -> list[int]:
    """The ways that she may fire now. Ruling: a tube needs an enemy in sight in its arc."""
    if not vessel.tubes or ASDIC in activations.so_far(vessel, state).used:
        return []
    enemies = seeing.in_sight(vessel, state)
    arcs = {arc for enemy in enemies for arc in arcs_of(vessel.at, vessel.heading, enemy.at)}
    return [h for h in HEADINGS if arcs & set(tubes_facing(vessel, h))]


def aimed(vessel: Vessel, heading: int, state: State) -> Torpedo:
    """The torpedo that she would launch that way."""
    attack, periscope = state.class_of(vessel).torpedo_attack, vessel.markers == PERISCOPE
    return Torpedo(vessel.name, vessel.at, step(vessel.at, heading), heading, attack, periscope)


class Launch(activations.VesselOrder, tag="torpedo"):
    """Launch torpedoes, in a direction such as NW."""

    label = "Fire torpedoes"
    wording = "{vessel} to fire torpedoes"
    direction: Name
    count: int = 1

    @classmethod
    def choices_for(cls, vessel: Vessel, view: State) -> dict[str, Any]:
        return {"direction": kit.Legal(map(direction_of, headings(vessel, view)))}

    def form_for(self, vessel: Vessel, view: State) -> kit.Form:
        yield OrderField("direction", "Towards")
        if (loaded := len(tubes_facing(vessel, heading_of(self.direction)))) > 1:
            yield OrderField("count", "How many", list(range(1, loaded + 1)))

    def check_for(self, vessel: Vessel, view: State) -> Self:
        name, direction = vessel.name, read_direction(self.direction)
        if vessel.markers >= DEEP:
            raise Refused(f"{name} is too deep to fire.")
        loaded = len(tubes_facing(vessel, heading_of(direction)))
        if not 1 <= self.count <= loaded:
            tubes = counted(loaded, "loaded tube")
            raise Refused(f"{name} has {tubes} facing {direction}, so cannot fire {self.count}.")
        if heading_of(direction) not in headings(vessel, view):
            raise Refused(f"{name} sees no enemy in that arc, or has used her ASDIC instead.")
        return self.but(direction=direction)

    def outlook_for(self, vessel: Vessel, view: State) -> Outlook:
        torpedo = aimed(vessel, heading_of(self.direction), view)
        squares = list(track(torpedo, view))
        ships = [
            f"{ship.name} (a hit on {meeting(torpedo, ship).needs}+)"
            for at in squares
            for ship in in_its_way(torpedo, at, view)
        ]
        text = f"Torpedoes run as the turn ends. In the way now: {listed(ships) or 'nothing'}."
        return Outlook(text, [chart.line((vessel.at, *squares), "torpedo")])

    def attack(self, table: SeaTable) -> list[str]:
        vessel, heading = table.state[self.vessel], heading_of(self.direction)
        left = list(vessel.tubes)
        for arc in tubes_facing(vessel, heading)[: self.count]:
            left.remove(arc)
        salvo = (aimed(vessel, heading, table.state),) * self.count
        table.declare(Launched(vessel.but(tubes=tuple(left)), salvo))
        return [TUBES]


class Launched(kit.GameFact, tag="approaches.launched"):
    vessel: Vessel
    torpedoes: tuple[Torpedo, ...]

    def apply(self, state: State) -> State:
        return state.with_units(self.vessel).but(torpedoes=state.torpedoes + self.torpedoes)

    def tell(self, before: State) -> Telling:
        salvo = counted(len(self.torpedoes), "torpedo")
        way = direction_of(self.torpedoes[0].heading)
        return Telling(f"{self.vessel.name} fires {salvo}, heading {way}.", Weight.NEWS)


def track(torpedo: Torpedo, state: State) -> Iterator[Point]:
    """The squares of this turn's run. Ruling: a new one also tries the square that it is in."""
    for squares in range(0 if torpedo.fresh else 1, RUN + 1):
        at = step(torpedo.at, torpedo.heading, squares)
        if not state.is_water(at):
            return
        yield at


def in_its_way(torpedo: Torpedo, at: Point, state: State) -> list[Vessel]:
    """The ships that it could hit there. Ruling: wrecks count, but not one that just fired it."""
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
    """Runs it for one turn, and gives it back if it is still running."""
    squares, source = list(track(torpedo, table.state)), f"torpedo from {torpedo.firer}"
    for at in squares:
        names = [ship.name for ship in in_its_way(torpedo, at, table.state)]
        while names:
            name = kit.by_lot(TORPEDO.id, names, f"Next in the way of a {source}", table)
            names.remove(name)
            ship = table.state[name]
            if table.roll(meeting(torpedo, ship).roll(), f"A {source} at {name}") == HIT:
                if ship.afloat:
                    damage.hit(name, torpedo.attack, torpedo.firer, table)
                return None
    end = step(torpedo.at, torpedo.heading, RUN)
    return torpedo.but(at=end, fresh=False) if end in squares else None


class TorpedoesRan(kit.GameFact, tag="approaches.torpedoes-ran"):
    running: tuple[Torpedo, ...]

    def apply(self, state: State) -> State:
        return state.but(torpedoes=self.running)

    def tell(self, before: State) -> Telling:
        running = counted(len(self.running), "torpedo is", "torpedoes are")
        return Telling(f"{running} still running.")

    def causes(self, it: Past) -> Causes:
        return Causes(also=tuple(each for each in it.in_order() if _is_meeting(each)))


@kit.causes_of(TORPEDO)
def _the_launch_and_any_lot(it: Past) -> Causes:
    lot = it.throw(TORPEDO.id)
    picked = lot and _is_meeting(it) and not _is_meeting(lot)
    return Causes(_launch(it), (lot,) if picked else (), unordered=True)


def _is_meeting(it: Past) -> bool:
    """Whether it is a torpedo's throw to hit, and not a lot for which ship it meets next."""
    return it.is_throw(TORPEDO.id) and not it.purpose.startswith("Next in the way")


def _launch(it: Past) -> Past | None:
    """The launch of the torpedo that this die is for, however many turns it has run."""
    earlier = [each.result for each in it.in_order() if _is_meeting(each)]
    torpedo = next(islice(thrown_for(reversed(earlier), it.before), len(earlier), None), None)
    if torpedo is None:
        return None
    at = torpedo.at

    def is_running(state: State) -> bool:
        course = (torpedo.firer, torpedo.origin, at)
        return any((each.firer, each.origin, each.at) == course for each in state.torpedoes)

    for each in it.changes(lambda state: state.torpedoes):
        if each.is_a(TorpedoesRan):
            at = step(at, torpedo.heading, -RUN)
        elif not (each.before and is_running(each.before)):
            return each
    return None


def thrown_for(results: Iterable[str], state: State) -> Iterator[Torpedo]:
    """The torpedo that each die of a run is for. Each in turn throws at ships until it hits."""
    dice = iter(results)
    for torpedo in state.torpedoes:
        for _ in (ship for at in track(torpedo, state) for ship in in_its_way(torpedo, at, state)):
            yield torpedo
            if next(dice, MISS) == HIT:
                break


@kit.odds_of(TORPEDO.id, "A torpedo that meets a ship")
def _one_torpedo(given: Meeting, source: Source) -> str:
    return bare_table(source).roll(given.roll(), "A torpedo")
