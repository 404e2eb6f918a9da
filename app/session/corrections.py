"""Submits corrections, and warns of anything that they do which a player might not expect."""

from collections.abc import Mapping
from pathlib import Path
from warnings import warn

from decklog.audit.findings import entries_named
from decklog.domain.errors import Advice
from decklog.service import commands
from decklog.session.session import Session, Written
from decklog.store.files import expanded

_DECISIONS = ("order.given", "state.corrected", "rules.amended")


def rewind(session: Session, to: int, reason: str, key: str | None) -> Written:
    opened = any(n > to for n in session.view().opened.values())
    written = session.submit(commands.Rewind(to, reason), key)
    if opened:
        warn(Advice("Secrets that have been opened since then stay open."), stacklevel=3)
    return written


def retype(
    session: Session,
    value: str,
    entry: int | None = None,
    reason: str = "mistyped",
    key: str | None = None,
) -> Written:
    written = session.submit(commands.Retype(value, reason, entry), key)
    for line in written.lines:
        if line.event and line.kind == "campaign.rewound":
            after = session.lines(line.event["mistyped"], line.n)
            if later := [each.n for each in after if each.kind in _DECISIONS]:
                advice = f"Later orders and corrections are undone too: {entries_named(later)}."
                if not session.view(line.n - 1).waiting:
                    advice += f" To bring them back, rewind to entry {line.n - 1}."
                warn(Advice(advice), stacklevel=3)
    return written


def override(
    session: Session, changes: Mapping[str, object], reason: str, key: str | None
) -> Written:
    written = session.submit(commands.Override(dict(changes), reason), key)
    for line in written.lines:
        for breach in (line.event or {}).get("breaches", ()):
            warn(Advice(f"This is against the rules, and has been allowed: {breach}"), stacklevel=3)
    return written


def table_changes(session: Session, tables: Mapping[str, str | Path]) -> Mapping[str, object]:
    """Reads files of tables into the changes that would put them in the rules."""
    from decklog.importers import scenarios  # Its readers would slow the start of every command.

    files = {name: expanded(file) for name, file in tables.items()}
    return scenarios.table_settings(session.view().game.current.system, files)
