"""Commands that put questions to a map."""

from typing import Annotated

from click import Context

from decklog.cli.declaring import Argument, Commands, Option
from decklog.cli.options import As, Json, Name, Pairs, opened, pairs, stored
from decklog.cli.printing import print_json, print_sheet, say
from decklog.domain.scene import Sheet
from decklog.session import scenarios
from decklog.session.moment import Answer

commands = Commands()


@commands.command()
def route(
    context: Context,
    scenario: Annotated[str, Argument(help="A scenario, or one of your campaigns.")],
    start: Annotated[str, Argument(metavar="FROM", help="A town, or a campaign's column.")],
    to: Annotated[str, Argument(metavar="TO", help="A town.")],
    troops: Annotated[
        str | None,
        Option(metavar="TYPE", help="Default: those there, or else heavy infantry."),
    ] = None,
    measure: Annotated[
        str | None, Option(metavar="airline|roads", help="Default: the scenario's.")
    ] = None,
    via: Annotated[list[str] | None, Option(metavar="TOWN", help="May be repeated.")] = None,
    forced: Annotated[bool, Option("--forced", help="By forced marches.")] = False,
    side: As = None,
    as_json: Json = False,
) -> None:
    """Find the fastest march from one town to another."""
    given = {"from": start, "to": to, "troops": troops, "measure": measure, "via": via}
    keys = {key: value for key, value in given.items() if value} | {"forced": forced}
    if campaign := stored(context, scenario, side):
        _print(campaign.at().ask("route", **keys), as_json)
    else:
        _print(scenarios.ask(scenario, "route", **keys), as_json)


@commands.command()
def ask(
    context: Context,
    name: Name,
    question: Annotated[str | None, Argument(help="Leave it out to list them.")] = None,
    given: Pairs = None,
    side: As = None,
    as_json: Json = False,
) -> None:
    """Ask the map what a ship can hit, how far a column can get, and the like."""
    now = opened(context, name, side).at()
    if question is not None or not now.questions:
        _print(now.ask(question or "", **pairs(given)), as_json)
    elif as_json:
        print_json(now.questions)
    else:
        rows = tuple((each.name, each.about, ", ".join(each.keys)) for each in now.questions)
        print_sheet(Sheet("", ("Question", "Finds", "Keys"), rows))


def _print(answer: Answer, as_json: bool) -> None:
    if as_json:
        print_json(answer.data)
    else:
        say(*answer.lines)
