"""Folders for work in progress, which do not outlast the process that made them.

A process removes its own when it has finished with them, or is told to stop. One that is killed
outright cannot, so each folder holds a locked file, and the next process to work in the same place
removes every folder whose lock is free.
"""

import errno
import os
import re
import secrets
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from decklog.retries import attempts

if sys.platform != "win32":
    import fcntl

_NAME = re.compile(r"\.decklog-work-[0-9a-f]{12}")
_LOCK = "lock"
_OLD_FILE = re.compile(r"\.(decklog|key)-[0-9a-f]{12}")
_OLD_FOLDER = re.compile(r"\.decklog-\w{8}")
"""Release 0.1.0 left these two kinds, which have no lock."""
_ABANDONED = 3600
"""The seconds after which something that has no lock, and has not changed, is no longer in use."""
_CLAIM_TIMEOUT = 10
_PRIVATE = 0o777 if sys.platform == "win32" else 0o700
"""On Windows a file would keep a private folder's permissions when it was moved out."""
_STOPS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]

_owners: dict[Path, int] = {}
"""The folders in use, each with the id of its process, since a forked child inherits this."""


@contextmanager
def temp_folder(within: Path | None = None) -> Iterator[Path]:
    """Makes an empty folder within another, or else within the system's temporary folder."""
    within = (within or Path(tempfile.gettempdir())).absolute()
    clear_leftovers(within)
    try:
        for _ in attempts(_CLAIM_TIMEOUT):
            folder = within / f".decklog-work-{secrets.token_hex(6)}"
            _owners[folder] = os.getpid()
            _swap_handlers(signal.SIG_DFL, _remove_and_stop)
            try:
                folder.mkdir(_PRIVATE)
                if lock := _claim(folder):
                    with lock:
                        yield folder
                    return
            finally:
                _remove_own(folder)
        raise TimeoutError(errno.ETIMEDOUT, "Its temporary folders keep being removed")
    finally:
        if not _owners:  # A handler would delay the stop until any long call into C had returned.
            _swap_handlers(_remove_and_stop, signal.SIG_DFL)


def clear_leftovers(folder: Path) -> None:
    """Removes what killed processes have left in a folder, as far as that is allowed."""
    with suppress(OSError):
        for name in os.listdir(folder):  # noqa: PTH208 (a Path for every file would be slow)
            if name.startswith((".decklog-", ".key-")):
                with suppress(OSError):
                    _remove_if_abandoned(folder / name)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Puts off any request to stop, including Ctrl+C, until the end of the block."""
    with ExitStack() as afterwards, ExitStack() as handlers:
        for stop in (signal.SIGINT, *_STOPS):
            if _is_main_thread() and signal.getsignal(stop) is not None:
                usual = signal.signal(
                    stop, lambda n, _: afterwards.callback(signal.raise_signal, n)
                )
                handlers.callback(signal.signal, stop, usual)
        yield


def _claim(folder: Path) -> BinaryIO | None:
    """Locks a new folder. It gives None if another process has cleared it away in the meantime."""
    try:
        lock = (folder / _LOCK).open("xb")
    except FileNotFoundError:
        return None
    if sys.platform != "win32":
        with suppress(OSError):  # Where a disk has no locks, no other process can take one either.
            fcntl.flock(lock, fcntl.LOCK_EX)
    if (folder / _LOCK).exists():
        return lock
    lock.close()
    return None


def _remove_if_abandoned(path: Path) -> None:
    """Removes a leftover. If it is still in use, this raises OSError and removes nothing."""
    is_stale = time.time() - path.lstat().st_mtime > _ABANDONED
    if _NAME.fullmatch(path.name) and not path.is_symlink():
        if (path / _LOCK).exists():
            _break_lock(path / _LOCK)
        elif not is_stale:
            path.rmdir()
            return
        shutil.rmtree(path)
    elif is_stale and _OLD_FILE.fullmatch(path.name):
        path.unlink()
    elif is_stale and _OLD_FOLDER.fullmatch(path.name) and (path / "store").is_file():
        shutil.rmtree(path)


def _break_lock(path: Path) -> None:
    if sys.platform == "win32":
        path.unlink()  # Windows deletes no file that a process has open.
    else:
        with path.open("r+b") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            path.unlink()


def _remove_own(folder: Path) -> None:
    if _owners.get(folder) == os.getpid():
        shutil.rmtree(folder, ignore_errors=True)
    _owners.pop(folder, None)


def _remove_and_stop(stop: int, _: object) -> None:
    """Ends the process as the signal would have done, once its folders are gone."""
    for folder in list(_owners):
        _remove_own(folder)
    signal.signal(stop, signal.SIG_DFL)
    signal.raise_signal(stop)
    os._exit(128 + stop)  # The first process in a container is immune to its own signals.


def _swap_handlers(old: object, new: "signal._HANDLER") -> None:
    """Replaces the handler of each stop signal, unless the program has set its own."""
    for stop in _STOPS:
        if _is_main_thread() and signal.getsignal(stop) == old:
            signal.signal(stop, new)


def _is_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()
