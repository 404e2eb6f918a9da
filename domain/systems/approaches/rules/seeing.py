"""Visibility: who sees what, and what a spotted card shows."""

from decklog.domain import kit
from decklog.domain.boards.open_table import Point
from decklog.domain.boards.square_grid import distance, heading_to, squares_between
from decklog.domain.system import Rule, Telling, Weight
from decklog.domain.systems.approaches.model import (
    DEEP,
    EAST,
    PERISCOPE,
    Hidden,
    SeaTable,
    State,
    Vessel,
    square_name,
    under_way,
)
from decklog.domain.systems.approaches.scenario import ALLIES
from decklog.domain.words import listed

VISIBILITY = Rule(
    "Visibility",
    id="approaches.visibility",
    published="The spotting range is the scenario's visibility less a d6, thrown each turn. Sea "
    "cards, surfaced submarines and the smallest boats are seen at that range. For any other, add "
    "her defence. Anything on the surface is seen at 1. Ships, land and smoke block sight.",
    ruling="Corners do not block. Each firer must see for herself.",
)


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
    near = distance(vessel.at, target.at) <= range_of_sight(target, state)
    awash = vessel.markers < DEEP and not target.markers
    return near and awash and is_in_line_of_sight(vessel.at, target.at, state)


def in_sight(vessel: Vessel, state: State) -> list[Vessel]:
    """The enemies that she sees, nearest first."""
    enemies = (e for e in state.enemies(vessel.side) if sees(vessel, e, state))
    return sorted(enemies, key=lambda enemy: distance(vessel.at, enemy.at))


def spot_cards(vessel: Vessel, table: SeaTable) -> None:
    """She looks at the cards in range. A decoy and a submerged boat both show nothing.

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
    """Ruling: a pass names no vessel, so she has had her go only if every hidden one has."""
    spent = table.state.turn.lurked >= len(table.state.unseen())
    table.declare(Revealed(hidden.card, uncovered(hidden, table.state), by, spent))


def uncovered(hidden: Hidden, state: State) -> Vessel:
    """The vessel as she would appear. Ruling: she faces the nearest merchantman."""
    at = state.card(hidden.card).at
    prey = min((m.at for m in state.merchants()), key=at.range_to, default=at)
    listing = next(listing for listing in state.unseen() if listing.name == hidden.vessel)
    vessel = under_way(listing, at, heading_to(at, prey) if prey != at else EAST, state.scenario)
    return vessel.but(markers=PERISCOPE, speed=0) if hidden.submerged else vessel


class NothingSeen(kit.GameFact, tag="approaches.nothing-seen"):
    reveals = True
    by: str
    cards: tuple[str, ...]

    def apply(self, state: State) -> State:
        return state.with_cards(*(state.card(letter).but(blank=True) for letter in self.cards))

    def tell(self, before: State) -> str:
        noun = "cards" if self.cards[1:] else "card"
        return f"{self.by} sees nothing on {noun} {listed(self.cards)}."


class Revealed(kit.GameFact, tag="approaches.revealed"):
    """A vessel takes the place of her card. She is `spent` if she has passed in this turn."""

    card: str
    vessel: Vessel
    by: str = ""
    spent: bool = False

    def apply(self, state: State) -> State:
        if self.spent:
            acted = (*state.turn.acted, self.vessel.name)
            state = state.then(acted=acted, lurked=state.turn.lurked - 1)
        hidden = tuple(hidden for hidden in state.hidden if hidden.card != self.card)
        return state.without_card(self.card).with_units(self.vessel).but(hidden=hidden)

    def tell(self, before: State) -> Telling:
        boat = self.vessel
        what = f"{boat.name}, {boat.depth}," if before.class_of(boat).submarine else boat.name
        how = f"{self.by} finds {what}" if self.by else f"{what} shows herself"
        text = f"{how} under card {self.card}, on {square_name(boat.at)}."
        return Telling(text, Weight.NEWS, mark="contact")


@kit.printed_with(VISIBILITY)
def _low_vessels(view: State) -> kit.Passages:
    if low := [name for name, kind in view.scenario.classes_in_use().items() if kind.low]:
        yield f"Here, add nothing for a {listed(low, 'or')}."
