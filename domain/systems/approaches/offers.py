"""An example of each order that is legal now."""

from collections.abc import Iterator
from itertools import product

from decklog.domain.boards.open_table import Point
from decklog.domain.boards.square_grid import COMPASS, HEADINGS, step
from decklog.domain.kit.offering import allowed_by, offer
from decklog.domain.system import Offer
from decklog.domain.systems.approaches import activations, legality, movement
from decklog.domain.systems.approaches import orders as o
from decklog.domain.systems.approaches.state import Card, State, Step, Vessel, square_name


def offers(state: State, side: str) -> Iterator[Offer]:
    return allowed_by(lambda order: legality.check(state, side, order), _examples(state, side))


def open_water(state: State) -> list[Point]:
    """Where a card may yet be laid."""
    xs, ys = range(legality.CLEAR_OF_THE_CONVOY, state.scenario.length), range(state.scenario.width)
    taken = {card.at for card in state.cards}
    return [
        at for at in map(Point._make, product(xs, ys)) if not (state.is_land(at) or at in taken)
    ]


def drifts(card: Card, state: State) -> dict[str, Point]:
    """The ways that a card may go, and where each takes it."""
    squares = zip(COMPASS, (step(card.at, heading) for heading in HEADINGS), strict=True)
    return {way: at for way, at in squares if state.is_water(at)}


def _examples(state: State, side: str) -> Iterator[Offer]:
    match state.turn.step:
        case Step.SET_UP:
            yield from _setting_up(state)
        case Step.CONVOY:
            yield offer(o.Steam())
            manned = (ship.name for ship in state.merchants() if not ship.broken)
            if names := [name for name in manned if name not in state.turn.acted]:
                yield offer(o.Move(names[0]), vessel=names)
        case Step.CARDS:
            yield offer(o.Ready())
            waiting = [card for card in state.cards if card.letter not in state.turn.drifted]
            if waiting and (ways := list(drifts(waiting[0], state))):
                yield offer(o.Drift((waiting[0].letter,), ways[0]), direction=ways)
        case _:
            for vessel in activations.actors(side, state):
                yield from _actions(vessel, state.with_vessels(vessel))
            yield offer(o.Done())


def _setting_up(state: State) -> Iterator[Offer]:
    water = open_water(state)
    spread = water[len(water) // 3 :: 37][: min(6, state.scenario.cards - len(state.cards))]
    if spread := spread or water[:1]:
        yield offer(o.Lay(tuple(map(square_name, spread))))
    used = {hidden.card for hidden in state.hidden}
    free = [card.letter for card in state.cards if card.letter not in used]
    placed = {hidden.vessel for hidden in state.hidden}
    names = sorted((listing.name for listing in state.unseen()), key=placed.__contains__)
    if free:
        yield offer(o.Hide(names[0], free[0]), vessel=names, card=free, surfaced=[False, True])
    yield offer(o.Ready())


def _actions(vessel: Vessel, state: State) -> Iterator[Offer]:
    name = vessel.name
    yield offer(o.Move(name), speed=list(movement.speeds(vessel, state)), turns=["0", "-45", "45"])
    yield from map(offer, (o.Move(name, dive=True), o.Dive(name), o.Rise(name), o.Spot(name)))
    if targets := list(activations.targets(vessel, state)):
        yield offer(o.Fire(name, targets[0]), target=targets)
    if ways := [COMPASS[heading // 45] for heading in activations.torpedo_headings(vessel, state)]:
        yield offer(o.Torpedo(name, ways[0]), direction=ways)
    if echoes := activations.searchable(vessel, state):
        yield offer(o.Search(name, echoes[0]), target=echoes)
