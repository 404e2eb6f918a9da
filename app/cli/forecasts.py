"""Commands that ask "what if": exact odds, branches and forecasts."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_args

from click import Choice, argument, option

from decklog.api.campaign import Campaign
from decklog.cli import options
from decklog.cli.campaigns import campaign_summary
from decklog.cli.hints import next_steps
from decklog.cli.options import campaign_if_stored, command, pairs, pass_campaign
from decklog.cli.printing import print_or_save, print_result, progress_bar, tabulated
from decklog.domain.errors import BadInput
from decklog.domain.log.events import CampaignDice
from decklog.domain.schema import fields_of
from decklog.render.text import quoted
from decklog.session import scenarios, what_if
from decklog.store.files import default_store


@command()
@argument("rule", required=False, help="Leave it out to list the rules.")
@options.pairs_argument
def odds(rule: str | None, words: Sequence[str]) -> None:
    """Work out a rule's exact odds."""
    if rule is None:
        cases = [(name, c.about, fields_of(c.given)) for name, c in scenarios.odds_cases().items()]
        rows = [(name, about, ", ".join(keys)) for name, about, keys in cases]
        data = [{"rule": name, "about": about, "keys": keys} for name, about, keys in cases]
        print_result(data, *tabulated(("Rule", "The odds of", "Keys"), rows))
        return
    found = scenarios.odds(rule, **pairs(words))
    likeliest = sorted(found.items(), key=lambda item: -item[1])
    rows = [(label, str(chance), f"{float(chance):7.2%}") for label, chance in likeliest]
    exact = {label: str(chance) for label, chance in found.items()}
    print_result(exact, *tabulated(("Outcome", "Exactly", "  About"), rows))


@command()
@pass_campaign
@option("--name", required=True, help="What to call the new campaign.")
@options.at_option
@options.seed_option
@option("--dice", type=Choice(get_args(CampaignDice)), help="Default: the same as the other's.")
def branch(parent: Campaign, **given: Any) -> None:
    """Start a new campaign from any entry of another, with dice of its own."""
    campaign = parent.branch(**given)
    data = campaign_summary(campaign) | {"parent": campaign.about.parent}
    steps = next_steps(campaign)
    if parent.token_seat:
        data["store"] = own = str(default_store())
        there = f"--store {quoted(own)}"
        steps = [
            f'"{campaign.name}" is not on the server, but in your own store: {own}',
            *(step.replace("Next: decklog ", f"Next: decklog {there} ") for step in steps),
            f"Every command for it needs {there}",
        ]
    print_result(data, next(campaign.log()).text, "", *steps)


@command()
@argument("target", metavar="NAME|SCENARIO")
@option("--runs", default=200, metavar="K", help="How many games.")
@options.at_option
@option("--seed", help="The same one gives the same figures.")
@options.settings_option
@option("--workers", type=int, metavar="W", help="Default: every core.")
@options.page_option
@options.side_option
def forecast(
    target: str,
    at: int | None,
    settings: Sequence[str],
    output: Path | None,
    side: str | None,
    **others: Any,
) -> None:
    """Have the automaton play many games, from a campaign's position or a scenario's start."""
    campaign = campaign_if_stored(target, side)
    if (settings and campaign) or (at is not None and not campaign):
        raise BadInput("--set is for a scenario, and --at is for a campaign.")
    with progress_bar() as bar:
        if campaign:
            found = campaign.forecast(at=at, progress=bar, **others)
        else:
            found = what_if.forecast(target, settings=pairs(settings), progress=bar, **others)
    print_or_save(found, output)
