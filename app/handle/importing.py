"""Brings an exported log into a store: as a new campaign, or as more of one that is there."""

import uuid
from collections.abc import Sequence

from decklog.domain.campaign import Campaign
from decklog.domain.errors import Refused
from decklog.domain.log.entries import Entry
from decklog.domain.system import Systems
from decklog.domain.words import match_name
from decklog.store import catalogue
from decklog.store.database import Conflict, Database
from decklog.store.logbook import Logbook
from decklog.store.rows import Listing, Row


def take_in(
    database: Database, entries: Sequence[Entry], name: str | None, systems: Systems
) -> Listing:
    """The entries must have passed their audit. Under a new name, a known log becomes a copy."""
    campaign = Campaign.begin(entries[0], systems)
    known = catalogue.listings(database)
    if name is None:
        same = (listing for listing in known if listing.stream == campaign.id)
    else:
        same = (listing for listing in known if match_name(name, [listing.name]))
    if listing := next(same, None):
        _extend(Logbook(database, listing, systems), entries)
        return listing
    # The id comes from the file, so it names the stream only if it is harmless and unused.
    usable = _is_uuid(campaign.id) and all(listing.stream != campaign.id for listing in known)
    listing = Listing(
        catalogue.checked_name(name or " ".join(campaign.title.split())),
        campaign.game.system.name,
        campaign.title,
        campaign.id if usable else str(uuid.uuid4()),
    )
    catalogue.add(database, listing, entries)
    return listing


def _extend(log: Logbook, entries: Sequence[Entry]) -> None:
    name, stored = log.listing.name, list(log.entries())
    opened = []
    for ours, theirs in zip(stored, entries, strict=False):
        if ours.link != theirs.link:
            if ours.n == 1:
                raise Refused(f'There is already a campaign called "{name}". Choose another name.')
            raise Refused(
                f'This log and the stored "{name}" differ from entry {ours.n} on. '
                "To keep both, import it under another --name."
            )
        if ours.is_sealed and not theirs.is_sealed:
            opened.append(theirs)
    news = entries[len(stored) :]
    if log.listing.keyed and any(entry.is_sealed for entry in news):
        raise Refused(f'"{name}" is hosted here, and this log would add sealed entries to it.')
    last = log.database.record.last(log.openings)
    numbered = enumerate(opened, start=last.originator_version + 1 if last else 1)
    rows = [Row(log.openings, number, entry) for number, entry in numbered]
    try:
        log.database.record.append(rows + [Row(log.listing.stream, e.n, e) for e in news])
    except Conflict:
        raise Refused(f'"{name}" changed during the import. Nothing was written.') from None


def _is_uuid(text: str) -> bool:
    try:
        return str(uuid.UUID(text)) == text
    except ValueError:
        return False
