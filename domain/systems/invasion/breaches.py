"""An umpire's overrides: putting a force in a town, and what the rules would never have done."""

from collections.abc import Iterator

from decklog.domain.systems.invasion.state import State
from decklog.domain.words import find_name


def breaches(view: State) -> Iterator[str]:
    for force in view.forces:
        if force.tired > 2:
            yield f"{force.name} has marched more than two days without a slow one."
        place = force.position.place
        if place is not None and force.position.at != view.land.places[place].at:
            yield f"{force.name} is not at the place that it is said to be in."


def put_in_town(state: State, path: tuple[str, ...], town: str) -> State | None:
    """For `Army.position=London`. Its route, which began somewhere else, is cancelled."""
    for force in state.forces:
        if path == ("forces", ".".join(force.key), "position") and not town.startswith("{"):
            there = state.at(find_name(town, state.land.towns(), "town"))
            return state.with_forces(force.but(position=there, route=()))
    return None
