"""What passes between a server and its players. Fields may be added, and none will change."""

from typing import Annotated, Any

from msgspec import Meta

from decklog.domain.frozen import Frozen
from decklog.domain.log.entries import Entry
from decklog.domain.log.events import CampaignDice, DiceMode
from decklog.service.commands import Command, NoteCommand, SetDecks, SetTables

API = "/v1"
LONGEST_PAGE = 1_000
LARGEST_BODY = 1_000_000
LARGEST_NOTE = 10_000_000
"""Room for the longest note, with all of its photographs, or for a file of tables."""
LARGEST_UPLOAD = 50_000_000
"""For an organiser's scenario."""
LARGEST_IMPORT = 1_000_000_000
"""For an organiser's import, which is never held in memory."""

Key = Annotated[str, Meta(min_length=1, max_length=200)]


class Summary(Frozen):
    """A campaign in brief. `key` names it in routes, and `seat` and `player` are the token's."""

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
    date: str = ""
    archived: bool = False


class Page(Frozen):
    """Some entries, with the `link` of the one before them and a receipt for the last."""

    head: int
    link: str | None
    entries: list[Entry]
    receipt: str | None = None


class WriteRequest(Frozen, kw_only=True, forbid_unknown_fields=True):
    """A request is done once for each `key`, and only if the log's head is at `expect`."""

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


class TablesRequest(WriteRequest, kw_only=True):
    command: SetTables


class DecksRequest(WriteRequest, kw_only=True):
    command: SetDecks


class DeadlineRequest(WriteRequest, kw_only=True):
    """The seconds that each side has for a move. With null there is no deadline."""

    seconds: int | None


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
    """Starts a campaign. The `scenario` has its rosters, tables and map already read in."""

    name: str
    system: str
    scenario: dict[str, Any]
    dice: CampaignDice = "fair"
    seed: str | None = None


class Failure(Frozen):
    """A refusal or a fault. `error` names a kind of `DecklogError`."""

    error: str
    message: str
