"""Applies facts to the state. There is no rule here."""

from decklog.domain.log.events import Fact
from decklog.domain.systems.approaches import facts as f
from decklog.domain.systems.approaches.state import Card, State, Step, Turn


def apply(fact: Fact, state: State) -> State:
    match fact:
        case f.PositionTaken(turn=Turn() as turn):
            public = (fact.vessels, turn, fact.cards, fact.hidden, fact.torpedoes, fact.outcome)
            return State(state.scenario, *public)
        case f.PositionTaken():
            return state.but(hidden=fact.hidden)
        case f.TurnBegun():
            return state.but(
                turn=Turn(fact.number, state.turn.step, state.turn.side, fact.spotting)
            )
        case f.StepBegun():
            return state.then(step=fact.step, side=fact.side)
        case f.Activated():
            return state.then(active=fact.activation)
        case f.Finished():
            acted, lurked = (*state.turn.acted, *fact.vessels), state.turn.lurked + fact.lurked
            return state.then(acted=acted, lurked=lurked, active=None)
        case f.Moved():
            return state.with_vessels(*fact.vessels)
        case f.DepthChanged() | f.Harmed():
            return state.with_vessels(fact.vessel)
        case f.Fired():
            return state.then(
                shots=(*state.turn.shots, (state[fact.firer].at, state[fact.target].at))
            )
        case f.Rammed():
            return state
        case f.Launched():
            return state.with_vessels(fact.vessel).but(torpedoes=state.torpedoes + fact.torpedoes)
        case f.TorpedoesRan():
            return state.but(torpedoes=fact.running)
        case f.Ended():
            return state.but(outcome=fact.outcome, hidden=fact.under).then(step=Step.OVER)
    return _to_the_cards(fact, state)


def _to_the_cards(fact: Fact, state: State) -> State:
    match fact:
        case f.CardsLaid():
            return _with_cards(state, fact.cards)
        case f.CardsDrifted():
            drifted = (*state.turn.drifted, *(card.letter for card in fact.cards))
            return _with_cards(state, fact.cards).then(drifted=drifted)
        case f.NothingSeen():
            return _with_cards(state, tuple(state.card(c).but(blank=True) for c in fact.cards))
        case f.Assigned():
            others = (hidden for hidden in state.hidden if hidden.vessel != fact.hidden.vessel)
            return state.but(hidden=(*others, fact.hidden))
        case f.Revealed():
            if fact.spent:
                acted = (*state.turn.acted, fact.vessel.name)
                state = state.then(acted=acted, lurked=state.turn.lurked - 1)
            hidden = tuple(hidden for hidden in state.hidden if hidden.card != fact.card)
            return _without(state, fact.card).with_vessels(fact.vessel).but(hidden=hidden)
        case f.DecoyFound():
            return _without(state, fact.card)
    raise TypeError(f"{fact.kind} is not a Western Approaches fact")


def _with_cards(state: State, cards: tuple[Card, ...]) -> State:
    return state.but(cards=tuple({card.letter: card for card in (*state.cards, *cards)}.values()))


def _without(state: State, letter: str) -> State:
    return state.but(cards=tuple(card for card in state.cards if card.letter != letter))
