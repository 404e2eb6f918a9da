"""The console as someone who was invited has it: their own seats, and nothing else of the store."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

from decklog.console.address import Address
from decklog.console.workspace import Handle, Pool, Workspace, seat_of, sole_seat
from decklog.domain.errors import NotFound
from decklog.domain.log.lanes import PLAYER, UMPIRE
from decklog.domain.log.receipts import Receipt
from decklog.domain.words import match_name
from decklog.remote.wire import WriteRequest
from decklog.server.service import Forbidden, SeatAccess, ServerService
from decklog.service import seat_tokens
from decklog.service.commands import Command
from decklog.service.host import Host
from decklog.service.seat_tokens import EVERY_CAMPAIGN, SPECTATOR, Invited
from decklog.session.repository import Repository
from decklog.session.session import Backend, Stored
from decklog.store.rows import CampaignListing, CommandResult, SeatToken

LARGEST_UPLOAD = 250_000_000
"""What a player may send at once, which is room for a note's photographs."""

_NO_SEAT = (
    "This browser has no seat in that campaign. Open the link that you were sent, "
    "or ask your host for a new one if yours has been revoked."
)
_WITHDRAWN = "The host has withdrawn your link to this campaign. To come back, ask for a new one."


class TokenBackend:
    """Acts for one token, under the same checks as the API's routes."""

    def __init__(self, service: ServerService, who: SeatToken, host: Host) -> None:
        self._service, self._who, self._host = service, who, host
        self.log, self.player, self.seat = host.log, who.player, who.seat

    def submit(
        self, seat: str, command: Command, key: str | None = None, expect: int | None = None
    ) -> CommandResult:
        access = self._access()
        if seat != access.seat:
            access.take_seat(seat)
        done = access.submit(command, WriteRequest(key=key, expect=expect))
        return CommandResult(done.first, done.last)

    def receipt(self) -> Receipt:
        return self._host.receipt()

    def alongside(self) -> "TokenBackend":
        return TokenBackend(self._service, self._who, self._host.alongside())

    def invite(self, seat: str, player: str | None) -> str:
        return self._access().as_umpire().invite(seat, player)

    def seats(self) -> list[Invited]:
        """Anyone at the table may know who else has been asked to it."""
        return self._host.seats()

    def revoke(self, which: str) -> list[Invited]:
        return self._access().as_umpire().revoke(which)

    def set_webhook(self, url: str | None) -> None:
        raise Forbidden("Only the host may say where notifications go.")

    def _access(self) -> SeatAccess:
        return SeatAccess(self._service, self._who, self.log.listing.stream)


class GuestWorkspace(Workspace):
    """It is made for one request, from the `tokens` in its cookies. Any `spent` ones are void."""

    is_own_computer = False

    def __init__(
        self,
        service: ServerService,
        pool: Pool,
        tokens: Sequence[SeatToken],
        origin: str,
        spent: Sequence[str] = (),
    ) -> None:
        super().__init__(service.repository)
        self._service, self._pool, self.tokens, self.origin = service, pool, tokens, origin
        self._spent = spent
        self.is_host = any(who.campaign == EVERY_CAMPAIGN for who in tokens)
        if not self.is_host:
            self.largest_upload = LARGEST_UPLOAD if any(t.seat != SPECTATOR for t in tokens) else 0

    def repository(self, server: str) -> Repository:
        raise NotFound(_NO_SEAT)

    def campaigns(self) -> list[tuple[Stored, Address]]:
        """Someone with two seats in one campaign has it twice."""
        found = []
        for listing in self._listings.values():
            seats = [seat_of(who.seat) for who in self.tokens if who.campaign == listing.stream]
            if seats or self.is_host:
                stored = self._service.repository.stored(listing)
                found += [(stored, Address(campaign=listing.name, seat=s)) for s in seats or [""]]
        return found

    def seat_for(self, address: Address) -> tuple[str, SeatToken]:
        """The campaign that an address names, and the token that best fits its seat."""
        keys = {listing.name: key for key, listing in self._listings.items()}
        key = None if address["server"] else keys.get(match_name(address["campaign"], keys) or "")
        fitting = [who for who in self.tokens if key and who.campaign in (key, EVERY_CAMPAIGN)]
        if not (key and fitting):
            if key and any(
                seat_tokens.was_for(self._service.database, t, key) for t in self._spent
            ):
                raise NotFound(_WITHDRAWN)
            raise NotFound(_NO_SEAT)  # The same is said whether or not there is such a campaign.

        def rank(who: SeatToken) -> tuple[bool, ...]:
            is_its_own = seat_of(who.seat) == address["seat"]
            is_able = who.seat == UMPIRE and address["seat"] not in ("", PLAYER)
            return is_its_own, is_able, who.campaign == key, who.seat != SPECTATOR

        return key, max(fitting, key=rank)

    @contextmanager
    def handle(self, address: Address) -> Iterator[Handle]:
        key, who = self.seat_for(address)
        with self._pool.lend(key, lambda: self._service.host(key)[0]) as (host, cache):
            assert isinstance(host, Host)
            host.log.listing = self._listings[key]  # It may have been renamed.
            backend = cache.setdefault(who, TokenBackend(self._service, who, host))
            yield Handle(backend, cache)

    def seats_open(self, backend: Backend) -> tuple[str, ...]:
        """The server holds every lane, so another's seat stays shut even when play has ended."""
        if backend.seat == UMPIRE:
            return super().seats_open(backend)
        return (seat_of(backend.seat),)

    def usual_seat(self, backend: Backend) -> str:
        """An organiser may be playing too, and so is not shown a game's secrets unasked."""
        is_invited = any(who.campaign == backend.log.listing.stream for who in self.tokens)
        return seat_of(backend.seat) if is_invited else sole_seat(backend)

    def remember_seat(self, campaign: str, seat: str) -> None:
        """A server remembers nothing of a visitor."""

    def here(self, campaign: str) -> list[SeatToken]:
        return self._service.presence.here(campaign)

    @cached_property
    def _listings(self) -> dict[str, CampaignListing]:
        return {listing.stream: listing for listing in self._service.database.listings()}


def holders(service: ServerService, tokens: Sequence[str]) -> dict[str, SeatToken]:
    """Those of the tokens that are good on this server, with whose they are."""
    found = ((token, seat_tokens.holder(service.database, token)) for token in tokens)
    return {token: who for token, who in found if who and service.serves(who)}
