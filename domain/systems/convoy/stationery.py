"""The convoy game on paper: the published damage charts."""

from collections.abc import Iterator

from decklog.domain.printouts import BoxTrack, CardGroup, RecordCard, Section, Stationery, TickBox
from decklog.domain.system import AnySystem
from decklog.domain.systems.convoy import reference, sheets
from decklog.domain.systems.convoy.damage import MOVES_TO_BLOW_UP
from decklog.domain.systems.convoy.scenario import Listing
from decklog.domain.systems.convoy.ships import (
    ALLIES,
    AXIS,
    HULL_HITS_TO_STOP,
    Damage,
    Fire,
    Ship,
    Type,
    Weapon,
)
from decklog.domain.systems.convoy.state import State, launch
from decklog.domain.systems.convoy.wording import figure, plural, reach, title_of
from decklog.domain.words import capitalised, commas, counted, spoken

_KEY = (
    "Under a hull box is her speed once it is crossed. Cross a fire box for each move that it "
    "burns. Counts are of moves after this one."
)


class ConvoyStationery(Stationery):
    credit = (
        "Unmarked rules are from the solo North Atlantic convoy campaign in Lone Warrior 111 "
        "(Solo Wargamers Association, 1995), after Arthur Taylor and Paul Hague."
    )

    def charts(self, system: AnySystem, view: State) -> Iterator[CardGroup]:
        convoy = view.fleet(ALLIES)
        for title, ships in (
            ("The enemy", view.fleet(AXIS)),
            ("Escorts", [ship for ship in convoy if not ship.is_merchant]),
            ("Merchantmen", [ship for ship in convoy if ship.is_merchant]),
        ):
            yield CardGroup(title, [_chart(ship, view) for ship in ships], _KEY)
        yield CardGroup(
            "Raiders", list(_spares(view)), "Enough for any one throw on the enemy chart."
        )

    def reference(self, system: AnySystem, view: State) -> Iterator[Section]:
        return reference.sections(view)


def _chart(ship: Ship, state: State) -> RecordCard:
    if not ship.type.is_surface_ship:
        fate = "gone" * ship.withdrawn if ship.afloat else spoken(ship.fate)
        attacks = BoxTrack.of("Attacks", [""] * _attacks(ship.type, state), ship.attacks)
        return RecordCard(ship.name, (title_of(ship.type),), (attacks,), fate=fate)
    hurt, move = ship.damage, state.action.move if state.action else 0
    burnt = move - hurt.fire_since if hurt.fire is Fire.MAJOR and ship.afloat else 0
    speeds = (ship.but(damage=Damage(hull=n)).best_knots for n in range(1, HULL_HITS_TO_STOP))
    tracks = (
        BoxTrack.of("Turrets", [""] * ship.turrets, hurt.turrets),
        BoxTrack.of("Hull", [*map(figure, speeds), "stop", "sunk"], hurt.hull, grave=1),
        BoxTrack.of("Major fire", [""] * MOVES_TO_BLOW_UP, burnt, grave=1),
    )
    record = sheets.record(ship, move)
    blanks = {label: record.get(label, "") for label in ("Stopped", "Sinks in")}
    if not ship.is_merchant:
        rudder = f"rudder {record.get('Rudder')}" * (hurt.rudder is not None)
        other = commas((rudder, "tubes destroyed" * hurt.tubes, record["Other"]))
        blanks |= {"Conning tower": record.get("Conning tower", ""), "Other": other * ship.afloat}
    return RecordCard(
        ship.name,
        tuple(_particulars(ship, state)),
        tracks,
        tuple(_ticks(ship)),
        blanks,
        "" if ship.afloat else spoken(ship.fate),
    )


def _particulars(ship: Ship, state: State) -> Iterator[str]:
    if not ship.is_merchant:
        yield title_of(ship.type)
    yield f"{figure(ship.knots)} knots"
    if ship.tons:
        yield counted(ship.tons, "ton")
    if ship.station:
        yield f"station {spoken(ship.station)}"
    if ship.turrets:
        yield f"guns {reach(state.gun_range(ship))}"
    yield from ["AA"] * ship.aa + ["depth charges"] * ship.depth_charges


def _ticks(ship: Ship) -> Iterator[TickBox]:
    hurt = ship.damage
    yield TickBox("Rudder", hurt.rudder is not None)
    yield TickBox("Engines", hurt.engines)
    yield TickBox("On fire", hurt.fire is not Fire.OUT)
    if not ship.is_merchant:
        yield TickBox("Magazine", hurt.near_magazine > 0)
    if ship.type is Type.CARRIER:
        yield TickBox("Flight deck", hurt.flight_deck)
    for tubes in (Weapon.PORT_TUBES, Weapon.STARBOARD_TUBES) if ship.torpedoes else ():
        yield TickBox(spoken(tubes).capitalize(), hurt.tubes or tubes in ship.salvos_fired)


def _spares(state: State) -> Iterator[RecordCard]:
    """U-boats share one chart, and so do aircraft."""
    for kind in Type:
        most = max(
            sum(int(g.number.removeprefix("d")) for g in row.groups if g.type is kind)
            for row in state.scenario.enemy
        )
        if kind.is_surface_ship and most:
            ship = launch(Listing(name="", type=kind), AXIS, state.scenario.classes)
            yield from [_chart(ship, state)] * most
        elif most:
            boxes = [*range(1, _attacks(kind, state) + 1), "driven off"]
            tracks = (BoxTrack.of(f"No. {n + 1}", boxes, 0, grave=1) for n in range(most))
            yield RecordCard(capitalised(plural(kind)), ("A box for each attack",), tuple(tracks))


def _attacks(kind: Type, state: State) -> int:
    numbers = state.scenario.house
    return numbers.uboat_attacks if kind is Type.U_BOAT else numbers.aircraft_passes
