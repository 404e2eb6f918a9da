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
    """A campaign's name, and the stream of its entries. `keyed` if it was begun on our key file."""

    name: str
    system: str
    title: str
    stream: str
    keyed: bool = False


class CommandResult(Frozen):
    """The entries that a command wrote. `command` is a hash, to tell a retry from a mistake.

    It is `news` if it has just been done, and has changed who is waited for, or for what.
    """

    first: int
    last: int
    command: str = ""
    news: bool = False


class Opening(Frozen):
    """So many entries that were stored sealed can now be read."""

    entries: int


class SeatToken(Frozen):
    """A seat on a server. `digest` is its token's SHA-256, and `campaign` a stream."""

    digest: str
    campaign: str
    seat: str
    player: str
    revoked: bool = False

    @property
    def id(self) -> str:
        return self.digest[:8]


class Webhook(Frozen):
    url: str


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
    """`seal` is a hash of its contents and of where it is filed."""

    packed: bytes
    seal: str = ""


class StreamRow(Frozen, Generic[T_co]):
    """`eventsourcing` calls a stream an originator, and a row's number its version."""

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
    """Topics come from a closed list, so reading a database never imports anything.

    An entry is stored as its line of an export, byte for byte.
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
