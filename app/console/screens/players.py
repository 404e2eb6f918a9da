"""Who plays each side, whose orders are awaited, and the links that bring a friend to the table."""

from contextlib import suppress
from typing import NamedTuple

import segno
from markupsafe import Markup

from decklog.console.screens import deadline, notifications
from decklog.console.screens.seats import invitations
from decklog.console.visit import Visit, act, panel
from decklog.console.workspace import Sharing
from decklog.domain.errors import BadInput, Refused
from decklog.domain.log.lanes import PLAYER, UMPIRE
from decklog.domain.words import capitalised
from decklog.service.seat_tokens import SPECTATOR, Invited, link_for


class Place(NamedTuple):
    """A seat at the table, and those who have been invited to it."""

    seat: str
    title: str
    standing: str
    is_awaited: bool
    invited: list[Invited]


@panel
def page(visit: Visit) -> Markup:
    session, workspace, invited = visit.session, visit.workspace, invitations(visit)
    places = [
        _place(visit, seat, invited)
        for seat in (*(visit.view.sides or (PLAYER,)), UMPIRE, SPECTATOR)
    ]
    sharing = workspace.sharing if not session.backend.seat else None
    return visit.render(
        "players",
        places=places,
        here={who.id for who in workspace.here(session.log.listing.stream)},
        origin=_origin(visit),
        sharing=sharing,
        shared=sharing and sharing.of(session),
        titles={place.seat: place.title for place in places},
        code=_code,
        slow_games=notifications.settings(visit) + deadline.settings(visit),
    )


def _place(visit: Visit, seat: str, invited: list[Invited]) -> Place:
    view, own = visit.view, [each for each in invited if each.seat == seat]
    titles = {UMPIRE: "Umpire", SPECTATOR: "Spectators", PLAYER: "Players"}
    standing, is_awaited = "", seat in (*view.awaited, *view.to_consent)
    if seat in view.game.absent_seats():
        standing = "Not in play"
    elif is_awaited:
        standing = (
            "Has yet to answer"
            if seat in view.to_consent or view.waiting
            else "Has yet to give orders"
        )
    elif seat in view.game.automatic_seats():
        standing = "Played by the automaton"
    return Place(seat, titles.get(seat) or visit.title_of(seat), standing, is_awaited, own)


@act
def invite(visit: Visit) -> None:
    values, backend = visit.values, visit.session.backend
    origin = _origin(visit) or str(values["address"]).strip()
    if not origin.startswith(("https://", "http://")):
        raise BadInput(
            "Give the address at which your friends reach this store's server. It starts with https://."
        )
    seat, player = str(values["seat"]), str(values["player"]).strip()
    link = link_for(origin, backend.invite(seat, player or None))
    visit.dialog = visit.render(
        "invitation", link=link, code=_code(link), player=player, is_public=seat == SPECTATOR
    )


@act
def revoke(visit: Visit) -> None:
    (gone, *_), witnesses = (
        visit.session.backend.revoke(str(visit.values["id"])),
        visit.view.witnesses,
    )
    visit.say(f"The link of {gone.player} no longer works, and its pages will close.")
    if gone.player in witnesses:
        visit.say("They are a witness, so the dice will wait until you dismiss them, under Dice.")


@act
def share(visit: Visit) -> None:
    seats = visit.view.players or (() if visit.view.sides else (PLAYER,))
    names = {seat: f"{capitalised(seat)} at the table" for seat in (*seats, SPECTATOR)}
    _sharing(visit).start(visit.session, str(visit.values["host"]), names)


@act
def stop_sharing(visit: Visit) -> None:
    _sharing(visit).stop(visit.session)
    visit.say("It is no longer shared, and its codes no longer work.")


def _sharing(visit: Visit) -> Sharing:
    if not visit.workspace.sharing or visit.session.backend.seat:
        raise Refused("A campaign is shared from decklog app, on the computer that keeps it.")
    return visit.workspace.sharing


def _origin(visit: Visit) -> str:
    """The server's address, if the campaign is being played on one."""
    server = visit.address["server"]
    with suppress(BadInput):
        target = visit.workspace.repository(server).target if server else visit.workspace.origin
        return str(target)
    return ""


def _code(link: str) -> Markup:
    """The link as a QR code."""
    picture = segno.make(link, error="m").svg_inline(
        omitsize=True, light="#fff", svgclass="qr", lineclass=None
    )
    return Markup(
        picture.replace("<svg ", '<svg role="img" aria-label="The link as a QR code" ', 1)
    )
