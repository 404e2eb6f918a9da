"""How a landing stands: the men at the objective, and those lost."""

from decklog.domain.system import Score
from decklog.domain.systems.landing.state import State, set_out
from decklog.domain.systems.landing.wording import objective
from decklog.domain.words import side_title


def score(state: State) -> Score:
    name = objective(state)
    counts = ", ".join(
        f"{side_title(side)} {state.at_the_objective(side)}" for side in state.scenario.sides
    )
    start = set_out(state.scenario)
    losses = {
        f"{side} men lost": start.men(side) - state.men(side) for side in state.scenario.sides
    }
    if not state.over:
        line = f"Men at {name}: {counts}. The side with more there at the end wins."
        return Score((line,), None, losses)
    verdict = f"The {side_title(state.winner)} side wins." if state.winner else "It is a draw."
    return Score((f"{verdict} Men at {name}: {counts}.",), state.winner or "draw", losses)
