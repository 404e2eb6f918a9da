"""The ships' record sheets and the tables in force on the screen, and the cards to print."""

from collections.abc import Iterator

from decklog.domain.map_input import UnitCard
from decklog.domain.printouts import BoxTrack, CardGroup, RecordCard, TickBox, signed
from decklog.domain.scene import Sheet
from decklog.domain.systems.ca.model import Ship, State, Tubes
from decklog.domain.systems.ca.rules import combat, victory
from decklog.domain.systems.ca.scenario import SIDES
from decklog.domain.systems.ca.tables import SCORES
from decklog.domain.words import listed

_COLUMNS = (
    "Ship",
    "Class",
    "Hex",
    "Facing",
    "Speed",
    "Guns",
    "Torpedoes",
    "Defence",
    "Hits",
    "Tubes",
    "State",
    "Points lost",
)
_KEY = (
    "Under a P box is her top speed once it is crossed, and under a W box her gunnery / torpedo "
    f"strength. {combat.SINKING} hits sink her."
)


def sheets(view: State) -> Iterator[Sheet]:
    source = view.scenario.source_of("counters")
    for side in SIDES:
        rows = tuple(_row(ship, view) for ship in view.units_of(side))
        yield Sheet(f"{side.upper()} ships (strengths from {source})", _COLUMNS, rows)
    plots = tuple((s.upper(), str(p.at), str(p.turn)) for s, p in sorted(view.plots.items()))
    if plots:
        yield Sheet("Submarines", ("Side", "Hex", "Turn"), plots)
    yield from _tables(view)


def _row(ship: Ship, state: State) -> tuple[str, ...]:
    counter = state.profile(ship).counter
    berth = state.known_berths.get(ship.name) if ship.present else None
    last = state.last_seen.get(ship.name)
    last_seen = f"last seen in {last.at}, turn {last.turn}" if last else ""
    notes = (
        {
            "sunk": ship.sunk,
            "left the map": ship.left,
            "dead in the water": ship.present and not state.top_speed(ship),
            last_seen: last and ship.present and not berth,
        }
        | {freak.name: ship.present for freak in ship.freaks}
        | dict.fromkeys(_circumstances(ship), True)
    )
    return (
        ship.name,
        ship.counter,
        *((str(berth.at), berth.facing, str(berth.speed)) if berth else ("", "", "")),
        *(_strength(ship, printed) for printed in (counter.gunnery, counter.torpedo)),
        str(counter.defence),
        combat.hits_in_words(ship),
        "; ".join(_tubes(tubes, state) for tubes in ship.tubes if ship.present),
        ", ".join(note for note, applies in notes.items() if applies),
        str(victory.cost(ship, state) or ""),
    )


def unit_card(ship: Ship, state: State) -> UnitCard:
    """Her row of the record sheet, with how far her weapons reach and how fast she can go."""
    row, profile = dict(zip(_COLUMNS, _row(ship, state), strict=True)), state.profile(ship)
    for heading, weapon in (("Guns", profile.performance), ("Torpedoes", profile.torpedoes)):
        row[heading] = row[heading] and f"{row[heading]}, range {weapon.normal} / {weapon.extended}"
    row["Speed"] = row["Speed"] and f"{row['Speed']} of {state.top_speed(ship)}"
    row["Hex"] = row["Hex"] and f"{row['Hex']}, facing {row['Facing']}"
    return [(key, text) for key, text in row.items() if text and key not in ("Ship", "Facing")]


def _circumstances(ship: Ship) -> Iterator[str]:
    if ship.arrives:
        yield f"arrives in turn {ship.arrives}"
    if old := combat.hits_in_words(ship.but(p=ship.old_p, w=ship.old_w)):
        yield f"began with {old}"
    if ship.gunnery:
        yield f"{signed(-ship.gunnery.value)} to her gunnery die for {ship.gunnery.name}"


def _strength(ship: Ship, printed: int) -> str:
    return f"{ship.worn(printed)} of {printed}" if ship.w and printed else str(printed or "")


def _tubes(tubes: Tubes, state: State) -> str:
    if not tubes.loads:
        text = "empty"
    elif tubes.ready > state.turn.number:
        text = f"ready in turn {tubes.ready}"
    else:
        text = f"loaded +{tubes.loads - 1}" if tubes.loads > 1 else "loaded"
    return f"{tubes.beam} {text}" if tubes.beam else text


def _tables(state: State) -> Iterator[Sheet]:
    tables, source, columns = state.scenario.tables, state.scenario.source_of, state.results.columns
    results = tuple(zip(map(str, SCORES), *columns.values(), strict=True))
    yield Sheet(f"Results ({source('results')})", ("Die", *columns), results)
    freaks = tuple((str(row.die), row.name, combat.effects_in_words(row)) for row in tables.freaks)
    yield Sheet(f"Freak hits ({source('freaks')})", ("Die", "Hit", "Effect"), freaks)
    types = tuple((r.type, str(r.speed), f"{r.normal} / {r.extended}") for r in tables.types)
    yield Sheet(f"Types ({source('types')})", ("Type", "Top speed", "Gun ranges"), types)
    tubes = tuple(
        (r.side.upper(), f"{r.normal} / {r.extended}", r.reloads_in_words) for r in tables.torpedoes
    )
    yield Sheet(f"Torpedoes ({source('torpedoes')})", ("Side", "Ranges", "Reloads"), tubes)
    points = tuple((row.type, str(row.hit), str(row.sunk)) for row in tables.points)
    yield Sheet(f"Points ({source('points')})", ("Type", "A hit", "Sunk"), points)


def cards(view: State) -> Iterator[CardGroup]:
    key = f"{_KEY} Strengths are from {view.scenario.source_of('counters')}."
    for side in SIDES:
        records = [_card(ship, view) for ship in view.units_of(side)]
        if view.scenario.submarines:
            records.append(_submarine(side, view))
        yield CardGroup(side.upper(), records, key)


def _card(ship: Ship, state: State) -> RecordCard:
    counter, performance, _, torpedoes = state.profile(ship)
    berth = state.known_berths.get(ship.name) if ship.present else None
    counts = range(1, combat.MOST_OF_A_KIND + 1)
    printed = (counter.gunnery, counter.torpedo) if counter.torpedo else (counter.gunnery,)
    worn = ("/".join(str(ship.but(w=w).worn(each)) for each in printed) for w in counts)
    loads = 1 + torpedoes.reloads
    speeds = (state.top_speed(ship.but(p=p)) for p in counts)
    tracks = [BoxTrack.of("P hits", speeds, ship.p), BoxTrack.of("W hits", worn, ship.w)]
    for tubes in ship.tubes:
        label, boxes = (tubes.beam or "tubes").capitalize(), [""] * max(loads, tubes.loads)
        tracks.append(BoxTrack.of(label, boxes, loads - tubes.loads))
    particulars: tuple[str, ...] = (
        counter.name if counter.type in counter.name else f"{counter.name} ({counter.type})",
        f"gunnery {counter.gunnery}",
        f"torpedo {counter.torpedo}" if counter.torpedo else "",
        f"defence {counter.defence}",
        f"speed {state.top_speed(ship.but(p=0))}",
        f"guns reach {performance.normal}/{performance.extended}",
        *_circumstances(ship),
    )
    blanks = {
        "Hex": f"{berth.at} {berth.facing}" if berth else "",
        "Speed": str(berth.speed) if berth else "",
        "Freak hit": listed(freak.name for freak in ship.freaks),
    }
    if ship.tubes and torpedoes.reloads:
        reloading = (t for t in ship.tubes if t.loads and t.ready > state.turn.number)
        blanks["Loaded in turn"] = ", ".join(f"{t.ready} {t.beam or ''}".strip() for t in reloading)
    fate = "sunk" if ship.sunk else "left" if ship.left else ""
    particulars = tuple(filter(None, particulars))
    return RecordCard(ship.name, particulars, tuple(tracks), blanks=blanks, fate=fate)


def _submarine(side: str, state: State) -> RecordCard:
    plot = state.plots.get(side)
    return RecordCard(
        "Submarine",
        ("Cut this out, and keep it secret",),
        ticks=(TickBox("Fired", bool(plot and plot.fired)),),
        blanks={"Hex": str(plot.at) if plot else "", "Turn": str(plot.turn) if plot else ""},
    )
