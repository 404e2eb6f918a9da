"""The convoy rules that are in force, for one page."""

from collections.abc import Iterator
from itertools import groupby

from decklog.domain.chance.cards import RANKS
from decklog.domain.printouts import (
    Clause,
    PrintedTable,
    Section,
    Steps,
    house,
    ruling,
    scores,
    span,
    unless_changed,
)
from decklog.domain.systems.convoy import aircraft, tables, torpedoes, uboats
from decklog.domain.systems.convoy.damage import DAMAGE, MOVES_TO_BLOW_UP
from decklog.domain.systems.convoy.gunnery import RANGING, Fall
from decklog.domain.systems.convoy.scenario import ConvoyScenario, Encounter
from decklog.domain.systems.convoy.ships import (
    HULL_HITS_TO_SINK,
    HULL_HITS_TO_STOP,
    KNOTS_TO_THE_INCH,
    YARDS_TO_THE_INCH,
    Part,
    Type,
)
from decklog.domain.systems.convoy.state import State
from decklog.domain.systems.convoy.victory import TONS_TO_THE_POINT
from decklog.domain.systems.convoy.wording import inches, plural, reach, singular, title_of
from decklog.domain.words import counted, listed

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


def sections(view: State) -> Iterator[Section]:
    for section in (_voyage, _enemy, _action, _gunnery, _damage, _raids, _victory):
        yield section(view.scenario)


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
        PrintedTable.of(("Square", *range(1, longest + 1)), rows),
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
    elsewhere *= bool(scenario.wolf_packs)
    return Section.of(
        "The enemy",
        Clause("The chart is the players’." * (scenario.enemy != tables.ENEMY), "changed"),
        PrintedTable.of(("d6", "The convoy meets"), rows),
        house(
            f"The dice for how many. A d{len(bearings)} gives their bearing: "
            f"{listed((f'{b}°' for b in bearings), 'or')} from ahead.{elsewhere}"
        ),
    )


def _action(scenario: ConvoyScenario) -> Section:
    numbers = scenario.house
    return Section.of(
        "Each move of an action",
        f"An inch is {YARDS_TO_THE_INCH} yards. Move an inch for {KNOTS_TO_THE_INCH} knots.",
        house(
            f"The table is {inches(numbers.table_width)} by {inches(numbers.table_depth)}. Play "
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
            reach(scenario.ranges[kind]) if kind in scenario.ranges else "–",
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
        PrintedTable.of(("Class", "Guns reach", "Points"), rows),
        house(
            "The carrier’s and U-boat’s rows, and each class’s usual speed and weapons."
            + f" Rate {listed(rated)}." * bool(rated)
        ),
        f"Torpedoes reach {reach(tables.TORPEDO_RANGE)}, and hit on a card of "
        f"{span(torpedoes.HITS_ON)}.",
        ruling("A ship must first hit with the ranging die. The same card gives the damage."),
        house("One salvo from each side of a ship in an action."),
    )


def _damage(scenario: ConvoyScenario) -> Section:
    runs = groupby(RANKS, key=scenario.damage.__getitem__)
    return Section.of(
        "Damage",
        unless_changed(Clause("For each hit, shuffle and turn a card."), scenario.damage, DAMAGE),
        PrintedTable.of(
            ("Card", "Result"), ((span(list(ranks)), _HITS[part]) for part, ranks in runs)
        ),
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
        f"torpedoes or depth charges within {reach(uboats.HUNTING_RANGE)} of the target finds her "
        f"on {scores(uboats.DETECTION, uboats.DETECTED)} with 2d6, and drives her off with a card "
        f"of {span(kills)}.",
        "An aircraft picks a target. AA guns drive her off on "
        f"{scores(aircraft.AA_FIRE, aircraft.DRIVEN_OFF)} with 2d6. Otherwise throw the ranging "
        "die, and draw for a hit.",
        ruling("Each hunter tries once, after the boat fires. Only the target’s own AA counts."),
        house(
            f"A boat leaves after {counted(numbers.uboat_attacks, 'attack')}, and an aircraft "
            f"after {counted(numbers.aircraft_passes, 'pass')}."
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
