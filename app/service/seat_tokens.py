"""Issues and revokes the tokens for seats on a server. Only a token's hash is stored."""

import secrets
from contextlib import suppress
from hashlib import sha256
from typing import NamedTuple

from decklog.domain.errors import NotFound
from decklog.domain.log.entries import Entry
from decklog.domain.play.witnessing import check_name
from decklog.store.application import Database
from decklog.store.faults import Conflict
from decklog.store.rows import SeatToken, StreamRow

SPECTATOR = "spectator"
EVERY_CAMPAIGN = ""
"""The campaign on an organiser's token, which umpires all, and may start and import more."""

_INDEX = "passes"


class Invited(NamedTuple):
    """Someone who has been given a token. It is revoked by its `id`, or by the player's name."""

    id: str
    seat: str
    player: str
    revoked: bool


def issue(database: Database, campaign: str, seat: str, player: str) -> str:
    check_name(player)
    token = f"dk_{secrets.token_urlsafe(32)}"
    record(database, SeatToken(digest_of(token), campaign, seat, player))
    return token


def link_for(address: str, token: str) -> str:
    """The link that opens a token's seat in a browser, on the server at that address."""
    return f"{address.rstrip('/')}/join#{token}"


def record(database: Database, seat: SeatToken) -> None:
    """Stores a token that is new to this store. A revoked one has a second row to say so."""
    stream, first = stream_of(seat.digest), seat.but(revoked=False)
    revocations = [StreamRow(stream, 2, seat)] if seat.revoked else []
    database.append(_INDEX, first, StreamRow(stream, 1, first), *revocations)


def holder(database: Database, token: str) -> SeatToken | None:
    """Returns the seat that a token is for, unless it is unknown or revoked."""
    return _unless_revoked(database.last(stream_of(digest_of(token))))


def was_for(database: Database, token: str, campaign: str) -> bool:
    """Whether a token was an invitation to that campaign, and has been revoked."""
    row: StreamRow[SeatToken] | None = database.last(stream_of(digest_of(token)))
    return row is not None and row.value.revoked and row.value.campaign == campaign


def is_good(database: Database, token: SeatToken) -> bool:
    return _unless_revoked(database.last(stream_of(token.digest))) is not None


def holder_and_last_entry(
    database: Database, digest: str, campaign: str
) -> tuple[SeatToken | None, Entry | None]:
    """Finds a token by its digest, and in the same query a campaign's last entry, if small."""
    seat, entry = database.last_with(stream_of(digest), campaign)
    return _unless_revoked(seat), entry.value if entry else None


def _unless_revoked(row: StreamRow[SeatToken] | None) -> SeatToken | None:
    return None if row is None or row.value.revoked else row.value


def issued(database: Database, campaign: str) -> list[Invited]:
    return [_invited(each) for each in _tokens(database, campaign)]


def revoke(database: Database, campaign: str, which: str) -> list[Invited]:
    """Revokes the token with that id, or every token of the player with that name."""
    good = (each for each in _tokens(database, campaign) if not each.revoked)
    revoked = [each.but(revoked=True) for each in good if which in (each.id, each.player)]
    if not revoked:
        raise NotFound(f'No seat that is still good has the id or the player "{which}".')
    for each in revoked:
        with suppress(Conflict):
            database.save(StreamRow(stream_of(each.digest), 2, each))
    return [_invited(each) for each in revoked]


def _invited(token: SeatToken) -> Invited:
    return Invited(token.id, token.seat, token.player, token.revoked)


def _tokens(database: Database, campaign: str) -> list[SeatToken]:
    first = (row.value for row in database.read(_INDEX) if row.value.campaign == campaign)
    return [_latest(database, each.digest) or each for each in first]


def _latest(database: Database, digest: str) -> SeatToken | None:
    row = database.last(stream_of(digest))
    return row.value if row else None


def stream_of(digest: str) -> str:
    return f"{_INDEX}/{digest}"


def digest_of(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()
