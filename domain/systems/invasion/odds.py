"""The procedures whose exact odds can be asked for. Each runs the throw that play makes."""

from typing import Annotated

from msgspec import Meta

from decklog.domain.chance.table import Source, bare_table
from decklog.domain.frozen import Frozen
from decklog.domain.system import OddsCase
from decklog.domain.systems.invasion import fleet


class Fleet(Frozen):
    ships: Annotated[int, Meta(ge=1, le=100_000)]


def _arrival(given: Fleet, source: Source) -> int:
    return fleet.ships_arriving(given.ships, bare_table(source))


CASES = {fleet.ARRIVAL: OddsCase("How many of a fleet arrive", Fleet, _arrival)}
