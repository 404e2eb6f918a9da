"""What a `war` scenario may say. Nearly all of it is optional, and docs/war-scenarios.md has it."""

from decimal import Decimal
from enum import StrEnum
from typing import Annotated, Any

from msgspec import Meta, field

from decklog.domain.battles import Particulars, PerCent
from decklog.domain.boards.backdrop import Backdrop
from decklog.domain.calendar import Calendar
from decklog.domain.frozen import Frozen
from decklog.domain.system import Name, Scenario
from decklog.domain.wording import Wording
from decklog.domain.words import spoken

MOST_SIDES = 8
MOST_PLACES = 10_000
MOST_LINKS = 50_000
MOST_FORCES = 5_000
MOST_UNITS = 20_000
MOST_STRENGTH = 10_000_000
MOST_IN_A_LEDGER = 10**12

Label = Annotated[str, Meta(max_length=100)]
Words = Annotated[str, Meta(max_length=2_000)]
Names = Annotated[tuple[Name, ...], Meta(max_length=1_000)]
Stops = Annotated[tuple[Name, ...], Meta(max_length=20)]
Pair = Annotated[tuple[Name, ...], Meta(min_length=2, max_length=2)]
Strength = Annotated[int, Meta(ge=0, le=MOST_STRENGTH)]
Amount = Annotated[int, Meta(ge=0, le=MOST_IN_A_LEDGER)]
Amounts = dict[str, Amount]
"""So much of each ledger."""
Turns = Annotated[int, Meta(ge=0, le=100_000)]
Factor = Annotated[int, Meta(ge=0, le=1_000)]
"""A percentage that may be over 100."""
Bonus = Annotated[int, Meta(ge=-100, le=100)]
Rate = Annotated[int, Meta(ge=1, le=100_000)]

ANY = "any"
"""In `miles_a_day`, every kind of link that is not named."""
NO_ONE, OWN = "none", "own"
"""An effect's `owner` may be one of these, in place of a side."""
DRAW = "draw"
SEA, PORT, FORTRESS, DEPOT = "sea", "port", "fortress", "depot"
FOR_SHIPS, FOR_TROOPS = ("portable", "ca"), ("landing",)
"""The rule sets that are offered for a battle. Any other that is installed may be named too."""


# The map


class Place(Frozen, omit_defaults=True):
    """`x` and `y` are miles east and north. On a grid, `cell` gives them instead."""

    name: Name
    x: Decimal | None = None
    y: Decimal | None = None
    cell: Label = ""
    owner: Label = ""
    tags: Names = ()
    yields: Amounts = {}
    neighbours: Names = ()
    siege_turns: Turns = 0
    coast: Annotated[int, Meta(ge=0, le=359)] | None = None
    """The bearing of the shore, for a sea battle here."""
    remarks: Words = ""


class Link(Frozen, omit_defaults=True):
    between: Pair
    kind: Name = "road"
    miles: Decimal | None = None


class CellShape(StrEnum):
    HEX = "hex"
    SQUARE = "square"


class Grid(Frozen):
    """`rows` has a character for each cell, from the north, and `terrain` says what each means.

    `miles` is from one cell's centre to the next. `x` and `y` are the centre of cell 0101.
    """

    rows: Annotated[tuple[Label, ...], Meta(max_length=99)]
    shape: CellShape = CellShape.HEX
    miles: Annotated[int, Meta(ge=1, le=200)] = 10
    terrain: dict[str, Name] = {}
    x: Decimal | None = None
    y: Decimal | None = None


class Terrain(Frozen, omit_defaults=True):
    """What a tag, or a kind of link, does. Contact there needs `contact_on` or more on a d6."""

    contact_on: Annotated[int, Meta(ge=1, le=7)] = 1
    defence_percent: Factor = 100
    night: bool = False
    """Whether a battle here is always at night, whatever the hour."""


class Works(Frozen, omit_defaults=True):
    """Something that can be built at a place, which then has its name as a tag."""

    cost: Amounts = {}
    turns: Turns = 1


# Forces


class UnitType(Frozen, omit_defaults=True):
    """`cost` and `upkeep` are for a whole unit. `value` and `carries` are for each of its strength.

    `strength` is that of a new unit. `sight` is in links.
    """

    miles_a_day: dict[str, Rate] = field(default_factory=lambda: {ANY: 12})
    strength: Strength = 0
    value: Annotated[int, Meta(ge=0, le=100_000)] = 1
    cost: Amounts = {}
    upkeep: Amounts = {}
    build_turns: Turns = 0
    raised_at: Label = ""
    repaired_at: Label = ""
    sight: Annotated[int, Meta(ge=0, le=10)] = 0
    carries: Strength = 0
    hidden: bool = False
    takes_places: bool = True
    ship: Particulars | None = None
    coal_days: Annotated[int, Meta(ge=0, le=3_650)] = 0
    """How long it can stay away from a friendly place with the tag `coals_at`. 0 is for ever."""
    coals_at: Label = PORT
    names: Names = ()
    """Those that new units are given in turn, unless the order names them."""


class WrittenUnit(Frozen, omit_defaults=True):
    """In a list of its own, a unit also names its `force`, or at least its `side` and place.

    A ship has her own particulars, where they are not her type's, and what damage has left her.
    """

    name: Name
    type: Label = ""
    strength: Strength | None = None
    full: Strength | None = None
    experience: Annotated[int, Meta(ge=0, le=100)] = 0
    commander: Label = ""
    force: Label = ""
    side: Label = ""
    at: Label = ""
    remarks: Words = ""
    kind: Label = field(default="", name="class")
    tons: Annotated[int, Meta(ge=0, le=200_000)] = 0
    belt: Label = ""
    guns: Label = ""
    knots: Decimal | None = None
    tubes: Annotated[int, Meta(ge=0, le=200)] = 0
    guns_percent: Annotated[tuple[PerCent, ...], Meta(max_length=20)] = ()
    speed_percent: PerCent = 100
    torpedoes_percent: PerCent = 100

    @property
    def ship(self) -> Particulars | None:
        own = Particulars(self.kind, self.tons, self.belt, self.guns, self.knots, self.tubes)
        return None if own == Particulars() else own


class WrittenForce(Frozen, omit_defaults=True):
    """It may be on its way `to` somewhere, or be a reinforcement that `arrives` on a turn or date.

    With no units it is a dummy, which `looks_like` so much strength.
    """

    name: Name
    at: Name
    side: Label = ""
    commander: Label = ""
    units: Annotated[tuple[WrittenUnit, ...], Meta(max_length=1_000)] = ()
    to: Label = ""
    aboard: Label = ""
    arrives: Label = ""
    looks_like: Strength = 0


class Standing(StrEnum):
    ACTIVE = "active"
    WOUNDED = "wounded"
    CAPTURED = "captured"
    DEAD = "dead"


class WrittenCharacter(Frozen, omit_defaults=True):
    name: Name
    side: Label = ""
    rank: Label = ""
    traits: dict[str, Label] = {}
    state: Standing = Standing.ACTIVE
    until: Label = ""
    remarks: Words = ""


class Ledger(Frozen, omit_defaults=True):
    """It is secret where there is fog, unless it is `open`."""

    start: Amounts = {}
    open: bool = False


# Tables, cards and effects


class Condition(Frozen, omit_defaults=True):
    """It `closes` links of some kinds, and adds to the rolls on the tables that it `modifies`."""

    speed_percent: Annotated[int, Meta(ge=1, le=1_000)] = 100
    value_percent: Factor = 100
    sight: Annotated[int, Meta(ge=-10, le=10)] = 0
    closes: Names = ()
    modifies: dict[str, Bonus] = {}


class Thing(StrEnum):
    """What a roll may be for, and an effect may be on."""

    WORLD = "world"
    SIDE = "side"
    PLACE = "place"
    LINK = "link"
    FORCE = "force"
    UNIT = "unit"
    CHARACTER = "character"


class Pick(StrEnum):
    CHOSEN = "chosen"
    RANDOM = "random"


class Per(StrEnum):
    """What a change to a ledger may be multiplied by."""

    STRENGTH = "strength"
    CAPACITY = "capacity"


class Relation(StrEnum):
    WAR = "war"
    NEUTRAL = "neutral"
    ALLIED = "allied"


class Effect(Frozen, omit_defaults=True):
    """One change. Its first group of keys says what changes, and its second says to whom."""

    ledger: Label = ""
    by: Label = ""
    per: Per | None = None
    strength: Label = ""
    condition: Label = ""
    turns: Turns | None = None
    raises: Label = ""
    name: Label = ""
    owner: Label = ""
    trait: Label = ""
    to: Label = ""
    state: Standing | None = None
    move_to: Label = ""
    relation: Relation | None = None
    between: Names = ()
    wakes: Label = ""
    roll: Label = ""
    draw: Label = ""
    in_turns: Turns = 0

    side: Label = ""
    place: Label = ""
    link: Names = ()
    force: Label = ""
    unit: Label = ""
    character: Label = ""
    pick: Pick | None = None
    on: Thing | None = None
    enemy: bool = False


Effects = Annotated[tuple[Effect, ...], Meta(max_length=20)]


class Row(Frozen, omit_defaults=True):
    """`roll` is `7`, `2-5`, `12+` or `3 or less`."""

    roll: Name
    text: Words = ""
    effects: Effects = ()


class Modifier(Frozen, omit_defaults=True):
    """It adds `by` for the condition, the tag, a unit of the type, or a ledger within the limits.

    A trait that is a number is added `by` times. One that is a word adds `by` if it `is_` that.
    """

    by: Bonus = 1
    condition: Label = ""
    tag: Label = ""
    type: Label = ""
    trait: Label = ""
    is_: Label = field(default="", name="is")
    ledger: Label = ""
    at_least: Amount = 0
    below: Amount = 0


class EventTable(Frozen, omit_defaults=True):
    dice: Name
    rows: Annotated[tuple[Row, ...], Meta(min_length=1, max_length=1_000)]
    modifiers: Annotated[tuple[Modifier, ...], Meta(max_length=20)] = ()


class EventCard(Frozen, omit_defaults=True):
    """One that is `held` goes into its side's hand, and has its effects when it is played."""

    name: Name
    text: Words = ""
    copies: Annotated[int, Meta(ge=1, le=100)] = 1
    held: bool = False
    effects: Effects = ()


class EventDeck(Frozen):
    cards: Annotated[tuple[EventCard, ...], Meta(min_length=1, max_length=500)]


class When(Frozen, omit_defaults=True):
    """All that it gives must hold. `date` holds in the turn that has that day."""

    months: Names = ()
    season: Label = ""
    turns: Annotated[tuple[Turns, ...], Meta(max_length=1_000)] = ()
    every: Turns = 0
    date: Label = ""
    tag: Label = ""
    type: Label = ""
    condition: Label = ""
    ledger: Label = ""
    at_least: Amount = 0
    below: Amount = 0


class TurnEvent(Frozen, omit_defaults=True):
    """A line of `each_turn`: a table to `roll`, a deck to `draw` from, or just text and effects."""

    roll: Label = ""
    draw: Label = ""
    text: Words = ""
    effects: Effects = ()
    each: Thing = Thing.WORLD
    side: Label = ""
    when: When = When()


# Other rules that a scenario may switch on


class Supply(Frozen):
    """Supplies move at the pace of the force that wants them, unless they have `miles_a_day`."""

    miles_a_day: Annotated[dict[str, Rate], Wording("The pace of supplies", "miles a day")] = {}
    days: Annotated[int, Meta(ge=0, le=365), Wording("A depot must be within", "days")] = 7
    carried_turns: Annotated[Turns, Wording("A force carries supplies for", "turns")] = 1
    loss_percent: Annotated[PerCent, Wording("Out of supply, it loses each turn", "per cent")] = 10


class Couriers(Frozen):
    headquarters: dict[str, Name]
    miles_a_day: Annotated[Rate, Wording("Couriers ride", "miles a day")] = 60


class Victor(StrEnum):
    ATTACKER = "attacker"
    DEFENDER = "defender"
    NEITHER = "neither"


class BattleRow(Frozen):
    """The losses are percentages of each unit's strength."""

    roll: Name
    winner: Victor
    attacker_loses: Annotated[PerCent, Wording("The attacker loses", "per cent")]
    defender_loses: Annotated[PerCent, Wording("The defender loses", "per cent")]
    text: Words = ""


class FateRow(Frozen):
    """A commander is `captured` only if his side has lost."""

    roll: Name
    state: Standing
    days: Annotated[int, Meta(ge=1, le=3_650)] = 28


class Battles(Frozen, omit_defaults=True):
    """The tables that settle a battle by dice. Any that is left out is the usual one.

    The stronger side adds 1 for each of the `odds`, as percentages, that it reaches.

    Ships are fought under the `rules` of another rule set if neither side chooses. `options` has
    keys for each rule set's own scenario, and a captain's trait of `gunnery` modifies his fire.
    """

    dice: Annotated[Name, Wording("Dice for a battle")] = "2d6"
    odds: Annotated[
        tuple[Rate, ...],
        Meta(max_length=50),
        Wording("Odds at which the stronger side adds 1", "per cent"),
    ] = ()
    results: Annotated[tuple[BattleRow, ...], Meta(max_length=100)] = ()
    fate_dice: Annotated[Name, Wording("Dice for a commander's fate")] = "2d6"
    fates: Annotated[tuple[FateRow, ...], Meta(max_length=100), Wording("Commanders' fates")] = ()
    rules: Annotated[
        Label, Wording("Rules for ships, if neither side chooses", names=lambda state: FOR_SHIPS)
    ] = ""
    options: dict[str, dict[str, Any]] = {}
    gunnery: Annotated[Label, Wording("The captain's trait that modifies his fire")] = ""


class Victory(Frozen, omit_defaults=True):
    """A side wins by holding its places in `hold`, or so many `places`, or by a ledger's `total`.

    After the last of the `turns`, or the `date`, the winner has most in the ledger, or most places.
    """

    hold: Annotated[dict[str, Names], Wording("Places to hold")] = {}
    places: Annotated[
        int, Meta(ge=0, le=MOST_PLACES), Wording("Win by holding (0 for no such win)", "places")
    ] = 0
    ledger: Annotated[
        Label, Wording("The ledger that decides it", names=lambda state: state.scenario.ledgers)
    ] = ""
    total: Annotated[
        Amount, Wording("Win when that ledger reaches (0 for no such win)", "in all")
    ] = 0
    turns: Annotated[Turns, Wording("The war ends after (0 for no limit)", "turns")] = 0
    date: Annotated[Label, Wording("Or it ends on this date")] = ""


class Temperament(StrEnum):
    CAUTIOUS = "cautious"
    STEADY = "steady"
    BOLD = "bold"


class Aim(Frozen, omit_defaults=True):
    """What the automaton tries for. `escort` names a force of its own for the rest to stay with.

    Ships that can carry make runs from their port to the places in `deliver`, and back.
    """

    take: Names = ()
    hold: Names = ()
    raid: Names = ()
    deliver: Names = ()
    escort: Label = ""
    temperament: Temperament = Temperament.STEADY


class House(Frozen):
    """The numbers in the rules."""

    siege_turns: Annotated[
        int, Meta(ge=1, le=1_000), Wording("A besieged fortress falls in", "turns")
    ] = 3
    walls_percent: Annotated[Factor, Wording("A garrison's value in a storm", "per cent")] = 200
    storm_loss_percent: Annotated[
        PerCent, Wording("Losses in storming an empty fortress", "per cent")
    ] = 15
    unpaid_loss_percent: Annotated[
        PerCent, Wording("An unpaid unit loses, each turn", "per cent")
    ] = 10
    repair_percent: Annotated[
        PerCent, Wording("Strength regained in a turn of repair", "per cent")
    ] = 25
    repair_cost_percent: Annotated[
        Factor, Wording("Cost of repair, against a new unit's", "per cent")
    ] = 50
    experience_percent: Annotated[PerCent, Wording("Each point of experience adds", "per cent")] = 5
    most_experience: Annotated[
        int, Meta(ge=0, le=100), Wording("Most experience that a unit may gain", "points")
    ] = 3
    withdraw_on: Annotated[int, Meta(ge=1, le=10), Wording("A force withdraws on", "or more")] = 4
    least_speed_percent: Annotated[
        int,
        Meta(ge=1, le=100),
        Wording("Speed of a ship that is crippled or out of coal", "per cent"),
    ] = 25
    dawn: Annotated[int, Meta(ge=0, le=12), Wording("Dawn is at", "hours")] = 6
    dusk: Annotated[int, Meta(ge=12, le=24), Wording("Dusk is at", "hours")] = 18
    dummies: Annotated[int, Meta(ge=0, le=100), Wording("Each side may have", "dummies")] = 2
    report_turns: Annotated[
        Turns, Wording("Old reports are dropped after (0 keeps them)", "turns")
    ] = 0
    hand: Annotated[int, Meta(ge=1, le=50), Wording("A hand holds at most", "cards")] = 5


Places = Annotated[tuple[Place, ...], Meta(max_length=MOST_PLACES)]
Links = Annotated[tuple[Link, ...], Meta(max_length=MOST_LINKS)]
Forces = Annotated[tuple[WrittenForce, ...], Meta(max_length=MOST_FORCES)]
Units = Annotated[tuple[WrittenUnit, ...], Meta(max_length=MOST_UNITS)]
Characters = Annotated[tuple[WrittenCharacter, ...], Meta(max_length=MOST_FORCES)]
TurnEvents = Annotated[tuple[TurnEvent, ...], Meta(max_length=200)]


class WarScenario(Scenario, kw_only=True):
    title: Name = "A campaign of our own"
    sides: Annotated[tuple[Name, ...], Meta(max_length=MOST_SIDES)] = ()
    allies: tuple[Pair, ...] = ()
    neutral: tuple[Pair, ...] = ()
    dormant: Names = ()
    calendar: Calendar = Calendar()
    first_turn: Annotated[int, Meta(ge=1, le=100_000)] = 1
    fog: Annotated[bool, Wording("Fog of war")] = True
    umpire: Annotated[bool, Wording("A person is the umpire")] = False
    among_friends: Annotated[bool, Wording("Changes by hand need no consent")] = False

    map: Backdrop = Backdrop()
    grid: Grid | None = None
    places: Places = ()
    links: Links = ()
    terrain: dict[str, Terrain] = {}
    works: dict[str, Works] = {}

    ledgers: dict[str, Ledger] = {}
    unit_types: dict[str, UnitType] = {}
    forces: Forces = ()
    units: Units = ()
    characters: Characters = ()

    conditions: dict[str, Condition] = {}
    tables: dict[str, EventTable] = {}
    decks: dict[str, EventDeck] = {}
    each_turn: Annotated[TurnEvents, Wording("Events of each turn")] = ()

    supply: Annotated[Supply | None, Wording("Supply")] = None
    couriers: Annotated[Couriers | None, Wording("Couriers")] = None
    battles: Annotated[Battles, Wording("Battles")] = Battles()
    victory: Annotated[Victory, Wording("Victory")] = Victory()
    house: Annotated[House, Wording("House rules")] = House()
    automaton: Names = ()
    aims: dict[str, Aim] = {}
    titles: dict[str, Name] = {}
    """How a key is shown, where that is not how it is spelt. The log's keys are plain ASCII."""

    def title_of(self, key: str) -> str:
        return self.titles.get(key) or spoken(key)
