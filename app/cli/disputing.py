"""Commands that settle disputes: the sheet, the luck report, rulings, and two logs compared."""

import sys
from importlib import resources
from pathlib import Path
from typing import Annotated, Literal

from click import Context

from decklog.api import store as stores
from decklog.cli.declaring import Argument, Commands, Option
from decklog.cli.hints import command_for
from decklog.cli.options import (
    As,
    Json,
    Key,
    Name,
    Page,
    Target,
    campaign_or_file,
    opened,
    readable,
)
from decklog.cli.printing import present, print_json, print_lines, print_written, say
from decklog.domain.errors import BadInput
from decklog.store.files import write_file

commands = Commands()


@commands.command()
def explain(
    context: Context,
    target: Target,
    n: Annotated[int, Argument(metavar="N", help="The entry. `rolls` finds its number.")],
    output: Page = None,
    side: As = None,
    as_json: Json = False,
) -> None:
    """Print the dispute sheet for a roll, a card or a result."""
    sheet = readable(context, target, side).explain(n)
    present(sheet, output, as_json)
    sys.exit(0 if sheet.sound else 1)


@commands.command()
def rolls(
    context: Context,
    target: Target,
    ship: Annotated[str | None, Option(metavar="NAME", help="Any unit's name.")] = None,
    rule: Annotated[str | None, Option(help="Such as portable.hit, or just hit.")] = None,
    thrower: Annotated[str | None, Option("--side", metavar="SIDE", help="Whose throw.")] = None,
    turn: Annotated[int | None, Option(metavar="T")] = None,
    date: Annotated[
        str | None, Option(metavar="YYYY-MM-DD", help="Of play (UTC), or of a meeting.")
    ] = None,
    side: As = None,
    as_json: Json = False,
) -> None:
    """Find throws and cards."""
    campaign = readable(context, target, side)
    found = campaign.rolls(ship=ship, rule=rule, side=thrower, turn=turn, date=date)
    if as_json:
        print_json(found)
    else:
        print_lines(found)
        say(*[] if found else ["No throw or card fits that."])


@commands.command()
def luck(
    context: Context,
    target: Target,
    output: Page = None,
    side: As = None,
    as_json: Json = False,
) -> None:
    """Compare the dice and cards with what honest ones would do."""
    present(readable(context, target, side).luck(), output, as_json)


@commands.command()
def dispute(
    context: Context,
    name: Name,
    n: Annotated[int | None, Argument(metavar="N", help="Leave it out to list them.")] = None,
    text: Annotated[str | None, Argument(help="What you object to.")] = None,
    key: Key = None,
    side: As = None,
    as_json: Json = False,
) -> None:
    """Put a dispute over an entry on the record."""
    campaign = opened(context, name, side)
    if n is None:
        disputes = campaign.disputes()
        lines = [str(each) for each in disputes] or ["There has been no dispute."]
        print_json(disputes) if as_json else say(*lines)
        return
    if text is None:
        raise BadInput(
            f'Say what you object to: decklog dispute {command_for(campaign)} {n} "TEXT"'
        )
    written = campaign.dispute(n, text, key=key)
    print_written(campaign, written, as_json, status=False)
    if not (as_json or campaign.posting):
        name = command_for(campaign)
        say("", f"For the evidence: decklog explain {name} {n}")
        say(f'To end it: decklog ruling {name} {written.n} dismissed "WHY"   (or: upheld)')


@commands.command()
def ruling(
    context: Context,
    name: Name,
    n: Annotated[int, Argument(metavar="N", help="The dispute's entry, or the disputed one.")],
    verdict: Annotated[Literal["upheld", "dismissed"], Argument()],
    text: Annotated[str, Argument(help="Why.")],
    key: Key = None,
    side: As = None,
    as_json: Json = False,
) -> None:
    """End a dispute. The umpire may rule either way, and a side only against itself."""
    campaign = opened(context, name, side)
    written = campaign.ruling(n, text, upheld=verdict == "upheld", key=key)
    print_written(campaign, written, as_json, status=False)
    if verdict == "upheld" and not as_json:
        say("", "The game is as it was. To change it, use decklog retype, correct or rewind.")


@commands.command()
def compare(
    context: Context, first: Target, second: Target, side: As = None, as_json: Json = False
) -> None:
    """Say where two copies of a log part."""
    found = stores.compare(*(campaign_or_file(context, each, side) for each in (first, second)))
    print_json(found) if as_json else say(str(found))
    sys.exit(1 if found.parts_at else 0)


@commands.command()
def verifier(
    output: Annotated[Path, Option("--output", "-o", metavar="FILE")] = Path("verifier.py"),
    as_json: Json = False,
) -> None:
    """Write out a short program that checks an export's chain and dice without Decklog."""
    source = resources.files("decklog.audit").joinpath("verifier.py").read_bytes()
    path = write_file(output, [source], keep_old=True)
    print_json({"path": str(path)}) if as_json else say(f"Read {path}, and run: python {path} FILE")
