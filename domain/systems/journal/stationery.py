"""The journal on paper: a card for each counter, and what there is to know of the map."""

from collections.abc import Iterator

from decklog.domain.printouts import (
    BoxTrack,
    CardGroup,
    PrintedTable,
    RecordCard,
    Section,
    Stationery,
)
from decklog.domain.system import AnySystem
from decklog.domain.systems.journal.map import in_words
from decklog.domain.systems.journal.model import ORDERS, Counter, State
from decklog.domain.words import counted, side_title

SPARES = 6
_TALLY = BoxTrack.of("Tally", [""] * 8, 0)


class JournalStationery(Stationery):
    def charts(self, system: AnySystem, view: State) -> Iterator[CardGroup]:
        for side in dict.fromkeys(counter.side for counter in view.counters):
            charts = [_chart(counter, view) for counter in view.counters if counter.side == side]
            yield CardGroup(side_title(side) or "Counters", charts)
        spare = RecordCard("", tracks=(_TALLY,), blanks={"At": "", "Side": "", "Remarks": ""})
        yield CardGroup("Spare counters", [spare] * SPARES)

    def reference(self, system: AnySystem, view: State) -> Iterator[Section]:
        scenario = view.scenario
        places = PrintedTable.of(("Place", "Square"), ((p.name, p.at) for p in scenario.places))
        yield Section.of(
            "The game",
            "A journal has no rules. Play by your own, and record each throw, card and move.",
            f"The map has {counted(scenario.columns, 'column')}, lettered from A, and "
            f"{counted(scenario.rows, 'row')}, numbered from 1.",
            *[places] * bool(scenario.places),
        )
        rows = ((order.__struct_config__.tag, order.__doc__) for order in ORDERS)
        yield Section.of("Orders", PrintedTable.of(("Order", "Does"), rows))


def _chart(counter: Counter, state: State) -> RecordCard:
    blanks = {"At": in_words(counter.at, state.scenario), "Remarks": counter.remarks}
    return RecordCard(counter.name, tracks=(_TALLY,), blanks=blanks, fate="hidden" * counter.hidden)
