"""Writes a file whole, or leaves what was there."""

import errno
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from warnings import warn

from decklog.domain.errors import Advice, BadInput
from decklog.store.drafts import draft_file, publish
from decklog.store.folders import expanded
from decklog.store.keys import HEADING

_PRECIOUS = (b"SQLite format 3\0", HEADING)


def write_file(path: str | Path, chunks: Iterable[bytes], *, keep_old: bool = False) -> Path:
    """With `keep_old`, a file that the new one does not simply extend is set aside first."""
    path = expanded(path)
    with _explained(path):
        if _is_device(path):
            with path.open("wb") as device:
                device.writelines(chunks)
        else:
            with drafted(path, chunks) as draft:
                if keep_old and path.exists() and not _extends(draft, path):
                    set_aside(path)
    return path


@contextmanager
def drafted(path: Path, chunks: Iterable[bytes], mode: int = 0o666) -> Iterator[Path]:
    """A file, safely on disk, which takes the place of `path` if the block ends well."""
    with _explained(path):
        if path.is_dir() or _is_device(path):
            kind = "folder" if path.is_dir() else "device"
            raise BadInput(f"{path} is a {kind}. Give the name of a file.")
        path = path.resolve()
        if _is_precious(path):
            raise BadInput(f"{path} belongs to a store or is its key, so it is not replaced.")
        with draft_file(path.parent, chunks, mode) as draft:
            yield draft
            publish(draft, path)


def set_aside(path: Path) -> None:
    path = path.resolve()
    names = (path.with_name(f"{path.name}.{n}.bak") for n in count(1))
    kept = path.rename(next(name for name in names if not name.exists()))
    warn(Advice(f"{path.name} held something else, which is kept as {kept.name}."), stacklevel=1)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as fault:
        is_full = fault.errno in (errno.ENOSPC, errno.EFBIG)
        remedy = " Make room, or choose another disk." if is_full else ""
        raise BadInput(f"{path} cannot be written: {fault.strerror}.{remedy}") from None


def _is_device(path: Path) -> bool:
    return path.exists() and not (path.is_file() or path.is_dir())


def _extends(new: Path, old: Path) -> bool:
    with new.open("rb") as longer, old.open("rb") as shorter:
        return all(longer.read(len(line)) == line for line in shorter)


def _is_precious(path: Path) -> bool:
    """An open store is known by its side files, as opening it here would drop SQLite's locks."""
    store = Path(str(path).removesuffix("-wal").removesuffix("-shm"))
    if not store.is_file():
        return False
    if Path(f"{store}-shm").exists():
        return True
    with store.open("rb") as file:
        return file.read(32).startswith(_PRECIOUS)
