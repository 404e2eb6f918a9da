"""The events that every campaign shares. Each system adds facts of its own.

A field that has its default value is left out of the log, so the defaults here, like the names,
are part of the stored format.
"""

from typing import Any, ClassVar, Final, Literal

from decklog.domain.frozen import Frozen
from decklog.domain.log.homemade import Deck, RandomTable

DiceMode = Literal["fair", "table"]
CampaignDice = Literal["fair", "table", "fair-only"]
"""A campaign's usual dice. Any order may ask for the other kind, unless they are fair only."""
SET_UP = 1
"""The `cause` of a campaign's opening facts."""
FAIR_ONLY: Final = "fair-only"
Wanted = Literal["dice", "card", "choice", "witness"]
Reading = Literal["sum", "each", "highest", "difference"]
"""How a throw's faces make its score: added, one by one, the best alone, or first less second."""
Alteration = Literal["retitle", "rewrite", "hide", "restore"]
CardMove = Literal["drawn", "dealt", "played", "discarded", "put back", "returned", "shuffled"]
"""A card is `drawn` face up or `dealt` to a hand, `put back` from a hand or `returned` from the
discards."""
CardRow = tuple[str, str]
"""One row of a draw's table: ranks, suits or cards with spaces between, and what they mean."""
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

    reveals: ClassVar[bool] = False
    """Whether it tells of hidden things, as an empty search does. Its order cannot be undone."""


class Parent(Frozen):
    """The entry of another campaign from which this one branched."""

    campaign: str
    n: int
    link: str


class CampaignStarted(Event, tag="campaign.started"):
    format: int
    campaign: str
    lanes: tuple[str, ...]
    system: str = ""
    version: int = 1
    scenario: dict[str, Any] | None = None
    dice: CampaignDice = "fair"
    practice: bool = False
    seed: str | None = None
    parent: Parent | None = None


class SignedRequest(Frozen):
    """The entry that asked for a witness's share. The log may no longer have it."""

    n: int
    link: str


class KeeperJoined(Event, tag="keeper.joined"):
    """The host or a witness commits to its shares of the fair dice in every lane.

    `abandoned` lists the cancelled or lost requests for which a witness had given a share.
    `runs_in` is a witness's own claim to be the `command`, a `page`'s script or the saved `file`.
    """

    keeper: str
    key: str
    commitments: dict[str, str]
    nonce: str = ""
    abandoned: tuple[SignedRequest, ...] = ()
    runs_in: str = ""


class KeeperLeft(Event, tag="keeper.left"):
    """A witness leaves. Any that are left when the campaign has `ended` go before its epilogue."""

    keeper: str
    ended: bool = False


class OrderGiven(Event, tag="order.given"):
    """A seat gives an order, which is carried out by that `version` of the rules.

    `player` is the name on the giver's token. With `own_dice_only`, the giver is not asked to type
    in another side's throw. An order in the `epilogue` comes after the campaign's end. One that is
    `overdue` was given by the umpire, for a side that had missed its deadline.
    """

    by: str
    order: dict[str, Any]
    version: int
    dice: DiceMode = "fair"
    automaton: bool = False
    player: str = ""
    own_dice_only: bool = False
    epilogue: bool = False
    overdue: bool = False


class DeadlineSet(Event, tag="deadline.set"):
    """The umpire allows each side so many seconds for a move. With 0, there is no deadline."""

    seconds: int


class Modifier(Frozen):
    name: str
    value: int


class Question(Frozen, omit_defaults=True):
    """What a paused order is asking for: dice, a card of the pack or a `deck`, or an option."""

    prompt: str
    count: int = 0
    sides: int = 0
    needs: tuple[Row, ...] = ()
    shuffled: bool = False
    options: tuple[str, ...] = ()
    labels: tuple[int, ...] = ()
    deck: str = ""


class OrderPaused(Event, tag="order.paused"):
    """An order stops to wait. A secret question follows an open copy that says only for whom.

    If the request at entry `cancelled` had taken shares from some witnesses, the order waits for
    those to join `afresh` or leave.
    """

    awaits: str
    wants: Wanted
    question: Question | None = None
    cancelled: int = 0
    afresh: tuple[str, ...] = ()


class OrderResumed(Event, tag="order.resumed"):
    """Tells everyone that a secret question has been answered, or a secret throw `witnessed`."""

    witnessed: bool = False


class AnswerGiven(Event, tag="answer.given"):
    """A reply to a paused order. After a retyped die, it `repeats` the answer at that entry.

    For dice, `value` has their numbered faces. `shown` is what the player saw, if that differs.
    """

    by: str
    value: str
    repeats: int = 0
    shown: str = ""


class OrderAbandoned(Event, tag="order.abandoned"):
    reason: str


class OrderWithdrawn(Event, tag="order.withdrawn"):
    """Takes back the order at entry `order`. It has that entry's lane, `by` and `player`."""

    by: str
    order: int
    player: str = ""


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
    """A throw, with its table. `side` names the thrower, if that may not be the order's giver.

    `labels` are what the die has on its faces, if not their numbers. With a `deck`, the die picks
    one of its cards, which is the `result`.
    """

    rule: str
    purpose: str
    sides: int
    faces: tuple[int, ...]
    source: DiceMode
    shares: tuple[Share, ...] = ()
    needs: tuple[Row, ...] = ()
    modifiers: tuple[Modifier, ...] = ()
    result: str = ""
    reading: Reading = "sum"
    side: str = ""
    labels: tuple[int, ...] = ()
    deck: str = ""

    @property
    def values(self) -> tuple[int, ...]:
        """What each die shows."""
        return tuple(self.labels[face - 1] for face in self.faces) if self.labels else self.faces


class CardDrawn(Event, tag="card.drawn"):
    rule: str
    purpose: str
    shuffled: bool
    card: str
    source: DiceMode
    shares: tuple[Share, ...] = ()
    result: str = ""
    needs: tuple[CardRow, ...] = ()
    side: str = ""


Chance = DiceRolled | CardDrawn


class TableSet(Event, tag="table.set"):
    """A player's table is added or changed or, with no `table`, taken away."""

    by: str
    name: str
    table: RandomTable | None = None


class DeckSet(Event, tag="deck.set"):
    """A player's deck is added or changed or, with no `deck`, taken away."""

    by: str
    name: str
    deck: Deck | None = None


Shelved = TableSet | DeckSet


class RollPart(Frozen, omit_defaults=True):
    """Some dice, which took so many `throws`. They may be for the `table` that `entry` set."""

    dice: str
    total: int
    throws: int
    modifier: int = 0
    table: str = ""
    entry: int = 0
    column: str = ""


class RollRead(Event, tag="roll.read"):
    """What came of a free roll that was on a table, or took several throws.

    The first of its `parts` is the roll that was ordered, and the rest are those that its rows
    called for. `text` is the row's words, with their results in place.
    """

    purpose: str
    parts: tuple[RollPart, ...]
    text: str = ""


class CardMoved(Event, tag="card.moved"):
    """A card of a player's deck is moved, or the first `count` discards are shuffled back.

    `card` is blank in the open copy of a secret move. `left` is how many are then in the deck.
    """

    deck: str
    move: CardMove
    by: str
    card: str = ""
    text: str = ""
    purpose: str = ""
    count: int = 0
    left: int = 0


class NoteWritten(Event, tag="note.written"):
    """A new note, dated by its `time` if it has no `date`. `battle` is a battle's first entry."""

    by: str
    text: str
    player: str = ""
    date: str = ""
    entry: int = 0
    unit: str = ""
    battle: int = 0


class NoteChanged(Event):
    """A change to the note that was written at entry `note`. It goes in that entry's lane."""

    by: str
    note: int
    player: str = ""


class NoteEdited(NoteChanged, tag="note.edited"):
    """A change to a note, which restates all of it apart from its photographs."""

    text: str = ""
    date: str = ""
    entry: int = 0
    unit: str = ""
    battle: int = 0


class NoteWithdrawn(NoteChanged, tag="note.withdrawn"):
    pass


class PhotographAdded(NoteChanged, tag="photograph.added", kw_only=True):
    jpeg: bytes
    caption: str = ""


class PhotographRemoved(NoteChanged, tag="photograph.removed", kw_only=True):
    photograph: int


class PassageEdited(Event, tag="passage.edited"):
    """A change to the chapter or passage of the story that has this `key`."""

    by: str
    key: str
    alteration: Alteration
    text: str = ""


Journalled = NoteWritten | NoteChanged | PassageEdited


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


class Change(Frozen):
    """One value of a state or a scenario, at the end of a `path` of keys and names."""

    path: tuple[str, ...]
    before: Any
    after: Any


class Correction(Frozen, omit_defaults=True):
    """What a seat asks to have put right. It is one of five things:

    - a rewind `to` an entry, perhaps to give a `mistyped` roll its right `value`;
    - changes to the `state`;
    - changes to the `rules`;
    - an `order` with typed dice, in a campaign whose dice are fair only. It has no `reason`;
    - an `order` that makes a change by hand, which always has a `reason`.
    """

    reason: str
    to: int = 0
    mistyped: int = 0
    value: str = ""
    state: tuple[Change, ...] = ()
    rules: tuple[Change, ...] = ()
    order: dict[str, Any] | None = None

    @property
    def is_by_hand(self) -> bool:
        return bool(self.order and self.reason)


class CorrectionProposed(Event, tag="correction.proposed"):
    by: str
    correction: Correction


class CorrectionAgreed(Event, tag="correction.agreed"):
    by: str


class CorrectionDeclined(Event, tag="correction.declined"):
    by: str


class CampaignRewound(Event, tag="campaign.rewound"):
    to: int
    reason: str
    by: str = ""
    mistyped: int = 0


class StateCorrected(Event, tag="state.corrected"):
    """An override. Its `breaches` are the rules that the new state breaks."""

    by: str
    reason: str
    changes: tuple[Change, ...]
    breaches: tuple[str, ...] = ()


class RulesAmended(Event, tag="rules.amended"):
    by: str
    reason: str
    changes: tuple[Change, ...]


Corrected = CampaignRewound | StateCorrected | RulesAmended


class DisputeRaised(Event, tag="dispute.raised"):
    """An objection. Among three players or more, only the umpire or `against` may uphold it."""

    by: str
    entry: int
    text: str
    against: str = ""


class DisputeRuled(Event, tag="dispute.ruled"):
    by: str
    dispute: int
    upheld: bool
    text: str


Talk = CorrectionProposed | CorrectionAgreed | CorrectionDeclined | DisputeRaised | DisputeRuled
"""What the players say about the game, none of which changes it."""


def is_witnessing(event: Event) -> bool:
    """Whether it only marks the wait for the witnesses' shares, which no rule knows of."""
    return (
        isinstance(event, ChanceRequested)
        or (isinstance(event, OrderPaused) and event.wants == "witness")
        or (isinstance(event, OrderResumed) and event.witnessed)
    )


CORE_EVENTS: tuple[type[Event], ...] = tuple(
    kind
    for kind in (*Event.__subclasses__(), *NoteChanged.__subclasses__())
    if kind not in (Fact, NoteChanged)
)
"""Every kind of event above that a log may hold."""
CORE_KINDS = {kind.__struct_config__.tag for kind in CORE_EVENTS}
