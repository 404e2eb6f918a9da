"""The command that prints sheets for the table."""

from pathlib import Path
from typing import Annotated

from click import Context

from decklog.cli.declaring import Argument, Commands, Option
from decklog.cli.options import As, At, Json, stored
from decklog.cli.printing import print_json, say
from decklog.domain.errors import BadInput

commands = Commands()


@commands.command()
def sheets(
    context: Context,
    target: Annotated[str, Argument(metavar="NAME|SCENARIO")],
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="A .pdf file.")],
    blank: Annotated[bool, Option("--blank", help="Leave the charts unmarked.")] = False,
    at: At = None,
    only: Annotated[str | None, Option(metavar="charts|rules", help="Default: both.")] = None,
    paper: Annotated[str, Option(metavar="a4|letter", help="The page size.")] = "a4",
    side: As = None,
    as_json: Json = False,
) -> None:
    """Make damage charts and a page of the rules in force, to print for the table."""
    if campaign := stored(context, target, side):
        path = campaign.sheets(output, blank=blank, at=at, only=only, paper=paper)
    elif at is not None:
        raise BadInput(f'--at is for a campaign, and there is none called "{target}".')
    else:
        from decklog.reports.printouts import PrintOptions, print_scenario  # It is slow to load.

        path = print_scenario(target, side, output, PrintOptions(blank, only, paper))
    if as_json:
        print_json({"path": str(path)})
    else:
        say(f"The sheets are in {path}")
