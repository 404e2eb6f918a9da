"""The ships' record sheets, and the tables in force, each with whose it is."""

from collections.abc import Iterator

from decklog.domain.scene import Sheet
from decklog.domain.systems.ca import narration, victory
from decklog.domain.systems.ca.results import SCORES
from decklog.domain.systems.ca.scenario import SIDES
from decklog.domain.systems.ca.state import Ship, State, Tubes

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


def sheets(view: State) -> Iterator[Sheet]:
    source = view.scenario.source_of("counters")
    for side in SIDES:
        rows = tuple(_row(ship, view) for ship in view.ships.values() if ship.side == side)
        yield Sheet(f"{side.upper()} ships (strengths from {source})", _COLUMNS, rows)
    plots = tuple((s.upper(), str(p.at), str(p.turn)) for s, p in sorted(view.plots.items()))
    if plots:
        yield Sheet("Submarines", ("Side", "Hex", "Turn"), plots)
    yield from _tables(view)


def _row(ship: Ship, state: State) -> tuple[str, ...]:
    counter = state.profile(ship).counter
    berth = (state.contacts | state.berths).get(ship.name) if ship.present else None
    last = state.last_seen.get(ship.name)
    last_seen = f"last seen in {last.at}, turn {last.turn}" if last else ""
    notes = {
        "sunk": ship.sunk,
        "left the map": ship.left,
        "dead in the water": ship.present and not state.top_speed(ship),
        last_seen: last and ship.present and not berth,
    } | {freak.name: ship.present for freak in ship.freaks}
    return (
        ship.name,
        ship.counter,
        *((str(berth.at), berth.facing, str(berth.speed)) if berth else ("", "", "")),
        *(_strength(ship, printed) for printed in (counter.gunnery, counter.torpedo)),
        str(counter.defence),
        narration.damage(ship),
        "; ".join(_tubes(tubes, state) for tubes in ship.tubes if ship.present),
        ", ".join(note for note, applies in notes.items() if applies),
        str(victory.cost(ship, state) or ""),
    )


def _strength(ship: Ship, printed: int) -> str:
    return f"{ship.worn(printed)} of {printed}" if ship.w and printed else str(printed or "")


def _tubes(tubes: Tubes, state: State) -> str:
    text = "loaded" + f" +{tubes.loads - 1}" * (tubes.loads > 1)
    if not tubes.loads or tubes.ready > state.turn.number:
        text = f"ready in turn {tubes.ready}" if tubes.loads else "empty"
    return f"{tubes.beam} {text}" if tubes.beam else text


def _tables(state: State) -> Iterator[Sheet]:
    tables, source, columns = state.scenario.tables, state.scenario.source_of, state.results.columns
    results = tuple(zip(map(str, SCORES), *columns.values(), strict=True))
    yield Sheet(f"Results ({source('results')})", ("Die", *columns), results)
    freaks = tuple((str(row.die), row.name, narration.effects(row)) for row in tables.freaks)
    yield Sheet(f"Freak hits ({source('freaks')})", ("Die", "Hit", "Effect"), freaks)
    types = tuple((r.type, str(r.speed), f"{r.normal} / {r.extended}") for r in tables.types)
    yield Sheet(f"Types ({source('types')})", ("Type", "Top speed", "Gun ranges"), types)
    tubes = tuple(
        (
            r.side.upper(),
            f"{r.normal} / {r.extended}",
            f"{r.reloads}, in {r.reload_turns} turns" if r.reloads else "none",
        )
        for r in tables.torpedoes
    )
    yield Sheet(f"Torpedoes ({source('torpedoes')})", ("Side", "Ranges", "Reloads"), tubes)
    points = tuple((row.type, str(row.hit), str(row.sunk)) for row in tables.points)
    yield Sheet(f"Points ({source('points')})", ("Type", "A hit", "Sunk"), points)
