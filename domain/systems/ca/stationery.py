"""The refitted "CA" on paper: a record for each ship."""

from collections.abc import Iterator

from decklog.domain.printouts import BoxTrack, CardGroup, RecordCard, Section, Stationery, TickBox
from decklog.domain.system import AnySystem
from decklog.domain.systems.ca import hits, reference
from decklog.domain.systems.ca.scenario import SIDES
from decklog.domain.systems.ca.state import Ship, State
from decklog.domain.words import listed

_KEY = (
    "Under a P box is her top speed once it is crossed, and under a W box her gunnery / torpedo "
    f"strength. {hits.SINKING} hits sink her."
)


class CaStationery(Stationery):
    credit = (
        "Unmarked rules are from “Refitting CA”, by Karl Wiegers and David Bieksza, in MOVES 30, "
        "for SPI’s “CA”."
    )

    def charts(self, system: AnySystem, view: State) -> Iterator[CardGroup]:
        key = f"{_KEY} Strengths are from {view.scenario.source_of('counters')}."
        for side in SIDES:
            charts = [_chart(ship, view) for ship in view.ships.values() if ship.side == side]
            boat = [_submarine(side, view)] * view.scenario.submarines
            yield CardGroup(side.upper(), charts + boat, key)

    def reference(self, system: AnySystem, view: State) -> Iterator[Section]:
        return reference.sections(view)


def _chart(ship: Ship, state: State) -> RecordCard:
    counter, performance, _, torpedoes = state.profile(ship)
    berth = (state.contacts | state.berths).get(ship.name) if ship.present else None
    counts = range(1, hits.MOST_OF_A_KIND + 1)
    printed = (counter.gunnery, counter.torpedo) if counter.torpedo else (counter.gunnery,)
    worn = ("/".join(str(ship.but(w=w).worn(each)) for each in printed) for w in counts)
    loads = 1 + torpedoes.reloads
    tracks = (
        BoxTrack.of("P hits", (state.top_speed(ship.but(p=p)) for p in counts), ship.p),
        BoxTrack.of("W hits", worn, ship.w),
        *(
            BoxTrack.of(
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
    return RecordCard(ship.name, particulars, tracks, blanks=blanks, fate=fate)


def _submarine(side: str, state: State) -> RecordCard:
    plot = state.plots.get(side)
    return RecordCard(
        "Submarine",
        ("Cut this out, and keep it secret",),
        ticks=(TickBox("Fired", bool(plot and plot.fired)),),
        blanks={"Hex": str(plot.at) if plot else "", "Turn": str(plot.turn) if plot else ""},
    )
