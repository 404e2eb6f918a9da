"""The convoy game on paper: the published damage charts, and the rules in force."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby

from decklog.domain.chance.cards import RANKS
from decklog.domain.stationery import (
    Box,
    Chart,
    Clause,
    Group,
    Lookup,
    Section,
    Stationery,
    Steps,
    Track,
    house,
    ruling,
    scores,
    span,
    unless_changed,
)
from decklog.domain.system import AnySystem
from decklog.domain.systems.convoy import aircraft, sheets, tables, torpedoes, uboats
from decklog.domain.systems.convoy.damage import DAMAGE, MOVES_TO_BLOW_UP
from decklog.domain.systems.convoy.gunnery import RANGING, Fall
from decklog.domain.systems.convoy.scenario import ConvoyScenario, Encounter, Listing
from decklog.domain.systems.convoy.ships import (
    ALLIES,
    AXIS,
    HULL_HITS_TO_SINK,
    HULL_HITS_TO_STOP,
    KNOTS_TO_THE_INCH,
    YARDS_TO_THE_INCH,
    Damage,
    Fire,
    Part,
    Ship,
    Type,
    Weapon,
)
from decklog.domain.systems.convoy.state import State, launch
from decklog.domain.systems.convoy.victory import TONS_TO_THE_POINT
from decklog.domain.systems.convoy.wording import figure, plural, singular, title_of
from decklog.domain.words import counted, listed, sentence, spoken

_KEY = (
    "Under a hull box is her speed once it is crossed. Cross a fire box for each move that it "
    "burns. Counts are of moves after this one."
)
_HITS = {
    Part.TURRET: "Turret lost. With none left, a fire.",
    Part.UPPERWORKS: "A destroyer’s tubes, or a carrier’s flight deck. Otherwise no effect.",
    Part.CONNING_TOWER: "Conning tower: half speed, straight on and no guns, for a count.",
    Part.HULL: f"Hull: she loses a quarter of her speed. She stops at {HULL_HITS_TO_STOP} hits, "
    f"and sinks at {HULL_HITS_TO_SINK}.",
    Part.RUDDER: "Rudder: she holds her course, or her turn.",
    Part.ENGINE_ROOM: "Engines: stopped for a count, then half speed.",
    Part.FIRE: "Fire: draw. Black, out; diamond, controllable; heart, major: no guns, half speed, "
    f"and she blows up after {MOVES_TO_BLOW_UP} moves.",
    Part.WATERLINE: "Holed: she stops, can still fire, and sinks after a count.",
    Part.MAGAZINE: "Magazine: draw two. Both red, she blows up.",
}


class ConvoyStationery(Stationery):
    credit = (
        "Unmarked rules are from the solo North Atlantic convoy campaign in Lone Warrior 111 "
        "(Solo Wargamers Association, 1995), after Arthur Taylor and Paul Hague."
    )

    def charts(self, system: AnySystem, view: State) -> Iterator[Group]:
        convoy = view.fleet(ALLIES)
        for title, ships in (
            ("The enemy", view.fleet(AXIS)),
            ("Escorts", [ship for ship in convoy if not ship.is_merchant]),
            ("Merchantmen", [ship for ship in convoy if ship.is_merchant]),
        ):
            yield Group(title, [_chart(ship, view) for ship in ships], _KEY)
        yield Group("Raiders", list(_spares(view)), "Enough for any one throw on the enemy chart.")

    def reference(self, system: AnySystem, view: State) -> Iterator[Section]:
        for section in (_voyage, _enemy, _action, _gunnery, _damage, _raids, _victory):
            yield section(view.scenario)


def _chart(ship: Ship, state: State) -> Chart:
    if not ship.type.is_surface_ship:
        fate = "gone" * ship.withdrawn if ship.afloat else spoken(ship.fate)
        attacks = Track.of("Attacks", [""] * _attacks(ship.type, state), ship.attacks)
        return Chart(ship.name, (title_of(ship.type),), (attacks,), fate=fate)
    hurt, move = ship.damage, state.action.move if state.action else 0
    burnt = move - hurt.fire_since if hurt.fire is Fire.MAJOR and ship.afloat else 0
    speeds = (ship.but(damage=Damage(hull=n)).best_knots for n in range(1, HULL_HITS_TO_STOP))
    tracks = (
        Track.of("Turrets", [""] * ship.turrets, hurt.turrets),
        Track.of("Hull", [*map(figure, speeds), "stop", "sunk"], hurt.hull, grave=1),
        Track.of("Major fire", [""] * MOVES_TO_BLOW_UP, burnt, grave=1),
    )
    record = sheets.record(ship, move)
    blanks = {label: record.get(label, "") for label in ("Stopped", "Sinks in")}
    if not ship.is_merchant:
        rudder = f"rudder {record.get('Rudder')}" * (hurt.rudder is not None)
        other = ", ".join(filter(None, (rudder, "tubes destroyed" * hurt.tubes, record["Other"])))
        blanks |= {"Conning tower": record.get("Conning tower", ""), "Other": other * ship.afloat}
    return Chart(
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
        yield f"guns {_reach(state.gun_range(ship))}"
    yield from ["AA"] * ship.aa + ["depth charges"] * ship.depth_charges


def _ticks(ship: Ship) -> Iterator[Box]:
    hurt = ship.damage
    yield Box("Rudder", hurt.rudder is not None)
    yield Box("Engines", hurt.engines)
    yield Box("On fire", hurt.fire is not Fire.OUT)
    if not ship.is_merchant:
        yield Box("Magazine", hurt.near_magazine > 0)
    if ship.type is Type.CARRIER:
        yield Box("Flight deck", hurt.flight_deck)
    for tubes in (Weapon.PORT_TUBES, Weapon.STARBOARD_TUBES) if ship.torpedoes else ():
        yield Box(spoken(tubes).capitalize(), hurt.tubes or tubes in ship.salvos_fired)


def _spares(state: State) -> Iterator[Chart]:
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
            tracks = (Track.of(f"No. {n + 1}", boxes, 0, grave=1) for n in range(most))
            yield Chart(sentence(plural(kind))[:-1], ("A box for each attack",), tuple(tracks))


def _attacks(kind: Type, state: State) -> int:
    numbers = state.scenario.house
    return numbers.uboat_attacks if kind is Type.U_BOAT else numbers.aircraft_passes


def _reach(yards: int) -> str:
    return "any range" if yards >= tables.WHOLE_TABLE else f"{yards:,} yd ({_inches(yards)})"


def _inches(yards: int) -> str:
    return f"{figure(Fraction(yards, YARDS_TO_THE_INCH))}″"


def _voyage(scenario: ConvoyScenario) -> Section:
    longest = max(len(track.squares) for track in scenario.tracks)
    rows = ((t.name, *t.squares, *[""] * (longest - len(t.squares))) for t in scenario.tracks)
    ways = [f"{track.name} joins {track.joins}" for track in scenario.tracks if track.joins]
    ways += [f"{fork.start} also leads to {fork.to}" for fork in scenario.forks]
    published = all(track in tables.TRACKS for track in scenario.tracks)
    return Section.of(
        "The voyage",
        "Advance a square and throw 2d6. Its number or less is a contact.",
        Clause("The tracks are the players’." * (not published), "changed"),
        Lookup.of(("Square", *range(1, longest + 1)), rows),
        house(f"{listed(ways)}." if ways else ""),
        ruling(
            "One action a square. Damage lasts the voyage, and then "
            + (
                "the survivors sail on as they are."
                if scenario.options.survivors_sail_on
                else "ships are refitted and losses replaced."
            )
        ),
    )


def _enemy(scenario: ConvoyScenario) -> Section:
    def force(row: Encounter) -> str:
        return ", ".join(
            f"{g.number} {singular(g.type) if g.number == '1' else plural(g.type)}"
            for g in row.groups
        )

    rows = ((", ".join(map(str, row.faces)), force(row)) for row in scenario.enemy)
    bearings = scenario.house.bearings
    elsewhere = f" Wolf packs are fought under the {scenario.wolf_packs} rules."
    return Section.of(
        "The enemy",
        Clause("The chart is the players’." * (scenario.enemy != tables.ENEMY), "changed"),
        Lookup.of(("d6", "The convoy meets"), rows),
        house(
            f"The dice for how many. A d{len(bearings)} gives their bearing: "
            f"{listed((f'{b}°' for b in bearings), 'or')} from ahead."
            + elsewhere
            * bool(scenario.wolf_packs)
        ),
    )


def _action(scenario: ConvoyScenario) -> Section:
    numbers = scenario.house
    return Section.of(
        "Each move of an action",
        f"An inch is {YARDS_TO_THE_INCH} yards. Move an inch for {KNOTS_TO_THE_INCH} knots.",
        house(
            f"The table is {_inches(numbers.table_width)} by {_inches(numbers.table_depth)}. Play "
            f"until a side is gone or breaks off, or for {counted(numbers.moves, 'move')}:"
        ),
        Steps(
            (
                f"The enemy moves, then the convoy. Turn first, up to {numbers.greatest_turn}°.",
                "Both declare their fire, which is simultaneous.",
                "U-boats attack, then aircraft.",
                "Draw for fires, and run down the counts.",
            )
        ),
        ruling(
            "Afterwards, play out fires and sinkings. Stops end, rudders are freed, and a ship "
            f"with {HULL_HITS_TO_STOP} hull hits is abandoned."
        ),
    )


def _gunnery(scenario: ConvoyScenario) -> Section:
    options = scenario.options
    falls = ", ".join(f"{scores(RANGING, fall)} {fall}" for fall in Fall)
    within = f"An estimate hits within {scenario.house.estimate_within:,} yards."
    kinds = [kind for kind in Type if kind in scenario.ranges | scenario.points]
    rows = (
        (
            title_of(kind),
            _reach(scenario.ranges[kind]) if kind in scenario.ranges else "–",
            scenario.points.get(kind, 0),
        )
        for kind in kinds
    )
    rated = [
        f"{singular(k)} as {singular(f.rated_as)}"
        for k, f in scenario.classes.items()
        if f.rated_as
    ]
    changed = (scenario.ranges, scenario.points) != (tables.RANGES, tables.POINTS)
    return Section.of(
        "Guns and torpedoes",
        f"The ranging die: {falls}."
        + " A player may estimate the range instead." * options.estimate_range,
        house(within * options.estimate_range),
        ruling(f"One die for each {'ship' if options.one_die_a_ship else 'working turret'}."),
        Clause("Ranges or points are the players’." * changed, "changed"),
        Lookup.of(("Class", "Guns reach", "Points"), rows),
        house(
            "The carrier’s and U-boat’s rows, and each class’s usual speed and weapons."
            + f" Rate {listed(rated)}." * bool(rated)
        ),
        f"Torpedoes reach {_reach(tables.TORPEDO_RANGE)}, and hit on a card of "
        f"{span(torpedoes.HITS_ON)}.",
        ruling("A ship must first hit with the ranging die. The same card gives the damage."),
        house("One salvo from each side of a ship in an action."),
    )


def _damage(scenario: ConvoyScenario) -> Section:
    runs = groupby(RANKS, key=scenario.damage.__getitem__)
    return Section.of(
        "Damage",
        unless_changed(Clause("For each hit, shuffle and turn a card."), scenario.damage, DAMAGE),
        Lookup.of(("Card", "Result"), ((span(list(ranks)), _HITS[part]) for part, ranks in runs)),
        "A count is a further card’s pips, in moves, with aces and pictures as 1. On a "
        "merchantman, a turret, tubes or conning tower card is a hull hit.",
        ruling(
            "Counts start next move. A repeated stop keeps the longer, and a sinking the shorter. "
            "Halve speed once, after hull losses. Every fire draws a card each later move: black "
            "puts it out, and a heart makes it major."
        ),
    )


def _raids(scenario: ConvoyScenario) -> Section:
    numbers = scenario.house
    kills = [r for r in RANKS if uboats.DEPTH_CHARGES.read(f"{r}S") is uboats.Hunt.DRIVEN_OFF]
    return Section.of(
        "U-boats and aircraft",
        "A U-boat picks a target by lot, and goes straight to the torpedo card. A ship with "
        f"torpedoes or depth charges within {_reach(uboats.HUNTING_RANGE)} of the target finds her "
        f"on {scores(uboats.DETECTION, uboats.DETECTED)} with 2d6, and drives her off with a card "
        f"of {span(kills)}.",
        "An aircraft picks a target. AA guns drive her off on "
        f"{scores(aircraft.AA_FIRE, aircraft.DRIVEN_OFF)} with 2d6. Otherwise throw the ranging "
        "die, and draw for a hit.",
        ruling("Each hunter tries once, after the boat fires. Only the target’s own AA counts."),
        house(
            f"A boat leaves after {counted(numbers.uboat_attacks, 'attack')}, and an aircraft "
            f"after {counted(numbers.aircraft_passes, 'pass', 'passes')}."
        ),
    )


def _victory(scenario: ConvoyScenario) -> Section:
    return Section.of(
        "Victory",
        "The convoy wins if over half its merchantmen get home. Or count points: 1 for each "
        f"{TONS_TO_THE_POINT:,} merchant tons sunk, and the table’s for an aircraft driven off, "
        "or a warship sunk or disabled.",
        ruling(
            "Disabled is stopped for good, or weaponless, when an action ends. She scores once."
        ),
    )
