"""Commands that ask "what if": branches and forecasts."""

from typing import Annotated

from click import Context

from decklog.cli.declaring import Argument, Commands, Option
from decklog.cli.hints import next_steps
from decklog.cli.options import (
    As,
    At,
    Json,
    Name,
    Page,
    Seed,
    Settings,
    opened,
    pairs,
    stored,
)
from decklog.cli.printing import present, print_json, say
from decklog.cli.progress import progress_bar
from decklog.domain.errors import BadInput
from decklog.domain.log.events import CampaignDice
from decklog.render.text import quoted
from decklog.session import what_if
from decklog.store.files import default_store

commands = Commands()


@commands.command()
def branch(
    context: Context,
    parent: Name,
    name: Annotated[str, Option(help="What to call the new campaign.")],
    at: At = None,
    seed: Seed = None,
    dice: Annotated[CampaignDice | None, Option(help="Default: the same as the other's.")] = None,
    side: As = None,
    as_json: Json = False,
) -> None:
    """Start a new campaign from any entry of another, with dice of its own."""
    original = opened(context, parent, side)
    campaign = original.branch(name, at, seed=seed, dice=dice)
    own = str(default_store()) if original.token_seat else None
    about = campaign.about
    if as_json:
        facts = {
            "system": about.system,
            "id": about.id,
            "head": campaign.head,
            "parent": about.parent,
        }
        print_json({"name": campaign.name} | facts | ({"store": own} if own else {}))
    elif own:
        there = f"Next: decklog --store {quoted(own)} "
        say(next(campaign.log()).text, "")
        say(f'"{campaign.name}" is not on the server, but in your own store: {own}')
        say(*(step.replace("Next: decklog ", there) for step in next_steps(campaign)))
        say(f"Every command for it needs --store {quoted(own)}")
    else:
        say(next(campaign.log()).text, "", *next_steps(campaign))


@commands.command()
def forecast(
    context: Context,
    target: Annotated[str, Argument(metavar="NAME|SCENARIO")],
    runs: Annotated[int, Option(metavar="K", help="How many games.")] = 200,
    at: At = None,
    seed: Annotated[str | None, Option(help="The same one gives the same figures.")] = None,
    settings: Settings = None,
    workers: Annotated[int | None, Option(metavar="W", help="Default: every core.")] = None,
    output: Page = None,
    side: As = None,
    as_json: Json = False,
) -> None:
    """Have the automaton play many games, from a campaign's position or a scenario's start."""
    campaign = stored(context, target, side)
    if (settings and campaign) or (at is not None and not campaign):
        raise BadInput("--set is for a scenario, and --at is for a campaign.")
    with progress_bar() as progress:
        if campaign:
            found = campaign.forecast(runs, at=at, seed=seed, workers=workers, progress=progress)
        else:
            found = what_if.forecast(
                target,
                runs,
                seed=seed,
                settings=pairs(settings),
                workers=workers,
                progress=progress,
            )
    present(found, output, as_json)
