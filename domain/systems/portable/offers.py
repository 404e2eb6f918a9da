"""An example of each order that is legal now."""

from collections.abc import Iterator

from decklog.domain.boards.hex_grid import FACINGS
from decklog.domain.procedures.offering import offer
from decklog.domain.system import Offer
from decklog.domain.systems.portable import gunnery, movement
from decklog.domain.systems.portable import orders as o
from decklog.domain.systems.portable.state import TORPEDOES, State, Step


def offers(state: State, side: str) -> Iterator[Offer]:
    yield from _firing(state, side) if state.turn.step is Step.FIRE else _moving(state, side)
    yield offer(o.Done())
    yield offer(o.Standing(o.Habit.GUN), lose=list(o.Habit))


def _firing(state: State, side: str) -> Iterator[Offer]:
    targets: dict[tuple[type[o.Fire | o.Torpedo], str], list[str]] = {}
    for shot in gunnery.possible(side, state):
        kind = o.Torpedo if shot.salvo.weapon == TORPEDOES else o.Fire
        targets.setdefault((kind, shot.salvo.ship), []).append(shot.target)
    for (kind, ship), names in targets.items():
        yield offer(kind(ship, names[0]), target=list(dict.fromkeys(names)))
    if gunnery.repeats(side, state):
        yield offer(o.Again())


def _moving(state: State, side: str) -> Iterator[Offer]:
    for ship in movement.yet_to_move(side, state):
        hexes = sorted({o.OFF if c.leaving else str(c.end) for c in movement.courses(ship, state)})
        yield offer(o.Move(ship.name, hexes[0]), to=hexes)
    if facings := [facing for facing in FACINGS if movement.can_steam(side, facing, state)]:
        straight_on = movement.can_steam(side, None, state)
        yield offer(o.Steam(None if straight_on else facings[0]), facing=facings)
