"""What the console remembers on this computer: each campaign's seat, and the servers joined."""

from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import msgspec

from decklog.domain.errors import BadInput
from decklog.domain.frozen import Frozen
from decklog.store.files import make_folder, replacing, user_folder


class Invitation(Frozen):
    address: str
    token: str

    @property
    def key(self) -> str:
        """What a page's address calls it, which gives away nothing of the token."""
        return sha256(f"{self.address} {self.token}".encode()).hexdigest()[:8]


class Preferences(Frozen):
    """`seats` has the seat last taken in each campaign, by the campaign's id."""

    seats: dict[str, str] = {}
    joined: tuple[Invitation, ...] = ()

    @classmethod
    def load(cls) -> "Preferences":
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode(_file().read_bytes(), type=cls)
        return cls()

    def save(self) -> None:
        """Only its owner may read the file, since it holds tokens."""
        make_folder(user_folder())
        with replacing(_file(), [msgspec.json.encode(self)], 0o600):
            pass


def remember_seat(campaign: str, seat: str) -> None:
    preferences = Preferences.load()
    with suppress(BadInput):  # Play goes on, even where nothing can be remembered.
        preferences.but(seats=preferences.seats | {campaign: seat}).save()


def _file() -> Path:
    return user_folder() / "console.json"
