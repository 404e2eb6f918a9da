"""The journal on paper: a card for each counter, and what there is to know of the map."""

from collections.abc import Iterator

from decklog.domain.stationery import Chart, Group, Lookup, Section, Stationery, Track
from decklog.domain.system import AnySystem
from decklog.domain.systems.journal.map import in_words
from decklog.domain.systems.journal.model import ORDERS, Counter, State
from decklog.domain.words import counted, side_title

SPARES = 6
_TALLY = Track.of("Tally", [""] * 8, 0)


class JournalStationery(Stationery):
    def charts(self, system: AnySystem, view: State) -> Iterator[Group]:
        for side in dict.fromkeys(counter.side for counter in view.counters):
            charts = [_chart(counter, view) for counter in view.counters if counter.side == side]
            yield Group(side_title(side) or "Counters", charts)
        spare = Chart("", tracks=(_TALLY,), blanks={"At": "", "Side": "", "Remarks": ""})
        yield Group("Spare counters", [spare] * SPARES)

    def reference(self, system: AnySystem, view: State) -> Iterator[Section]:
        scenario = view.scenario
        places = Lookup.of(("Place", "Square"), ((p.name, p.at) for p in scenario.places))
        yield Section.of(
            "The game",
            "A journal has no rules. Play by your own, and record each throw, card and move.",
            f"The map has {counted(scenario.columns, 'column')}, lettered from A, and "
            f"{counted(scenario.rows, 'row')}, numbered from 1.",
            *[places] * bool(scenario.places),
        )
        rows = ((order.__struct_config__.tag, order.__doc__) for order in ORDERS)
        yield Section.of("Orders", Lookup.of(("Order", "Does"), rows))


def _chart(counter: Counter, state: State) -> Chart:
    blanks = {"At": in_words(counter.at, state.scenario), "Remarks": counter.remarks}
    return Chart(counter.name, tracks=(_TALLY,), blanks=blanks, fate="hidden" * counter.hidden)
