"""Blockade, behind the `System` protocol."""

from random import Random

from decklog.domain.chance.table import Table
from decklog.domain.errors import Refused
from decklog.domain.log.events import Fact
from decklog.domain.log.lanes import OPEN
from decklog.domain.scene import Scene, Sheet
from decklog.domain.system import Offer, Order, Score, SetUp, System, Telling, Weight
from tests.contract.blockade_0_1_0 import rules
from tests.contract.blockade_0_1_0.chart import chart
from tests.contract.blockade_0_1_0.rules import Channel, Night, Search, Side, State, Steer

ORDER_OF: dict[str, type[Steer | Search]] = {Side.RUNNER: Steer, Side.CRUISER: Search}


class Blockade(System[Night, State]):
    name = "blockade"
    version = 1
    scenario_type = Night
    state_type = State
    orders = (Steer, Search)
    facts = (
        rules.Steered,
        rules.WatchBegun,
        rules.Searched,
        rules.PositionTaken,
        rules.CoursePlotted,
    )
    amendable = ("watches", "automaton")
    sealed_orders_show = True
    rules = rules.RULES

    def sides(self, scenario: Night) -> tuple[str, ...]:
        return tuple(side.value for side in Side)

    def blank(self, scenario: Night) -> State:
        return State(scenario)

    def evolve(self, state: State, fact: Fact) -> State:
        return rules.evolve(state, fact)

    def to_move(self, view: State) -> tuple[str, ...]:
        return () if view.winner else (Side.CRUISER if view.under_way else Side.RUNNER,)

    # Orders

    def offers(self, view: State, side: str) -> list[Offer]:
        orders = map(ORDER_OF[side], Channel)
        return [Offer(order, self.describe(order)) for order in orders]

    def check(self, view: State, side: str, order: Order) -> Order:
        if not isinstance(order, ORDER_OF[side]):
            raise Refused(f"The {side} cannot {order.kind}.")
        return order

    def carry_out(self, side: str, order: Steer | Search, table: Table[State]) -> None:
        rule = rules.steer if isinstance(order, Steer) else rules.search
        rule(order.channel, table)

    # The secret

    def keeps_secrets(self, view: State) -> bool:
        return True

    def lane_of(self, view: State, side: str, order: Order) -> str:
        return side if isinstance(order, Steer) else OPEN

    def deal(self, view: State, side: str, random: Random) -> State:
        if side == Side.RUNNER:
            return view
        course = [
            random.choice([each for each in Channel if (each == sweep.channel) == sweep.found])
            for sweep in view.sweeps
        ]
        if view.under_way:
            course.append(random.choice(list(Channel)))
        return view.but(course=tuple(course))

    def position(self, state: State) -> SetUp:
        yield OPEN, rules.PositionTaken(1, state.sweeps, state.damage, state.under_way)
        yield Side.RUNNER, rules.CoursePlotted(1, state.course)

    # The automaton

    def automatic_sides(self, view: State) -> tuple[str, ...]:
        return view.scenario.automaton

    def throws_to_decide(self, view: State, side: str) -> bool:
        return True

    def decide(self, view: State, side: str, random: Random) -> Order:
        return random.choice(self.offers(view, side)).order

    # Showing

    def chapter(self, view: State) -> str:
        return f"Watch {view.watch}"

    def turn(self, view: State) -> int:
        return view.watch

    def situation(self, view: State) -> str:
        runner, cruiser = view.scenario.runner, view.scenario.cruiser
        if view.winner:
            return f"{runner} is safe in port." if view.hull else f"{runner} is sunk."
        step = f"{cruiser} is to search" if view.under_way else f"{runner} is to steer"
        return f"Watch {view.watch} of {view.scenario.watches}: {step}."

    def describe(self, order: Order) -> str:
        assert isinstance(order, Steer | Search)
        return f"{'steer for' if isinstance(order, Steer) else 'search'} the {order.channel}"

    def narrate(self, before: State, fact: Fact) -> Telling:
        runner, cruiser = before.scenario.runner, before.scenario.cruiser
        match fact:
            case rules.Steered(channel):
                return Telling(f"{runner} steers for the {channel}.", Weight.RESULT)
            case rules.WatchBegun():
                return Telling(f"{runner} is under way in the dark.")
            case rules.Searched(channel, found, damage):
                shot = ("misses", "hits her", "rakes her")[damage]
                text = f"{cruiser} searches the {channel} in vain."
                if found:
                    text = f"{cruiser} finds {runner} in the {channel}, and {shot}."
                if (after := rules.evolve(before, fact)).winner:
                    text += f" {self.situation(after)}"
                return Telling(text, Weight.NEWS, closes=True)
        return Telling("The position is set out.")

    def scene(self, view: State) -> Scene:
        return chart(view)

    def sheets(self, view: State) -> list[Sheet]:
        row = (view.scenario.runner, f"{view.hull} of {view.scenario.hull}", ", ".join(view.course))
        return [Sheet("The runner", ("Ship", "Hull", "Course"), (row,))]

    def score(self, view: State) -> Score:
        lost = view.scenario.hull - view.hull
        line = f"The {view.winner} wins." if view.winner else f"Hull left: {view.hull}."
        return Score((line,), view.winner, {"points of hull lost": lost})
