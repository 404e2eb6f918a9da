"""The turn: simultaneous fire, the initiative, and movement."""

from decklog.domain import kit
from decklog.domain.boards.hex_grid import Facing, Hex
from decklog.domain.causes import Causes, PastEvent
from decklog.domain.chance.dice import Total
from decklog.domain.system import Rule, Weight
from decklog.domain.systems.portable.model import (
    TORPEDOES,
    Phase,
    Salvo,
    SeaTable,
    Ship,
    State,
    Turn,
)
from decklog.domain.systems.portable.rules import gunnery, movement, victory
from decklog.domain.words import listed, side_title

INITIATIVE = Rule(
    "The turn and the initiative",
    id="portable.initiative",
    house="Both sides fire, simultaneously. Then each throws a d6, and ties are thrown again. "
    "The lower moves first, and the higher moves last.",
)


class Done(kit.GameOrder, tag="done"):
    """Finish firing, or moving. Ships that have not moved stay put, unless they must break off."""

    ends_step = True

    def warning(self, view: State, side: str) -> str:
        """Torpedoes can be kept for later, but a turn's gunfire cannot."""
        shots = gunnery.possible(side, view) if view.turn.step is Phase.FIRE else ()
        guns = (s for s in shots if s.salvo.weapon != TORPEDOES and gunnery.can_hurt(s, view))
        ships = dict.fromkeys(shot.salvo.ship for shot in guns)
        return f"{listed(ships)} can still fire. Finish even so?" if ships else ""


def after_firing(side: str, table: SeaTable) -> None:
    """The other side fires if it has a shot. Then the game ends, or the initiative is thrown."""
    state, others = table.state, table.state.turn.sides[1:]
    if others and any(gunnery.possible(others[0], state)):
        table.declare(StepBegun(Phase.FIRE, others))
    elif outcome := victory.outcome(state):
        table.declare(victory.Ended(outcome))
    else:
        purposes = {side: f"{side_title(side)} initiative" for side in state.scenario.sides}
        higher, lower = kit.dice_off(Total(INITIATIVE.id, 1, 6), purposes, table)
        table.declare(StepBegun(Phase.MOVE, (lower, higher)))


def after_moving(side: str, table: SeaTable) -> None:
    turn = table.state.turn
    movement.finish(side, table)
    if turn.sides[1:]:
        table.declare(StepBegun(Phase.MOVE, turn.sides[1:]))
        return
    _bring_on(turn.number + 1, table)
    ships = tuple(table.state.every_unit())
    table.declare(declaration(turn.number + 1, (turn.first, side), ships))
    if not any(gunnery.possible(turn.first, table.state)):
        after_firing(turn.first, table)


def _bring_on(turn: int, table: SeaTable) -> None:
    """House: the ships that are due come on at the edge, in time to fire and be fired on."""
    for ship in table.state.every_unit():
        due = 0 < ship.arrives <= turn and ship.but(arrives=0).present
        if due and (pose := table.state.scenario.sea.entry(ship.pose, table.state.occupied())):
            table.declare(Arrived(ship.name, *pose))


def declaration(turn: int, sides: tuple[str, ...], ships: tuple[Ship, ...]) -> "FireDeclared":
    engaged = [ship for ship in ships if ship.present]
    ready = (salvo for ship in engaged for salvo in gunnery.salvoes_of(ship))
    return FireDeclared(turn, sides, tuple(kit.names(engaged)), tuple(ready))


def situation(view: State) -> str:
    turn = view.turn
    if view.outcome:
        return f"The action ended in turn {turn.number}."
    side = side_title(turn.sides[0])
    text = f"Turn {turn.number} of {view.scenario.house.turns}: the {side} side to {turn.step}"
    if turn.step is Phase.FIRE:
        can_fire = any(gunnery.possible(turn.sides[0], view))
        return f"{text}." if can_fire else f"{text}, with no shot left."
    waiting = [ship.name for ship in movement.yet_to_move(turn.sides[0], view)]
    return f"{text} {listed(waiting)}." if waiting else f"{text}, and all of its ships have."


class FireDeclared(kit.GameFact, tag="portable.fire-declared"):
    """A turn begins. The `ready` salvoes keep their dice, whatever befalls their ships in it."""

    wording = "Turn {turn} begins."
    turn: int
    sides: tuple[str, ...]
    engaged: tuple[str, ...]
    ready: tuple[Salvo, ...]

    def apply(self, state: State) -> State:
        return state.but(turn=Turn(self.turn, Phase.FIRE, self.sides, self.engaged, self.ready))


class Arrived(kit.GameFact, tag="portable.arrived"):
    wording = "{ship} arrives in {at}, facing {facing}."
    weight = Weight.NEWS
    ship: str
    at: Hex
    facing: Facing

    def apply(self, state: State) -> State:
        return state.updated(self.ship, at=self.at, facing=self.facing, arrives=0)


class StepBegun(kit.GameFact, tag="portable.step-begun"):
    weight = Weight.DETAIL
    step: Phase
    sides: tuple[str, ...]

    def apply(self, state: State) -> State:
        first = state.turn.first or (self.sides[0] if self.step is Phase.MOVE else "")
        return state.then(step=self.step, sides=self.sides, first=first)

    def causes(self, it: PastEvent[State]) -> Causes:
        return Causes.latest_of(*it.throws(INITIATIVE.id))
