"""Each side's submarine, and the American PT boat."""

from decimal import Decimal
from typing import Self

from decklog.domain import kit
from decklog.domain.boards.hex_grid import Hex, obstruction
from decklog.domain.causes import Causes, PastEvent
from decklog.domain.errors import Refused
from decklog.domain.kit.hex_chart import HexChart
from decklog.domain.map_input import Outlook
from decklog.domain.system import Name, OrderField, Rule, Telling, Weight
from decklog.domain.systems.ca.model import Plot, SeaTable, Ship, State
from decklog.domain.systems.ca.rules import combat, movement
from decklog.domain.systems.ca.scenario import IJN, USN, Type, enemy_of

FIRST_TURN, STRENGTH, RANGE = 3, 10, 4
MOST_DEFENCE = 20
"""The submarine needs odds of at least 1-2."""

SUBMARINE = Rule(
    "Submarines",
    id="ca.submarine",
    published=f"Plot a submarine in secret: a sea hex, and a turn from {FIRST_TURN} on. She then "
    f"fires at strength {STRENGTH} at the largest enemy within {RANGE} hexes whose defence is "
    f"{MOST_DEFENCE} or less, or at an enemy in the way.",
    ruling="Largest is by defence, then nearness, then a die.",
)
PT_BOAT = Rule(
    "The PT boat",
    id="ca.pt-boat",
    published="Once, in an IJN gunnery phase, the USN’s PT boat attacks a DD. She fires nothing, "
    "turns 120° away from the nearest USN ship, and runs straight.",
)
_with_submarines = kit.printed_only(SUBMARINE, lambda view: view.scenario.submarines)
_with_a_pt_boat = kit.printed_only(PT_BOAT, lambda view: view.scenario.pt_boat)


class PlotSubmarine(kit.GameOrder, tag="plot"):
    """Secretly write down your submarine's hex, and the game-turn in which she will fire."""

    wording = "plot the submarine"
    secret = True
    at: Name
    turn: int

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        hexes = kit.Legal(map(str, sorted(view.scenario.sea.water)))
        hexes.insert(0, hexes.pop(len(hexes) // 2))  # A corner would make a poor example.
        yield cls.candidate(at=hexes, turn=list(range(1, view.scenario.turns + 1)))

    def form(self, view: State, side: str) -> kit.Form:
        plot = view.plots.get(side)
        yield OrderField("at", "In hex", now=str(plot.at) if plot else "")
        yield OrderField("turn", "Fires in turn", now=str(plot.turn) if plot else "")

    def check(self, view: State, side: str) -> Self:
        at, last = view.scenario.sea.sea_hex(self.at), view.scenario.turns
        first = earliest_turn(view)
        if not first <= self.turn <= last:
            raise Refused(f"A submarine fires in a turn from {first} to {last}.")
        return self.but(at=str(at))

    def outlook(self, view: State, side: str) -> Outlook:
        chart, at = HexChart(view.scenario.sea), Hex.named(self.at)
        prey = f"the largest enemy within {RANGE} hexes of {at}"
        text = f"After the enemy moves in turn {self.turn}, she will fire at {prey}."
        return Outlook(text, (chart.reach([at]), chart.ring(at, RANGE)))

    def carry_out(self, side: str, table: SeaTable) -> None:
        table.declare(Plotted(Plot(side, Hex.named(self.at), self.turn)), lane=side)


def earliest_turn(state: State) -> int:
    return max(FIRST_TURN, state.scenario.start.turn)


def submarine(side: str, table: SeaTable) -> None:
    """Makes her attack if it is due. With no target it is lost, and the enemy is not told."""
    state = table.state
    plot = state.plots.get(side)
    if plot is None or plot.fired or state.turn.number < FIRST_TURN:
        return
    due = plot.turn == state.turn.number
    choices = _largest(plot.at, side, state) if due else {}
    if not choices:
        table.declare(SubmarineWaited(side, due), lane=side)
        return
    purpose = "Which of equal targets the submarine picks"
    picked = kit.by_lot(SUBMARINE.id, list(choices), purpose, table)
    table.declare(SubmarineFired(plot.but(fired=True), choices[picked]))
    combat.attack((), choices[picked], Decimal(STRENGTH), table, torpedo=True)


def _largest(at: Hex, side: str, state: State) -> dict[str, str]:
    """The largest ships that she might aim at, each with the one that would be hit.

    An enemy that blocks the line is attacked instead. Ruling: if a friend, land or too strong a
    ship blocks it, she looks for another target.
    """
    ships = {state.berths[s.name].at: s for s in (*state.in_play(USN), *state.in_play(IJN))}
    shore = state.scenario.sea.shore

    def size(ship: Ship) -> tuple[int, int]:
        return state.defence(ship.name), -at.range_to(state.berths[ship.name].at)

    def is_prey(ship: Ship) -> bool:
        return ship.side == enemy_of(side) and size(ship)[0] <= MOST_DEFENCE

    struck: dict[Ship, Ship] = {}
    for where, ship in ships.items():
        if is_prey(ship) and at.range_to(where) <= RANGE:
            passage = obstruction(at, where, shore.union(ships))
            in_the_way = [ships[h] for h in passage.hexes if h in ships] if passage else [ship]
            if prey := list(filter(is_prey, in_the_way)):
                struck[ship] = max(prey, key=size)
    largest = max(map(size, struck), default=None)
    return {aim.name: hit.name for aim, hit in struck.items() if size(aim) == largest}


class Plotted(kit.GameFact, tag="ca.plotted"):
    plot: Plot

    def apply(self, state: State) -> State:
        return state.with_plots(self.plot)

    def tell(self, before: State) -> str:
        where = f"{self.plot.at} in turn {self.plot.turn}"
        return f"The {self.plot.side.upper()} submarine will lie in {where}."


class SubmarineWaited(kit.GameFact, tag="ca.submarine-waited"):
    """She does not fire. It is written every turn, so that no one can tell when she is `due`."""

    side: str
    due: bool = False

    def apply(self, state: State) -> State:
        return state

    def tell(self, before: State) -> Telling:
        boat = f"The {self.side.upper()} submarine"
        if self.due:
            return Telling(f"{boat} finds no target, and her attack is lost.", Weight.NEWS)
        return Telling(f"{boat} does not fire in this turn.")


class SubmarineFired(kit.GameFact, tag="ca.submarine-fired"):
    plot: Plot
    target: str

    def apply(self, state: State) -> State:
        return state.with_plots(self.plot)

    def tell(self, before: State) -> Telling:
        boat = f"The {self.plot.side.upper()} submarine, in {self.plot.at},"
        return Telling(f"{boat} fires at {self.target}.", Weight.NEWS)


@kit.causes_of(SUBMARINE, SubmarineFired)
def _her_plot(it: PastEvent[State]) -> Causes:
    """She attacks at the end of her enemy's player-turn, so the plot is the other side's."""
    plots = (
        each
        for each in it.earlier()
        if isinstance(each.event, Plotted) and each.event.plot.side != it.before.turn.side
    )
    return Causes(it.throw(SUBMARINE.id) or next(plots, None), unordered=True)


class PtBoat(kit.GameOrder, tag="pt-boat"):
    """Send the PT boat at a destroyer. It can be done only once."""

    label = "Send the PT boat"
    wording = "send the PT boat"
    ends_step = True
    target: Name

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        yield cls.candidate(target=list(view.in_sight(side)))

    def check(self, view: State, side: str) -> Self:
        target = view.spotted_enemy(self.target, side)
        if not is_destroyer(target, view):
            raise Refused(f"The PT boat attacks only a DD, and {target.name} is not one.")
        return self.but(target=target.name)

    def outlook(self, view: State, side: str) -> Outlook:
        return Outlook(f"{self.target} will fire nothing in this turn, and must turn away.")

    def carry_out(self, side: str, table: SeaTable) -> None:
        table.declare(PtBoatAttacked(self.target))


def pt_boat_is_ready(state: State) -> bool:
    destroyers = any(is_destroyer(ship, state) for ship in state.in_play(IJN))
    return state.scenario.pt_boat and destroyers and not state.pt_boat_used


def is_destroyer(ship: Ship, state: State) -> bool:
    return state.profile(ship).counter.type is Type.DD


def evade(table: SeaTable) -> None:
    """Turns the PT boat's target away from the closest American ship, and runs her straight.

    Ruling: she moves before the others, a hexside in each of her first two hexes, and stops short
    of anything in the way. If that ship is dead ahead or astern, she turns to starboard.
    """
    state = table.state
    ship = state[state.turn.startled]
    helm = movement.Helm(ship, state)
    pose = helm.berth.pose
    americans = (state.berths[american.name].at for american in state.in_play(USN))
    _, to_starboard = pose.bearing_of(min(americans, key=pose.at.range_to))
    turn = -1 if to_starboard > 0 else 1
    movement.follow(ship.name, helm.following([turn, turn]), table)


class PtBoatAttacked(kit.GameFact, tag="ca.pt-boat-attacked"):
    wording = "A PT boat runs in on {target}, which holds her fire and must turn away."
    weight = Weight.NEWS
    target: str

    def apply(self, state: State) -> State:
        return state.then(startled=self.target).but(pt_boat_used=True)
