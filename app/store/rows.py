"""What the database holds: numbered rows in named streams."""

from typing import Any, Generic, TypeVar

import msgspec
from eventsourcing.persistence import Mapper, StoredEvent

from decklog.domain.errors import StoreError
from decklog.domain.frozen import Frozen
from decklog.domain.log.entries import Entry
from decklog.domain.log.events import Share
from decklog.domain.log.receipts import Receipt
from decklog.store.faults import RESTORE

T_co = TypeVar("T_co", covariant=True)


class CampaignListing(Frozen):
    """A campaign's name and stream. It is `keyed` if it was begun with this store's key file.

    A later listing of the same stream takes its place.
    """

    name: str
    system: str
    title: str
    stream: str
    keyed: bool = False
    archived: bool = False


class CommandResult(Frozen):
    """The entries that a command wrote.

    `command` is its fingerprint, which tells a retry from another command with the same key.
    """

    first: int
    last: int
    command: str = ""


class Opening(Frozen):
    """A record that this many entries, stored sealed and none before `first`, can now be read."""

    entries: int
    first: int = 1


class SeatToken(Frozen):
    """A token for a seat on a server. `digest` is its SHA-256, and `campaign` is a stream."""

    digest: str
    campaign: str
    seat: str
    player: str
    revoked: bool = False

    @property
    def id(self) -> str:
        return self.digest[:8]


class Destination(Frozen):
    """An address that is sent one side's notifications, or with no `side`, the campaign's."""

    id: str
    url: str
    side: str = ""


class Webhook(Frozen, omit_defaults=True):
    """Everywhere that a campaign's notifications go: its webhook, unless blank, and any others."""

    url: str
    others: tuple[Destination, ...] = ()


class Message(Frozen, omit_defaults=True):
    """A notification. One about a `request` is sent only if the witnesses leave that unanswered."""

    text: str
    time: float = 0
    request: int = 0


class Delivery(Frozen, omit_defaults=True):
    """An outbox has been sent `through` that row, and no one may try the next `not_before` then."""

    through: int = 0
    not_before: float = 0
    asked_to_wait: bool = False
    failures: int = 0
    fault: str = ""


class Pledge(Frozen):
    """A witness's own record of its latest join, and of the last request that it signed for.

    `spent` counts its shares in each lane, that one included.
    """

    nonce: str
    n: int = 0
    link: str = ""
    lane: str = ""
    spent: dict[str, int] = {}


class WitnessName(Frozen):
    """A name under which this computer has witnessed a campaign."""

    name: str


class Snapshot(Frozen):
    """A compressed view. `seal` is a hash of its contents and of where it is filed.

    `edition` is the log's, when the view was folded.
    """

    packed: bytes
    seal: str = ""
    edition: int = 0


class StreamRow(Frozen, Generic[T_co]):
    """A domain event as `eventsourcing` takes it: the originator is the row's stream."""

    originator_id: str
    originator_version: int
    value: T_co


_TOPICS: dict[str, type] = {
    "entry": Entry,
    "listing": CampaignListing,
    "deed": CommandResult,
    "opening": Opening,
    "snapshot": Snapshot,
    "pass": SeatToken,
    "webhook": Webhook,
    "message": Message,
    "delivery": Delivery,
    "share": Share,
    "pledge": Pledge,
    "witness": WitnessName,
    "receipt": Receipt,
}
_TOPIC_OF = {kind: topic for topic, kind in _TOPICS.items()}
_DECODERS: dict[str, msgspec.json.Decoder[Any]] = {
    topic: msgspec.json.Decoder(kind) for topic, kind in _TOPICS.items()
}


class RowMapper(Mapper[str]):
    """Encodes rows as JSON, so that an entry is stored exactly as it is exported.

    Topics come from a fixed list. The library's are module paths, which it would import.
    """

    def to_stored_event(self, domain_event: Any) -> StoredEvent:
        row: StreamRow[object] = domain_event
        topic, state = _TOPIC_OF[type(row.value)], msgspec.json.encode(row.value)
        return StoredEvent(row.originator_id, row.originator_version, topic, state)

    def to_domain_event(self, stored_event: StoredEvent) -> Any:
        stream, number = str(stored_event.originator_id), stored_event.originator_version
        try:
            return StreamRow(
                stream, number, _DECODERS[stored_event.topic].decode(stored_event.state)
            )
        except (KeyError, TypeError, ValueError):
            raise DamagedRow(number, stored_event.topic) from None


class DamagedRow(StoreError):
    def __init__(self, number: int, topic: str) -> None:
        super().__init__(f"The store is damaged: {topic} {number} cannot be read. {RESTORE}")
        self.number = number
