"""The names of a store's campaigns, which are a stream like any other."""

import unicodedata
from collections.abc import Callable, Iterable
from itertools import chain

from decklog.domain.errors import BadInput, Refused
from decklog.domain.log.entries import Entry
from decklog.domain.words import match_name
from decklog.store.database import Conflict, Database
from decklog.store.rows import Listing, Row

STREAM = "catalogue"
LONGEST_NAME = 100


def listings(database: Database) -> list[Listing]:
    return [row.value for row in database.record.read(STREAM)]


def checked_name(name: str) -> str:
    name = name.strip()
    if not 1 <= len(name) <= LONGEST_NAME:
        raise BadInput(f"A campaign's name has from 1 to {LONGEST_NAME} characters.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise BadInput("A campaign's name must be one line of ordinary text.")
    return name


def add(database: Database, listing: Listing, entries: Callable[[], Iterable[Entry]]) -> None:
    """Stores a campaign's name and its entries together, so that neither exists alone."""
    while True:
        known = listings(database)
        if taken := match_name(listing.name, (other.name for other in known)):
            raise Refused(f'There is already a campaign called "{taken}". Choose another name.')
        if database.record.last(listing.stream):
            raise Refused("Another process has just stored this campaign.")
        rows = (Row(listing.stream, entry.n, entry) for entry in entries())
        try:
            return database.pour(chain([Row(STREAM, len(known) + 1, listing)], rows))
        except Conflict:
            continue
