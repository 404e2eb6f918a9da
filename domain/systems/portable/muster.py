"""What may be amiss in a roster of dreadnoughts."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from decklog.domain.muster import Muster, Written
from decklog.domain.story.voice import named
from decklog.domain.systems.portable.scenario import Listing, PortableScenario

_TONS_A_CUBIC_INCH = 3
"""Of calibre. Hardly any ship but a monitor was smaller than this for her guns."""


class PortableMuster(Muster):
    def supplied(self, scenario: PortableScenario, units: Sequence[Written]) -> Iterator[str]:
        ships = scenario.ships[: len(units)]
        doubts = {
            "These have no guns, for want of a Guns column or cell": [
                ship for ship, unit in zip(ships, units, strict=True) if "guns" not in unit
            ],
            "These have light armour, for want of a Belt in inches": [
                ship
                for ship, unit in zip(ships, units, strict=True)
                if not unit.keys() & {"belt", "armour"}
            ],
            "Guns and belts are read in inches, but these may be in centimetres": [
                ship for ship in ships if _is_overgunned(ship)
            ],
        }
        for doubt, which in doubts.items():
            if which:
                yield f"{doubt}: {named([ship.name for ship in which], 'ships')}."


def _is_overgunned(ship: Listing) -> bool:
    calibres = map(Decimal, re.findall(r"x ([0-9]+(?:\.[0-9]+)?)", ship.guns))
    return ship.tons is not None and ship.tons < _TONS_A_CUBIC_INCH * max(calibres, default=0) ** 3
