"""Commands that start campaigns, list them, and show their state and log."""

import sys
from collections.abc import Sequence
from itertools import count, groupby
from pathlib import Path
from typing import Any, get_args

import click
from click import argument, option

from decklog.api.campaign import Campaign
from decklog.cli import jupyter, options
from decklog.cli.hints import next_steps
from decklog.cli.options import campaign_command, command, open_store
from decklog.cli.printing import (
    numbered,
    print_json,
    print_result,
    remark,
    say,
    tabulated,
    wants_json,
)
from decklog.domain.log.events import CampaignDice
from decklog.domain.system import Weight
from decklog.domain.words import counted, listed, match_name
from decklog.projections.search import PAGE
from decklog.render.text import quoted
from decklog.store.files import make_folder

DEMO_SCENARIO = "hx84"


@command()
@option("--out", type=Path, default="decklog-demo", metavar="DIR", help="Where the report goes.")
@options.seed_option
@click.pass_obj
def demo(chosen: options.GlobalOptions, out: Path, seed: str | None) -> None:
    """Sail convoy HX 84, audit its log, and write a report."""
    store = open_store()
    taken = [stored.name for stored in store.campaigns()]
    names = (f"demo-{n}" if n > 1 else "demo" for n in count(1))
    name = next(name for name in names if not match_name(name, taken))
    make_folder(out)
    campaign = store.new(DEMO_SCENARIO, name, seed=seed)
    while not campaign.finished:
        news = [line for line in campaign.play(orders=50).lines if line.weight is Weight.NEWS]
        remark(*numbered(news))
    audit, report = campaign.verify(), campaign.report(out / "report.html")
    elsewhere = f" --store {quoted(str(store.path))}" if chosen.store else ""
    print_result(
        {"name": name, "head": campaign.head, "ok": audit.ok, "report": str(report)},
        f"\n{audit}\n",
        f'The campaign is stored as "{name}", in {store.path}',
        f"The report is {report}",
        f"To replay it in a notebook: decklog{elsewhere} lab {name}",
    )
    if not audit.ok:
        sys.exit(1)
    at_a_terminal = sys.stdin.isatty() and sys.stdout.isatty() and not wants_json()
    if at_a_terminal and click.confirm("Open it in JupyterLab now?", default=True):
        jupyter.open_lab(store, name, jupyter.FOLDER)


@command()
@argument("scenario", help="A bundled name, or the path of a TOML file.")
@option("--name", required=True, help="What to call the campaign.")
@options.seed_option
@option(
    "--dice",
    type=click.Choice(get_args(CampaignDice)),
    default="fair",
    help="With table, you type in your own. With fair-only, that needs consent.",
)
@option("--roster", type=Path, metavar="FILE", help="Your own units, as a table.")
@options.where_option
@options.settings_option
@options.tables_option
@options.side_option
def new(**given: Any) -> None:
    """Start a campaign."""
    campaign = open_store().new(**given)
    if wants_json():
        print_json(campaign_summary(campaign))
    else:
        say(*numbered(line for line in campaign.log() if line.weight), "", *next_steps(campaign))


def campaign_summary(campaign: Campaign) -> dict[str, object]:
    about = campaign.about
    return {"name": campaign.name, "system": about.system, "id": about.id, "head": campaign.head}


@command("list")
@option("--archived", is_flag=True, help="List the archived ones instead.")
def list_campaigns(archived: bool) -> None:
    """List the stored campaigns."""
    store = open_store()
    every = store.campaigns()
    stored = [each for each in every if each.archived == archived]
    if wants_json():
        print_json([each._asdict() for each in stored])
    elif stored:
        rows = []
        for c in stored:
            move = "(ended)" if c.finished else listed(c.to_move, "or")
            consent = listed(c.to_consent)
            rows.append((c.name, c.system, c.title, f"{c.head:,}", c.played, move, consent))
        columns = ("Name", "System", "Title", "Entries", "Played", "Whose move", "Whose consent")
        latest = max(reversed(stored), key=lambda c: (not c.finished, c.played))
        say(*tabulated(columns, rows))
        say("", f"To see where one stands: decklog show {quoted(latest.name)}")
        if not archived and (others := len(every) - len(stored)):
            say(f"To see {counted(others, 'archived campaign')}: decklog list --archived")
    elif archived:
        say("No campaign is archived.")
    elif every:
        say("Every campaign is archived. To see them: decklog list --archived")
    else:
        say(f"There is no campaign in {store.path} yet. Try: decklog new hx84 --name first")
        say("If there should be, look for the store elsewhere, or use decklog restore.")
        say("If it is damaged, try: decklog copy-store NEW.db --salvage")


@command()
@options.campaign_argument
@argument("new", metavar="NEW", help="What to call it.")
def rename(target: str, new: str) -> None:
    """Give a campaign another name."""
    store = open_store()
    store.rename(target, new)
    name = store.open(new).name
    print_result({"name": name}, f'The campaign is now called "{name}".')


@command()
@options.campaign_argument
@option("--undo", is_flag=True, help="Bring it back to the list.")
def archive(target: str, undo: bool) -> None:
    """Leave a campaign out of the list. Nothing is deleted, and it still opens by name."""
    store = open_store()
    store.archive(target, not undo)
    name = store.open(target).name
    back = f"To bring it back: decklog archive {quoted(name)} --undo"
    told = f'"{name}" is back in the list.' if undo else f'"{name}" is archived. {back}'
    print_result({"name": name, "archived": not undo}, told)


@campaign_command()
@options.at_option
def show(campaign: Campaign, at: int | None) -> None:
    """Show the state of play, now or at any entry."""
    moment = campaign.at(at)
    if wants_json():
        print_json(moment.data())
        return
    say(f"{campaign.about.title}, at entry {moment.n} of {campaign.head}")
    if moment.date:
        say(f"The date is {moment.date}.")
    say(*moment.score.lines)
    for sheet in moment.sheets:
        if sheet.title:
            say("", sheet.title)
        say(*tabulated(sheet.columns, sheet.rows))
    say("", *(next_steps(campaign) if at is None else [moment.situation]))


@campaign_command()
@option("--from", "first", default=1, metavar="N", help="The first entry.")
@option("--to", "last", type=int, metavar="N", help="The last entry.")
@option("--brief", is_flag=True, help="Only the main events.")
def log(campaign: Campaign, first: int, last: int | None, brief: bool) -> None:
    """Print the log in words."""
    lines = campaign.log(first, last)
    if brief:
        lines = (line for line in lines if line.weight is Weight.NEWS and not line.undone)
    if wants_json():
        print_json(list(lines))
        return
    for number, (chapter, group) in enumerate(groupby(lines, key=lambda line: line.heading)):
        say(f"\n{chapter}" if number else chapter)
        for text in numbered(group):
            say(text)


@campaign_command(or_export=True)
@argument("words", nargs=-1, required=True, help="The start of a word will do.")
@options.before_option
@option("--limit", default=PAGE, metavar="K", help="How many of the last matches to print.")
def search(campaign: Campaign, words: Sequence[str], before: int | None, limit: int) -> None:
    """Find words in the log and its notes, whatever their case and accents."""
    found = campaign.search(" ".join(words), before=before, limit=limit)
    print_result(found, *(numbered(found) if found else ["No entry has those words."]))
    if len(found) == limit and campaign.search(" ".join(words), before=found[0].n, limit=1):
        remark("", f"For earlier matches, run it again with: --before {found[0].n}")
