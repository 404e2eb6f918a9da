"""Audits an export, wherever it comes from."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from decklog.audit import Audit, audit
from decklog.domain.errors import BadInput
from decklog.domain.log.receipts import Receipt
from decklog.domain.progress import Progress, tracked
from decklog.domain.system import Systems
from decklog.importers.exports import ExportCopy, count_lines, read_export

AUDITING = "Auditing"


class FailedAudit(BadInput):
    """A log was not imported, because it does not pass its audit."""

    def __init__(self, path: Path, findings: Audit) -> None:
        first = findings.problems[0]
        remedy = " To take it as far as it is sound, import it with --salvage." * (first.n > 2)
        super().__init__(
            f"{path} fails its audit, so it was not imported. Entry {first.n}: {first.why}{remedy}"
        )
        self.audit = findings


def spooled(path: Path, progress: Progress | None) -> "closing[ExportCopy]":
    return closing(
        ExportCopy(tracked(read_export(path), "Reading", _total(path, progress), progress))
    )


def audit_spool(
    spool: ExportCopy, systems: Systems, progress: Progress | None, receipts: Sequence[Receipt] = ()
) -> Audit:
    return audit(lambda: tracked(spool, AUDITING, spool.count, progress), systems, receipts)


def audit_file(
    path: Path, systems: Systems, progress: Progress | None, receipts: Sequence[Receipt]
) -> Audit:
    if not path.is_file():  # A pipe can be read only once.
        with spooled(path, progress) as spool:
            return audit_spool(spool, systems, progress, receipts)
    total = _total(path, progress)
    return audit(lambda: tracked(read_export(path), AUDITING, total, progress), systems, receipts)


def _total(path: Path, progress: Progress | None) -> int:
    return count_lines(path) if progress and path.is_file() else 0
