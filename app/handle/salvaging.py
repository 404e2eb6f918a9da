"""Finds how much of a torn or damaged export is sound."""

from contextlib import suppress
from pathlib import Path
from warnings import warn

from decklog.audit import Audit, audit
from decklog.domain.errors import Advice, BadEntry, BadInput
from decklog.domain.log.entries import Entry
from decklog.domain.play.history import heading
from decklog.domain.system import Systems
from decklog.domain.words import counted
from decklog.intake.exports import count_lines, read_export

_MOST_STEPS_BACK = 25


def sound_part(path: Path, systems: Systems) -> list[Entry]:
    """The longest start of the log that passes its audit. Any loss is stated, as `Advice`."""
    entries: list[Entry] = []
    unread: BadEntry | None = None
    try:
        entries.extend(read_export(path))
    except BadEntry as fault:
        unread = fault
    lines = max(count_lines(path), len(entries) + bool(unread)) if path.is_file() else len(entries)
    findings = _audited(entries, systems)
    if findings.ok and not unread:
        return entries
    n, why = (findings.problems[0].n, findings.problems[0].why) if findings.problems else (0, "")
    if unread and (findings.ok or not entries):
        n, why = unread.n, unread.why
    for _ in range(_MOST_STEPS_BACK):
        if findings.ok and len(entries) > 1:
            warn(Advice(_loss(path, len(entries), lines, n, why)), stacklevel=3)
            return entries
        if not entries[1:]:
            break
        del entries[_before_its_order(entries, min(findings.problems[0].n, len(entries))) :]
        findings = _audited(entries, systems)
    raise BadInput(f"No part of {path} is sound, so nothing was imported. Entry {n}: {why}")


def _audited(entries: list[Entry], systems: Systems) -> Audit:
    return audit(lambda: entries, systems)


def _before_its_order(entries: list[Entry], n: int) -> int:
    """How many entries to keep so that entry `n` is gone, with the rest of any order it is in."""
    with suppress(ValueError):
        cause = heading(entries[n - 1]).cause
        return (cause if 1 < cause < n else n) - 1
    return n - 1


def _loss(path: Path, kept: int, lines: int, n: int, why: str) -> str:
    return (
        f"Only entries 1 to {kept:,} of {path} are sound. "
        f"Lost: the {counted(lines - kept, 'line')} after them, and anything cut off the end. "
        f"The first fault is at entry {n}: {why} "
        "If other players saw the lost rolls, run decklog take-over before you play on."
    )
