"""Says what has gone wrong with a database, and what to do about it."""

import errno
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from eventsourcing.persistence import ConnectionPoolClosedError, IntegrityError, PersistenceError

from decklog.domain.errors import StoreError, Unreachable

RESTORE = (
    "To recover what can be read of a SQLite store, run: decklog copy-store NEW.db --salvage. "
    "To go back to a backup, run: decklog restore FILE"
)
DAMAGED = f"it is damaged or cut short. {RESTORE}"

_FULL = "its disk is full. Nothing already stored is lost. Make room, and try again"
_FAILING = (
    "its disk is full or failing. Make room and try again, "
    "or keep a copy on another disk with: decklog backup FILE"
)
_WAS_FULL = "its disk was full, so it was opened for reading only. Make room, and open it again"
_READ_ONLY = (
    "it or its folder is read-only, or closed to you. Change the permissions, "
    "or copy the store with its .key and any -wal file to a folder of your own"
)
_LOCKED = "another program has kept it locked. Close that program, and try again"
_UNKNOWN = f"it is not a database, or its beginning is damaged. Check the file's name. {RESTORE}"
_GARBLED = ("Could not decode", "no such column", "unsupported file format")
"""How SQLite's messages begin when it meets damage without recognising it as damage."""

_SQLITE = {
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_IOERR: _FAILING,
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: _READ_ONLY,
    sqlite3.SQLITE_BUSY: _LOCKED,
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_NOTADB: _UNKNOWN,
}
_SYSTEM = {
    errno.ENOSPC: _FULL,
    errno.EFBIG: _FULL,
    errno.EROFS: _READ_ONLY,
    errno.EACCES: _READ_ONLY,
}
_POSTGRESQL = {
    "53100": _FULL,
    "55P03": _LOCKED,
    "25006": "the database is read-only. Connect to one that may be written to",
}


class Conflict(Exception):
    """Another writer has stored one of these rows first. Nothing was written."""


@contextmanager
def explained(name: Path | str) -> Iterator[None]:
    """Turns a database's errors into `Conflict`, or into a message that gives the remedy."""
    try:
        yield
    except (IntegrityError, sqlite3.IntegrityError):
        raise Conflict from None
    except ConnectionPoolClosedError:
        raise StoreError(f"The store {name} has been closed. Open the campaign again.") from None
    except UnicodeDecodeError:  # SQLite's own complaint quotes the garbled bytes.
        raise StoreError(f"The store {name} cannot be used: {DAMAGED}.") from None
    except (PersistenceError, sqlite3.Error, OSError) as fault:
        kind = StoreError if isinstance(name, Path) else Unreachable
        raise kind(f"The store {name} cannot be used: {_cause(name, fault)}.") from None


def is_writable(path: Path) -> bool:
    """Says whether a store can be written, and its folder too, where SQLite makes side files."""
    return os.access(path.parent, os.W_OK) and (not path.exists() or os.access(path, os.W_OK))


def _cause(name: Path | str, fault: BaseException) -> str:
    if isinstance(name, Path) and os.path.isdir(name):  # noqa: PTH112
        return "it is a folder"
    origin = fault
    while isinstance(origin, PersistenceError) and origin.__context__:
        origin = origin.__context__
    if isinstance(origin, OSError):
        return _SYSTEM.get(origin.errno or 0) or origin.strerror or str(fault)
    if isinstance(name, str):
        return _POSTGRESQL.get(getattr(origin, "sqlstate", ""), str(fault))
    code = getattr(origin, "sqlite_errorcode", 0) & 0xFF
    if code == sqlite3.SQLITE_READONLY and is_writable(name):
        return _WAS_FULL
    if code not in _SQLITE and str(fault).startswith(_GARBLED):
        return DAMAGED
    return _SQLITE.get(code, str(fault))
