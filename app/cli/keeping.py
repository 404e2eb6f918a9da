"""Commands that keep campaigns safe and honest: lists, exports, audits and receipts."""

import os.path
import sys
from functools import partial
from pathlib import Path
from typing import Annotated

from click import Context

from decklog.api import store as stores
from decklog.cli.declaring import Argument, Commands, Option
from decklog.cli.hints import is_tied
from decklog.cli.options import As, Json, Name, Target, campaign_or_file, opened, store_of
from decklog.cli.printing import aside, print_json, print_sheet, print_written, say
from decklog.cli.progress import progress_bar
from decklog.domain.scene import Sheet
from decklog.domain.words import counted, listed
from decklog.importers.files import read_text
from decklog.render.text import quoted

commands = Commands()


@commands.command("list")
def list_campaigns(context: Context, as_json: Json = False) -> None:
    """List the stored campaigns."""
    store = store_of(context)
    stored = store.campaigns()
    if as_json:
        print_json([each._asdict() for each in stored])
    elif stored:
        rows = tuple(
            (
                c.name,
                c.system,
                c.title,
                f"{c.head:,}",
                c.played,
                "(ended)" if c.finished else listed(c.to_move, "or"),
                listed(c.to_consent),
            )
            for c in stored
        )
        columns = ("Name", "System", "Title", "Entries", "Played", "Whose move", "Whose consent")
        print_sheet(Sheet("", columns, rows))
        latest = max(reversed(stored), key=lambda c: (not c.finished, c.played))
        say("", f"To see where one stands: decklog show {quoted(latest.name)}")
    else:
        say(f"There is no campaign in {store.path} yet. Try: decklog new hx84 --name first")
        say("If there should be, look for the store elsewhere, or use decklog restore.")
        say("If it is damaged, try: decklog copy-store NEW.db --salvage")


@commands.command()
def export(
    context: Context,
    name: Name,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE")],
    side: As = None,
    as_json: Json = False,
) -> None:
    """Write the log as JSON Lines. Use --as umpire for a copy with nothing sealed."""
    campaign = opened(context, name, side)
    with progress_bar() as progress:
        head, path = campaign.head, campaign.export(output, progress=progress)
        sealed = campaign.sealed()
    if as_json:
        print_json({"path": str(path), "head": head, "sealed": sealed})
    else:
        told = sys.stdout if path.is_file() else sys.stderr
        say(f"{path} holds {counted(head, 'entry', 'entries')}.", to=told)
        if sealed:
            needs = "the umpire's token" if is_tied(campaign) else "--as umpire"
            say(f"{sealed:,} of them sealed. A full copy needs {needs}.", to=told)
        aside(f"Anyone can check it with: decklog verify {quoted(path.name)}")


@commands.command("import")
def import_log(
    context: Context,
    file: Annotated[Path, Argument(metavar="FILE", help="An exported log.")],
    name: Annotated[str | None, Option(help="Default: its scenario's title.")] = None,
    salvage: Annotated[
        bool, Option("--salvage", help="If it is damaged, take it as far as it is sound.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Audit an exported log, and store it."""
    with progress_bar() as progress:
        campaign = store_of(context).import_log(file, name, salvage=salvage, progress=progress)
    if as_json:
        print_json({"name": campaign.name, "system": campaign.about.system, "head": campaign.head})
    else:
        say(f'"{campaign.name}" passes its audit, and is at entry {campaign.head}.')
        aside(f"Next: decklog show {quoted(campaign.name)}")
        if salvage:
            say("If the file was cut between two orders, only a receipt can show what is missing.")


@commands.command()
def take_over(context: Context, name: Name, side: As = None, as_json: Json = False) -> None:
    """Go on with a campaign whose key is elsewhere or lost. Every audit will mention it."""
    campaign = opened(context, name, side)
    print_written(campaign, campaign.take_over(), as_json)


@commands.command()
def verify(
    context: Context,
    target: Target,
    receipts: Annotated[
        list[str] | None,
        Option("--receipt", metavar="R", help="One to hold the log to, or a file with one."),
    ] = None,
    side: As = None,
    as_json: Json = False,
) -> None:
    """Audit a log: its chain, its dice and its rules."""
    found = campaign_or_file(context, target, side)
    check = partial(stores.verify, found) if isinstance(found, Path) else found.verify
    with progress_bar() as progress:
        audit = check([*map(_receipt_in, receipts or ())], progress=progress)
    if as_json:
        print_json(audit)
    else:
        say(str(audit))
    sys.exit(0 if audit.ok else 1)


@commands.command()
def receipt(context: Context, name: Name, side: As = None, as_json: Json = False) -> None:
    """Print a receipt for the log so far, for someone else to keep."""
    line = opened(context, name, side).receipt()
    if as_json:
        print_json({"receipt": line})
    else:
        say(line)
        aside("Send that line to another player now. With it, and any later export, they can run:")
        aside("decklog verify FILE --receipt THAT-LINE")


def _receipt_in(given: str) -> str:
    is_file = not given.lstrip().startswith("decklog:") and os.path.isfile(given)  # noqa: PTH113
    return read_text(Path(given)) if is_file else given
