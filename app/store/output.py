"""Writes a file whole, or leaves what was there."""

import os
import secrets
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from warnings import warn

from decklog.domain.errors import Advice, BadInput
from decklog.store.keys import HEADING

_PRECIOUS = (b"SQLite format 3\0", HEADING)


def write_file(path: str | Path, chunks: Iterable[bytes], *, keep_old: bool = False) -> Path:
    """With `keep_old`, a file that the new one does not simply extend is set aside first."""
    path = Path(path).expanduser()
    try:
        if path.is_dir():
            raise BadInput(f"{path} is a folder. Give the name of a file.")
        if path.exists() and not path.is_file():
            with path.open("wb") as device:
                device.writelines(chunks)
        else:
            _replace(path.resolve(), chunks, keep_old=keep_old)
    except OSError as fault:
        raise BadInput(f"{path} cannot be written: {fault.strerror}.") from None
    return path


def _replace(path: Path, chunks: Iterable[bytes], *, keep_old: bool) -> None:
    if _is_precious(path):
        raise BadInput(f"{path} belongs to a store or is its key, so it is not replaced.")
    draft = path.with_name(f".decklog-{secrets.token_hex(6)}")
    try:
        with draft.open("xb") as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        if keep_old and path.exists() and not _extends(draft, path):
            _set_aside(path)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _extends(new: Path, old: Path) -> bool:
    with new.open("rb") as longer, old.open("rb") as shorter:
        return all(longer.read(len(line)) == line for line in shorter)


def _set_aside(path: Path) -> None:
    names = (path.with_name(f"{path.name}.{n}.bak") for n in count(1))
    kept = path.rename(next(name for name in names if not name.exists()))
    warn(Advice(f"{path.name} held something else, which is kept as {kept.name}."), stacklevel=1)


def _is_precious(path: Path) -> bool:
    """An open store is known by its side files, as opening it here would drop SQLite's locks."""
    store = Path(str(path).removesuffix("-wal").removesuffix("-shm"))
    if not store.is_file():
        return False
    if Path(f"{store}-shm").exists():
        return True
    with store.open("rb") as file:
        return file.read(32).startswith(_PRECIOUS)
