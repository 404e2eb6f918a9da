"""The host's key file, from which every campaign's fair dice derive."""

import hmac
import os
import re
import secrets
from contextlib import suppress
from pathlib import Path

from decklog.domain.errors import StoreError
from decklog.domain.log.shares import Keeper
from decklog.store.files import KEY_HEADING, expanded, failing_as, write_unless_there

_KEY = re.compile(re.escape(KEY_HEADING) + rb"([0-9a-f]{64})\s*")


class _Damaged(StoreError):
    pass


class KeyFile:
    def __init__(self, usual: Path, *, fixed: bool = False) -> None:
        """Uses the file named in `DECKLOG_KEY_FILE`, if any, unless the path is `fixed`."""
        self.path = expanded((not fixed and os.environ.get("DECKLOG_KEY_FILE")) or usual)

    def exists(self) -> bool:
        return self.path.exists()

    def stamp(self) -> object:
        """Returns a value that changes with the file, and is quicker to get than the key."""
        try:
            found = self.path.stat()
        except OSError:
            return None
        return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns

    def secret(self) -> bytes | None:
        """Returns the key, or None if the file is missing or damaged."""
        with suppress(_Damaged):
            return self._read() if self.exists() else None
        return None

    def keeper(self, stream: str, campaign: str, nonce: str) -> Keeper:
        """Derives a campaign's dice. A copy has another stream, and so has other dice."""
        return Keeper.derived(hmac.digest(self._read(), stream.encode(), "sha256"), campaign, nonce)

    def copy_to(self, other: "KeyFile") -> None:
        if self.exists():
            other.create(self._read())
            if other.secret() != self._read():
                raise StoreError(
                    f"{other.path} already holds another key. Move it away first, "
                    "or if another store needs it, name a new file in DECKLOG_KEY_FILE."
                )

    def create(self, secret: bytes | None = None) -> None:
        """Makes a key, readable by its owner alone, unless there is one already."""
        if self.exists():
            return
        key = KEY_HEADING + (secret or secrets.token_bytes(32)).hex().encode() + b"\n"
        with failing_as(f"The key file {self.path} cannot be made", StoreError):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            write_unless_there(self.path, key, mode=0o600)

    def _read(self) -> bytes:
        with failing_as(f"The key file {self.path} cannot be read", StoreError):
            key = _KEY.fullmatch(self.path.read_bytes())
        if key is None:
            raise _Damaged(
                f"{self.path} is damaged, or is not a Decklog key file. Put a copy back, or move "
                "it away and go on with fresh dice by running: decklog take-over NAME"
            )
        return bytes.fromhex(key[1].decode())


class KeyInMemory(KeyFile):
    """The key of a store that is being built, which is kept off the disk until that is whole."""

    def __init__(self, path: Path, secret: bytes | None) -> None:
        """Takes the `path` where the key will be kept in the end, for use in messages."""
        self.path, self._secret = path, secret

    def exists(self) -> bool:
        return self._secret is not None

    def create(self, secret: bytes | None = None) -> None:
        self._secret = self._secret or secret or secrets.token_bytes(32)

    def stamp(self) -> object:
        return self._secret

    def _read(self) -> bytes:
        assert self._secret is not None
        return self._secret
