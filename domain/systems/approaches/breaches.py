"""What an umpire's override may have done that the rules never would."""

from collections import Counter
from collections.abc import Iterator

from decklog.domain.systems.approaches.movement import STACK
from decklog.domain.systems.approaches.state import State, square_name, top_speed


def breaches(view: State) -> Iterator[str]:
    for vessel in (vessel for vessel in view.vessels if vessel.afloat):
        kind = view.class_of(vessel)
        if not view.is_on_board(vessel.at) or (view.is_land(vessel.at) and not kind.aircraft):
            yield f"{vessel.name} is off the board, or on land."
        if vessel.speed > top_speed(vessel, kind):
            yield f"{vessel.name} is above her top speed of {top_speed(vessel, kind)}."
        if vessel.markers and not kind.submarine:
            yield f"{vessel.name} is under water, and is not a submarine."
        if vessel.heading % 45:
            yield f"The heading of {vessel.name} is not a multiple of 45."
    for at, ships in Counter(vessel.at for vessel in view.on_the_surface()).items():
        if ships > STACK:
            yield f"There are {ships} ships on {square_name(at)}."
