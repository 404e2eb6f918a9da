"""Taking turns, and who has won at the end of them."""

from decklog.domain import kit
from decklog.domain.printouts import house
from decklog.domain.system import Rule, Score, Weight
from decklog.domain.systems.landing.model import SHIP_LENGTH, LandingTable, State, inches, set_out
from decklog.domain.systems.landing.rules import fighting
from decklog.domain.words import counted, side_title

TURN = Rule(
    "The move",
    id="landing.turn",
    published=f"Ships are {inches(SHIP_LENGTH)} inches long. Their soldiers fire, board and land.",
    house="In its side’s turn a unit may move, fire cannon, use either muskets or grenades, and "
    "land men, in any order. Units that touch the enemy then fight a melee.",
)
VICTORY = Rule(
    "Victory",
    id="landing.victory",
    house="After the last move, the side with more men ashore at the objective wins. A side with "
    "no men left loses at once.",
)


class Done(kit.GameOrder, tag="done"):
    """End your turn. Units that touch the enemy then fight hand to hand."""

    ends_step = True
    wording = "end the turn"


def finish(side: str, table: LandingTable) -> None:
    fighting.fight_melees(side, table)
    state = table.state
    first, second = state.scenario.sides
    if not (state.men(first) and state.men(second)):
        table.declare(Ended(next(filter(state.men, (first, second)), None)))
    elif side == first:
        table.declare(TurnBegun(state.move, second))
    elif state.move < state.house.moves:
        table.declare(TurnBegun(state.move + 1, first))
    else:
        lead = state.at_the_objective(first) - state.at_the_objective(second)
        table.declare(Ended(first if lead > 0 else second if lead < 0 else None))


def situation(view: State) -> str:
    if view.over:
        return "The action is over."
    return f"Move {view.move} of {view.house.moves}: the {side_title(view.side)} side's turn."


def score(view: State) -> Score:
    name = view.goal_name
    counts = ", ".join(
        f"{side_title(side)} {view.at_the_objective(side)}" for side in view.scenario.sides
    )
    start = set_out(view.scenario)
    losses = {f"{side} men lost": start.men(side) - view.men(side) for side in view.scenario.sides}
    if not view.over:
        line = f"Men at {name}: {counts}. The side with more there at the end wins."
        return Score((line,), None, losses)
    verdict = f"The {side_title(view.winner)} side wins." if view.winner else "It is a draw."
    return Score((f"{verdict} Men at {name}: {counts}.",), view.winner or "draw", losses)


class TurnBegun(kit.GameFact, tag="landing.turn-begun"):
    weight = Weight.DETAIL
    move: int
    side: str

    def apply(self, state: State) -> State:
        rested = (unit.but(done=()) for unit in state.units)
        return state.with_units(*rested).but(move=self.move, side=self.side, shots=())


class Ended(kit.Update, tag="landing.ended"):
    also_sets = {"over": True}
    winner: str | None


@kit.printed_with(TURN)
def _who_is_first(view: State) -> kit.Passages:
    first, second = map(side_title, view.scenario.sides)
    yield house(f"In each move, {first} and then {second} take a turn.")


@kit.printed_with(VICTORY)
def _the_objective(view: State) -> kit.Passages:
    yield house(
        f"The game lasts for {counted(view.house.moves, 'move')}. The objective is the ground "
        f"within {view.scenario.objective.radius}″ of {view.goal_name}."
    )
