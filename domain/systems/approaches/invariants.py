"""What must hold for a battle to be playable, what goes with an override, and what the rules
would never have done.
"""

from collections import Counter
from collections.abc import Iterator

from decklog.domain.systems.approaches.model import Phase, State, square_name, top_speed
from decklog.domain.systems.approaches.rules.movement import STACK
from decklog.domain.systems.approaches.rules.victory import DRAW
from decklog.domain.systems.approaches.scenario import ALLIES, AXIS

_WHOSE_STEP = {Phase.SET_UP: AXIS, Phase.CONVOY: ALLIES, Phase.CARDS: AXIS}


def faults(state: State) -> Iterator[str]:
    yield from _faults_of_the_roster(state)
    if state.outcome is None:
        yield from _faults_of_the_cards(state)
        yield from _faults_of_the_turn(state)
    elif state.outcome not in (ALLIES, AXIS, DRAW):
        yield f"outcome must be {ALLIES}, {AXIS} or {DRAW}."


def _faults_of_the_roster(state: State) -> Iterator[str]:
    sides = {listing.name: listing.side for listing in state.scenario.vessels}
    for vessel in state.vessels:
        if vessel.name not in sides:
            yield f"{vessel.name} is not on the scenario's roster."
        elif vessel.side != sides[vessel.name]:
            yield (
                f"{vessel.name} cannot change sides, as these rules take each side's task from "
                f"the roster. To count her as lost, set {vessel.name}.harm=sinking."
            )
        elif vessel.side == AXIS and state.class_of(vessel).cargo:
            yield f"{vessel.name} is an attacker, so her class must be a warship's."
    for listing in state.unseen():
        if listing.side == ALLIES:
            yield f"{listing.name} must stay on the list. To remove her, set her gone=true."


def _faults_of_the_cards(state: State) -> Iterator[str]:
    letters = [card.letter for card in state.cards]
    unseen = [listing.name for listing in state.unseen() if listing.side == AXIS]
    under = {hidden.vessel: hidden.card for hidden in state.hidden}
    for name, letter in under.items():
        if name not in unseen:
            yield f"{name} cannot be under a card: only an attacker that is yet to be seen can."
        elif letter not in letters:
            yield f'{name} is under card "{letter}", which is not on the board.'
        elif list(under.values()).count(letter) > 1:
            yield f"Card {letter} can hide only one vessel."
    if state.turn.step is not Phase.SET_UP:
        for name in unseen:
            if name not in under:
                yield f"{name} must be either in sight or under a card."
    elif not unseen:
        yield "The set-up needs an attacker that is yet to be seen."


def _faults_of_the_turn(state: State) -> Iterator[str]:
    turn = state.turn
    if turn.step is Phase.OVER:
        yield "A battle that is over needs an outcome."
    if (side := _WHOSE_STEP.get(turn.step, turn.side)) != turn.side:
        yield f"The {turn.step} step is played by {side}, so turn.side must be {side}."
    if turn.active:
        vessel = state[turn.active.vessel]
        is_free = vessel.afloat and not vessel.broken and vessel.name not in turn.acted
        is_due = turn.step is Phase.ACTIVATION and vessel.side == turn.side
        if not (is_free and is_due) or state.class_of(vessel).cargo:
            yield f"{vessel.name} is active, but could not act. Add turn.active=none."


def after_override(before: State, view: State) -> State:
    """A vessel that is put out of the fight in the middle of her go has had that go."""
    active = view.turn.active
    stopped = [v.name for v in view.vessels if v.broken or not v.afloat]
    if active and active.vessel in stopped:
        return view.then(active=None, acted=(*view.turn.acted, active.vessel))
    return view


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
