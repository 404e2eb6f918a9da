"""A player's end of a served campaign: a copy of its log to read, and a backend to write to.

Everything is read from the copy, which grows only by entries that extend its chain. So a server
that has rolled back or rewritten its log is found out at the next request.
"""

import uuid
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import get_args

from decklog.domain.errors import BadInput, DecklogError, Refused, StoreError
from decklog.domain.log.entries import FIRST_LINK, Entry, heading, read_event
from decklog.domain.log.events import LanesOpened
from decklog.domain.log.lanes import OPEN, PLAYER
from decklog.domain.log.receipts import Receipt
from decklog.domain.system import Systems
from decklog.projections.logbook import Logbook
from decklog.remote import wire
from decklog.remote.connection import Connection
from decklog.remote.wire import Page, Summary
from decklog.service.commands import Command, NoteCommand, SetDecks, SetTables
from decklog.service.seat_tokens import SPECTATOR, Invited
from decklog.store.application import Database
from decklog.store.faults import Conflict
from decklog.store.files import default_store, user_folder
from decklog.store.rows import CampaignListing, CommandResult, StreamRow

_ROOMY_ROUTES = {"/journal": get_args(NoteCommand), "/tables": (SetTables,), "/decks": (SetDecks,)}
"""The commands that may be too large for `/commands`, by the route that takes them."""


class Mirror(Logbook):
    """A seat's own copy, in SQLite, of the entries that it may read."""

    is_copy = True

    def __init__(
        self, http: Connection, summary: Summary, systems: Systems, copy: Database | None = None
    ) -> None:
        self.http, self.summary = http, summary
        self.route = f"/campaigns/{summary.key}"
        listing = CampaignListing(summary.name, summary.system, summary.title, "log")
        super().__init__(copy or Database(_file_for(summary)), listing, systems)

    def fresh(self) -> "Mirror":
        return Mirror(self.http, self.summary, self.systems, self.database)

    def home(self) -> Database:
        return Database(default_store())

    def wait(self, beyond: int, seconds: float) -> None:
        self.http.wait(f"{self.route}/events", beyond, seconds)

    def kept_receipt(self) -> Receipt | None:
        row = self.database.last("receipts")
        return row.value if row else None

    def refresh(self) -> None:
        while True:
            last = self.last_entry()
            n, link = (last.n, last.link) if last else (0, FIRST_LINK)
            page = self._page(n)
            if page.link != link:
                raise self._distrust(
                    f"its log no longer has your entry {n}. It has been rolled back or rewritten"
                )
            if not page.entries:
                return
            try:
                self.database.save(*self._rows(page, n, link))
            except Conflict:
                continue
            if page.entries[-1].n >= page.head:
                return

    def _page(self, after: int) -> Page:
        return self.http.send("GET", f"{self.route}/entries", Page, after=after)

    def _rows(self, page: Page, n: int, link: str) -> Iterator[StreamRow[object]]:
        stored, opened = n, dict[str, int]()
        for entry in page.entries:
            if not (entry.n == n + 1 and entry.follows(link) and _is_well_formed(entry)):
                raise self._distrust(f"what it sent as entry {n + 1} does not extend the chain")
            n, link = entry.n, entry.link
            if heading(entry).kind == "lanes.opened" and isinstance(
                opening := read_event(entry), LanesOpened
            ):
                for lane in opening.lanes:
                    opened[lane] = max(opening.through, opened.get(lane, 0))
            yield StreamRow(self.listing.stream, n, entry)
        if page.receipt:
            yield StreamRow("receipts", n, self._checked(page.receipt, n, link))
        if opened and stored:
            yield from self.rows_to_open(self._now_readable(opened, stored))

    def _checked(self, text: str, n: int, link: str) -> Receipt:
        try:
            receipt = Receipt.parse(text)
        except BadInput:
            receipt = None
        if not (receipt and receipt.is_genuine() and (receipt.n, receipt.link) == (n, link)):
            raise self._distrust(f"its receipt for entry {n} is false")
        return receipt

    def _now_readable(self, opened: dict[str, int], stored: int) -> Iterator[Entry]:
        """Fetches the contents of stored entries, now that each lane is opened through an entry."""
        before = self._opened_by(stored)
        after = min(before.get(lane, 0) for lane in opened)
        since = self.entries(after, min(max(opened.values()), stored))
        sealed = {e.n: e for e in since if e.is_sealed and e.n <= opened.get(e.lane, 0)}
        while sealed:
            first = next(iter(sealed))
            for entry in self._page(first - 1).entries:
                if (was := sealed.pop(entry.n, None)) and not entry.is_sealed:
                    if _sealed(entry) != was:
                        raise self._distrust(f"entry {entry.n}, now opened, is not what was sealed")
                    yield entry
            sealed.pop(first, None)

    def _opened_by(self, n: int) -> dict[str, int]:
        """Returns how far each lane had been opened by an entry, if that can be worked out."""
        seat = PLAYER if self.summary.seat == SPECTATOR else self.summary.seat
        try:
            return self.view(seat, n).opened
        except DecklogError:  # The rest of it must still be fetched, for the audit.
            return {}

    def _distrust(self, why: str) -> StoreError:
        receipt = self.kept_receipt()
        proof = f" Your receipt proves what it had before: {receipt}" if receipt else ""
        return StoreError(
            f'The server is refused for "{self.listing.name}": {why}. If the players agree to '
            f"go on from its log, move your copy, {self.database.where}, somewhere safe.{proof}"
        )


def _file_for(summary: Summary) -> Path:
    """Names a copy by campaign and seat, since the address and the token may both change."""
    name = sha256(f"{summary.key}/{summary.seat}".encode()).hexdigest()[:24]
    folder = user_folder() / "served"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder / f"{name}.db"


def _is_well_formed(entry: Entry) -> bool:
    if entry.is_sealed and len(entry.fingerprint()) != 32:
        return False
    return len(entry.salt) == 32 or (entry.is_sealed and entry.lane != OPEN)


def _sealed(entry: Entry) -> Entry | None:
    try:
        return entry.sealed()
    except ValueError:
        return None


class ServerBackend:
    """Sends a seat's commands to its server."""

    def __init__(self, mirror: Mirror) -> None:
        self.log, self._http, self._route = mirror, mirror.http, mirror.route
        self.player, self.seat = mirror.summary.player, mirror.summary.seat

    def submit(
        self, seat: str, command: Command, key: str | None = None, expect: int | None = None
    ) -> CommandResult:
        """Sends a command, with a key so that it can be sent again if the answer is lost."""
        self.log.refresh()  # Nothing is sent to a server that has rolled back.
        request = wire.CommandRequest(command=command, key=key or uuid.uuid4().hex, expect=expect)
        routes = (route for route, kinds in _ROOMY_ROUTES.items() if isinstance(command, kinds))
        path = self._route + next(routes, "/commands")
        done = self._http.send("POST", path, wire.CommandResponse, request, **{"as": seat})
        self.log.refresh()
        return CommandResult(done.first, done.last)

    def receipt(self) -> Receipt:
        self.log.refresh()
        if receipt := self.log.kept_receipt():
            return receipt
        raise Refused("This server does not keep the campaign's dice, so it cannot sign for it.")

    def alongside(self) -> "ServerBackend":
        return ServerBackend(self.log.fresh())

    def invite(self, seat: str, player: str | None) -> str:
        invitation = wire.Invitation(seat, player)
        return self._http.send("POST", f"{self._route}/seats", wire.Token, invitation).token

    def seats(self) -> list[Invited]:
        return self._seats("GET")

    def revoke(self, which: str) -> list[Invited]:
        return self._seats("DELETE", which=which)

    def set_webhook(self, url: str | None) -> None:
        raise Refused("A webhook is set on the server's own machine, with its own --store.")

    def _seats(self, method: str, **query: str) -> list[Invited]:
        seats = self._http.send(method, f"{self._route}/seats", list[wire.InvitedSeat], **query)
        return [Invited(each.id, each.seat, each.player, each.revoked) for each in seats]
