"""Answers the console's requests: does what was asked, and then draws the screen."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from decklog.console.address import Address
from decklog.console.advice import collected_advice
from decklog.console.messages import Download, Files, Reply, Request
from decklog.console.posting import POSTED
from decklog.console.templating import render
from decklog.console.uploads import naming_uploads
from decklog.console.visit import Picture, Visit, presenter
from decklog.console.workspace import Workspace
from decklog.domain.errors import DecklogError, StoreError, Unreachable
from decklog.domain.log.lanes import PLAYER

TABS = {
    "play": "Play",
    "sheets": "Forces",
    "journal": "Journal",
    "story": "Story",
    "dice": "Dice",
    "replay": "Replay",
    "rules": "Rules",
    "players": "Players",
}


def respond(
    workspace: Workspace, request: Request, files: Files | None = None
) -> tuple[Reply, Download | None]:
    """A refusal is part of the reply. It is never raised."""
    address, files = Address.parse(request.address), files or {}
    reply, download = Reply(request.address), None
    if request.act:
        reply, download = _act(workspace, request, address, files)
        address = Address.parse(reply.address)
    if reply.unreachable:
        return reply, None
    try:
        return _draw(workspace, request, address, files, reply), download
    except DecklogError as error:
        fault = _as_told(error, workspace)
        if isinstance(fault, Unreachable) and request.seen:  # The screen that he has can stay.
            return reply.but(unreachable=True), download
        problem = render("problem", problem=str(fault), whole=not request.panel)
        return reply.but(html=str(problem), title="Decklog"), download


def draw_picture(workspace: Workspace, address: Address) -> Picture:
    """The picture that an address names, such as a photograph."""
    with _visiting(workspace, Request(), address, {}) as visit:
        picture: Picture = presenter("picture", address["picture"])(visit)
        return picture


def _act(
    workspace: Workspace, request: Request, address: Address, files: Files
) -> tuple[Reply, Download | None]:
    try:
        with _visiting(workspace, request, address, files) as visit:
            result = presenter("act", request.act)(visit)
    except DecklogError as error:
        fault = _as_told(error, workspace)
        refusal, is_lost = naming_uploads(str(fault), files), isinstance(fault, Unreachable)
        return Reply(request.address, refusal=refusal, unreachable=is_lost), None
    # An act tells of its result, but one that has only been put in a file has none yet.
    notices = [POSTED] if POSTED in visit.notices else visit.notices
    reply = Reply(
        str(result if isinstance(result, Address) else address),
        notice=naming_uploads(" ".join(notices), files),
        dialog=str(visit.dialog),
        again=visit.again,
    )
    return reply, result if isinstance(result, Download) else None


def _draw(
    workspace: Workspace, request: Request, address: Address, files: Files, reply: Reply
) -> Reply:
    with _visiting(workspace, request, address, files) as visit:
        screen = visit.address["screen"] or ("play" if visit.in_campaign else "start")
        html = presenter("panel", request.panel or f"{screen}.page")(visit)
        if not request.panel:
            html = visit.render("frame", screen=screen, tabs=TABS, body=html)
        head = visit.head if visit.in_campaign else 0
        shown = {"html": str(html), "title": _title(visit), "head": head, "map": visit.map}
        return reply.but(address=str(visit.address), **shown)


@contextmanager
def _visiting(
    workspace: Workspace, request: Request, address: Address, files: Files
) -> Iterator[Visit]:
    with workspace.handle(address) if address["campaign"] else nullcontext() as handle:
        if handle and not address["seat"]:
            seat = workspace.usual_seat(handle.backend)
            address = address.but(seat=seat) if seat else address.to("seats", seat=PLAYER)
        visit = Visit(workspace, request, address, files, handle)
        with collected_advice(visit.notices):
            yield visit


def _as_told(fault: DecklogError, workspace: Workspace) -> DecklogError:
    """A fault of a server's store may name its files or its password, so it is only logged."""
    if workspace.is_own_computer or not isinstance(fault, StoreError):
        return fault
    logging.getLogger("decklog").error("%s", fault)
    return Unreachable("The server cannot use its store just now. Its host can see why.")


def _title(visit: Visit) -> str:
    if not visit.in_campaign:
        return "Decklog"
    now, seat = visit.session.view(visit.head), visit.session.seat
    is_awaited = seat != PLAYER and seat in (*now.awaited, *now.to_consent)
    return f"{'● Your move · ' if is_awaited else ''}{visit.session.name} · Decklog"
