"""Commands for players who are far apart: watching, witnessing, and orders by file."""

import sys
from contextlib import suppress
from pathlib import Path

from click import argument, option

from decklog.api.campaign import Campaign
from decklog.cli.hints import next_steps
from decklog.cli.options import campaign_command
from decklog.cli.printing import numbered, print_result, print_written, say, wants_json
from decklog.session.order_files import StoppedShort


@campaign_command()
@option("--after", type=int, metavar="N", help="Default: the latest entry.")
@option("--timeout", type=float, metavar="SECONDS", help="Stop after so long a lull.")
def watch(campaign: Campaign, after: int | None, timeout: float | None) -> None:
    """Print each entry as it is written."""
    with suppress(KeyboardInterrupt):
        for line in campaign.follow(after, timeout):
            print_result(line, *numbered([line]))
            sys.stdout.flush()
    if not wants_json():
        say("", *next_steps(campaign))


@campaign_command()
@option("--name", help="Default: that on your token.")
@option("--once", is_flag=True, help="Answer what is waiting, and stop.")
@option("--go-on", is_flag=True, help="Join afresh after a share of yours was wasted.")
@option("--dismiss", metavar="WITNESS", help="Go on without this one.")
def witness(
    campaign: Campaign, name: str | None, once: bool, go_on: bool, dismiss: str | None
) -> None:
    """Keep shares for a campaign, so that not even its host can foresee a die."""

    def tell(text: str) -> None:
        print_result({"text": text}, text)
        sys.stdout.flush()

    if dismiss is not None:
        print_written(campaign, campaign.dismiss_witness(dismiss))
        return
    keeper = campaign.witness(name)
    with suppress(KeyboardInterrupt):
        done = keeper.step(go_on=go_on)
        while done:
            tell(done)
            done = keeper.step()
        if not once:
            tell(f"{keeper.name} is watching. Press Ctrl+C to stop: fair dice will then wait.")
            keeper.run(tell)


@campaign_command()
@argument("file", type=Path, help="Made with --post.")
@option("--from", "sender", required=True, metavar="SIDE", help="Whose player sent it.")
def receive(campaign: Campaign, file: Path, sender: str) -> None:
    """Carry out the orders that another player has sent as a file."""
    try:
        print_written(campaign, campaign.receive(file, sender))
    except StoppedShort as refusal:
        print_written(campaign, refusal.written, status=False)
        sys.stdout.flush()
        raise
