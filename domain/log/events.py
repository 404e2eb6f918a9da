"""The events that every campaign shares. Each system adds facts of its own.

A field that has its default value is left out of the log, so the defaults here, like the names,
are part of the stored format.
"""

from typing import Any, Literal

from decklog.domain.frozen import Frozen

DiceMode = Literal["fair", "table"]
Wanted = Literal["dice", "card", "choice", "witness"]
Row = tuple[int, int, str]
"""One row of a roll's table: the lowest and highest score, and what they mean."""


class Event(Frozen, kw_only=True, tag_field="kind", omit_defaults=True):
    """Something that happened. `cause` is the entry of the order that it belongs to, if any."""

    time: str = ""
    cause: int = 0

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)


class Fact(Event):
    """A result that a system's rules declare, and that its `evolve` applies."""


class CampaignStarted(Event, tag="campaign.started"):
    format: int
    campaign: str
    lanes: tuple[str, ...]
    system: str = ""
    version: int = 1
    scenario: dict[str, Any] | None = None
    dice: DiceMode = "fair"
    practice: bool = False
    seed: str | None = None


class KeeperJoined(Event, tag="keeper.joined"):
    keeper: str
    key: str
    commitments: dict[str, str]
    nonce: str = ""


class KeeperLeft(Event, tag="keeper.left"):
    keeper: str


class OrderGiven(Event, tag="order.given"):
    """`version` is that of the rules that carried it out."""

    by: str
    order: dict[str, Any]
    version: int
    dice: DiceMode = "fair"
    automaton: bool = False


class Modifier(Frozen):
    name: str
    value: int


class Question(Frozen, omit_defaults=True):
    """What a paused order is asking for: dice, a card, or one of `options`."""

    prompt: str
    count: int = 0
    sides: int = 0
    needs: tuple[Row, ...] = ()
    shuffled: bool = False
    options: tuple[str, ...] = ()


class OrderPaused(Event, tag="order.paused"):
    """A secret question is preceded by an open copy that says only who is awaited."""

    awaits: str
    wants: Wanted
    question: Question | None = None


class OrderResumed(Event, tag="order.resumed"):
    """Tells everyone that a secret question has been answered."""


class AnswerGiven(Event, tag="answer.given"):
    by: str
    value: str


class OrderAbandoned(Event, tag="order.abandoned"):
    reason: str


class ChanceRequested(Event, tag="chance.requested"):
    rule: str
    purpose: str
    sides: int = 0
    count: int = 0
    shuffled: bool = False


class Share(Frozen, omit_defaults=True):
    keeper: str
    share: str
    next: str = ""
    signature: str = ""


class DiceRolled(Event, tag="dice.rolled"):
    rule: str
    purpose: str
    sides: int
    faces: tuple[int, ...]
    source: DiceMode
    shares: tuple[Share, ...] = ()
    needs: tuple[Row, ...] = ()
    modifiers: tuple[Modifier, ...] = ()
    result: str = ""


class CardDrawn(Event, tag="card.drawn"):
    rule: str
    purpose: str
    shuffled: bool
    card: str
    source: DiceMode
    shares: tuple[Share, ...] = ()
    result: str = ""


class NoteWritten(Event, tag="note.written"):
    by: str
    text: str


class LanesOpened(Event, tag="lanes.opened"):
    lanes: tuple[str, ...]
    through: int


class BattleBegun(Event, tag="battle.begun"):
    """Another system takes over. `seats` gives the campaign's side for each of the battle's."""

    system: str
    version: int
    scenario: dict[str, Any]
    seats: dict[str, str]


class BattleEnded(Event, tag="battle.ended"):
    """The campaign's own system takes over again."""


CORE_EVENTS: tuple[type[Event], ...] = (
    CampaignStarted,
    KeeperJoined,
    KeeperLeft,
    OrderGiven,
    OrderPaused,
    OrderResumed,
    AnswerGiven,
    OrderAbandoned,
    ChanceRequested,
    DiceRolled,
    CardDrawn,
    NoteWritten,
    LanesOpened,
    BattleBegun,
    BattleEnded,
)
