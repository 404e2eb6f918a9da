"""What an umpire's override may have done that the rules never would."""

from collections.abc import Iterator

from decklog.domain.systems.invasion.state import State


def breaches(state: State) -> Iterator[str]:
    for force in state.forces:
        if not any(force.troops.values()):
            yield f"{force.name} has no men."
        if force.tired > 2:
            yield f"{force.name} has marched more than two days without a slow one."
        place = force.position.place
        if place is not None and force.position.at != state.land.places[place].at:
            yield f"{force.name} is not at the place that it is said to be in."
