"""What the rules declare. Only `Assigned`, and half of a position, are in the attacker's lane."""

from decklog.domain.log.events import Fact
from decklog.domain.systems.approaches.state import (
    Activation,
    Card,
    Hidden,
    Step,
    Torpedo,
    Turn,
    Vessel,
)


class PositionTaken(Fact, tag="approaches.position"):
    version: int
    hidden: tuple[Hidden, ...] = ()
    turn: Turn | None = None
    vessels: tuple[Vessel, ...] = ()
    cards: tuple[Card, ...] = ()
    torpedoes: tuple[Torpedo, ...] = ()
    outcome: str | None = None


class CardsLaid(Fact, tag="approaches.cards-laid"):
    cards: tuple[Card, ...]


class Assigned(Fact, tag="approaches.assigned"):
    hidden: Hidden


class TurnBegun(Fact, tag="approaches.turn-begun"):
    number: int
    spotting: int


class StepBegun(Fact, tag="approaches.step-begun"):
    step: Step
    side: str


class CardsDrifted(Fact, tag="approaches.cards-drifted"):
    cards: tuple[Card, ...]


class Activated(Fact, tag="approaches.activated"):
    """The vessel that is acting, and what she has done so far."""

    activation: Activation


class Finished(Fact, tag="approaches.finished"):
    """These have had their go, and so have `lurked` more of those still hidden."""

    vessels: tuple[str, ...]
    lurked: int = 0


class Moved(Fact, tag="approaches.moved"):
    vessels: tuple[Vessel, ...]


class DepthChanged(Fact, tag="approaches.depth-changed"):
    vessel: Vessel
    by: str = ""


class NothingSeen(Fact, tag="approaches.nothing-seen"):
    by: str
    cards: tuple[str, ...]


class Revealed(Fact, tag="approaches.revealed"):
    """She is `spent` if she has already passed in this turn."""

    card: str
    vessel: Vessel
    by: str = ""
    spent: bool = False


class DecoyFound(Fact, tag="approaches.decoy-found"):
    card: str
    by: str


class Fired(Fact, tag="approaches.fired"):
    firer: str
    target: str
    guns: tuple[str, ...]


class Rammed(Fact, tag="approaches.rammed"):
    rammer: str
    rammed: str


class Harmed(Fact, tag="approaches.harmed"):
    vessel: Vessel
    by: str


class Launched(Fact, tag="approaches.launched"):
    vessel: Vessel
    torpedoes: tuple[Torpedo, ...]


class TorpedoesRan(Fact, tag="approaches.torpedoes-ran"):
    running: tuple[Torpedo, ...]


class Ended(Fact, tag="approaches.ended"):
    """`under` restates in the open what was never found."""

    outcome: str
    under: tuple[Hidden, ...]


FACTS = (
    PositionTaken,
    CardsLaid,
    Assigned,
    TurnBegun,
    StepBegun,
    CardsDrifted,
    Activated,
    Finished,
    Moved,
    DepthChanged,
    NothingSeen,
    Revealed,
    DecoyFound,
    Fired,
    Rammed,
    Harmed,
    Launched,
    TorpedoesRan,
    Ended,
)
