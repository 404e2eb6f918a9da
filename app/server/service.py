"""What a server does, apart from HTTP: for its whole store, and for one seat in a campaign."""

import threading
import time
from collections.abc import Callable, Container
from contextlib import suppress
from pathlib import Path

import msgspec

from decklog.api.store import Store
from decklog.domain.errors import BadField, BadInput, DecklogError, Refused
from decklog.domain.log.entries import FIRST_LINK, Entry
from decklog.domain.log.lanes import PLAYER, UMPIRE
from decklog.domain.words import find_name
from decklog.projections.logbook import Logbook
from decklog.remote import wire
from decklog.server.peers import Peers
from decklog.server.presence import Presence
from decklog.service import commands, seat_tokens
from decklog.service.host import Host, checked_name
from decklog.service.notifications import Sweeper
from decklog.service.seat_tokens import EVERY_CAMPAIGN, SPECTATOR
from decklog.session.moment import Moment
from decklog.session.session import Session
from decklog.store.rows import CampaignListing, SeatToken

JUST_NOW = 1
"""In seconds."""
_PAGE_BYTES = 4_000_000


class UnknownToken(Refused):
    def __init__(self) -> None:
        super().__init__("The server does not know this token, or it has been revoked.")


class Forbidden(Refused):
    """The token is good, but not for this."""


class ServerService:
    """The campaigns of a served store. `who` is always the token that asked."""

    def __init__(self, store: Store, only: Container[str] | None = None) -> None:
        """It honours every token in the store, or `only` those with these digests."""
        self._only, self.peers = only, Peers(store._database())
        self.presence = Presence(self.peers)
        self.on_write: Callable[[str], None] = lambda key: None
        self.repository, self._systems = store._local(), store._systems
        self.database, self.sweeper = store._database(), Sweeper(self.repository.logs)
        self._hosts: dict[str, tuple[Host, threading.Lock]] = {}
        self._lately_good: dict[str, tuple[SeatToken, float]] = {}

    def serves(self, who: SeatToken) -> bool:
        return self._only is None or who.digest in self._only

    def host(self, key: str) -> tuple[Host, threading.Lock]:
        """Returns a campaign's host, and the lock to hold while using its cached views."""
        if key not in self._hosts:
            host = Host(Logbook(self.database, self._listing(key), self._systems))
            self._hosts.setdefault(key, (host, threading.Lock()))
        return self._hosts[key]

    def admit(self, digest: str, writing_to: str) -> tuple[SeatToken | None, Entry | None]:
        """Looks up a command's token, with the campaign's last entry, which it will need."""
        stream = writing_to if writing_to in self._hosts else ""  # Else it may be any text at all.
        who, last = seat_tokens.holder_and_last_entry(self.database, digest, stream)
        if who:
            self._lately_good[digest] = who, time.monotonic()
        return who, last

    def holder_just_now(self, digest: str) -> SeatToken | None:
        """Returns a token that was found to be good `JUST_NOW`, without reading the store."""
        who, when = self._lately_good.get(digest, (None, 0.0))
        return who if time.monotonic() < when + JUST_NOW else None

    def summaries(self, who: SeatToken) -> list[wire.Summary]:
        own = (c for c in self.database.listings() if who.campaign in (c.stream, EVERY_CAMPAIGN))
        return [self._summary(who, listing) for listing in own]

    def summary(self, who: SeatToken, key: str) -> wire.Summary:
        return self._summary(who, self._listing(key))

    def _summary(self, who: SeatToken, listing: CampaignListing) -> wire.Summary:
        host, lock = self.host(listing.stream)
        with lock:
            host.log.listing = listing  # It may have been renamed while the server ran.
            now, played = host.log.view(PLAYER), host.log.last_played()
        about = (listing.stream, listing.name, listing.system, listing.title, now.head, now.awaited)
        summary = wire.Summary(*about, who.seat, who.player, now.to_consent, now.finished, played)
        return summary.but(date=Moment(now).date, archived=listing.archived)

    def _listing(self, key: str) -> CampaignListing:
        for listing in self.database.listings():
            if listing.stream == key:
                return listing
        raise Forbidden("Your token is not for that campaign.")

    def start_campaign(self, who: SeatToken, request: wire.NewCampaignRequest) -> wire.Summary:
        system, name = self._systems[request.system], checked_name(request.name)
        try:
            given = msgspec.convert(request.scenario, system.scenario_type)
            scenario = system.prepare(given.with_calendar_checked())
        except (msgspec.ValidationError, BadField) as fault:
            raise BadInput(f"In the scenario, {fault}") from None
        begun = self.repository.begin(system, scenario, name, request.dice, request.seed)
        return self.summary(who, begun.log.listing.stream)

    def import_log(self, who: SeatToken, path: Path, name: str | None) -> wire.Summary:
        imported = self.repository.import_log(path, name, salvage=False, progress=None)
        return self.summary(who, imported.log.listing.stream)


class SeatAccess:
    """What the holder of a token may do in one campaign, from one seat."""

    def __init__(self, service: ServerService, who: SeatToken, key: str) -> None:
        self.service, self.who, self.key = service, who, key
        self.seat = PLAYER if who.seat == SPECTATOR else who.seat

    def take_seat(self, side: str) -> None:
        """Moves from the token's own seat to another, which only an umpire may do."""
        if self.who.seat != UMPIRE:
            raise Forbidden(f"Your token is for {self.who.seat}, and not for that seat.")
        self.seat = side if side == PLAYER else find_name(side, self.session().about.sides, "side")

    def session(self) -> Session:
        """Returns a session with its own caches, so that a long report keeps no one waiting."""
        host, _ = self.service.host(self.key)
        return Session(host.alongside(), None if self.seat == PLAYER else self.seat)

    def as_umpire(self) -> Host:
        if self.who.seat != UMPIRE:
            raise Forbidden("Only the umpire may do that.")
        host, _ = self.service.host(self.key)
        return host.alongside()

    def page(self, after: int, limit: int, *, signed: bool = True) -> wire.Page:
        """Returns the entries after one, sealed for this seat, up to a limit in number and size."""
        host, lock = self.service.host(self.key)
        with lock:
            head, start = host.log.head(), max(after - 1, 0)
            link, entries, size = None if after else FIRST_LINK, [], 0
            for entry in host.log.entries_for(self.seat, start, min(after + limit, head)):
                if entry.n == after:
                    link = entry.link
                    continue
                entries.append(entry)
                size += len(entry.event)
                if size >= _PAGE_BYTES:
                    break
            if entries and signed:
                with suppress(DecklogError):  # It was imported, and has not been taken over.
                    return wire.Page(head, link, entries, str(host.keeper.receipt(entries[-1].n)))
        return wire.Page(head, link, entries)

    def submit(self, command: commands.Command, request: wire.WriteRequest) -> wire.CommandResponse:
        """Looks the token up afresh, which the middleware may have left to this thread."""
        who, last = self.service.admit(self.who.digest, self.key)
        if who is None:
            raise UnknownToken
        if self.who.seat == SPECTATOR and not isinstance(command, commands.WitnessCommand):
            raise Forbidden("A spectator may watch and witness, but not play or write.")
        try:
            commands.check_allowed(self.who.seat, self.who.player, command)
        except Refused as refusal:
            raise Forbidden(str(refusal)) from None
        host, lock = self.service.host(self.key)
        with lock:
            result = host.submit(self.seat, command, request.key, request.expect, who, last)
        self.service.on_write(self.key)
        return wire.CommandResponse(result.first, result.last)
