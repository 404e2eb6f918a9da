"""Audits an exported log, salvages a damaged one, and brings one into a store."""

import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import chain, islice
from pathlib import Path
from warnings import warn

from decklog.audit import Audit, audit
from decklog.domain.campaign import CampaignState
from decklog.domain.errors import Advice, BadInput, Refused
from decklog.domain.log.entries import Entry, heading
from decklog.domain.log.receipts import Receipt
from decklog.domain.progress import Progress, tracked
from decklog.domain.system import Systems
from decklog.domain.words import counted, match_name
from decklog.importers.exports import ExportCopy, count_lines, read_export
from decklog.projections.logbook import Logbook
from decklog.service.host import checked_name
from decklog.store.application import Database
from decklog.store.faults import Conflict
from decklog.store.files import expanded
from decklog.store.rows import CampaignListing, StreamRow
from decklog.systems import installed

AUDITING = "Auditing"
_STORING = "Storing"
_MOST_STEPS_BACK = 25
_STRETCH = 10_000
"""A log shorter than this is quick to open without snapshots."""


class FailedAudit(BadInput):
    """A log was not imported, because it does not pass its audit."""

    def __init__(self, path: Path, findings: Audit) -> None:
        first = findings.problems[0]
        remedy = (
            " To take it as far as it is sound, import it with --salvage." if first.n > 2 else ""
        )
        super().__init__(
            f"{path} fails its audit, so it was not imported. Entry {first.n}: {first.why}{remedy}"
        )
        self.audit = findings


def spooled(path: Path, progress: Progress | None) -> "closing[ExportCopy]":
    entries = tracked(read_export(path), "Reading", _total(path, progress), progress)
    return closing(ExportCopy(entries))


def audit_spool(
    spool: ExportCopy, systems: Systems, progress: Progress | None, receipts: Sequence[Receipt] = ()
) -> Audit:
    return audit(lambda: tracked(spool, AUDITING, spool.count, progress), systems, receipts)


def verify(
    path: str | Path, receipts: Iterable[str] | str = (), *, progress: Progress | None = None
) -> Audit:
    """Audits an exported log. It needs no store."""
    file, held = expanded(path), parse_receipts(receipts)
    if not file.is_file():  # A pipe can be read only once.
        with spooled(file, progress) as spool:
            return audit_spool(spool, installed(), progress, held)
    total = _total(file, progress)
    return audit(lambda: tracked(read_export(file), AUDITING, total, progress), installed(), held)


def parse_receipts(receipts: Iterable[str] | str) -> list[Receipt]:
    return [Receipt.parse(text) for text in ([receipts] if isinstance(receipts, str) else receipts)]


def _total(path: Path, progress: Progress | None) -> int:
    return count_lines(path) if progress and path.is_file() else 0


def cut_to_sound_part(
    spool: ExportCopy, path: Path, systems: Systems, progress: Progress | None
) -> None:
    """Leaves the longest start of the log that passes its audit. Any loss is stated, as advice."""
    unread, read = spool.fault, spool.count
    spool.cut(read)
    findings = audit_spool(spool, systems, progress)
    if findings.ok and not unread:
        return
    lines = max(count_lines(path), read + bool(unread)) if path.is_file() else read
    n, why = (findings.problems[0].n, findings.problems[0].why) if findings.problems else (0, "")
    if unread and (findings.ok or not read):
        n, why = unread.n, unread.why
    if not cut_until_sound(spool, findings, systems, progress):
        raise BadInput(f"No part of {path} is sound, so nothing was imported. Entry {n}: {why}")
    warn(Advice(_loss(path, spool.count, lines, n, why)), stacklevel=3)


def cut_until_sound(
    spool: ExportCopy, findings: Audit, systems: Systems, progress: Progress | None
) -> bool:
    """Cuts a log back until it passes its audit, and returns whether any of it does."""
    for _ in range(_MOST_STEPS_BACK):
        if spool.count <= 1:
            break
        if findings.ok:
            return True
        spool.cut(_before_its_order(spool, min(findings.problems[0].n, spool.count)))
        findings = audit_spool(spool, systems, progress)
    return False


def _before_its_order(spool: ExportCopy, n: int) -> int:
    """How many entries to keep so that entry `n` is gone, with the rest of any order it is in."""
    with suppress(ValueError):
        cause = heading(next(islice(spool, n - 1, None))).cause
        return (cause if 1 < cause < n else n) - 1
    return n - 1


def _loss(path: Path, kept: int, lines: int, n: int, why: str) -> str:
    return (
        f"Only entries 1 to {kept:,} of {path} are sound. "
        f"Lost: the {counted(lines - kept, 'line')} after them, and anything cut off the end. "
        f"The first fault is at entry {n}: {why} "
        "If other players saw the lost rolls, run decklog take-over before you play on."
    )


def store_export(
    database: Database,
    spool: ExportCopy,
    campaign: CampaignState,
    name: str | None,
    progress: Progress | None,
) -> Logbook:
    """Stores an audited log, or extends the stored one. Under a new name, it becomes a copy."""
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
        log.loader.views(n)
        if progress:
            progress("Indexing", n, spool.count - spool.count % _STRETCH)
    return log


def _new_listing(
    campaign: CampaignState, name: str | None, known: list[CampaignListing]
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
    """Adds to a stored log, checking as it goes, in one transaction that a refusal rolls back."""
    head = log.head()
    theirs = tracked(spool, _STORING, spool.count, progress)
    opened = log.rows_to_open(_newly_readable(log, head, islice(theirs, head)))
    try:
        log.database.save_all(chain(opened, (_new_row(log.listing, entry) for entry in theirs)))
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
