"""U-boats and aircraft. Each picks a target by lot, runs in on her, and may be driven off."""

from collections.abc import Iterator
from enum import StrEnum
from typing import Any

from decklog.domain import kit
from decklog.domain.boards.open_table import Point
from decklog.domain.causes import Causes, PastEvent
from decklog.domain.chance.cards import RANKS, Draw, ranks_from
from decklog.domain.chance.dice import Roll
from decklog.domain.chance.table import Source, Table, bare_table
from decklog.domain.frozen import Frozen
from decklog.domain.log.events import CardDrawn
from decklog.domain.printouts import house, scores, span
from decklog.domain.system import Rule
from decklog.domain.systems.convoy.model import Attack, ConvoyTable, Ship, State, Weapon
from decklog.domain.systems.convoy.rules import damage, gunnery
from decklog.domain.systems.convoy.rules.damage import FIRER, TARGET, Effect
from decklog.domain.systems.convoy.rules.formation import CONVOY_COURSE
from decklog.domain.systems.convoy.rules.movement import Departure, Withdrew
from decklog.domain.systems.convoy.rules.victory import worth
from decklog.domain.systems.convoy.scenario import ALLIES, AXIS, Type
from decklog.domain.words import counted


class Hunt(StrEnum):
    UNDETECTED = "undetected"
    MISSED = "missed"
    DRIVEN_OFF = "driven-off"


FIRING_RANGE, HUNTING_RANGE, RELEASE_RANGE = 3_000, 4_000, 1_200

_FAN = 25
"""The degrees between one attacker's approach and the next's."""

UBOAT = Rule(
    "A U-boat's torpedo",
    id="convoy.uboat-torpedo",
    published="She picks a target by lot, needs no ranging die, and hits on a card of "
    f"{span(gunnery.HITS_ON)}.",
    ruling="Every ship in the action is equally likely. The same card gives the damage.",
    house="She attacks once a move.",
    failures=(gunnery.RUNS_DEEP,),
)

DETECTED, DRIVES_OFF_ON = "detected", ranks_from("7")
DETECTION = Roll("convoy.hunt", 2, 6, {2: Hunt.UNDETECTED.value, 7: DETECTED})
HUNT = Rule(
    "Hunting a U-boat",
    id=DETECTION.rule,
    published="A ship with torpedoes or depth charges within "
    f"{gunnery.range_in_words(HUNTING_RANGE)} of the target finds her on "
    f"{scores(DETECTION, DETECTED)} with 2d6, and drives her off with a card of "
    f"{span(DRIVES_OFF_ON)}.",
    ruling="Each hunter tries once, after the boat fires.",
    failures=(Hunt.UNDETECTED, Hunt.MISSED),
)
DEPTH_CHARGES = Draw.by_rank(
    HUNT.id, {rank: Hunt.DRIVEN_OFF if rank in DRIVES_OFF_ON else Hunt.MISSED for rank in RANKS}
)

PRESSES_ON, DRIVEN_OFF = "presses on", "driven-off"
AA_FIRE = Roll("convoy.aircraft", 2, 6, {2: PRESSES_ON, 7: DRIVEN_OFF})
AIRCRAFT = Rule(
    "Aircraft",
    id=AA_FIRE.rule,
    published=f"She picks a target by lot. AA guns drive her off on {scores(AA_FIRE, DRIVEN_OFF)} "
    "with 2d6. Otherwise throw the ranging die, and draw for a hit.",
    ruling="Only the target’s own AA guns count, and not while she has no guns.",
    failures=(PRESSES_ON,),
)


def attack_with_boats(table: ConvoyTable) -> None:
    for boat in _ready(Type.U_BOAT, table):
        target = run_in(boat, UBOAT, FIRING_RANGE, table)
        gunnery.run_torpedo(UBOAT.id, target.name, boat, table)
        for hunter in hunters_near(target, table.state):
            if hunt(hunter.name, boat, table) is Hunt.DRIVEN_OFF:
                drive_off(boat, hunter.name, table)
                break
        _leave_if_spent(boat, table)


def can_hunt(ship: Ship) -> bool:
    return ship.has_tubes or ship.depth_charges


def hunters_near(target: Ship, state: State) -> list[Ship]:
    return [
        ship
        for ship in state.on_table(ALLIES)
        if can_hunt(ship) and ship.range_to(target) <= HUNTING_RANGE
    ]


def hunt(hunter: str, boat: str, table: Table[Any]) -> Hunt:
    with table.thrown_by(ALLIES):
        if table.roll(DETECTION, f"{hunter} searching for {boat}") != DETECTED:
            return Hunt.UNDETECTED
        return table.draw(DEPTH_CHARGES, f"{hunter} attacking {boat}", shuffle=True)


def attack_with_aircraft(table: ConvoyTable) -> None:
    for aircraft in _ready(Type.AIRCRAFT, table):
        target = run_in(aircraft, AIRCRAFT, RELEASE_RANGE, table)
        if make_pass(aircraft, target, table) == DRIVEN_OFF:
            drive_off(aircraft, target.name, table)
        _leave_if_spent(aircraft, table)


def make_pass(aircraft: str, target: Ship, table: ConvoyTable) -> str:
    protected = target.aa and not target.guns_silenced
    purpose = f"{target.name}'s AA guns on {aircraft}"
    if protected and table.roll_for(target.side, AA_FIRE, purpose) == DRIVEN_OFF:
        return DRIVEN_OFF
    if table.roll(gunnery.RANGING_DIE, f"{aircraft} bombing {target.name}") is gunnery.Fall.HIT:
        return damage.take_hit(target.name, aircraft, table)
    return Effect.MISS


def _ready(kind: Type, table: ConvoyTable) -> Iterator[str]:
    """Each raider of this kind in turn, for as long as there is a ship to attack."""
    for raider in table.state.in_play(AXIS):
        if raider.type is kind and table.state.on_table(ALLIES):
            yield raider.name


def run_in(raider: str, rule: Rule, yards: int, table: ConvoyTable) -> Ship:
    """Picks her target by lot, and places her `yards` from it."""
    state, names = table.state, kit.names(table.state.on_table(ALLIES))
    target = state[kit.by_lot(rule.id, names, f"The target of {raider}", table)]
    fan = _FAN * kit.names(state.units_of(AXIS)).index(raider)
    at = state.area.nearest(target.position.moved(CONVOY_COURSE + state.fight.bearing + fan, yards))
    table.declare(RunIn(raider, target.name, at, at.bearing_to(target.position)))
    return target


def drive_off(name: str, by: str, table: ConvoyTable) -> None:
    """Only aircraft score by being driven off."""
    raider = table.state[name]
    points = worth(raider, table.state) if raider.type is Type.AIRCRAFT else 0
    table.declare(Withdrew(name, Departure.DRIVEN_OFF, points, by))


def attacks_allowed(kind: Type, state: State) -> int:
    numbers = state.scenario.house
    return numbers.uboat_attacks if kind is Type.U_BOAT else numbers.aircraft_passes


def _leave_if_spent(name: str, table: ConvoyTable) -> None:
    raider = table.state[name]
    if raider.in_action and raider.attacks >= attacks_allowed(raider.type, table.state):
        table.declare(Withdrew(name, Departure.SPENT))


class RunIn(kit.GameFact, tag="convoy.run-in"):
    """A U-boat or an aircraft makes an attack from `at`."""

    ship: str
    target: str
    at: Point
    heading: int

    def apply(self, state: State) -> State:
        ship = state[self.ship]
        ship = ship.but(at=self.at, heading=self.heading, attacks=ship.attacks + 1)
        yards = ship.range_to(state[self.target])
        attack = Attack(ship.name, self.target, Weapon.PORT_TUBES, 1, yards)
        return state.with_units(ship).with_action(shooting=(*state.fight.shooting, attack))

    def tell(self, before: State) -> str:
        verb = "dives on" if before[self.ship].type is Type.AIRCRAFT else "fires at"
        return f"{self.ship} {verb} {self.target}."

    def causes(self, it: PastEvent[State]) -> Causes:
        lot = it.throw()
        is_hers = lot is not None and lot.purpose == f"The target of {self.ship}"
        return Causes(lot if is_hers else None, unordered=True)


@kit.causes_of(UBOAT, AIRCRAFT)
def _the_run_in(it: PastEvent[State]) -> Causes:
    is_lot = it.purpose.startswith("The target of")
    return Causes(unordered=True) if is_lot else Causes(it.previous())


@kit.causes_of(HUNT)
def _the_search(it: PastEvent[State]) -> Causes:
    return Causes(it.throw() if it.is_a(CardDrawn) else None, unordered=True)


@kit.causes_of(Withdrew)
def _the_defence(it: PastEvent[State]) -> Causes:
    assert isinstance(it.event, Withdrew)
    if it.event.why is not Departure.DRIVEN_OFF:
        return Causes()
    return Causes(it.throw()) if it.event.by else damage.OWN_TABLE


@kit.odds_of(UBOAT.id, "A U-boat's torpedo")
def _one_torpedo(given: damage.Target, source: Source) -> Effect:
    return gunnery.run_torpedo(UBOAT.id, TARGET, FIRER, damage.table_for_odds(given, source))


class NoInputs(Frozen):
    pass


@kit.odds_of(HUNT.id, "One escort's hunt for a U-boat")
def _one_hunt(given: NoInputs, source: Source) -> Hunt:
    return hunt(FIRER, TARGET, bare_table(source))


@kit.odds_of(AIRCRAFT.id, "One aircraft's pass")
def _one_pass(given: damage.Target, source: Source) -> str:
    table = damage.table_for_odds(given, source)
    return make_pass(FIRER, table.state[TARGET], table)


@kit.printed_with(UBOAT)
def _attacks(view: State) -> kit.Passages:
    yield house(f"She leaves after {counted(view.scenario.house.uboat_attacks, 'attack')}.")


@kit.printed_with(AIRCRAFT)
def _passes(view: State) -> kit.Passages:
    yield house(f"She leaves after {counted(view.scenario.house.aircraft_passes, 'pass')}.")
