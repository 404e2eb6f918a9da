"""A convoy's roster."""

from collections.abc import Collection, Iterator, Sequence

from decklog.domain.roster import RosterHints, Written
from decklog.domain.systems.convoy.scenario import ConvoyScenario
from decklog.domain.systems.convoy.ships import Type
from decklog.domain.words import counted, listed, spoken


class ConvoyMuster(RosterHints):
    def classes(self, scenario: Written) -> Collection[str]:
        return [kind.value for kind in Type]

    def supplied(self, scenario: ConvoyScenario, units: Sequence[Written]) -> Iterator[str]:
        if unclassed := sum("class" not in unit for unit in units):
            yield f"Taken to be merchantmen, having no class: {counted(unclassed, 'ship')}."
        if kinds := [ship.type for ship in scenario.ships[: len(units)] if ship.knots is None]:
            speeds = (
                f"{spoken(kind)} {scenario.classes[kind].knots}" for kind in dict.fromkeys(kinds)
            )
            ships = counted(len(kinds), "ship")
            yield f"The scenario supplies the speed of {ships}, in knots: {listed(speeds)}."
        if unplaced := sum("station" not in unit for unit in units):
            yield f"The scenario supplies the station of {counted(unplaced, 'ship')}."
