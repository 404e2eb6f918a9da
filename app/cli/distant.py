"""Commands for players who are far apart: watching, witnessing, and orders by file."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from click import Context

from decklog.api.order_files import StoppedShort
from decklog.cli.declaring import Argument, Commands, Option
from decklog.cli.hints import next_steps
from decklog.cli.options import As, Json, Name, opened
from decklog.cli.printing import print_json, print_lines, print_written, say

commands = Commands()


@commands.command()
def watch(
    context: Context,
    name: Name,
    after: Annotated[int | None, Option(metavar="N", help="Default: the latest entry.")] = None,
    timeout: Annotated[
        float | None, Option(metavar="SECONDS", help="Stop after so long a lull.")
    ] = None,
    side: As = None,
    as_json: Json = False,
) -> None:
    """Print each entry as it is written."""
    campaign = opened(context, name, side)
    with suppress(KeyboardInterrupt):
        for line in campaign.follow(after, timeout):
            print_json(line) if as_json else print_lines([line])
            sys.stdout.flush()
    say(*() if as_json else ("", *next_steps(campaign)))


@commands.command()
def witness(
    context: Context,
    name: Name,
    called: Annotated[str | None, Option("--name", help="Default: that on your token.")] = None,
    once: Annotated[bool, Option("--once", help="Answer what is waiting, and stop.")] = False,
    go_on: Annotated[
        bool, Option("--go-on", help="Join afresh after a share of yours was wasted.")
    ] = False,
    dismiss: Annotated[
        str | None, Option(metavar="WITNESS", help="Go on without this one.")
    ] = None,
    side: As = None,
    as_json: Json = False,
) -> None:
    """Keep shares for a campaign, so that not even its host can foresee a die."""

    def tell(text: str) -> None:
        print_json({"text": text}) if as_json else say(text)
        sys.stdout.flush()

    campaign = opened(context, name, side)
    if dismiss is not None:
        print_written(campaign, campaign.dismiss_witness(dismiss), as_json)
        return
    keeper = campaign.witness(called)
    with suppress(KeyboardInterrupt):
        done = keeper.step(go_on=go_on)
        while done:
            tell(done)
            done = keeper.step()
        if not once:
            tell(f"{keeper.name} is watching. Press Ctrl+C to stop: fair dice will then wait.")
            keeper.run(tell)


@commands.command()
def receive(
    context: Context,
    name: Name,
    file: Annotated[Path, Argument(metavar="FILE", help="Made with --post.")],
    sender: Annotated[str, Option("--from", metavar="SIDE", help="Whose player sent it.")],
    side: As = None,
    as_json: Json = False,
) -> None:
    """Carry out the orders that another player has sent as a file."""
    campaign = opened(context, name, side)
    try:
        print_written(campaign, campaign.receive(file, sender), as_json)
    except StoppedShort as refusal:
        print_written(campaign, refusal.written, as_json, status=False)
        sys.stdout.flush()
        raise
