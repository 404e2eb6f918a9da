"""The commands that add entries to a campaign. Their tags are used over HTTP and in files."""

from typing import Any, Literal

from decklog.domain.errors import Refused
from decklog.domain.frozen import Frozen
from decklog.domain.log.events import Alteration, DiceMode, Share, SignedRequest
from decklog.domain.log.homemade import Deck, RandomTable
from decklog.domain.log.lanes import UMPIRE


class GiveOrder(Frozen, tag="give"):
    order: dict[str, Any]
    dice: DiceMode | None = None


class GiveAnswer(Frozen, tag="answer"):
    text: str


class Withdraw(Frozen, tag="undo"):
    """Takes back the sender's own last order."""


class NewPhotograph(Frozen):
    jpeg: bytes
    caption: str = ""


class WriteNote(Frozen, tag="note"):
    """Writes a note. With no `date` it takes the writer's `today`, or else the host's date."""

    text: str
    private: bool = False
    date: str = ""
    entry: int = 0
    unit: str = ""
    battle: int = 0
    photographs: tuple[NewPhotograph, ...] = ()
    today: str = ""


class EditNote(Frozen, tag="edit-note"):
    """Changes each field that is not None, adds `photographs`, and takes out those in `remove`."""

    note: int
    text: str | None = None
    date: str | None = None
    entry: int | None = None
    unit: str | None = None
    battle: int | None = None
    photographs: tuple[NewPhotograph, ...] = ()
    remove: tuple[int, ...] = ()

    def changes(self) -> dict[str, str | int]:
        fields = {name: getattr(self, name) for name in ("text", "date", "entry", "unit", "battle")}
        return {name: value for name, value in fields.items() if value is not None}


class WithdrawNote(Frozen, tag="withdraw-note"):
    note: int


class EditPassage(Frozen, tag="edit-passage"):
    key: str
    alteration: Alteration
    text: str = ""


class SetTables(Frozen, tag="tables"):
    """Adds or changes the campaign's own `tables`, and takes away those named in `remove`."""

    tables: tuple[RandomTable, ...] = ()
    remove: tuple[str, ...] = ()


class SetDecks(Frozen, tag="decks"):
    """Adds or changes the campaign's own `decks`, and takes away those named in `remove`."""

    decks: tuple[Deck, ...] = ()
    remove: tuple[str, ...] = ()


class PlayAutomaton(Frozen, tag="play"):
    """Has the automaton give one order, for one of the seats."""

    seats: tuple[str, ...]
    dice: DiceMode | None = None


class TakeOver(Frozen, tag="take-over"):
    """Makes this store the campaign's host, with fresh dice."""


class SetDeadline(Frozen, tag="deadline"):
    """Allows each side so many seconds for a move, or with None, as long as it likes."""

    seconds: int | None


class GoOn(Frozen, tag="go-on"):
    """Ends steps, with no new orders, for each side that has missed its deadline."""


class RaiseDispute(Frozen, tag="dispute"):
    entry: int
    text: str


class RuleOnDispute(Frozen, tag="rule"):
    dispute: int
    upheld: bool
    text: str


class Rewind(Frozen, tag="rewind"):
    to: int
    reason: str


class Retype(Frozen, tag="retype"):
    """Corrects a die or card that was typed in: the one at `entry`, or else the latest."""

    text: str
    reason: str
    entry: int | None = None


class Override(Frozen, tag="correct"):
    changes: dict[str, Any]
    reason: str


class Amend(Frozen, tag="amend"):
    changes: dict[str, Any]
    reason: str


class Consent(Frozen, tag="consent"):
    agree: bool = True


class JoinAsWitness(Frozen, tag="join"):
    """Commits a witness to its shares, and reports any that it has given in vain."""

    keeper: str
    key: str
    commitments: dict[str, str]
    abandoned: tuple[SignedRequest, ...] = ()
    runs_in: Literal["", "command", "page", "file"] = ""


class RemoveWitness(Frozen, tag="leave"):
    keeper: str


class GiveShare(Frozen, tag="share"):
    """Gives a witness's share. `request` is the link of the entry that asked for it."""

    request: str
    share: Share

    @property
    def keeper(self) -> str:
        return self.share.keeper


WitnessCommand = JoinAsWitness | RemoveWitness | GiveShare
ResumingCommand = GiveAnswer | PlayAutomaton | TakeOver | WitnessCommand
"""The commands that may set a paused order going again."""
CorrectionCommand = Rewind | Retype | Override | Amend | Consent
NoteCommand = WriteNote | EditNote | WithdrawNote | EditPassage
Command = (
    GiveOrder
    | GiveAnswer
    | Withdraw
    | NoteCommand
    | SetTables
    | SetDecks
    | PlayAutomaton
    | TakeOver
    | SetDeadline
    | GoOn
    | RaiseDispute
    | RuleOnDispute
    | CorrectionCommand
    | WitnessCommand
)


_STORED_NAMES: dict[type, str] = {
    GiveOrder: "Give",
    GiveAnswer: "Answer",
    NewPhotograph: "Picture",
    WriteNote: "Note",
    PlayAutomaton: "Play",
    RaiseDispute: "Dispute",
    RuleOnDispute: "Rule",
    JoinAsWitness: "Join",
    RemoveWitness: "Leave",
}
"""Fingerprints are stored, so the class and field names in them are part of the stored format."""
_NOT_STORED = ("runs_in",)
"""Fields that have been added since, which would change the fingerprint of an earlier command."""


def fingerprint_text(seat: str, command: Command) -> str:
    """Spells out what must be the same when a command is sent again, perhaps the next day."""
    return _spelled((seat, command.but(today="") if isinstance(command, WriteNote) else command))


def _spelled(value: object) -> str:
    if isinstance(value, Frozen):
        names = (name for name in value.__struct_fields__ if name not in _NOT_STORED)
        fields = (f"{name}={_spelled(getattr(value, name))}" for name in names)
        return f"{_STORED_NAMES.get(type(value), type(value).__name__)}({', '.join(fields)})"
    if isinstance(value, tuple):
        items = ", ".join(map(_spelled, value))
        return f"({items},)" if len(value) == 1 else f"({items})"
    return ascii(value)


def check_allowed(seat: str, player: str, command: Command) -> None:
    """Refuses a command, sent by HTTP or by file, that its sender may not give."""
    if isinstance(command, WitnessCommand) and command.keeper != player:
        if seat != UMPIRE or not isinstance(command, RemoveWitness):
            raise Refused(
                "You may witness only under the name on your token. The umpire may dismiss anyone."
            )
    elif isinstance(command, TakeOver) and seat != UMPIRE:
        raise Refused("Only the umpire may change the host's dice.")
    elif isinstance(command, SetDeadline | GoOn) and seat != UMPIRE:
        raise Refused("Only the host or the umpire may set a deadline, or go on after one.")
    elif isinstance(command, PlayAutomaton) and seat != UMPIRE and set(command.seats) != {seat}:
        raise Refused(f"You may hand only your own side to the automaton: --side {seat}.")
