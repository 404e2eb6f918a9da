"""A roster of vessels."""

from collections.abc import Collection

from decklog.domain.muster import Muster, Written, own_names
from decklog.domain.systems.approaches.tables import CLASSES


class ApproachesMuster(Muster):
    def classes(self, scenario: Written) -> Collection[str]:
        return [*CLASSES, *own_names(scenario, "classes")]
