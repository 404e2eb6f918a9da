"""Seats on a server. A token is shown once, and only its hash is kept."""

import secrets
from contextlib import suppress
from hashlib import sha256

from decklog.domain.errors import NotFound
from decklog.domain.play.witnessing import check_name
from decklog.store.application import Conflict, Database
from decklog.store.rows import SeatToken, StreamRow

SPECTATOR = "spectator"
EVERY_CAMPAIGN = ""
"""An organiser's: the umpire of all, who may also start and import campaigns."""

_INDEX = "passes"


def issue(database: Database, campaign: str, seat: str, player: str) -> str:
    check_name(player)
    token = f"dk_{secrets.token_urlsafe(32)}"
    record(database, SeatToken(_digest(token), campaign, seat, player))
    return token


def record(database: Database, seat: SeatToken) -> None:
    """Stores a seat that is new to this store. A revoked one has a second row to say so."""
    stream, first = stream_of(seat.digest), seat.but(revoked=False)
    revocations = [StreamRow(stream, 2, seat)] if seat.revoked else []
    database.record.extend(_INDEX, first, StreamRow(stream, 1, first), *revocations)


def holder(database: Database, token: str) -> SeatToken | None:
    found = _latest(database, _digest(token))
    return None if found is None or found.revoked else found


def issued(database: Database, campaign: str) -> list[SeatToken]:
    first = (row.value for row in database.record.read(_INDEX) if row.value.campaign == campaign)
    return [_latest(database, each.digest) or each for each in first]


def revoke(database: Database, campaign: str, which: str) -> list[SeatToken]:
    """`which` is a seat's id, or a player's name for all of that player's."""
    found = [p for p in issued(database, campaign) if which in (p.id, p.player) and not p.revoked]
    if not found:
        raise NotFound(f'No seat that is still good has the id or the player "{which}".')
    revoked = [each.but(revoked=True) for each in found]
    for each in revoked:
        with suppress(Conflict):
            database.record.append([StreamRow(stream_of(each.digest), 2, each)])
    return revoked


def _latest(database: Database, digest: str) -> SeatToken | None:
    row = database.record.last(stream_of(digest))
    return row.value if row else None


def stream_of(digest: str) -> str:
    return f"{_INDEX}/{digest}"


def _digest(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()
