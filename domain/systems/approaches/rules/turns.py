"""The turn: visibility, the convoy, the sea cards, the activations, and the torpedoes."""

from decklog.domain import kit
from decklog.domain.causes import Causes, PastEvent
from decklog.domain.chance.dice import Total
from decklog.domain.printouts import NumberedList
from decklog.domain.system import OrderField, Rule
from decklog.domain.systems.approaches.model import Phase, SeaTable, State, Turn, Vessel
from decklog.domain.systems.approaches.rules import (
    activations,
    gunnery,
    movement,
    seeing,
    submarines,
    torpedoes,
    victory,
)
from decklog.domain.systems.approaches.scenario import ALLIES, AXIS, SIDES, enemy_of
from decklog.domain.words import listed

INITIATIVE = Rule(
    "The turn and the initiative",
    id="approaches.initiative",
    published="The winner of the initiative makes the first activation. An activated vessel moves "
    "and then spots and fires, or the other way about.",
    ruling="Initiative is a d6 each, and ties are thrown again. Merchantmen move only with the "
    "convoy.",
)


@kit.printed_with(INITIATIVE)
def _steps(view: State) -> kit.Passages:
    yield NumberedList(
        (
            f"Visibility: the spotting range is {view.scenario.visibility} less a d6.",
            "The convoy moves.",
            "The attacker moves each sea card up to one square.",
            "The sides activate a vessel each in turn.",
            "Torpedoes run.",
        )
    )


def begin(side: str, table: SeaTable) -> None:
    visibility, die = table.state.scenario.visibility, Total(seeing.VISIBILITY.id, 1, 6)
    gloom = table.roll(die, f"Taken from a visibility of {visibility}")
    table.declare(TurnBegun(table.state.turn.number + 1, visibility - gloom))
    table.declare(StepBegun(Phase.CONVOY, ALLIES))


def after_the_convoy(side: str, table: SeaTable) -> None:
    if table.state.cards:
        table.declare(StepBegun(Phase.CARDS, AXIS))
    else:
        after_the_cards(side, table)


def after_the_cards(side: str, table: SeaTable) -> None:
    for ship in table.state.merchants():
        seeing.spot_cards(ship, table)
    purposes = {each: f"Initiative for the {each.title()}" for each in SIDES}
    winner, _ = kit.dice_off(Total(INITIATIVE.id, 1, 6), purposes, table)
    _pass_to(winner, table)


def after_an_activation(side: str, table: SeaTable) -> None:
    _pass_to(enemy_of(side), table)


def _pass_to(side: str, table: SeaTable) -> None:
    """This side activates a vessel, or else the other does. If neither can, the turn ends."""
    for each in (side, enemy_of(side)):
        if _goes_left(each, table.state):
            table.declare(StepBegun(Phase.ACTIVATION, each))
            return
    torpedoes.run_all(table)
    if victory.is_over(table.state):
        table.declare(victory.Ended(victory.outcome(table.state), table.state.hidden))
        table.open_lanes(*SIDES)
    else:
        begin(side, table)


def _goes_left(side: str, state: State) -> int:
    return len(activations.yet_to_act(side, state)) + activations.lurkers(side, state)


def end_activation_if_spent(side: str, table: SeaTable) -> None:
    if active := table.state.turn.active:
        if _has_more_to_do(table.state[active.vessel], table.state):
            return
        table.declare(activations.Finished((active.vessel,)))
    after_an_activation(side, table)


def _has_more_to_do(vessel: Vessel, state: State) -> bool:
    return vessel.afloat and bool(
        not activations.so_far(vessel, state).moved
        or gunnery.targets(vessel, state)
        or torpedoes.headings(vessel, state)
        or submarines.searchable(vessel, state)
    )


class Done(kit.GameOrder, tag="done"):
    """End this activation, or pass for a hidden vessel. One that has not moved goes straight on."""

    label = "Finish this activation"
    ends_step = True
    all: bool = False

    def form(self, view: State, side: str) -> kit.Form:
        if _goes_left(side, view) > 1:
            yield OrderField("all", "The rest hold their course too")

    def warning(self, view: State, side: str) -> str:
        mishaps = []
        for vessel in self._finished(side, view)[0]:
            if not activations.so_far(vessel, view).moved:
                way = movement.Waters(vessel, view).passage(movement.Move(vessel.name))
                view = view.with_units(way.outcome)
                if way.rams:
                    mishaps.append(f"{vessel.name} will run into {way.rams.name}")
        return f"Going straight on, {listed(mishaps)}. Go on?" if mishaps else ""

    def _finished(self, side: str, state: State) -> tuple[list[Vessel], int]:
        """The vessels in sight whose go it ends, and how many hidden ones it passes for."""
        waiting, lurkers = activations.yet_to_act(side, state), activations.lurkers(side, state)
        if self.all:
            return waiting, lurkers
        if state.turn.active:
            return [state[state.turn.active.vessel]], 0
        return (waiting[:1], 0) if waiting and not lurkers else ([], 1)

    def carry_out(self, side: str, table: SeaTable) -> None:
        state = table.state
        waiting, lurkers = self._finished(side, state)
        for vessel in waiting:
            done, is_under_way = activations.so_far(vessel, state), vessel.speed or vessel.evading
            if is_under_way and not done.moved and table.state[vessel.name].afloat:
                movement.Move(vessel.name).move(table)
            activations.look_out(done, table)
        table.declare(activations.Finished(tuple(kit.names(waiting)), lurkers))


def situation(view: State) -> str:
    turn = view.turn
    if turn.step in (Phase.SET_UP, Phase.OVER):
        return "The battle is over." if view.outcome else "The attacker is to lay cards and hide."
    if turn.active:
        doing = f"{turn.active.vessel} is active"
    elif turn.step is Phase.ACTIVATION:
        doing = f"the {turn.side.title()} to activate a vessel"
    else:
        doing = "the convoy moves" if turn.step is Phase.CONVOY else "the sea cards move"
    spotting = seeing.range_of_sight(None, view)
    return f"Turn {turn.number} of {view.scenario.turns}, spotting range {spotting}: {doing}."


class TurnBegun(kit.GameFact, tag="approaches.turn-begun"):
    decided_by = (seeing.VISIBILITY,)
    number: int
    spotting: int

    def apply(self, state: State) -> State:
        return state.but(turn=Turn(self.number, state.turn.step, state.turn.side, self.spotting))

    def tell(self, before: State) -> str:
        return f"Turn {self.number} begins, with a spotting range of {max(self.spotting, 1)}."


class StepBegun(kit.TurnUpdate, tag="approaches.step-begun"):
    step: Phase
    side: str

    def causes(self, it: PastEvent[State]) -> Causes:
        """The initiative matters only if both sides have a vessel to activate."""
        if all(_goes_left(side, it.before) for side in SIDES):
            return Causes.latest_of(*it.throws(INITIATIVE.id))
        return Causes()
