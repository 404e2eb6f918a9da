"""Where a battle stands, as one side knows it. Only `hidden` differs between the sides."""

import re
from enum import StrEnum
from functools import lru_cache
from string import ascii_uppercase
from typing import Annotated, ClassVar

from decklog.domain.boards.open_table import Point
from decklog.domain.boards.square_grid import COMPASS, Arc
from decklog.domain.chance.table import Table
from decklog.domain.errors import BadInput
from decklog.domain.frozen import Frozen
from decklog.domain.invariants import Count, between, distinct, one_of
from decklog.domain.kit.units import HasUnits, Side
from decklog.domain.systems.approaches.scenario import (
    ALLIES,
    AXIS,
    ApproachesScenario,
    Block,
    Class,
    Listing,
)
from decklog.domain.wording import UNSHOWN, Wording
from decklog.domain.words import find_name

EAST = 90
PERISCOPE, DEEP = 1, 2
LETTERS = (*ascii_uppercase, "AA")
DAMAGED_SPEED_LOSS, WRECKED_SPEED_LOSS = 2, 4
ASDIC, THROWER = "ASDIC", "depth-charge thrower"

ClassName = Annotated[str, one_of("a class", lambda state: state.scenario.classes)]
InSight = Annotated[str, one_of("a vessel in sight", lambda state: (v.name for v in state.vessels))]
Letter = Annotated[str, one_of("a card's letter", lambda state: LETTERS)]


class Harm(StrEnum):
    SOUND = "sound"
    DAMAGED = "damaged"
    WRECKED = "wrecked"
    SINKING = "sinking"


class Phase(StrEnum):
    SET_UP = "set-up"
    CONVOY = "convoy"
    CARDS = "cards"
    ACTIVATION = "activation"
    OVER = "over"


class Vessel(Frozen, omit_defaults=True):
    """A vessel that is in sight, or has been. `markers` is a submarine's depth.

    She is `gone` once she has crossed the board, dived out of the game, or been shot down.
    """

    name: str
    side: Side
    type: Annotated[ClassName, Wording("Class")]
    at: Annotated[Point, Wording("Square", "east, north")]
    heading: Annotated[int, between(0, 359), Wording("Heading", "degrees")]
    speed: Annotated[int, between(0, 30), Wording("Speed", "squares")]
    tubes: Annotated[tuple[Arc, ...], Wording("The arc of each torpedo left")] = ()
    harm: Harm = Harm.SOUND
    weakened: Annotated[bool, Wording("Damaged once since she was wrecked")] = False
    """Whether she has had one Damaged result since she was Wrecked."""
    knocked_out: tuple[str, ...] = ()
    evading: bool = False
    markers: Annotated[int, between(0, 30), Wording("Depth", "markers")] = 0
    broken: bool = False
    gone: Annotated[bool, Wording("She has left the game")] = False
    wake: Annotated[tuple[Point, ...], UNSHOWN] = ()

    @property
    def afloat(self) -> bool:
        return self.harm is not Harm.SINKING and not self.gone

    @property
    def why_out(self) -> str:
        return "is out of the fight" if self.gone or self.harm is Harm.SINKING else ""

    @property
    def depth(self) -> str:
        if self.markers > DEEP:
            return f"deep, with {self.markers} markers"
        return ("on the surface", "at periscope depth", "deep")[self.markers]


class Card(Frozen, omit_defaults=True):
    """A sea card. It is `blank` once it has been spotted and has shown nothing."""

    letter: Letter
    at: Point
    blank: bool = False

    @property
    def map_name(self) -> str:
        return f"Card {self.letter}"


class Hidden(Frozen):
    vessel: str
    card: str
    submerged: bool


class Torpedo(Frozen, omit_defaults=True):
    firer: InSight
    origin: Point
    at: Point
    heading: int
    attack: int
    periscope: bool = False
    fresh: bool = True


class Activation(Frozen, omit_defaults=True):
    """`used` is the guns that she has fired, and her ASDIC if she has searched."""

    vessel: InSight
    moved: bool = False
    spotted: bool = False
    used: tuple[str, ...] = ()


class Turn(Frozen):
    """`acted` names the vessels that have had their go. `lurked` counts the hidden ones' passes."""

    number: Count = 0
    step: Phase = Phase.SET_UP
    side: Side = AXIS
    spotting: Annotated[int, between(-200, 200)] = 0
    acted: tuple[str, ...] = ()
    drifted: tuple[str, ...] = ()
    lurked: int = 0
    active: Activation | None = None
    shots: tuple[tuple[Point, Point], ...] = ()


class State(Frozen, HasUnits[Vessel]):
    units_field: ClassVar[str] = "vessels"

    scenario: ApproachesScenario
    vessels: Annotated[tuple[Vessel, ...], distinct(lambda vessel: vessel.name)]
    turn: Turn = Turn()
    cards: Annotated[tuple[Card, ...], distinct(lambda card: card.letter)] = ()
    hidden: Annotated[tuple[Hidden, ...], distinct(lambda hidden: hidden.vessel)] = ()
    torpedoes: tuple[Torpedo, ...] = ()
    outcome: str | None = None

    def card(self, letter: str) -> Card:
        return next(card for card in self.cards if card.letter == letter)

    def card_of(self, unit: str) -> Card | None:
        """The card that has this name on the map, or that hides the vessel that has."""
        if hidden := self.hiding_place(unit):
            return self.card(hidden.card)
        return next((card for card in self.cards if card.map_name == unit), None)

    def vessel_meant(self, unit: str) -> str:
        """The name of the vessel that is known to be under this unit, or else the unit's own."""
        hidden = (card := self.card_of(unit)) and self.under(card.letter)
        return hidden.vessel if hidden else unit

    def under(self, letter: str) -> Hidden | None:
        return next((hidden for hidden in self.hidden if hidden.card == letter), None)

    def hiding_place(self, name: str) -> Hidden | None:
        return next((hidden for hidden in self.hidden if hidden.vessel == name), None)

    def seen(self, name: str) -> Vessel | None:
        """The vessel of that name, unless she is still under a card."""
        return next((vessel for vessel in self.vessels if vessel.name == name), None)

    def class_of(self, vessel: Vessel | Listing) -> Class:
        return self.scenario.classes[vessel.type]

    def merchants(self) -> list[Vessel]:
        return [vessel for vessel in self.in_play(ALLIES) if self.class_of(vessel).cargo]

    def warships(self, side: str) -> list[Vessel]:
        return [vessel for vessel in self.in_play(side) if not self.class_of(vessel).cargo]

    def unseen(self) -> list[Listing]:
        """The attackers that are still under cards. Everyone knows which, but not where."""
        known = {vessel.name for vessel in self.vessels}
        return [listing for listing in self.scenario.vessels if listing.name not in known]

    def on_the_surface(self) -> list[Vessel]:
        """The vessels that take up room on the water, sinking ships included."""
        return list(filter(self.takes_up_room, self.vessels))

    def in_square(self, at: Point) -> list[Vessel]:
        """The vessels that take up room in this square."""
        return [v for v in self.vessels if v.at == at and self.takes_up_room(v)]

    def takes_up_room(self, vessel: Vessel) -> bool:
        return not (vessel.gone or vessel.markers or self.class_of(vessel).aircraft)

    def is_on_board(self, at: Point) -> bool:
        return 0 <= at.x < self.scenario.length and 0 <= at.y < self.scenario.width

    def is_land(self, at: Point) -> bool:
        return _within(at, self.scenario.land)

    def is_water(self, at: Point) -> bool:
        return self.is_on_board(at) and not self.is_land(at)

    def is_smoke(self, at: Point) -> bool:
        return _within(at, self.scenario.smoke)

    def with_cards(self, *cards: Card) -> "State":
        return self.but(cards=tuple({c.letter: c for c in (*self.cards, *cards)}.values()))

    def without_card(self, letter: str) -> "State":
        return self.but(cards=tuple(card for card in self.cards if card.letter != letter))

    def then(self, **changes: object) -> "State":
        return self.but(turn=self.turn.but(**changes))


SeaTable = Table[State]


def under_way(listing: Listing, at: Point, heading: int, scenario: ApproachesScenario) -> Vessel:
    """The vessel as she first appears. House: she is at half speed, or 2 if that is more."""
    kind = scenario.classes[listing.type]
    harm = Harm.DAMAGED if listing.damaged else Harm.SOUND
    vessel = Vessel(listing.name, listing.side, listing.type, at, heading, 0, kind.tubes, harm)
    return vessel.but(speed=min(top_speed(vessel, kind), max(2, kind.speed // 2)))


def top_speed(vessel: Vessel, kind: Class) -> int:
    if vessel.markers or vessel.harm is Harm.SINKING:
        return 0
    if vessel.harm is Harm.WRECKED:
        return max(kind.speed - WRECKED_SPEED_LOSS, 0)
    if vessel.harm is Harm.DAMAGED:
        return max(kind.speed - DAMAGED_SPEED_LOSS, min(kind.speed, 1))
    return kind.speed


def set_out(scenario: ApproachesScenario) -> State:
    convoy = (under_way(v, Point(*v.at), EAST, scenario) for v in scenario.vessels if v.at)
    return State(scenario, tuple(convoy))


def square_name(at: Point) -> str:
    return f"{at.x}-{at.y}"


def read_square(text: str) -> Point:
    parts = re.fullmatch(r"([0-9]{1,3})\s*[-./ ]\s*([0-9]{1,3})", text)
    if parts is None:
        raise BadInput(f'"{text[:40]}" is not a square. Write east and then north, as in 12-7.')
    return Point(int(parts[1]), int(parts[2]))


def direction_of(heading: int) -> str:
    return COMPASS[heading // 45]


def read_direction(text: str) -> str:
    initials = re.sub(r"(north|south|east|west)[- ]?", lambda word: word[0][0], text.lower())
    return find_name(initials.upper(), COMPASS, "direction")


@lru_cache(maxsize=4_096)
def _within(at: Point, blocks: tuple[Block, ...]) -> bool:
    x, y = at
    return any(west <= x <= east and south <= y <= north for west, south, east, north in blocks)
