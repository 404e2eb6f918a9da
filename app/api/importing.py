"""Brings an exported log into a store: as a new campaign, or as more of one that is there."""

import uuid
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from decklog.domain.campaign import Campaign
from decklog.domain.errors import Refused
from decklog.domain.log.entries import Entry
from decklog.domain.progress import Progress, tracked
from decklog.domain.words import match_name
from decklog.importers.exports import ExportCopy
from decklog.service.host import checked_name
from decklog.service.logbook import Logbook
from decklog.store.application import Conflict, Database
from decklog.store.rows import CampaignListing, StreamRow

_STORING = "Storing"
_STRETCH = 10_000
"""A log shorter than this is quick to open without snapshots."""


def take_in(
    database: Database,
    spool: ExportCopy,
    campaign: Campaign,
    name: str | None,
    progress: Progress | None,
) -> Logbook:
    """The log must have passed its audit. Under a new name, a known one becomes a copy."""
    known = database.listings()
    if name is None:
        same = (listing for listing in known if listing.stream == campaign.id)
    else:
        same = (listing for listing in known if match_name(name, [listing.name]))
    if listing := next(same, None):
        log = Logbook(database, listing, campaign.systems)
        _extend(log, spool, progress)
    else:
        log = Logbook(database, _new_listing(campaign, name, known), campaign.systems)
        database.add_campaign(log.listing, lambda: tracked(spool, _STORING, spool.count, progress))
    for n in range(_STRETCH, spool.count + 1, _STRETCH):
        log.take_snapshots(n)
        if progress:
            progress("Indexing", n, spool.count - spool.count % _STRETCH)
    return log


def _new_listing(
    campaign: Campaign, name: str | None, known: list[CampaignListing]
) -> CampaignListing:
    # The id comes from the file, so it names the stream only if it is harmless and unused.
    usable = _is_uuid(campaign.id) and all(listing.stream != campaign.id for listing in known)
    return CampaignListing(
        checked_name(name or " ".join(campaign.title.split())),
        campaign.game.system.name,
        campaign.title,
        campaign.id if usable else str(uuid.uuid4()),
    )


def _extend(log: Logbook, spool: ExportCopy, progress: Progress | None) -> None:
    """It is checked as it is stored, in one transaction, which a refusal rolls back."""
    head = log.head()
    theirs = iter(tracked(spool, _STORING, spool.count, progress))
    opened = log.rows_to_open(_newly_readable(log, head, islice(theirs, head)))
    try:
        log.database.pour(chain(opened, (_new_row(log.listing, entry) for entry in theirs)))
    except Conflict:
        raise Refused(
            f'"{log.listing.name}" changed during the import. Nothing was written.'
        ) from None


def _newly_readable(log: Logbook, head: int, entries: Iterable[Entry]) -> Iterator[Entry]:
    name = log.listing.name
    for ours, theirs in zip(log.entries(0, head), entries, strict=False):
        if ours.link != theirs.link:
            if ours.n == 1:
                raise Refused(f'There is already a campaign called "{name}". Choose another name.')
            raise Refused(
                f'This log and the stored "{name}" differ from entry {ours.n} on. '
                "To keep both, import it under another --name."
            )
        if ours.is_sealed and not theirs.is_sealed:
            yield theirs


def _new_row(listing: CampaignListing, entry: Entry) -> StreamRow[object]:
    if listing.keyed and entry.is_sealed:
        raise Refused(
            f'"{listing.name}" is hosted here, and this log would add sealed entries to it.'
        )
    return StreamRow(listing.stream, entry.n, entry)


def _is_uuid(text: str) -> bool:
    try:
        return str(uuid.UUID(text)) == text
    except ValueError:
        return False
