"""What the invasion rules declare. Routes and miles are in the facts, so replay is quick."""

from decklog.domain.boards.land import Position
from decklog.domain.frozen import Frozen
from decklog.domain.log.events import Fact
from decklog.domain.systems.invasion.state import (
    Battle,
    Force,
    Key,
    Progress,
    Proof,
    Proposal,
    Stage,
)
from decklog.domain.systems.invasion.troops import Troops


class PositionTaken(Fact, tag="invasion.position"):
    """In the defender's lane it has only his forces, as his sealed orders have left them."""

    version: int
    forces: tuple[Force, ...]
    progress: Progress | None = None


class GarrisonsDisclosed(Fact, tag="invasion.garrisons-disclosed"):
    forces: tuple[Force, ...]


class CauseDeclared(Fact, tag="invasion.cause-declared"):
    grounds: str
    date: str


class StageBegun(Fact, tag="invasion.stage-begun"):
    stage: Stage


class Embarked(Fact, tag="invasion.embarked"):
    """`garrison` is what is left of it, and `fleet` is the ships now at sea."""

    troops: Troops
    garrison: Force
    fleet: int


class BeachNamed(Fact, tag="invasion.beach-named"):
    beach: str


class FleetArrived(Fact, tag="invasion.fleet-arrived"):
    ships: int
    fleet: int


class Landed(Fact, tag="invasion.landed"):
    column: Force


class ReinforcementsSought(Fact, tag="invasion.reinforcements-sought"):
    coming: bool


class RouteSet(Fact, tag="invasion.route-set"):
    column: Force
    days: int


class Divided(Fact, tag="invasion.divided"):
    rest: Force
    column: Force


class Merged(Fact, tag="invasion.merged"):
    column: Force
    joined: str


class Move(Frozen, omit_defaults=True):
    """A force at the end of a day. It has finished `passed` steps of its route."""

    force: Key
    position: Position
    passed: int = 0
    tired: int = 0
    wait: int = 0
    proof: Proof | None = None


class DayMarched(Fact, tag="invasion.day-marched"):
    day: int
    moves: tuple[Move, ...]


class Straggled(Fact, tag="invasion.straggled"):
    force: Key
    lost: Troops


class ContactMade(Fact, tag="invasion.contact-made"):
    forces: tuple[Key, Key]


class MarchingEnded(Fact, tag="invasion.marching-ended"):
    day: int


class BattleJoined(Fact, tag="invasion.battle-joined"):
    battle: Battle


class Proposed(Fact, tag="invasion.proposed"):
    proposal: Proposal


class SurvivorsReported(Fact, tag="invasion.survivors-reported"):
    side: str
    troops: Troops
    winner: str = ""


class BattleFought(Fact, tag="invasion.battle-fought"):
    winner: str
    forces: tuple[Force, ...]
    lost: dict[str, Troops]
    at_sea: Troops = {}


class CapitalTaken(Fact, tag="invasion.capital-taken"):
    side: str


class Adjourned(Fact, tag="invasion.adjourned"):
    pass


class Met(Fact, tag="invasion.met"):
    """`defenders` restates in the open all that the defender ordered under seal."""

    date: str
    cap: int
    days: int
    defenders: tuple[Force, ...]


class Ended(Fact, tag="invasion.ended"):
    winner: str
    conceded: bool = False


FACTS = (
    PositionTaken,
    GarrisonsDisclosed,
    CauseDeclared,
    StageBegun,
    Embarked,
    BeachNamed,
    FleetArrived,
    Landed,
    ReinforcementsSought,
    RouteSet,
    Divided,
    Merged,
    DayMarched,
    Straggled,
    ContactMade,
    MarchingEnded,
    BattleJoined,
    Proposed,
    SurvivorsReported,
    BattleFought,
    CapitalTaken,
    Adjourned,
    Met,
    Ended,
)
