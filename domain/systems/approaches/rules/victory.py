"""When the battle ends, and who has won."""

from decklog.domain import kit
from decklog.domain.printouts import ruling
from decklog.domain.system import Rule, Score, Telling, Weight
from decklog.domain.systems.approaches.model import Harm, Hidden, Phase, State, Vessel, top_speed
from decklog.domain.systems.approaches.scenario import ALLIES, AXIS
from decklog.domain.words import counted

DRAW = "draw"
_VERDICTS = {ALLIES: "The Allies win. ", AXIS: "The Axis wins. ", DRAW: "It is a draw. ", None: ""}

VICTORY = Rule(
    "Victory",
    id="approaches.victory",
    published="The convoy must get a ship across for each escort. The attacker must sink one for "
    "each of his vessels, and one more for each that he loses. If both succeed, it is a draw.",
    ruling="It is also a draw if neither succeeds. Only merchantmen count. Play ends when none can "
    "move and no torpedo runs, or at the turn limit.",
)


def is_over(state: State) -> bool:
    under_way = any(top_speed(ship, state.class_of(ship)) for ship in state.merchants())
    return state.turn.number >= state.scenario.turns or not (under_way or state.torpedoes)


def fates(state: State) -> tuple[list[Vessel], list[Vessel], list[Vessel]]:
    """The merchantmen that have got across, those that are sunk, and the warships that are sunk."""
    convoy = [vessel for vessel in state.vessels if state.class_of(vessel).cargo]
    across = [ship for ship in convoy if ship.gone and ship.harm is not Harm.SINKING]
    sunk = [ship for ship in convoy if ship.harm is Harm.SINKING]
    warships = [v for v in state.vessels if v.harm is Harm.SINKING and not state.class_of(v).cargo]
    return across, sunk, warships


def tasks(state: State) -> dict[str, tuple[int, int]]:
    """For each side, the merchantmen that it has to its credit, and the number that it needs."""

    def count(ships: list[Vessel]) -> int:
        by_points = state.scenario.options.tankers_count_two
        return sum(state.class_of(ship).cargo if by_points else 1 for ship in ships)

    across, sunk, warships = fates(state)
    sides = [v.side for v in state.scenario.vessels if not state.class_of(v).cargo]
    lost = sum(vessel.side == AXIS for vessel in warships)
    return {
        ALLIES: (count(across), sides.count(ALLIES)),
        AXIS: (count(sunk), sides.count(AXIS) + lost),
    }


def outcome(state: State) -> str:
    winners = [side for side, (has, needs) in tasks(state).items() if has >= needs]
    return winners[0] if len(winners) == 1 else DRAW


def score(view: State) -> Score:
    (across, to_cross), (sunk, to_sink) = tasks(view).values()
    line = (
        f"{_VERDICTS[view.outcome]}Merchantmen across: {across} (the Allies need {to_cross}). "
        f"Sunk: {sunk} (the Axis needs {to_sink})."
    )
    _, merchantmen, warships = fates(view)
    losses = {
        "merchantmen sunk": len(merchantmen),
        "escorts sunk": sum(vessel.side == ALLIES for vessel in warships),
        "attackers sunk": sum(vessel.side == AXIS for vessel in warships),
    }
    return Score((line,), view.outcome, losses)


class Ended(kit.GameFact, tag="approaches.ended"):
    """`under` restates in the open what was never found."""

    outcome: str
    under: tuple[Hidden, ...]

    def apply(self, state: State) -> State:
        return state.but(outcome=self.outcome, hidden=self.under).then(step=Phase.OVER)

    def tell(self, before: State) -> Telling:
        never_found = (f"{hidden.vessel} was under card {hidden.card}." for hidden in self.under)
        return Telling(" ".join((*score(self.apply(before)).lines, *never_found)), Weight.NEWS)


@kit.printed_with(VICTORY)
def _numbers(view: State) -> kit.Passages:
    scenario, (_, escorts) = view.scenario, tasks(view)[ALLIES]
    attackers = sum(listing.side == AXIS for listing in scenario.vessels)
    yield f"Here that is {counted(escorts, 'escort')} and {counted(attackers, 'attacker')}."
    tanker = "two ships" if scenario.options.tankers_count_two else "one ship"
    yield ruling(f"A tanker is {tanker}. The limit is {counted(scenario.turns, 'turn')}.")
