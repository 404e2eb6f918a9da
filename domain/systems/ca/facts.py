"""What the rules declare. At night, those that tell where a ship is go in her side's lane."""

from decimal import Decimal

from decklog.domain.log.events import Fact
from decklog.domain.systems.ca.scenario import Freak
from decklog.domain.systems.ca.state import Aim, Berth, Phase, Plot, Ship, Sighting, Turn


class PositionTaken(Fact, tag="ca.position"):
    """One lane's part of a position. Only the open lane's has `turn`."""

    version: int
    turn: Turn | None = None
    ships: tuple[Ship, ...] = ()
    berths: tuple[Berth, ...] = ()
    contacts: tuple[Berth, ...] = ()
    last_seen: tuple[Sighting, ...] = ()
    plots: tuple[Plot, ...] = ()
    acted: tuple[str, ...] = ()
    aims: tuple[Aim, ...] = ()
    pt_boat_used: bool = False
    outcome: str | None = None


class Formed(Fact, tag="ca.formed"):
    ships: tuple[Ship, ...]


class Placed(Fact, tag="ca.placed"):
    berths: tuple[Berth, ...]


class Sighted(Fact, tag="ca.sighted"):
    """All that this side can now see of its enemy."""

    side: str
    contacts: tuple[Berth, ...]


class PhaseBegun(Fact, tag="ca.phase-begun"):
    turn: int
    side: str
    phase: Phase


class Aimed(Fact, tag="ca.aimed"):
    """With no targets, she holds her fire."""

    aim: Aim


class TubesFired(Fact, tag="ca.tubes-fired"):
    ship: Ship


class Attacked(Fact, tag="ca.attacked"):
    """It has no `odds` if it was too weak to make."""

    firers: tuple[str, ...]
    target: str
    strength: Decimal
    odds: str = ""
    result: str = ""
    torpedo: bool = False


class Struck(Fact, tag="ca.struck"):
    """`limit` is the most speed that she can now have."""

    ship: Ship
    limit: int
    torpedo: bool = False


class FreakHit(Fact, tag="ca.freak-hit"):
    ship: str
    freak: Freak


class Recovered(Fact, tag="ca.recovered"):
    ships: tuple[str, ...]


class Moved(Fact, tag="ca.moved"):
    berth: Berth


class SpeedChanged(Fact, tag="ca.speed-changed"):
    berth: Berth


class Departed(Fact, tag="ca.departed"):
    ships: tuple[str, ...]


class Repaired(Fact, tag="ca.repaired"):
    ship: str


class Plotted(Fact, tag="ca.plotted"):
    plot: Plot


class SubmarineWaited(Fact, tag="ca.submarine-waited"):
    """It is written in every turn, so that no one can tell the one in which she is `due`."""

    side: str
    due: bool = False


class SubmarineFired(Fact, tag="ca.submarine-fired"):
    plot: Plot
    target: str


class PtBoatAttacked(Fact, tag="ca.pt-boat-attacked"):
    target: str


class Ended(Fact, tag="ca.ended"):
    """It restates in the open whatever was still secret."""

    outcome: str
    berths: tuple[Berth, ...] = ()
    plots: tuple[Plot, ...] = ()


FACTS = (
    PositionTaken,
    Formed,
    Placed,
    Sighted,
    PhaseBegun,
    Aimed,
    TubesFired,
    Attacked,
    Struck,
    FreakHit,
    Recovered,
    Moved,
    SpeedChanged,
    Departed,
    Repaired,
    Plotted,
    SubmarineWaited,
    SubmarineFired,
    PtBoatAttacked,
    Ended,
)
