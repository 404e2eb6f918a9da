"""The turn: visibility, the convoy, the sea cards, activations, and the torpedoes."""

from decklog.domain.chance.dice import Total
from decklog.domain.kit.tables import dice_off
from decklog.domain.systems.approaches import seeing, torpedoes, victory
from decklog.domain.systems.approaches.facts import Ended, StepBegun, TurnBegun
from decklog.domain.systems.approaches.scenario import ALLIES, AXIS, SIDES
from decklog.domain.systems.approaches.state import SeaTable, State, Step, Vessel

INITIATIVE = Total("approaches.initiative", 1, 6)


def begin(table: SeaTable) -> None:
    state = table.state
    gloom = table.roll(seeing.VISIBILITY, f"Taken from a visibility of {state.scenario.visibility}")
    table.declare(TurnBegun(state.turn.number + 1, state.scenario.visibility - gloom))
    table.declare(StepBegun(Step.CONVOY, ALLIES))


def after_the_convoy(table: SeaTable) -> None:
    if table.state.cards:
        table.declare(StepBegun(Step.CARDS, AXIS))
    else:
        after_the_cards(table)


def after_the_cards(table: SeaTable) -> None:
    """Ruling: initiative is a d6 each, and ties are thrown again."""
    for ship in table.state.merchants():
        seeing.spot_cards(ship, table)
    purposes = {side: f"Initiative for the {side.title()}" for side in SIDES}
    pass_to(dice_off(INITIATIVE, purposes, table)[0], table)


def pass_to(side: str, table: SeaTable) -> None:
    """To this side if it has anything left to activate, or else the other, or else step 5."""
    for candidate in sorted(SIDES, key=lambda other: other != side):
        if yet_to_act(candidate, table.state) or lurkers(candidate, table.state):
            table.declare(StepBegun(Step.ACTIVATION, candidate))
            return
    torpedoes.run_all(table)
    if victory.is_over(table.state):
        table.declare(Ended(victory.outcome(table.state), table.state.hidden))
        table.open_lanes(*SIDES)
    else:
        begin(table)


def yet_to_act(side: str, state: State) -> list[Vessel]:
    """Ruling: merchantmen move only in step 2. A boat whose crew has broken does nothing more."""
    return [v for v in state.warships(side) if v.name not in state.turn.acted and not v.broken]


def lurkers(side: str, state: State) -> int:
    """How many hidden vessels have yet to have their go. Both sides can work this out."""
    return max(len(state.unseen()) - state.turn.lurked, 0) if side == AXIS else 0
