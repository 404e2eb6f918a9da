"""Commands that find routes, and put other questions to a map."""

from collections.abc import Sequence
from typing import Any

from click import argument, option

from decklog.api.campaign import Campaign
from decklog.cli import options
from decklog.cli.options import campaign_if_stored, command, pairs, pass_campaign
from decklog.cli.printing import print_result, tabulated
from decklog.session import scenarios


@command()
@argument("scenario", help="A scenario, or one of your campaigns.")
@argument("from", help="A town, or a campaign's column.")
@argument("to", help="A town.")
@option("--troops", metavar="TYPE", help="Default: those there, or else heavy infantry.")
@option("--measure", metavar="airline|roads", help="Default: the scenario's.")
@option("--via", multiple=True, metavar="TOWN", help="May be repeated.")
@option("--forced", is_flag=True, help="By forced marches.")
@options.side_option
def route(scenario: str, side: str | None, via: Sequence[str], forced: bool, **given: Any) -> None:
    """Find the fastest march from one town to another."""
    given["via"] = list(via)
    keys = {key: value for key, value in given.items() if value} | {"forced": forced}
    if campaign := campaign_if_stored(scenario, side):
        answer = campaign.at().ask("route", **keys)
    else:
        answer = scenarios.ask(scenario, "route", **keys)
    print_result(answer.data, *answer.lines)


@command()
@pass_campaign
@argument("question", required=False, help="Leave it out to list them.")
@options.pairs_argument
def ask(campaign: Campaign, question: str | None, words: Sequence[str]) -> None:
    """Ask the map what a ship can hit, how far a column can get, and the like."""
    now = campaign.at()
    if question is None and now.questions:
        rows = ((each.name, each.about, ", ".join(each.keys)) for each in now.questions)
        print_result(now.questions, *tabulated(("Question", "Finds", "Keys"), rows))
    else:
        answer = now.ask(question or "", **pairs(words))
        print_result(answer.data, *answer.lines)
