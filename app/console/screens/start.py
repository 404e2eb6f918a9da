"""The start page: your campaigns, the scenarios, and what can be done with a whole store."""

from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from decklog.console.address import Address
from decklog.console.messages import Download
from decklog.console.preferences import Invitation, Preferences
from decklog.console.visit import Picture, Visit, act, download, panel, picture
from decklog.console.workspace import connect
from decklog.domain.errors import BadInput, DecklogError, Refused, StoreError
from decklog.domain.log.lanes import PLAYER, UMPIRE
from decklog.domain.words import counted, listed
from decklog.importers.bundled import catalogue
from decklog.service import backups
from decklog.session.exports import verify
from decklog.session.repository import LocalRepository
from decklog.session.session import Stored
from decklog.systems import installed


class Card(NamedTuple):
    stored: Stored
    address: Address
    standing: str
    remark: str = ""
    is_awaited: bool = False


@panel
def page(visit: Visit) -> Markup:
    workspace, fault, every = visit.workspace, "", list[tuple[Stored, Address]]()
    try:
        every = workspace.campaigns()
    except StoreError as error:
        if not workspace.is_own_computer:
            raise
        fault = str(error)
    return visit.render(
        "start" if workspace.is_host else "guest",
        fault=fault,
        campaigns=_cards(visit, [each for each in every if not each[0].archived]),
        archived=_cards(visit, [each for each in every if each[0].archived]),
        joined=Preferences.load().joined if workspace.is_own_computer else (),
        scenarios=catalogue() if workspace.is_host else (),
        is_local=workspace.is_host and isinstance(workspace.store, LocalRepository),
    )


@panel
def served(visit: Visit) -> Markup:
    """The campaigns on a server that has been joined. It may be slow, or down."""
    server = visit.address["on"]
    try:
        every = visit.workspace.repository(server).campaigns()
        return _cards(visit, [(c, Address(server=server, campaign=c.name)) for c in every], server)
    except DecklogError as fault:
        return visit.render("campaigns", fault=str(fault), server=server)


@picture
def thumbnail(visit: Visit) -> Picture:
    return Picture(visit.moment.svg().encode(), "image/svg+xml")


def _cards(visit: Visit, campaigns: list[tuple[Stored, Address]], server: str = "") -> Markup:
    """Those that await the visitor come first, and then the latest."""
    cards = [_card(visit, *each) for each in campaigns]
    cards = sorted(cards, key=lambda card: (card.is_awaited, card.stored.played))[::-1]
    return visit.render("campaigns", cards=cards, server=server, fault="") if cards else Markup()


def _card(visit: Visit, stored: Stored, address: Address) -> Card:
    with suppress(DecklogError), visit.workspace.handle(address) as handle:
        view, seat = (
            handle.backend.log.view(PLAYER),
            address["seat"] or visit.workspace.usual_seat(handle.backend),
        )
        awaited = view.to_consent or view.awaited
        is_awaited = bool(awaited) and seat in (*awaited, UMPIRE)
        standing = (
            "Your move" if is_awaited else f"{listed(map(view.game.title_of, awaited))} to move"
        )
        part = {UMPIRE: "You are the umpire", PLAYER: "", "": ""}.get(seat)
        part = f"You play {view.game.title_of(seat)}" if part is None else part
        remarks = (stored.title if stored.title != stored.name else "", part, _last_played(stored))
        return Card(
            stored,
            address,
            standing if awaited else "Ended",
            " · ".join(filter(None, remarks)),
            is_awaited,
        )
    return Card(stored, address, "Cannot be read", stored.title)


def _last_played(stored: Stored) -> str:
    if not stored.played:
        return ""
    day = date.fromisoformat(stored.played)
    return f"Last played {day.day} {day:%B %Y}"


@act
def rename(visit: Visit) -> None:
    visit.workspace.store.rename(visit.values["name"], visit.values["new"])
    visit.workspace.forget()


@act
def archive(visit: Visit) -> None:
    visit.workspace.store.archive(visit.values["name"], bool(visit.values["archived"]))
    if visit.values["archived"]:
        visit.say("It is now under Archived campaigns, where it can still be played.")


@act
def join(visit: Visit) -> Address | None:
    visit.workspace.check_is_own_computer()
    address, token = visit.values["address"].strip(), visit.values["token"].strip()
    origin, is_link, linked = address.partition("/join#")
    invitation = Invitation(origin, linked) if is_link else Invitation(address, token)
    if not invitation.address.startswith(("https://", "http://")):
        raise BadInput("A server's address starts with https://.")
    server = connect(invitation)
    try:
        names = server.names()
    except DecklogError as fault:  # A server that is down is no reason to call the console so.
        raise BadInput(str(fault)) from None
    finally:
        server.close()
    preferences = Preferences.load()
    preferences.but(joined=tuple(dict.fromkeys((*preferences.joined, invitation)))).save()
    return Address(server=invitation.key, campaign=names[0]) if len(names) == 1 else None


@act
def leave(visit: Visit) -> None:
    visit.workspace.check_is_own_computer()
    preferences = Preferences.load()
    kept = (each for each in preferences.joined if each.key != visit.values["server"])
    preferences.but(joined=tuple(kept)).save()


@act
def check(visit: Visit) -> None:
    visit.workspace.check_is_host()
    export = visit.chosen("export", "the export")
    audit = verify(export.path, visit.values["receipt"].strip() or ())
    visit.dialog = visit.render("verdict", name=export.name, audit=audit)


@act
def import_log(visit: Visit) -> Address:
    path, name = visit.chosen("export", "the export").path, visit.values["name"].strip() or None
    store = visit.workspace.store
    heads = {each.name: each.head for each in store.campaigns()}
    session = store.import_log(path, name, salvage=False, progress=None)
    visit.workspace.forget()
    if session.name not in heads:
        visit.say("It has passed its audit, and is now among your campaigns.")
    else:
        added = counted(session.head - heads[session.name], "entry", "entries")
        visit.say(
            f'It has passed its audit. You had "{session.name}" already, and it adds {added}.'
        )
    return Address(campaign=session.name)


@act
def back_up(visit: Visit) -> Download:
    store = _local(visit)
    if not store.listings():
        raise Refused("There is no campaign to back up yet.")

    def write(path: Path) -> None:
        backups.back_up(store.database(), path, installed())

    return download(f"decklog {date.today()}.backup", write)


@act
def restore(visit: Visit) -> None:
    visit.workspace.check_is_own_computer()
    store, backup = _local(visit), visit.chosen("backup", "the backup")
    if visit.workspace.sharing:
        visit.workspace.sharing.close()
    visit.workspace.forget()
    store.close()
    restored = backups.restore(backup.path, store.target, installed())
    visit.workspace.forget()
    visit.say(f"The backup had {counted(len(restored.campaigns), 'campaign')}, now restored.")
    if restored.set_aside:
        visit.say(f"Your former store is kept as {restored.set_aside}.")
    if restored.fresh_dice:
        visit.say(f"There are fresh dice in {listed(restored.fresh_dice)}.")


def _local(visit: Visit) -> LocalRepository:
    if not isinstance(visit.workspace.store, LocalRepository):
        raise Refused("That is done on the server's own machine.")
    return visit.workspace.store
