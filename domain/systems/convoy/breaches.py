"""What an umpire's override may have done that the rules never would."""

from collections.abc import Iterator

from decklog.domain.systems.convoy.ships import HULL_HITS_TO_SINK
from decklog.domain.systems.convoy.state import State


def breaches(state: State) -> Iterator[str]:
    sunk = sum(ship.tons for ship in state.ships.values() if ship.is_merchant and not ship.afloat)
    if state.voyage and sunk > state.tally.tons_sunk:
        yield f"Ships of {sunk:,} tons are lost, but tally.tons_sunk is {state.tally.tons_sunk:,}."
    for ship in (ship for ship in state.ships.values() if ship.afloat):
        if ship.damage.hull >= HULL_HITS_TO_SINK:
            yield f"{ship.name} is afloat with {ship.damage.hull} hull hits."
        if ship.damage.turrets > ship.turrets:
            yield f"{ship.name} has lost more turrets than she has."
        if ship.at and not ship.withdrawn and not state.area.holds(ship.at):
            yield f"{ship.name} is off the table."
