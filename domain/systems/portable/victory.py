"""`portable.victory`, which is a house rule."""

from fractions import Fraction

from decklog.domain.system import Score
from decklog.domain.systems.portable.state import State
from decklog.domain.words import side_title

DRAW = "draw"


def outcome(state: State) -> str | None:
    """Judged after each turn's fire. If both sides are beaten at once, their losses decide."""
    sides = state.scenario.sides
    fighting = [side for side in sides if any(not s.breaking_off for s in state.fleet(side))]
    if len(fighting) == 1:
        return fighting[0]
    if fighting and state.turn.number < state.scenario.house.turns:
        return None
    shares = {side: _share_lost(side, state) for side in sides}
    return min(shares, key=shares.__getitem__) if len({*shares.values()}) == 2 else DRAW


def _share_lost(side: str, state: State) -> Fraction:
    """A side whose every ship has been captured has lost everything."""
    lost, full = flotation_lost(side, state)
    return Fraction(lost, full) if full else Fraction(1)


def flotation_lost(side: str, state: State) -> tuple[int, int]:
    """So much, out of so much."""
    full = sum(ship.full_flotation for ship in state.fleet(side))
    return full - sum(ship.flotation for ship in state.fleet(side)), full


def score(state: State) -> Score:
    losses = ", ".join(
        "{} {} of {}".format(side_title(side), *flotation_lost(side, state))
        for side in state.scenario.sides
    )
    verdict = {None: "", DRAW: "It is a draw. "}.get(
        state.outcome, f"The {side_title(state.outcome or '')} side wins. "
    )
    lost = {}
    for side in state.scenario.sides:
        lost[f"{side} flotation lost"] = flotation_lost(side, state)[0]
        lost[f"{side} ships sunk"] = sum(ship.flotation <= 0 for ship in state.fleet(side))
    return Score((f"{verdict}Flotation lost: {losses}.",), state.outcome, lost)
