"""Commands for a club's host: the server, its seats, its webhook and its database."""

import sys
from typing import Annotated

from click import Context, IntRange

from decklog.api.sharing import Invited, shut_out, warn_of_witness
from decklog.api.store import Store
from decklog.cli.declaring import Argument, Commands, Option
from decklog.cli.options import Json, Name, opened, store_of
from decklog.cli.printing import print_json, print_sheet, say
from decklog.cli.progress import progress_bar
from decklog.domain.scene import Sheet
from decklog.domain.words import counted, listed
from decklog.render.text import quoted

commands = Commands()

Either = Annotated[str | None, Argument(metavar="NAME", help="Leave it out for organisers.")]


@commands.command()
def serve(
    context: Context,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(help="0 takes any that is free.")] = 8484,
    rate: Annotated[
        int, Option(type=IntRange(min=1), metavar="N", help="Requests a second, for each token.")
    ] = 100,
) -> None:
    """Serve this store's campaigns to those who have been invited."""
    from decklog.server import serving

    def ready(address: str) -> None:
        say(f"Serving {store.path} at {address}", "Press Ctrl+C to stop.")
        sys.stdout.flush()

    store = store_of(context)
    serving.serve(store, host, port, rate, ready)


@commands.command()
def invite(
    context: Context,
    name: Name,
    seat: Annotated[str, Argument(metavar="SIDE", help="A side, umpire or spectator.")],
    player: Annotated[str | None, Option(help="Whose it is. Default: the side's name.")] = None,
    as_json: Json = False,
) -> None:
    """Make a token for one seat in one campaign. It is shown only once."""
    campaign = opened(context, name, None)
    _print_token(campaign.invite(seat, player), f"show {quoted(campaign.name)}", as_json)


@commands.command()
def organiser(context: Context, player: Annotated[str, Argument()], as_json: Json = False) -> None:
    """Make a token that umpires every campaign, and may start and import them."""
    _print_token(store_of(context).invite_organiser(player), "list", as_json)


@commands.command()
def seats(
    context: Context,
    name: Either = None,
    revoke: Annotated[str | None, Option(metavar="ID|PLAYER", help="Stop it working.")] = None,
    as_json: Json = False,
) -> None:
    """List who has been invited, or revoke a token."""
    found: list[Invited]
    if name is None:
        store = store_of(context)
        found = store.organisers() if revoke is None else _revoke_organiser(store, revoke)
    else:
        campaign = opened(context, name, None)
        found = campaign.seats() if revoke is None else campaign.revoke(revoke)
    if as_json:
        print_json([each._asdict() for each in found])
    elif found:
        rows = tuple((s.id, s.seat, s.player, "revoked" * s.revoked) for s in found)
        print_sheet(Sheet("", ("Id", "Seat", "Player", "State"), rows))
    else:
        say(
            "No one has been invited."
            if name
            else "There is no organiser. Give a campaign's name for its seats."
        )


@commands.command()
def webhook(
    context: Context,
    name: Name,
    url: Annotated[str, Argument(help="From your chat's settings, or: off")],
    as_json: Json = False,
) -> None:
    """Have the server say "your move" in a chat."""
    on = url.lower() != "off"
    opened(context, name, None).set_webhook(url if on else None)
    print_json({"on": on}) if as_json else say(f"The webhook is {'set' if on else 'off'}.")


@commands.command()
def copy_store(
    context: Context,
    target: Annotated[str, Argument(help="An empty store: a file, or a postgresql:// URL.")],
    salvage: Annotated[
        bool, Option("--salvage", help="If this store is damaged, copy all that can be read.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Copy every campaign and seat, and the key, to another store."""
    if salvage:
        _salvage(store_of(context), target, as_json)
        return
    copied = len(store_of(context).copy_to(target))
    if as_json:
        print_json({"campaigns": copied})
    else:
        say(f"Copied {counted(copied, 'campaign')}. Play in one store only: their dice are alike.")


def _salvage(store: Store, target: str, as_json: bool) -> None:
    from decklog.api.recovery import UNSEEN

    with progress_bar() as progress:
        recovered, fresh_dice, losses = store._salvage_to(target, progress)
    if as_json:
        print_json(
            {
                "campaigns": len(recovered),
                "recovered": [each._asdict() for each in recovered],
                "fresh_dice": fresh_dice,
                "losses": losses,
            }
        )
        return
    say(f"Recovered {counted(len(recovered), 'campaign')}. {store.path} is left as it was.")
    rows = tuple(
        (c.name, f"{c.kept:,}", f"{c.had:,}" if c.certain else f"{c.had:,} or more")
        for c in recovered
    )
    print_sheet(Sheet("", ("Name", "Entries kept", "Of"), rows))
    say("", *(losses or ["No loss was found."]), UNSEEN)
    if fresh_dice:
        names = listed(f'"{name}"' for name in fresh_dice)
        say(f"The dice start afresh in {names}, whose players may have seen later rolls.")
    say("From now on use only the new store, by naming it in --store or DECKLOG_STORE.")


def _revoke_organiser(store: Store, which: str) -> list[Invited]:
    revoked, organisers = store.revoke_organiser(which), store.organisers()
    for campaign in (store.open(each.name) for each in store.campaigns() if each.to_move):
        for name in shut_out(campaign.witnesses, revoked, [*organisers, *campaign.seats()]):
            warn_of_witness(campaign.name, name)
    return revoked


def _print_token(token: str, first: str, as_json: bool) -> None:
    if as_json:
        print_json({"token": token})
    else:
        say(token, "", "Send that privately. Its holder runs:")
        say(f"    decklog --store SERVER --token TOKEN {first}")
