"""The words for navies and for ships."""

import re
from collections import Counter

from decklog.domain.story.sea_fight.record import Navy
from decklog.domain.story.voice import a_or_some
from decklog.domain.systems.ca.scenario import IJN, Type
from decklog.domain.systems.ca.state import Ship, State
from decklog.domain.words import listed

_KINDS = {
    Type.BB: "battleship",
    Type.BC: "battlecruiser",
    Type.CA: "heavy cruiser",
    Type.CL: "light cruiser",
    Type.DD: "destroyer",
}


def navy(side: str, state: State) -> Navy:
    """USN counters may stand for other flags, which only the scenario's own words can tell."""
    if side == IJN:
        return Navy(side, "the Japanese", "Japanese")
    mixed = re.search(r"\bAllie[sd]\b", state.scenario.description)
    return Navy(side, "the Allies", "Allied") if mixed else Navy(side, "the Americans", "American")


def kind(ship: Ship, state: State) -> str:
    return _KINDS[state.profile(ship).counter.type]


def force(side: str, state: State) -> str:
    """`two heavy cruisers and a destroyer`."""
    counts = Counter(kind(ship, state) for ship in state.fleet(side))
    return listed(a_or_some(counts[k], k) for k in _KINDS.values() if counts[k]) or "nothing afloat"
