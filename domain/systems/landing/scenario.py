"""What a landing scenario may say. Places are whole inches east and north of the table's corner."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta

from decklog.domain.frozen import Frozen
from decklog.domain.system import Name, Scenario

Inches = Annotated[int, Meta(ge=0, le=240)]
Distance = Annotated[int, Meta(ge=1, le=240)]
Spot = Annotated[tuple[Inches, ...], Meta(min_length=2, max_length=2)]
Few = Annotated[int, Meta(ge=1, le=100)]
Face = Annotated[int, Meta(ge=2, le=6)]
Men = Annotated[int, Meta(ge=1, le=1_000_000)]


class Listing(Frozen, omit_defaults=True):
    """A ship if it starts on the water, and otherwise troops. Troops with cannon cannot move."""

    name: Name
    side: Name
    at: Spot
    men: Men = 30
    cannon: Annotated[int, Meta(ge=0, le=20)] = 0


class Objective(Frozen):
    name: Name
    at: Spot
    radius: Distance = 6


class Weapon(StrEnum):
    CANNON = "cannon"
    MUSKETS = "muskets"
    GRENADES = "grenades"


class House(Frozen):
    """Decklog's own numbers. `men_to_a_figure` scales the dice for a large battle."""

    moves: Few = 12
    ship_move: Distance = 12
    into_the_wind: Distance = 6
    troop_move: Distance = 6
    cannon_range: Distance = 24
    cannon_hit: Face = 5
    holes_to_sink: Few = 3
    musket_range: Distance = 12
    musket_kill: Face = 5
    men_to_a_musket_die: Few = 5
    grenade_range: Distance = 3
    grenade_kill: Face = 4
    men_to_a_grenade_die: Few = 10
    melee_kill: Face = 4
    men_to_a_melee_die: Few = 5
    men_landed: Few = 15
    men_to_a_figure: Men = 1


class Contingent(Frozen):
    """Men from another campaign, to which the survivors go back. `traits` is only stored."""

    name: str
    side: str
    type: str
    strength: int = 1
    traits: dict[str, int | str] = {}


class LandingScenario(Scenario, kw_only=True):
    sides: Annotated[tuple[Name, ...], Meta(min_length=2, max_length=2)]
    water: Annotated[tuple[Spot, ...], Meta(min_length=3, max_length=200)]
    objective: Objective
    units: Annotated[tuple[Listing, ...], Meta(min_length=2, max_length=100)]
    width: Distance = 96
    depth: Distance = 72
    wind_from: Annotated[int, Meta(ge=0, le=359)] = 270
    gunpowder: bool = True
    """Without it, muskets stand for bows and javelins, and there are no grenades."""
    automaton: tuple[str, ...] = ()
    house: House = House()
    drawn_from: tuple[Contingent, ...] = ()
    """When this is another campaign's battle, the forces that its units were made from."""
