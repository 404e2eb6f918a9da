"""Commands that only look: the state, the log, and the odds."""

from itertools import groupby
from typing import Annotated

from click import Context

from decklog.cli.declaring import Argument, Commands, Option
from decklog.cli.hints import next_steps
from decklog.cli.options import As, At, Json, Name, Pairs, opened, pairs
from decklog.cli.printing import print_json, print_lines, print_sheet, say
from decklog.domain.scene import Sheet
from decklog.domain.schema import fields_of
from decklog.domain.system import Weight
from decklog.session import scenarios as chances

commands = Commands()


@commands.command()
def show(
    context: Context,
    name: Name,
    at: At = None,
    side: As = None,
    as_json: Json = False,
) -> None:
    """Show the state of play, now or at any entry."""
    campaign = opened(context, name, side)
    moment = campaign.at(at)
    if as_json:
        print_json(moment.data())
        return
    say(f"{campaign.about.title}, at entry {moment.n} of {campaign.head}", *moment.score.lines)
    for sheet in moment.sheets:
        print_sheet(sheet)
    say("", *(next_steps(campaign) if at is None else [moment.situation]))


@commands.command()
def log(
    context: Context,
    name: Name,
    first: Annotated[int, Option("--from", metavar="N", help="The first entry.")] = 1,
    last: Annotated[int | None, Option("--to", metavar="N", help="The last entry.")] = None,
    brief: Annotated[bool, Option("--brief", help="Only the main events.")] = False,
    side: As = None,
    as_json: Json = False,
) -> None:
    """Print the log in words."""
    every = opened(context, name, side).log(first, last)
    lines = (
        line for line in every if (line.weight is Weight.NEWS and not line.undone) or not brief
    )
    if as_json:
        print_json(list(lines))
        return
    for number, (chapter, group) in enumerate(groupby(lines, key=lambda line: line.chapter)):
        say("\n" * bool(number) + chapter)
        print_lines(group)


@commands.command()
def odds(
    rule: Annotated[str | None, Argument(help="Leave it out to list the rules.")] = None,
    given: Pairs = None,
    as_json: Json = False,
) -> None:
    """Work out a rule's exact odds."""
    if rule is None:
        cases = chances.odds_cases()
        if as_json:
            print_json(
                [
                    {"rule": r, "about": c.about, "keys": fields_of(c.given)}
                    for r, c in cases.items()
                ]
            )
        else:
            rows = tuple((r, c.about, ", ".join(fields_of(c.given))) for r, c in cases.items())
            print_sheet(Sheet("", ("Rule", "The odds of", "Keys"), rows))
        return
    found = chances.odds(rule, **pairs(given))
    if as_json:
        print_json({label: str(chance) for label, chance in found.items()})
    else:
        likeliest = sorted(found.items(), key=lambda item: -item[1])
        rows = tuple((label, str(p), f"{float(p):7.2%}") for label, p in likeliest)
        print_sheet(Sheet("", ("Outcome", "Exactly", "  About"), rows))
