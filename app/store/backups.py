"""Backs a store up, and says if what it has kept is less than a store needs."""

from contextlib import suppress
from pathlib import Path
from warnings import warn

from decklog.domain.errors import Advice, DecklogError, StoreError
from decklog.domain.log.entries import FIRST_LINK, next_link
from decklog.domain.system import Systems
from decklog.store import catalogue
from decklog.store.database import Database
from decklog.store.host import Host
from decklog.store.logbook import Logbook


def back_up(database: Database, path: Path, systems: Systems) -> None:
    """One damaged campaign must not cost the others their backup, so it brings only advice."""
    database.archive(path)
    for listing in catalogue.listings(database):
        if flaw := _flaw(Logbook(database, listing, systems)):
            advice = f'In the store and in this backup, "{listing.name}" {flaw}.'
            warn(Advice(f"{advice} Keep your older backups."), stacklevel=1)


def _flaw(log: Logbook) -> str | None:
    if not _is_chained(log):
        return "is damaged: decklog verify says where"
    with suppress(DecklogError):  # Its rule set may not be installed.
        if log.listing.keyed and not Host(log).keeps_dice():
            return "lacks the key to its dice"
    return None


def _is_chained(log: Logbook) -> bool:
    link = FIRST_LINK
    try:
        for entry in log.entries():
            link = next_link(link, entry.fingerprint(), entry.lane)
            if link != entry.link:
                return False
    except (StoreError, ValueError):
        return False
    return link != FIRST_LINK
