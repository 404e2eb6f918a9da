"""What an umpire's override may have done that the rules never would."""

from collections.abc import Iterator

from decklog.domain.systems.ca.hits import MOST_OF_A_KIND, SINKING
from decklog.domain.systems.ca.state import State


def breaches(view: State) -> Iterator[str]:
    berths = {name: berth for name, berth in view.berths.items() if view[name].present}
    yield from view.scenario.sea.misplaced({name: berth.at for name, berth in berths.items()})
    for ship in (ship for ship in view.ships.values() if ship.present):
        if max(ship.p, ship.w) > MOST_OF_A_KIND:
            yield f"{ship.name} has more than {MOST_OF_A_KIND} hits of a kind."
        if ship.p + ship.w >= SINKING:
            yield f"{ship.name} is afloat with {ship.p + ship.w} hits."
        if ship.name in berths and berths[ship.name].speed > view.top_speed(ship):
            yield f"{ship.name} is above her top speed of {view.top_speed(ship)}."
