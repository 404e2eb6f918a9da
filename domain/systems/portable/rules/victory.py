"""Who has won."""

from collections.abc import Iterator
from fractions import Fraction

from decklog.domain import kit
from decklog.domain.printouts import RuleText, house
from decklog.domain.system import Rule, Score, Telling, Weight
from decklog.domain.systems.portable.model import State
from decklog.domain.words import side_title

DRAW = "draw"

VICTORY = Rule(
    "Victory",
    id="portable.victory",
    house="A side with no ship above her critical point loses. After the last turn, the side that "
    "has lost the smaller share of its flotation wins.",
)


def outcome(state: State) -> str | None:
    """Judged after each turn's fire. If both sides are beaten at once, their losses decide."""
    sides = state.scenario.sides
    fighting = [side for side in sides if any(not s.breaking_off for s in state.units_of(side))]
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
    full = sum(ship.full_flotation for ship in state.units_of(side))
    return full - sum(ship.flotation for ship in state.units_of(side)), full


def score(view: State) -> Score:
    losses = ", ".join(
        "{} {} of {}".format(side_title(side), *flotation_lost(side, view))
        for side in view.scenario.sides
    )
    verdict = {None: "", DRAW: "It is a draw. "}.get(
        view.outcome, f"The {side_title(view.outcome or '')} side wins. "
    )
    lost = {}
    for side in view.scenario.sides:
        lost[f"{side} flotation lost"] = flotation_lost(side, view)[0]
        lost[f"{side} ships sunk"] = sum(ship.flotation <= 0 for ship in view.units_of(side))
    return Score((f"{verdict}Flotation lost: {losses}.",), view.outcome, lost)


class Ended(kit.Update, tag="portable.ended"):
    outcome: str

    def tell(self, before: State) -> Telling:
        return Telling(score(self.apply(before)).lines[0], Weight.NEWS)


@kit.printed_with(VICTORY)
def _last_turn(view: State) -> Iterator[RuleText]:
    yield house(f"The game lasts for {view.scenario.house.turns} turns.")
