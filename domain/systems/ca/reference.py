"""The rules and tables of the refitted "CA" that are in force, for one page."""

from collections.abc import Iterator

from decklog.domain.printouts import (
    Clause,
    PrintedTable,
    Section,
    Steps,
    house,
    parent,
    ruling,
    scores,
)
from decklog.domain.systems.ca import auxiliaries, gunnery, hits, movement, narration, night
from decklog.domain.systems.ca.results import COMBINED, NONE, SCORES
from decklog.domain.systems.ca.scenario import CaScenario
from decklog.domain.systems.ca.state import SPEED_LIMITS, State
from decklog.domain.words import counted, listed


def sections(view: State) -> Iterator[Section]:
    for make in (_turn, _attacks, _hits, _gunnery, _torpedoes, _night, _auxiliaries, _victory):
        if (section := make(view)).passages:
            yield section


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
        PrintedTable.of(("Die", *columns), zip(SCORES, *cells, strict=True)),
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
        PrintedTable.of(
            ("d6", "Hit", "Effect"), ((f.die, f.name, narration.effects(f)) for f in freaks)
        ),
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
        PrintedTable.of(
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
        PrintedTable.of(("Side", "Normal", "Extended", "Reloads"), rows),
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
        house(f"Lookouts see {counted(scenario.eyes, 'hex')}."),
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
        PrintedTable.of(
            ("Type", *(row.type for row in points)),
            (("A hit", *(row.hit for row in points)), ("Sunk", *(row.sunk for row in points))),
        ),
    )
