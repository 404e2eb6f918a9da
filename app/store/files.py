"""Finds the user's folders, and writes each file whole or not at all."""

import errno
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from warnings import warn

import platformdirs

from decklog.domain.errors import Advice, BadInput, DecklogError
from decklog.store.temp_folders import clear_leftovers, temp_folder

KEY_HEADING = b"decklog-key-1 "
_PRECIOUS = (b"SQLite format 3\0", KEY_HEADING)
_OPEN_FILES = Path("/proc/self/fd")


def expanded(typed: str | Path) -> Path:
    """Expands `~` to the home folder. Unlike `Path.expanduser`, it lets `~no-such-user` stand."""
    return Path(os.path.expanduser(typed))  # noqa: PTH111


@contextmanager
def failing_as(failure: str, kind: type[DecklogError] = BadInput) -> Iterator[None]:
    """Turns an OSError into a message: the `failure`, and then the system's reason."""
    try:
        yield
    except OSError as fault:
        raise kind(f"{failure}: {fault.strerror}.") from None


def make_folder(folder: Path) -> None:
    """Makes a folder that a player has named, or says why it cannot be made."""
    with failing_as(f"The folder {folder} cannot be made"):
        folder.mkdir(parents=True, exist_ok=True)


def user_folder() -> Path:
    return platformdirs.user_data_path("decklog", appauthor=False)


def default_store() -> Path:
    return user_folder() / "decklog.db"


def write_file(path: str | Path, chunks: Iterable[bytes], *, keep_old: bool = False) -> Path:
    """Writes a file whole. With `keep_old`, an old file that it does not extend is set aside."""
    path = expanded(path)
    with _explained(path):
        if _is_device(path):
            with path.open("wb") as device:
                device.writelines(chunks)
        else:
            with replacing(path, chunks) as staged:
                if keep_old and path.exists() and not _extends(staged, path):
                    set_aside(path)
    return path


@contextmanager
def replacing(path: Path, chunks: Iterable[bytes], mode: int = 0o666) -> Iterator[Path]:
    """Yields a file, safely on disk, which replaces `path` if the block ends without an error."""
    with _explained(path):
        if path.is_dir() or _is_device(path):
            kind = "folder" if path.is_dir() else "device"
            raise BadInput(f"{path} is a {kind}. Give the name of a file.")
        path = path.resolve()
        if _is_precious(path):
            raise BadInput(f"{path} belongs to a store or is its key, so it is not replaced.")
        with _staged_file(path.parent, chunks, mode) as staged:
            yield staged
            _publish(staged, path)


def set_aside(path: Path) -> None:
    """Renames a file to the first free `.bak` name, and tells the player."""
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
    """Says whether a file is part of a store, or a key.

    An open store is recognised by its side files, as opening it here would drop SQLite's locks.
    """
    store = Path(str(path).removesuffix("-wal").removesuffix("-shm"))
    if not store.is_file():
        return False
    if Path(f"{store}-shm").exists():
        return True
    with store.open("rb") as file:
        return file.read(32).startswith(_PRECIOUS)


@contextmanager
def _staged_file(folder: Path, chunks: Iterable[bytes], mode: int) -> Iterator[Path]:
    """Writes the chunks safely to a folder's disk, and gives a path from which to read them.

    On Linux the file has no name, so that nothing is left however the process ends.
    """
    with ExitStack() as stack:
        if (nameless := _open_nameless(folder, mode)) is not None:
            stack.callback(os.close, nameless)
            clear_leftovers(folder)
            staged = _OPEN_FILES / str(nameless)
            _write(os.dup(nameless), chunks)
        else:
            staged = stack.enter_context(temp_folder(folder)) / "staged"
            _write(_create(staged, mode), chunks)
        yield staged


def _publish(staged: Path, path: Path) -> None:
    """Gives a staged file its name, in place of any file that has it."""
    if staged.parent != _OPEN_FILES:
        staged.replace(path)
        return
    try:
        _link(staged, path)
    except FileExistsError:
        with temp_folder(path.parent) as folder:
            _link(staged, folder / "staged")
            (folder / "staged").replace(path)


def write_unless_there(path: Path, contents: bytes, mode: int) -> None:
    """Writes a new file whole. If another process gets there first, its file stands."""
    with _staged_file(path.parent, [contents], mode) as staged, suppress(FileExistsError):
        try:
            _link(staged, path)
        except OSError:  # Memory sticks lack links.
            _write(_create(path, mode), [contents])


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


def _link(staged: Path, path: Path) -> None:
    if staged.parent == _OPEN_FILES:
        # Python follows the link in /proc only if it is given a descriptor, which is then unused.
        os.link(staged, path, src_dir_fd=int(staged.name))
    else:
        os.link(staged, path)
