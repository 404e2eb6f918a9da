"""What an umpire's override may have done that the rules never would."""

from collections.abc import Iterator

from decklog.domain.systems.portable.state import State


def breaches(view: State) -> Iterator[str]:
    yield from view.scenario.sea.misplaced({n: s.at for n, s in view.ships.items() if s.present})
    for ship in view.ships.values():
        if ship.flotation > ship.full_flotation:
            yield f"{ship.name} has more than her full flotation of {ship.full_flotation}."
