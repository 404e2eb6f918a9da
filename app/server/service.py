"""What a server does, apart from HTTP. Each method is told whose token asked."""

import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from decklog.api.campaign import Campaign
from decklog.api.store import Store
from decklog.domain.errors import BadField, BadInput, DecklogError, Refused
from decklog.domain.log.entries import FIRST_LINK
from decklog.domain.log.lanes import PLAYER, UMPIRE
from decklog.remote import wire
from decklog.service import commands, host
from decklog.service.backend import LocalBackend
from decklog.service.commands import Command
from decklog.service.host import Host, checked_name
from decklog.service.logbook import Logbook
from decklog.service.seat_tokens import EVERY_CAMPAIGN, SPECTATOR
from decklog.service.webhooks import Webhooks
from decklog.session.session import Session
from decklog.store.rows import CampaignListing, SeatToken

_PAGE_BYTES = 4_000_000


class Forbidden(Refused):
    """The token is good, but not for this."""


class Room:
    """One campaign. Its cached views are for one thread at a time."""

    def __init__(self, log: Logbook) -> None:
        self.log, self.host, self.lock = log, Host(log), threading.Lock()


class ServerService:
    def __init__(self, store: Store) -> None:
        self._store, self._systems, self.database = store, store._systems, store._database()
        self.webhooks = Webhooks()
        self._rooms: dict[str, Room] = {}

    def summaries(self, who: SeatToken) -> list[wire.Summary]:
        listings = self.database.listings()
        return [
            self.summary(who, c.stream)
            for c in listings
            if who.campaign in (c.stream, EVERY_CAMPAIGN)
        ]

    def summary(self, who: SeatToken, key: str) -> wire.Summary:
        with self._entered(key) as room:
            listing, now = room.log.listing, room.log.view(PLAYER)
            played = room.log.last_played()
        about = (listing.name, listing.system, listing.title, now.head, now.awaited)
        return wire.Summary(key, *about, who.seat, who.player, now.to_consent, now.finished, played)

    def page(
        self, seat: str, key: str, after: int, limit: int, *, signed: bool = True
    ) -> wire.Page:
        with self._entered(key) as room:
            head, start = room.log.head(), max(after - 1, 0)
            link, entries, size = None if after else FIRST_LINK, [], 0
            for entry in room.log.entries_for(seat, start, min(after + limit, head)):
                if entry.n == after:
                    link = entry.link
                elif size < _PAGE_BYTES:
                    entries.append(entry)
                    size += len(entry.event)
            return wire.Page(
                head, link, entries, _receipt(room, entries[-1].n) if entries and signed else None
            )

    def seen_by(self, seat: str, key: str) -> Campaign:
        """With caches of its own, so that a long audit or report keeps no one waiting."""
        return Campaign(Session(self._room(key).log.fresh(), None if seat == PLAYER else seat))

    def submit(
        self, who: SeatToken, seat: str, key: str, command: Command, request: wire.WriteRequest
    ) -> wire.CommandResponse:
        try:
            if who.seat == SPECTATOR and not isinstance(command, commands.WitnessCommand):
                raise Refused("A spectator may watch and witness, but not play or write.")
            commands.check_allowed(who.seat, who.player, command)
        except Refused as refusal:
            raise Forbidden(str(refusal)) from None
        owner = f"{who.seat}/{who.player}/"
        with self._entered(key) as room:
            deed = room.host.submit(seat, command, request.key, request.expect, who.player, owner)
            if deed.news:
                self.webhooks.announce(room.log, deed)
        return wire.CommandResponse(deed.first, deed.last)

    def as_umpire(self, who: SeatToken, key: str) -> LocalBackend:
        if who.seat != UMPIRE:
            raise Forbidden("Only the umpire may do that.")
        return LocalBackend(self._room(key).log.fresh())

    def found(self, who: SeatToken, founding: wire.NewCampaignRequest) -> wire.Summary:
        system, name = self._systems[founding.system], checked_name(founding.name)
        try:
            scenario = system.prepare(msgspec.convert(founding.scenario, system.scenario_type))
        except (msgspec.ValidationError, BadField) as fault:
            raise BadInput(f"In the scenario, {fault}") from None
        terms = (self.database, self._systems, system, scenario)
        return self.summary(
            who, host.begin(*terms, name=name, dice=founding.dice, seed=founding.seed).stream
        )

    def take_in(self, who: SeatToken, lines: bytes, name: str | None) -> wire.Summary:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "export"
            path.write_bytes(lines)
            try:
                name = self._store.import_log(path, name).name
            except BadInput as fault:
                raise BadInput(str(fault).replace(str(path), "The log")) from None
        return next(summary for summary in self.summaries(who) if summary.name == name)

    @contextmanager
    def _entered(self, key: str) -> Iterator[Room]:
        room = self._room(key)
        with room.lock:
            yield room

    def _room(self, key: str) -> Room:
        if key not in self._rooms:
            self._rooms.setdefault(
                key, Room(Logbook(self.database, self._listing(key), self._systems))
            )
        return self._rooms[key]

    def _listing(self, key: str) -> CampaignListing:
        for listing in self.database.listings():
            if listing.stream == key:
                return listing
        raise Forbidden("Your token is not for that campaign.")


def _receipt(room: Room, n: int) -> str | None:
    """A campaign that was imported, and not taken over, can be read but not signed for."""
    try:
        return str(room.host.receipt(n))
    except DecklogError:
        return None
