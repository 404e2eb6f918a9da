"""`approaches.victory`."""

from decklog.domain.system import Score
from decklog.domain.systems.approaches.scenario import ALLIES, AXIS
from decklog.domain.systems.approaches.state import Harm, State, Vessel, top_speed

DRAW = "draw"


def is_over(state: State) -> bool:
    """Ruling: when no merchantman can move and no torpedo runs, or at the turn limit."""
    under_way = any(top_speed(ship, state.class_of(ship)) for ship in state.merchants())
    return state.turn.number >= state.scenario.turns or not (under_way or state.torpedoes)


def tasks(state: State) -> dict[str, tuple[int, int]]:
    """For each side, the merchantmen that it has to its credit, and the number that it needs.

    Ruling: only merchantmen count, by hulls. Option: a tanker counts as two.
    """

    def count(ships: list[Vessel]) -> int:
        by_points = state.scenario.options.tankers_count_two
        return sum(state.class_of(ship).cargo if by_points else 1 for ship in ships)

    convoy = [vessel for vessel in state.vessels if state.class_of(vessel).cargo]
    sunk = [ship for ship in convoy if ship.harm is Harm.SINKING]
    across = [ship for ship in convoy if ship.gone and ship not in sunk]
    sides = [v.side for v in state.scenario.vessels if not state.class_of(v).cargo]
    lost = sum(vessel.side == AXIS and vessel.harm is Harm.SINKING for vessel in state.vessels)
    return {
        ALLIES: (count(across), sides.count(ALLIES)),
        AXIS: (count(sunk), sides.count(AXIS) + lost),
    }


def outcome(state: State) -> str:
    """It is a draw if both succeed. Ruling: and if neither does."""
    winners = [side for side, (has, needs) in tasks(state).items() if has >= needs]
    return winners[0] if len(winners) == 1 else DRAW


def score(state: State) -> Score:
    (across, to_cross), (sunk, to_sink) = tasks(state).values()
    verdict = {
        ALLIES: "The Allies win. ",
        AXIS: "The Axis wins. ",
        DRAW: "It is a draw. ",
        None: "",
    }
    line = (
        f"{verdict[state.outcome]}Merchantmen across: {across} (the Allies need {to_cross}). "
        f"Sunk: {sunk} (the Axis needs {to_sink})."
    )
    sinking = [v for v in state.vessels if v.harm is Harm.SINKING]
    warships = [v.side for v in sinking if not state.class_of(v).cargo]
    losses = {
        "merchantmen sunk": len(sinking) - len(warships),
        "escorts sunk": warships.count(ALLIES),
        "attackers sunk": warships.count(AXIS),
    }
    return Score((line,), state.outcome, losses)
