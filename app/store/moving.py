"""Copies a whole store into another, such as from SQLite to PostgreSQL."""

from itertools import islice

from decklog.domain.errors import Refused
from decklog.store import catalogue
from decklog.store.database import PAGE, Database
from decklog.store.keys import KeyFile


def copy_store(source: Database, target: Database) -> None:
    """The catalogue goes last, so a copy that is cut short shows nothing, and can be resumed."""
    if catalogue.listings(target):
        raise Refused(f"{target.where} already has campaigns. Copy into an empty store.")
    KeyFile(source.key_file).copy_to(KeyFile(target.key_file))
    for stream in sorted(source.streams(), key=lambda stream: stream == catalogue.STREAM):
        done = target.record.last(stream)
        rows = source.record.read(stream, done.originator_version if done else 0)
        while page := list(islice(rows, PAGE)):
            target.record.append(page)
