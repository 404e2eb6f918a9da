"""Commands that settle disputes: the sheet, the luck report, rulings, and two logs compared."""

import sys
from hashlib import sha256
from importlib import resources
from pathlib import Path
from typing import Any

from click import Choice, argument, option

from decklog.api import store as stores
from decklog.api.campaign import Campaign
from decklog.cli import options
from decklog.cli.hints import command_for
from decklog.cli.options import campaign_command, campaign_or_file, command
from decklog.cli.printing import numbered, print_or_save, print_result, print_written, remark
from decklog.domain.errors import BadInput
from decklog.store.files import write_file


@campaign_command(or_export=True)
@argument("n", type=int, help="The entry. `rolls` finds its number.")
@options.page_option
def explain(campaign: Campaign, n: int, output: Path | None) -> None:
    """Print the dispute sheet for a roll, a card or a result."""
    sheet = campaign.explain(n)
    print_or_save(sheet, output)
    sys.exit(0 if sheet.sound else 1)


@campaign_command(or_export=True)
@option("--ship", metavar="NAME", help="Any unit's name.")
@option("--rule", help="Such as portable.hit, or just hit.")
@option("--side", "thrower", metavar="SIDE", help="Whose throw.")
@option("--turn", type=int, metavar="T")
@option("--date", metavar="YYYY-MM-DD", help="Of play (UTC), or of a meeting.")
@options.before_option
@option("--limit", type=int, metavar="K", help="Only so many of the last.")
def rolls(campaign: Campaign, thrower: str | None, **filters: Any) -> None:
    """Find throws and cards."""
    found = campaign.rolls(side=thrower, **filters)
    print_result(found, *(numbered(found) if found else ["No throw or card fits that."]))


@campaign_command(or_export=True)
@options.page_option
def luck(campaign: Campaign, output: Path | None) -> None:
    """Compare the dice and cards with what honest ones would do."""
    print_or_save(campaign.luck(), output)


@campaign_command()
@argument("n", type=int, required=False, help="Leave it out to list them.")
@argument("text", required=False, help="What you object to.")
@options.key_option
def dispute(campaign: Campaign, n: int | None, text: str | None, key: str | None) -> None:
    """Put a dispute over an entry on the record."""
    if n is None:
        disputes = campaign.disputes()
        lines = [str(each) for each in disputes] or ["There has been no dispute."]
        print_result(disputes, *lines)
        return
    name = command_for(campaign)
    if text is None:
        raise BadInput(f'Say what you object to: decklog dispute {name} {n} "TEXT"')
    written = campaign.dispute(n, text, key=key)
    print_written(campaign, written, status=False)
    if not campaign.posting:
        remark("", f"For the evidence: decklog explain {name} {n}")
        remark(f'To end it: decklog ruling {name} {written.n} dismissed "WHY"   (or: upheld)')


@campaign_command()
@argument("n", type=int, help="The dispute's entry, or the disputed one.")
@argument("verdict", type=Choice(["upheld", "dismissed"]))
@argument("text", help="Why.")
@options.key_option
def ruling(campaign: Campaign, n: int, verdict: str, text: str, key: str | None) -> None:
    """End a dispute. The umpire may rule either way, and a side only against itself."""
    upheld = verdict == "upheld"
    print_written(campaign, campaign.ruling(n, text, upheld=upheld, key=key), status=False)
    if upheld:
        remark("", "The game is as it was. To change it, use decklog retype, correct or rewind.")


@command()
@options.target_argument("first")
@options.target_argument("second")
@options.side_option
def compare(first: str, second: str, side: str | None) -> None:
    """Say where two copies of a log part."""
    found = stores.compare(campaign_or_file(first, side), campaign_or_file(second, side))
    print_result(found, str(found))
    sys.exit(1 if found.parts_at else 0)


@command()
@options.output_option(default="verifier.py")
def verifier(output: Path) -> None:
    """Write out a short program that checks an export's chain and dice without Decklog.

    If FILE ends in .html, it is a page that does so in a browser, and can also witness a game.
    """
    if output.suffix.lower() in (".html", ".htm"):
        from decklog.console.proof import checker

        path = write_file(output, [checker()], keep_old=True)
        digest = sha256(checker()).hexdigest()
        print_result({"path": str(path)}, f"Open {path} in a browser. Its SHA-256 is {digest}.")
        return
    source = resources.files("decklog.audit").joinpath("verifier.py").read_bytes()
    path = write_file(output, [source], keep_old=True)
    print_result({"path": str(path)}, f"Read {path}, and run: python {path} FILE")
