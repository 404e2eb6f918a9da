"""What the convoy rules declare. Each fact carries its result, so applying it needs no rule."""

from enum import StrEnum

from decklog.domain.boards.open_table import Point
from decklog.domain.frozen import Frozen
from decklog.domain.log.events import Fact
from decklog.domain.systems.convoy.scenario import Result
from decklog.domain.systems.convoy.ships import Damage, Fate, Ship
from decklog.domain.systems.convoy.state import Action, Attack, Phase, Tally, Voyage


class Effect(StrEnum):
    """What came of a shot, or of a clock."""

    MISS = "miss"
    TURRET = "turret"
    TUBES = "tubes"
    FLIGHT_DECK = "flight-deck"
    SUPERSTRUCTURE = "superstructure"
    CONNING_TOWER = "conning-tower"
    HULL = "hull"
    RUDDER = "rudder"
    ENGINE_ROOM = "engine-room"
    FIRE_OUT = "fire-out"
    FIRE_CONTROLLABLE = "fire-controllable"
    FIRE_MAJOR = "fire-major"
    SINKING = "sinking"
    MAGAZINE_HOLDS = "magazine-holds"
    BLOWS_UP = "blows-up"
    FIRE_SPREADS = "fire-spreads"
    FIRE_PUT_OUT = "fire-put-out"
    CONTROL_REGAINED = "control-regained"
    UNDER_WAY = "under-way"
    RUDDER_FREED = "rudder-freed"
    REPORTED = "reported"


class Departure(StrEnum):
    LEFT_TABLE = "left-table"
    DRIVEN_OFF = "driven-off"
    SPENT = "spent"


class Ending(StrEnum):
    ENEMY_GONE = "enemy-gone"
    CONVOY_GONE = "convoy-gone"
    ENEMY_BROKE_OFF = "enemy-broke-off"
    CONVOY_BROKE_OFF = "convoy-broke-off"
    TIME = "time"
    ELSEWHERE = "elsewhere"
    REPORTED = "reported"


class Run(Frozen):
    """One ship's place on the table, and how she came to it."""

    ship: str
    to: Point
    heading: int
    turning: int
    pace: int


class PositionTaken(Fact, tag="convoy.position"):
    version: int
    ships: tuple[Ship, ...]
    results: tuple[Result, ...]
    voyage: Voyage | None
    action: Action | None
    tally: Tally
    winner: str | None
    past: tuple[Voyage, ...]


class Stationed(Fact, tag="convoy.stationed"):
    ship: str
    station: str


class Sailed(Fact, tag="convoy.sailed"):
    track: str
    merchants: int


class Advanced(Fact, tag="convoy.advanced"):
    square: str


class EnemySighted(Fact, tag="convoy.enemy-sighted"):
    enemy: str
    bearing: int
    ships: tuple[Ship, ...]
    convoy: tuple[Run, ...]


class HandedOver(Fact, tag="convoy.handed-over"):
    side: str


class PhaseBegun(Fact, tag="convoy.phase-begun"):
    move: int
    phase: Phase
    side: str


class Moved(Fact, tag="convoy.moved"):
    runs: tuple[Run, ...]


class Aimed(Fact, tag="convoy.aimed"):
    attacks: tuple[Attack, ...]


class FireOpened(Fact, tag="convoy.fire-opened"):
    """Freezes every firer and her strength, which makes the fire simultaneous."""

    attacks: tuple[Attack, ...]


class RunIn(Fact, tag="convoy.run-in"):
    """A U-boat or an aircraft makes an attack from `at`."""

    ship: str
    target: str
    at: Point
    heading: int


class ChartMarked(Fact, tag="convoy.chart-marked"):
    """`damage` is her whole chart afterwards. `by` is the ship that hit her, if one did."""

    ship: str
    effect: Effect
    damage: Damage
    by: str = ""


class Lost(Fact, tag="convoy.lost"):
    ship: str
    fate: Fate
    tons: int = 0
    points: int = 0


class Disabled(Fact, tag="convoy.disabled"):
    ship: str
    points: int


class Withdrew(Fact, tag="convoy.withdrew"):
    ship: str
    why: Departure
    points: int = 0
    by: str = ""


class ActionEnded(Fact, tag="convoy.action-ended"):
    why: Ending


class VoyageEnded(Fact, tag="convoy.voyage-ended"):
    result: Result


class Refitted(Fact, tag="convoy.refitted"):
    ships: tuple[Ship, ...]


class CampaignEnded(Fact, tag="convoy.ended"):
    winner: str


FACTS = (
    PositionTaken,
    Stationed,
    Sailed,
    Advanced,
    EnemySighted,
    HandedOver,
    PhaseBegun,
    Moved,
    Aimed,
    FireOpened,
    RunIn,
    ChartMarked,
    Lost,
    Disabled,
    Withdrew,
    ActionEnded,
    VoyageEnded,
    Refitted,
    CampaignEnded,
)
