"""A roster of vessels."""

from collections.abc import Collection

from decklog.domain.roster import RosterHints, Written, own_names
from decklog.domain.systems.approaches.tables import CLASSES


class ApproachesMuster(RosterHints):
    def classes(self, scenario: Written) -> Collection[str]:
        return [*CLASSES, *own_names(scenario, "classes")]
