"""What passes between a server and its players. Fields may be added, and none will change."""

from typing import Annotated, Any

from msgspec import Meta

from decklog.domain.frozen import Frozen
from decklog.domain.log.entries import Entry
from decklog.domain.log.events import CampaignDice, DiceMode
from decklog.service.commands import Command, NoteCommand

API = "/v1"
LONGEST_PAGE = 1_000

Key = Annotated[str, Meta(min_length=1, max_length=200)]


class Summary(Frozen):
    """`key` stands for the campaign in routes. `seat` and `player` are the token's."""

    key: str
    name: str
    system: str
    title: str
    head: int
    to_move: tuple[str, ...]
    seat: str
    player: str
    to_consent: tuple[str, ...] = ()
    finished: bool = False
    played: str = ""


class Page(Frozen):
    """`link` is that of the entry before these. The receipt is for the last of them."""

    head: int
    link: str | None
    entries: list[Entry]
    receipt: str | None = None


class WriteRequest(Frozen, kw_only=True, forbid_unknown_fields=True):
    """With the same `key` again, it is done once. It is refused unless the head is `expect`."""

    key: Key | None = None
    expect: int | None = None


class OrderRequest(WriteRequest, kw_only=True):
    order: dict[str, Any]
    dice: DiceMode | None = None


class AnswerRequest(WriteRequest, kw_only=True):
    value: str


class NoteRequest(WriteRequest, kw_only=True):
    text: str
    private: bool = False


class CommandRequest(WriteRequest, kw_only=True):
    command: Command


class JournalRequest(WriteRequest, kw_only=True):
    command: NoteCommand


class CommandResponse(Frozen):
    """The entries that were written. If there were none, `last` is before `first`."""

    first: int
    last: int


class Invitation(Frozen, forbid_unknown_fields=True):
    seat: str
    player: str | None = None


class InvitedSeat(Frozen):
    """Someone who has been invited. His token is revoked by its `id`, or by his name."""

    id: str
    seat: str
    player: str
    revoked: bool


class Token(Frozen):
    token: str


class NewCampaignRequest(Frozen, forbid_unknown_fields=True):
    """`scenario` is whole, with its rosters, tables and map read in."""

    name: str
    system: str
    scenario: dict[str, Any]
    dice: CampaignDice = "fair"
    seed: str | None = None


class Failure(Frozen):
    """`error` names a kind of `DecklogError`."""

    error: str
    message: str
