"""What a landing scenario may say. Places are whole inches east and north of the table's corner."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta

from decklog.domain.frozen import Frozen
from decklog.domain.system import Name, Scenario
from decklog.domain.wording import Wording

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

    moves: Annotated[Few, Wording("Length of the game", "moves")] = 12
    ship_move: Annotated[Distance, Wording("A ship moves", "inches")] = 12
    into_the_wind: Annotated[Distance, Wording("Into the wind, she moves", "inches")] = 6
    troop_move: Annotated[Distance, Wording("Troops move", "inches")] = 6
    cannon_range: Annotated[Distance, Wording("Range of cannon", "inches")] = 24
    cannon_hit: Annotated[Face, Wording("Cannon hit on", "or more")] = 5
    holes_to_sink: Annotated[Few, Wording("A ship sinks with", "holes")] = 3
    musket_range: Annotated[Distance, Wording("Range of muskets", "inches")] = 12
    musket_kill: Annotated[Face, Wording("Muskets kill on", "or more")] = 5
    men_to_a_musket_die: Annotated[Few, Wording("One musket die for every", "men")] = 5
    grenade_range: Annotated[Distance, Wording("Range of grenades", "inches")] = 3
    grenade_kill: Annotated[Face, Wording("Grenades kill on", "or more")] = 4
    men_to_a_grenade_die: Annotated[Few, Wording("One grenade die for every", "men")] = 10
    melee_kill: Annotated[Face, Wording("Hand to hand, men kill on", "or more")] = 4
    men_to_a_melee_die: Annotated[Few, Wording("One hand-to-hand die for every", "men")] = 5
    men_landed: Annotated[Few, Wording("A ship lands in one move", "men")] = 15
    men_to_a_figure: Annotated[Men, Wording("One figure stands for", "men")] = 1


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
    wind_from: Annotated[int, Meta(ge=0, le=359), Wording("The wind is from", "degrees")] = 270
    gunpowder: Annotated[bool, Wording("Gunpowder, without which there are no grenades")] = True
    """Without it, muskets stand for bows and javelins, and there are no grenades."""
    automaton: tuple[str, ...] = ()
    house: Annotated[House, Wording("House rules")] = House()
    drawn_from: tuple[Contingent, ...] = ()
    """When this is another campaign's battle, the forces that its units were made from."""
