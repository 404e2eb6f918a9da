"""The enemy in a sentence. Aircraft that have only a make and a number are counted."""

import re
from collections.abc import Sequence

from decklog.domain.story.voice import clauses, number, tally
from decklog.domain.systems.convoy.ships import Ship, Type
from decklog.domain.systems.convoy.wording import singular, squadron
from decklog.domain.words import listed

_MOST_NAMES = 5


def introduced(ships: Sequence[Ship]) -> str:
    """`the battleship Gneisenau and five Condors`."""
    others, flight = _apart(ships)
    return clauses([part for part in (squadron(others), flight) if part])


def recalled(ships: Sequence[Ship]) -> str:
    """`Gneisenau and five Condors`, or for many, `three frigates and three destroyers`."""
    others, flight = _apart(ships)
    if len(others) > _MOST_NAMES:
        return tally(singular(ship.type) for ship in ships)
    return listed([*(ship.name for ship in others), *filter(None, [flight])])


def _apart(ships: Sequence[Ship]) -> tuple[Sequence[Ship], str]:
    names = [ship.name for ship in ships if ship.type is Type.AIRCRAFT]
    makes = {re.sub(r" [0-9]+$", "", name) for name in names}
    if len(names) < 2 or len(makes) > 1:
        return ships, ""
    (make,) = makes
    if make.lower() == singular(Type.AIRCRAFT):
        kind = make.lower()
    else:
        kind = f"{make} aircraft" if make.endswith(("s", "x", "z", "h", "y")) else f"{make}s"
    return [s for s in ships if s.type is not Type.AIRCRAFT], f"{number(len(names))} {kind}"
