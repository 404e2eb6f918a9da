"""Commands for a club's host: the server, its seats and its webhook."""

import sys

from click import IntRange, argument, option

from decklog.api.sharing import shut_out, warn_of_witness
from decklog.api.store import Store
from decklog.cli.options import campaign_argument, command, open_campaign, open_store
from decklog.cli.printing import print_result, say, tabulated
from decklog.render.text import quoted
from decklog.service.seat_tokens import Invited


@command(json=False)
@option("--host", default="127.0.0.1", help="The address to listen on.")
@option("--port", default=8484, help="0 takes any that is free.")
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
def invite(target: str, side: str, player: str | None) -> None:
    """Make a token for one seat in one campaign. It is shown only once."""
    campaign = open_campaign(target)
    _print_token(campaign.invite(side, player), f"show {quoted(campaign.name)}")


@command()
@argument("player")
def organiser(player: str) -> None:
    """Make a token that umpires every campaign, and may start and import them."""
    _print_token(open_store().invite_organiser(player), "list")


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


@command()
@campaign_argument
@argument("url", help="From your chat's settings, or: off")
def webhook(target: str, url: str) -> None:
    """Have the server say "your move" in a chat."""
    on = url.lower() != "off"
    open_campaign(target).set_webhook(url if on else None)
    print_result({"on": on}, f"The webhook is {'set' if on else 'off'}.")


def _revoke_organiser(store: Store, which: str) -> list[Invited]:
    revoked, organisers = store.revoke_organiser(which), store.organisers()
    for campaign in (store.open(each.name) for each in store.campaigns() if each.to_move):
        for name in shut_out(campaign.witnesses, revoked, [*organisers, *campaign.seats()]):
            warn_of_witness(campaign.name, name)
    return revoked


def _print_token(token: str, first_command: str) -> None:
    print_result(
        {"token": token},
        token,
        "\nSend that privately. Its holder runs:",
        f"    decklog --store SERVER --token TOKEN {first_command}",
    )
