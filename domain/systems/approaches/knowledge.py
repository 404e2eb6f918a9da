"""The attacker's secrets: kept apart in a position, and made up for one who cannot see them."""

from random import Random

from decklog.domain.log.lanes import OPEN
from decklog.domain.system import SetUp
from decklog.domain.systems.approaches.facts import PositionTaken
from decklog.domain.systems.approaches.scenario import AXIS
from decklog.domain.systems.approaches.state import Hidden, State

POSITION_VERSION = 1


def position(state: State) -> SetUp:
    disclosed = state.hidden if state.outcome else ()
    public = (state.turn, state.vessels, state.cards, state.torpedoes, state.outcome)
    return [
        (OPEN, PositionTaken(POSITION_VERSION, disclosed, *public)),
        (AXIS, PositionTaken(POSITION_VERSION, state.hidden)),
    ]


def deal(view: State, side: str, random: Random) -> State:
    """A card that has shown nothing can hide only a submerged boat."""
    if side == AXIS:
        return view
    cards, dealt = random.sample(view.cards, len(view.cards)), []
    for listing in sorted(view.unseen(), key=lambda v: view.class_of(v).submarine):
        submerged = view.class_of(listing).submarine
        if card := next((card for card in cards if submerged or not card.blank), None):
            cards.remove(card)
            dealt.append(Hidden(listing.name, card.letter, submerged))
    return view.but(hidden=tuple(dealt))
