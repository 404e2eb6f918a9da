"""Version 1 of the API. The door has already checked the token against the campaign."""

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
from decklog.server.live import MOST_STREAMS, Live
from decklog.server.middleware import token_in
from decklog.server.service import Forbidden, ServerService
from decklog.service import commands
from decklog.service.seat_tokens import SPECTATOR
from decklog.store.rows import SeatToken

LARGEST_BODY = 1_000_000
LARGEST_NOTE = 10_000_000
"""Room for the longest note, with all of its photographs."""
LARGEST_UPLOAD = 50_000_000
"""For an organiser's scenario or import."""

Caller = Request[SeatToken, None, Any]
Entry = Annotated[int, Parameter(ge=0, lt=2**53)]
Side = Annotated[
    str | None, Parameter(query="as", description="For an umpire to take a side's seat.")
]


class Visit:
    def __init__(self, club: ServerService, who: SeatToken, key: str, seat: str) -> None:
        self.club, self.who, self.key, self.seat = club, who, key, seat


Visiting = Annotated[Visit, Dependency(skip_validation=True)]


async def _visit(request: Caller, campaign: str, side: Side = None) -> Visit:
    who, club = request.user, request.app.state.club
    own = PLAYER if who.seat == SPECTATOR else who.seat
    if side not in (None, own) and own != UMPIRE:
        raise Forbidden(f"Your token is for {who.seat}, and not for that seat.")
    if side not in (None, own, PLAYER):
        sides = await run_sync(lambda: club.seen_by(PLAYER, campaign).about.sides)
        side = find_name(side or "", sides, "side")
    return Visit(club, who, campaign, side or own)


def _submit(
    visit: Visit, command: commands.Command, request: wire.WriteRequest
) -> wire.CommandResponse:
    return visit.club.submit(visit.who, visit.seat, visit.key, command, request)


@get("/", sync_to_thread=True, summary="The campaign, and whose move it is")
def read_campaign(visit: Visiting) -> wire.Summary:
    return visit.club.summary(visit.who, visit.key)


@get("/entries", sync_to_thread=True, summary="A page of entries, sealed as they are for this seat")
def read_entries(
    visit: Visiting,
    after: Entry = 0,
    limit: Annotated[int, Parameter(ge=1, le=wire.LONGEST_PAGE)] = wire.LONGEST_PAGE,
) -> wire.Page:
    return visit.club.page(visit.seat, visit.key, after, limit)


@get("/events", summary="Entries as they are written, as server-sent events")
async def follow_entries(
    request: Caller,
    visit: Visiting,
    after: Entry = 0,
    resume: Annotated[int | None, Parameter(header="Last-Event-ID", ge=0, lt=2**53)] = None,
) -> ServerSentEvent:
    live: Live = request.app.state.live
    if not live.has_room_for(visit.who):
        raise TooManyRequestsException(f"A token may have {MOST_STREAMS} live streams open.")
    await run_sync(visit.club.summary, visit.who, visit.key)
    first = after if resume is None else resume
    return ServerSentEvent(
        live.stream(visit.who, token_in(request.scope), visit.seat, visit.key, first)
    )


@get("/state", sync_to_thread=True, summary="The state as this seat knows it, now or at an entry")
def read_state(visit: Visiting, at: int | None = None) -> dict[str, Any]:
    return visit.club.seen_by(visit.seat, visit.key).at(at).data()


@get("/orders", sync_to_thread=True, summary="The orders that are legal now")
def read_orders(visit: Visiting) -> list[dict[str, Any]]:
    offers = visit.club.seen_by(visit.seat, visit.key).orders()
    return [offer.summary() for offer in offers if visit.who.seat != SPECTATOR]


@post("/orders", sync_to_thread=True, status_code=200, summary="Give an order, or a free roll")
def give_order(visit: Visiting, data: wire.OrderRequest) -> wire.CommandResponse:
    return _submit(visit, commands.GiveOrder(data.order, data.dice), data)


@post("/answers", sync_to_thread=True, status_code=200, summary="Answer an order that has paused")
def give_answer(visit: Visiting, data: wire.AnswerRequest) -> wire.CommandResponse:
    return _submit(visit, commands.GiveAnswer(data.value), data)


@post("/notes", sync_to_thread=True, status_code=200, summary="Write in the journal")
def write_note(visit: Visiting, data: wire.NoteRequest) -> wire.CommandResponse:
    return _submit(visit, commands.WriteNote(data.text, data.private), data)


@post(
    "/journal",
    sync_to_thread=True,
    status_code=200,
    request_max_body_size=LARGEST_NOTE,
    summary="Write a note with ties and photographs, edit it, or withdraw it",
)
def keep_journal(visit: Visiting, data: wire.JournalRequest) -> wire.CommandResponse:
    return _submit(visit, data.command, data)


@post(
    "/commands",
    sync_to_thread=True,
    status_code=200,
    summary="Any command: those, corrections, shares",
)
def give_command(visit: Visiting, data: wire.CommandRequest) -> wire.CommandResponse:
    return _submit(visit, data.command, data)


@get("/audit", sync_to_thread=True, summary="The audit of what this seat may read")
def read_audit(visit: Visiting) -> Audit:
    return visit.club.seen_by(visit.seat, visit.key).verify()


@get("/report", sync_to_thread=True, media_type=MediaType.HTML, summary="The after-action report")
def read_report(visit: Visiting) -> Response[str]:
    page = publishing.web_page(visit.club.seen_by(visit.seat, visit.key))
    return Response(page, media_type=MediaType.HTML)


@get("/seats", sync_to_thread=True, summary="Who has been invited (umpire only)")
def read_seats(visit: Visiting) -> list[wire.InvitedSeat]:
    return _seats(visit.club.as_umpire(visit.who, visit.key).seats())


@post("/seats", sync_to_thread=True, summary="Invite a player (umpire only)")
def invite(visit: Visiting, data: wire.Invitation) -> wire.Token:
    return wire.Token(visit.club.as_umpire(visit.who, visit.key).invite(data.seat, data.player))


@delete("/seats", sync_to_thread=True, status_code=200, summary="Revoke a token (umpire only)")
def revoke(visit: Visiting, which: str) -> list[wire.InvitedSeat]:
    return _seats(visit.club.as_umpire(visit.who, visit.key).revoke(which))


def _seats(passes: list[SeatToken]) -> list[wire.InvitedSeat]:
    return [wire.InvitedSeat(each.id, each.seat, each.player, each.revoked) for each in passes]


@get("/campaigns", sync_to_thread=True, summary="The campaigns that this token is for")
def list_campaigns(request: Caller) -> list[wire.Summary]:
    return _club(request).summaries(request.user)


@post(
    "/campaigns",
    sync_to_thread=True,
    request_max_body_size=LARGEST_UPLOAD,
    summary="Start a campaign (organiser only)",
)
def start_campaign(request: Caller, data: wire.NewCampaignRequest) -> wire.Summary:
    return _club(request).found(request.user, data)


@post(
    "/imports",
    sync_to_thread=True,
    request_max_body_size=LARGEST_UPLOAD,
    summary="Import a log, sent as JSON Lines (organiser only)",
)
def import_log(request: Caller, body: bytes, name: str | None = None) -> wire.Summary:
    return _club(request).take_in(request.user, body, name)


def _club(request: Caller) -> ServerService:
    club: ServerService = request.app.state.club
    return club


def guarded() -> list[Any]:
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
        dependencies={"visit": Provide(_visit)},
    )
    return [list_campaigns, start_campaign, import_log, one]
