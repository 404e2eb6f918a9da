"""Version 1 of the HTTP API. The middleware has already checked the token for the campaign."""

from typing import Annotated, Any

from anyio.to_thread import run_sync
from litestar import MediaType, Request, Response, Router, delete, get, post
from litestar.di import Provide
from litestar.exceptions import TooManyRequestsException
from litestar.params import Dependency, Parameter
from litestar.response import ServerSentEvent

from decklog.audit import Audit
from decklog.domain.log.lanes import PLAYER, UMPIRE
from decklog.domain.words import find_name
from decklog.remote import wire
from decklog.reports import publishing
from decklog.server.live import MOST_STREAMS, LiveStreams
from decklog.server.middleware import token_in
from decklog.server.service import Forbidden, ServerService
from decklog.service import commands
from decklog.service.seat_tokens import SPECTATOR
from decklog.store.rows import SeatToken

Caller = Request[SeatToken, None, Any]
EntryNumber = Annotated[int, Parameter(ge=0, lt=2**53)]
Side = Annotated[
    str | None, Parameter(query="as", description="For an umpire to take a side's seat.")
]


class SeatAccess:
    """Whose token a request has, which campaign it is for, and from which seat."""

    def __init__(self, service: ServerService, who: SeatToken, key: str, seat: str) -> None:
        self.service, self.who, self.key, self.seat = service, who, key, seat


Access = Annotated[SeatAccess, Dependency(skip_validation=True)]


async def _access(request: Caller, campaign: str, side: Side = None) -> SeatAccess:
    who, service = request.user, request.app.state.service
    own = PLAYER if who.seat == SPECTATOR else who.seat
    if side not in (None, own) and own != UMPIRE:
        raise Forbidden(f"Your token is for {who.seat}, and not for that seat.")
    if side not in (None, own, PLAYER):
        sides = await run_sync(lambda: service.seen_by(PLAYER, campaign).about.sides)
        side = find_name(side or "", sides, "side")
    return SeatAccess(service, who, campaign, side or own)


def _submit(
    access: SeatAccess, command: commands.Command, request: wire.WriteRequest
) -> wire.CommandResponse:
    return access.service.submit(access.who, access.seat, access.key, command, request)


@get("/", sync_to_thread=True, summary="The campaign, and whose move it is")
def read_campaign(access: Access) -> wire.Summary:
    return access.service.summary(access.who, access.key)


@get("/entries", sync_to_thread=True, summary="A page of entries, sealed as they are for this seat")
def read_entries(
    access: Access,
    after: EntryNumber = 0,
    limit: Annotated[int, Parameter(ge=1, le=wire.LONGEST_PAGE)] = wire.LONGEST_PAGE,
) -> wire.Page:
    return access.service.page(access.seat, access.key, after, limit)


@get("/events", summary="Entries as they are written, as server-sent events")
async def follow_entries(
    request: Caller,
    access: Access,
    after: EntryNumber = 0,
    resume: Annotated[int | None, Parameter(header="Last-Event-ID", ge=0, lt=2**53)] = None,
) -> ServerSentEvent:
    live: LiveStreams = request.app.state.live
    if not live.has_room_for(access.who):
        raise TooManyRequestsException(f"A token may have {MOST_STREAMS} live streams open.")
    await run_sync(access.service.summary, access.who, access.key)
    first = after if resume is None else resume
    return ServerSentEvent(
        live.stream(access.who, token_in(request.scope), access.seat, access.key, first)
    )


@get("/state", sync_to_thread=True, summary="The state as this seat knows it, now or at an entry")
def read_state(access: Access, at: int | None = None) -> dict[str, Any]:
    return access.service.seen_by(access.seat, access.key).at(at).data()


@get("/orders", sync_to_thread=True, summary="The orders that are legal now")
def read_orders(access: Access) -> list[dict[str, Any]]:
    offers = access.service.seen_by(access.seat, access.key).orders()
    return [offer.summary() for offer in offers if access.who.seat != SPECTATOR]


@post("/orders", sync_to_thread=True, status_code=200, summary="Give an order, or a free roll")
def give_order(access: Access, data: wire.OrderRequest) -> wire.CommandResponse:
    return _submit(access, commands.GiveOrder(data.order, data.dice), data)


@post("/answers", sync_to_thread=True, status_code=200, summary="Answer an order that has paused")
def give_answer(access: Access, data: wire.AnswerRequest) -> wire.CommandResponse:
    return _submit(access, commands.GiveAnswer(data.value), data)


@post("/notes", sync_to_thread=True, status_code=200, summary="Write in the journal")
def write_note(access: Access, data: wire.NoteRequest) -> wire.CommandResponse:
    return _submit(access, commands.WriteNote(data.text, data.private), data)


@post(
    "/journal",
    sync_to_thread=True,
    status_code=200,
    request_max_body_size=wire.LARGEST_NOTE,
    summary="Write a note with ties and photographs, edit it, or withdraw it",
)
def keep_journal(access: Access, data: wire.JournalRequest) -> wire.CommandResponse:
    return _submit(access, data.command, data)


@post(
    "/commands",
    sync_to_thread=True,
    status_code=200,
    summary="Send any command, such as a correction or a witness's share",
)
def give_command(access: Access, data: wire.CommandRequest) -> wire.CommandResponse:
    return _submit(access, data.command, data)


@get("/audit", sync_to_thread=True, summary="The audit of what this seat may read")
def read_audit(access: Access) -> Audit:
    return access.service.seen_by(access.seat, access.key).verify()


@get("/report", sync_to_thread=True, media_type=MediaType.HTML, summary="The after-action report")
def read_report(access: Access) -> Response[str]:
    page = publishing.web_page(access.service.seen_by(access.seat, access.key))
    return Response(page, media_type=MediaType.HTML)


@get("/seats", sync_to_thread=True, summary="Who has been invited (umpire only)")
def read_seats(access: Access) -> list[wire.InvitedSeat]:
    return _seats(access.service.as_umpire(access.who, access.key).seats())


@post("/seats", sync_to_thread=True, summary="Invite a player (umpire only)")
def invite(access: Access, data: wire.Invitation) -> wire.Token:
    return wire.Token(
        access.service.as_umpire(access.who, access.key).invite(data.seat, data.player)
    )


@delete("/seats", sync_to_thread=True, status_code=200, summary="Revoke a token (umpire only)")
def revoke(access: Access, which: str) -> list[wire.InvitedSeat]:
    return _seats(access.service.as_umpire(access.who, access.key).revoke(which))


def _seats(tokens: list[SeatToken]) -> list[wire.InvitedSeat]:
    return [wire.InvitedSeat(each.id, each.seat, each.player, each.revoked) for each in tokens]


@get("/campaigns", sync_to_thread=True, summary="The campaigns that this token is for")
def list_campaigns(request: Caller) -> list[wire.Summary]:
    return _service(request).summaries(request.user)


@post(
    "/campaigns",
    sync_to_thread=True,
    request_max_body_size=wire.LARGEST_UPLOAD,
    summary="Start a campaign (organiser only)",
)
def start_campaign(request: Caller, data: wire.NewCampaignRequest) -> wire.Summary:
    return _service(request).start_campaign(request.user, data)


@post(
    "/imports",
    sync_to_thread=True,
    request_max_body_size=wire.LARGEST_UPLOAD,
    summary="Import a log, sent as JSON Lines (organiser only)",
)
def import_log(request: Caller, body: bytes, name: str | None = None) -> wire.Summary:
    return _service(request).import_log(request.user, body, name)


def _service(request: Caller) -> ServerService:
    service: ServerService = request.app.state.service
    return service


def handlers() -> list[Any]:
    reading = (
        read_campaign,
        read_entries,
        follow_entries,
        read_state,
        read_orders,
        read_audit,
        read_report,
    )
    writing = (give_order, give_answer, write_note, keep_journal, give_command)
    one = Router(
        "/campaigns/{campaign:str}",
        route_handlers=[*reading, *writing, read_seats, invite, revoke],
        dependencies={"access": Provide(_access)},
    )
    return [list_campaigns, start_campaign, import_log, one]
