"""Writes a file whole, or leaves what was there."""

import errno
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from warnings import warn

import platformdirs

from decklog.domain.errors import Advice, BadInput
from decklog.store.temp_folders import clear_leftovers, temp_folder

KEY_HEADING = b"decklog-key-1 "
_PRECIOUS = (b"SQLite format 3\0", KEY_HEADING)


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


def expanded(typed: str | Path) -> Path:
    """`~` is the home folder. Unlike `Path.expanduser`, it leaves `~no-such-user` as it is."""
    return Path(os.path.expanduser(typed))  # noqa: PTH111


def make_folder(folder: Path) -> None:
    """One that a player has named."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as fault:
        raise BadInput(f"The folder {folder} cannot be made: {fault.strerror}.") from None


def user_folder() -> Path:
    return platformdirs.user_data_path("decklog", appauthor=False)


def default_store() -> Path:
    return user_folder() / "decklog.db"


_OPEN_FILES = Path("/proc/self/fd")


@contextmanager
def draft_file(folder: Path, chunks: Iterable[bytes], mode: int) -> Iterator[Path]:
    """Writes the chunks safely to a folder's disk, and gives a path from which to read them.

    On Linux the file has no name, so that nothing is left however the process ends.
    """
    with ExitStack() as stack:
        if (nameless := _open_nameless(folder, mode)) is not None:
            stack.callback(os.close, nameless)
            clear_leftovers(folder)
            draft = _OPEN_FILES / str(nameless)
            _write(os.dup(nameless), chunks)
        else:
            draft = stack.enter_context(temp_folder(folder)) / "draft"
            _write(_create(draft, mode), chunks)
        yield draft


def publish(draft: Path, path: Path) -> None:
    """Gives a draft its name, in place of any file that has it."""
    if draft.parent != _OPEN_FILES:
        draft.replace(path)
        return
    try:
        _link(draft, path)
    except FileExistsError:
        with temp_folder(path.parent) as folder:
            _link(draft, folder / "draft")
            (folder / "draft").replace(path)


def publish_new(draft: Path, path: Path, mode: int) -> None:
    """Gives a draft its name, or raises FileExistsError if another file has it."""
    try:
        _link(draft, path)
    except FileExistsError:
        raise
    except OSError:  # Memory sticks lack links.
        _write(_create(path, mode), [draft.read_bytes()])


def _open_nameless(folder: Path, mode: int) -> int | None:
    if sys.platform == "linux" and _OPEN_FILES.is_dir():
        with suppress(OSError):  # Not every kind of disk has such files.
            return os.open(folder, os.O_TMPFILE | os.O_WRONLY, mode)
    return None


def _create(path: Path, mode: int) -> int:
    return os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY | getattr(os, "O_BINARY", 0), mode)


def _write(descriptor: int, chunks: Iterable[bytes]) -> None:
    with open(descriptor, "wb") as file:
        file.writelines(chunks)
        file.flush()
        os.fsync(descriptor)


def _link(draft: Path, path: Path) -> None:
    if draft.parent == _OPEN_FILES:
        # Python follows the link in /proc only if it is given a descriptor, which is then unused.
        os.link(draft, path, src_dir_fd=int(draft.name))
    else:
        os.link(draft, path)
