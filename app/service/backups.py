"""Backs up, restores and copies a whole store."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple
from warnings import warn

from decklog.domain.errors import Advice, BadInput, DecklogError, Refused, StoreError
from decklog.domain.log.entries import FIRST_LINK
from decklog.domain.log.lanes import UMPIRE
from decklog.domain.system import Systems
from decklog.projections.logbook import Logbook
from decklog.service import commands, seat_tokens
from decklog.service.host import Host
from decklog.service.keepers import HostKeeper
from decklog.store import backup_file, migrations, sqlite
from decklog.store.application import CATALOGUE, PAGE, Database, key_file_of, name_of
from decklog.store.faults import Conflict, explained
from decklog.store.keys import KeyFile, KeyInMemory
from decklog.store.temp_folders import temp_folder, uninterrupted

_PARTS = ("-shm", "-wal", "")


class Restored(NamedTuple):
    made: str
    campaigns: tuple[str, ...]
    fresh_dice: tuple[str, ...]
    """The campaigns with several players, who may have seen the rolls that have been lost."""
    set_aside: Path | None = None
    """The new name of the store that was replaced."""


def back_up(database: Database, path: Path, systems: Systems) -> None:
    """Writes a backup. A damaged campaign brings only a warning, so that the rest are saved."""
    database.back_up(path)
    for listing in database.listings():
        if flaw := _flaw(Logbook(database, listing, systems)):
            advice = f'In the store and in this backup, "{listing.name}" {flaw}.'
            warn(Advice(f"{advice} Keep your older backups."), stacklevel=1)


def _flaw(log: Logbook) -> str | None:
    if not _is_chained(log):
        return "is damaged: decklog verify says where"
    with suppress(DecklogError):  # Its rule set may not be installed.
        if log.listing.keyed and not HostKeeper(log).keeps_dice():
            return "lacks the key to its dice"
    return None


def _is_chained(log: Logbook) -> bool:
    link = FIRST_LINK
    with suppress(StoreError, ValueError):
        for entry in log.entries():
            if not entry.follows(link):
                return False
            link = entry.link
        return link != FIRST_LINK
    return False


def restore(backup: Path, target: Path | str, systems: Systems) -> Restored:
    """Builds a store from a backup, and puts it in place only when it is whole."""
    header = backup_file.check(backup)
    keys = KeyFile(key_file_of(target))
    with explained(name_of(target)), staging_path(target, "restored") as staged:
        staged_keys = KeyInMemory(keys.path, header.secret or keys.secret())
        with closing(Database(staged, keys=staged_keys, schema=header.schema)) as database:
            try:
                database.load(backup_file.rows(backup))
            except Conflict:
                raise BadInput(f"The backup {backup} has a row twice. Use another copy.") from None
            database.migrate(migrations.latest(), back_up=False)
            logs = [Logbook(database, listing, systems) for listing in database.listings()]
            restored = Restored(
                header.made,
                tuple(log.listing.name for log in logs),
                tuple(log.listing.name for log in logs if renew_dice(log)),
            )
            if isinstance(target, str):
                _fill(target, database)
                return restored
        return restored._replace(set_aside=_replace(target, staged, staged_keys))


@contextmanager
def staging_path(target: Path | str, done: str) -> Iterator[Path]:
    """Yields a path at which to build a store. An error there begins "Nothing was `done`."

    It is on the same disk as a SQLite target, so that what is built has only to be renamed.
    """
    near = target.resolve().parent if isinstance(target, Path) else None
    if near:
        near.mkdir(parents=True, exist_ok=True)
    with temp_folder(near) as folder:
        staged = folder / "store"
        try:
            yield staged
        except StoreError as fault:
            named = str(fault).replace(str(staged), str(name_of(target)))
            fault.args = (f"Nothing was {done}. {named}",)
            raise


def renew_dice(log: Logbook) -> bool:
    """Commits the host to fresh dice, if anyone else may have seen the old ones."""
    try:
        now = log.view(UMPIRE)
    except DecklogError as fault:
        warn(Advice(f'"{log.listing.name}" is restored as it was, but: {fault}'), stacklevel=1)
        return False
    host = Host(log)
    if log.listing.keyed and not host.keeper.keeps_dice():
        remedy = "Restore an older backup, or run decklog take-over."
        warn(Advice(f'This backup lacks the key of "{log.listing.name}". {remedy}'), stacklevel=1)
    campaigns = (log.listing.stream, seat_tokens.EVERY_CAMPAIGN)
    is_served = any(seat_tokens.issued(log.database, each) for each in campaigns)
    shared = len(now.players) > 1 or now.witnesses or is_served
    if not shared or now.seed is not None or now.finished or not host.keeper.keeps_dice():
        return False
    host.submit(UMPIRE, commands.TakeOver())
    return True


def _fill(url: str, staged: Database) -> None:
    """Copies the staged store into an empty PostgreSQL database."""
    with closing(Database(url)) as database:
        if database.streams():
            raise Refused(
                f"{database.where} is not empty, so nothing was restored. "
                "Make a new database with createdb, and restore into that."
            )
        staged.keys.copy_to(database.keys)
        database.load(staged.rows())


def _replace(target: Path, staged: Path, staged_keys: KeyFile) -> Path | None:
    """Swaps in the staged store. The old one and its key go to a name that opens as a store."""
    store, keys = target.resolve(), KeyFile(key_file_of(target))
    if store.exists() and not store.is_file():
        raise Refused(f"{target} is not a file, so nothing was restored. Name another store.")
    if sqlite.is_in_use(store):
        raise Refused(
            f"{target} is in use, so nothing was restored. "
            "Stop its server, close its notebooks, and try again."
        )
    aside = _free_name(store)
    with uninterrupted(), ExitStack() as undo:

        def move(old: Path, new: Path) -> None:
            with suppress(FileNotFoundError):
                undo.callback(old.rename(new).rename, old)

        is_own_key = keys.path == key_file_of(target)
        if not is_own_key:
            staged_keys.copy_to(keys)  # Other stores may share it, so it is never moved.
        for part in _PARTS:
            move(Path(f"{store}{part}"), Path(f"{aside}{part}"))
        if is_own_key:
            move(keys.path, key_file_of(aside))
            undo.callback(keys.path.unlink, missing_ok=True)
            staged_keys.copy_to(keys)
        for part in _PARTS:
            move(Path(f"{staged}{part}"), Path(f"{store}{part}"))
        undo.pop_all()
    return next((kept for kept in (aside, key_file_of(aside)) if kept.exists()), None)


def _free_name(store: Path) -> Path:
    names = (store.with_name(f"{store.name}.{n}.old") for n in count(1))
    parts = (*_PARTS, ".key")
    return next(name for name in names if not any(Path(f"{name}{p}").exists() for p in parts))


def copy_store(source: Database, target: Database) -> None:
    """Copies a store into an empty one. The catalogue goes last, so a cut copy can be resumed."""
    if target.listings():
        raise Refused(f"{target.where} already has campaigns. Copy into an empty store.")
    source.keys.copy_to(target.keys)
    for stream in sorted(source.streams(), key=lambda stream: stream == CATALOGUE):
        rows = source.read(stream, target.length(stream))
        while page := list(islice(rows, PAGE)):
            target.save(*page)
