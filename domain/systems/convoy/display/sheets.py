"""The ships' damage charts, on the screen and as cards to print, and the table in figures."""

from collections.abc import Iterator
from fractions import Fraction

from decklog.domain.map_input import UnitCard
from decklog.domain.printouts import BoxTrack, CardGroup, RecordCard, TickBox
from decklog.domain.scene import Sheet
from decklog.domain.systems.convoy.model import (
    HULL_HITS_TO_SINK,
    HULL_HITS_TO_STOP,
    YARDS_TO_THE_INCH,
    Damage,
    Fire,
    Ship,
    State,
    Weapon,
    launch,
)
from decklog.domain.systems.convoy.rules.damage import MOVES_TO_BLOW_UP
from decklog.domain.systems.convoy.rules.formation import station_in_words
from decklog.domain.systems.convoy.rules.gunnery import range_in_words
from decklog.domain.systems.convoy.rules.movement import figure, turn_in_words
from decklog.domain.systems.convoy.rules.raids import attacks_allowed
from decklog.domain.systems.convoy.scenario import ALLIES, AXIS, Listing, Type
from decklog.domain.words import capitalised, commas, counted, spoken

MERCHANT = ("Name", "Station", "Speed", "Tons", "Hull", "Fire", "Stopped", "Sinks in", "Other")
WARSHIP = (
    *("Name", "Type", "Station", "Speed", "Turrets", "Hull", "Fire", "Port tubes"),
    *("Starboard tubes", "Rudder", "Magazine", "Flight deck", "Conning tower", "Stopped"),
    *("Sinks in", "Other"),
)

PLOT = ("Name", "Inches east", "Inches north", "Course", "Nearest enemy", "Bearing", "Yards")

_KEY = (
    "Under a hull box is her speed once it is crossed. Cross a fire box for each move that it "
    "burns. Counts are of moves after this one."
)


def sheets(view: State) -> Iterator[Sheet]:
    move = view.action.move if view.action else 0
    for title, ships in _groups(view).items():
        columns = MERCHANT if title == "Merchantmen" else WARSHIP
        if charts := [record(ship, move) for ship in ships]:
            rows = tuple(tuple(chart.get(column, "") for column in columns) for chart in charts)
            yield Sheet(title, columns, rows)
    if view.action:
        yield _plot(view)
    if view.results:
        rows = tuple((r.track, str(r.sailed), str(r.home)) for r in view.results)
        yield Sheet("Voyages", ("Track", "Sailed", "Got home"), rows)


def _groups(state: State) -> dict[str, list[Ship]]:
    convoy = state.units_of(ALLIES)
    return {
        "Enemy": state.units_of(AXIS),
        "Escorts": [ship for ship in convoy if not ship.is_merchant],
        "Merchantmen": [ship for ship in convoy if ship.is_merchant],
    }


def record(ship: Ship, move: int) -> dict[str, str]:
    """Her chart in words, by column."""
    hurt = ship.damage
    chart = {"Name": ship.name, "Type": ship.type.singular, "Other": _other(ship)}
    if not ship.type.is_surface_ship:
        return chart
    chart |= {
        "Station": spoken(ship.station),
        "Tons": f"{ship.tons:,}",
        "Hull": _boxes(hurt.hull, HULL_HITS_TO_SINK),
        "Turrets": _boxes(hurt.turrets, ship.turrets),
    }
    if not ship.afloat:
        return chart

    def left(until: int) -> str:
        return counted(max(until - move, 0), "move") if until else ""

    slowed = f" of {figure(ship.knots)}" if ship.best_knots != ship.knots else ""
    burnt = move - hurt.fire_since if hurt.fire is Fire.MAJOR else 0
    burning = "" if hurt.fire is Fire.OUT else f" {hurt.fire}"
    deck = "out" if hurt.flight_deck else "ready"
    return chart | {
        "Speed": figure(ship.best_knots) + slowed,
        "Fire": _boxes(burnt, MOVES_TO_BLOW_UP) + burning,
        "Port tubes": _tubes(ship, Weapon.PORT_TUBES),
        "Starboard tubes": _tubes(ship, Weapon.STARBOARD_TUBES),
        "Rudder": _rudder(ship),
        "Magazine": counted(hurt.near_magazine, "near miss") if hurt.near_magazine else "",
        "Flight deck": deck if ship.type is Type.CARRIER else "",
        "Conning tower": left(hurt.conning_until),
        "Stopped": left(hurt.stopped_until),
        "Sinks in": left(hurt.sinks_after),
    }


def unit_cards(view: State) -> dict[str, UnitCard]:
    """What the map shows of each ship, and of the convoy's marker on the chart."""
    move, listings = view.action.move if view.action else 0, view.scenario.ships
    cargoes = {each.name: each.cargo for each in listings}
    afloat = view.merchants()
    whole = (
        ("Merchantmen", str(len(afloat))),
        ("Tons", f"{sum(ship.tons for ship in afloat):,}"),
        ("Escorts", str(len(view.in_play(ALLIES)) - len(afloat))),
    )
    found: dict[str, UnitCard] = {"The convoy": whole}
    for ship in view.every_unit():
        chart = record(ship, move) | {"Name": "", "Cargo": cargoes.get(ship.name, "")}
        if ship.on_table:
            chart["Speed"] += " knots"
            chart["Course"] = f"{ship.heading:03}°" if ship.at else ""
            chart["Guns reach"] = range_in_words(view.gun_range(ship)) if ship.turrets else ""
            chart["Also has"] = commas((ship.aa and "AA", ship.depth_charges and "depth charges"))
        chart["Station"] = ship.station and station_in_words(ship.station)
        if not ship.tons:
            chart["Tons"] = ""
        if ship.damage.fire is Fire.OUT:
            chart["Fire"] = ""
        found[ship.name] = [(heading, value) for heading, value in chart.items() if value]
    return found


def _boxes(ticked: int, boxes: int) -> str:
    ticked = min(ticked, boxes)
    return "■" * ticked + "□" * (boxes - ticked)


def _tubes(ship: Ship, tubes: Weapon) -> str:
    if not ship.torpedoes:
        return ""
    return "destroyed" if ship.damage.tubes else "fired" if tubes in ship.salvos_fired else "ready"


def _rudder(ship: Ship) -> str:
    turn = ship.damage.rudder
    return "" if turn is None else f"jammed {turn_in_words(turn) if turn else 'amidships'}"


def _other(ship: Ship) -> str:
    if not ship.afloat:
        return spoken(ship.fate)
    notes = (
        ship.withdrawn and "out of the action",
        ship.attacks and f"{counted(ship.attacks, 'attack')} made",
        ship.damage.engines and "engines damaged",
        ship.damage.superstructure and "superstructure hit",
        ship.is_merchant and ship.damage.rudder is not None and f"rudder {_rudder(ship)}",
    )
    return commas(notes)


def _plot(state: State) -> Sheet:
    """Where to set out the models: every warship, and the merchantman nearest to the enemy."""
    ships = [*state.on_table(AXIS), *state.on_table(ALLIES)]
    merchants = [ship for ship in ships if ship.is_merchant]
    merchants.sort(key=lambda ship: ship.range_to(state.nearest_enemy(ship) or ship))
    shown = [ship for ship in ships if not ship.is_merchant] + merchants[:1]
    return Sheet("On the table", PLOT, tuple(_plotted(ship, state) for ship in shown))


def _plotted(ship: Ship, state: State) -> tuple[str, ...]:
    """When ranges are to be estimated, they are not given away."""
    east, north = (round(Fraction(yards, YARDS_TO_THE_INCH)) for yards in ship.position)
    sighting = ("", "", "")
    if enemy := state.nearest_enemy(ship):
        yards = "" if state.scenario.options.estimate_range else f"{ship.range_to(enemy):,}"
        sighting = (enemy.name, f"{ship.position.bearing_to(enemy.position):03}°", yards)
    return (ship.name, str(east), str(north), f"{ship.heading:03}°", *sighting)


def cards(view: State) -> Iterator[CardGroup]:
    for title, ships in _groups(view).items():
        yield CardGroup(title, [_card(ship, view) for ship in ships], _KEY)
    yield CardGroup("Raiders", list(_spares(view)), "Enough for any one throw on the enemy chart.")


def _card(ship: Ship, state: State) -> RecordCard:
    fate = "" if ship.afloat else spoken(ship.fate)
    if not ship.type.is_surface_ship:
        fate = "gone" if ship.afloat and ship.withdrawn else fate
        attacks = BoxTrack.of("Attacks", [""] * attacks_allowed(ship.type, state), ship.attacks)
        return RecordCard(ship.name, (ship.type.heading,), (attacks,), fate=fate)
    hurt, move = ship.damage, state.action.move if state.action else 0
    burnt = move - hurt.fire_since if hurt.fire is Fire.MAJOR and ship.afloat else 0
    speeds = (ship.but(damage=Damage(hull=n)).best_knots for n in range(1, HULL_HITS_TO_STOP))
    tracks = (
        BoxTrack.of("Turrets", [""] * ship.turrets, hurt.turrets),
        BoxTrack.of("Hull", [*map(figure, speeds), "stop", "sunk"], hurt.hull, grave=1),
        BoxTrack.of("Major fire", [""] * MOVES_TO_BLOW_UP, burnt, grave=1),
    )
    words = record(ship, move)
    blanks = {label: words.get(label, "") for label in ("Stopped", "Sinks in")}
    if not ship.is_merchant:
        rudder = "" if hurt.rudder is None else f"rudder {_rudder(ship)}"
        other = commas((rudder, "tubes destroyed" if hurt.tubes else "", words["Other"]))
        blanks["Conning tower"] = words.get("Conning tower", "")
        blanks["Other"] = other if ship.afloat else ""
    return RecordCard(
        ship.name, _particulars(ship, state), tracks, tuple(_ticks(ship)), blanks, fate
    )


def _particulars(ship: Ship, state: State) -> tuple[str, ...]:
    particulars = (
        "" if ship.is_merchant else ship.type.heading,
        f"{figure(ship.knots)} knots",
        counted(ship.tons, "ton") if ship.tons else "",
        f"station {spoken(ship.station)}" if ship.station else "",
        f"guns {range_in_words(state.gun_range(ship))}" if ship.turrets else "",
        "AA" if ship.aa else "",
        "depth charges" if ship.depth_charges else "",
    )
    return tuple(filter(None, particulars))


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
            yield from [_card(ship, state)] * most
        elif most:
            boxes = [*range(1, attacks_allowed(kind, state) + 1), "driven off"]
            tracks = (BoxTrack.of(f"No. {n + 1}", boxes, 0, grave=1) for n in range(most))
            yield RecordCard(capitalised(kind.plural), ("A box for each attack",), tuple(tracks))
