"""Commands that ask "what if": routes and ranges, exact odds, branches and forecasts."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, get_args

from click import Choice, argument, option

from decklog.analysis.results import exactly, per_cent
from decklog.api.campaign import Campaign
from decklog.cli import options
from decklog.cli.campaigns import campaign_summary
from decklog.cli.hints import next_steps
from decklog.cli.options import campaign_command, campaign_if_stored, command, pairs
from decklog.cli.printing import print_or_save, print_result, progress_bar, tabulated
from decklog.domain.chance import notation
from decklog.domain.chance.formula import MOST_EXPLOSIONS, Formula, pools_in
from decklog.domain.errors import BadInput
from decklog.domain.log.events import CampaignDice
from decklog.domain.schema import fields_of
from decklog.domain.words import counted
from decklog.render.text import quoted
from decklog.session import scenarios, what_if
from decklog.store.files import default_store

_MOST_TOTALS = 40
_RARE = Fraction(1, 2_000)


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


@campaign_command()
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


@command()
@argument("rule", required=False, metavar="[DICE|RULE]", help="Leave it out to list the rules.")
@options.pairs_argument
def odds(rule: str | None, words: Sequence[str]) -> None:
    """Work out the exact odds of a roll, such as 3d6!, or of a rule."""
    if rule is None:
        cases = [(name, c.about, fields_of(c.given)) for name, c in scenarios.odds_cases().items()]
        rows = [(name, about, ", ".join(keys)) for name, about, keys in cases]
        data = [{"rule": name, "about": about, "keys": keys} for name, about, keys in cases]
        print_result(data, *tabulated(("Rule", "The odds of", "Keys"), rows))
        return
    found = scenarios.odds(rule, **pairs(words))
    exact = {label: str(chance) for label, chance in found.items()}
    if notation.is_dice(rule):
        print_result(exact, *_totals(notation.parse(rule).formula, found))
        return
    likeliest = sorted(found.items(), key=lambda item: -item[1])
    rows = [(label, str(chance), f"{float(chance):7.2%}") for label, chance in likeliest]
    print_result(exact, *tabulated(("Outcome", "Exactly", "  About"), rows))


def _totals(formula: Formula, chances: Mapping[str, Fraction]) -> Iterator[str]:
    """Yields a roll's odds from its lowest total up, without the very rare ones if it has many."""
    rows, at_least = [], Fraction(1)
    for total, chance in chances.items():
        if len(chances) <= _MOST_TOTALS or _RARE <= at_least <= 1 - _RARE + chance:
            rows.append((total, exactly(chance), per_cent(chance), per_cent(at_least)))
        at_least -= chance
    yield from tabulated(("Total", "Exactly", "About", "This or more"), rows)
    mean = sum(int(total) * float(chance) for total, chance in chances.items())
    yield f"\nThe average is {mean:,.2f}."
    if rare := len(chances) - len(rows):
        yield f"With --json you also get {counted(rare, 'very rare total')}."
    if any(pool.explodes for pool in pools_in(formula)):
        yield f"A die explodes at most {MOST_EXPLOSIONS} times, here and in play."


@campaign_command()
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
    settings: dict[str, str],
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
            found = what_if.forecast(target, settings=settings, progress=bar, **others)
    print_or_save(found, output)
