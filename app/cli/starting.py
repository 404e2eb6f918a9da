"""Commands for getting started: the demo, the scenarios, and new campaigns."""

import sys
from itertools import count
from pathlib import Path
from typing import Annotated

import click
from click import Context

from decklog.cli import jupyter
from decklog.cli.declaring import Argument, Commands, Option
from decklog.cli.hints import next_steps
from decklog.cli.options import As, Json, Seed, Settings, Tables, pairs, store_of
from decklog.cli.printing import print_json, print_lines, print_sheet, say
from decklog.domain.log.events import CampaignDice
from decklog.domain.scene import Sheet
from decklog.domain.system import Weight
from decklog.domain.words import match_name
from decklog.importers.bundled import bundled
from decklog.render.text import quoted
from decklog.store.files import make_folder

commands = Commands()

DEMO_SCENARIO = "hx84"


@commands.command()
def demo(
    context: Context,
    out: Annotated[Path, Option(metavar="DIR", help="Where the report goes.")] = Path(
        "decklog-demo"
    ),
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """Sail convoy HX 84, audit its log, and write a report."""
    store = store_of(context)
    taken = [stored.name for stored in store.campaigns()]
    names = (f"demo-{n}" if n > 1 else "demo" for n in count(1))
    name = next(name for name in names if not match_name(name, taken))
    make_folder(out)
    campaign = store.new(DEMO_SCENARIO, name, seed=seed)
    while not campaign.finished:
        news = [line for line in campaign.play(orders=50).lines if line.weight is Weight.NEWS]
        print_lines(() if as_json else news)
    audit, report = campaign.verify(), campaign.report(out / "report.html")
    if as_json:
        print_json({"name": name, "head": campaign.head, "ok": audit.ok, "report": str(report)})
    else:
        elsewhere = f" --store {quoted(str(store.path))}" if context.obj.store else ""
        say("", str(audit), "", f'The campaign is stored as "{name}", in {store.path}')
        say(f"The report is {report}", f"To replay it in a notebook: decklog{elsewhere} lab {name}")
    if not audit.ok:
        sys.exit(1)
    at_a_terminal = sys.stdin.isatty() and sys.stdout.isatty() and not as_json
    if at_a_terminal and click.confirm("Open it in JupyterLab now?", default=True):
        jupyter.open_lab(store, name, jupyter.FOLDER)


@commands.command()
def scenarios(as_json: Json = False) -> None:
    """List the bundled scenarios."""
    rows = tuple((each.name, each.system, each.title, str(each.path)) for each in bundled())
    if as_json:
        print_json([dict(zip(("name", "system", "title", "path"), r, strict=True)) for r in rows])
    else:
        print_sheet(Sheet("", ("Name", "System", "Title"), tuple(row[:3] for row in rows)))
        say("", "To write your own, begin with a copy: decklog copy-scenario NAME FOLDER")


@commands.command()
def new(
    context: Context,
    scenario: Annotated[str, Argument(help="A bundled name, or the path of a TOML file.")],
    name: Annotated[str, Option(help="What to call the campaign.")],
    seed: Seed = None,
    dice: Annotated[
        CampaignDice,
        Option(help="With table, you type in your own. With fair-only, that needs consent."),
    ] = "fair",
    roster: Annotated[
        Path | None, Option(metavar="FILE", help="Your own units, as a table.")
    ] = None,
    settings: Settings = None,
    tables: Tables = None,
    side: As = None,
    as_json: Json = False,
) -> None:
    """Start a campaign."""
    campaign = store_of(context).new(
        scenario,
        name,
        seed=seed,
        dice=dice,
        roster=roster,
        settings=pairs(settings),
        tables={key: str(file) for key, file in pairs(tables).items()},
        side=side,
    )
    if as_json:
        about = campaign.about
        print_json(
            {"name": campaign.name, "system": about.system, "id": about.id, "head": campaign.head}
        )
    else:
        print_lines(line for line in campaign.log() if line.weight)
        say("", *next_steps(campaign))
