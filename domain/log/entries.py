"""An entry is an event with its place in the hash chain."""

from hashlib import sha256

import msgspec

from decklog.domain.frozen import Frozen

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
