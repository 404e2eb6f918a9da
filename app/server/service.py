"""What a server does, apart from HTTP. Each method is told whose token asked."""

import tempfile
import threading
from pathlib import Path
from typing import Self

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


class _OpenCampaign:
    """A campaign with its cached views. One thread at a time may use it, in a `with` block."""

    def __init__(self, log: Logbook) -> None:
        self.log, self.host, self._lock = log, Host(log), threading.Lock()

    def __enter__(self) -> Self:
        self._lock.acquire()
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def receipt(self, n: int) -> str | None:
        """Signs for an entry, unless the campaign was imported and has not been taken over."""
        try:
            return str(self.host.keeper.receipt(n))
        except DecklogError:
            return None


class ServerService:
    def __init__(self, store: Store) -> None:
        self._store, self._systems, self.database = store, store._systems, store._database()
        self.webhooks = Webhooks()
        self._campaigns: dict[str, _OpenCampaign] = {}

    def summaries(self, who: SeatToken) -> list[wire.Summary]:
        listings = self.database.listings()
        return [
            self.summary(who, c.stream)
            for c in listings
            if who.campaign in (c.stream, EVERY_CAMPAIGN)
        ]

    def summary(self, who: SeatToken, key: str) -> wire.Summary:
        with self._open(key) as campaign:
            listing, now = campaign.log.listing, campaign.log.view(PLAYER)
            played = campaign.log.last_played()
        about = (listing.name, listing.system, listing.title, now.head, now.awaited)
        return wire.Summary(key, *about, who.seat, who.player, now.to_consent, now.finished, played)

    def page(
        self, seat: str, key: str, after: int, limit: int, *, signed: bool = True
    ) -> wire.Page:
        """Returns the entries after one, sealed for a seat, up to a limit in number and size."""
        with self._open(key) as campaign:
            head, start = campaign.log.head(), max(after - 1, 0)
            link, entries, size = None if after else FIRST_LINK, [], 0
            for entry in campaign.log.entries_for(seat, start, min(after + limit, head)):
                if entry.n == after:
                    link = entry.link
                elif size < _PAGE_BYTES:
                    entries.append(entry)
                    size += len(entry.event)
            receipt = campaign.receipt(entries[-1].n) if entries and signed else None
        return wire.Page(head, link, entries, receipt)

    def seen_by(self, seat: str, key: str) -> Campaign:
        """Returns a handle with its own caches, so that a long report keeps no one waiting."""
        return Campaign(Session(self._open(key).log.fresh(), None if seat == PLAYER else seat))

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
        with self._open(key) as campaign:
            result = campaign.host.submit(
                seat, command, request.key, request.expect, who.player, owner
            )
            if result.news:
                self.webhooks.announce(campaign.log, result)
        return wire.CommandResponse(result.first, result.last)

    def as_umpire(self, who: SeatToken, key: str) -> LocalBackend:
        if who.seat != UMPIRE:
            raise Forbidden("Only the umpire may do that.")
        return LocalBackend(self._open(key).log.fresh())

    def start_campaign(self, who: SeatToken, request: wire.NewCampaignRequest) -> wire.Summary:
        system, name = self._systems[request.system], checked_name(request.name)
        try:
            scenario = system.prepare(msgspec.convert(request.scenario, system.scenario_type))
        except (msgspec.ValidationError, BadField) as fault:
            raise BadInput(f"In the scenario, {fault}") from None
        listing = host.begin(
            self.database,
            self._systems,
            system,
            scenario,
            name=name,
            dice=request.dice,
            seed=request.seed,
        )
        return self.summary(who, listing.stream)

    def import_log(self, who: SeatToken, lines: bytes, name: str | None) -> wire.Summary:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "export"
            path.write_bytes(lines)
            try:
                name = self._store.import_log(path, name).name
            except BadInput as fault:
                raise BadInput(str(fault).replace(str(path), "The log")) from None
        return next(summary for summary in self.summaries(who) if summary.name == name)

    def _open(self, key: str) -> _OpenCampaign:
        if key not in self._campaigns:
            log = Logbook(self.database, self._listing(key), self._systems)
            self._campaigns.setdefault(key, _OpenCampaign(log))
        return self._campaigns[key]

    def _listing(self, key: str) -> CampaignListing:
        for listing in self.database.listings():
            if listing.stream == key:
                return listing
        raise Forbidden("Your token is not for that campaign.")
