"""The `decklog` command. It exits with 0 when done, 1 if a check failed, and 2 on a refusal."""

import io
import sys
import warnings
from pathlib import Path
from typing import Annotated

import typer

from decklog.cli import (
    asking,
    backups,
    correcting,
    disputing,
    distant,
    drafting,
    hosting,
    journal,
    keeping,
    playing,
    reading,
    rosters,
    starting,
    stationery,
    supposing,
    telling,
)
from decklog.cli.options import Where
from decklog.cli.printing import say
from decklog.domain.errors import Advice, DecklogError

app = typer.Typer(
    name="decklog",
    help="Keeps a wargame campaign as a log of every order, die and card. Try: decklog demo",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for group in (
    starting,
    drafting,
    rosters,
    playing,
    journal,
    reading,
    telling,
    stationery,
    asking,
    supposing,
    disputing,
    correcting,
    keeping,
    backups,
    distant,
    hosting,
):
    app.add_typer(group.commands)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"decklog {version('decklog')}")
        raise typer.Exit


@app.callback()
def choose_store(
    context: typer.Context,
    store: Annotated[
        str | None,
        typer.Option(
            metavar="TARGET",
            help="A file, a postgresql:// URL or a server. Default: DECKLOG_STORE, or your own.",
        ),
    ] = None,
    token: Annotated[
        str | None, typer.Option(metavar="T", help="For a server. Default: DECKLOG_TOKEN.")
    ] = None,
    post: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Add the order to a file for your host.")
    ] = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    context.obj = Where(store, token, post)


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", Advice)
            warnings.showwarning = lambda message, *_, **__: say(str(message), to=sys.stderr)
            app(arguments, prog_name="decklog")
    except DecklogError as error:
        say(str(error), to=sys.stderr)
        sys.exit(2)
