"""What must hold for an action to be playable, what goes with an override, and what the rules
would never have done.
"""

from collections.abc import Iterator

from decklog.domain.systems.portable.model import TORPEDOES, Phase, Ship, State
from decklog.domain.systems.portable.rules.victory import DRAW
from decklog.domain.words import listed


def faults(state: State) -> Iterator[str]:
    turn, outcomes = state.turn, (*state.scenario.sides, DRAW)
    if state.outcome not in (None, *outcomes):
        yield f"outcome must be {listed(outcomes, 'or')}."
    if not turn.sides:
        yield "turn.sides must name the side that is to play."
    elif turn.step is Phase.MOVE or turn.first:
        sides = [s for s in state.scenario.sides if turn.step is Phase.FIRE or s != turn.sides[-1]]
        if turn.first not in sides:
            yield f"turn.first must be the side that moves first, which is {listed(sides, 'or')}."
    for salvo in (*turn.ready, *(shot.salvo for shot in turn.shots)):
        weapons = _weapons_of(state[salvo.ship])
        if salvo.weapon not in weapons:
            yield f'{salvo.ship} has no "{salvo.weapon}" to fire, but only {listed(weapons)}.'
    for salvo in turn.ready if turn.step is Phase.FIRE else ():
        if salvo.ship not in turn.engaged:
            yield f"{salvo.ship} has a salvo in turn.ready, so she must be in turn.engaged."


def after_override(before: State, view: State) -> State:
    """The salvoes of a ship or a battery that has been taken out go with it."""
    gone = _weapons(before) - _weapons(view)
    removed, turn = before.ships.keys() - view.ships.keys(), view.turn
    return view.then(
        ready=tuple(salvo for salvo in turn.ready if (salvo.ship, salvo.weapon) not in gone),
        shots=tuple(
            shot
            for shot in turn.shots
            if (shot.salvo.ship, shot.salvo.weapon) not in gone and shot.target not in removed
        ),
    )


def _weapons(state: State) -> set[tuple[str, str]]:
    return {(name, weapon) for name, ship in state.ships.items() for weapon in _weapons_of(ship)}


def _weapons_of(ship: Ship) -> list[str]:
    return [*(battery.name for battery in ship.batteries), TORPEDOES]


def breaches(view: State) -> Iterator[str]:
    yield from view.scenario.sea.misplaced({n: s.at for n, s in view.ships.items() if s.present})
    for ship in view.ships.values():
        if ship.flotation > ship.full_flotation:
            yield f"{ship.name} has more than her full flotation of {ship.full_flotation}."
