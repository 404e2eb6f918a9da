"""The handle on a store of campaigns."""

import os
import re
import shutil
import tempfile
import weakref
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple, Self

import platformdirs

from decklog.audit import Audit, Comparison, audit, comparison
from decklog.domain.campaign import Campaign as Aggregate
from decklog.domain.errors import BadInput, NotFound
from decklog.domain.log.canonical import canonical
from decklog.domain.log.entries import Entry
from decklog.domain.log.events import DiceMode
from decklog.domain.log.lanes import UMPIRE
from decklog.domain.system import Systems
from decklog.domain.words import find_name
from decklog.handle.campaign import Campaign, parsed
from decklog.handle.importing import take_in
from decklog.handle.seat import checked_dice
from decklog.intake import scenarios
from decklog.intake.exports import read_export, reader
from decklog.store import catalogue, host
from decklog.store.database import Database
from decklog.store.logbook import Logbook
from decklog.store.rows import Listing
from decklog.systems import installed


class FailedAudit(BadInput):
    """A log was not imported, because it does not pass its audit."""

    def __init__(self, path: Path, findings: Audit) -> None:
        first = findings.problems[0]
        super().__init__(
            f"{path} fails its audit, so it was not imported. Entry {first.n}: {first.why}"
        )
        self.audit = findings


class Stored(NamedTuple):
    name: str
    system: str
    title: str
    head: int


class Store:
    """Nothing is put on disk until there is a campaign to keep."""

    def __init__(self, path: Path, systems: Systems) -> None:
        self.path = path
        self._systems = systems
        self._opened: Database | None = None

    @classmethod
    def temporary(cls) -> Self:
        """One that is deleted once nothing uses it."""
        folder = tempfile.mkdtemp(prefix="decklog-")
        store = cls(Path(folder) / "decklog.db", installed())
        weakref.finalize(store._database(), shutil.rmtree, folder, ignore_errors=True)
        return store

    def new(
        self,
        scenario: str | Path,
        name: str,
        *,
        seed: str | int | None = None,
        dice: DiceMode = "fair",
        roster: str | Path | None = None,
        settings: Mapping[str, object] | None = None,
        tables: Mapping[str, str | Path] | None = None,
        side: str | None = None,
    ) -> Campaign:
        """Starts a campaign from a bundled scenario or a TOML file. A `seed` makes it practice."""
        name = catalogue.checked_name(name)
        roster = None if roster is None else Path(roster).expanduser()
        files = {key: Path(file).expanduser() for key, file in (tables or {}).items()}
        system, prepared = scenarios.load(scenario, self._systems, roster, settings, files)
        seed, dice = None if seed is None else str(seed), checked_dice(dice) or "fair"
        canonical([seed, prepared])
        if side is not None:
            find_name(side, (*system.sides(prepared), "umpire"), "side")
        listing = host.begin(
            self._database(), self._systems, system, prepared, name=name, dice=dice, seed=seed
        )
        return Campaign(self._logbook(listing), side)

    def open(self, name: str, side: str | None = None) -> Campaign:
        """A stored campaign, as a side sees it, or `umpire`. With no side it shows no secret."""
        listings = {listing.name: listing for listing in self._listings()}
        if not listings:
            raise NotFound(f'There is no campaign called "{name}": {self.path} has none yet.')
        return Campaign(self._logbook(listings[find_name(name, listings, "campaign")]), side)

    def campaigns(self) -> list[Stored]:
        """In the order in which they were stored."""
        return [
            Stored(c.name, c.system, c.title, self._logbook(c).head()) for c in self._listings()
        ]

    def import_log(self, path: str | Path, name: str | None = None) -> Campaign:
        """Audits an export and stores it whole. A longer copy of a stored log extends it."""
        path = Path(path).expanduser()
        name = None if name is None else catalogue.checked_name(name)
        read = reader(path)
        entries: list[Entry] = []

        def kept() -> Iterable[Entry]:
            entries.clear()
            for entry in read():
                entries.append(entry)
                yield entry

        findings = audit(kept, self._systems)
        if not findings.ok:
            raise FailedAudit(path, findings)
        Aggregate.begin(entries[0], self._systems)
        return Campaign(self._logbook(take_in(self._database(), entries, name, self._systems)))

    def close(self) -> None:
        if self._opened:
            self._opened.close()
        self._opened = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Store {self.path}>"

    def _database(self) -> Database:
        self._opened = self._opened or Database(self.path)
        return self._opened

    def _listings(self) -> list[Listing]:
        return catalogue.listings(self._database()) if os.path.exists(self.path) else []  # noqa: PTH110

    def _logbook(self, listing: Listing) -> Logbook:
        return Logbook(self._database(), listing, self._systems)


def connect(target: str | Path | None = None) -> Store:
    """The store in a SQLite file: `target`, or else `DECKLOG_STORE`, or else the user's own."""
    target = target or os.environ.get("DECKLOG_STORE")
    if isinstance(target, str) and (url := re.match(r"(\w{2,})://", target)):
        raise BadInput(f"This Decklog keeps campaigns in a SQLite file, and cannot use {url[0]}.")
    path = Path(target or platformdirs.user_data_path("decklog", appauthor=False) / "decklog.db")
    return Store(path.expanduser().absolute(), installed())


def verify(path: str | Path, receipts: Iterable[str] | str = ()) -> Audit:
    """Audits an exported log. It needs no store."""
    return audit(reader(Path(path).expanduser()), installed(), parsed(receipts))


def read(path: str | Path) -> Campaign:
    """An export that passes its audit, opened with all that it holds. It needs no store."""
    return Store.temporary().import_log(path, "export").seen_by(UMPIRE)


def compare(first: str | Path | Campaign, second: str | Path | Campaign) -> Comparison:
    """Where two logs part. Each is a campaign or an export."""
    ours, theirs = (
        each.entries() if isinstance(each, Campaign) else read_export(Path(each).expanduser())
        for each in (first, second)
    )
    return comparison.compare(ours, theirs)
