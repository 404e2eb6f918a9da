"""Version 1 of the HTTP API. The middleware has already checked the token for the campaign."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import anyio
from anyio.to_thread import run_sync
from litestar import Controller, MediaType, Request, Response, delete, get, post
from litestar.di import Provide
from litestar.exceptions import InternalServerException, TooManyRequestsException
from litestar.params import Dependency, Parameter
from litestar.response import ServerSentEvent

from decklog.audit import Audit
from decklog.domain.errors import BadInput, Refused
from decklog.domain.log.homemade import RandomTable
from decklog.importers.files import uploaded
from decklog.remote import wire
from decklog.reports import publishing
from decklog.server.live import MOST_STREAMS, LiveStreams
from decklog.server.middleware import COMMAND, token_in
from decklog.server.service import SeatAccess, ServerService
from decklog.service import commands
from decklog.service.seat_tokens import SPECTATOR
from decklog.session import shelf
from decklog.session.deadline import Deadlines, deadlines_in
from decklog.session.orders import offers
from decklog.store.rows import SeatToken

Caller = Request[SeatToken, None, Any]
EntryNumber = Annotated[int, Parameter(ge=0, lt=2**53)]
LastEvent = Annotated[int | None, Parameter(header="Last-Event-ID", ge=0, lt=2**53)]
PageLength = Annotated[int, Parameter(ge=1, le=wire.LONGEST_PAGE)]
Side = Annotated[
    str | None, Parameter(query="as", description="For an umpire to take a side's seat.")
]
Access = Annotated[SeatAccess, Dependency(skip_validation=True)]

_get = partial(get, sync_to_thread=True)
_write = partial(post, sync_to_thread=True, status_code=200, opt={COMMAND: True})
_SILENCE = 120
"""The seconds after which an upload that has stopped is given up."""


def _service(request: Caller) -> ServerService:
    service: ServerService = request.app.state.service
    return service


async def _access(request: Caller, campaign: str, side: Side = None) -> SeatAccess:
    access = SeatAccess(_service(request), request.user, campaign)
    if side is not None and side != access.seat:
        await run_sync(access.take_seat, side)
    return access


async def _save_body(request: Caller, path: Path) -> None:
    """Writes a request's body to a file as it arrives."""
    try:
        async with await anyio.open_file(path, "wb") as file:
            with anyio.fail_after(_SILENCE) as patience:
                async for chunk in request.stream():
                    await file.write(chunk)
                    patience.deadline = anyio.current_time() + _SILENCE
    except (InternalServerException, TimeoutError):  # The first is Litestar's for a hang-up.
        raise BadInput("The log stopped before its end, so nothing was imported.") from None
    except OSError as fault:
        raise Refused(
            f"The server cannot keep a working copy of the log: {fault.strerror}."
        ) from None


class StoreRoutes(Controller):
    @_get("/campaigns", summary="The campaigns that this token is for")
    def list_campaigns(self, request: Caller) -> list[wire.Summary]:
        return _service(request).summaries(request.user)

    @post(
        "/campaigns",
        sync_to_thread=True,
        request_max_body_size=wire.LARGEST_UPLOAD,
        summary="Start a campaign (organiser only)",
    )
    def start_campaign(self, request: Caller, data: wire.NewCampaignRequest) -> wire.Summary:
        return _service(request).start_campaign(request.user, data)

    @post(
        "/imports",
        request_max_body_size=wire.LARGEST_IMPORT,
        summary="Import a log, sent as JSON Lines (organiser only)",
    )
    async def import_log(self, request: Caller, name: str | None = None) -> wire.Summary:
        with uploaded("The log", b"") as path:
            await _save_body(request, path)
            return await run_sync(_service(request).import_log, request.user, path, name)


class CampaignRoutes(Controller):
    path = "/campaigns/{campaign:str}"
    dependencies = {"access": Provide(_access)}

    @_get("/", summary="The campaign, and whose move it is")
    def read_campaign(self, access: Access) -> wire.Summary:
        return access.service.summary(access.who, access.key)

    @_get("/entries", summary="A page of entries, sealed as they are for this seat")
    def read_entries(
        self, access: Access, after: EntryNumber = 0, limit: PageLength = wire.LONGEST_PAGE
    ) -> wire.Page:
        return access.page(after, limit)

    @get("/events", summary="Entries as they are written, as server-sent events")
    async def follow_entries(
        self, request: Caller, access: Access, after: EntryNumber = 0, resume: LastEvent = None
    ) -> ServerSentEvent:
        live: LiveStreams = request.app.state.live
        if not live.has_room_for(access.who):
            raise TooManyRequestsException(f"A token may have {MOST_STREAMS} live streams open.")
        await run_sync(access.service.summary, access.who, access.key)
        first = after if resume is None else resume
        return ServerSentEvent(live.stream(access, token_in(request.scope), first))

    @_get("/state", summary="The state as this seat knows it, now or at an entry")
    def read_state(self, access: Access, at: int | None = None) -> dict[str, Any]:
        return access.session().at(at).data()

    @_get("/orders", summary="The orders that are legal now")
    def read_orders(self, access: Access) -> list[dict[str, Any]]:
        legal = offers(access.session())
        return [offer.summary() for offer in legal if access.who.seat != SPECTATOR]

    @_get("/audit", summary="The audit of what this seat may read")
    def read_audit(self, access: Access) -> Audit:
        return access.session().verify()

    @_get("/report", media_type=MediaType.HTML, summary="The after-action report")
    def read_report(self, access: Access) -> Response[str]:
        return Response(publishing.web_page(access.session()), media_type=MediaType.HTML)

    @_write("/orders", summary="Give an order, or a free roll or draw")
    def give_order(self, access: Access, data: wire.OrderRequest) -> wire.CommandResponse:
        return access.submit(commands.GiveOrder(data.order, data.dice), data)

    @_write("/answers", summary="Answer an order that has paused")
    def give_answer(self, access: Access, data: wire.AnswerRequest) -> wire.CommandResponse:
        return access.submit(commands.GiveAnswer(data.value), data)

    @_write("/undo", summary="Take back this seat's last order")
    def undo_order(self, access: Access, data: wire.WriteRequest) -> wire.CommandResponse:
        return access.submit(commands.Withdraw(), data)

    @_write("/notes", summary="Write in the journal")
    def write_note(self, access: Access, data: wire.NoteRequest) -> wire.CommandResponse:
        return access.submit(commands.WriteNote(data.text, data.private), data)

    @_write(
        "/journal",
        request_max_body_size=wire.LARGEST_NOTE,
        summary="Write a note with ties and photographs, edit it, or withdraw it",
    )
    def keep_journal(self, access: Access, data: wire.JournalRequest) -> wire.CommandResponse:
        return access.submit(data.command, data)

    @_get("/tables", summary="The campaign's own random tables")
    def read_tables(self, access: Access) -> list[RandomTable]:
        return shelf.tables_of(access.session())

    @_write("/tables", request_max_body_size=wire.LARGEST_NOTE, summary="Add or remove tables")
    def set_tables(self, access: Access, data: wire.TablesRequest) -> wire.CommandResponse:
        return access.submit(data.command, data)

    @_get("/decks", summary="The campaign's own decks, and this seat's hand from each")
    def read_decks(self, access: Access) -> list[shelf.DeckCount]:
        return shelf.decks_of(access.session())

    @_write("/decks", request_max_body_size=wire.LARGEST_NOTE, summary="Add or remove decks")
    def set_decks(self, access: Access, data: wire.DecksRequest) -> wire.CommandResponse:
        return access.submit(data.command, data)

    @_get("/deadline", summary="When each side's move is due, or null if there is no deadline")
    def read_deadline(self, access: Access) -> Deadlines | None:
        return deadlines_in(access.session().view())

    @_write("/deadline", summary="Set the time allowed for a move (umpire only)")
    def set_deadline(self, access: Access, data: wire.DeadlineRequest) -> wire.CommandResponse:
        return access.submit(commands.SetDeadline(data.seconds), data)

    @_write("/go-on", summary="End the step for each side that is overdue (umpire only)")
    def go_on(self, access: Access, data: wire.WriteRequest) -> wire.CommandResponse:
        return access.submit(commands.GoOn(), data)

    @_write("/commands", summary="Send any command, such as a correction or a witness's share")
    def give_command(self, access: Access, data: wire.CommandRequest) -> wire.CommandResponse:
        return access.submit(data.command, data)

    @_get("/seats", summary="Who has been invited (umpire only)")
    def read_seats(self, access: Access) -> list[wire.InvitedSeat]:
        return [wire.InvitedSeat(*each) for each in access.as_umpire().seats()]

    @post("/seats", sync_to_thread=True, summary="Invite a player (umpire only)")
    def invite(self, access: Access, data: wire.Invitation) -> wire.Token:
        return wire.Token(access.as_umpire().invite(data.seat, data.player))

    @delete("/seats", sync_to_thread=True, status_code=200, summary="Revoke a token (umpire only)")
    def revoke(self, access: Access, which: str) -> list[wire.InvitedSeat]:
        return [wire.InvitedSeat(*each) for each in access.as_umpire().revoke(which)]
