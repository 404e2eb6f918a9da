"""The refitted "CA" on paper: a record for each ship, and the rules and tables in force."""

from collections.abc import Iterator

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
    parent,
    ruling,
    scores,
)
from decklog.domain.system import AnySystem
from decklog.domain.systems.ca import auxiliaries, gunnery, hits, movement, narration, night
from decklog.domain.systems.ca.results import COMBINED, NONE, SCORES
from decklog.domain.systems.ca.scenario import SIDES, CaScenario
from decklog.domain.systems.ca.state import SPEED_LIMITS, Ship, State
from decklog.domain.words import counted, listed

_KEY = (
    "Under a P box is her top speed once it is crossed, and under a W box her gunnery / torpedo "
    f"strength. {hits.SINKING} hits sink her."
)


class CaStationery(Stationery):
    credit = (
        "Unmarked rules are from “Refitting CA”, by Karl Wiegers and David Bieksza, in MOVES 30, "
        "for SPI’s “CA”."
    )

    def charts(self, system: AnySystem, view: State) -> Iterator[Group]:
        key = f"{_KEY} Strengths are from {view.scenario.source_of('counters')}."
        for side in SIDES:
            charts = [_chart(ship, view) for ship in view.ships.values() if ship.side == side]
            boat = [_submarine(side, view)] * view.scenario.submarines
            yield Group(side.upper(), charts + boat, key)

    def reference(self, system: AnySystem, view: State) -> Iterator[Section]:
        sections = (_turn, _attacks, _hits, _gunnery, _torpedoes, _night, _auxiliaries, _victory)
        return (section for make in sections if (section := make(view)).passages)


def _chart(ship: Ship, state: State) -> Chart:
    counter, performance, _, torpedoes = state.profile(ship)
    berth = (state.contacts | state.berths).get(ship.name) if ship.present else None
    counts = range(1, hits.MOST_OF_A_KIND + 1)
    printed = (counter.gunnery, counter.torpedo) if counter.torpedo else (counter.gunnery,)
    worn = ("/".join(str(ship.but(w=w).worn(each)) for each in printed) for w in counts)
    loads = 1 + torpedoes.reloads
    tracks = (
        Track.of("P hits", (state.top_speed(ship.but(p=p)) for p in counts), ship.p),
        Track.of("W hits", worn, ship.w),
        *(
            Track.of(
                f"{t.beam or 'tubes'}".capitalize(), [""] * max(loads, t.loads), loads - t.loads
            )
            for t in ship.tubes
        ),
    )
    particulars = (
        counter.name if counter.type in counter.name else f"{counter.name} ({counter.type})",
        f"gunnery {counter.gunnery}",
        *[f"torpedo {counter.torpedo}"] * bool(counter.torpedo),
        f"defence {counter.defence}",
        f"speed {performance.speed}",
        f"guns reach {performance.normal}/{performance.extended}",
    )
    blanks = {
        "Hex": f"{berth.at} {berth.facing}" if berth else "",
        "Speed": str(berth.speed) if berth else "",
        "Freak hit": listed(freak.name for freak in ship.freaks),
    }
    if ship.tubes and torpedoes.reloads:
        reloading = (t for t in ship.tubes if t.loads and t.ready > state.turn.number)
        blanks["Loaded in turn"] = ", ".join(f"{t.ready} {t.beam or ''}".strip() for t in reloading)
    fate = "sunk" if ship.sunk else "left" * ship.left
    return Chart(ship.name, particulars, tracks, blanks=blanks, fate=fate)


def _submarine(side: str, state: State) -> Chart:
    plot = state.plots.get(side)
    return Chart(
        "Submarine",
        ("Cut this out, and keep it secret",),
        ticks=(Box("Fired", bool(plot and plot.fired)),),
        blanks={"Hex": str(plot.at) if plot else "", "Turn": str(plot.turn) if plot else ""},
    )


def _caption(table: str, text: str, scenario: CaScenario) -> Clause:
    return Clause(text, "house" if table in scenario.house_tables else "changed")


def _turn(state: State) -> Section:
    scenario = state.scenario
    repair = scores(hits.DAMAGE_CONTROL, hits.REPAIRED)
    return Section.of(
        "The player-turn",
        parent(f"The order of the first four steps. The {scenario.first.upper()} plays first."),
        Steps(
            (
                "Gunnery.",
                "Torpedoes.",
                "Movement.",
                "Speed change.",
                f"Damage control: a d6 for each ship with P hits. A {repair} removes one.",
                *["The enemy’s submarine, if it is due."] * scenario.submarines,
            )
        ),
        house(
            "A ship moves her whole speed, and may turn one hexside in each hex that she enters. "
            f"Speed may rise by {movement.FASTER} or fall by {movement.SLOWER}. One ship to a hex. "
            "Land blocks all fire."
        ),
    )


def _attacks(state: State) -> Section:
    columns = state.results.columns
    cells = (["–" if cell == NONE else cell for cell in column] for column in columns.values())
    return Section.of(
        "Attacks",
        "Divide strength by defence, rounding in the defender’s favour, and throw a d6.",
        _caption(
            "results", f"The results. Below {state.results.least}, no attack.", state.scenario
        ),
        Lookup.of(("Die", *columns), zip(SCORES, *cells, strict=True)),
    )


def _hits(state: State) -> Section:
    freaks = state.scenario.tables.freaks
    return Section.of(
        "Hits",
        f"P hits hold her speed to {', then '.join(map(str, SPEED_LIMITS.values()))}. Each W takes "
        f"a third off her gunnery and torpedoes, for good. At most {hits.MOST_OF_A_KIND} of a kind "
        f"count, and {hits.SINKING} that count sink her. Every torpedo hit is a P.",
        "When a W counts on any ship but a DD, throw a d6. On a "
        f"{scores(hits.FREAK_CHANCE, hits.FREAK)}, she has a freak hit for her next player-turn.",
        _caption("freaks", "The freak hits.", state.scenario),
        Lookup.of(("d6", "Hit", "Effect"), ((f.die, f.name, narration.effects(f)) for f in freaks)),
    )


def _gunnery(state: State) -> Section:
    types = state.scenario.tables.types
    return Section.of(
        "Gunnery",
        "Halve it through her bow or stern hex, keeping fractions. Along that hex’s side is "
        "broadside. Dead in the water, she has no bow or stern.",
        f"A {listed(gunnery.MAY_SPLIT, 'or')} may fire half at each of two targets, unless both "
        "lines cross the same bow or stern hex. That half is not halved for facing.",
        f"Ships with one target add their strengths, and add {COMBINED} to the die.",
        ruling("They must combine, and declare before any throw."),
        parent("Extended range halves gunnery."),
        _caption("types", "Speeds and ranges, in hexes.", state.scenario),
        Lookup.of(
            ("Type", *(row.type for row in types)),
            (
                ("Top speed", *(row.speed for row in types)),
                ("Normal", *(row.normal for row in types)),
                ("Extended", *(row.extended for row in types)),
            ),
        ),
    )


def _torpedoes(state: State) -> Section:
    rows = (
        (
            row.side.upper(),
            row.normal,
            row.extended,
            f"{row.reloads}, in {counted(row.reload_turns, 'turn')}" if row.reloads else "none",
        )
        for row in state.scenario.tables.torpedoes
    )
    return Section.of(
        "Torpedoes",
        "A cruiser fires half her strength from each side, and a destroyer all of hers to either. "
        "Never through her bow or stern hex, unless she is dead in the water, nor through a ship, "
        "even one torpedoed and sunk in this player-turn. A hexside is clear unless both its hexes "
        "are occupied.",
        "A spread is half the load at each of two adjacent ships, at normal range.",
        ruling("Round a spread down. Corners do not block. Torpedo attacks never combine."),
        _caption("torpedoes", "Extended range halves the strength.", state.scenario),
        Lookup.of(("Side", "Normal", "Extended", "Reloads"), rows),
    )


def _night(state: State) -> Section:
    scenario = state.scenario
    if not scenario.night:
        return Section.of("Night")
    sets = {
        f"every USN ship spots at {night.USN_RADAR} hexes": night.USN_RADAR_FROM,
        f"the IJN’s {listed(night.IJN_RADAR_CLASSES)} classes spot at {night.IJN_RADAR}": (
            night.IJN_RADAR_FROM
        ),
    }
    radar = listed(text for text, fitted in sets.items() if scenario.date >= fitted)
    return Section.of(
        "Night",
        f"By radar, {radar}. One set spots for the whole side, and is never damaged."
        if radar
        else "Neither side has radar yet.",
        house(f"Lookouts see {counted(scenario.eyes, 'hex', 'hexes')}."),
    )


def _auxiliaries(state: State) -> Section:
    submarines, pt_boat = state.scenario.submarines, state.scenario.pt_boat
    return Section.of(
        "Auxiliaries",
        (
            f"Plot a submarine in secret: a sea hex, and a turn from {auxiliaries.FIRST_TURN} on. "
            f"She then fires at strength {auxiliaries.STRENGTH} at the largest enemy within "
            f"{auxiliaries.RANGE} hexes whose defence is {auxiliaries.MOST_DEFENCE} or less, or at "
            "an enemy in the way."
        )
        * submarines,
        ruling("Largest is by defence, then nearness, then a die." * submarines),
        (
            "Once, in an IJN gunnery phase, the USN’s PT boat attacks a DD. She fires nothing, "
            "turns 120° away from the nearest USN ship, and runs straight."
        )
        * pt_boat,
    )


def _victory(state: State) -> Section:
    scenario, points = state.scenario, state.scenario.tables.points
    exits = (
        f"{way.side.upper()} ships may leave by the {way.edge} edge."
        + " Those that have not done so in the end count as sunk." * way.required
        for way in scenario.exits
    )
    return Section.of(
        "Victory",
        f"The higher score wins, after turn {scenario.turns}. A sunk ship scores in place of her "
        "hits, and a repaired hit scores nothing.",
        *exits,
        _caption("points", "The points.", scenario),
        Lookup.of(
            ("Type", *(row.type for row in points)),
            (("A hit", *(row.hit for row in points)), ("Sunk", *(row.sunk for row in points))),
        ),
    )
