"""Taking a seat, and covering the map while one computer is passed from player to player."""

from contextlib import suppress
from typing import NamedTuple

from markupsafe import Markup

from decklog.console.address import Address
from decklog.console.visit import Visit, act, panel
from decklog.domain.errors import Refused
from decklog.domain.log.lanes import PLAYER, UMPIRE
from decklog.domain.words import listed
from decklog.service.seat_tokens import Invited


class Seat(NamedTuple):
    """`caution` is asked even of whoever is handed the computer, and `warning` of anyone else."""

    seat: str
    title: str
    remark: str
    is_own: bool
    warning: str = ""
    caution: str = ""


@panel
def page(visit: Visit) -> Markup:
    seats = {seat: _seat(visit, seat) for seat in visit.workspace.seats_open(visit.session.backend)}
    return visit.render("seats", seats=seats.values(), next=seats.get(visit.address["to"]))


@act
def take(visit: Visit) -> Address:
    seat = visit.workspace.seated(visit.session.backend, visit.values["seat"]).seat
    visit.workspace.remember_seat(visit.view.id, seat)
    return visit.address.to("", seat=seat)


def at_this_computer(visit: Visit) -> list[str]:
    """The sides that people play, but for any that has been invited to play from elsewhere."""
    if visit.session.backend.seat:
        return []
    invited = _guests(visit)
    return [side for side in visit.view.players if side not in invited]


def _guests(visit: Visit) -> dict[str, list[str]]:
    """The names of those who have been invited, by seat."""
    guests: dict[str, list[str]] = {}
    for each in invitations(visit):
        guests.setdefault(each.seat, []).append(each.player)
    return guests


def invitations(visit: Visit) -> list[Invited]:
    """Those that still work. A server that has been joined tells only its umpire of them."""
    with suppress(Refused):
        return [each for each in visit.session.backend.seats() if not each.revoked]
    return []


def _seat(visit: Visit, seat: str) -> Seat:
    view, here = visit.view, visit.session.seat
    own = visit.workspace.usual_seat(visit.session.backend) if here == PLAYER else here
    has_secrets = view.game.keeps_secrets() and not view.finished
    if seat == PLAYER:
        if not view.sides:
            return Seat(seat, "Player", "Keeps the campaign.", seat == own)
        does = "Sees only what every side knows." if has_secrets else "Moves each side in its turn."
        return Seat(
            seat,
            "Spectator" if has_secrets else "Both sides" if len(view.sides) == 2 else "Every side",
            does,
            seat == own,
        )
    if seat == UMPIRE:
        title, remark, shows = "Umpire", "Sees and orders everything.", "every side’s secrets"
    else:
        title, remark = visit.title_of(seat), "To move." if seat in view.awaited else ""
        shows = f"the secrets of {title}"
    caution = ""
    if seat in view.game.automatic_seats():
        remark = "Played by the automaton."
        spoils = f" Its seat shows {shows}, which may spoil your game." if has_secrets else ""
        caution = f"The automaton plays {title}, and will go on doing so.{spoils} Sit there anyway?"
    elif seat != own and (guests := _guests(visit).get(seat)):
        remark = f"Played by {listed(guests)}. {remark}"
        if has_secrets and seat != UMPIRE:
            caution = f"This seat shows the secrets of {listed(guests)}. Look at them?"
    is_prying = has_secrets and own not in (seat, UMPIRE) and bool(own or seat == UMPIRE)
    warning = caution or (f"This seat shows {shows}. Look at them?" if is_prying else "")
    return Seat(seat, title, remark, seat == own, warning, caution)
