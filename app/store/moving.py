"""Copies a whole store into another, such as from SQLite to PostgreSQL."""

from itertools import islice

from decklog.domain.errors import Refused
from decklog.store import catalogue
from decklog.store.database import PAGE, Database


def copy_store(source: Database, target: Database) -> None:
    """The catalogue goes last, so a copy that is cut short shows nothing, and can be resumed."""
    if catalogue.listings(target):
        raise Refused(f"{target.where} already has campaigns. Copy into an empty store.")
    source.keys.copy_to(target.keys)
    for stream in sorted(source.streams(), key=lambda stream: stream == catalogue.STREAM):
        done = target.record.last(stream)
        rows = source.record.read(stream, done.originator_version if done else 0)
        while page := list(islice(rows, PAGE)):
            target.record.append(page)
