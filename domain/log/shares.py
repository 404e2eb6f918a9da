"""Fair dice: a keeper's hash chains fix every throw before the first order is given.

A keeper is the host or a witness, and signs with Ed25519. That library is imported on first use,
because most commands never sign or check anything.
"""

import hmac
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import sha256
from typing import TYPE_CHECKING

from decklog.domain.frozen import Frozen
from decklog.domain.log.canonical import canonical
from decklog.domain.log.events import KeeperJoined, Share
from decklog.domain.log.lanes import OPEN

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

HOST = "host"
CHAIN_LENGTH = 1024

_HEX = re.compile("[0-9a-f]*")


class Keeper(Frozen):
    """A keeper's secret for one campaign, and everything that follows from it."""

    secret: bytes
    campaign: str
    nonce: str = ""
    name: str = HOST

    @classmethod
    def derived(cls, store_key: bytes, campaign: str, nonce: str) -> "Keeper":
        """The secret for one join of a campaign, which cannot be found without the store's key."""
        secret = hmac.digest(store_key, canonical(["decklog/secret", campaign, nonce]), "sha256")
        return cls(secret, campaign, nonce)

    @classmethod
    def for_practice(cls, seed: str) -> "Keeper":
        """A secret that anyone can work out from the seed."""
        return cls(sha256(b"decklog/practice" + seed.encode()).digest(), campaign="")

    def __repr__(self) -> str:
        return f"<Keeper of campaign {self.campaign!r}>"

    def joining(self, lanes: Iterable[str]) -> KeeperJoined:
        commitments = {lane: self._commitment(lane, 0) for lane in lanes}
        return KeeperJoined(self.name, self.public_key(), commitments, self.nonce)

    def made(self, join: KeeperJoined) -> bool:
        """Whether this keeper's secret made the commitments in that `keeper.joined` event."""
        return join.commitments.get(OPEN) == self._commitment(OPEN, 0)

    def share(self, lane: str, spent: int) -> Share:
        """The share to reveal when `spent` have been used in the lane."""
        number, place = divmod(spent, CHAIN_LENGTH)
        following = self._commitment(lane, number + 1) if place == CHAIN_LENGTH - 1 else ""
        return Share(self.name, _chain(self, lane, number)[place].hex(), following)

    def public_key(self) -> str:
        return self._private_key().public_key().public_bytes_raw().hex()

    def sign(self, message: bytes) -> str:
        return self._private_key().sign(message).hex()

    def _private_key(self) -> "Ed25519PrivateKey":
        from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

        seed = hmac.digest(self.secret, b"decklog/key", "sha256")
        return Ed25519PrivateKey.from_private_bytes(seed)

    def _commitment(self, lane: str, number: int) -> str:
        return commitment_to(_chain(self, lane, number)[0])


@lru_cache(maxsize=64)
def _chain(keeper: Keeper, lane: str, number: int) -> Sequence[bytes]:
    """A chain's shares in the order of use. Each is the hash of the one after it."""
    shares = [hmac.digest(keeper.secret, canonical([keeper.campaign, lane, number]), "sha256")]
    while len(shares) < CHAIN_LENGTH:
        shares.append(sha256(shares[-1]).digest())
    return shares[::-1]


def is_signed(key: str, message: bytes, signature: str) -> bool:
    """Whether the key's holder signed the message. The key and signature are in hexadecimal."""
    from cryptography.exceptions import InvalidSignature
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

    try:
        verifier = Ed25519PublicKey.from_public_bytes(bytes.fromhex(key))
        verifier.verify(bytes.fromhex(signature), message)
    except (InvalidSignature, ValueError):
        return False
    return True


def is_hex(text: str, size: int) -> bool:
    """Whether it is so many bytes, in lower-case hexadecimal."""
    return len(text) == 2 * size and _HEX.fullmatch(text) is not None


def commitment_to(share: bytes) -> str:
    return sha256(share).hexdigest()


@lru_cache(maxsize=256)
def fair_faces(shares: tuple[Share, ...], count: int, sides: int) -> tuple[int, ...]:
    """The dice that these shares throw. It is cached, since an audit asks twice for each throw."""
    seed = seed_of(shares)
    return tuple(value_of(seed, k, sides) + 1 for k in range(count))


def fair_card(shares: Iterable[Share], cards_left: Sequence[str]) -> str:
    """The card that these shares turn."""
    return cards_left[value_of(seed_of(shares), 0, len(cards_left))]


def witnessed_message(request_link: str, share: Share) -> bytes:
    """What a witness signs when it gives up a share."""
    return b"decklog/share" + bytes.fromhex(request_link + share.share + share.next)


def seed_of(shares: Iterable[Share]) -> bytes:
    return sha256(b"decklog/seed" + bytes.fromhex("".join(s.share for s in shares))).digest()


def value_of(seed: bytes, k: int, outcomes: int) -> int:
    return int.from_bytes(hmac.digest(seed, k.to_bytes(8), "sha256")) % outcomes
