"""Commands for a club's host: the server and its seats."""

import sys

from click import IntRange, argument, option

from decklog.api.sharing import shut_out, warn_of_witness
from decklog.api.store import Store
from decklog.cli.options import campaign_argument, command, open_campaign, open_store
from decklog.cli.printing import print_result, say, tabulated
from decklog.domain.errors import BadInput
from decklog.render.text import quoted
from decklog.service.seat_tokens import Invited, link_for

_PORT = 8484
_WEB = ("https://", "http://")
_address_option = option(
    "--address",
    metavar="URL",
    help="Where the server is reached, for the link. Default: on this computer.",
)


@command(json=False)
@option("--host", default="127.0.0.1", help="The address to listen on.")
@option("--port", default=_PORT, help="0 takes any that is free.")
@option(
    "--rate", type=IntRange(1), default=100, metavar="N", help="Requests a second, for each token."
)
def serve(host: str, port: int, rate: int) -> None:
    """Serve this store's campaigns to those who have been invited."""
    from decklog.server import serving  # Litestar is slow to load.

    def ready(address: str) -> None:
        say(f"Serving {store.path} at {address}", "Press Ctrl+C to stop.")
        sys.stdout.flush()

    store = open_store()
    serving.serve(store, host, port, rate, ready)


@command()
@campaign_argument
@argument("side", help="A side, umpire or spectator.")
@option("--player", help="Whose it is. Default: the side's name.")
@_address_option
def invite(target: str, side: str, player: str | None, address: str | None) -> None:
    """Make a link and a token for one seat in one campaign. They are shown only once."""
    campaign, address = open_campaign(target), _address(address)
    _print_token(campaign.invite(side, player), address, f"show {quoted(campaign.name)}")


@command()
@argument("player")
@_address_option
def organiser(player: str, address: str | None) -> None:
    """Make a token that umpires every campaign, and may start and import them."""
    address = _address(address)
    _print_token(open_store().invite_organiser(player), address, "list")


@command()
@argument("name", required=False, help="Leave it out for organisers.")
@option("--revoke", metavar="ID|PLAYER", help="Stop it working.")
def seats(name: str | None, revoke: str | None) -> None:
    """List who has been invited, or revoke a token."""
    if name is None:
        store = open_store()
        found = store.organisers() if revoke is None else _revoke_organiser(store, revoke)
        if_none = "There is no organiser. Give a campaign's name for its seats."
    else:
        campaign = open_campaign(name)
        found = campaign.seats() if revoke is None else campaign.revoke(revoke)
        if_none = "No one has been invited."
    rows = ((s.id, s.seat, s.player, "revoked" if s.revoked else "") for s in found)
    lines = tabulated(("Id", "Seat", "Player", "State"), rows) if found else [if_none]
    print_result([each._asdict() for each in found], *lines)


def _revoke_organiser(store: Store, which: str) -> list[Invited]:
    revoked, organisers = store.revoke_organiser(which), store.organisers()
    for campaign in (store.open(each.name) for each in store.campaigns() if each.to_move):
        for name in shut_out(campaign.witnesses, revoked, [*organisers, *campaign.seats()]):
            warn_of_witness(campaign.name, name)
    return revoked


def _address(given: str | None) -> str:
    if given is None:
        served = str(open_store().path)
        return served if served.startswith(_WEB) else f"http://127.0.0.1:{_PORT}"
    if not given.startswith(_WEB):
        raise BadInput(f'A server\'s address starts with https://, unlike "{given}".')
    return given


def _print_token(token: str, address: str, first_command: str) -> None:
    link = link_for(address, token)
    print_result(
        {"token": token, "link": link},
        token,
        "\nSend this link privately. It opens the seat in a browser:",
        f"    {link}",
        "To type orders instead, its holder runs:",
        f"    decklog --store {address} --token TOKEN {first_command}",
    )
