"""Finds how much of a torn or damaged export is sound."""

from contextlib import suppress
from itertools import islice
from pathlib import Path
from warnings import warn

from decklog.api.auditing import audit_spool
from decklog.audit import Audit
from decklog.domain.errors import Advice, BadInput
from decklog.domain.log.entries import heading
from decklog.domain.progress import Progress
from decklog.domain.system import Systems
from decklog.domain.words import counted
from decklog.importers.exports import ExportCopy, count_lines

_MOST_STEPS_BACK = 25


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
    """Given the log's audit, cuts it back until it passes. It says whether any of it does."""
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
