"""An entry is an event with its place in the hash chain."""

import operator
from functools import cache, reduce
from hashlib import sha256

import msgspec

from decklog.domain.errors import BadEntry
from decklog.domain.frozen import Frozen
from decklog.domain.log import events
from decklog.domain.log.events import Event

FORMAT = 1
FIRST_LINK = "00" * 32
SALT_BYTES = 16

_ABSENT = msgspec.Raw()


class Entry(Frozen, omit_defaults=True):
    """One line of an export. It has `salt` and `event`, or, if it is sealed, only their `digest`.

    `event` is the canonical bytes that were hashed. They are stored and exported untouched.
    """

    n: int
    lane: str
    link: str
    salt: str = ""
    event: msgspec.Raw = _ABSENT
    digest: str = ""

    @classmethod
    def after(cls, n: int, link: str, *, lane: str, event: bytes, salt: bytes) -> "Entry":
        """The entry that follows entry `n`, whose link is `link`."""
        digest = digest_of(salt, event)
        return cls(n + 1, lane, next_link(link, digest, lane), salt.hex(), msgspec.Raw(event))

    @property
    def is_sealed(self) -> bool:
        return not self.event

    def fingerprint(self) -> bytes:
        """The digest, whether it is given or has to be worked out."""
        if self.is_sealed:
            return bytes.fromhex(self.digest)
        return digest_of(bytes.fromhex(self.salt), bytes(self.event))

    def follows(self, link: str) -> bool:
        """Whether this entry extends a chain that ends in `link`. A malformed one does not."""
        try:
            return next_link(link, self.fingerprint(), self.lane) == self.link
        except ValueError:
            return False

    def sealed(self) -> "Entry":
        """This entry as it appears to someone who may not read its lane."""
        return Entry(self.n, self.lane, self.link, digest=self.fingerprint().hex())

    def line(self) -> bytes:
        """The entry as JSON, without a line end."""
        return msgspec.json.encode(self)


def digest_of(salt: bytes, event: bytes) -> bytes:
    return sha256(salt + event).digest()


def next_link(link: str, digest: bytes, lane: str) -> str:
    return sha256(bytes.fromhex(link) + digest + lane.encode()).hexdigest()


class EventHeader(Frozen):
    """The little of an event that can be read without knowing its system."""

    kind: str = ""
    cause: int = 0
    time: str = ""


_HEADING = msgspec.json.Decoder(EventHeader)


def heading(entry: Entry) -> EventHeader:
    """Reads only an entry's kind, cause and time. They are blank if it is sealed."""
    return EventHeader() if entry.is_sealed else _HEADING.decode(entry.event)


def read_event(entry: Entry, facts: tuple[type[events.Fact], ...] = ()) -> Event:
    """The event in an entry. Only the core's kinds and those of `facts` are ever constructed."""
    try:
        return _decoder(facts).decode(entry.event)
    except msgspec.DecodeError as fault:
        why = f"It cannot be read ({fault}). It is damaged, or was written by a newer Decklog."
        raise BadEntry(entry.n, why) from None


@cache
def _decoder(facts: tuple[type[events.Fact], ...]) -> "msgspec.json.Decoder[Event]":
    return msgspec.json.Decoder(reduce(operator.or_, (*events.CORE_EVENTS, *facts)))
