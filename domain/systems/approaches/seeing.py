"""`approaches.visibility` and `approaches.sea-card`: who sees what."""

from decklog.domain.boards.open_table import Point
from decklog.domain.boards.square_grid import distance, heading_to, squares_between
from decklog.domain.chance.dice import Total
from decklog.domain.systems.approaches.facts import NothingSeen, Revealed
from decklog.domain.systems.approaches.scenario import ALLIES, enemy_of
from decklog.domain.systems.approaches.state import (
    DEEP,
    EAST,
    PERISCOPE,
    Hidden,
    SeaTable,
    State,
    Vessel,
    launch,
)

VISIBILITY = Total("approaches.visibility", 1, 6)


def range_of_sight(target: Vessel | None, state: State) -> int:
    """How far off a vessel is seen, or with None a sea card. It is never less than 1."""
    kind = target and state.class_of(target)
    return max(state.turn.spotting + (kind.defence if kind and not kind.low else 0), 1)


def is_in_line_of_sight(start: Point, end: Point, state: State) -> bool:
    """Ruling: ships, land and smoke block a line that crosses the inside of their square."""
    between = squares_between(start, end)
    if any(v.at in between and state.takes_up_room(v) for v in state.vessels):
        return False
    return not any(state.is_land(at) or state.is_smoke(at) for at in between)


def sees(vessel: Vessel, target: Vessel, state: State) -> bool:
    """Ruling: each firer must see for herself."""
    near = distance(vessel.at, target.at) <= range_of_sight(target, state)
    awash = vessel.markers < DEEP and not target.markers
    return near and awash and is_in_line_of_sight(vessel.at, target.at, state)


def in_sight(vessel: Vessel, state: State) -> list[Vessel]:
    """The enemies that she sees, nearest first."""
    enemies = (e for e in state.afloat(enemy_of(vessel.side)) if sees(vessel, e, state))
    return sorted(enemies, key=lambda enemy: distance(vessel.at, enemy.at))


def spot_cards(vessel: Vessel, table: SeaTable) -> None:
    """A decoy and a submerged boat both show nothing, in the same single fact.

    Ruling: a merchantman's lookouts see only the cards beside her.
    """
    state = table.state
    reach = 1 if state.class_of(vessel).cargo else range_of_sight(None, state)
    spotted = [
        card.letter
        for card in (state.cards if vessel.side == ALLIES else ())
        if not card.blank and distance(vessel.at, card.at) <= reach
        if is_in_line_of_sight(vessel.at, card.at, state)
    ]
    afloat = {h.card: h for h in state.hidden if not h.submerged}
    for letter in (letter for letter in spotted if letter in afloat):
        reveal(afloat[letter], vessel.name, table)
    if blank := tuple(letter for letter in spotted if letter not in afloat):
        table.declare(NothingSeen(vessel.name, blank))


def reveal(hidden: Hidden, by: str, table: SeaTable) -> None:
    """Ruling: passes are anonymous, so she has had her go only if every hidden vessel has."""
    spent = table.state.turn.lurked >= len(table.state.unseen())
    table.declare(Revealed(hidden.card, uncovered(hidden, table.state), by, spent))


def uncovered(hidden: Hidden, state: State) -> Vessel:
    """Ruling: she appears on her card's square, facing the nearest merchantman."""
    at = state.card(hidden.card).at
    prey = min((m.at for m in state.merchants()), key=at.range_to, default=at)
    listing = next(listing for listing in state.unseen() if listing.name == hidden.vessel)
    vessel = launch(listing, at, heading_to(at, prey) if prey != at else EAST, state.scenario)
    return vessel.but(markers=PERISCOPE, speed=0) if hidden.submerged else vessel
