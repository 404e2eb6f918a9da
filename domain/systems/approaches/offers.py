"""An example of each order that is legal now."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from decklog.domain.boards.open_table import Point
from decklog.domain.boards.square_grid import COMPASS, HEADINGS, step
from decklog.domain.errors import DecklogError
from decklog.domain.system import Offer, Order
from decklog.domain.systems.approaches import activations, legality, movement, seeing, turns
from decklog.domain.systems.approaches import orders as o
from decklog.domain.systems.approaches.state import Card, State, Step, Vessel, square_name

Example = tuple[Order, dict[str, list[Any]]]


def offers(state: State, side: str) -> Iterator[Offer]:
    for order, choices in _examples(state, side):
        try:
            legality.check(state, side, order)
        except DecklogError:
            continue
        yield Offer(order, order.__doc__ or "", choices)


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


def actors(side: str, state: State) -> list[Vessel]:
    """The vessels that could act now. Hidden ones are as they would appear."""
    if state.turn.active:
        return [state[state.turn.active.vessel]]
    hidden = (
        [seeing.uncovered(h, state) for h in state.hidden] if turns.lurkers(side, state) else []
    )
    return turns.yet_to_act(side, state) + hidden


def _examples(state: State, side: str) -> Iterator[Example]:
    match state.turn.step:
        case Step.SET_UP:
            yield from _setting_up(state)
        case Step.CONVOY:
            yield o.Steam(), {}
            if names := [
                ship.name for ship in state.merchants() if ship.name not in state.turn.acted
            ]:
                yield o.Move(names[0]), {"vessel": names}
        case Step.CARDS:
            yield o.Ready(), {}
            for card in [card for card in state.cards if card.letter not in state.turn.drifted][:1]:
                ways = list(drifts(card, state))
                yield from ((o.Drift((card.letter,), way), {"direction": ways}) for way in ways[:1])
        case _:
            for vessel in actors(side, state):
                yield from _actions(vessel, state.with_vessels(vessel))
            yield o.Done(), {}


def _setting_up(state: State) -> Iterator[Example]:
    water = open_water(state)
    spread = water[len(water) // 3 :: 37][: min(6, state.scenario.cards - len(state.cards))]
    if spread := spread or water[:1]:
        yield o.Lay(tuple(map(square_name, spread))), {}
    used = {hidden.card for hidden in state.hidden}
    free = [card.letter for card in state.cards if card.letter not in used]
    placed = {hidden.vessel for hidden in state.hidden}
    names = sorted((listing.name for listing in state.unseen()), key=placed.__contains__)
    if free:
        yield o.Hide(names[0], free[0]), {"vessel": names, "card": free, "surfaced": [False, True]}
    yield o.Ready(), {}


def _actions(vessel: Vessel, state: State) -> Iterator[Example]:
    name = vessel.name
    yield o.Move(name), {"speed": list(movement.speeds(vessel, state)), "turns": ["0", "-45", "45"]}
    yield from (
        (order, {}) for order in (o.Move(name, dive=True), o.Dive(name), o.Rise(name), o.Spot(name))
    )
    if targets := list(activations.targets(vessel, state)):
        yield o.Fire(name, targets[0]), {"target": targets}
    if ways := [COMPASS[heading // 45] for heading in activations.torpedo_headings(vessel, state)]:
        yield o.Torpedo(name, ways[0]), {"direction": ways}
    if echoes := activations.searchable(vessel, state):
        yield o.Search(name, echoes[0]), {"target": echoes}
