"""Writes a file out of sight, so that it appears under its name whole or not at all."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from decklog.store.scratch import clear_leftovers, scratch_folder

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
            draft = stack.enter_context(scratch_folder(folder)) / "draft"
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
        with scratch_folder(path.parent) as folder:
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
