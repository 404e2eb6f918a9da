"""An example of each order that is legal now."""

from collections.abc import Iterator

from decklog.domain.boards.hex_grid import FACINGS
from decklog.domain.kit.offering import offer
from decklog.domain.system import Offer
from decklog.domain.systems.ca import auxiliaries, gunnery, movement, torpedoes
from decklog.domain.systems.ca import orders as o
from decklog.domain.systems.ca.state import Aim, Phase, State


def offers(state: State, side: str) -> Iterator[Offer]:
    yield from _EXAMPLES[state.turn.phase](state, side)
    if state.turn.phase is not Phase.PLOT or side in state.plots:
        yield offer(o.Done())


def _plots(state: State, side: str) -> Iterator[Offer]:
    hexes = [str(at) for at in sorted(state.scenario.sea.water)]
    turns = list(range(auxiliaries.FIRST_TURN, state.scenario.turns + 1))
    yield offer(o.PlotSubmarine(hexes[len(hexes) // 2], turns[0]), at=hexes, turn=turns)


def _pt_boat(state: State, side: str) -> Iterator[Offer]:
    if names := [n for n in state.in_sight(side) if auxiliaries.is_destroyer(state[n], state)]:
        yield offer(o.PtBoat(names[0]), target=names)


def _guns(state: State, side: str) -> Iterator[Offer]:
    declared = [aim.ship for aim in state.aims]
    for ship in (ship for ship in state.fleet(side) if ship.name not in declared):
        aims = (Aim(ship.name, (berth.ship,)) for berth in gunnery.targets(ship, state))
        if names := [a.targets[0] for a in aims if not gunnery.objection_to_combining(a, state)]:
            yield offer(o.Fire(ship.name, names[0]), target=names)
    if declared:
        yield offer(o.Hold(declared[-1]), ship=declared)


def _tubes(state: State, side: str) -> Iterator[Offer]:
    for ship in state.fleet(side):
        if names := list(torpedoes.targets(ship, state)):
            yield offer(o.Torpedo(ship.name, names[0]), target=names)


def _moves(state: State, side: str) -> Iterator[Offer]:
    ships = movement.yet_to_act(side, state)
    for ship in ships:
        helm = movement.Helm(ship, state)
        facings = [facing for facing in FACINGS if helm.steering(facing)]
        yield offer(o.Move(ship.name), facing=facings) if facings else offer(o.Move(ship.name))
    if ships:
        yield offer(o.Steer(state.berths[ships[0].name].facing), facing=list(FACINGS))


def _speeds(state: State, side: str) -> Iterator[Offer]:
    for ship in movement.yet_to_act(side, state):
        if speeds := movement.speeds(ship, state):
            yield offer(o.ChangeSpeed(ship.name, speeds[-1]), to=speeds)
    if movement.below_top_speed(side, state):
        yield offer(o.Full())


_EXAMPLES = {
    Phase.PLOT: _plots,
    Phase.PT_BOAT: _pt_boat,
    Phase.GUNNERY: _guns,
    Phase.TORPEDOES: _tubes,
    Phase.MOVEMENT: _moves,
    Phase.SPEED: _speeds,
}
