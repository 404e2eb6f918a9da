"""A list of garrisons, which may have a column for each troop type."""

from collections.abc import Collection, Mapping

from decklog.domain.roster import RosterHints, Written, own_names
from decklog.domain.systems.invasion.troops import ARMS


class InvasionMuster(RosterHints):
    def tallies(self, scenario: Written) -> Mapping[str, Collection[str]]:
        return {"troops": [*ARMS, *own_names(scenario, "troop_types")]}
