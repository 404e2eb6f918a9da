"""Writes a file whole, or leaves what was there."""

import os
import secrets
from collections.abc import Iterable
from pathlib import Path

from decklog.domain.errors import BadInput
from decklog.store.keys import HEADING

_PRECIOUS = (b"SQLite format 3\0", HEADING)


def write_file(path: str | Path, chunks: Iterable[bytes]) -> Path:
    path = Path(path).expanduser()
    try:
        if path.is_dir():
            raise BadInput(f"{path} is a folder. Give the name of a file.")
        if path.exists() and not path.is_file():
            with path.open("wb") as device:
                device.writelines(chunks)
        else:
            _replace(path.resolve(), chunks)
    except OSError as fault:
        raise BadInput(f"{path} cannot be written: {fault.strerror}.") from None
    return path


def _replace(path: Path, chunks: Iterable[bytes]) -> None:
    if _is_precious(path):
        raise BadInput(f"{path} belongs to a store or is its key, so it is not replaced.")
    draft = path.with_name(f".decklog-{secrets.token_hex(6)}")
    try:
        with draft.open("xb") as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _is_precious(path: Path) -> bool:
    """An open store is known by its side files, as opening it here would drop SQLite's locks."""
    store = Path(str(path).removesuffix("-wal").removesuffix("-shm"))
    if not store.is_file():
        return False
    if Path(f"{store}-shm").exists():
        return True
    with store.open("rb") as file:
        return file.read(32).startswith(_PRECIOUS)
