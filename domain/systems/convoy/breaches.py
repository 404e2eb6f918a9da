"""What an umpire's override may have done that the rules never would."""

from collections.abc import Iterator

from decklog.domain.systems.convoy.ships import HULL_HITS_TO_SINK
from decklog.domain.systems.convoy.state import State


def breaches(view: State) -> Iterator[str]:
    sunk = sum(ship.tons for ship in view.ships.values() if ship.is_merchant and not ship.afloat)
    if view.voyage and sunk > view.tally.tons_sunk:
        yield f"Ships of {sunk:,} tons are lost, but tally.tons_sunk is {view.tally.tons_sunk:,}."
    for ship in (ship for ship in view.ships.values() if ship.afloat):
        if ship.damage.hull >= HULL_HITS_TO_SINK:
            yield f"{ship.name} is afloat with {ship.damage.hull} hull hits."
        if ship.at and not ship.withdrawn and not view.area.holds(ship.at):
            yield f"{ship.name} is off the table."
